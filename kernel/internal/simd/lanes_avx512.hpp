// The operations of lanes_scalar.hpp for AVX-512. Include simd/lanes.hpp instead.
//
// It does without xsimd, whose version 8 lacks most of what makes this set fast: masks as bits, and
// compression.
#pragma once

#include <immintrin.h>

#include <bit>
#include <cstdint>

namespace throng::avx512 {

inline constexpr std::uint32_t kLanes = 16;

struct Mask {
  __mmask16 raw;
};
struct Floats {
  __m512 raw;
  Floats() = default;
  Floats(float value) : raw(_mm512_set1_ps(value)) {}
  Floats(__m512 lanes) : raw(lanes) {}
};
struct Ints {
  __m512i raw;
  Ints() = default;
  Ints(std::int32_t value) : raw(_mm512_set1_epi32(value)) {}
  Ints(__m512i lanes) : raw(lanes) {}
};
struct Quad {
  Floats a, b, c, d;
};

inline Ints as_ints(Floats a) { return _mm512_castps_si512(a.raw); }
inline Floats as_floats(Ints a) { return _mm512_castsi512_ps(a.raw); }

inline Mask operator&(Mask a, Mask b) { return {_kand_mask16(a.raw, b.raw)}; }
inline Mask operator|(Mask a, Mask b) { return {_kor_mask16(a.raw, b.raw)}; }
inline Mask operator!(Mask a) { return {_knot_mask16(a.raw)}; }
inline std::uint32_t bits(Mask mask) { return mask.raw; }
inline Mask mask_from_bits(std::uint32_t set) { return {static_cast<__mmask16>(set)}; }

inline Floats operator+(Floats a, Floats b) { return _mm512_add_ps(a.raw, b.raw); }
inline Floats operator-(Floats a, Floats b) { return _mm512_sub_ps(a.raw, b.raw); }
inline Floats operator*(Floats a, Floats b) { return _mm512_mul_ps(a.raw, b.raw); }
inline Floats operator/(Floats a, Floats b) { return _mm512_div_ps(a.raw, b.raw); }
inline Floats operator-(Floats a) { return _mm512_xor_ps(a.raw, _mm512_set1_ps(-0.0F)); }
inline Mask operator<(Floats a, Floats b) { return {_mm512_cmp_ps_mask(a.raw, b.raw, _CMP_LT_OQ)}; }
inline Mask operator<=(Floats a, Floats b) { return {_mm512_cmp_ps_mask(a.raw, b.raw, _CMP_LE_OQ)}; }
inline Mask operator>(Floats a, Floats b) { return b < a; }
inline Mask operator>=(Floats a, Floats b) { return b <= a; }
inline Mask operator==(Floats a, Floats b) { return {_mm512_cmp_ps_mask(a.raw, b.raw, _CMP_EQ_OQ)}; }
inline Floats select(Mask mask, Floats yes, Floats no) {
  return _mm512_mask_mov_ps(no.raw, mask.raw, yes.raw);
}
inline Floats keep(Mask mask, Floats value) { return _mm512_maskz_mov_ps(mask.raw, value.raw); }
inline Floats min(Floats a, Floats b) { return _mm512_min_ps(a.raw, b.raw); }
inline Floats max(Floats a, Floats b) { return _mm512_max_ps(a.raw, b.raw); }
inline Floats abs(Floats a) { return _mm512_abs_ps(a.raw); }
inline Floats sqrt(Floats a) { return _mm512_sqrt_ps(a.raw); }

inline Ints operator+(Ints a, Ints b) { return _mm512_add_epi32(a.raw, b.raw); }
inline Ints operator-(Ints a, Ints b) { return _mm512_sub_epi32(a.raw, b.raw); }
inline Ints operator*(Ints a, Ints b) { return _mm512_mullo_epi32(a.raw, b.raw); }
inline Ints operator&(Ints a, Ints b) { return _mm512_and_epi32(a.raw, b.raw); }
inline Ints operator|(Ints a, Ints b) { return _mm512_or_epi32(a.raw, b.raw); }
inline Ints operator^(Ints a, Ints b) { return _mm512_xor_epi32(a.raw, b.raw); }
inline Ints operator<<(Ints a, int count) { return _mm512_slli_epi32(a.raw, count); }
inline Ints operator>>(Ints a, int count) { return _mm512_srai_epi32(a.raw, count); }
inline Mask operator>(Ints a, Ints b) { return {_mm512_cmpgt_epi32_mask(a.raw, b.raw)}; }
inline Mask operator<(Ints a, Ints b) { return b > a; }
inline Mask operator==(Ints a, Ints b) { return {_mm512_cmpeq_epi32_mask(a.raw, b.raw)}; }
inline Ints select(Mask mask, Ints yes, Ints no) { return _mm512_mask_mov_epi32(no.raw, mask.raw, yes.raw); }
inline Ints min(Ints a, Ints b) { return _mm512_min_epi32(a.raw, b.raw); }
inline Ints max(Ints a, Ints b) { return _mm512_max_epi32(a.raw, b.raw); }
inline Ints to_ints(Floats a) { return _mm512_cvttps_epi32(a.raw); }
inline Floats to_floats(Ints a) { return _mm512_cvtepi32_ps(a.raw); }
inline Ints distance_squared(Ints a, Ints b) {
  const __m512i apart = _mm512_sub_epi16(a.raw, b.raw);
  return _mm512_madd_epi16(apart, apart);
}
/// The lanes whose bits are set, and then any. The form that gives zeros waits for its last result on Zen 4
/// and 5.
inline Ints compressed(std::uint32_t set, Ints values) {
  return _mm512_mask_compress_epi32(values.raw, static_cast<__mmask16>(set), values.raw);
}

inline Floats load(const float* from) { return _mm512_loadu_ps(from); }
inline Ints load(const std::int32_t* from) { return _mm512_loadu_si512(from); }
inline Ints load(const std::uint32_t* from) { return _mm512_loadu_si512(from); }
inline Ints load_bytes(const void* from) {
  return _mm512_cvtepu8_epi32(_mm_loadu_si128(static_cast<const __m128i*>(from)));
}
inline void store(float* to, Floats value) { _mm512_storeu_ps(to, value.raw); }
inline void store(std::int32_t* to, Ints value) { _mm512_storeu_si512(to, value.raw); }
inline void store(std::uint32_t* to, Ints value) { _mm512_storeu_si512(to, value.raw); }

inline Quad transposed(const Quad& q) {  // Within each 16 bytes.
  const auto low = [](Floats a, Floats b) -> Floats { return _mm512_unpacklo_ps(a.raw, b.raw); };
  const auto high = [](Floats a, Floats b) -> Floats { return _mm512_unpackhi_ps(a.raw, b.raw); };
  const Quad half = {low(q.a, q.c), low(q.b, q.d), high(q.a, q.c), high(q.b, q.d)};
  return {low(half.a, half.b), high(half.a, half.b), low(half.c, half.d), high(half.c, half.d)};
}

template <typename Locate>
THRONG_ALWAYS_INLINE Floats load_row(const Locate& record, std::uint32_t lane) {
  const auto at = [&](std::uint32_t each) THRONG_INLINE_LAMBDA {
    return _mm_loadu_ps(reinterpret_cast<const float*>(record(each)));
  };
  const __m512 two = _mm512_insertf32x4(_mm512_castps128_ps512(at(lane)), at(lane + 4), 1);
  return _mm512_insertf32x4(_mm512_insertf32x4(two, at(lane + 8), 2), at(lane + 12), 3);
}
template <typename Locate>
THRONG_ALWAYS_INLINE void store_row(const Locate& record, std::uint32_t lane, Floats row) {
  _mm_storeu_ps(reinterpret_cast<float*>(record(lane)), _mm512_castps512_ps128(row.raw));
  _mm_storeu_ps(reinterpret_cast<float*>(record(lane + 4)), _mm512_extractf32x4_ps(row.raw, 1));
  _mm_storeu_ps(reinterpret_cast<float*>(record(lane + 8)), _mm512_extractf32x4_ps(row.raw, 2));
  _mm_storeu_ps(reinterpret_cast<float*>(record(lane + 12)), _mm512_extractf32x4_ps(row.raw, 3));
}

template <typename Locate>
THRONG_ALWAYS_INLINE Quad load_quads(const Locate& record) {
  return transposed({load_row(record, 0), load_row(record, 1), load_row(record, 2), load_row(record, 3)});
}

template <typename Locate>
THRONG_ALWAYS_INLINE void store_quads(const Locate& record, const Quad& quad) {
  const Quad rows = transposed(quad);
  store_row(record, 0, rows.a);
  store_row(record, 1, rows.b);
  store_row(record, 2, rows.c);
  store_row(record, 3, rows.d);
}

/// Calls put(lane, line) with each lane's words of the four quads. It takes half the instructions of four
/// store_quads, and a quarter of the stores.
template <typename Put>
THRONG_ALWAYS_INLINE void for_each_line(const Quad (&quads)[4], const Put& put) {
  const Quad rows[] = {transposed(quads[0]), transposed(quads[1]), transposed(quads[2]),
                       transposed(quads[3])};
  const auto even = [](Floats a, Floats b) -> Floats { return _mm512_shuffle_f32x4(a.raw, b.raw, 0x88); };
  const auto odd = [](Floats a, Floats b) -> Floats { return _mm512_shuffle_f32x4(a.raw, b.raw, 0xDD); };
  const auto put_row = [&](std::uint32_t lane, Floats Quad::*row) THRONG_INLINE_LAMBDA {
    const Quad half = {even(rows[0].*row, rows[1].*row), even(rows[2].*row, rows[3].*row),
                       odd(rows[0].*row, rows[1].*row), odd(rows[2].*row, rows[3].*row)};
    put(lane, even(half.a, half.b));
    put(lane + 4, even(half.c, half.d));
    put(lane + 8, odd(half.a, half.b));
    put(lane + 12, odd(half.c, half.d));
  };
  put_row(0, &Quad::a);
  put_row(1, &Quad::b);
  put_row(2, &Quad::c);
  put_row(3, &Quad::d);
}

}  // namespace throng::avx512
