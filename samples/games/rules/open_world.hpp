// A landscape far larger than what is loaded, streamed round a travelling player. See docs/samples.md.
#pragma once

#include <vector>

#include "scene/rules.hpp"

namespace throng::samples {

struct OpenWorldDef {
  float size = 4000;          ///< Metres along each side.
  float view_distance = 800;  ///< Metres from the player within which tiles are loaded.
  std::vector<Vec3> course;   ///< The player goes from point to point, at its profile's speed.
  std::uint32_t bridge_column = 2, bridge_row = 2;  ///< Of the village with the bridge.
  double bridge_built = 10, bridge_destroyed = 45;  ///< Seconds.
};

OpenWorldDef read_open_world(const JsonValue& settings);
/// For a scene with no level, whose first agent is the host-moved player. Groups that have a count are spread
/// over the villages. Those with the profile "traveller" head for the next village, and the rest stroll in
/// their own.
RulesMaker open_world_rules(const OpenWorldDef& def);

}  // namespace throng::samples
