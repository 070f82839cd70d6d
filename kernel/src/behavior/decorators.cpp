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

TickResult Machine::tick_child(Node node, Bits who) {
  const TickResult result = tick(node + 1, who);
  reset(node + 1, result.finished());
  return result;
}

double Machine::deadline(std::int32_t milliseconds) const {
  return core_.clock().time + milliseconds * kMillisecond;
}

void Machine::start_timer(Node node, Bits who) {
  for (const std::uint32_t lane : SetBits(who)) {
    poke(memory(node, lane), deadline(operand<std::int32_t>(node, 0, lane)));
  }
}

Bits Machine::timer_due(Node node, Bits who) const {
  const double now = core_.clock().time;
  return those(who, [&](std::uint32_t lane) { return now >= peek<double>(memory(node, lane)); });
}

// Repeat, and RetryUntilSuccessful seen with success and failure swapped.
TickResult Machine::run_loop(Node node, Bits who) {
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
  TickResult result{0, who & ~going, 0};
  // At most twice: only a child that was running starts again in the same tick.
  while (going != 0) {
    const Bits was_idle = ~active(node + 1);
    const TickResult got = tick_child(node, going).swapped(retries);
    const Bits again = advance(got.success, 1, retries);
    result |= {got.running | (again & was_idle), got.success & ~again, got.failure};
    going = again & ~was_idle;
  }
  reset(node + 1, result.finished());
  for (const std::uint32_t lane : SetBits(who & ~result.running)) poke(memory(node, lane), LoopState{});
  return result.swapped(retries);
}

// The child's flag says that the timer is going.
TickResult Machine::run_timeout(Node node, Bits who) {
  NodeMarks& child = marks_[node + 1];
  const Bits due = timer_due(node, who & child.flag);
  const Bits overdue = due & child.running;
  const Bits starting = who & ~overdue & (due | ~child.flag);
  start_timer(node, starting);
  for (const std::uint32_t lane : SetBits(starting)) {
    if (operand<std::int32_t>(node, 0, lane) <= 0)
      poke(memory(node, lane), std::numeric_limits<double>::max());
  }
  // The child of a slow thinker may have ended in time without being asked, so it gets a last tick.
  TickResult result = tick_child(node, who & (slow_ | ~overdue));
  const Bits expired = overdue & ~result.finished();
  reset(node + 1, expired);
  result.running &= ~expired;
  result.failure |= expired;
  child.flag = (child.flag | who) & ~result.finished();
  return result;
}

// The child's flag says that the timer was started.
TickResult Machine::run_delay(Node node, Bits who) {
  NodeMarks& child = marks_[node + 1];
  const Bits due = timer_due(node, who & child.flag);
  start_timer(node, who & ~child.flag);
  TickResult result = tick_child(node, due);
  result.running |= who & ~due;
  child.flag = (child.flag | who) & ~result.finished();
  return result;
}

// The child's flag says that it has finished once; the row holds how.
TickResult Machine::run_once(Node node, Bits who) {
  const Bits done = who & marks_[node + 1].flag;
  TickResult result = tick_child(node, who & ~done);
  marks_[node + 1].flag |= result.finished();
  for (const std::uint32_t lane : SetBits(result.success)) poke(memory(node, lane), Outcome::success);

  const Bits repeating = done & ~where_set(node, 0, done);
  const Bits succeeded = those(
      repeating, [&](std::uint32_t lane) { return peek<Outcome>(memory(node, lane)) == Outcome::success; });
  return result |= {0, succeeded, repeating & ~succeeded};
}

TickResult Machine::run_precondition(Node node, Bits who) {
  const Bits checked = who & ~marks_[node + 1].running;
  const Bits refused = checked & ~scripts_.test(code_[node].script, checked);
  const auto otherwise = [&](Outcome outcome) {
    return where<std::int32_t>(node, 0, refused, [&](std::int32_t given) { return given == int(outcome); });
  };
  TickResult result{otherwise(Outcome::running), otherwise(Outcome::success), otherwise(Outcome::failure)};
  return result |= tick_child(node, who & ~refused);
}

TickResult Machine::run_cooldown(Node node, Bits who) {
  const Bits waiting = who & ~marks_[node + 1].running;
  const Bits cooling = waiting & ~timer_due(node, waiting);
  TickResult result = tick_child(node, who & ~cooling);
  start_timer(node, result.success);
  return result |= {0, 0, cooling};
}

TickResult Machine::run_chance(Node node, Bits who) {
  const Bits unlucky = those(who & ~marks_[node + 1].running, [&](std::uint32_t lane) {
    return !(random(node, base_ + lane).uniform() < operand<float>(node, 0, lane));
  });
  TickResult result = tick_child(node, who & ~unlucky);
  return result |= {0, 0, unlucky};
}

TickResult Machine::run_sleep(Node node, Bits who) {
  TickResult result = held_result(node, who);
  who &= ~result.finished();
  start_timer(node, who & ~marks_[node].running);
  const Bits due = timer_due(node, who);
  return result |= {who & ~due, due, 0};
}

}  // namespace throng
