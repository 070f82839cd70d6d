// Pieces that several of the crowd's kernels share.
#pragma once

#include <utility>

#include "crowd/kernels.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

inline constexpr float kTiny = 1e-12F;

template <typename Enum>
inline Mask is(std::span<Enum> column, Slot slot, Enum value) {
  return load_bytes(column.data() + slot) == static_cast<int>(value);
}

inline Vectors load(std::span<float> x, std::span<float> z, Slot slot) {
  return {load(x.data() + slot), load(z.data() + slot)};
}

inline void store(std::span<float> x, std::span<float> z, Slot slot, Vectors value) {
  store(x.data() + slot, value.x);
  store(z.data() + slot, value.z);
}

/// Gathers `value(lane)`. Built in registers: a wide load of narrow stores would stall.
template <typename Value>
inline Ints load_lanes(Value value) {
  return [&]<std::uint32_t... kLane>(std::integer_sequence<std::uint32_t, kLane...>) {
    return Ints(decltype(Ints::raw){static_cast<std::int32_t>(value(kLane))...});
  }
  (std::make_integer_sequence<std::uint32_t, kLanes>());
}

inline Vectors keep(Mask mask, Vectors v) { return {keep(mask, v.x), keep(mask, v.z)}; }
inline Vectors right_of(Vectors v) { return {-v.z, v.x}; }

inline Vectors limited(Vectors v, Floats limit) { return v * min(limit / sqrt(dot(v, v) + kTiny), 1.0F); }

/// The velocities v, or moves, with dot(v, normal) >= offset.
struct HalfPlane {
  Vectors normal;
  Floats offset;
};

inline constexpr float kUnitScale = 32767;

/// A vector of length up to 1 as two 16-bit fractions, in the bits of one float.
inline Floats pack_unit(Vectors unit) {
  return as_floats((to_ints(unit.x * kUnitScale) << 16) | (to_ints(unit.z * kUnitScale) & 0xFFFF));
}

inline Vectors unpack_unit(Floats packed) {
  return Vectors{to_floats(as_ints(packed) >> 16), to_floats((as_ints(packed) << 16) >> 16)} *
         (1 / kUnitScale);
}

/// What an agent's neighbours know of its state of mind.
struct Mood {
  Ints course;        ///< The way it is bound, round a near corner; a full turn is 2^32, so differences wrap.
  Floats held_up;     ///< 0 to 1.
  Floats opposition;  ///< 0 to 1: how much oncoming traffic it, or those ahead of it, meet.
  Mask nears_corner;  ///< It is queueing for a door or a bend, so passing those ahead would gain nothing.
};

inline Floats pack_mood(const Mood& mood) {
  return as_floats((mood.course & ~0xFFFFFF) | (to_ints(mood.held_up * 255.0F) << 16) |
                   select(mood.nears_corner, Ints(0x8000), Ints(0)) |
                   to_ints(mood.opposition * kWholeOpposition));
}

inline Mood unpack_mood(Floats packed) {
  const Ints word = as_ints(packed);
  return {word, to_floats((word >> 16) & 0xFF) * (1.0F / 255),
          to_floats(word & 0x7FFF) * (1 / kWholeOpposition), (word & 0x8000) > 0};
}

/// The moves that stay on the walkable side of a wall.
inline HalfPlane unpack_wall(Floats normal, Floats distance) { return {unpack_unit(normal), -distance}; }

inline Vectors clipped(Vectors v, const HalfPlane& plane) {
  return v + plane.normal * max(plane.offset - dot(v, plane.normal), 0.0F);
}

}  // namespace throng::THRONG_LANES
