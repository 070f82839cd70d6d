// BehaviorTree.CPP's script language, by recursive descent.
#include <algorithm>

#include "bytecode/literals.hpp"
#include "unit.hpp"

namespace throng {
namespace {

/// Below kMaxTermNesting, because a vector's terms nest a little deeper than its expression.
constexpr std::uint32_t kMaxDepth = 100;

/// The longer of two that start alike comes first.
constexpr std::string_view kMarks[] = {":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&",
                                       "||", "..", "=",  "<",  ">",  "+",  "-",  "*",  "/",  "&",
                                       "|",  "^",  "~",  "!",  "?",  ":",  ";",  "(",  ")"};

struct Operator {
  std::string_view mark;
  TermOp op;
  int level = 0;
};

constexpr int kComparisonLevel = 2;
constexpr int kUnaryLevel = 7;
constexpr Operator kBinary[] = {
    {"||", TermOp::either, 0},  {"&&", TermOp::both, 1},    {"|", TermOp::bit_or, 3},
    {"^", TermOp::bit_xor, 3},  {"&", TermOp::bit_and, 4},  {"+", TermOp::add, 5},
    {"-", TermOp::subtract, 5}, {"*", TermOp::multiply, 6}, {"/", TermOp::divide, 6}};
constexpr Operator kUnary[] = {{"-", TermOp::negate}, {"~", TermOp::bit_not}, {"!", TermOp::logical_not}};
constexpr Operator kAssignments[] = {{":=", TermOp::store},    {"=", TermOp::store},
                                     {"+=", TermOp::add},      {"-=", TermOp::subtract},
                                     {"*=", TermOp::multiply}, {"/=", TermOp::divide}};
constexpr std::string_view kRelations[] = {"==", "!=", "<", "<=", ">", ">="};

struct Function {
  std::string_view name;
  TermOp op;
  std::size_t arguments;
};
constexpr Function kFunctions[] = {{"abs", TermOp::absolute, 1},    {"min", TermOp::minimum, 2},
                                   {"max", TermOp::maximum, 2},     {"length", TermOp::length, 1},
                                   {"distance", TermOp::length, 2}, {"vector", TermOp::vector, 3}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

class Parser {
 public:
  Parser(Unit& unit, Scope& scope, std::string_view code, Location site)
      : unit_(unit), scope_(scope), code_(code), rest_(code), site_(site) {
    advance();
  }

  ExprId statements() {
    std::vector<ExprId> all;
    while (unit_.ok() && !token_.empty()) {
      if (!accept(";")) all.push_back(expression());
    }
    if (all.empty()) return fail("it is empty");
    return operation(TermOp::list, all);
  }

 private:
  ExprId fail(const std::string& cause, StatusCode code = StatusCode::bad_data) {
    unit_.fail(site_, "script " + in_quotes(code_) + ": " + cause, code);
    token_ = rest_ = {};
    return kNone;
  }
  ExprId expected(const char* what) {
    return fail(std::string("expected ") + what +
                (token_.empty() ? " at the end" : " at " + in_quotes(token_)));
  }

  char at(std::size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

  /// A name, with a component if it has one, or a number with all that could be part of it.
  std::size_t word_length() const {
    const bool is_decimal = is_digit(at(0)) && to_lower(at(1)) != 'x';
    std::size_t length = 1;
    for (;; ++length) {
      const char next = at(length);
      const bool is_sign = is_decimal && (next == '+' || next == '-') && to_lower(at(length - 1)) == 'e';
      const bool is_dot = next == '.' && at(length + 1) != '.';
      if (!is_letter(next) && !is_digit(next) && !is_sign && !is_dot) return length;
    }
  }

  void advance() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    std::size_t length = std::min<std::size_t>(1, rest_.size());
    if (is_letter(at(0)) || is_digit(at(0)) || at(0) == '@') {
      length = word_length();
    } else if (at(0) == '\'') {
      length = std::min(rest_.find('\'', 1), rest_.size() - 1) + 1;
    } else {
      const auto* mark =
          std::find_if(std::begin(kMarks), std::end(kMarks), [&](auto m) { return rest_.starts_with(m); });
      if (mark != std::end(kMarks)) length = mark->size();
    }
    token_ = rest_.substr(0, length);
    rest_.remove_prefix(length);
    if (token_ == "..")
      fail("building strings with .. is not supported: text is interned names", StatusCode::unsupported);
  }

  bool accept(std::string_view mark) {
    if (token_ != mark) return false;
    advance();
    return true;
  }
  const Operator* accept(std::span<const Operator> operators, int level = 0) {
    for (const Operator& candidate : operators) {
      if (candidate.level == level && accept(candidate.mark)) return &candidate;
    }
    return nullptr;
  }

  ExprId operation(Expr expr, std::span<const ExprId> children) {
    if (!unit_.ok()) return kNone;
    if (unit_.exprs.size() > kMaxTerms) return fail("the scripts are too long in all", StatusCode::capacity);
    const ExprId id = unit_.add(expr, children);
    return unit_.exprs[id].depth <= kMaxDepth ? id : too_deep();
  }
  ExprId operation(TermOp op, std::span<const ExprId> children) {
    return operation(Expr{.op = op}, children);
  }
  ExprId too_deep() { return fail("it is nested too deeply: the limit is 100", StatusCode::capacity); }

  template <typename Parse>
  ExprId nested(const Parse& parse) {
    if (++depth_ > kMaxDepth) return too_deep();
    const ExprId id = parse();
    --depth_;
    return id;
  }

  ExprId expression() {
    return nested([&] { return assignment(); });
  }

  ExprId assignment() {
    const ExprId left = choice();
    const Operator* how = accept(kAssignments);
    if (how == nullptr || !unit_.ok()) return left;
    const Expr target = unit_.exprs[left];
    if (target.form != ExprForm::operation || target.op != TermOp::load)
      return fail("only an entry can be assigned to");
    ExprId value = expression();
    if (how->op != TermOp::store) value = operation(how->op, std::array{left, value});
    unit_.entries[target.entry].written = true;
    return operation(Expr{.op = TermOp::store,
                          .creates = how->mark == ":=",
                          .component = target.component,
                          .entry = target.entry},
                     std::array{value});
  }

  ExprId choice() {
    const ExprId test = binary(0);
    if (!accept("?")) return test;
    const ExprId yes = expression();
    if (!accept(":")) return expected("\":\"");
    const ExprId no = nested([&] { return choice(); });
    return operation(TermOp::choose, std::array{test, yes, no});
  }

  ExprId binary(int level) {
    if (level == kUnaryLevel) return unary();
    ExprId left = binary(level + 1);
    if (level == kComparisonLevel) return chain(left);
    while (const Operator* found = accept(kBinary, level)) {
      left = operation(found->op, std::array{left, binary(level + 1)});
    }
    return left;
  }

  ExprId chain(ExprId first) {
    std::vector<ExprId> links;
    for (;;) {
      const auto* mark = std::find(std::begin(kRelations), std::end(kRelations), token_);
      if (mark == std::end(kRelations)) break;
      advance();
      if (links.empty()) links.push_back(first);
      links.push_back(binary(kComparisonLevel + 1));
      if (!unit_.ok()) return kNone;
      unit_.exprs[links.back()].relation = static_cast<Relation>(mark - kRelations);
    }
    return links.empty() ? first : operation(TermOp::compare, links);
  }

  ExprId unary() {
    const Operator* found = accept(kUnary);
    if (found == nullptr) return primary();
    const ExprId operand = nested([&] { return unary(); });
    if (!unit_.ok()) return kNone;
    Expr& expr = unit_.exprs[operand];
    if (found->op != TermOp::negate || expr.form != ExprForm::number)
      return operation(found->op, std::array{operand});
    expr.number = -expr.number;
    expr.kind = std::max(expr.kind, Kind::whole);
    return operand;
  }

  ExprId primary() {
    if (accept("(")) {
      const ExprId inner = expression();
      return accept(")") ? inner : expected("\")\"");
    }
    const std::string_view word = token_;
    const char first = word.empty() ? '\0' : word[0];
    if (first == '"') return fail("text goes in single quotes");
    if (first != '\'' && first != '@' && !is_digit(first) && !is_letter(first)) return expected("a value");
    advance();
    if (is_digit(first)) return number(word);
    if (first != '\'') return accept("(") ? call(word) : name(word);
    if (word.size() < 2 || word.back() != '\'') return fail("a quote is not closed");
    return operation(Expr{.form = ExprForm::text, .text = word.substr(1, word.size() - 2)}, {});
  }

  ExprId call(std::string_view word) {
    const auto* function = std::ranges::find(kFunctions, word, &Function::name);
    if (function == std::end(kFunctions))
      return fail("cannot call " + in_quotes(word) +
                  ": the functions are abs, min, max, length, distance and vector");
    std::vector<ExprId> arguments;
    do {
      arguments.push_back(expression());
    } while (accept(","));
    if (!accept(")")) return expected("\")\"");
    if (arguments.size() != function->arguments) {
      return fail("cannot call " + in_quotes(word) + " with " + std::to_string(arguments.size()) +
                  ": it takes " + std::to_string(function->arguments) +
                  (function->arguments == 1 ? " argument" : " arguments"));
    }
    if (word == "distance") arguments = {operation(TermOp::subtract, arguments)};
    return operation(function->op, arguments);
  }

  ExprId constant(double value, Kind kind) {
    return operation(Expr{.form = ExprForm::number, .kind = kind, .number = value}, {});
  }

  ExprId number(std::string_view word) {
    const bool is_hex = word.size() > 1 && to_lower(word[1]) == 'x';
    const bool is_real = !is_hex && word.find_first_of(".eE") != std::string_view::npos;
    const std::size_t dot = word.find('.');
    const bool bare_dot =
        dot != std::string_view::npos && (dot + 1 == word.size() || !is_digit(word[dot + 1]));
    const auto value = parse_value(word, is_real ? ValueType::real : ValueType::integer);
    if (!value || bare_dot) return fail(in_quotes(word) + " is not a 32-bit number");
    return constant(number_in(*value), kind_of(value->type()));
  }

  ExprId name(std::string_view word) {
    if (word == "true" || word == "false") return constant(word == "true" ? 1 : 0, Kind::boolean);
    if (const auto value = CatalogAccess::constant(unit_.catalog, word))
      return constant(*value, Kind::integer);
    Expr load{.op = TermOp::load};
    if (const std::size_t dot = word.find('.'); dot != std::string_view::npos) {
      const std::string_view part = word.substr(dot + 1);
      if (part != "x" && part != "y" && part != "z")
        return fail(in_quotes(word) + ": a vector has .x, .y and .z");
      load.component = static_cast<std::int8_t>(part[0] - 'x');
      word = word.substr(0, dot);
    }
    load.entry = unit_.resolve(scope_, word, site_);
    return operation(load, {});
  }

  Unit& unit_;
  Scope& scope_;
  std::string_view code_;
  std::string_view rest_;
  std::string_view token_;
  Location site_;
  std::uint32_t depth_ = 0;
};

}  // namespace

ExprId parse_script(Unit& unit, Scope& scope, std::string_view code, Location site) {
  return Parser(unit, scope, code, site).statements();
}

}  // namespace throng
