// The interpreter of behavior trees (Colledanchise and Ogren, "Behavior trees in robotics and AI", 2018),
// with the node semantics of BehaviorTree.CPP 4. That library has a tree of objects for each agent. We run
// one flat program for 64 agents at once, with a bit mask of who is at each node, as a GPU runs a branch for
// its threads.
#pragma once

#include "behavior/evaluator.hpp"
#include "behavior/leaf_world.hpp"
#include "behavior/mind_store.hpp"
#include "bytecode/literals.hpp"

namespace throng {

/// How a tick ended for each agent. Those in none of the three were skipped.
struct TickResult {
  Bits running = 0;
  Bits success = 0;
  Bits failure = 0;

  Bits finished() const { return success | failure; }
  Bits answered() const { return running | success | failure; }
  /// Success and failure change places if `swap`; a Fallback is a Sequence seen this way.
  TickResult swapped(bool swap) const { return swap ? TickResult{running, failure, success} : *this; }
  TickResult& operator|=(const TickResult& other) {
    return *this = {running | other.running, success | other.success, failure | other.failure};
  }
};

/// Runs one behavior for one group of slots.
///
/// Each instruction runs once for all the agents that reach it, `who`, and hands subsets of them to its
/// children. Every agent meets the nodes in the order in which a tree of its own would have run them.
/// No combination of marks and rows, which may come from a damaged file, makes it leave its arrays.
class Machine {
 public:
  /// `base` is the group's first slot.
  Machine(Core& core, Orders orders, const Blackboard& board, MindStore& store, LeafWorld& world,
          const LinkedProgram& linked, Slot base, std::uint32_t worker);

  /// The tick stands for `steps` of the world's. The `slow` may have missed some before it.
  void tick_root(Bits who, std::uint32_t steps, Bits slow, PrefetchQueue& ahead);
  void halt_root(Bits who);

 private:
  friend class LeafCall;

  // machine.cpp
  TickResult tick(Node node, Bits who) { return who != 0 ? tick_some(node, who) : TickResult{}; }
  TickResult tick_some(Node node, Bits who);
  THRONG_NOINLINE TickResult run_with_hooks(Node node, Bits who);
  THRONG_ALWAYS_INLINE TickResult run(Node node, Bits who);
  /// Halts it if it is running, and makes it idle.
  void reset(Node node, Bits who) {
    if (const Bits running = who & marks_[node].running) halt(node, running);
    marks_[node].succeeded &= ~who;
    marks_[node].failed &= ~who;
  }
  void reset_children(Node node, Bits who);
  void halt(Node node, Bits who);
  THRONG_NOINLINE void observe(Node node, Bits who, Outcome outcome, Bits starting);
  /// Counts an error for each of them, and returns them.
  Bits fault(Bits who);
  /// Events wait here so that halts of older actions can pass them.
  void send(const Event& event);
  void flush_events();
  void prefetch_some() const {
    if (ahead_ != nullptr) ahead_->advance();
  }

  // controls.cpp
  TickResult run_sequence(Node node, Bits who);
  TickResult run_reactive(Node node, Bits who);
  TickResult run_parallel(Node node, Bits who);
  TickResult judge_parallel(Node node, Bits who, std::int32_t child_count);
  TickResult run_branches(Node node, Bits who);
  TickResult run_switch(Node node, Bits who);
  TickResult run_random_choice(Node node, Bits who);

  // decorators.cpp
  /// Ticks a decorator's child, and resets it where it finished.
  TickResult tick_child(Node node, Bits who);
  TickResult run_loop(Node node, Bits who);
  TickResult run_timeout(Node node, Bits who);
  TickResult run_delay(Node node, Bits who);
  TickResult run_once(Node node, Bits who);
  TickResult run_precondition(Node node, Bits who);
  TickResult run_cooldown(Node node, Bits who);
  TickResult run_chance(Node node, Bits who);
  TickResult run_sleep(Node node, Bits who);
  double deadline(std::int32_t milliseconds) const;
  void start_timer(Node node, Bits who);
  Bits timer_due(Node node, Bits who) const;

  // states.cpp
  TickResult run_state_machine(Node node, Bits who);
  Bits take_transitions(Node machine, Node from, Bits who);
  Bits may_take(Node machine, Node from, Node transition, Bits who) const;
  TickResult run_transition(Node node, Bits who);
  TickResult run_state(Node node, Bits who);
  void enter_state(Node state, Bits who);
  void exit_state(Node state, Bits who);
  void pass_through(Node state, Op actions, Bits who);
  /// Before they leave their old state. The transition is 0 for a machine that starts.
  void note_change(Node machine, Node transition, Node state, Bits who);
  void announce(EventKind kind, Node state, Bits who);

  // leaf_call.cpp
  TickResult run_leaf(Node node, Bits who);
  TickResult run_host_action(Node node, Bits who);
  void halt_leaf(Node node, Bits who);
  TickResult call(Node node, Bits who, Bits starting, void (*function)(LeafCall&));
  Event action_event(EventKind kind, Node node, std::uint32_t lane) const;
  void drop_queries(Node node, Bits who);

  // leaf_queries.cpp
  template <typename Query>
  GroundQueries& open(const LeafCall& call, std::span<Query> queries);
  template <typename Query, typename Serve>
  void serve_in_turn(LeafCall& call, std::span<Query> queries, const Serve& serve);

  Children<Instruction> children(Node node) const { return {code_, node}; }
  Bits active(Node node) const { return marks_[node].running | marks_[node].succeeded | marks_[node].failed; }
  /// The result that it still holds, for a node that is ticked again before it was reset.
  TickResult held_result(Node node, Bits who) const {
    return {0, who & marks_[node].succeeded, who & marks_[node].failed};
  }
  std::byte* memory(Node node, std::uint32_t lane) const {
    return rows_ + lane * row_size_ + nodes_[node].offset;
  }
  template <typename T>
  T operand(Node node, std::size_t index, std::uint32_t lane) const {
    const LeafAccess::Port& port = nodes_[node].ports[index];
    const Slot slot = (base_ + lane) & port.slot_mask;
    if (port.type == type_of<T>()) return static_cast<const T*>(port.data)[slot];
    return load_value(port.data, port.type, slot).as<T>();
  }
  /// Those for whom `holds` of an operand, which is read once if it is a literal.
  template <typename T, typename Holds>
  Bits where(Node node, std::size_t index, Bits who, const Holds& holds) const {
    if (nodes_[node].ports[index].slot_mask == 0) return holds(operand<T>(node, index, 0)) ? who : 0;
    return those(who, [&](std::uint32_t lane) { return holds(operand<T>(node, index, lane)); });
  }
  Bits where_set(Node node, std::size_t index, Bits who) const {
    return where<bool>(node, index, who, [](bool set) { return set; });
  }
  Random random(Node node, Slot slot) const { return core_.random(slot, Stream::behavior).fork(node); }

  Core& core_;
  Orders orders_;
  const Blackboard& board_;
  MindStore& store_;
  LeafWorld& world_;
  const LinkedProgram& linked_;
  const Instruction* code_;
  const LinkedNode* nodes_;
  NodeMarks* marks_;
  std::byte* rows_;
  std::size_t row_size_;
  Evaluator scripts_;
  Slot base_;
  std::uint32_t worker_;
  std::uint32_t steps_ = 1;
  Bits slow_ = 0;
  Bits traced_ = 0;
  PrefetchQueue* ahead_ = nullptr;  ///< Of the next group.
  bool observed_;
  Bits keeps_inbox_ = 0;
  std::size_t held_count_ = 0;
};

}  // namespace throng
