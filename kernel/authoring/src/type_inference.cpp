// Gives each entry a type from the best evidence there is: a declaration, a port, what is assigned to
// it, what it is compared with, and last its use as a test. Conflicts are left for the emitter to report.
#include "bytecode/literals.hpp"
#include "unit.hpp"

namespace throng {
namespace {

/// Enough for any chain of copies that a person writes, and a bound on the time that a file can take.
constexpr int kMostRounds = 32;

Kind joined(Kind a, Kind b) { return a == Kind::unknown || (is_number(a) && is_number(b) && b > a) ? b : a; }

class Inference {
 public:
  explicit Inference(Unit& unit) : unit_(unit), only_text_(unit.entries.size(), true) {}

  bool run() {
    for (const PendingPort& port : unit_.ports) {
      if (port.entry != kNone && !bind(port)) return false;
    }
    take_first_values();
    find_vectors();
    settle([&](const Expr& expr) { assign(expr); });
    settle([&](const Expr& expr) { assign_text(expr); });
    settle([&](const Expr& expr) { hint_by_value(expr); });
    for (const PendingScript& script : unit_.scripts) {
      if (script.is_test) hint(script.root, Kind::boolean);
    }
    settle([&](const Expr& expr) { hint_by_test(expr); });
    for (Entry& entry : unit_.entries) {
      if (entry.kind == Kind::unknown) entry.kind = Kind::whole;
    }
    settle([&](const Expr& expr) { assign(expr); });
    return true;
  }

 private:
  bool bind(const PendingPort& port) {
    Entry& entry = unit_.entries[port.entry];
    const Kind kind = kind_of(port.model->type);
    if (entry.is_constant() || entry.kind == kind) return true;
    if (entry.kind == Kind::unknown) {
      entry.kind = kind;
      entry.fixed = true;
      entry.typed_at = port.site;
      return true;
    }
    const bool holds_it = port.model->direction == PortDirection::in || entry.kind > kind;
    if (entry.declared && is_number(entry.kind) && is_number(kind) && holds_it) return true;
    return unit_.fail(port.site, "type conflict: port " + in_quotes(port.model->name) + " is of type " +
                                     name_of(port.model->type) + ", but entry " + in_quotes(entry.name) +
                                     " is of type " + name_of(type_of(entry.kind)) +
                                     (entry.declared ? " as declared" : " at " + entry.typed_at.text()));
  }

  /// An entry that starts as an integer stays one while it is given no fraction.
  void take_first_values() {
    std::vector<bool> seen(unit_.entries.size());
    for (Entry& entry : unit_.entries) {
      if (!entry.literal || entry.kind != Kind::unknown) continue;
      entry.kind = unit_.natural_kind(*entry.literal);
      entry.fixed = entry.kind != Kind::boolean;
    }
    for (const Expr& expr : unit_.exprs) {
      if (expr.entry == kNone) continue;
      Entry& entry = unit_.entries[expr.entry];
      if (expr.component >= 0 && entry.kind == Kind::unknown) entry.kind = Kind::vector;
      if (expr.op != TermOp::store || seen[expr.entry]) continue;
      seen[expr.entry] = true;
      const Expr& value = unit_.exprs[expr.first];
      if (entry.kind == Kind::unknown && expr.creates && value.form == ExprForm::number &&
          value.kind == Kind::integer) {
        entry.kind = Kind::integer;
        entry.fixed = true;
      }
    }
  }

  /// Before all else, since arithmetic on entries of no known type counts as that of numbers.
  void find_vectors() {
    changed_ = true;
    for (int round = 0; round < kMostRounds && std::exchange(changed_, false); ++round) {
      for (ExprId id = 0; id < unit_.exprs.size(); ++id) {
        const Expr& expr = unit_.exprs[id];
        if (is_plain_store(expr) && unit_.entries[expr.entry].kind == Kind::unknown &&
            !unit_.text_in(expr.first) && unit_.kind_of(expr.first) == Kind::vector) {
          widen(expr.entry, Kind::vector);
        }
        const bool is_sum = expr.op == TermOp::add || expr.op == TermOp::subtract;
        if (is_sum && unit_.kind_of(id) == Kind::vector) need_vector(id);
        if (expr.op == TermOp::length || (is_plain_store(expr) && unit_.kind_of(id) == Kind::vector))
          need_vector(expr.first);
      }
    }
  }

  void need_vector(ExprId id) {
    const Expr& expr = unit_.exprs[id];
    if (expr.op == TermOp::load && unit_.entries[expr.entry].kind == Kind::unknown)
      widen(expr.entry, Kind::vector);
    if (expr.first == kNone) return;
    const ExprId second = unit_.exprs[expr.first].next;
    switch (expr.op) {
      case TermOp::add:
      case TermOp::subtract:
        need_vector(second);
        [[fallthrough]];
      case TermOp::divide:
      case TermOp::negate:
        return need_vector(expr.first);
      case TermOp::multiply:
        return need_vector(unit_.kind_of(second) == Kind::vector || is_number(unit_.kind_of(expr.first))
                               ? second
                               : expr.first);
      case TermOp::choose:
        need_vector(second);
        return need_vector(unit_.exprs[second].next);
      default:
        return;
    }
  }

  template <typename Visit>
  void settle(const Visit& visit) {
    changed_ = true;
    for (int round = 0; round < kMostRounds && std::exchange(changed_, false); ++round) {
      for (const Expr& expr : unit_.exprs) {
        if (expr.form != ExprForm::operation) continue;
        visit(expr);
        if (changed_) assign(expr);
      }
    }
  }

  void widen(EntryId id, Kind kind) {
    Entry& entry = unit_.entries[id];
    if (entry.fixed || joined(entry.kind, kind) == entry.kind) return;
    entry.kind = joined(entry.kind, kind);
    changed_ = true;
  }

  bool is_plain_store(const Expr& expr) const { return expr.op == TermOp::store && expr.component < 0; }

  void admit_fraction(Entry& entry, ExprId value) {
    const Fraction fraction = unit_.fraction_in(value);
    if (fraction <= entry.given) return;
    entry.given = fraction;
    changed_ = true;
    if (entry.declared || !entry.fixed || entry.kind != Kind::integer) return;
    entry.kind = Kind::real;
    entry.widened = true;
  }

  void assign(const Expr& expr) {
    if (!is_plain_store(expr)) return;
    admit_fraction(unit_.entries[expr.entry], expr.first);
    if (unit_.exprs[expr.first].form == ExprForm::any_text) return;
    const Kind kind = unit_.kind_of(expr.first);
    // The arithmetic may have passed for that of numbers, while a vector in it had no type.
    Entry& entry = unit_.entries[expr.entry];
    if (kind == Kind::vector && unit_.exprs[expr.first].op >= TermOp::add && is_number(entry.kind) &&
        !entry.fixed)
      entry.kind = Kind::unknown;
    // `health = 100` does not make the entry, so it says nothing against fractions.
    widen(expr.entry, kind == Kind::integer && !expr.creates ? Kind::whole : kind);
    only_text_[expr.entry] = false;
  }

  /// SetBlackboard. An entry that is given both "1" and "off" is a name.
  void assign_text(const Expr& expr) {
    if (!is_plain_store(expr) || unit_.exprs[expr.first].form != ExprForm::any_text) return;
    const Kind kind = unit_.natural_kind(unit_.exprs[expr.first].text);
    Entry& entry = unit_.entries[expr.entry];
    if (kind == Kind::name && is_number(entry.kind) && !entry.fixed && only_text_[expr.entry])
      entry.kind = Kind::unknown;
    widen(expr.entry, kind);
  }

  /// Suggests a kind for the entries that give the expression its value, if they have none.
  void hint(ExprId id, Kind kind) {
    const Expr& expr = unit_.exprs[id];
    if (expr.form != ExprForm::operation) return;
    if (expr.op == TermOp::load && unit_.entries[expr.entry].kind == Kind::unknown) {
      widen(expr.entry, is_number(kind) && kind != Kind::boolean ? Kind::whole : kind);
    }
    for (ExprId child = expr.first; child != kNone; child = unit_.exprs[child].next) {
      const bool is_result = expr.op == TermOp::list ? unit_.exprs[child].next == kNone : child != expr.first;
      if ((expr.op == TermOp::list || expr.op == TermOp::choose) && is_result) hint(child, kind);
    }
  }

  void hint_by_value(const Expr& expr) {
    if (expr.op == TermOp::store)
      hint(expr.first, is_plain_store(expr) ? unit_.entries[expr.entry].kind : Kind::real);
    for (ExprId child = expr.first; child != kNone; child = unit_.exprs[child].next) {
      const ExprId next = unit_.exprs[child].next;
      if (expr.op >= TermOp::add) hint(child, Kind::whole);
      if (expr.op != TermOp::compare || next == kNone) continue;
      const bool ordered = unit_.exprs[next].relation > Relation::unequal;
      hint(child, ordered ? Kind::whole : unit_.kind_of(next));
      hint(next, ordered ? Kind::whole : unit_.kind_of(child));
    }
  }

  void hint_by_test(const Expr& expr) {
    if (expr.op == TermOp::choose || expr.op == TermOp::logical_not) hint(expr.first, Kind::boolean);
    if (expr.op == TermOp::both || expr.op == TermOp::either) {
      hint(expr.first, Kind::boolean);
      hint(unit_.exprs[expr.first].next, Kind::boolean);
    }
    hint_by_value(expr);
  }

  Unit& unit_;
  std::vector<bool> only_text_;
  bool changed_ = false;
};

}  // namespace

bool Unit::infer_types() { return Inference(*this).run(); }

std::optional<std::string_view> Unit::text_in(ExprId id) const {
  const Expr& expr = exprs[id];
  if (expr.form == ExprForm::text || expr.form == ExprForm::any_text) return expr.text;
  if (expr.op == TermOp::load && entries[expr.entry].is_constant()) return entries[expr.entry].literal;
  return {};
}

Fraction Unit::fraction_in(ExprId id) const {
  const Expr& expr = exprs[id];
  const auto of_number = [](double number) { return is_integer(number) ? Fraction::none : Fraction::stated; };
  if (const auto text = text_in(id)) {
    if (convert(*text, ValueType::integer)) return Fraction::none;
    return of_number(number_in(convert(*text, ValueType::real).value_or(0)));
  }
  if (expr.form == ExprForm::number) return of_number(expr.number);
  const Kind kind = kind_of(id);
  if (kind != Kind::real && kind != Kind::whole) return Fraction::none;
  if (expr.entry != kNone) {
    const Entry& entry = entries[expr.entry];
    const bool is_float_by_type = expr.component >= 0 || (entry.fixed && !entry.widened);
    return is_float_by_type ? Fraction::stated : std::max(entry.given, Fraction::possible);
  }
  if (expr.op == TermOp::length) return Fraction::possible;
  Fraction most = expr.op == TermOp::divide ? Fraction::possible : Fraction::none;
  for (ExprId child = expr.first; child != kNone; child = exprs[child].next) {
    if (expr.op != TermOp::choose || child != expr.first) most = std::max(most, fraction_in(child));
  }
  return most;
}

Kind Unit::kind_of(ExprId id) const {
  const Expr& expr = exprs[id];
  if (expr.form == ExprForm::number) return expr.kind;
  if (expr.form == ExprForm::text) return Kind::name;
  if (expr.form == ExprForm::any_text)
    return expr.kind != Kind::unknown ? expr.kind : natural_kind(expr.text);
  switch (expr.op) {
    case TermOp::load:
    case TermOp::store:
      return expr.component >= 0 ? Kind::real : entries[expr.entry].kind;
    case TermOp::list: {
      ExprId last = expr.first;
      while (exprs[last].next != kNone) last = exprs[last].next;
      return kind_of(last);
    }
    case TermOp::choose: {
      const ExprId yes = exprs[expr.first].next;
      const ExprId no = exprs[yes].next;
      return exprs[yes].form == ExprForm::text ? joined(kind_of(no), Kind::name)
                                               : joined(kind_of(yes), kind_of(no));
    }
    case TermOp::add:
    case TermOp::subtract:
    case TermOp::multiply:
    case TermOp::divide:
    case TermOp::negate:
    case TermOp::absolute:
    case TermOp::minimum:
    case TermOp::maximum: {
      Kind kind = expr.op == TermOp::divide ? Kind::real : Kind::whole;
      for (ExprId child = expr.first; child != kNone; child = exprs[child].next) {
        const Kind own = kind_of(child);
        if (own == Kind::real || (own == Kind::vector && expr.op <= TermOp::negate))
          kind = std::max(kind, own);
      }
      return kind;
    }
    case TermOp::length:
      return Kind::real;
    case TermOp::vector:
      return Kind::vector;
    default:
      return expr.op >= TermOp::bit_and ? Kind::integer : Kind::boolean;
  }
}

}  // namespace throng
