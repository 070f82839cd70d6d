// What all nodes have in common: dispatch, pre- and post-conditions, halting and observation.
#include "behavior/machine.hpp"

namespace throng {

Machine::Machine(Core& core, Orders orders, const Blackboard& board, MindStore& store, LeafWorld& world,
                 const LinkedProgram& linked, Slot base, std::uint32_t worker)
    : core_(core),
      orders_(orders),
      board_(board),
      store_(store),
      world_(world),
      linked_(linked),
      code_(linked.program.code.data()),
      nodes_(linked.nodes.data()),
      scripts_(core, linked, base, store.numbers(worker)),
      base_(base),
      worker_(worker),
      observed_(!linked.coverage.empty()) {
  const GroupMemory memory = store.memory(linked.footprint, base);
  marks_ = memory.marks;
  rows_ = memory.rows;
  row_size_ = memory.footprint.row_size;
}

void Machine::tick_root(Bits who, std::uint32_t steps, Bits slow, PrefetchQueue& ahead) {
  ahead_ = &ahead;
  steps_ = steps;
  slow_ = slow;
  const AgentId traced = store_.trace.agent;
  if (traced && traced.index - base_ < kGroupSize && core_.agents.contains(traced)) {
    traced_ = bit(traced.index - base_);
    observed_ = true;
  }
  reset(0, who & ~tick(0, who).running);
  if (linked_.listens) {
    // After a transition the other events wait a step, so that the new state sees them.
    for (const std::uint32_t lane : SetBits(who & store_.posted(base_) & ~keeps_inbox_)) {
      store_.clear_inbox(base_ + lane);
    }
  }
  flush_events();
}

void Machine::halt_root(Bits who) {
  reset(0, who);
  flush_events();
}

TickResult Machine::tick_some(Node node, Bits who) {
  NodeMarks& marks = marks_[node];
  const Bits starting = who & ~marks.running;
  const TickResult result = code_[node].hooks == 0 ? run(node, who) : run_with_hooks(node, who);
  marks.running = (marks.running & ~who) | result.running;
  marks.succeeded = (marks.succeeded & ~who) | result.success;
  marks.failed = (marks.failed & ~who) | result.failure;
  if (observed_) [[unlikely]] {
    observe(node, result.running, Outcome::running, starting);
    observe(node, result.success, Outcome::success, starting);
    observe(node, result.failure, Outcome::failure, starting);
    observe(node, who & ~result.answered(), Outcome::skipped, starting);
  }
  return result;
}

TickResult Machine::run_with_hooks(Node node, Bits who) {
  const Hooks& hooks = linked_.program.hooks[code_[node].hooks - 1];
  const auto run_hook = [&](Hook hook, Bits some) {
    return hooks[hook] != kNoScript ? scripts_.test(hooks[hook], some) : 0;
  };
  const Bits idle = who & ~active(node);
  TickResult result;
  result.failure = run_hook(failure_if, idle);
  result.success = run_hook(success_if, idle & ~result.failure);
  who &= ~(result.finished() | run_hook(skip_if, idle & ~result.finished()));
  if (hooks[only_while] != kNoScript) {
    const Bits checked = who & (idle | marks_[node].running);
    const Bits stopped = checked & ~run_hook(only_while, checked);
    reset(node, stopped);
    who &= ~stopped;
  }
  if (who != 0) result |= run(node, who);
  run_hook(on_success, result.success);
  run_hook(on_failure, result.failure);
  run_hook(post, result.finished());
  return result;
}

TickResult Machine::run(Node node, Bits who) {
  switch (code_[node].op) {
    case Op::sequence:
    case Op::fallback:
    case Op::async_sequence:
    case Op::async_fallback:
    case Op::sequence_with_memory:
      return run_sequence(node, who);
    case Op::reactive_sequence:
    case Op::reactive_fallback:
      return run_reactive(node, who);
    case Op::parallel:
    case Op::parallel_all:
      return run_parallel(node, who);
    case Op::if_then_else:
    case Op::while_do_else:
      return run_branches(node, who);
    case Op::switch_case:
      return run_switch(node, who);
    case Op::random_choice:
      return run_random_choice(node, who);
    case Op::inverter:
      return tick_child(node, who).swapped(true);
    case Op::force_success:
    case Op::force_failure: {
      const TickResult child = tick_child(node, who);
      return TickResult{child.running, child.finished(), 0}.swapped(code_[node].op == Op::force_failure);
    }
    case Op::keep_running: {
      const Bits failure = tick_child(node, who).failure;
      return {who & ~failure, 0, failure};
    }
    case Op::repeat:
    case Op::retry:
      return run_loop(node, who);
    case Op::timeout:
      return run_timeout(node, who);
    case Op::delay:
      return run_delay(node, who);
    case Op::run_once:
      return run_once(node, who);
    case Op::precondition:
      return run_precondition(node, who);
    case Op::cooldown:
      return run_cooldown(node, who);
    case Op::chance:
      return run_chance(node, who);
    case Op::subtree:
    case Op::on_entry:
    case Op::on_exit:
      return tick_child(node, who);
    case Op::script:
      scripts_.evaluate(code_[node].script, who);
      [[fallthrough]];
    case Op::succeed:
      return {0, who, 0};
    case Op::fail:
      return {0, 0, who};
    case Op::condition: {
      const Bits holds = scripts_.test(code_[node].script, who);
      return {0, holds, who & ~holds};
    }
    case Op::sleep:
      return run_sleep(node, who);
    case Op::leaf:
      return run_leaf(node, who);
    case Op::state_machine:
      return run_state_machine(node, who);
    case Op::state:
      return run_state(node, who);
    case Op::transition:
      return run_transition(node, who);
  }
  return {};
}

void Machine::reset_children(Node node, Bits who) {
  if (who == 0) return;
  for (const Node child : children(node)) reset(child, who);
}

void Machine::halt(Node node, Bits who) {
  const Instruction& instruction = code_[node];
  const bool remembers = instruction.op == Op::sequence_with_memory || instruction.op == Op::run_once;
  for (const Node child : children(node)) {
    reset(child, who);
    if (!remembers) marks_[child].flag &= ~who;
  }
  if (instruction.op == Op::leaf) {
    halt_leaf(node, who);
  } else if (instruction.op == Op::state) {
    exit_state(node, who);
  } else if (instruction.op == Op::repeat || instruction.op == Op::retry) {
    for (const std::uint32_t lane : SetBits(who)) poke(memory(node, lane), LoopState{});
  }
  marks_[node].running &= ~who;
  if (instruction.hooks != 0) {
    const TermIndex script = linked_.program.hooks[instruction.hooks - 1][on_halted];
    if (script != kNoScript) scripts_.evaluate(script, who);
  }
  if (observed_) observe(node, who, Outcome::halted, 0);
}

void Machine::observe(Node node, Bits who, Outcome outcome, Bits starting) {
  if (who != 0 && !linked_.coverage.empty()) {
    linked_.coverage[worker_ * linked_.nodes.size() + node].counts[static_cast<std::size_t>(outcome)] +=
        std::popcount(who);
  }
  Trace& trace = store_.trace;
  if ((who & traced_) == 0 || trace.count == trace.rows.size()) return;
  if ((starting & traced_) != 0) trace.started[node] = 1;
  TraceRow* rows = trace.rows.data();
  rows[trace.count++] = {node, outcome};
  if (outcome == Outcome::halted && trace.started[node] == 0) {
    std::rotate(rows + trace.early_halts++, rows + trace.count - 1, rows + trace.count);
  }
}

Bits Machine::fault(Bits who) {
  if (who != 0) core_.count(Counter::node_errors, std::popcount(who), worker_);
  return who;
}

void Machine::send(const Event& event) {
  if (!linked_.has_host_actions) return core_.events.push(event);
  const std::span<Event> held = store_.held_events(worker_);
  if (held_count_ == held.size()) flush_events();
  held[held_count_++] = event;
}

void Machine::flush_events() {
  if (held_count_ == 0) return;
  for (const Event& event : store_.held_events(worker_).first(held_count_)) core_.events.push(event);
  held_count_ = 0;
}

}  // namespace throng
