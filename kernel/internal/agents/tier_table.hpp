#pragma once

#include <cstdint>
#include <span>

#include "agents/agent_table.hpp"
#include "throng/tier.hpp"

namespace throng {

/// A distant agent that has fallen behind catches up with strides of up to this many of its turns.
inline constexpr float kMostTurnsInStride = 3;

struct TierSettings {
  std::uint32_t tier_count, point_count;
  Tier tiers[kMaxTiers + 1];
  Vec3 points[kMaxPointsOfInterest];
};

/// The tiers of a block's agents.
struct TierMembers {
  BlockMask distant;
  BlockMask of_tier[kMaxTiers + 1];
};

THRONG_DECLARE_KERNEL(void assign_tiers(const AgentTable& agents, const TierSettings& settings,
                                        const std::uint8_t* pinned, SlotRange slots, float dt,
                                        TierMembers& members));

/// Level of detail: each agent's tier, and what that lets it skip in this step.
class TierTable {
 public:
  /// What the agents of a block do in this step.
  struct Turns {
    BlockMask striding;  ///< The distant whose turn it is to move.
    BlockMask resting;   ///< The distant whose turn it is not to sense and think.
    BlockMask returned;  ///< Those who were distant until this step.
    BlockMask roused;    ///< They think whether it is their turn or not.
  };

  TierTable(Arena& arena, const AgentTable& agents);

  Status set_tiers(std::span<const Tier> tiers);
  Status set_points(std::span<const Vec3> points);
  Status pin(Slot slot, std::uint32_t tier);
  /// For a new agent.
  void reset(Slot slot);

  THRONG_ALWAYS_INLINE std::uint32_t count() const { return settings_.data()->tier_count; }
  bool in_use() const { return count() > 0; }
  THRONG_ALWAYS_INLINE const Tier& operator[](std::uint32_t tier) const {
    return settings_.data()->tiers[tier];
  }

  /// Puts the block's agents in their tiers, at the start of a step. Returns who has become distant, or is so
  /// no longer.
  BlockMask assign(SlotRange slots, std::uint64_t tick, float dt, Isa isa);

  // As of the last assign().
  std::uint32_t tier_of(Slot slot) const;
  bool is_distant(Slot slot) const { return members_[slot / kBlockSize].distant.has(slot); }
  THRONG_ALWAYS_INLINE const TierMembers& members(std::uint32_t block) const {
    return members_.data()[block];
  }
  THRONG_ALWAYS_INLINE const Turns& turns(std::uint32_t block) const { return turns_.data()[block]; }
  /// Those who are awake, and not distant.
  Selection in_crowd(std::uint32_t block) const {
    return {block, agents_.awake_in(block) & ~members_[block].distant};
  }

  /// Whether those of a tier, in the 64 slots from `first`, think in this step.
  bool is_turn_to_think(std::uint32_t tier, Slot first, std::uint64_t tick) const;
  /// For the task that has its block.
  void rouse(Slot slot) { turns_[slot / kBlockSize].roused.set(slot); }
  /// Call it when the agent's turn to sense is due, until it has been taken or skipped.
  bool skips_turn(Slot slot);
  void took_turn(Slot slot) { turns_to_skip_[slot] = (*this)[tier_of(slot)].sense_every - 1; }
  /// Skips all that it has to, and returns how many.
  std::uint32_t skip_all_turns(Slot slot);

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  void save_distant(Writer& writer) const;
  Status load_distant(const Container& file, std::span<Tier> tiers);

  const AgentTable& agents_;
  std::span<TierSettings> settings_;
  std::span<std::uint8_t> pinned_, turns_to_skip_;
  std::span<TierMembers> members_;
  std::span<Turns> turns_;
};

}  // namespace throng
