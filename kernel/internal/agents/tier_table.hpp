#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "agents/agent_table.hpp"
#include "throng/tier.hpp"

namespace throng {

/// Level of detail: each agent's tier, and what that lets it skip in this step.
class TierTable {
 public:
  /// A bit for each of 64 slots, in each tier.
  using Members = std::array<std::uint64_t, kMaxTiers + 1>;

  TierTable(Arena& arena, const AgentTable& agents);

  Status set_tiers(std::span<const Tier> tiers);
  Status set_points(std::span<const Vec3> points);
  Status pin(Slot slot, std::uint32_t tier);
  /// For a new agent.
  void reset(Slot slot);

  /// Without tiers nothing below need be called.
  bool in_use() const { return count() > 0; }
  std::uint32_t count() const { return settings_[0].tier_count; }
  const Tier& operator[](std::uint32_t tier) const { return settings_[0].tiers[tier]; }
  /// As of the last step.
  std::uint32_t tier_of(Slot slot) const { return tier_[slot]; }

  /// Puts the block's agents in their tiers, at the start of a step.
  void assign(SlotRange slots, std::uint64_t tick);

  const Members& members(Slot first) const { return members_[first / 64]; }
  /// Has the agent think in this step, as tier 0 does. For the task that has its block.
  void rouse(Slot slot) { members_[slot / 64][0] |= std::uint64_t{1} << slot % 64; }
  /// Call it when the agent's turn to sense is due, until it has been taken or skipped.
  bool skips_turn(Slot slot);
  void took_turn(Slot slot) { turns_to_skip_[slot] = (*this)[tier_[slot]].sense_every - 1; }
  /// 1 where the agent need not look for neighbours in this step.
  std::span<std::uint8_t> may_coast() const { return may_coast_; }

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  struct Settings {
    std::uint32_t tier_count, point_count;
    Tier tiers[kMaxTiers + 1];
    Vec3 points[kMaxPointsOfInterest];
  };

  void measure_distances(SlotRange slots, float* squared) const;

  const AgentTable& agents_;
  std::span<Settings> settings_;
  std::span<std::uint8_t> pinned_, tier_, turns_to_skip_;
  std::span<std::uint8_t> may_coast_;
  std::span<Members> members_;
};

}  // namespace throng
