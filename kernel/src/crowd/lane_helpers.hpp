// Pieces that several of the crowd's kernels share.
#pragma once

#include <bit>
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
#if defined(THRONG_LANES_AVX512)
    return Ints(_mm512_set_epi32(static_cast<std::int32_t>(value(kLanes - 1 - kLane))...));
#else
    return Ints(decltype(Ints::raw){static_cast<std::int32_t>(value(kLane))...});
#endif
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

inline Ints keep(Mask mask, Ints value) { return as_ints(keep(mask, as_floats(value))); }

/// Records by rank, one for each lane.
template <typename Record>
class ByRank {
 public:
  THRONG_ALWAYS_INLINE ByRank(Record* all, Ints ranks) : all_(all) {
    // Offsets in bytes take one instruction for all lanes, instead of two for each.
    if constexpr (std::has_single_bit(sizeof(Record))) {
      store(offsets_, ranks << std::countr_zero(sizeof(Record)));
    } else {
      store(offsets_, ranks * static_cast<int>(sizeof(Record)));
    }
  }
  THRONG_ALWAYS_INLINE Record* operator()(std::uint32_t lane) const {
    using Byte = std::conditional_t<std::is_const_v<Record>, const char, char>;
    return reinterpret_cast<Record*>(reinterpret_cast<Byte*>(all_) + offsets_[lane]);
  }

 private:
  Record* all_;
  std::uint32_t offsets_[kLanes];
};

// Each takes agent_of(lane), which points to an AvoidanceAgent.
template <typename Locate>
THRONG_ALWAYS_INLINE Place<Floats> place_of(const Locate& agent_of) {
  return load_records<Place>([&](std::uint32_t lane) { return agent_of(lane)->place(); });
}
template <typename Locate>
THRONG_ALWAYS_INLINE Motion<Floats> motion_of(const Locate& agent_of) {
  return load_records<Motion>([&](std::uint32_t lane) { return agent_of(lane)->motion(); });
}
template <typename Locate>
THRONG_ALWAYS_INLINE Intent<Floats> intent_of(const Locate& agent_of) {
  return load_records<Intent>([&](std::uint32_t lane) { return agent_of(lane)->intent(); });
}
template <typename Locate>
THRONG_ALWAYS_INLINE Effort<Floats> effort_of(const Locate& agent_of) {
  return load_records<Effort>([&](std::uint32_t lane) { return agent_of(lane)->effort(); });
}
template <typename Locate>
THRONG_ALWAYS_INLINE MotionLimits<Floats> limits_of(const Locate& agent_of) {
  return load_records<MotionLimits>([&](std::uint32_t lane) { return agent_of(lane)->limits(); });
}

inline Ints ranks_at(const RankList& list, std::uint32_t index) {
  return load(list.entries + index) & Neighbors::kRankMask;
}
inline Ints place_in_chunk(Ints ranks) { return ranks & static_cast<int>(kRanksPerChunk - 1); }

THRONG_ALWAYS_INLINE void append(RankList& list, Mask chosen, Ints entries) {
  list.count += store_where(list.entries + list.count, bits(chosen), entries);
}

/// The Neighbors of a set of lanes: a row for each entry.
struct NeighborRows {
  static constexpr std::uint32_t kPerQuad = 4;
  static_assert(sizeof(Neighbors) == 2 * kPerQuad * sizeof(std::int32_t));
  std::int32_t rows[2 * kPerQuad][kLanes];

  /// It takes at least the first `count` rows. locate(lane) gives a lane's Neighbors.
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

  THRONG_ALWAYS_INLINE Ints count_below(Ints limit) const {
    Ints count = 0;
    THRONG_UNROLL(8)
    for (std::uint32_t row = 0; row < kMaxNeighbors; ++row)
      count = count - keep(load(rows[row]) < limit, Ints(-1));
    return count;
  }
};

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

/// What an agent's neighbours know of it. Packed, from the top bit down, it is 8 bits of course, some flags
/// and 13 bits of opposition.
struct AvoidanceState {
  Ints course;        ///< The way it is bound, round a near corner; a full turn is 2^32, so differences wrap.
  Floats opposition;  ///< 0 to 1: how much oncoming traffic it, or those ahead of it, meet.
  Mask nears_corner;  ///< It is queueing for a door or a bend, where firmness would build an arch.
  Mask arrives;       ///< It has a few steps left, which are no stream for others to make room for.
};

inline constexpr std::int32_t kOppositionBits = 0x1FFF;
inline constexpr std::int32_t kNearsCornerBit = 1 << 13, kArrivesBit = 1 << 14;
/// It has had nowhere to go for a while, and is still. It sleeps if all its neighbours are too.
inline constexpr std::int32_t kSettledBit = 1 << 15;
// The rest are for the agent's own avoidance.
inline constexpr std::int32_t kDodgesBit = 1 << 16;   ///< It chooses a dodge in this step.
inline constexpr std::int32_t kPressedBit = 1 << 17;  ///< It does so in every step.
inline constexpr std::int32_t kSeeksContactsBit =
    1 << 18;  ///< It holds its dodge, and looks only for contacts.
inline constexpr std::int32_t kInPileBit = 1 << 19, kInLaneBit = 1 << 20;

inline Mask has(Floats packed_state, std::int32_t flag) { return (as_ints(packed_state) & flag) == flag; }

inline Ints pack_state(const AvoidanceState& state) {
  return (state.course & ~0xFFFFFF) | keep(state.nears_corner, Ints(kNearsCornerBit)) |
         keep(state.arrives, Ints(kArrivesBit)) | to_ints(state.opposition * kWholeOpposition);
}

inline AvoidanceState unpack_state(Floats packed) {
  const Ints word = as_ints(packed);
  return {word, to_floats(word & kOppositionBits) * (1 / kWholeOpposition), has(packed, kNearsCornerBit),
          has(packed, kArrivesBit)};
}

inline Floats pack_distances(Floats first, Floats second) {
  return as_floats((as_ints(first) & ~0xFFFF) | (as_ints(second) >> 16));
}

/// The moves that stay on the walkable side of each wall.
inline HalfPlane first_wall(Floats normal, Floats distances) {
  return {unpack_unit(normal), -as_floats(as_ints(distances) & ~0xFFFF)};
}
inline HalfPlane second_wall(Floats normal, Floats distances) {
  return {unpack_unit(normal), -as_floats(as_ints(distances) << 16)};
}

inline Vectors clipped(Vectors v, const HalfPlane& plane) {
  return v + plane.normal * max(plane.offset - dot(v, plane.normal), 0.0F);
}

inline Mask is_moving(const AgentTable& agents, LaneSet slot) {
  return is(agents.order, slot, Order::move) &
         (is(agents.guidance, slot, Guidance::corner) | is(agents.guidance, slot.again(), Guidance::direct)) &
         is(agents.link_use, slot, LinkUse::none);
}

/// Those with only a few steps left to their goal.
inline Mask is_near_goal(const AgentTable& agents, Slot slot, Vectors to_corner) {
  const Floats last_steps = load(agents.radius, slot) * kNearGoal;
  return (load(agents.beyond_corner, slot) == 0.0F) & (dot(to_corner, to_corner) < last_steps * last_steps);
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
