// The suite on made-up times.
#include <algorithm>
#include <functional>

#include "bench/budget/output.hpp"
#include "tests/samples/scratch.hpp"

namespace throng::bench {
namespace {

using test::has;
using test::must;
using Outcome = Verdict::Outcome;

constexpr std::size_t kHost = 0, kPlan = 1 + static_cast<std::size_t>(Phase::plan),
                      kAvoid = 1 + static_cast<std::size_t>(Phase::avoid);
constexpr std::size_t kWarmUp = 10;
constexpr std::size_t kBaseline = 0, kTown = 1, kCity = 2;

void add(Times& times, std::size_t tick, std::size_t phase, double ms) {
  times.ticks[tick - 1].whole += ms;
  times.ticks[tick - 1].phases[phase] += ms;
}

/// The warm-up and 200 more ticks, all spent in `avoid`.
Times steady(double ms) {
  Times times{std::vector<TickTime>(kWarmUp + 200), kWarmUp};
  for (std::size_t tick = 1; tick <= times.ticks.size(); ++tick) add(times, tick, kAvoid, ms);
  return times;
}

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
  first.keep_least(second);
  EXPECT_EQ(first.ms(Statistic::worst), 5);
  EXPECT_EQ(first.ms(Statistic::worst, Phases().set(kAvoid)), 1);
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

/// dtCrowd takes 60 ms, a town of 100 agents 1 ms, and a city of 1,000 takes 12 ms.
class MadeUp : public ::testing::Test, public Machine {
 protected:
  MadeUp() {
    for (const std::string name : {"baseline", "town", "city"})
      budgets.runs.push_back({.name = name, .scene = {.path = "scenes/" + name + ".json"}});
  }

  std::string lacks(const bench::Run& run) const override { return run.threads > 1 ? "too few threads" : ""; }

  Result<Timing> time(const bench::Run& run) override {
    const std::size_t index = &run - budgets.runs.data();
    Timing timing{steady(index == kBaseline ? 60
                         : index == kTown   ? 1
                                            : 12),
                  7, index == kCity ? 1000U : 100U, 900};
    if (spoil) spoil(index, std::ranges::count(order, index), timing);
    order.push_back(index);
    return timing;
  }

  Results run(std::vector<Row> rows, bool for_ci = false) {
    budgets.rows = std::move(rows);
    order.clear();
    Plan plan{.for_ci = for_ci};
    for (const Row& row : budgets.rows) plan.rows.push_back(&row);
    return must(run_suite(budgets, plan, *this));
  }

  static Row times_dtcrowd(double target, std::optional<double> documented = {}) {
    return {.name = "speed",
            .run = kTown,
            .against = kBaseline,
            .measure = Measure::times_dtcrowd,
            .target = target,
            .documented = documented};
  }

  Budgets budgets;
  std::function<void(std::size_t run, std::ptrdiff_t repeat, Timing&)> spoil;
  std::vector<std::size_t> order;
};

TEST_F(MadeUp, EachMeasureHoldsAtItsTargetAndFailsBeyond) {
  for (Row row : {Row{.run = kCity, .measure = Measure::ms, .target = 12}, times_dtcrowd(60),
                  Row{.run = kTown, .against = kCity, .measure = Measure::times_faster, .target = 12},
                  Row{.run = kCity, .against = kTown, .measure = Measure::cost_per_agent, .target = 1.2},
                  Row{.run = kCity, .measure = Measure::bytes_per_agent, .target = 900}}) {
    SCOPED_TRACE(name_of(row.measure));
    const Results at_target = run({row});
    EXPECT_DOUBLE_EQ(at_target.verdicts[0].value, row.target);
    EXPECT_TRUE(at_target.passed());
    row.target *= more_is_better(row.measure) ? 1.01 : 0.99;
    EXPECT_FALSE(run({row}).passed());
  }
}

TEST_F(MadeUp, AMissNamesTheSceneAndThePhase) {
  spoil = [](std::size_t run, std::ptrdiff_t, Timing& timing) {
    if (run == kTown) add(timing.times, 150, kHost, 9);
  };
  Row row = times_dtcrowd(12);
  EXPECT_TRUE(run({row}).passed());
  row.statistic = Statistic::worst;
  EXPECT_TRUE(has(conclusion(budgets, run({row})),
                  "OVER speed is 6, and must be at least 12\n     town.json: 10 ms where 5 are allowed; "
                  "phase host takes 90% of the 1 tick over (worst: tick 150)\nFAILED: 0 ok, 1 over"));
}

TEST_F(MadeUp, RepeatsAreInterleavedAndTheBaselineLosesItsNoiseToo) {
  spoil = [](std::size_t run, std::ptrdiff_t repeat, Timing& timing) {
    if (repeat != (run == kBaseline ? 1 : 2)) timing.times = steady(500);
  };
  EXPECT_EQ(run({times_dtcrowd(45)}).verdicts[0].value, 60);
  EXPECT_EQ(order, (std::vector{kBaseline, kTown, kBaseline, kTown, kBaseline, kTown}));
}

TEST_F(MadeUp, CiAllowsTheSlackOnWhatIsDocumentedAndSkipsMilliseconds) {
  EXPECT_TRUE(run({times_dtcrowd(75, 90)}, true).passed());
  EXPECT_FALSE(run({times_dtcrowd(45, 91)}, true).passed());
  EXPECT_TRUE(run({times_dtcrowd(45, 91)}).passed());
  Row cost{
      .run = kCity, .against = kTown, .measure = Measure::cost_per_agent, .target = 9, .documented = 0.81};
  EXPECT_TRUE(run({cost}, true).passed());
  cost.documented = 0.79;
  EXPECT_FALSE(run({cost}, true).passed());
  EXPECT_FALSE(
      run({{.run = kCity, .measure = Measure::bytes_per_agent, .target = 899, .documented = 899}}, true)
          .passed());
  EXPECT_EQ(run({{.run = kCity, .target = 1}}, true).verdicts[0].outcome, Outcome::skipped);
  EXPECT_TRUE(order.empty());
}

TEST_F(MadeUp, CiRepeatsOnlyAMissAndItsBaselineUntilItHolds) {
  spoil = [](std::size_t run, std::ptrdiff_t repeat, Timing& timing) {
    if (run == kTown && repeat < 4) timing.times = steady(3);
  };
  Row city = times_dtcrowd(4);
  city.run = kCity;
  const Results results = run({times_dtcrowd(60), city}, true);
  EXPECT_TRUE(results.passed());
  EXPECT_EQ(results.findings[kTown].repeats, 5U);
  EXPECT_EQ(results.findings[kBaseline].repeats, 5U);
  EXPECT_EQ(results.findings[kCity].repeats, 3U);
  budgets.retries = 1;
  EXPECT_FALSE(run({times_dtcrowd(60)}, true).passed());
}

TEST_F(MadeUp, RepeatsThatEndDifferentlyFail) {
  spoil = [](std::size_t run, std::ptrdiff_t repeat, Timing& timing) {
    timing.state_hash += run == kTown && repeat == 2;
  };
  const Results results = run({times_dtcrowd(1)});
  EXPECT_FALSE(results.passed());
  EXPECT_TRUE(has(conclusion(budgets, results), "NOT DETERMINISTIC: town (scenes/town.json)"));
}

TEST_F(MadeUp, ARatioIsSkippedIfEitherSideCannotRunHere) {
  budgets.runs[kCity].threads = 2;
  const Results results =
      run({{.name = "gain", .run = kTown, .against = kCity, .measure = Measure::times_faster, .target = 99}});
  EXPECT_TRUE(results.passed());
  EXPECT_TRUE(has(verdicts_table(results), "skipped: too few threads"));
  EXPECT_TRUE(order.empty());
}

}  // namespace
}  // namespace throng::bench
