// The suite on made-up times.
#include <algorithm>
#include <functional>

#include "bench/budget/output.hpp"
#include "tests/bench/budget/made_up_times.hpp"
#include "tests/support/scratch.hpp"

namespace throng::bench {
namespace {

using test::has;
using test::must;
using Outcome = Verdict::Outcome;

constexpr std::size_t kBaseline = 0, kTown = 1, kCity = 2;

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
    timing.estimates = {4, 2, 1.5};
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
                  Row{.run = kCity, .measure = Measure::estimated_speedup, .target = 8},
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
