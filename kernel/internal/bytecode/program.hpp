// The bytecode. Instructions and script terms are flat arrays in which everything comes before its
// children and knows where they end, so that passing over a branch is one jump.
//
// The values of the enumerators are stored in files: only append to them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "throng/behavior.hpp"
#include "throng/leaf.hpp"

namespace throng {

using Node = std::uint32_t;
using TermIndex = std::uint32_t;

inline constexpr TermIndex kNoScript = 0xFFFFFFFF;
inline constexpr std::uint16_t kNoEntry = 0xFFFF;
inline constexpr std::uint32_t kMaxTerms = 500000;
inline constexpr std::uint32_t kMaxTermNesting = 128;
inline constexpr std::uint32_t kMaxPoints = 1000000;

enum class Op : std::uint8_t {
  sequence,
  fallback,
  async_sequence,
  async_fallback,
  sequence_with_memory,
  reactive_sequence,
  reactive_fallback,
  parallel,      ///< Operands: success count, failure count.
  parallel_all,  ///< Operand: most failures.
  if_then_else,
  while_do_else,
  switch_case,    ///< Script: a list with a test for each child but the last.
  random_choice,  ///< Script: a list with a weight for each child.
  inverter,
  force_success,
  force_failure,
  keep_running,
  repeat,        ///< Operand: cycles.
  retry,         ///< Operand: attempts.
  timeout,       ///< Operand: milliseconds.
  delay,         ///< Operand: milliseconds.
  run_once,      ///< Operand: whether to skip afterwards.
  precondition,  ///< Script: the test. Operand: the Outcome if it is false.
  cooldown,      ///< Operand: milliseconds.
  chance,        ///< Operand: probability.
  subtree,
  succeed,
  fail,
  script,
  condition,
  sleep,          ///< Operand: milliseconds.
  leaf,           ///< Link: the LeafSignature. Operands: its ports.
  state_machine,  ///< Link: the first state.
  state,          ///< Script, if any: run on entry. Operands: StateOperand.
  transition,     ///< Link: the next state. Script, if any: the guard. Operands: TransitionOperand.
  on_entry,
  on_exit,
};
inline constexpr std::size_t kOpCount = static_cast<std::size_t>(Op::on_exit) + 1;

enum StateOperand : std::uint8_t { state_name, state_least_time, state_terminal };
enum TransitionOperand : std::uint8_t { transition_event, transition_after, transition_urgent };

/// The bits of transition_after.
inline constexpr std::int32_t kAfterSuccess = 1;
inline constexpr std::int32_t kAfterFailure = 2;

enum class ScriptUse : std::uint8_t { never, maybe, always };

/// What every instruction with one Op looks like.
struct OpShape {
  const char* mnemonic;
  NodeKind kind;
  std::uint16_t least_children;
  std::uint16_t most_children;
  std::uint8_t operand_count;
  ScriptUse script;
};
const OpShape& shape_of(Op op);

struct Instruction {
  Op op = Op::succeed;
  std::uint8_t operand_count = 0;
  std::uint16_t end = 0;
  std::uint16_t link = 0;
  std::uint16_t hooks = 0;  ///< Its index in Program::hooks plus one, or zero.
  std::uint32_t first_operand = 0;
  TermIndex script = kNoScript;
};

/// Pre- and post-conditions, in the order in which they run.
enum Hook : std::uint8_t {
  failure_if,
  success_if,
  skip_if,
  only_while,
  on_success,
  on_failure,
  post,
  on_halted
};
inline constexpr std::size_t kHookCount = 8;
inline constexpr const char* kHookNames[kHookCount] = {"_failureIf", "_successIf", "_skipIf", "_while",
                                                       "_onSuccess", "_onFailure", "_post",   "_onHalted"};
using Hooks = std::array<TermIndex, kHookCount>;

/// What a port is bound to: an entry, a list of points, or a literal.
struct Operand {
  Value literal;
  std::uint16_t entry = kNoEntry;
  bool given = false;
  std::uint32_t first_point = 0;
  std::uint32_t point_count = 0;
};

/// Every term has a number as its value: a name its hash, an agent its handle, a test 1 or 0.
enum class TermOp : std::uint8_t {
  constant,
  load,
  store,
  list,     ///< Evaluates each child; the value is the last one's.
  choose,   ///< Test, then one of two.
  compare,  ///< Each child after the first, to the one before it, for as long as that holds.
  both,
  either,
  logical_not,
  add,
  subtract,
  multiply,
  divide,
  negate,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  // From version 2 of the file on.
  absolute,
  minimum,
  maximum,
  length,  ///< Of the vector that its three children make.
  vector,  ///< Works out its three children, and then stores them in a vector entry. Its value is 0.
};

enum class Relation : std::uint8_t { equal, unequal, less, less_equal, greater, greater_equal };

struct Term {
  TermOp op = TermOp::constant;
  Relation relation = Relation::equal;  ///< Of a child of `compare`.
  std::uint8_t component = 0;           ///< Of a vector entry.
  std::uint16_t entry = 0;
  TermIndex end = 0;
  double constant = 0;
};

struct ProgramEntry {
  std::string name;
  ValueType type = ValueType::real;
  ValueType narrowest = ValueType::real;  ///< Of a number: the narrowest column that holds what is written.
  bool has_initial = false;  ///< A subtree's port with a literal: set when an agent takes the behavior.
  Value initial;
};

struct PortSignature {
  std::string name;
  ValueType type = ValueType::real;
  PortDirection direction = PortDirection::in;
};

struct LeafSignature {
  std::string name;
  LeafKind kind = LeafKind::action;
  std::vector<PortSignature> ports;
};

/// Where an instruction came from. The texts are indices into Program::texts.
struct Origin {
  std::uint32_t type = 0;
  std::uint32_t name = 0;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

struct Program {
  std::string name;
  std::vector<Instruction> code;
  std::vector<Operand> operands;
  std::vector<Hooks> hooks;
  std::vector<Term> terms;
  std::vector<Vec3> points;
  std::vector<ProgramEntry> entries;
  std::vector<LeafSignature> leaves;
  std::vector<Origin> origins;
  std::vector<std::string> texts;

  // Worked out by verify().
  std::vector<std::uint16_t> parents;
  std::uint32_t term_depth = 0;
  std::uint32_t most_outcomes = 0;  ///< An upper bound on the ticks and halts of one agent in one step.
  std::uint64_t hash = 0;

  std::span<const Operand> operands_of(Node node) const {
    return std::span(operands).subspan(code[node].first_operand, code[node].operand_count);
  }
};

/// The children of an instruction or a term, for a range-based loop.
template <typename Item>
class Children {
 public:
  Children(const Item* items, std::uint32_t parent)
      : items_(items), at_(parent + 1), end_(items[parent].end) {}
  Children begin() const { return *this; }
  std::uint32_t end() const { return end_; }
  bool operator!=(std::uint32_t end) const { return at_ < end; }
  std::uint32_t operator*() const { return at_; }
  void operator++() { at_ = items_[at_].end; }

  std::uint32_t count() const {
    std::uint32_t count = 0;
    for (std::uint32_t at = at_; at < end_; at = items_[at].end) ++count;
    return count;
  }

 private:
  const Item* items_;
  std::uint32_t at_;
  std::uint32_t end_;
};

/// Whether a child of a state is its tree, and not one of its transitions or entry and exit actions.
constexpr bool is_body(Op op) { return op < Op::state; }

/// Checks all that the machine relies on, and fills in the program's derived members.
Status verify(Program& program);
std::uint64_t hash_of(const Program& program);
/// Whether a leaf's definition makes sense, apart from its functions.
Status validate(const LeafDef& def);

struct BehaviorAccess {
  static Result<Behavior> seal(Program program);
  static const Program& program(const Behavior& behavior) { return *behavior.program_; }
};

/// The built-in leaves, which live for ever. Bytecode finds leaves and ports by name, so both can be
/// reordered, and ports with a fallback added, without breaking stored files.
std::span<const LeafDef> game_leaves();
extern const LeafDef kEmitEvent;

}  // namespace throng
