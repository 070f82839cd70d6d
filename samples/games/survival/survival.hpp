// Enemies with blades fight a scripted player with a gun, in an arena with cover. See docs/evolution.md.
#pragma once

#include <vector>

#include "scene/rules.hpp"

namespace throng::samples {

struct SurvivalDef {
  std::vector<Vec3> cover;    ///< The middle of each thing to hide behind; at least one.
  float cover_radius = 2.2F;  ///< Metres from there to open ground.
  float skill = 0.4F;         ///< The player's, 0 to 1.
  float player_health = 100;

  float health = 100;  ///< These three are each enemy's.
  float damage = 15;   ///< Of a strike; a throw does less.
  float rest = 0.6F;   ///< Seconds after an attack before the next can start.
};

SurvivalDef read_survival(const JsonValue& settings);
/// For a scene with one agent of a profile "player", and any number of a profile "enemy".
RulesMaker survival_rules(const SurvivalDef& def);

}  // namespace throng::samples
