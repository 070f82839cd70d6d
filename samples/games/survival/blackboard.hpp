// What the rules, the player and the enemies' leaves share.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/simulation.hpp"
#include "survival/survival.hpp"

namespace throng::samples::survival {

enum Contact : std::int32_t { none, remembered, in_sight };

// Metres, centre to centre.
inline constexpr float kStrikeRange = 1.6F;
inline constexpr float kThrowRange = 9;

/// All that changes is in blackboard columns. Times are the world's, in seconds.
struct Blackboard {
  SurvivalDef def;
  AgentId player;
  std::vector<AgentId> enemies;

  std::span<float> health;
  std::span<std::int32_t> contact;  ///< With the nearest of the other side, as the senses have it.
  std::span<Vec3> last_seen;
  std::span<float> ready_at;  ///< For the next attack.

  std::span<float> dealt;  ///< An enemy's damage so far.
  std::span<float> throw_ready_at;
  std::span<bool> blocking;

  std::span<AgentId> target;  ///< The player's.
  std::span<float> fires_at;  ///< 0 unless the player aims.
  std::span<float> reloaded_at;
  std::span<std::int32_t> shots;
};

/// A place beside a piece of cover, from three numbers in [0, 1).
Vec3 lookout(const SurvivalDef& def, float which, float x, float z);
/// In [0, 1); the same for one seed, tick and `draw`.
float chance(const Simulation& simulation, std::uint32_t draw);
/// In the ground plane; zero if the two are at one place.
Vec3 direction_to(Vec3 from, Vec3 to);

/// The board must stay put for as long as the world lives.
Status add_leaves(Simulation& simulation, Blackboard& board);
/// Gives the player's orders for the coming step, and fires.
Status play(Simulation& simulation, Blackboard& board);

}  // namespace throng::samples::survival
