// The operations of lanes_scalar.hpp over NEON. Include simd/lanes.hpp instead.
//
// Not over xsimd: version 8's NEON header alone takes GCC many seconds in each source.
#pragma once

#include <arm_neon.h>

#include <cstdint>
#include <cstring>

namespace throng::neon {

inline constexpr std::uint32_t kLanes = 4;

struct Mask {
  uint32x4_t raw;
};
struct Floats {
  float32x4_t raw;
  Floats() = default;
  Floats(float value) : raw(vdupq_n_f32(value)) {}
  Floats(float32x4_t lanes) : raw(lanes) {}
};
struct Ints {
  int32x4_t raw;
  Ints() = default;
  Ints(std::int32_t value) : raw(vdupq_n_s32(value)) {}
  Ints(int32x4_t lanes) : raw(lanes) {}
};
struct Quad {
  Floats a, b, c, d;
};

inline Ints as_ints(Floats a) { return vreinterpretq_s32_f32(a.raw); }
inline Floats as_floats(Ints a) { return vreinterpretq_f32_s32(a.raw); }

inline Mask operator&(Mask a, Mask b) { return {vandq_u32(a.raw, b.raw)}; }
inline Mask operator|(Mask a, Mask b) { return {vorrq_u32(a.raw, b.raw)}; }
inline Mask operator!(Mask a) { return {vmvnq_u32(a.raw)}; }
inline std::uint32_t bits(Mask mask) {
  static constexpr std::uint32_t kBits[kLanes] = {1, 2, 4, 8};
  return vaddvq_u32(vandq_u32(mask.raw, vld1q_u32(kBits)));
}

inline Floats operator+(Floats a, Floats b) { return vaddq_f32(a.raw, b.raw); }
inline Floats operator-(Floats a, Floats b) { return vsubq_f32(a.raw, b.raw); }
inline Floats operator*(Floats a, Floats b) { return vmulq_f32(a.raw, b.raw); }
inline Floats operator/(Floats a, Floats b) { return vdivq_f32(a.raw, b.raw); }
inline Floats operator-(Floats a) { return vnegq_f32(a.raw); }
inline Mask operator<(Floats a, Floats b) { return {vcltq_f32(a.raw, b.raw)}; }
inline Mask operator<=(Floats a, Floats b) { return {vcleq_f32(a.raw, b.raw)}; }
inline Mask operator>(Floats a, Floats b) { return b < a; }
inline Mask operator>=(Floats a, Floats b) { return b <= a; }
inline Mask operator==(Floats a, Floats b) { return {vceqq_f32(a.raw, b.raw)}; }
inline Floats select(Mask mask, Floats yes, Floats no) { return vbslq_f32(mask.raw, yes.raw, no.raw); }
inline Floats keep(Mask mask, Floats value) {
  return vreinterpretq_f32_u32(vandq_u32(mask.raw, vreinterpretq_u32_f32(value.raw)));
}
inline Floats abs(Floats a) { return vabsq_f32(a.raw); }
inline Floats sqrt(Floats a) { return vsqrtq_f32(a.raw); }
// NEON's own minimum and maximum treat NaN and signed zeros otherwise than x86's.
inline Floats min(Floats a, Floats b) { return select(a < b, a, b); }
inline Floats max(Floats a, Floats b) { return select(a > b, a, b); }

// Unsigned, because GCC takes the signed intrinsics for C++ arithmetic, which must not overflow.
inline uint32x4_t wrapping(Ints a) { return vreinterpretq_u32_s32(a.raw); }
inline Ints operator+(Ints a, Ints b) { return vreinterpretq_s32_u32(vaddq_u32(wrapping(a), wrapping(b))); }
inline Ints operator-(Ints a, Ints b) { return vreinterpretq_s32_u32(vsubq_u32(wrapping(a), wrapping(b))); }
inline Ints operator*(Ints a, Ints b) { return vreinterpretq_s32_u32(vmulq_u32(wrapping(a), wrapping(b))); }
inline Ints operator&(Ints a, Ints b) { return vandq_s32(a.raw, b.raw); }
inline Ints operator|(Ints a, Ints b) { return vorrq_s32(a.raw, b.raw); }
inline Ints operator^(Ints a, Ints b) { return veorq_s32(a.raw, b.raw); }
inline Ints operator<<(Ints a, int count) { return vshlq_s32(a.raw, vdupq_n_s32(count)); }
inline Ints operator>>(Ints a, int count) { return vshlq_s32(a.raw, vdupq_n_s32(-count)); }
inline Mask operator>(Ints a, Ints b) { return {vcgtq_s32(a.raw, b.raw)}; }
inline Mask operator<(Ints a, Ints b) { return b > a; }
inline Mask operator==(Ints a, Ints b) { return {vceqq_s32(a.raw, b.raw)}; }
inline Ints select(Mask mask, Ints yes, Ints no) { return vbslq_s32(mask.raw, yes.raw, no.raw); }
inline Ints min(Ints a, Ints b) { return vminq_s32(a.raw, b.raw); }
inline Ints max(Ints a, Ints b) { return vmaxq_s32(a.raw, b.raw); }
inline Ints to_ints(Floats a) { return vcvtq_s32_f32(a.raw); }
inline Ints distance_squared(Ints a, Ints b) {
  const int16x8_t apart = vsubq_s16(vreinterpretq_s16_s32(a.raw), vreinterpretq_s16_s32(b.raw));
  return vpaddq_s32(vmull_s16(vget_low_s16(apart), vget_low_s16(apart)), vmull_high_s16(apart, apart));
}
inline Ints shifted_up(Ints before, Ints values) { return vextq_s32(before.raw, values.raw, 3); }
inline Floats to_floats(Ints a) { return vcvtq_f32_s32(a.raw); }

// Through memcpy, as records of mixed fields are loaded and stored as floats.
template <typename Lanes>
inline Lanes load_lanes(const void* from) {
  Lanes lanes;
  std::memcpy(&lanes.raw, from, sizeof lanes.raw);
  return lanes;
}
inline Floats load(const float* from) { return load_lanes<Floats>(from); }
inline Ints load(const std::int32_t* from) { return load_lanes<Ints>(from); }
inline Ints load(const std::uint32_t* from) { return load_lanes<Ints>(from); }
inline void store(float* to, Floats value) { std::memcpy(to, &value.raw, sizeof value.raw); }
inline void store(std::int32_t* to, Ints value) { std::memcpy(to, &value.raw, sizeof value.raw); }
inline void store(std::uint32_t* to, Ints value) { std::memcpy(to, &value.raw, sizeof value.raw); }
inline Ints load_bytes(const void* from) {
  std::uint32_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(word)))));
}

inline Quad transposed(const Quad& q) {
  const float32x4x2_t ac = vzipq_f32(q.a.raw, q.c.raw);
  const float32x4x2_t bd = vzipq_f32(q.b.raw, q.d.raw);
  const float32x4x2_t low = vzipq_f32(ac.val[0], bd.val[0]);
  const float32x4x2_t high = vzipq_f32(ac.val[1], bd.val[1]);
  return {low.val[0], low.val[1], high.val[0], high.val[1]};
}

template <typename Locate>
inline Quad load_quads(Locate record) {
  const auto row = [&](std::uint32_t lane) { return load_lanes<Floats>(record(lane)); };
  return transposed({row(0), row(1), row(2), row(3)});
}

template <typename Locate>
inline void store_quads(Locate record, const Quad& quad) {
  const Quad rows = transposed(quad);
  store(reinterpret_cast<float*>(record(0)), rows.a);
  store(reinterpret_cast<float*>(record(1)), rows.b);
  store(reinterpret_cast<float*>(record(2)), rows.c);
  store(reinterpret_cast<float*>(record(3)), rows.d);
}

}  // namespace throng::neon
