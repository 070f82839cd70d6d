// Flow through a door, set up like the experiments with people: a waiting crowd, then a short passage.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "scene/simulation.hpp"
#include "tests/support/floors.hpp"

namespace throng::bench {
namespace {

constexpr int kRows = 20;
constexpr int kAcross = 10;
constexpr std::size_t kAgents = kRows * kAcross;

samples::Scene door_scene(float width) {
  samples::Scene scene{.geometry = test::floors(
                           {{-20, -8, -0.2F, 8}, {0.2F, -8, 60, 8}, {-0.2F, -width / 2, 0.2F, width / 2}}),
                       .bake = {.cell = 0.05F},
                       .seconds = 300,
                       .profiles = {{.name = "person", .body = {.radius = 0.2F, .speed = 1.34F}}},
                       .groups = {{}}};
  for (int row = 0; row < kRows; ++row) {
    for (int place = 0; place < kAcross; ++place) {
      const auto side = static_cast<float>(place) - (kAcross - 1) / 2.0F;
      scene.groups[0].at.push_back({-2 - 0.6F * static_cast<float>(row), 0, 0.6F * side});
      scene.groups[0].goals.push_back({58 - 1.5F * static_cast<float>(row), 0, 1.5F * side});
    }
  }
  return scene;
}

/// Agents a second, from when a tenth are through until nine tenths are.
Result<double> steady_flow(float width) {
  auto simulation = samples::Simulation::create(door_scene(width));
  THRONG_TRY(simulation);
  std::vector<double> times;
  while (times.size() < kAgents && !simulation->finished()) {
    THRONG_TRY(simulation->step());
    const auto through =
        std::ranges::count_if(simulation->world().columns().x, [](float x) { return x > 0.2F; });
    times.resize(std::max<std::size_t>(times.size(), through), simulation->world().time());
  }
  if (times.size() < kAgents) return Status::error(StatusCode::bad_data, "the door jammed");
  return 0.8 * kAgents / (times[kAgents * 9 / 10] - times[kAgents / 10]);
}

void door_flow(benchmark::State& state) {
  const float width = static_cast<float>(state.range(0)) / 100;
  for ([[maybe_unused]] auto iteration : state) {
    const Result<double> flow = steady_flow(width);
    if (!flow) return state.SkipWithError(flow.status().message());
    state.counters["per_second"] = *flow;
    state.counters["per_metre_per_second"] = *flow / width;
  }
}
BENCHMARK(door_flow)
    ->ArgName("centimetres")
    ->DenseRange(100, 250, 50)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace throng::bench
