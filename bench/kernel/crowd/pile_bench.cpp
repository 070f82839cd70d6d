// 10,000 agents spawned on one point, against town-10k in the same run. One thread.
#include <benchmark/benchmark.h>

#include "bench/step/sample_scenes.hpp"
#include "scene/metrics_recorder.hpp"
#include "scene/report.hpp"
#include "tests/support/floors.hpp"

namespace throng::bench {
namespace {

constexpr std::uint32_t kPiled = 10000;
constexpr double kSeconds = 45;

/// `after_step` is not timed.
template <typename AfterStep>
Result<std::vector<double>> step_times(samples::Simulation& simulation, const AfterStep& after_step) {
  std::vector<double> times;
  while (!simulation.finished()) {
    THRONG_TRY(simulation.step());
    times.push_back(simulation.world().stats().step_ms);
    after_step();
  }
  return times;
}

Status compare(benchmark::State& state) {
  auto town = start_scene("town-10k");
  THRONG_TRY(town);
  const auto town_times = step_times(*town, [] {});
  THRONG_TRY(town_times);

  samples::Scene scene;
  scene.geometry = test::floors({{-60, -60, 60, 60}});
  scene.seconds = kSeconds;
  scene.profiles.emplace_back().name = "walker";
  scene.groups.emplace_back().at.resize(kPiled);
  auto pile = samples::Simulation::create(scene);
  THRONG_TRY(pile);
  // Judging a fresh pile would take the square of its size, so the first ten seconds are left out.
  constexpr double kUnjudged = 10;
  samples::MetricsRecorder judge(pile->scene(), pile->level());
  const auto times = step_times(*pile, [&] {
    if (pile->world().time() >= kUnjudged) judge.add_frame(pile->positions());
  });
  THRONG_TRY(times);

  const double town_ms = samples::percentile(*town_times, 0.5);
  state.counters["town_p50_ms"] = town_ms;
  state.counters["p50_over_town"] = samples::percentile(*times, 0.5) / town_ms;
  state.counters["max_over_town"] = samples::percentile(*times, 1) / town_ms;
  state.counters["apart_by_s"] = kUnjudged + judge.metrics()[samples::Metric::apart_by];
  return {};
}

void pile_of_10k(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    if (const Status status = compare(state); !status) state.SkipWithError(status.message());
  }
}
BENCHMARK(pile_of_10k)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::bench
