// Taking and restoring a rollback image of guards-10k, against its step in the same run. One thread.
#include <benchmark/benchmark.h>

#include <chrono>

#include "bench/step/sample_scenes.hpp"
#include "scene/report.hpp"

namespace throng::bench {
namespace {

template <typename Work>
Status time_into(std::vector<double>& milliseconds, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  Status status = work();
  milliseconds.push_back(
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  return status;
}

Status compare(benchmark::State& state) {
  auto simulation = start_scene("guards-10k");
  THRONG_TRY(simulation);
  World& world = simulation->world();
  while (world.time() < 3) THRONG_TRY(simulation->step());

  std::vector<std::byte> image;
  std::vector<double> steps, takes, restores;
  for ([[maybe_unused]] auto iteration : state) {
    image.resize(world.rollback_size());
    THRONG_TRY(time_into(takes, [&] { return world.take_rollback(image); }));
    THRONG_TRY(simulation->step());
    THRONG_TRY(time_into(restores, [&] { return world.restore_rollback(image); }));
    for (int step = 0; step < 3; ++step) THRONG_TRY(simulation->step());
    steps.push_back(world.stats().step_ms);
  }
  state.counters["take_in_steps"] = samples::percentile(takes, 0.5) / samples::percentile(steps, 0.5);
  state.counters["restore_in_steps"] = samples::percentile(restores, 0.5) / samples::percentile(steps, 0.5);
  state.counters["megabytes"] = static_cast<double>(image.size()) / 1e6;
  return {};
}

void rollback(benchmark::State& state) {
  if (const Status status = compare(state); !status) state.SkipWithError(status.message());
}
BENCHMARK(rollback)->Iterations(50)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::bench
