// Factions 0 and 1 fight with rifles and rockets, and a transport comes for faction 0. See docs/samples.md.
#pragma once

#include <cstdint>

#include "scene/rules.hpp"

namespace throng::samples {

struct FirefightDef {
  float health = 100;
  float bullet_damage = 20;
  std::uint32_t rockets = 2;  ///< For each agent of a profile whose name ends in "rocketeer".
  float blast_damage = 120;   ///< At the centre; it falls to nothing at blast_radius.
  float blast_radius = 4;     ///< Metres.

  /// The transport flies from where the scene puts it, and back.
  Vec3 landing;
  double lands_at = 20;  ///< Seconds, as are these two.
  double flight = 5;
  double waits = 15;
  float call_range = 20;  ///< Metres within which friendly soldiers come to it.
};

FirefightDef read_firefight(const JsonValue& settings);
/// For a scene that has a host-moved profile "transport", of neither fighting faction.
RulesMaker firefight_rules(const FirefightDef& def);

}  // namespace throng::samples
