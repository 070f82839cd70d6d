// Nodes with one child, and timers.
#include <limits>

#include "behavior/machine.hpp"

namespace throng {
namespace {

constexpr std::int32_t kForEver = -1;

/// Seconds in a millisecond, less a millionth: a dt of 0.02F is a little short, and 100 of them
/// should still end a wait of two seconds.
constexpr double kMillisecond = 0.001 * (1 - 1e-6);

bool has_turns_left(LoopState loop) { return loop.count < loop.limit || loop.limit == kForEver; }

}  // namespace

Verdict Machine::tick_child(Node node, Bits who) {
  const Verdict verdict = tick(node + 1, who);
  reset(node + 1, verdict.finished());
  return verdict;
}

double Machine::deadline(std::int32_t milliseconds) const {
  return core_.clock().time + milliseconds * kMillisecond;
}

void Machine::start_timer(Node node, Bits who) {
  for (const std::uint32_t lane : LanesOf(who)) {
    poke(memory(node, lane), deadline(operand<std::int32_t>(node, 0, lane)));
  }
}

Bits Machine::timer_due(Node node, Bits who) const {
  const double now = core_.clock().time;
  return those(who, [&](std::uint32_t lane) { return now >= peek<double>(memory(node, lane)); });
}

// Repeat, and RetryUntilSuccessful seen with success and failure swapped.
Verdict Machine::run_loop(Node node, Bits who) {
  const bool retries = code_[node].op == Op::retry;
  const auto advance = [&](Bits some, std::int32_t turns, bool read_limit) {
    return those(some, [&](std::uint32_t lane) {
      auto loop = peek<LoopState>(memory(node, lane));
      if (loop.count < std::numeric_limits<std::int32_t>::max()) loop.count += turns;
      if (read_limit) loop.limit = operand<std::int32_t>(node, 0, lane);
      poke(memory(node, lane), loop);
      return has_turns_left(loop);
    });
  };
  Bits going = advance(who, 0, true);
  Verdict verdict{0, who & ~going, 0};
  // At most twice: only a child that was running starts again in the same tick.
  while (going != 0) {
    const Bits was_idle = ~active(node + 1);
    const Verdict got = tick_child(node, going).swapped(retries);
    const Bits again = advance(got.success, 1, retries);
    verdict |= {got.running | (again & was_idle), got.success & ~again, got.failure};
    going = again & ~was_idle;
  }
  reset(node + 1, verdict.finished());
  for (const std::uint32_t lane : LanesOf(verdict.finished())) poke(memory(node, lane), LoopState{});
  return verdict.swapped(retries);
}

// The child's flag says that the timer is going.
Verdict Machine::run_timeout(Node node, Bits who) {
  NodeMarks& child = marks_[node + 1];
  const Bits due = timer_due(node, who & child.flag);
  const Bits overdue = due & child.running;
  const Bits starting = who & ~overdue & (due | ~child.flag);
  start_timer(node, starting);
  for (const std::uint32_t lane : LanesOf(starting)) {
    if (operand<std::int32_t>(node, 0, lane) <= 0)
      poke(memory(node, lane), std::numeric_limits<double>::max());
  }
  // The child of a slow thinker may have ended in time without being asked, so it gets a last tick.
  Verdict verdict = tick_child(node, who & (slow_ | ~overdue));
  const Bits expired = overdue & ~verdict.finished();
  reset(node + 1, expired);
  verdict.running &= ~expired;
  verdict.failure |= expired;
  child.flag = (child.flag | who) & ~verdict.finished();
  return verdict;
}

// The child's flag says that the timer was started.
Verdict Machine::run_delay(Node node, Bits who) {
  NodeMarks& child = marks_[node + 1];
  const Bits due = timer_due(node, who & child.flag);
  start_timer(node, who & ~child.flag);
  Verdict verdict = tick_child(node, due);
  verdict.running |= who & ~due;
  child.flag = (child.flag | who) & ~verdict.finished();
  return verdict;
}

// The child's flag says that it has finished once; the row holds how.
Verdict Machine::run_once(Node node, Bits who) {
  const Bits done = who & marks_[node + 1].flag;
  Verdict verdict = tick_child(node, who & ~done);
  marks_[node + 1].flag |= verdict.finished();
  for (const std::uint32_t lane : LanesOf(verdict.success)) poke(memory(node, lane), Outcome::success);

  const Bits repeating = done & ~where_set(node, 0, done);
  const Bits succeeded = those(
      repeating, [&](std::uint32_t lane) { return peek<Outcome>(memory(node, lane)) == Outcome::success; });
  return verdict |= {0, succeeded, repeating & ~succeeded};
}

Verdict Machine::run_precondition(Node node, Bits who) {
  const Bits checked = who & ~marks_[node + 1].running;
  const Bits refused = checked & ~scripts_.test(code_[node].script, checked);
  const auto otherwise = [&](Outcome outcome) {
    return where<std::int32_t>(node, 0, refused, [&](std::int32_t given) { return given == int(outcome); });
  };
  Verdict verdict{otherwise(Outcome::running), otherwise(Outcome::success), otherwise(Outcome::failure)};
  return verdict |= tick_child(node, who & ~refused);
}

Verdict Machine::run_cooldown(Node node, Bits who) {
  const Bits waiting = who & ~marks_[node + 1].running;
  const Bits cooling = waiting & ~timer_due(node, waiting);
  Verdict verdict = tick_child(node, who & ~cooling);
  start_timer(node, verdict.success);
  return verdict |= {0, 0, cooling};
}

Verdict Machine::run_chance(Node node, Bits who) {
  const Bits unlucky = those(who & ~marks_[node + 1].running, [&](std::uint32_t lane) {
    return !(random(node, base_ + lane).uniform() < operand<float>(node, 0, lane));
  });
  Verdict verdict = tick_child(node, who & ~unlucky);
  return verdict |= {0, 0, unlucky};
}

Verdict Machine::run_sleep(Node node, Bits who) {
  Verdict verdict = held_result(node, who);
  who &= ~verdict.finished();
  start_timer(node, who & ~marks_[node].running);
  const Bits due = timer_due(node, who);
  return verdict |= {who & ~due, due, 0};
}

}  // namespace throng
