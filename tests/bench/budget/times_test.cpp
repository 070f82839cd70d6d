// Statistics of ticks.
#include "tests/bench/budget/made_up_times.hpp"
#include "tests/support/checks.hpp"

namespace throng::bench {
namespace {

TEST(Times, ATickIsTheHostsCallsAndTheStep) {
  const TickTime time = tick_time(0.5, {.step_ms = 3, .phase_ms = {1, 0, 0, 2}});
  EXPECT_EQ(time.of({}), 3.5);
  EXPECT_EQ(time.of(Phases().set(kHost).set(kPlan)), 2.5);
  EXPECT_STREQ(tick_phase_name(kHost), "host");
  EXPECT_STREQ(tick_phase_name(kPlan), "plan");
}

TEST(Times, OnlyTheWorstCoversTheWarmUp) {
  Times times = steady(1);
  add(times, kWarmUp, kPlan, 50);
  for (const std::size_t tick : {20, 30, 40}) add(times, tick, kPlan, static_cast<double>(tick));
  EXPECT_EQ(times.ms(Statistic::median), 1);
  EXPECT_EQ(times.ms(Statistic::p99), 21);
  EXPECT_EQ(times.ms(Statistic::p99, Phases().set(kPlan)), 20);
  EXPECT_EQ(times.ms(Statistic::worst), 51);
  EXPECT_EQ(times.worst_tick(), kWarmUp);
}

TEST(Times, TheLeastOfEachTickDropsNoiseAndKeepsASpike) {
  Times first = steady(1), second = steady(1);
  for (Times* times : {&first, &second}) add(*times, 50, kPlan, 4);
  add(first, 60, kAvoid, 100);
  add(second, 70, kAvoid, 100);
  first.add_repeat(second);
  EXPECT_EQ(first.ms(Statistic::worst), 5);
  EXPECT_EQ(first.ms(Statistic::worst, Phases().set(kAvoid)), 1);
}

TEST(Times, TheMedianIsThatOfOneWholeRepeat) {
  Times times{{{1}, {5}, {5}}};
  times.add_repeat({{{4}, {1}, {4}}});
  times.add_repeat({{{6}, {6}, {1}}});
  EXPECT_EQ(times.ms(Statistic::median), 4);
  EXPECT_EQ(times.ms(Statistic::worst), 1);
  EXPECT_EQ(times.blame(Statistic::median, {}, 3).ticks, 2U);
}

TEST(Times, BlameFallsOnThePhaseOfTheTicksThatAreOver) {
  Times times = steady(1);
  add(times, 5, kPlan, 90);
  add(times, 50, kHost, 3);
  add(times, 60, kHost, 5);
  const Blame blame = times.blame(Statistic::p99, {}, 2);
  EXPECT_EQ(blame.phase, kHost);
  EXPECT_EQ(blame.ticks, 2U);
  EXPECT_EQ(blame.worst_tick, 60U);
  EXPECT_DOUBLE_EQ(blame.share, 0.8);
  EXPECT_EQ(times.blame(Statistic::worst, {}, 2).phase, kPlan);
  EXPECT_EQ(times.blame(Statistic::worst, Phases().set(kAvoid), 0.5).phase, kAvoid);
}

}  // namespace
}  // namespace throng::bench
