#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "agents/selection.hpp"
#include "base/arena.hpp"
#include "base/bits.hpp"
#include "base/math.hpp"
#include "base/prefetch.hpp"
#include "base/stream.hpp"

namespace throng {

/// Where the agents of one block would move to, by slot % kBlockSize.
struct alignas(64) Targets {
  float x[kBlockSize], z[kBlockSize];
};

/// The columns that all phases share. Every column has `capacity` entries, a multiple of kSlotsPerGroup.
/// An agent keeps its slot for life. An empty slot holds zeros, so that SIMD code can run over it.
struct AgentTable : BodyColumns,
                    OrderColumns,
                    ProgressColumns,
                    GuidanceColumns,
                    PositionColumns,
                    MotionColumns {
  AgentTable(Arena& arena, std::uint32_t limit);

  std::uint32_t max_agents;
  std::uint32_t capacity;

  /// Slots from here on are empty. Not a multiple of anything.
  THRONG_ALWAYS_INLINE std::uint32_t slot_count() const { return tally_.data()->slot_count; }
  std::uint32_t count() const { return tally_[0].count; }
  std::uint32_t block_count() const { return (slot_count() + kBlockSize - 1) / kBlockSize; }
  SlotRange block(std::uint32_t index) const {
    assert(index < block_count());
    return {index * kBlockSize, std::min((index + 1) * kBlockSize, (slot_count() + 7) / 8 * 8)};
  }

  /// The least part of the block that holds all its agents who are awake. It may be empty.
  SlotRange active(std::uint32_t index) const;
  THRONG_ALWAYS_INLINE BlockMask alive_in(std::uint32_t block) const { return mask_of(alive_.data(), block); }
  BlockMask awake_in(std::uint32_t block) const { return mask_of(awake_.data(), block); }
  /// A bit for each of 64 slots, from a multiple of 64, that has an agent; or one who is not dormant.
  std::uint64_t alive_from(Slot first) const { return alive_[first / 64]; }
  THRONG_ALWAYS_INLINE std::uint64_t awake_from(Slot first) const { return awake_.data()[first / 64]; }
  template <typename Visit>
  void for_each_alive(const Visit& visit) const {
    for (Slot first = 0; first < slot_count(); first += 64) {
      for (const std::uint32_t place : SetBits(alive_from(first))) visit(first + place);
    }
  }
  /// For the task that has its block.
  void set_awake(Slot slot, bool awake);

  bool alive(Slot slot) const { return id[slot].generation != 0; }
  bool contains(AgentId agent) const { return agent && agent.index < max_agents && id[agent.index] == agent; }
  /// A stale_handle failure unless contains(agent).
  Status check(AgentId agent) const;

  Vec3 goal(Slot slot) const { return {goal_x[slot], goal_y[slot], goal_z[slot]}; }
  bool is_guided(Slot slot) const { return guidance[slot] != Guidance::none; }
  /// How much crowds count for it: not at all if it walks through its own kind.
  float crowd_weight(Slot slot) const {
    return (layer_bits[slot] >> 16 & layer_bits[slot]) != 0 ? congestion_weight[slot] : 0;
  }
  Vec2 corner(Slot slot) const { return {corner_x[slot], corner_z[slot]}; }
  Vec2 velocity(Slot slot) const { return {velocity_x[slot], velocity_z[slot]}; }
  Vec2 facing(Slot slot) const { return {facing_x[slot], facing_z[slot]}; }
  AgentColumns columns() const;
  Body body(Slot slot) const;
  void set_body(Slot slot, const Body& body);
  /// The status of one that has no order.
  AgentStatus resting_status(Slot slot) const;

  /// The one that add() will take, unless the table is full.
  Slot next_slot() const { return tally_[0].first_empty; }
  /// Into the lowest empty slot.
  AgentId add(const AgentDef& def);
  void remove(Slot slot);

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  struct Tally {
    std::uint32_t count, slot_count, first_empty;
  };
  template <typename Table, typename Visit>
  static void for_each_column(Table& table, const Visit& visit);
  template <typename Table, typename Visit>
  static void for_each_traffic_column(Table& table, const Visit& visit);
  bool is_sound(Slot slot) const;
  THRONG_ALWAYS_INLINE static BlockMask mask_of(const std::uint64_t* bits, std::size_t block) {
    const std::uint64_t* words = &bits[block * BlockMask::kWords];
    return {words[0], words[1], words[2], words[3]};
  }

  std::span<Tally> tally_;
  std::span<std::uint64_t> alive_, awake_;
  std::span<std::uint32_t> generation_;  ///< Of the last agent in each slot.
};

/// Fails with the name of the first field that is out of its range.
Status validate(const Body& body);
Status validate(const MoveOptions& options);
Status validate_congestion_weight(float weight);
/// `what` names the value in the message, such as "position".
Status validate(Vec3 point, const char* what);

}  // namespace throng
