// Keys to entries, texts to values, and ports to operands.
#include "bytecode/literals.hpp"
#include "unit.hpp"

namespace throng {
namespace {

constexpr std::size_t kLongestEntryName = 1024;

std::string path_of(const Scope& scope, std::string_view key) {
  std::string path(key);
  for (const Scope* at = &scope; at->parent != nullptr && path.size() <= kLongestEntryName; at = at->parent) {
    const std::string ordinal = at->ordinal > 1 ? '#' + std::to_string(at->ordinal) : "";
    path.insert(0, std::string(at->label) + ordinal + '/');
  }
  return path;
}

/// The range that a built-in node's literal must be in, if it is outside it.
const char* broken_range(const Program& program, Node node, const Value& value) {
  const double number = number_in(value);
  switch (program.code[node].op) {
    case Op::parallel:
    case Op::parallel_all:
      return number > Children(program.code.data(), node).count() ? "at most the number of children"
                                                                  : nullptr;
    case Op::timeout:
    case Op::delay:
    case Op::cooldown:
    case Op::sleep:
    case Op::state:
      return number < 0 ? "0 or more" : nullptr;
    case Op::chance:
      return number < 0 || number > 1 ? "from 0 to 1" : nullptr;
    default:
      return nullptr;
  }
}

const char* example_of(ValueType type) {
  if (type == ValueType::vector) return ", such as 1.5;0;-2";
  if (type == ValueType::points) return ", such as 0,0,0; 4,0,2.5";
  return type == ValueType::agent ? "; write {key}" : "";
}

}  // namespace

Kind kind_of(ValueType type) {
  static constexpr Kind kKinds[] = {Kind::boolean, Kind::integer, Kind::real, Kind::vector,
                                    Kind::agent,   Kind::name,    Kind::name};
  return kKinds[static_cast<std::size_t>(type)];
}

ValueType type_of(Kind kind) {
  static constexpr ValueType kTypes[] = {ValueType::real,  ValueType::boolean, ValueType::integer,
                                         ValueType::real,  ValueType::real,    ValueType::vector,
                                         ValueType::agent, ValueType::name};
  return kTypes[static_cast<std::size_t>(kind)];
}

EntryId Unit::resolve(Scope& scope, std::string_view key, Location site) {
  const bool global = key.starts_with('@');
  if (global) key.remove_prefix(1);
  for (Scope* at = &scope;; at = at->parent) {
    if (global && at->parent != nullptr) continue;
    if (const auto found = at->keys.find(key); found != at->keys.end()) return found->second;
    if (!at->autoremap || key.starts_with('_')) return add_local(*at, key, site);
  }
}

EntryId Unit::add_local(Scope& scope, std::string_view key, Location site) {
  Entry entry{.name = path_of(scope, key), .typed_at = site};
  const auto id = static_cast<EntryId>(entries.size());
  const auto [same_hash, is_new] = entry_by_hash_.emplace(Name(entry.name).hash, id);
  if (key.empty()) {
    fail(site, "an entry needs a name");
  } else if (id == kMaxEntries || entry.name.size() > kLongestEntryName) {
    fail(site, "the limits are 4096 entries, and 1024 letters in a name with its subtrees' names",
         StatusCode::capacity);
  } else if (!is_new && ok()) {
    fail(site, "entry " + in_quotes(entry.name) + " clashes with " +
                   in_quotes(entries[same_hash->second].name) + "; rename one");
  }
  if (!ok()) return kNone;
  if (const auto type = CatalogAccess::declared(catalog, entry.name)) {
    entry.kind = throng::kind_of(*type);
    entry.declared = entry.fixed = true;
  }
  entries.push_back(std::move(entry));
  return scope.keys[key] = id;
}

std::uint16_t Unit::place(EntryId id) {
  Entry& entry = entries[id];
  if (entry.index != kNoEntry) return entry.index;
  ProgramEntry placed{entry.name, type_of(entry.kind), type_of(entry.kind)};
  const bool may_be_cut =
      entry.kind == Kind::real && entry.given == Fraction::possible && (entry.widened || !entry.fixed);
  if (entry.kind == Kind::whole || may_be_cut) placed.narrowest = ValueType::integer;
  if (!entry.written) placed.narrowest = ValueType::boolean;
  if (entry.literal) {
    const std::optional<Value> initial = convert(*entry.literal, placed.type);
    if (!initial) {
      fail(entry.typed_at, "entry " + in_quotes(entry.name) + " is of type " + name_of(placed.type) +
                               ", but its subtree gives it " + in_quotes(*entry.literal));
    }
    if (placed.type == ValueType::name) intern(*entry.literal, entry.typed_at);
    placed.has_initial = true;
    placed.initial = initial.value_or(Value());
  }
  program.entries.push_back(std::move(placed));
  return entry.index = static_cast<std::uint16_t>(program.entries.size() - 1);
}

std::uint32_t Unit::intern(std::string_view text, Location site) {
  const auto [place, is_new] = text_by_hash_.emplace(Name(text).hash, program.texts.size());
  if (is_new) program.texts.emplace_back(text);
  if (program.texts[place->second] != text) {
    fail(site, in_quotes(text) + " has the same hash as " + in_quotes(program.texts[place->second]) +
                   "; rename one");
  }
  return place->second;
}

std::optional<Value> Unit::convert(std::string_view text, ValueType type) const {
  if (auto value = parse_value(text, type); value || !is_number(type)) return value;
  // Any spelling of a number that the type holds exactly: a constant, "true" for 1, "2.0" for 2.
  std::optional<Value> number = CatalogAccess::constant(catalog, trimmed(text));
  for (const ValueType other : {ValueType::integer, ValueType::real, ValueType::boolean}) {
    if (!number) number = parse_value(text, other);
  }
  if (!number || number_in(number->to(type)) != number_in(*number)) return {};
  return number->to(type);
}

Kind Unit::natural_kind(std::string_view text) const {
  if (parse_value(text, ValueType::integer) || CatalogAccess::constant(catalog, text)) return Kind::integer;
  for (const ValueType type : {ValueType::real, ValueType::boolean, ValueType::vector}) {
    if (parse_value(text, type)) return throng::kind_of(type);
  }
  return Kind::name;
}

bool Unit::emit_port(const PendingPort& port) {
  Operand& operand = program.operands[port.operand];
  operand.given = true;
  if (port.entry != kNone && !entries[port.entry].is_constant()) {
    operand.entry = place(port.entry);
    return ok();
  }
  const std::string_view text = port.entry != kNone ? entries[port.entry].literal.value_or("") : port.text;
  const ValueType type = port.model->type;
  const auto describe = [&] { return "port " + in_quotes(port.model->name) + " is " + in_quotes(text); };

  operand.first_point = static_cast<std::uint32_t>(program.points.size());
  if (type == ValueType::points && parse_points(text, program.points)) {
    operand.point_count = static_cast<std::uint32_t>(program.points.size()) - operand.first_point;
    return program.points.size() <= kMaxPoints ||
           fail(port.site, "too many points: the limit is 1000000", StatusCode::capacity);
  }
  const bool is_broken_list = type == ValueType::points && text.find_first_of(",;") != std::string_view::npos;
  const std::optional<Value> value = convert(text, type);
  if (!value || is_broken_list) {
    return fail(port.site, describe() + ", which is not of type " + name_of(type) + example_of(type));
  }
  if (const char* range = broken_range(program, port.node, *value)) {
    return fail(port.site, describe() + ", but must be " + range);
  }
  if (value->type() == ValueType::name) intern(text, port.site);
  operand.literal = *value;
  return ok();
}

std::vector<std::string> Unit::unwritten_entries() const {
  constexpr std::size_t kMostWarnings = 100;
  const auto has_source = [](const Entry& entry) {
    return entry.written || entry.declared || entry.literal || entry.given_to_stub;
  };
  std::vector<std::string> warnings;
  for (const Entry& entry : entries) {
    if (entry.index == kNoEntry || has_source(entry) || warnings.size() == kMostWarnings) continue;
    Suggestion suggestion(entry.name);
    for (const Entry& other : entries) {
      if (has_source(other)) suggestion.consider(other.name);
    }
    for (const auto& [name, type] : CatalogAccess::entries(catalog)) suggestion.consider(name);
    warnings.push_back(entry.typed_at.text() + ": warning: entry " + in_quotes(entry.name) +
                       " is read, but nothing writes or declares it" + suggestion.text());
  }
  return warnings;
}

ExprId Unit::add(const Expr& expr) {
  exprs.push_back(expr);
  return static_cast<ExprId>(exprs.size() - 1);
}

ExprId Unit::add(Expr expr, std::span<const ExprId> children) {
  ExprId* link = &expr.first;
  for (const ExprId child : children) {
    *link = child;
    link = &exprs[child].next;
    expr.depth = std::max<std::uint16_t>(expr.depth, exprs[child].depth + 1);
  }
  return add(expr);
}

}  // namespace throng
