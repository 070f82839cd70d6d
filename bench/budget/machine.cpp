#include "bench/budget/machine.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include "bench/budget/waits.hpp"
#include "bench/step/detour_crowd.hpp"
#include "bench/step/sample_scenes.hpp"
#include "scene/metrics_recorder.hpp"
#include "scene/report.hpp"
#include "scene/text.hpp"
#include "throng/tbb_scheduler.hpp"

namespace throng::bench {
namespace {

Result<Timing> time_throng(samples::Simulation& simulation) {
  const World& world = simulation.world();
  Timing timing{.times = no_times_yet(simulation.scene()), .agents = world.agent_count()};
  std::size_t bytes = 0;
  while (!simulation.finished()) {
    THRONG_TRY(simulation.step());
    timing.times.ticks.push_back(tick_time(simulation.host_ms(), world.stats()));
    timing.agents = std::max(timing.agents, world.agent_count());
    bytes = std::max(bytes, world.stats().bytes);
  }
  timing.state_hash = world.state_hash();
  timing.bytes_per_agent = static_cast<double>(bytes) / timing.agents;
  return timing;
}

Result<Timing> time_program(CrowdClass which, const samples::Simulation& simulation) {
  const samples::Scene& scene = simulation.scene();
  auto program = CrowdProgram::create(which, simulation);
  THRONG_TRY(program.status().at(scene.path.c_str()));
  CrowdProgram* crowd = program->get();
  Timing timing{.times = no_times_yet(scene), .agents = scene.agent_count()};
  std::vector<Vec3> before = crowd->positions();
  double walked = 0;
  for (std::uint64_t tick = 0; tick < scene.tick_count(); ++tick) {
    timing.times.ticks.push_back({.whole = crowd->step()});
    std::vector<Vec3> now = crowd->positions();
    for (std::size_t agent = 0; agent < now.size() && tick >= timing.times.warm_up; ++agent)
      walked += std::hypot(now[agent].x - before[agent].x, now[agent].z - before[agent].z);
    before = std::move(now);
  }
  timing.dtcrowd_speed =
      walked * scene.rate / static_cast<double>(scene.tick_count() - timing.times.warm_up) / timing.agents;
  timing.state_hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(before.data()), before.size() * sizeof(Vec3)});
  return timing;
}

}  // namespace

std::string Machine::lacks(const Run& run) const {
  if (!run.missing.empty()) return run.missing;
  if (!is_supported(run.isa)) return samples::formatted("this CPU lacks %s", name_of(run.isa));
  const std::uint32_t cores = TbbScheduler().worker_count();
  if (run.threads <= cores) return "";
  return samples::formatted("it asks for %u threads, and this machine has %u", run.threads, cores);
}

Result<Timing> Machine::time(const Run& run) {
  TbbScheduler scheduler(run.threads);
  auto simulation = start_scene(run.scene, &scheduler, run.isa);
  THRONG_TRY(simulation);
  if (run.program) return time_program(*run.program, *simulation);
  Result<Timing> timing = time_throng(*simulation);
  if (!timing || !run.estimates_scaling) return timing;
  const Result<Estimates> estimates = estimate_ticks(run.scene, run.isa);
  THRONG_TRY(estimates);
  timing->estimates = *estimates;
  return timing;
}

Result<Audit> Machine::audit(const Run& run) {
  auto simulation = start_scene(run.scene);
  THRONG_TRY(simulation);
  samples::Reporter reporter(*simulation);
  samples::MetricsRecorder judge(simulation->scene(), simulation->level());
  Waits waits;
  THRONG_TRY(judge.run(*simulation, [&] {
    reporter.record();
    waits.look(*simulation);
  }));
  const samples::Report report = reporter.report();
  const auto total = [&](Counter counter) {
    return static_cast<double>(report.totals[static_cast<std::size_t>(counter)]);
  };
  return Audit{report.state_hash,
               report.mean_speed,
               judge.metrics()[samples::Metric::overlap_share],
               waits.route_ticks(),
               waits.sense_ms(),
               total(Counter::slow_moves) / std::max(total(Counter::agents), 1.0),
               waits.query_ticks()};
}

}  // namespace throng::bench
