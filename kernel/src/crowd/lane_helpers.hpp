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

inline constexpr float kNormalScale = 32767;

inline Floats pack_normal(Vectors normal) {
  return as_floats((to_ints(normal.x * kNormalScale) << 16) | (to_ints(normal.z * kNormalScale) & 0xFFFF));
}

/// The moves that stay on the walkable side of a wall.
inline HalfPlane unpack_wall(Floats normal, Floats distance) {
  const Ints packed = as_ints(normal);
  return {Vectors{to_floats(packed >> 16), to_floats((packed << 16) >> 16)} * (1 / kNormalScale), -distance};
}

inline Vectors clipped(Vectors v, const HalfPlane& plane) {
  return v + plane.normal * max(plane.offset - dot(v, plane.normal), 0.0F);
}

/// The part of a dodge or a push that falls to this agent.
inline Floats share_of(Floats give, Floats other_give, Mask one_sided) {
  return give / (give + keep(!one_sided, other_give) + kTiny);
}

}  // namespace throng::THRONG_LANES
