// Aliens hunt a player through drifting rocks, in open space. See docs/samples.md.
#pragma once

#include <vector>

#include "scene/rules.hpp"

namespace throng::samples {

struct AsteroidsDef {
  float half_size = 40;     ///< Metres from the origin to the edges, which things bounce off.
  float weapon_range = 12;  ///< Metres, for aliens and the player.
  float damage = 10;        ///< Of each hit.
  float alien_health = 50;
  float asteroid_health = 40;
  float player_damage = 10;  ///< Once a second, to the nearest alien in range.
  double respawn_every = 2;  ///< Seconds between replacements of each sort; 0 for none.
  float clearance = 2;       ///< Metres of empty space round a replacement.
  std::vector<Vec3> course;  ///< The player thrusts towards each point in turn.
};

AsteroidsDef read_asteroids(const JsonValue& settings);
/// For a scene with the profile "alien" and the host-moved "player" and "asteroid", each of a faction of
/// its own. Their speeds and accelerations are the limits of their inertia.
RulesMaker asteroids_rules(const AsteroidsDef& def);

}  // namespace throng::samples
