// What each kind of node does with its attributes.
#include <algorithm>

#include "bytecode/literals.hpp"
#include "compiler.hpp"
#include "xml.hpp"

namespace throng {
namespace {

struct Word {
  std::string_view text;
  std::int32_t value;
};

constexpr Word kStatuses[] = {{"RUNNING", int(Outcome::running)},
                              {"SUCCESS", int(Outcome::success)},
                              {"FAILURE", int(Outcome::failure)},
                              {"SKIPPED", int(Outcome::skipped)}};
constexpr Word kResults[] = {
    {"SUCCESS", kAfterSuccess}, {"FAILURE", kAfterFailure}, {"ANY", kAfterSuccess | kAfterFailure}};

std::optional<Value> look_up(std::span<const Word> words, std::string_view text) {
  const auto same_letter = [](char a, char b) { return to_lower(a) == to_lower(b); };
  for (const Word& word : words) {
    if (std::equal(text.begin(), text.end(), word.text.begin(), word.text.end(), same_letter))
      return word.value;
  }
  return {};
}

bool has_text(std::string_view text) { return !text.empty(); }

/// The ports that built-in leaves have gained since the first release. A tree that does not use one compiles
/// to the bytecode that it did before, so that its agents carry on from a save.
bool is_unused_addition(const NodeType& type, const PortModel& port, const TreeNode& node) {
  constexpr std::pair<std::string_view, std::string_view> kAdditions[] = {{"Wander", "centre"}};
  const std::pair<std::string_view, std::string_view> own = {type.model.id, port.name};
  return type.provider == Provider::game_leaf && !has_text(attribute(node, port.name)) &&
         std::ranges::find(kAdditions, own) != std::end(kAdditions);
}

}  // namespace

bool Compiler::add_hooks(const Visit& visit) {
  for (std::size_t hook = 0; hook < kHookCount; ++hook) {
    const std::string* code = visit.source.find(kHookNames[hook]);
    if (code == nullptr) continue;
    if (program.code[visit.node].op == Op::state) {
      return fail(visit.site, std::string("a State cannot have ") + kHookNames[hook] +
                                  "; use on_entry, on_exit or a Transition");
    }
    if (!add_script(visit, *code, static_cast<Hook>(hook), hook <= only_while)) return false;
  }
  return true;
}

bool Compiler::add_script(const Visit& visit, std::string_view code, std::optional<Hook> hook, bool is_test) {
  Instruction& instruction = program.code[visit.node];
  if (hook && instruction.hooks == 0) {
    program.hooks.emplace_back().fill(kNoScript);
    instruction.hooks = static_cast<std::uint16_t>(program.hooks.size());
  }
  scripts.push_back(
      {parse_script(*this, visit.scope, code, visit.site), visit.site, visit.node, hook, is_test});
  return ok();
}

bool Compiler::add_ports(const Visit& visit) {
  for (const Attribute& given : visit.source.attributes) {
    const auto key = visit.type == nullptr ? key_in(given.value) : std::nullopt;
    if (!key || key->empty() || *key == "@") continue;
    const EntryId entry = resolve(visit.scope, *key == "=" ? std::string_view(given.name) : *key, visit.site);
    if (entry != kNone) entries[entry].given_to_stub = true;
  }
  switch (const Op op = program.code[visit.node].op) {
    case Op::leaf:
      return add_leaf(visit);
    case Op::switch_case:
      return add_switch(visit);
    case Op::random_choice:
      return add_weights(visit);
    case Op::precondition:
      return add_precondition(visit);
    case Op::script:
    case Op::condition:
      if (visit.source.type == "SetBlackboard") return add_set_blackboard(visit);
      return add_script(visit, attribute(visit.source, "code"), {}, op == Op::condition);
    case Op::state:
      return add_state(visit);
    case Op::transition:
      return add_transition(visit);
    default:
      for (std::size_t index = 0; index < shape_of(op).operand_count; ++index) {
        add_port(visit, visit.type->model.ports[index]);
      }
      return ok();
  }
}

void Compiler::add_operand(const Visit& visit, std::optional<Value> literal) {
  program.operands.push_back({.literal = literal.value_or(Value()), .given = literal.has_value()});
  ++program.code[visit.node].operand_count;
}

bool Compiler::add_port(const Visit& visit, const PortModel& port) {
  const auto operand = static_cast<std::uint32_t>(program.operands.size());
  add_operand(visit, {});
  program.operands.back().literal = Value().to(port.type);
  // Editors write the ports that nobody filled in as empty attributes.
  const std::string* given = visit.source.find(port.name);
  const bool is_blank = given == nullptr || (trimmed(*given).empty() && !port.required);
  const std::string_view text = is_blank ? port.fallback : *given;
  if (is_blank && text.empty()) return true;

  EntryId entry = kNone;
  if (const auto key = key_in(text)) {
    entry = resolve(visit.scope, *key == "=" ? port.name : *key, visit.site);
    if (entry != kNone && port.direction != PortDirection::in) entries[entry].written = true;
  } else if (port.direction == PortDirection::out && !is_blank) {
    return fail(visit.site, "port " + in_quotes(port.name) + " is an output, so it needs an entry: {" +
                                std::string(text) + "}");
  }
  ports.push_back({&port, text, entry, visit.site, visit.node, operand});
  return ok();
}

bool Compiler::add_leaf(const Visit& visit) {
  std::span<const PortModel> used;
  if (visit.type != nullptr) used = visit.type->model.ports;
  while (!used.empty() && is_unused_addition(*visit.type, used.back(), visit.source))
    used = used.first(used.size() - 1);
  const auto [place, is_new] = leaves_.emplace(
      std::pair(std::string_view(visit.source.type), visit.type != nullptr ? std::ssize(used) : -1),
      static_cast<std::uint16_t>(program.leaves.size()));
  program.code[visit.node].link = place->second;
  if (is_new)
    program.leaves.push_back(
        {visit.source.type, visit.type != nullptr ? visit.type->leaf_kind : LeafKind::host_action});
  for (const PortModel& port : used) {
    if (is_new) program.leaves.back().ports.push_back({port.name, port.type, port.direction});
    add_port(visit, port);
  }
  return ok();
}

ExprId Compiler::attribute_value(const Visit& visit, std::string_view port, std::string_view text) {
  const auto key = key_in(text);
  if (!key) return add({.form = ExprForm::any_text, .text = text});
  return add({.op = TermOp::load, .entry = resolve(visit.scope, *key == "=" ? port : *key, visit.site)});
}

bool Compiler::add_switch(const Visit& visit) {
  const std::span cases = std::span(visit.type->model.ports).subspan(1);
  const bool has_words = std::any_of(cases.begin(), cases.end(), [&](const PortModel& port) {
    const std::string_view text = attribute(visit.source, port.name);
    return has_text(text) && !key_in(text) && !is_number(natural_kind(text));
  });
  const std::string* variable = visit.source.find("variable");
  std::vector<ExprId> tests;
  for (const PortModel& port : cases) {
    const std::string* value = visit.source.find(port.name);
    if (variable == nullptr || value == nullptr) {
      tests.push_back(add({.form = ExprForm::number, .kind = Kind::boolean}));
      continue;
    }
    const std::array sides = {attribute_value(visit, "variable", *variable),
                              attribute_value(visit, port.name, *value)};
    if (has_words) exprs[sides[1]].kind = Kind::name;  // So that a variable of unknown type is a name.
    tests.push_back(add({.op = TermOp::compare}, sides));
  }
  scripts.push_back({add({.op = TermOp::list}, tests), visit.site, visit.node, {}, false});
  return ok();
}

bool Compiler::add_weights(const Visit& visit) {
  const std::size_t child_count = visit.source.children.size();
  std::string_view weights = attribute(visit.source, "weights");
  if (weights.empty()) {
    std::vector<ExprId> ones(child_count);
    for (ExprId& one : ones) one = add({.form = ExprForm::number, .kind = Kind::integer, .number = 1});
    scripts.push_back({add({.op = TermOp::list}, ones), visit.site, visit.node, {}, false});
    return true;
  }
  if (!add_script(visit, weights, {}, false)) return false;
  std::size_t count = 0;
  for (ExprId weight = exprs[scripts.back().root].first; weight != kNone; weight = exprs[weight].next)
    ++count;
  return count == child_count || fail(visit.site, "RandomChoice has " + std::to_string(child_count) +
                                                      " children but " + std::to_string(count) + " weights");
}

bool Compiler::add_set_blackboard(const Visit& visit) {
  const std::string_view key = attribute(visit.source, "output_key");
  if (const auto inner = key_in(key)) {
    return fail(visit.site,
                "output_key " + in_quotes(key) +
                    " would take the entry's name from the blackboard, which is "
                    "not supported; write " +
                    in_quotes(*inner),
                StatusCode::unsupported);
  }
  const std::array value = {attribute_value(visit, "value", *visit.source.find("value"))};
  const EntryId entry = resolve(visit.scope, key, visit.site);
  if (!ok()) return false;
  entries[entry].written = true;
  scripts.push_back({add({.op = TermOp::store, .creates = true, .entry = entry}, value),
                     visit.site,
                     visit.node,
                     {},
                     false});
  return true;
}

bool Compiler::add_precondition(const Visit& visit) {
  const std::string_view text = attribute(visit.source, "else");
  const std::optional<Value> otherwise = look_up(kStatuses, text.empty() ? "FAILURE" : text);
  if (!otherwise)
    return fail(visit.site, "else must be SUCCESS, FAILURE, RUNNING or SKIPPED, not " + in_quotes(text));
  add_operand(visit, otherwise);
  return add_script(visit, attribute(visit.source, "if"), {}, true);
}

bool Compiler::add_state(const Visit& visit) {
  const std::string_view name = attribute(visit.source, "name");
  if (name.empty()) return fail(visit.site, "a State needs a name");
  const auto is_tree = [&](const TreeNode& child) {
    const NodeType* type = CatalogAccess::find(catalog, child.type);
    return type == nullptr || is_body(type->op);
  };
  const auto waits_for_tree = [&](const TreeNode& child) {
    return !is_tree(child) && has_text(attribute(child, "after"));
  };
  const std::vector<TreeNode>& children = visit.source.children;
  const auto tree_count = std::count_if(children.begin(), children.end(), is_tree);
  if (tree_count > 1)
    return fail(visit.site,
                "state " + in_quotes(name) + " has several trees; put them in a Sequence or Parallel");
  if (tree_count == 0 && std::any_of(children.begin(), children.end(), waits_for_tree)) {
    return fail(visit.site, "state " + in_quotes(name) +
                                " has no tree, so a transition with \"after\" would never be taken");
  }

  add_operand(visit, Name(name));
  add_port(visit, visit.type->model.ports[0]);
  add_port(visit, visit.type->model.ports[1]);
  const std::string_view on_entry = attribute(visit.source, "on_entry");
  const std::string_view on_exit = attribute(visit.source, "on_exit");
  if (has_text(on_entry)) add_script(visit, on_entry, {}, false);
  if (has_text(on_exit)) add_script(visit, on_exit, on_halted, false);
  return ok();
}

bool Compiler::add_transition(const Visit& visit) {
  const auto port = [&](std::string_view name) -> const PortModel& {
    const std::vector<PortModel>& all = visit.type->model.ports;
    return *std::find_if(all.begin(), all.end(), [&](const PortModel& model) { return model.name == name; });
  };
  add_port(visit, port("on"));

  const std::string_view after = attribute(visit.source, "after");
  const std::optional<Value> results = look_up(kResults, after);
  if (has_text(after) && !results)
    return fail(visit.site, "after must be SUCCESS, FAILURE or ANY, not " + in_quotes(after));
  add_operand(visit, results);

  if (has_text(attribute(visit.source, "urgent"))) {
    add_port(visit, port("urgent"));
  } else {
    add_operand(visit, open_ops_.back() == Op::state_machine || has_text(attribute(visit.source, "on")));
  }
  const std::string_view guard = attribute(visit.source, "if");
  return guard.empty() ? ok() : add_script(visit, guard, {}, true);
}

}  // namespace throng
