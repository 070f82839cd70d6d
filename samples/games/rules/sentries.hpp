// Sentries guard a yard against a scripted player, who fights back. See docs/samples.md.
#pragma once

#include <optional>
#include <vector>

#include "scene/rules.hpp"

namespace throng::samples {

/// What the player does at one moment.
struct PlayerAction {
  double at = 0;  ///< Seconds.
  std::optional<Vec3> walk_to;
  std::optional<Vec3> teleport_to;
  std::optional<float> damage;  ///< Of each of its blows from now on.
  bool leave = false;           ///< It is removed from the world.
};

struct SentriesDef {
  std::vector<Vec3> route;  ///< The point list "route".
  float sentry_health = 100;
  float player_health = 200;
  float reach = 3;  ///< Metres within which a blow lands, whoever deals it.
  std::vector<PlayerAction> player;
};

SentriesDef read_sentries(const JsonValue& settings);
/// For a scene with the profiles "sentry" and "player".
RulesMaker sentries_rules(const SentriesDef& def);

}  // namespace throng::samples
