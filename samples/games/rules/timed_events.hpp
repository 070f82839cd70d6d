// Things that the game does at set times: the rules that a scene names "happenings". See docs/scenes.md.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scene/rules.hpp"
#include "throng/navigation.hpp"

namespace throng::samples {

/// Sends every crowd agent of some factions to `goal`, or else each to a random point that it can reach.
struct OrderAll {
  std::uint32_t factions = kAllFactions;
  std::optional<Vec3> goal;
  std::optional<Bounds> region;
  float beyond = 0;  ///< Metres from the agent to its random point, where there is such ground.
};

struct Spawn {
  std::string profile;
  std::uint32_t count = 1;
  std::optional<Bounds> region;
};

/// Boxes at random places on the ground, turned any way.
struct DropObstacles {
  std::uint32_t count = 1;
  std::optional<Bounds> region;
  ObstacleDef box{.shape = ObstacleShape::box};
};

struct TimedEvent {
  double at = 0;  ///< Seconds.
  std::variant<OrderAll, Spawn, StimulusDef, DropObstacles> what;
};

std::vector<TimedEvent> read_timed_events(const JsonValue& settings);
RulesMaker timed_event_rules(const std::vector<TimedEvent>& list);

}  // namespace throng::samples
