#include "behavior/evaluator.hpp"

#include "bytecode/literals.hpp"

namespace throng {
namespace {

/// An agent's number is its generation above its index: 52 bits, which a double holds exactly.
constexpr std::uint32_t kIndexBits = 20;
static_assert(kMaxAgents <= 1U << kIndexBits);

constexpr float Vec3::*kComponents[] = {&Vec3::x, &Vec3::y, &Vec3::z};

/// Numbers are 32-bit: a result is an int where it can be, and else a float.
double narrow(double number) { return is_integer(number) ? number : static_cast<float>(number); }

/// Bytecode from a file may store any number in a name or an agent.
std::uint64_t to_handle(double number) {
  return number >= 0 && number < 0x1p52 ? static_cast<std::uint64_t>(number) : 0;
}

bool holds(double a, Relation relation, double b) {
  switch (relation) {
    case Relation::equal:
      return std::abs(static_cast<float>(a - b)) <=
             std::min(std::max({std::abs(a), std::abs(b), 1.0}) * kEqualShare, double{kMostEqualGap});
    case Relation::unequal:
      return !holds(a, Relation::equal, b);
    case Relation::less:
      return a < b;
    case Relation::less_equal:
      return a <= b;
    case Relation::greater:
      return a > b;
    default:
      return a >= b;
  }
}

}  // namespace

Bits Evaluator::truth(TermIndex index, Bits who, double* out) const {
  const Term& term = terms_[index];
  const TermIndex first = index + 1;
  switch (term.op) {
    case TermOp::compare:
      return compare(index, who, out);
    case TermOp::logical_not:
      return who & ~truth(first, who, out);
    case TermOp::both:
    case TermOp::either: {
      const Bits left = truth(first, who, out);
      const Bits right = truth(terms_[first].end, who, out);
      return term.op == TermOp::both ? left & right : left | right;
    }
    case TermOp::load:
      if (entries_[term.entry].type != ValueType::boolean) break;
      return who & THRONG_KERNEL(core_.isa, find_true)(column<bool>(term), extent(who));
    default:
      break;
  }
  value(index, who, out);
  return those(who, [&](std::uint32_t lane) { return out[lane] != 0; });
}

Bits Evaluator::compare(TermIndex index, Bits who, double* out) const {
  const TermIndex first = index + 1;
  const TermIndex second = terms_[first].end;
  if (terms_[first].op == TermOp::load && terms_[second].end == terms_[index].end) {
    const auto found = compare_columns(terms_[first], terms_[second].relation, terms_[second], who);
    if (found) return who & *found;
  }
  double* right = out + kGroupSize;
  value(first, who, out);
  for (TermIndex next = second; next < terms_[index].end && who != 0; next = terms_[next].end) {
    value(next, who, right);
    who = those(who, [&](std::uint32_t lane) {
      return holds(std::exchange(out[lane], right[lane]), terms_[next].relation, right[lane]);
    });
  }
  return who;
}

/// Nothing where no kernel gives exactly what holds() would.
std::optional<Bits> Evaluator::compare_columns(const Term& left, Relation relation, const Term& right,
                                               Bits who) const {
  const ValueType type = entries_[left.entry].type;
  const bool is_constant = right.op == TermOp::constant;
  if (!is_constant && (right.op != TermOp::load || entries_[right.entry].type != type)) return {};
  const double constant = right.constant;
  const std::uint32_t count = extent(who);

  if (type == ValueType::real && (!is_constant || static_cast<float>(constant) == constant)) {
    const Comparand<float> other{is_constant ? nullptr : column<float>(right), static_cast<float>(constant)};
    return THRONG_KERNEL(core_.isa, compare_floats)(column<float>(left), relation, other, count);
  }
  if (type == ValueType::boolean && is_constant) {
    const Bits set = THRONG_KERNEL(core_.isa, find_true)(column<bool>(left), count);
    return (holds(1, relation, constant) ? set : 0) | (holds(0, relation, constant) ? ~set : 0);
  }
  const auto hash = static_cast<std::uint32_t>(to_handle(constant));
  const bool is_name = type == ValueType::name && relation <= Relation::unequal && hash == constant;
  if (!is_name && (type != ValueType::integer || !is_integer(constant))) return {};
  const Comparand<std::int32_t> other{is_constant ? nullptr : column<std::int32_t>(right),
                                      is_name ? static_cast<std::int32_t>(hash) : to_integer(constant)};
  return THRONG_KERNEL(core_.isa, compare_ints)(column<std::int32_t>(left), relation, other, count);
}

template <typename Operation>
void Evaluator::combine(TermIndex index, Bits who, double* out, const Operation& operation) const {
  double* right = out + kGroupSize;
  value(index + 1, who, out);
  value(terms_[index + 1].end, who, right);
  for (const std::uint32_t lane : SetBits(who)) out[lane] = narrow(operation(out[lane], right[lane]));
}

/// Leaves them side by side, from `out` on.
void Evaluator::components(TermIndex index, Bits who, double* out) const {
  for (const TermIndex child : Children(terms_, index)) {
    value(child, who, out);
    out += kGroupSize;
  }
}

void Evaluator::value(TermIndex index, Bits who, double* out) const {
  const Term& term = terms_[index];
  const TermIndex first = index + 1;
  switch (term.op) {
    case TermOp::constant:
      for (const std::uint32_t lane : SetBits(who)) out[lane] = term.constant;
      return;
    case TermOp::load:
      return load(term, who, out);
    case TermOp::store:
      value(first, who, out);
      store(term, who, out);
      return load(term, who, out);
    case TermOp::list:
      for (const TermIndex child : Children(terms_, index)) value(child, who, out);
      return;
    case TermOp::choose: {
      const Bits yes = truth(first, who, out);
      if (yes != 0) value(terms_[first].end, yes, out);
      if (yes != who) value(terms_[terms_[first].end].end, who & ~yes, out);
      return;
    }
    case TermOp::add:
      return combine(index, who, out, [](double a, double b) { return a + b; });
    case TermOp::subtract:
      return combine(index, who, out, [](double a, double b) { return a - b; });
    case TermOp::multiply:
      return combine(index, who, out, [](double a, double b) { return a * b; });
    case TermOp::divide:
      return combine(index, who, out, [](double a, double b) { return a / b; });
    case TermOp::bit_and:
      return combine(index, who, out, [](double a, double b) { return to_integer(a) & to_integer(b); });
    case TermOp::bit_or:
      return combine(index, who, out, [](double a, double b) { return to_integer(a) | to_integer(b); });
    case TermOp::bit_xor:
      return combine(index, who, out, [](double a, double b) { return to_integer(a) ^ to_integer(b); });
    case TermOp::minimum:
      return combine(index, who, out, [](double a, double b) { return std::min(a, b); });
    case TermOp::maximum:
      return combine(index, who, out, [](double a, double b) { return std::max(a, b); });
    case TermOp::absolute:
      value(first, who, out);
      for (const std::uint32_t lane : SetBits(who)) out[lane] = std::abs(out[lane]);
      return;
    case TermOp::length:
      components(index, who, out);
      for (const std::uint32_t lane : SetBits(who)) {
        const double x = out[lane], y = out[kGroupSize + lane], z = out[2 * kGroupSize + lane];
        out[lane] = narrow(std::sqrt(x * x + y * y + z * z));
      }
      return;
    case TermOp::vector:
      components(index, who, out);
      for (std::uint8_t component = 0; component < 3; ++component)
        store({.component = component, .entry = term.entry}, who, out + std::size_t{component} * kGroupSize);
      for (const std::uint32_t lane : SetBits(who)) out[lane] = 0;
      return;
    case TermOp::negate:
    case TermOp::bit_not:
      value(first, who, out);
      for (const std::uint32_t lane : SetBits(who)) {
        out[lane] = term.op == TermOp::negate ? -out[lane] : ~to_integer(out[lane]);
      }
      return;
    default: {
      const Bits yes = truth(index, who, out);
      for (const std::uint32_t lane : SetBits(who)) out[lane] = static_cast<double>((yes >> lane) & 1);
    }
  }
}

void Evaluator::load(const Term& term, Bits who, double* out) const {
  const auto read = [&](const auto* values, const auto& convert) {
    for (const std::uint32_t lane : SetBits(who)) out[lane] = convert(values[lane]);
  };
  const auto number = [](auto value) { return static_cast<double>(value); };
  switch (entries_[term.entry].type) {
    case ValueType::boolean:
      return read(column<bool>(term), number);
    case ValueType::integer:
      return read(column<std::int32_t>(term), number);
    case ValueType::real:
      return read(column<float>(term), number);
    case ValueType::vector:
      return read(column<Vec3>(term), [&](Vec3 point) { return point.*kComponents[term.component]; });
    case ValueType::agent:
      return read(column<AgentId>(term), [&](AgentId agent) {
        if (!core_.agents.contains(agent)) return 0.0;
        return number(std::uint64_t{agent.generation} << kIndexBits | agent.index);
      });
    default:
      return read(column<Name>(term), [](Name name) { return name.hash; });
  }
}

void Evaluator::store(const Term& term, Bits who, const double* values) const {
  const auto write = [&](auto* out, const auto& convert) {
    for (const std::uint32_t lane : SetBits(who)) out[lane] = convert(values[lane]);
  };
  const auto real = [](double number) { return without_nan(static_cast<float>(number)); };
  switch (entries_[term.entry].type) {
    case ValueType::boolean:
      return write(column<bool>(term), [](double number) { return number != 0; });
    case ValueType::integer:
      return write(column<std::int32_t>(term), to_integer);
    case ValueType::real:
      return write(column<float>(term), real);
    case ValueType::vector:
      for (const std::uint32_t lane : SetBits(who)) {
        column<Vec3>(term)[lane].*kComponents[term.component] = real(values[lane]);
      }
      return;
    case ValueType::agent:
      return write(column<AgentId>(term), [](double number) {
        const std::uint64_t handle = to_handle(number);
        return AgentId{static_cast<std::uint32_t>(handle % (1U << kIndexBits)),
                       static_cast<std::uint32_t>(handle >> kIndexBits)};
      });
    default:
      return write(column<Name>(term), [](double number) {
        return Name::from_hash(static_cast<std::uint32_t>(to_handle(number)));
      });
  }
}

}  // namespace throng
