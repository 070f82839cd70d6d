// The shape of a behavior: which nodes there are, where each may stand, and subtrees.
#include "compiler.hpp"

#include <algorithm>

#include "base/heap_guard.hpp"
#include "bytecode/literals.hpp"
#include "jobs/float_mode.hpp"
#include "xml.hpp"

namespace throng {
namespace {

/// Subtrees multiply their text, so the size of the files alone does not bound the work.
constexpr std::size_t kMostTextRead = std::size_t{32} << 20;

bool is_port_name(std::string_view name) { return name != "name" && !name.starts_with('_'); }

const Attribute* unknown_port(const TreeNode& node, const NodeModel& model) {
  for (const Attribute& given : node.attributes) {
    const auto is_it = [&](const PortModel& port) { return port.name == given.name; };
    if (is_port_name(given.name) && std::none_of(model.ports.begin(), model.ports.end(), is_it))
      return &given;
  }
  return nullptr;
}

const PortModel* missing_port(const TreeNode& node, const NodeModel& model) {
  for (const PortModel& port : model.ports) {
    if (port.required && node.find(port.name) == nullptr) return &port;
  }
  return nullptr;
}

std::string count_of_children(std::size_t least, std::size_t most) {
  if (most == 0) return "no children";
  const std::string first = std::to_string(least);
  if (least == most) return first + (least == 1 ? " child" : " children");
  return most == least + 1 ? first + " or " + std::to_string(most) + " children"
                           : first + " or more children";
}

}  // namespace

std::string_view attribute(const TreeNode& node, std::string_view name) {
  const std::string* value = node.find(name);
  return value != nullptr ? trimmed(*value) : std::string_view();
}

Compiler::Compiler(const TreeDocument& document, const NodeCatalog& nodes, const CompileOptions& options)
    : Unit(nodes), document_(document), options_(options) {
  for (const Tree& tree : document.trees) trees_.emplace(tree.id, &tree);
  for (const NodeModel& model : document.models) {
    if (model.kind == NodeKind::subtree) subtree_models_.emplace(model.id, &model);
  }
}

Result<Behavior> Compiler::run() {
  const Tree* main = main_tree();
  if (main == nullptr) return status();
  program.name = main->id;
  open_trees_.push_back(main);
  Scope top;
  const bool done =
      add_node(main->root, top, main->file, 1) && infer_types() &&
      std::all_of(ports.begin(), ports.end(), [&](const PendingPort& port) { return emit_port(port); }) &&
      std::all_of(scripts.begin(), scripts.end(),
                  [&](const PendingScript& script) { return emit_script(*this, script); });
  if (!done) return status();
  if (options_.warn) std::ranges::for_each(unwritten_entries(), std::cref(options_.warn));
  return BehaviorAccess::seal(std::move(program));
}

const Tree* Compiler::find_tree(std::string_view id, Location site) {
  if (const auto found = trees_.find(id); found != trees_.end()) return found->second;
  Suggestion suggestion(id);
  for (const Tree& tree : document_.trees) suggestion.consider(tree.id);
  fail(site, "there is no tree " + in_quotes(id) + suggestion.text());
  return nullptr;
}

const Tree* Compiler::main_tree() {
  // A file's own trees come after those that it includes.
  const Location site{document_.trees.empty() ? std::string_view() : document_.trees.back().file};
  const std::string& id = options_.main_tree.empty() ? document_.main_tree : options_.main_tree;
  if (!id.empty()) return find_tree(id, site);
  if (document_.trees.size() == 1) return document_.trees.data();
  fail(site, document_.trees.empty() ? "it has no <BehaviorTree>"
                                     : "it has several trees; name one with main_tree_to_execute");
  return nullptr;
}

bool Compiler::add_node(const TreeNode& source, Scope& scope, std::string_view file, std::uint32_t depth) {
  const Location site{file, source.line};
  const NodeType* type = nullptr;
  if (!find_type(source, site, type)) return false;
  const Visit visit{source, type, scope, site, static_cast<Node>(program.code.size()), depth};
  if (!check_limits(visit)) return false;

  const Op op = type != nullptr ? type->op : source.children.empty() ? Op::leaf : Op::sequence;
  const std::string_view type_name = op == Op::subtree ? attribute(source, "ID") : source.type;
  const std::string_view label = attribute(source, "name");
  program.code.push_back({.op = op, .first_operand = static_cast<std::uint32_t>(program.operands.size())});
  program.origins.push_back({intern(type_name, site), intern(label.empty() ? type_name : label, site),
                             intern(file, site), site.line});
  if (!check_place(visit) || !check_children(visit) || !check_ports(visit) || !add_hooks(visit) ||
      !add_ports(visit)) {
    return false;
  }

  open_ops_.push_back(op);
  if (op == Op::subtree && !add_subtree(visit)) return false;
  for (const TreeNode& child : source.children) {
    if (!add_node(child, scope, file, depth + 1)) return false;
  }
  open_ops_.pop_back();
  program.code[visit.node].end = static_cast<std::uint16_t>(program.code.size());
  return op != Op::state_machine || link_states(visit);
}

bool Compiler::find_type(const TreeNode& source, Location site, const NodeType*& type) {
  type = CatalogAccess::find(catalog, source.type);
  // Trees from elsewhere have a Patrol or a Stop of their own, with other ports.
  if (options_.stub_unknown && type != nullptr && type->provider == Provider::game_leaf &&
      (!source.children.empty() || unknown_port(source, type->model) || missing_port(source, type->model))) {
    type = nullptr;
  }
  if (type != nullptr) return true;
  if (const char* reason = reason_to_refuse(source.type)) {
    return fail(site, source.type + " is not supported: " + reason, StatusCode::unsupported);
  }
  if (options_.stub_unknown) return true;
  Suggestion suggestion(source.type);
  for (const NodeModel* model : catalog.models()) suggestion.consider(model->id);
  const bool is_tree = trees_.contains(source.type);
  return fail(site, "unknown node " + in_quotes(source.type) +
                        (is_tree ? "; a tree is used through <SubTree ID=...>" : suggestion.text()));
}

bool Compiler::check_limits(const Visit& visit) {
  text_read_ += visit.source.type.size();
  for (const Attribute& given : visit.source.attributes) text_read_ += given.name.size() + given.value.size();
  const char* limit = nullptr;
  if (visit.depth > kMaxNesting) limit = "nodes and subtrees are nested too deeply: the limit is 256";
  if (visit.node >= kMaxNodes) limit = "too many nodes once its subtrees are written out: the limit is 50000";
  if (text_read_ > kMostTextRead)
    limit = "too much text once its subtrees are written out: the limit is 32 MiB";
  return limit == nullptr || fail(visit.site, limit, StatusCode::capacity);
}

bool Compiler::check_place(const Visit& visit) {
  const Op op = program.code[visit.node].op;
  const Op parent = open_ops_.empty() ? Op::subtree : open_ops_.back();
  const char* rule = nullptr;
  if (parent == Op::state_machine) {
    if (op != Op::state && op != Op::transition)
      rule = " cannot be directly in a StateMachine; put it in a State";
  } else if (op == Op::state) {
    rule = " must be directly in a StateMachine";
  } else if (!is_body(op) && parent != Op::state) {
    rule = " must be directly in a State";
  } else if (op == Op::state_machine &&
             std::any_of(open_ops_.begin(), open_ops_.end(), [](Op open) { return open > Op::state; })) {
    rule = " cannot be in a transition, OnEntry or OnExit";
  }
  return rule == nullptr || fail(visit.site, visit.source.type + rule);
}

bool Compiler::check_children(const Visit& visit) {
  if (visit.type == nullptr) return true;
  const Op op = visit.type->op;
  std::size_t least = shape_of(op).least_children;
  std::size_t most = shape_of(op).most_children;
  if (op == Op::switch_case) least = most = visit.type->model.ports.size();
  if (op == Op::subtree) least = most = 0;
  if (op == Op::transition && visit.type->model.kind == NodeKind::decorator) least = 1;
  const std::size_t count = visit.source.children.size();
  if (count >= least && count <= most) return true;
  return fail(visit.site, visit.source.type + " takes " + count_of_children(least, most) + ", not " +
                              std::to_string(count));
}

bool Compiler::check_ports(const Visit& visit) {
  if (visit.type == nullptr || visit.type->op == Op::subtree) return true;
  const NodeModel& model = visit.type->model;
  if (const Attribute* unknown = unknown_port(visit.source, model)) {
    Suggestion suggestion(unknown->name);
    for (const PortModel& port : model.ports) suggestion.consider(port.name);
    return fail(visit.site, model.id + " has no port " + in_quotes(unknown->name) + suggestion.text());
  }
  const PortModel* missing = missing_port(visit.source, model);
  return missing == nullptr || fail(visit.site, model.id + " needs port " + in_quotes(missing->name));
}

bool Compiler::add_subtree(const Visit& visit) {
  const std::string_view id = attribute(visit.source, "ID");
  if (id.empty()) return fail(visit.site, "SubTree needs an ID");
  const Tree* tree = find_tree(id, visit.site);
  if (tree == nullptr) return false;
  if (std::find(open_trees_.begin(), open_trees_.end(), tree) != open_trees_.end()) {
    return fail(visit.site, "recursive subtree: " + in_quotes(id) + " uses itself");
  }
  const std::string_view name = attribute(visit.source, "name");
  if (!name.empty() && !visit.scope.subtree_names.insert(name).second) {
    return fail(visit.site, "two subtrees of one tree are named " + in_quotes(name));
  }
  const std::string_view autoremap = attribute(visit.source, "_autoremap");
  const auto remaps_all = autoremap.empty() ? Value(false) : parse_value(autoremap, ValueType::boolean);
  if (!remaps_all) return fail(visit.site, "_autoremap must be true or false, not " + in_quotes(autoremap));

  const std::string_view label = name.empty() ? id : name;
  Scope inner{&visit.scope, label, ++visit.scope.label_uses[label], remaps_all->as<bool>()};
  for (const Attribute& given : visit.source.attributes) {
    if (given.name != "ID" && is_port_name(given.name) && !remap(visit, inner, given.name, given.value))
      return false;
  }
  if (const auto model = subtree_models_.find(id); model != subtree_models_.end() && !inner.autoremap) {
    for (const PortModel& port : model->second->ports) {
      text_read_ += port.name.size() + port.fallback.size();
      if (!is_port_name(port.name) || inner.keys.contains(port.name)) continue;
      if (port.fallback.empty())
        return fail(visit.site, "subtree " + in_quotes(id) + " needs port " + in_quotes(port.name));
      if (!remap(visit, inner, port.name, port.fallback)) return false;
    }
  }
  open_trees_.push_back(tree);
  const bool done = add_node(tree->root, inner, tree->file, visit.depth + 1);
  open_trees_.pop_back();
  return done;
}

bool Compiler::remap(const Visit& visit, Scope& inner, std::string_view key, std::string_view value) {
  if (const auto outer = key_in(value)) {
    inner.keys[key] = resolve(visit.scope, *outer == "=" ? key : *outer, visit.site);
  } else if (const EntryId id = add_local(inner, key, visit.site); id != kNone) {
    entries[id].literal = value;
  }
  return ok();
}

bool Compiler::link_states(const Visit& visit) {
  // The instructions of a machine's children are in step with its source's children.
  const auto for_each_child = [&](const TreeNode& source, Node node, const auto& act) {
    const TreeNode* child_source = source.children.data();
    for (const Node child : Children(program.code.data(), node)) act(*child_source++, child);
  };
  std::map<std::string_view, Node> states;
  Node first_state = 0;
  for_each_child(visit.source, visit.node, [&](const TreeNode& source, Node node) {
    if (program.code[node].op != Op::state) return;
    if (first_state == 0) first_state = node;
    if (states.emplace(attribute(source, "name"), node).second) return;
    fail({visit.site.file, source.line}, "two states are named " + in_quotes(attribute(source, "name")));
  });
  if (states.empty()) return fail(visit.site, "StateMachine needs a State");

  const auto link = [&](const TreeNode& source, Node node, std::string_view name) {
    if (const auto found = states.find(name); found != states.end()) {
      program.code[node].link = static_cast<std::uint16_t>(found->second);
    } else if (ok()) {
      Suggestion suggestion(name);
      for (const auto& state : states) suggestion.consider(state.first);
      fail({visit.site.file, source.line}, "the machine has no state " + in_quotes(name) + suggestion.text());
    }
  };
  const auto link_transition = [&](const TreeNode& source, Node node) {
    if (program.code[node].op == Op::transition) link(source, node, attribute(source, "to"));
  };
  program.code[visit.node].link = static_cast<std::uint16_t>(first_state);
  if (const auto initial = attribute(visit.source, "initial"); !initial.empty())
    link(visit.source, visit.node, initial);
  for_each_child(visit.source, visit.node, [&](const TreeNode& source, Node node) {
    link_transition(source, node);
    if (program.code[node].op == Op::state) for_each_child(source, node, link_transition);
  });
  return ok();
}

Result<Behavior> compile(const TreeDocument& document, const NodeCatalog& catalog,
                         const CompileOptions& options) {
  const FloatMode mode;
  return guard_heap([&] { return Compiler(document, catalog, options).run(); });
}

}  // namespace throng
