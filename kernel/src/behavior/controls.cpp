// Nodes with several children.
#include "behavior/machine.hpp"

namespace throng {
namespace {

/// A negative threshold counts back from all the children.
std::int32_t threshold(std::int32_t given, std::int32_t child_count) {
  return given >= 0 ? given : std::max(child_count + given + 1, 0);
}

}  // namespace

// A later child's flag says "resume here". The first child's says "some child was not skipped".
TickResult Machine::run_sequence(Node node, Bits who) {
  const Op op = code_[node].op;
  const bool swap = op == Op::fallback || op == Op::async_fallback;
  const bool yields = op != Op::sequence && op != Op::fallback;
  const bool remembers = op == Op::sequence_with_memory;
  const Node first = node + 1;
  const Node end = code_[node].end;

  Bits waiting = 0;
  for (Node child = code_[first].end; child < end; child = code_[child].end)
    waiting |= who & marks_[child].flag;
  Bits here = who & ~waiting;
  Bits progress = marks_[first].flag;
  TickResult result;
  for (Node child = first; child < end && (here | waiting) != 0; child = code_[child].end) {
    if (child != first) {
      here |= waiting & marks_[child].flag;
      waiting &= ~here;
      marks_[child].flag &= ~here;
    }
    const Bits was_idle = ~active(child);
    const TickResult got = tick(child, here).swapped(swap);
    const Node next = code_[child].end;
    const Bits yielding = yields && next < end ? got.success & was_idle : 0;
    if (yielding != 0) marks_[next].flag |= yielding;
    marks_[child].flag |= got.running | (remembers ? got.failure : 0);
    progress |= got.success;
    result |= {got.running | yielding, 0, got.failure};
    here &= ~result.answered();
  }
  result.success = here & progress;
  marks_[first].flag = progress & ~(here | (remembers ? 0 : result.failure));
  reset_children(node, who & ~result.running);
  return result.swapped(swap);
}

TickResult Machine::run_reactive(Node node, Bits who) {
  const bool swap = code_[node].op == Op::reactive_fallback;
  Bits here = who;
  Bits progress = 0;
  TickResult result;
  for (const Node child : children(node)) {
    const TickResult got = tick(child, here).swapped(swap);
    progress |= got.success;
    result |= {got.running, 0, got.failure};
    here &= ~result.answered();
    if (here == 0) break;
  }
  result.success = here & progress;
  // An agent's first running child is the one that it just ticked. Any later one is the old one.
  Bits unplaced = result.running;
  for (const Node child : children(node)) {
    const Bits current = unplaced & marks_[child].running;
    unplaced &= ~current;
    reset(child, who & ~current);
  }
  return result.swapped(swap);
}

TickResult Machine::run_parallel(Node node, Bits who) {
  const auto child_count = static_cast<std::int32_t>(children(node).count());
  const auto too_many = [&](std::int32_t wanted) { return wanted > child_count; };
  Bits impossible = 0;
  for (std::size_t index = 0; index < code_[node].operand_count; ++index) {
    impossible |= where<std::int32_t>(node, index, who, too_many);
  }
  TickResult result{0, 0, fault(impossible)};
  Bits here = who & ~impossible;
  for (const std::uint32_t lane : SetBits(here)) {
    const auto old =
        (marks_[node].running & bit(lane)) != 0 ? peek<ParallelState>(memory(node, lane)) : ParallelState{};
    poke(memory(node, lane), ParallelState{old.successes, old.failures, 0});
  }

  Bits all_skipped = here;
  for (const Node child : children(node)) {
    const Bits unfinished = here & ~held_result(child, here).finished();
    const TickResult got = tick(child, unfinished);
    const Bits counted = unfinished & ~got.running;
    all_skipped &= unfinished & ~got.answered();
    for (const std::uint32_t lane : SetBits(counted)) {
      auto state = peek<ParallelState>(memory(node, lane));
      ++((got.success & bit(lane)) != 0   ? state.successes
         : (got.failure & bit(lane)) != 0 ? state.failures
                                          : state.skips);
      poke(memory(node, lane), state);
    }
    // The test after each child can only come out differently where a count has changed.
    if (code_[node].op == Op::parallel) {
      result |= judge_parallel(node, child == node + 1 ? here : counted, child_count);
    } else if (code_[child].end == code_[node].end) {
      result |= judge_parallel(node, here & ~all_skipped, child_count);
    }
    here &= ~result.finished();
  }
  result.running = here & ~all_skipped;
  reset_children(node, who & ~result.running);
  return result;
}

TickResult Machine::judge_parallel(Node node, Bits who, std::int32_t child_count) {
  TickResult result;
  for (const std::uint32_t lane : SetBits(who)) {
    const auto [successes, failures, skips] = peek<ParallelState>(memory(node, lane));
    const auto given = operand<std::int32_t>(node, 0, lane);
    const std::int32_t needed = threshold(given, child_count);
    if (code_[node].op == Op::parallel_all) {
      if (successes + failures + skips < child_count) continue;
      (failures >= needed ? result.failure : result.success) |= bit(lane);
    } else if (successes + (given < 0 ? skips : 0) >= needed) {
      result.success |= bit(lane);
    } else if (failures == threshold(operand<std::int32_t>(node, 1, lane), child_count) ||
               child_count - failures < needed) {
      result.failure |= bit(lane);
    }
  }
  return result;
}

// IfThenElse and WhileDoElse. The first does not ask again while a branch runs.
TickResult Machine::run_branches(Node node, Bits who) {
  const Node condition = node + 1;
  const Node yes = code_[condition].end;
  const Node no = code_[yes].end;
  const bool has_no = no < code_[node].end;
  const Bits latched = code_[node].op == Op::if_then_else ? who : 0;
  Bits to_yes = latched & marks_[yes].running;
  Bits to_no = has_no ? latched & marks_[no].running & ~to_yes : 0;

  const Bits asking = who & ~(to_yes | to_no);
  const TickResult answer = tick(condition, asking);
  to_yes |= answer.success;
  to_no |= answer.failure;
  TickResult result{answer.running, 0, fault(asking & ~answer.answered())};
  if (has_no) reset(no, to_yes);
  reset(yes, to_no);
  result |= tick(yes, to_yes);
  result |= has_no ? tick(no, to_no) : TickResult{0, 0, to_no};
  reset_children(node, who & ~result.running);
  return result;
}

// A child's flag says "chosen in this tick".
TickResult Machine::run_switch(Node node, Bits who) {
  const Term* terms = linked_.program.terms.data();
  TermIndex test = code_[node].script + 1;
  Bits unmatched = who;
  for (const Node child : children(node)) {
    const bool is_default = code_[child].end == code_[node].end;
    const Bits chosen = is_default ? unmatched : scripts_.test(test, unmatched);
    if (!is_default) test = terms[test].end;
    unmatched &= ~chosen;
    marks_[child].flag = (marks_[child].flag & ~who) | chosen;
  }
  for (const Node child : children(node)) reset(child, who & ~marks_[child].flag);
  TickResult result;
  for (const Node child : children(node)) {
    result |= tick(child, who & marks_[child].flag);
    marks_[child].flag &= ~who;
  }
  reset_children(node, who & ~result.running);
  return result;
}

// Each child in turn replaces the choice with the odds of its weight against the total so far.
TickResult Machine::run_random_choice(Node node, Bits who) {
  Bits choosing = who;
  for (const Node child : children(node)) choosing &= ~marks_[child].running;
  std::uint16_t choices[kGroupSize] = {};
  if (choosing != 0) {
    float totals[kGroupSize] = {};
    TermIndex script = code_[node].script + 1;
    for (const Node child : children(node)) {
      const double* weights = scripts_.evaluate(script, choosing);
      script = linked_.program.terms[script].end;
      for (const std::uint32_t lane : SetBits(choosing)) {
        const auto weight = static_cast<float>(weights[lane]);
        if (!(weight > 0)) continue;
        totals[lane] += weight;
        const float draw = random(node, base_ + lane).fork(child).uniform();
        if (choices[lane] == 0 || draw * totals[lane] < weight)
          choices[lane] = static_cast<std::uint16_t>(child);
      }
    }
  }
  TickResult result;
  Bits left = who;
  for (const Node child : children(node)) {
    const Bits chosen = (left & marks_[child].running) |
                        those(choosing, [&](std::uint32_t lane) { return choices[lane] == child; });
    left &= ~chosen;
    result |= tick(child, chosen);
  }
  result.failure |= left;
  reset_children(node, who & ~result.running);
  return result;
}

}  // namespace throng
