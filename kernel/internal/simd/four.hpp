// Four floats at once, for code that is compiled only for the baseline and so cannot use simd/lanes.hpp.
// Compilers make slow code of the plain form on x86-64. Both forms give the same bits.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>

#include "throng/portability.hpp"

#if defined(THRONG_X86_64)
#include <emmintrin.h>
#endif

namespace throng {

#if defined(THRONG_X86_64)

/// A comparison gives lanes with all bits set, or none.
struct Four {
  __m128 raw;

  static Four all(float value) { return {_mm_set1_ps(value)}; }
  static Four load(const void* four) { return {_mm_loadu_ps(static_cast<const float*>(four))}; }
  /// A bit for each lane.
  std::uint32_t signs() const { return static_cast<std::uint32_t>(_mm_movemask_ps(raw)); }

  friend Four operator-(Four a, Four b) { return {_mm_sub_ps(a.raw, b.raw)}; }
  friend Four operator*(Four a, Four b) { return {_mm_mul_ps(a.raw, b.raw)}; }
  friend Four operator<=(Four a, Four b) { return {_mm_cmple_ps(a.raw, b.raw)}; }
  friend Four operator&(Four a, Four b) { return {_mm_and_ps(a.raw, b.raw)}; }
  friend Four same_bits(Four a, Four b) {
    return {_mm_castsi128_ps(_mm_cmpeq_epi32(_mm_castps_si128(a.raw), _mm_castps_si128(b.raw)))};
  }
};

#else

struct Four {
  std::array<std::uint32_t, 4> raw;

  static Four all(float value) { return load(std::array{value, value, value, value}.data()); }
  static Four load(const void* four) {
    Four loaded{};
    std::memcpy(loaded.raw.data(), four, sizeof loaded.raw);
    return loaded;
  }
  std::uint32_t signs() const {
    return raw[0] >> 31 | raw[1] >> 31 << 1 | raw[2] >> 31 << 2 | raw[3] >> 31 << 3;
  }

  template <typename Lane, typename Operation>
  static Four each(Four a, Four b, const Operation& operation) {
    for (std::size_t lane = 0; lane < 4; ++lane)
      a.raw[lane] = std::bit_cast<std::uint32_t>(
          operation(std::bit_cast<Lane>(a.raw[lane]), std::bit_cast<Lane>(b.raw[lane])));
    return a;
  }
  friend Four operator-(Four a, Four b) { return each<float>(a, b, std::minus()); }
  friend Four operator*(Four a, Four b) { return each<float>(a, b, std::multiplies()); }
  friend Four operator<=(Four a, Four b) {
    return each<float>(a, b, [](float x, float y) { return x <= y ? ~0U : 0U; });
  }
  friend Four operator&(Four a, Four b) { return each<std::uint32_t>(a, b, std::bit_and()); }
  friend Four same_bits(Four a, Four b) {
    return each<std::uint32_t>(a, b, [](std::uint32_t x, std::uint32_t y) { return x == y ? ~0U : 0U; });
  }
};

#endif

inline Four four_of(std::uint32_t bits) { return Four::all(std::bit_cast<float>(bits)); }
inline Four abs(Four a) { return a & four_of(0x7FFFFFFF); }

}  // namespace throng
