// Ready-made parts of fitness for enemies that fight a player. See docs/evolution.md.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace throng::evolution {

/// How one member of the enemy team did.
struct Fighter {
  double survival = 1;    ///< The share of the time limit that it lived; 1 if it was alive at the end.
  double damage = 0;      ///< The share of the player's health that it took.
  double navigation = 0;  ///< 0 to 1, as the game judges it.
};

enum class Victor : std::uint8_t { nobody, enemy, player };

struct Fight {
  Victor victor = Victor::nobody;
  double time = 1;  ///< The share of the time limit that it lasted.
  std::vector<Fighter> team;
  std::vector<std::uint32_t> visits;  ///< The team's steps in each cell of the level; may be empty.
};

/// Means over fights and over the team, each from 0 to 1.
struct FightMeasures {
  double survival = 0;      ///< Multiplied by each fight's damage, so that hiding earns nothing.
  double damage = 0;        ///< The whole team's.
  double time_to_kill = 0;  ///< 1 for a kill at once, 0.5 for one at the limit, 0 for none.
  double navigation = 0;
  double enemy_wins = 0;
  double player_wins = 0;

  // Yannakakis's interest. A fight with no kill counts as one at the time limit.
  double challenge = 0;  ///< 1 - mean / max of the time to kill.
  double variety = 0;    ///< Its standard deviation, over the largest that the limit allows.
  double coverage = 0;   ///< The entropy of a fight's visits, over that of visiting all cells alike.
  double interest = 0;   ///< The mean of the three.
};

/// All zero for no fights.
FightMeasures measure(std::span<const Fight> fights);

}  // namespace throng::evolution
