// Runs a sample scene, as shipped or with a cast of the test's own, and keeps what happened.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "rules/combat.hpp"
#include "scene/simulation.hpp"
#include "tests/support/checks.hpp"

namespace throng::test {

using samples::distance_between;
using samples::Scene;

inline Scene sample(const std::string& name) {
  return must(samples::read_scene(source_path("samples/scenes/" + name + ".json")));
}

struct Part {
  const char* profile;
  Vec3 position;
  Vec3 facing{0, 0, 1};
};

/// The sample's level and profiles, with these agents and rules.
inline Scene recast(Scene scene, const std::vector<Part>& parts, samples::RulesMaker rules) {
  scene.groups.clear();
  for (const Part& part : parts) {
    const auto profile = std::ranges::find(scene.profiles, part.profile, &samples::Profile::name);
    scene.groups.push_back({.profile = static_cast<std::size_t>(profile - scene.profiles.begin()),
                            .at = {part.position},
                            .facing = part.facing});
  }
  scene.rules = std::move(rules);
  return scene;
}

class Story {
 public:
  explicit Story(Scene scene) : simulation(must(samples::Simulation::create(std::move(scene)))) {}

  World& world() { return simulation.world(); }
  AgentId agent(std::size_t index) const { return simulation.agents()[index]; }
  Vec3 position(std::size_t index) { return must(world().agent(agent(index))).position; }
  std::string state(std::size_t index) {
    return std::string(world().minds().text_of(world().minds().state(agent(index))));
  }
  float& health(std::size_t index) { return samples::health_of(world(), agent(index)); }

  void step() {
    ASSERT_OK(simulation.step());
    events.insert(events.end(), world().events().begin(), world().events().end());
    for (const Counter counter : {Counter::events_dropped, Counter::stimuli_dropped, Counter::node_errors}) {
      ASSERT_EQ(world().stats()[counter], 0U) << name_of(counter);
    }
  }
  void run(double seconds) {
    until(seconds, [] { return false; });
  }
  /// Steps until done(), for `seconds` at most. Returns whether it came true.
  template <typename Done>
  bool until(double seconds, const Done& done) {
    for (long left = std::lround(seconds * simulation.scene().rate); left > 0 && !done(); --left) step();
    return done();
  }
  bool reaches(std::size_t index, const std::string& wanted, double seconds) {
    return until(seconds, [&] { return state(index) == wanted; });
  }

  std::vector<Event> all(EventKind kind, Name name) const {
    std::vector<Event> found;
    std::ranges::copy_if(events, std::back_inserter(found),
                         [&](const Event& event) { return event.kind == kind && event.name == name; });
    return found;
  }
  std::vector<Event> emitted(Name name) const { return all(EventKind::emitted, name); }
  /// The states that the agent has entered, with spaces between.
  std::string history(std::size_t index) {
    std::string text;
    for (const Event& event : events) {
      if (event.kind != EventKind::state_entered || event.agent != agent(index)) continue;
      text += (text.empty() ? "" : " ") + std::string(world().minds().text_of(event.name));
    }
    return text;
  }

  samples::Simulation simulation;
  std::vector<Event> events;
};

/// Whether a run that is saved at `seconds`, and loaded into a new simulation, ends as an unbroken one does.
inline bool resumes_exactly(const Scene& scene, double seconds) {
  Story unbroken(scene), resumed(scene);
  unbroken.run(seconds);
  EXPECT_OK(resumed.world().load(must(unbroken.world().save())));
  EXPECT_OK(unbroken.simulation.run());
  EXPECT_OK(resumed.simulation.run());
  return unbroken.world().state_hash() == resumed.world().state_hash();
}

}  // namespace throng::test
