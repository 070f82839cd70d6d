// Level of detail: slower rates for the agents that matter less. See docs/level-of-detail.md.
#pragma once

#include <cstdint>

#include "throng/senses.hpp"

namespace throng {

/// Tier 0 does everything at the full rate. Those given to World::set_tiers are numbered from 1.
inline constexpr std::uint32_t kMaxTiers = 7;
/// For World::pin_tier: the agent's tier follows from its distance, as a new agent's does.
inline constexpr std::uint32_t kTierByDistance = 255;
inline constexpr std::uint32_t kMaxPointsOfInterest = 64;
inline constexpr std::uint32_t kSlowestTierRate = 32;

/// Each rate is from 1, which skips nothing, to kSlowestTierRate.
struct Tier {
  /// Metres from the nearest point of interest at which the tier begins; more than the tier before it.
  /// kUnlimited makes a tier for pinned agents alone.
  float beyond = kUnlimited;
  /// Its behavior runs on one step in this many, and when it notices something or is posted an event.
  std::uint32_t think_every = 1;
  /// It takes one in this many of its turns to sense.
  std::uint32_t sense_every = 1;
  /// It looks for neighbours on one step in this many, and holds its dodge between.
  std::uint32_t avoid_every = 1;
  /// Above 1 its agents are distant: they leave the crowd, and stride along their routes on one step in this
  /// many.
  std::uint32_t move_every = 1;
};

}  // namespace throng
