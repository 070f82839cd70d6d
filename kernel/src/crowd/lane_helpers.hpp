// Pieces that several of the crowd's kernels share.
#pragma once

#include <type_traits>
#include <utility>

#include "agents/column_lanes.hpp"
#include "base/prefetch.hpp"
#include "crowd/kernels.hpp"

namespace throng::THRONG_LANES {

inline constexpr float kTiny = 1e-12F;

/// Gathers `value(lane)`. Built in registers: a wide load of narrow stores would stall.
template <typename Value>
inline Ints load_lanes(Value value) {
  return [&]<std::uint32_t... kLane>(std::integer_sequence<std::uint32_t, kLane...>) {
    return Ints(decltype(Ints::raw){static_cast<std::int32_t>(value(kLane))...});
  }
  (std::make_integer_sequence<std::uint32_t, kLanes>());
}

/// Cell order is as good as random to a kernel that runs over slots, so it asks for the records of later
/// ones. `slot` may be up to kRanksAhead past those in use.
template <typename Record>
inline void prefetch_by_rank(const CrowdFrame& frame, const Record* records, Slot slot) {
  constexpr bool kMayStraddleLines = 64 % sizeof(Record) != 0;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    const Record* record = records + frame.ranks[slot + lane];
    prefetch_line(record);
    if constexpr (kMayStraddleLines) prefetch_line(reinterpret_cast<const char*>(record + 1) - 1);
  }
}

/// The Neighbors of a set of lanes: a row for each entry, and then one for the count.
struct NeighborRows {
  static constexpr std::uint32_t kPerQuad = 4;
  static_assert(sizeof(Neighbors) == 2 * kPerQuad * sizeof(std::int32_t));
  std::int32_t rows[2 * kPerQuad][kLanes];

  /// These two take at least the first `count` rows. locate(lane) gives a lane's Neighbors.
  template <typename Locate>
  THRONG_ALWAYS_INLINE void load_from(const Locate& locate, std::uint32_t count) {
    for (std::uint32_t row = 0; row < count; row += kPerQuad) {
      const auto [a, b, c, d] = load_quads([&](std::uint32_t lane) { return locate(lane)->entries + row; });
      store(rows[row], as_ints(a));
      store(rows[row + 1], as_ints(b));
      store(rows[row + 2], as_ints(c));
      store(rows[row + 3], as_ints(d));
    }
  }
  template <typename Locate>
  THRONG_ALWAYS_INLINE void store_to(const Locate& locate, std::uint32_t count) const {
    const auto row_at = [&](std::uint32_t row) { return as_floats(load(rows[row])); };
    for (std::uint32_t row = 0; row < count; row += kPerQuad) {
      store_quads([&](std::uint32_t lane) { return locate(lane)->entries + row; },
                  {row_at(row), row_at(row + 1), row_at(row + 2), row_at(row + 3)});
    }
  }
};

/// Of a set of lanes. GCC would send load_lanes() of them through the stack.
THRONG_ALWAYS_INLINE Ints counts_of(const Neighbors* lanes) {
  return as_ints(load_quads([&](std::uint32_t lane) { return lanes[lane].entries + kMaxNeighbors - 2; }).c);
}

/// GCC would copy the whole in halves, which stalls the next load of it.
THRONG_ALWAYS_INLINE void assign(Vectors& to, const Vectors& from) {
  to.x = from.x;
  to.z = from.z;
}

inline Vectors keep(Mask mask, Vectors v) { return {keep(mask, v.x), keep(mask, v.z)}; }
inline Vectors right_of(Vectors v) { return {-v.z, v.x}; }

inline Vectors limited(Vectors v, Floats limit) { return v * min(limit / sqrt(dot(v, v) + kTiny), 1.0F); }

/// The velocities v, or moves, with dot(v, normal) >= offset.
struct HalfPlane {
  Vectors normal;
  Floats offset;
};

/// The upper and the lower 16 bits, each with its sign.
inline Vectors signed_halves(Ints word) { return {to_floats(word >> 16), to_floats((word << 16) >> 16)}; }

/// A vector of length up to 1 as two 16-bit fractions, in the bits of one float.
inline Floats pack_unit(Vectors unit) {
  return as_floats((to_ints(unit.x * kUnitScale) << 16) | (to_ints(unit.z * kUnitScale) & 0xFFFF));
}
inline Vectors unpack_unit(Floats packed) { return signed_halves(as_ints(packed)) * (1 / kUnitScale); }

/// What an agent's neighbours know of it. Packed, from the top bit down, it is 8 bits of course, 7 spare,
/// four flags and 13 bits of opposition.
struct AvoidanceState {
  Ints course;        ///< The way it is bound, round a near corner; a full turn is 2^32, so differences wrap.
  Floats opposition;  ///< 0 to 1: how much oncoming traffic it, or those ahead of it, meet.
  Mask nears_corner;  ///< It is queueing for a door or a bend, where firmness would build an arch.
  Mask asleep, may_coast;
  Mask arrives;  ///< It has a few steps left, which are no stream for others to make room for.
};

inline constexpr std::int32_t kArrivesBit = 0x10000;
inline constexpr std::int32_t kNearsCornerBit = 0x8000;
inline constexpr std::int32_t kAsleepBit = 0x4000;
inline constexpr std::int32_t kMayCoastBit = 0x2000;

inline Floats pack_state(const AvoidanceState& state) {
  return as_floats(
      (state.course & ~0xFFFFFF) | select(state.nears_corner, Ints(kNearsCornerBit), Ints(0)) |
      select(state.asleep, Ints(kAsleepBit), Ints(0)) | select(state.may_coast, Ints(kMayCoastBit), Ints(0)) |
      select(state.arrives, Ints(kArrivesBit), Ints(0)) | to_ints(state.opposition * kWholeOpposition));
}

inline AvoidanceState unpack_state(Floats packed) {
  const Ints word = as_ints(packed);
  return {word,
          to_floats(word & (kMayCoastBit - 1)) * (1 / kWholeOpposition),
          (word & kNearsCornerBit) > 0,
          (word & kAsleepBit) > 0,
          (word & kMayCoastBit) > 0,
          (word & kArrivesBit) > 0};
}

/// The moves that stay on the walkable side of a wall.
inline HalfPlane unpack_wall(Floats normal, Floats distance) { return {unpack_unit(normal), -distance}; }

inline Vectors clipped(Vectors v, const HalfPlane& plane) {
  return v + plane.normal * max(plane.offset - dot(v, plane.normal), 0.0F);
}

inline Mask is_moving(const AgentTable& agents, LaneSet slot) {
  return is(agents.order, slot, Order::move) &
         (is(agents.guidance, slot, Guidance::corner) | is(agents.guidance, slot, Guidance::direct)) &
         is(agents.link_use, slot, LinkUse::none);
}

/// Turned to the right by the angle that has this sine.
inline Vectors veered(Vectors v, Floats sine) { return v * sqrt(1.0F - sine * sine) + right_of(v) * sine; }

/// Those whose stopping distance may end their order well before their corner. progress.cpp has the
/// test that ends it.
inline Mask stops_early(const AgentTable& agents, LaneSet slot, Floats within) {
  return (within > kArrivalOvershoot) &
         (is(agents.guidance, slot, Guidance::direct) | (load(agents.beyond_corner, slot) == 0.0F));
}

inline Floats distance_to_goal(const AgentTable& agents, LaneSet slot, Vectors position) {
  const Vectors offset = load(agents.goal_x, agents.goal_z, slot) - position;
  const Floats rise = load(agents.end_y, slot) - load(agents.y, slot);
  return sqrt(dot(offset, offset) + rise * rise);
}

/// Those who are near enough to the end of their order for progress.cpp to look. `to_corner` is a distance.
THRONG_ALWAYS_INLINE Mask may_have_arrived(const AgentTable& agents, LaneSet slot, Vectors position,
                                           Floats to_corner) {
  const Floats within = load(agents.arrive_within, slot);
  const Mask at_end = to_corner <= min(within, kArrivalOvershoot) + kLeastArrivalRadius;
  if (!any(within > kArrivalOvershoot)) return at_end;
  return at_end | (stops_early(agents, slot, within) &
                   (distance_to_goal(agents, slot, position) <= within + kLeastArrivalRadius));
}

/// `left` metres, or as many as it takes to come within its stopping distance.
THRONG_ALWAYS_INLINE Floats distance_to_stop(const AgentTable& agents, LaneSet slot, Vectors position,
                                             Floats left) {
  const Floats within = load(agents.arrive_within, slot);
  if (!any(within > kArrivalOvershoot)) return left;
  const Floats to_stop = distance_to_goal(agents, slot, position) - (within - kArrivalOvershoot);
  return select(stops_early(agents, slot, within), min(left, to_stop), left);
}

}  // namespace throng::THRONG_LANES
