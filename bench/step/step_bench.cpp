// The whole step and each phase, over agent count, threads and instruction set, against dtCrowd.
#include <benchmark/benchmark.h>

#include <filesystem>
#include <map>

#include "bench/step/detour_crowd.hpp"
#include "bench/step/sample_scenes.hpp"
#include "scene/report.hpp"
#include "scene/text.hpp"
#include "scene/try.hpp"
#include "throng/tbb_scheduler.hpp"

namespace throng::bench {
namespace {

constexpr std::uint32_t kTicks = 240;
constexpr std::uint32_t kBaselineTicks = 60;

/// Measured once a run, when it is first needed.
const Result<Baseline>& baseline_on(const std::string& scene) {
  static std::map<std::string, Result<Baseline>> baselines;
  if (!baselines.contains(scene)) {
    const auto simulation = start_scene(scene);
    baselines.emplace(scene,
                      simulation ? measure_baseline(*simulation, kBaselineTicks) : simulation.status());
  }
  return baselines.at(scene);
}

void show(benchmark::State& state, const samples::Report& report) {
  state.counters["p50_ms"] = report.p50_ms;
  state.counters["p99_ms"] = report.p99_ms;
  state.counters["ns_per_agent"] = 1e6 * report.p50_ms / report.agents;
  state.counters["mean_speed"] = report.mean_speed;
  for (std::size_t index = 0; index < kPhaseCount; ++index) {
    state.counters[samples::formatted("%zu_%s", index + 1, name_of(static_cast<Phase>(index)))] =
        report.phase_ms[index];
  }
}

/// `town` is the scene of the same size in which dtCrowd, which only steers, does all that it can.
Status time_steps(benchmark::State& state, const std::string& scene, const std::string& town,
                  std::uint32_t threads, Isa isa) {
  TbbScheduler scheduler(threads);
  auto simulation = start_scene(scene, &scheduler, isa);
  RETURN_IF_FAILED(simulation);
  while (simulation->world().time() < 2) RETURN_IF_FAILED(simulation->step());
  samples::Reporter reporter(*simulation);
  for ([[maybe_unused]] auto iteration : state) {
    RETURN_IF_FAILED(simulation->step());
    reporter.record();
    state.SetIterationTime(simulation->world().stats().step_ms / 1e3);
  }
  const samples::Report report = reporter.report();
  show(state, report);
  if (report.agents > DetourCrowd::kMaxAgents) return {};
  RETURN_IF_FAILED(baseline_on(town));
  state.counters["times_dtCrowd"] = baseline_on(town)->median_ms / report.p50_ms;
  return {};
}

Status time_baseline(benchmark::State& state, const std::string& scene) {
  const Result<Baseline>& baseline = baseline_on(scene);
  RETURN_IF_FAILED(baseline);
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(baseline->median_ms / 1e3);
  state.counters["p50_ms"] = baseline->median_ms;
  state.counters["mean_speed"] = baseline->mean_speed;
  return {};
}

template <typename Run>
void add(const std::string& name, std::uint32_t iterations, Run run) {
  const auto checked = [run](benchmark::State& state) {
    if (const Status status = run(state); !status) state.SkipWithError(status.message());
  };
  benchmark::RegisterBenchmark(name.c_str(), checked)
      ->Iterations(iterations)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

void add_steps(const std::string& kind, const std::string& size, std::uint32_t threads, Isa isa) {
  const std::string scene = kind + "-" + size;
  if (!std::filesystem::exists(scene_path(scene))) return;
  add(samples::formatted("step/%s/threads:%u/%s", scene.c_str(), threads, name_of(isa)), kTicks,
      [=](benchmark::State& state) { return time_steps(state, scene, "town-" + size, threads, isa); });
}

bool add_all() {
  for (const std::string scene : {"town-1k", "town-10k"}) {
    add("dtCrowd/" + scene, 1, [=](benchmark::State& state) { return time_baseline(state, scene); });
  }
  const std::uint32_t cores = TbbScheduler().worker_count();
  for (const char* kind : {"town", "guards"}) {
    for (const char* size : {"1k", "10k", "100k"}) {
      for (std::uint32_t threads = 1; threads <= cores; threads *= 2)
        add_steps(kind, size, threads, Isa::best);
    }
    for (const Isa isa : {Isa::scalar, Isa::sse2, Isa::avx2, Isa::neon}) {
      if (is_supported(isa)) add_steps(kind, "10k", 1, isa);
    }
  }
  return true;
}

const bool kAdded = add_all();

}  // namespace
}  // namespace throng::bench
