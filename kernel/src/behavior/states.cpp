// State machines. An agent's state is the child that is running, so halting the machine exits it.
#include "behavior/machine.hpp"

namespace throng {

TickResult Machine::run_state_machine(Node node, Bits who) {
  const auto for_each_state = [&](const auto& visit) {
    for (const Node child : children(node)) {
      if (code_[child].op == Op::state) visit(child, who & marks_[child].running);
    }
  };
  Bits outside = who;
  for_each_state([&](Node /*state*/, Bits inside) { outside &= ~inside; });
  note_change(node, 0, code_[node].link, outside);
  enter_state(code_[node].link, outside);

  Bits free = who;
  for_each_state([&](Node state, Bits inside) { free &= ~where_set(state, state_terminal, inside); });
  free &= ~take_transitions(node, node, free);
  for_each_state([&](Node state, Bits inside) { free &= ~take_transitions(node, state, inside & free); });
  for_each_state([&](Node state, Bits inside) { tick(state, inside); });
  return {who, 0, 0};
}

/// Tries the transitions of `from`, a state or the machine itself, and returns who took one.
Bits Machine::take_transitions(Node machine, Node from, Bits who) {
  Bits left = who;
  for (const Node transition : children(from)) {
    if (left == 0) break;
    if (code_[transition].op != Op::transition) continue;
    const Bits asked = may_take(machine, from, transition, left);
    const Bits taken = tick(transition, asked).success;
    reset(transition, asked);
    note_change(machine, transition, code_[transition].link, taken);
    reset_children(machine, taken);
    enter_state(code_[transition].link, taken);
    left &= ~taken;
  }
  keeps_inbox_ |= who & ~left;
  return who & ~left;
}

Bits Machine::may_take(Node machine, Node from, Node transition, Bits who) const {
  const LeafAccess::Port* ports = nodes_[transition].ports;
  // Otherwise a guard that stays true would enter its state again on every step.
  if (from == machine && !ports[transition_event].given) who &= ~marks_[code_[transition].link].running;

  const auto state = [&](std::uint32_t lane) { return peek<MachineState>(memory(machine, lane)); };
  if (ports[transition_after].given) {
    who = those(who, [&](std::uint32_t lane) {
      return (state(lane).results & operand<std::int32_t>(transition, transition_after, lane)) != 0;
    });
  }
  if (from != machine && !nodes_[from].ports[state_least_time].given) return who;
  const Bits urgent = where_set(transition, transition_urgent, who);
  const double now = core_.clock().time;
  return urgent | those(who & ~urgent, [&](std::uint32_t lane) { return now >= state(lane).settles_at; });
}

TickResult Machine::run_transition(Node node, Bits who) {
  const bool listens = nodes_[node].ports[transition_event].given;
  const auto find_event = [&](std::uint32_t lane) {
    const Name event = operand<Name>(node, transition_event, lane);
    const std::span<Name> inbox = store_.inbox(base_ + lane);
    return inbox.subspan(event ? std::find(inbox.begin(), inbox.end(), event) - inbox.begin() : inbox.size());
  };
  Bits open = who;
  if (listens)
    open = those(open & store_.posted(base_), [&](auto lane) { return !find_event(lane).empty(); });
  if (code_[node].script != kNoScript) open = scripts_.test(code_[node].script, open);
  for (const Node guard : children(node)) {
    const Bits asked = std::exchange(open, tick(guard, open).success);
    reset(guard, asked);
  }
  for (const std::uint32_t lane : SetBits(listens ? open : 0)) {
    const std::span<Name> rest = find_event(lane);
    if (!rest.empty()) *std::shift_left(rest.begin(), rest.end(), 1) = Name();
  }
  return {0, open, who & ~open};
}

TickResult Machine::run_state(Node node, Bits who) {
  const Node machine = linked_.program.parents[node];
  const Bits done = those(where_set(node, state_terminal, who), [&](std::uint32_t lane) {
    return peek<MachineState>(memory(machine, lane)).results != 0;
  });
  for (const Node child : children(node)) {
    if (!is_body(code_[child].op)) continue;
    const Bits was_running = marks_[child].running;
    const TickResult got = tick(child, who & ~done);
    // At the full rate it might have ended, and left the state, before the events came.
    keeps_inbox_ |= got.finished() & was_running & slow_;
    reset(child, got.finished());
    for (const std::uint32_t lane : SetBits(got.finished())) {
      auto state = peek<MachineState>(memory(machine, lane));
      state.results |= (got.success & bit(lane)) != 0 ? kAfterSuccess : kAfterFailure;
      poke(memory(machine, lane), state);
    }
  }
  return {who, 0, 0};
}

void Machine::enter_state(Node state, Bits who) {
  if (who == 0) return;
  marks_[state].running |= who;
  if (code_[state].script != kNoScript) scripts_.evaluate(code_[state].script, who);
  for (const std::uint32_t lane : SetBits(who)) {
    const MachineState fresh{deadline(operand<std::int32_t>(state, state_least_time, lane)), 0};
    poke(memory(linked_.program.parents[state], lane), fresh);
  }
  if ((who & traced_) != 0) store_.trace.started[state] = 1;
  announce(EventKind::state_entered, state, who);
  pass_through(state, Op::on_entry, who);
}

void Machine::exit_state(Node state, Bits who) {
  pass_through(state, Op::on_exit, who);
  announce(EventKind::state_exited, state, who);
}

/// Entry and exit actions get one tick.
void Machine::pass_through(Node state, Op actions, Bits who) {
  for (const Node child : children(state)) {
    if (code_[child].op != actions) continue;
    tick(child, who);
    reset(child, who);
  }
}

void Machine::note_change(Node machine, Node transition, Node state, Bits who) {
  if (!store_.history.is_kept()) return;
  for (const std::uint32_t lane : SetBits(who)) {
    StateChange change = {.time = core_.clock().time,
                          .to = operand<Name>(state, state_name, lane),
                          .transition = transition,
                          .behavior = static_cast<BehaviorId>(store_.behavior[base_ + lane])};
    for (const Node child : children(machine)) {
      if (code_[child].op == Op::state && (marks_[child].running & bit(lane)) != 0)
        change.from = operand<Name>(child, state_name, lane);
    }
    store_.history.add(core_.agents.id[base_ + lane], change);
  }
}

void Machine::announce(EventKind kind, Node state, Bits who) {
  for (const std::uint32_t lane : SetBits(who)) {
    send({.kind = kind,
          .agent = core_.agents.id[base_ + lane],
          .name = operand<Name>(state, state_name, lane),
          .detail = state});
  }
}

}  // namespace throng
