// The monitors that a scene runs under in `throng check`.
#pragma once

#include <optional>
#include <vector>

#include "throng/testing/monitors.hpp"

namespace throng::samples {

class JsonValue;
class Simulation;

struct PatrolCheck {
  std::size_t group = 0;  ///< Its members stand in for PatrolDef::agents.
  testing::PatrolDef def;
};

/// The first four need to know nothing of the game, so they are on unless a scene turns them off.
struct MonitorSettings {
  std::optional<testing::StuckDef> stuck = testing::StuckDef{};
  std::optional<testing::StackingDef> stacking = testing::StackingDef{};
  std::optional<testing::FlipFlopDef> flip_flop = testing::FlipFlopDef{};
  bool off_ground = true;
  std::vector<PatrolCheck> patrols;
  Name attack_event;  ///< Null for no check on attacks through walls.
  std::optional<testing::IdleDef> idle;
  std::optional<testing::ReactionDef> reaction;
};

MonitorSettings read_monitors(const JsonValue& json, std::size_t group_count);

/// The scene's monitors. The simulation must outlive them.
Result<testing::Watch> watch_over(const Simulation& simulation);

}  // namespace throng::samples
