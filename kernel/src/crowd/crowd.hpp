#pragma once

#include <cstdint>
#include <span>

#include "core/core.hpp"
#include "core/neighbor_list.hpp"
#include "crowd/distant_crowd.hpp"
#include "crowd/group_arrival.hpp"
#include "crowd/kernels.hpp"
#include "space/agent_grid.hpp"

namespace throng {

inline std::int32_t packed_unit(Vec2 unit) {
  return static_cast<std::int32_t>(unit.x * kUnitScale) * 0x10000 |
         (static_cast<std::int32_t>(unit.z * kUnitScale) & 0xFFFF);
}
inline Vec2 unpacked_unit(std::int32_t packed) {
  return Vec2{static_cast<float>(packed >> 16), static_cast<float>(static_cast<std::int16_t>(packed))} *
         (1 / kUnitScale);
}

/// The index, follow, avoid and move phases: from orders and guidance to new positions.
class Crowd {
 public:
  Crowd(Core& core, MoveView writes);

  void body_changed(Slot slot) { grid_.census.body_changed(slot); }
  /// Call when an agent has been added, removed, teleported or given another radius or mover.
  void reset(Slot slot);
  /// Call when the whole state has been replaced.
  void forget_last_step();
  /// The host moved the agent by `offset` since the last step.
  void note_host_move(Slot slot, Vec2 offset);

  /// `whole_dt` is the length of all substeps together in the first of them, and else zero.
  void index(float whole_dt);
  void follow();
  void avoid();
  void move();

  /// Those who were nearest to the agent at the start of the last step, in order; returns how many.
  std::uint32_t neighbors_of(Slot slot, std::span<Slot, kMaxNeighbors> out) const;
  /// For one that is in the grid.
  void prefetch_neighbors(Slot slot) const {
    const std::uint32_t rank = frame_.ranks[slot];
    prefetch_line(frame_.slots + rank);
    prefetch_line(&frame_.results[rank].contacts);
    prefetch_line(frame_.neighbors + rank);
  }
  /// See WorldAccess::list_neighbors.
  std::uint32_t list_neighbors(const std::int32_t* labels, std::uint32_t chunk,
                               std::span<NeighborList, kRanksPerChunk> out) const;
  /// In the last step. One that is awake and in full detail does so whenever it looks round.
  bool chose_dodge(Slot slot) const;
  struct Nearby {
    Vec2 offset;
    float contact;  ///< The sum of their radii.
  };
  /// Its neighbours as they were before this step's move, which other tasks may be making.
  std::uint32_t nearby_of(Slot slot, std::span<Nearby, kMaxNeighbors> out) const;
  bool is_alone(Slot slot) const {
    Slot neighbors[kMaxNeighbors];
    return neighbors_of(slot, neighbors) == 0;
  }
  /// What keeps the agent from its goal, if anything does.
  Holdup holdup_of(Slot slot) const;

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  std::uint32_t chunk_count() const;
  void measure_host_velocities(SlotRange slots, float dt);
  template <typename Body>
  void for_each_block(const char* name, Phase phase, const Body& body);
  AvoidanceTurns turns_of(std::uint32_t block) const;
  void avoid(std::uint32_t chunk, std::uint32_t worker);
  /// For some ranks of one chunk. It searches now for those who did not in the step.
  void recall_neighbors(std::uint32_t first, std::uint32_t count, SearchResults& found) const;
  std::uint32_t neighbor_ranks(Slot slot, std::span<std::uint32_t, kMaxNeighbors> out) const;
  void separate();
  void move(const Selection& who, std::uint32_t worker);
  /// The work that kSlotsPerGroup agents do once in each CongestionMap::kPeriod.
  void look_round(const Selection& who, Slot first, const BlockResults& results, std::uint32_t worker);
  void map_congestion();

  Core& core_;
  MoveView writes_;
  AgentGrid grid_;
  GroupArrival group_arrival_;
  CrowdFrame frame_{};
  DistantCrowd distant_{core_, writes_, frame_};
  std::span<ContactRecord> contact_records_;  ///< A list for each chunk of ranks.
  std::span<std::uint32_t> candidate_counts_;
  BlockMask due_to_dodge_[kMaxTiers + 1] = {};
  bool has_distant_tier_ = false;
  std::uint32_t indexed_slots_ = 0;
};

}  // namespace throng
