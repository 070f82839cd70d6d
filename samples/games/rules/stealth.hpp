// Guards watch a house, and a scripted intruder hides from them. See docs/samples.md.
#pragma once

#include <optional>
#include <vector>

#include "scene/rules.hpp"

namespace throng::samples {

/// What the intruder does at one moment.
struct IntruderAction {
  double at = 0;  ///< Seconds.
  std::optional<bool> crouch;
  std::optional<Vec3> walk_to;
  bool leave = false;  ///< It is removed from the world.
};

std::vector<IntruderAction> read_stealth(const JsonValue& settings);
/// For a scene with the profile "intruder".
RulesMaker stealth_rules(const std::vector<IntruderAction>& script);

}  // namespace throng::samples
