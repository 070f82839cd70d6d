// How well Throng and dtCrowd each do on the crowd scenes: every limited figure beside its limit.
#include <benchmark/benchmark.h>

#include "bench/step/detour_crowd.hpp"
#include "bench/step/sample_scenes.hpp"
#include "scene/metrics_recorder.hpp"

namespace throng::bench {
namespace {

void judge_scene(benchmark::State& state, const std::string& scene, bool baseline) {
  for ([[maybe_unused]] auto iteration : state) {
    auto simulation = start_scene(scene);
    if (!simulation) return state.SkipWithError(simulation.status().message());
    const auto figures =
        baseline ? measure_through(CrowdClass::dtcrowd, *simulation) : samples::measure(*simulation);
    if (!figures) return state.SkipWithError(figures.status().message());
    state.SetLabel(samples::verdict(*figures, simulation->scene().limits()));
  }
}

bool add_all() {
  for (const std::string scene : {"door", "door-both-ways", "circle", "counterflow", "gather", "stacked",
                                  "idle-wall", "head-on", "storeys"}) {
    for (const bool baseline : {false, true}) {
      const std::string name = "figures/" + scene + (baseline ? "/dtCrowd" : "/throng");
      benchmark::RegisterBenchmark(name.c_str(), judge_scene, scene, baseline)
          ->Iterations(1)
          ->Unit(benchmark::kMillisecond);
    }
  }
  return true;
}

const bool kAdded = add_all();

}  // namespace
}  // namespace throng::bench
