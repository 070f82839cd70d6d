#include <algorithm>
#include <iostream>

#include "command/inputs.hpp"
#include "scene/metrics_recorder.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

testing::Verdict missed_limits(const Simulation& simulation, const MetricsRecorder& recorder,
                               const Metrics& metrics) {
  testing::Verdict verdict;
  for (const Limit& limit : metrics.missed(simulation.scene().limits())) {
    const Measurement& measurement = metrics.measurement(limit.metric);
    verdict.failures.push_back({name_of(limit.metric), recorder.agent(measurement.agent), measurement.tick,
                                simulation.scene().world.seed,
                                formatted("%.4g is over the limit of %g", measurement.value, limit.most)});
  }
  return verdict;
}

/// A pass would say less than it seems to.
void warn_of_idle_checks(const Scene& scene) {
  const bool has_goals =
      std::ranges::any_of(scene.groups, [](const Group& group) { return !group.goals.empty(); });
  for (const Limit& limit : scene.expect) {
    const bool needs_goals = limit.metric == Metric::arrived_by || limit.metric == Metric::not_arrived ||
                             limit.metric == Metric::near_goal || limit.metric == Metric::detour;
    if (needs_goals && !has_goals)
      std::cerr << scene.path << ": expect." << name_of(limit.metric)
                << " measures nothing: no group has a fixed goal\n";
  }
  if (const std::optional<double> moment = scene.event_after_end())
    std::cerr << scene.path << ": the run ends before the happening at " << *moment << " s\n";
}

Result<Exit> check(SceneInput& input) {
  auto simulation = input.start();
  THRONG_TRY(simulation);
  auto watch = watch_over(*simulation);
  THRONG_TRY(watch);
  const Scene& scene = simulation->scene();
  MetricsRecorder recorder(scene, simulation->level());
  warn_of_idle_checks(scene);
  THRONG_TRY(recorder.run(*simulation, [&] {
    watch->look(simulation->world());
    show_progress("checking", simulation->tick(), scene.tick_count());
  }));

  const Metrics metrics = recorder.metrics();
  const testing::Verdict limits = missed_limits(*simulation, recorder, metrics);
  const bool passed = limits && watch->verdict();
  std::cout << scene.path << ": " << (passed ? "passed" : "FAILED") << '\n'
            << "figures: " << verdict(metrics, scene.limits()) << '\n'
            << limits << "monitors: " << (watch->verdict() ? "ok" : "FIRED") << '\n'
            << watch->verdict();
  return passed ? Exit::done : Exit::check_failed;
}

}  // namespace

void add_check(CommandLine& line) {
  const auto input = std::make_shared<SceneInput>();
  line.command("check", "Run a scene under its monitors and limits", [input] { return check(*input); });
  input->add_options(line);
}

}  // namespace throng::samples
