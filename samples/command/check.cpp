#include <iostream>

#include "command/inputs.hpp"
#include "scene/judge.hpp"
#include "scene/text.hpp"
#include "scene/try.hpp"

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

Result<Exit> check(SceneInput& input) {
  auto simulation = input.start();
  RETURN_IF_FAILED(simulation);
  auto watch = watch_over(*simulation);
  RETURN_IF_FAILED(watch);
  const Scene& scene = simulation->scene();
  Judge judge(scene, simulation->level());
  judge.add_frame(*simulation);
  while (!simulation->finished()) {
    RETURN_IF_FAILED(simulation->step());
    judge.add_frame(*simulation);
    watch->look(simulation->world());
    show_progress("checking", simulation->tick(), scene.tick_count());
  }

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

Command check_command() {
  const auto input = std::make_shared<SceneInput>();
  Command command{
      "check", "Run a scene under its monitors and limits", {}, [input] { return check(*input); }};
  input->add_options(command.options);
  return command;
}

}  // namespace throng::samples
