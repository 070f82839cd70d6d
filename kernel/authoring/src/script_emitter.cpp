// Checks a script's types and writes its terms. The machine knows only numbers, so a vector is
// worked out, assigned and compared a component at a time.
#include "bytecode/literals.hpp"
#include "unit.hpp"

namespace throng {
namespace {

constexpr Relation kMirrored[] = {Relation::equal,         Relation::unequal, Relation::greater,
                                  Relation::greater_equal, Relation::less,    Relation::less_equal};

bool is_compatible(Kind a, Kind b) { return a == b || (is_number(a) && is_number(b)); }

class Emitter {
 public:
  Emitter(Unit& unit, Location site) : unit_(unit), terms_(unit.program.terms), site_(site) {}

  void script(const PendingScript& pending) {
    const Op op = unit_.program.code[pending.node].op;
    const Expr& root = unit_.exprs[pending.root];
    if (!pending.hook && (op == Op::switch_case || op == Op::random_choice)) {
      nest(TermOp::list, [&] { for_each_child(root, [&](ExprId child) { emit(child, Kind::real); }); });
      return;
    }
    const bool single = root.op == TermOp::list && unit_.exprs[root.first].next == kNone;
    const ExprId id = single ? root.first : pending.root;
    pending.is_test ? test(id) : emit(id, unit_.kind_of(id));
  }

 private:
  void conflict(const std::string& cause) { unit_.fail(site_, "type conflict: " + cause); }

  std::string describe(ExprId id) const {
    const Expr& expr = unit_.exprs[id];
    const std::string type = name_of(type_of(unit_.kind_of(id)));
    if (expr.entry != kNone) return "entry " + in_quotes(unit_.entries[expr.entry].name) + " (" + type + ")";
    return unit_.text_in(id) ? in_quotes(expr.text) : "a value of type " + type;
  }

  template <typename Visit>
  void for_each_child(const Expr& expr, const Visit& visit) const {
    for (ExprId child = expr.first; child != kNone; child = unit_.exprs[child].next) visit(child);
  }

  template <typename Body>
  void nest(Term term, const Body& body) {
    const std::size_t index = terms_.size();
    terms_.push_back(term);
    body();
    terms_[index].end = static_cast<TermIndex>(terms_.size());
  }
  template <typename Body>
  void nest(TermOp op, const Body& body) {
    nest(Term{.op = op}, body);
  }
  void constant(double number) {
    nest(Term{.constant = number}, [] {});
  }
  Term access(TermOp op, const Expr& expr, int component) {
    if (expr.component >= 0 && unit_.entries[expr.entry].kind != Kind::vector) {
      conflict("entry " + in_quotes(unit_.entries[expr.entry].name) + " is not a vector");
    }
    const auto part = static_cast<std::uint8_t>(expr.component >= 0 ? expr.component : component);
    return {.op = op, .component = part, .entry = unit_.place(expr.entry)};
  }

  void test(ExprId id) {
    const Kind kind = unit_.kind_of(id);
    if (kind == Kind::vector) conflict(describe(id) + " is neither true nor false");
    emit(id, unit_.text_in(id) ? Kind::real : kind);
  }

  std::optional<Value> convert(std::string_view text, Kind kind) const {
    if (!is_number(kind)) return unit_.convert(text, type_of(kind));
    const std::optional<Value> exact = unit_.convert(text, ValueType::integer);
    return exact ? exact : unit_.convert(text, ValueType::real);
  }

  void literal(ExprId id, std::string_view text, Kind kind, int component) {
    const Expr& expr = unit_.exprs[id];
    if (expr.component >= 0) {
      kind = Kind::vector;
      component = static_cast<unsigned char>(expr.component);
    }
    const std::optional<Value> value = convert(text, kind);
    if (!value)
      conflict(in_quotes(text) + " is not " +
               (is_number(kind) ? "a number" : std::string("of type ") + name_of(type_of(kind))));
    if (kind == Kind::name) unit_.intern(text, site_);
    const Value known = value.value_or(Value());
    const auto point = known.as<Vec3>();
    const float parts[] = {point.x, point.y, point.z};
    constant(kind == Kind::name     ? known.as<Name>().hash
             : kind == Kind::vector ? parts[component]
                                    : number_in(known));
  }

  /// Writes the expression where a value of kind `wanted` is needed.
  void emit(ExprId id, Kind wanted, int component = 0) {
    const Expr& expr = unit_.exprs[id];
    // Each level of length() triples the terms within it.
    if (terms_.size() > kMaxTerms) return;
    if (const auto text = unit_.text_in(id)) return literal(id, *text, wanted, component);
    if (wanted == Kind::vector && expr.op >= TermOp::add && expr.op <= TermOp::negate)
      return vector_arithmetic(id, component);
    if (expr.op != TermOp::choose && !is_compatible(unit_.kind_of(id), wanted) && !joins_text(expr)) {
      conflict(describe(id) + " is used as " + (is_number(wanted) ? "a number" : name_of(type_of(wanted))));
    }
    if (expr.form == ExprForm::number) return constant(expr.number);
    switch (expr.op) {
      case TermOp::load:
        return nest(access(TermOp::load, expr, component), [] {});
      case TermOp::store:
        return store(id);
      case TermOp::compare:
        return compare(expr);
      case TermOp::list:
        return nest(expr.op,
                    [&] { for_each_child(expr, [&](ExprId child) { emit(child, unit_.kind_of(child)); }); });
      case TermOp::choose:
        return nest(expr.op, [&] {
          for_each_child(expr, [&](ExprId child) {
            child == expr.first ? test(child) : emit(child, wanted, component);
          });
        });
      case TermOp::both:
      case TermOp::either:
      case TermOp::logical_not:
        return nest(expr.op, [&] { for_each_child(expr, [&](ExprId child) { test(child); }); });
      case TermOp::length:
        return nest(expr.op, [&] { components(expr.first); });
      case TermOp::vector: {
        ExprId child = expr.first;
        for (; component > 0; --component) child = unit_.exprs[child].next;
        return emit(child, Kind::real);
      }
      default:
        return arithmetic(expr);
    }
  }

  bool joins_text(const Expr& expr) const {
    return expr.op == TermOp::add && unit_.kind_of(expr.first) == Kind::name &&
           unit_.kind_of(unit_.exprs[expr.first].next) == Kind::name;
  }

  void arithmetic(const Expr& expr) {
    if (joins_text(expr)) {
      unit_.fail(site_, "building strings with + is not supported: text is interned names",
                 StatusCode::unsupported);
    }
    nest(expr.op, [&] {
      for_each_child(expr, [&](ExprId child) {
        const Expr& operand = unit_.exprs[child];
        if (expr.op >= TermOp::bit_and && expr.op <= TermOp::bit_not && operand.form == ExprForm::number &&
            !is_integer(operand.number)) {
          conflict("bit operators need whole numbers");
        }
        emit(child, Kind::real);
      });
    });
  }

  /// Vectors are added to vectors, and multiplied and divided by numbers.
  void vector_arithmetic(ExprId id, int component) {
    const Expr& expr = unit_.exprs[id];
    const bool scales = expr.op == TermOp::multiply || expr.op == TermOp::divide;
    ExprId scaled = expr.first;
    if (expr.op == TermOp::multiply && is_number(unit_.kind_of(scaled))) scaled = unit_.exprs[scaled].next;
    nest(expr.op, [&] {
      for_each_child(expr, [&](ExprId child) {
        scales&& child != scaled ? emit(child, Kind::real) : emit(child, Kind::vector, component);
      });
    });
  }

  void components(ExprId id) {
    require_no_assignment(id);
    for (int component = 0; component < 3 && unit_.ok(); ++component) emit(id, Kind::vector, component);
  }

  void store(ExprId id) {
    const Expr& expr = unit_.exprs[id];
    const Kind kind = unit_.kind_of(id);
    // A component of the result may depend on the others of the entry, as in v := v / length(v).
    if (kind == Kind::vector && unit_.exprs[expr.first].first != kNone)
      return nest(access(TermOp::vector, expr, 0), [&] { components(expr.first); });
    if (!unit_.text_in(expr.first) && unit_.exprs[expr.first].op != TermOp::choose &&
        !joins_text(unit_.exprs[expr.first]) && !is_compatible(unit_.kind_of(expr.first), kind)) {
      conflict(describe(id) + " is given " + describe(expr.first));
    }
    if (kind <= Kind::integer && unit_.fraction_in(expr.first) == Fraction::stated) {
      conflict(describe(id) + " is given a fraction; declare it as a float");
    }
    const auto assign = [&](int component) {
      nest(access(TermOp::store, expr, component), [&] { emit(expr.first, kind, component); });
    };
    if (kind != Kind::vector) return assign(0);
    nest(TermOp::list, [&] {
      for (int component = 0; component < 3 && unit_.ok(); ++component) assign(component);
    });
  }

  /// It would run once for each component.
  void require_no_assignment(ExprId id) {
    if (unit_.exprs[id].op == TermOp::store) conflict("a vector's value cannot hold an assignment");
    for_each_child(unit_.exprs[id], [&](ExprId child) { require_no_assignment(child); });
  }

  /// Text takes the type of what it is compared with. Two of Switch's literals are numbers if both can be.
  Kind common_kind(const Expr& chain) const {
    Kind typed = Kind::unknown;
    bool all_numbers = true;
    for_each_child(chain, [&](ExprId child) {
      if (typed == Kind::unknown && !unit_.text_in(child)) typed = unit_.kind_of(child);
      all_numbers &= is_number(unit_.kind_of(child));
    });
    if (typed != Kind::unknown) return typed;
    bool quoted = true;
    bool convertible = true;
    for_each_child(chain, [&](ExprId child) {
      quoted &= unit_.exprs[child].form == ExprForm::text;
      convertible &= convert(unit_.text_in(child).value_or(""), Kind::real).has_value();
    });
    return all_numbers || (convertible && !quoted) ? Kind::real : Kind::name;
  }

  void compare(const Expr& chain) {
    const Kind kind = common_kind(chain);
    const ExprId left = chain.first;
    const ExprId right = unit_.exprs[left].next;
    bool can_match = true;
    for_each_child(chain, [&](ExprId child) {
      const Expr& link = unit_.exprs[child];
      if (link.relation > Relation::unequal && !is_number(kind))
        conflict("only numbers have an order, not " + describe(child));
      can_match &= link.form != ExprForm::any_text || convert(link.text, kind).has_value();
    });
    if (!can_match) return constant(0);
    const Relation relation = unit_.exprs[right].relation;
    if (unit_.exprs[right].next != kNone) {
      if (kind == Kind::vector) conflict("comparisons of vectors do not chain");
      return nest(TermOp::compare, [&] {
        for_each_child(chain, [&](ExprId child) { link(child, unit_.exprs[child].relation, kind, 0); });
      });
    }
    if (kind != Kind::vector) return pair(left, relation, right, kind, 0);
    require_no_assignment(left);
    require_no_assignment(right);
    if (!unit_.ok()) return;
    const TermOp all = relation == Relation::equal ? TermOp::both : TermOp::either;
    nest(all, [&] {
      pair(left, relation, right, kind, 0);
      nest(all, [&] {
        for (const int component : {1, 2}) pair(left, relation, right, kind, component);
      });
    });
  }

  /// The machine's fast comparisons have the constant on the right.
  void pair(ExprId left, Relation relation, ExprId right, Kind kind, int component) {
    const bool mirror = unit_.exprs[left].form != ExprForm::operation;
    nest(TermOp::compare, [&] {
      link(mirror ? right : left, Relation::equal, kind, component);
      link(mirror ? left : right, mirror ? kMirrored[static_cast<std::size_t>(relation)] : relation, kind,
           component);
    });
  }

  void link(ExprId id, Relation relation, Kind kind, int component) {
    const std::size_t index = terms_.size();
    emit(id, kind, component);
    if (unit_.ok() && index < terms_.size()) terms_[index].relation = relation;
  }

  Unit& unit_;
  std::vector<Term>& terms_;
  Location site_;
};

}  // namespace

bool emit_script(Unit& unit, const PendingScript& script) {
  Program& program = unit.program;
  Instruction& instruction = program.code[script.node];
  (script.hook ? program.hooks[instruction.hooks - 1][*script.hook] : instruction.script) =
      static_cast<TermIndex>(program.terms.size());
  Emitter(unit, script.site).script(script);
  if (program.terms.size() > kMaxTerms)
    unit.fail(script.site, "the scripts are too long in all", StatusCode::capacity);
  return unit.ok();
}

}  // namespace throng
