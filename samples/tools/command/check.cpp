#include <algorithm>
#include <iostream>

#include "command/inputs.hpp"
#include "scene/judge.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

testing::Verdict missed_limits(const Simulation& simulation, const Judge& judge, const Figures& figures) {
  testing::Verdict verdict;
  for (const Limit& limit : figures.missed(simulation.scene().limits())) {
    const Reading& reading = figures.reading(limit.figure);
    verdict.failures.push_back({name_of(limit.figure), judge.agent(reading.agent), reading.tick,
                                simulation.scene().world.seed,
                                formatted("%.4g is over the limit of %g", reading.value, limit.most)});
  }
  return verdict;
}

/// A pass would say less than it seems to.
void warn_of_idle_checks(const Scene& scene) {
  const bool has_goals =
      std::ranges::any_of(scene.groups, [](const Group& group) { return !group.goals.empty(); });
  for (const Limit& limit : scene.expect) {
    const bool needs_goals = limit.figure == Figure::arrived_by || limit.figure == Figure::not_arrived ||
                             limit.figure == Figure::near_goal || limit.figure == Figure::detour;
    if (needs_goals && !has_goals)
      std::cerr << scene.path << ": expect." << name_of(limit.figure)
                << " measures nothing: no group has a fixed goal\n";
  }
  if (const std::optional<double> moment = scene.moment_after_end())
    std::cerr << scene.path << ": the run ends before the happening at " << *moment << " s\n";
}

Result<Exit> check(SceneInput& input) {
  auto simulation = input.start();
  THRONG_TRY(simulation);
  auto watch = watch_over(*simulation);
  THRONG_TRY(watch);
  const Scene& scene = simulation->scene();
  Judge judge(scene, simulation->level());
  warn_of_idle_checks(scene);
  THRONG_TRY(judge.run(*simulation, [&] {
    watch->look(simulation->world());
    show_progress("checking", simulation->tick(), scene.tick_count());
  }));

  const Figures figures = judge.figures();
  const testing::Verdict limits = missed_limits(*simulation, judge, figures);
  const bool passed = limits && watch->verdict();
  std::cout << scene.path << ": " << (passed ? "passed" : "FAILED") << '\n'
            << "figures: " << verdict(figures, scene.limits()) << '\n'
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
