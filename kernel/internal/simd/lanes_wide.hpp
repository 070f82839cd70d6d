// The operations of lanes_scalar.hpp over xsimd, for x86. Include simd/lanes.hpp instead.
//
// Intrinsics stand in where xsimd's result depends on its version or the CPU (min, max), and where
// version 8 has no such operation (mask bits, transposes).
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <xsimd/xsimd.hpp>

namespace throng::THRONG_LANES {

#if defined(THRONG_LANES_AVX2)
using Arch = xsimd::avx2;
#else
using Arch = xsimd::sse2;
#endif

using FloatBatch = xsimd::batch<float, Arch>;
using IntBatch = xsimd::batch<std::int32_t, Arch>;
inline constexpr std::uint32_t kLanes = FloatBatch::size;

struct Mask {
  xsimd::batch_bool<float, Arch> raw;
};
struct Floats {
  FloatBatch raw;
  Floats() = default;
  Floats(float value) : raw(value) {}
  Floats(const FloatBatch& batch) : raw(batch) {}
};
struct Ints {
  IntBatch raw;
  Ints() = default;
  Ints(std::int32_t value) : raw(value) {}
  Ints(const IntBatch& batch) : raw(batch) {}
};
struct Quad {
  Floats a, b, c, d;
};

template <typename To, typename From>
inline To same_bits(const From& from) {
  return To(std::bit_cast<typename To::register_type>(from.data));
}
inline Ints as_ints(Floats a) { return same_bits<IntBatch>(a.raw); }
inline Floats as_floats(Ints a) { return same_bits<FloatBatch>(a.raw); }
inline Mask as_mask(const xsimd::batch_bool<std::int32_t, Arch>& mask) {
  return {same_bits<xsimd::batch_bool<float, Arch>>(mask)};
}

inline Mask operator&(Mask a, Mask b) { return {a.raw & b.raw}; }
inline Mask operator|(Mask a, Mask b) { return {a.raw | b.raw}; }
inline Mask operator!(Mask a) { return {~a.raw}; }

inline Floats operator+(Floats a, Floats b) { return a.raw + b.raw; }
inline Floats operator-(Floats a, Floats b) { return a.raw - b.raw; }
inline Floats operator*(Floats a, Floats b) { return a.raw * b.raw; }
inline Floats operator-(Floats a) { return a.raw ^ FloatBatch(-0.0F); }
inline Mask operator<(Floats a, Floats b) { return {a.raw < b.raw}; }
inline Mask operator<=(Floats a, Floats b) { return {a.raw <= b.raw}; }
inline Mask operator>(Floats a, Floats b) { return b < a; }
inline Mask operator>=(Floats a, Floats b) { return b <= a; }
inline Mask operator==(Floats a, Floats b) { return {a.raw == b.raw}; }
inline Floats select(Mask mask, Floats yes, Floats no) { return xsimd::select(mask.raw, yes.raw, no.raw); }
inline Floats keep(Mask mask, Floats value) { return same_bits<FloatBatch>(mask.raw) & value.raw; }
inline Floats abs(Floats a) { return xsimd::abs(a.raw); }

inline Ints operator+(Ints a, Ints b) { return a.raw + b.raw; }
inline Ints operator-(Ints a, Ints b) { return a.raw - b.raw; }
inline Ints operator&(Ints a, Ints b) { return a.raw & b.raw; }
inline Ints operator|(Ints a, Ints b) { return a.raw | b.raw; }
inline Ints operator^(Ints a, Ints b) { return a.raw ^ b.raw; }
inline Ints operator<<(Ints a, int count) { return a.raw << count; }
inline Ints operator>>(Ints a, int count) { return a.raw >> count; }
inline Mask operator>(Ints a, Ints b) { return as_mask(a.raw > b.raw); }
inline Mask operator<(Ints a, Ints b) { return b > a; }
inline Mask operator==(Ints a, Ints b) { return as_mask(a.raw == b.raw); }
inline Ints select(Mask mask, Ints yes, Ints no) {
  return as_ints(select(mask, as_floats(yes), as_floats(no)));
}
inline Ints min(Ints a, Ints b) { return xsimd::min(a.raw, b.raw); }
inline Ints max(Ints a, Ints b) { return xsimd::max(a.raw, b.raw); }
inline Ints to_ints(Floats a) { return xsimd::to_int(a.raw); }
inline Floats to_floats(Ints a) { return xsimd::to_float(a.raw); }

inline Floats load(const float* from) { return FloatBatch::load_unaligned(from); }
inline Ints load(const std::int32_t* from) { return IntBatch::load_unaligned(from); }
inline Ints load(const std::uint32_t* from) { return load(reinterpret_cast<const std::int32_t*>(from)); }
inline void store(float* to, Floats value) { value.raw.store_unaligned(to); }
inline void store(std::int32_t* to, Ints value) { value.raw.store_unaligned(to); }
inline void store(std::uint32_t* to, Ints value) { store(reinterpret_cast<std::int32_t*>(to), value); }

inline Floats operator/(Floats a, Floats b) { return a.raw / b.raw; }
inline Floats sqrt(Floats a) { return xsimd::sqrt(a.raw); }
inline Quad transposed(const Quad& q) {  // Within each 16 bytes.
#if defined(THRONG_LANES_AVX2)
  const auto low = [](Floats a, Floats b) -> Floats { return FloatBatch(_mm256_unpacklo_ps(a.raw, b.raw)); };
  const auto high = [](Floats a, Floats b) -> Floats { return FloatBatch(_mm256_unpackhi_ps(a.raw, b.raw)); };
#else
  const auto low = [](Floats a, Floats b) -> Floats { return FloatBatch(_mm_unpacklo_ps(a.raw, b.raw)); };
  const auto high = [](Floats a, Floats b) -> Floats { return FloatBatch(_mm_unpackhi_ps(a.raw, b.raw)); };
#endif
  const Quad half = {low(q.a, q.c), low(q.b, q.d), high(q.a, q.c), high(q.b, q.d)};
  return {low(half.a, half.b), high(half.a, half.b), low(half.c, half.d), high(half.c, half.d)};
}

#if defined(THRONG_LANES_SSE2)

inline std::uint32_t bits(Mask mask) { return static_cast<std::uint32_t>(_mm_movemask_ps(mask.raw)); }
inline Floats min(Floats a, Floats b) { return FloatBatch(_mm_min_ps(a.raw, b.raw)); }
inline Floats max(Floats a, Floats b) { return FloatBatch(_mm_max_ps(a.raw, b.raw)); }
inline Ints operator*(Ints a, Ints b) {
  const __m128i even = _mm_mul_epu32(a.raw, b.raw);
  const __m128i odd = _mm_mul_epu32(_mm_srli_si128(a.raw, 4), _mm_srli_si128(b.raw, 4));
  return IntBatch(_mm_unpacklo_epi32(_mm_shuffle_epi32(even, 8), _mm_shuffle_epi32(odd, 8)));
}
inline Ints distance_squared(Ints a, Ints b) {
  const __m128i apart = _mm_sub_epi16(a.raw, b.raw);
  return IntBatch(_mm_madd_epi16(apart, apart));
}
inline Ints shifted_up(Ints before, Ints values) {
  return IntBatch(_mm_or_si128(_mm_slli_si128(values.raw, 4), _mm_srli_si128(before.raw, 12)));
}
inline Ints load_bytes(const void* from) {
  std::int32_t word = 0;
  std::memcpy(&word, from, sizeof word);
  const __m128i zero = _mm_setzero_si128();
  return IntBatch(_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(word), zero), zero));
}

#endif

#if defined(THRONG_LANES_AVX2)

inline std::uint32_t bits(Mask mask) { return static_cast<std::uint32_t>(_mm256_movemask_ps(mask.raw)); }
inline Floats min(Floats a, Floats b) { return FloatBatch(_mm256_min_ps(a.raw, b.raw)); }
inline Floats max(Floats a, Floats b) { return FloatBatch(_mm256_max_ps(a.raw, b.raw)); }
inline Ints operator*(Ints a, Ints b) { return a.raw * b.raw; }
inline Ints distance_squared(Ints a, Ints b) {
  const __m256i apart = _mm256_sub_epi16(a.raw, b.raw);
  return IntBatch(_mm256_madd_epi16(apart, apart));
}
inline Ints shifted_up(Ints before, Ints values) {
  return IntBatch(
      _mm256_alignr_epi8(values.raw, _mm256_permute2x128_si256(before.raw, values.raw, 0x21), 12));
}
inline Ints load_bytes(const void* from) {
  return IntBatch(_mm256_cvtepu8_epi32(_mm_loadl_epi64(static_cast<const __m128i*>(from))));
}

inline Ints permuted(Ints values, Ints lanes) {
  return IntBatch(_mm256_permutevar8x32_epi32(values.raw, lanes.raw));
}

template <typename Locate>
inline Floats load_row(Locate record, std::uint32_t lane) {
  return FloatBatch(_mm256_loadu2_m128(reinterpret_cast<const float*>(record(lane + 4)),
                                       reinterpret_cast<const float*>(record(lane))));
}
template <typename Locate>
inline void store_row(Locate record, std::uint32_t lane, Floats row) {
  _mm256_storeu2_m128(reinterpret_cast<float*>(record(lane + 4)), reinterpret_cast<float*>(record(lane)),
                      row.raw);
}

#else

template <typename Locate>
inline Floats load_row(Locate record, std::uint32_t lane) {
  return load(reinterpret_cast<const float*>(record(lane)));
}
template <typename Locate>
inline void store_row(Locate record, std::uint32_t lane, Floats row) {
  store(reinterpret_cast<float*>(record(lane)), row);
}

#endif

template <typename Locate>
inline Quad load_quads(Locate record) {
  return transposed({load_row(record, 0), load_row(record, 1), load_row(record, 2), load_row(record, 3)});
}

template <typename Locate>
inline void store_quads(Locate record, const Quad& quad) {
  const Quad rows = transposed(quad);
  store_row(record, 0, rows.a);
  store_row(record, 1, rows.b);
  store_row(record, 2, rows.c);
  store_row(record, 3, rows.d);
}

}  // namespace throng::THRONG_LANES
