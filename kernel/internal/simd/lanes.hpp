// The lane types that every kernel is written over: Floats, Ints (32-bit, signed) and Mask.
//
// Only sources given to throng_add_simd_sources include this, and they put all their code in
// namespace throng::THRONG_LANES. Every operation here is exact and gives the same bits in each lane
// on every instruction set. That rules out fused multiply-add, estimates and horizontal float sums.
#pragma once

#include "simd/dispatch.hpp"

#if defined(THRONG_LANES_SCALAR)
#define THRONG_LANES scalar
#include "simd/lanes_scalar.hpp"
#elif defined(THRONG_LANES_NEON)
#define THRONG_LANES neon
#include "simd/lanes_neon.hpp"
#elif defined(THRONG_LANES_AVX512)
#define THRONG_LANES avx512
#include "simd/lanes_avx512.hpp"
#elif defined(THRONG_LANES_AVX2)
#define THRONG_LANES avx2
#include "simd/lanes_wide.hpp"
#else
#define THRONG_LANES sse2
#include "simd/lanes_wide.hpp"
#endif

namespace throng::THRONG_LANES {

inline bool any(Mask mask) { return bits(mask) != 0; }
inline bool all(Mask mask) { return bits(mask) == (1U << kLanes) - 1; }
inline Floats clamp(Floats value, Floats low, Floats high) { return min(max(value, low), high); }

/// 0, 1, 2 and so on.
inline Ints lane_numbers() {
  static constexpr std::int32_t kNumbers[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(kNumbers);
}

/// 1 << place. SSE2 cannot shift each lane by its own count, so the bit is made as the float -2^place.
inline Ints bit_at(Ints place) { return Ints(0) - to_ints(-as_floats((place + 127) << 23)); }

inline std::int32_t least_lane(Ints values) {
  std::int32_t each[kLanes];
  store(each, values);
  std::int32_t least = each[0];
  THRONG_UNROLL(1)  // Compilers then make vector code of it.
  for (const std::int32_t value : each) least = value < least ? value : least;
  return least;
}

#if defined(THRONG_LANES_AVX512)

inline Ints lanes_in(std::uint32_t set) { return compressed(set, lane_numbers()); }

#else

/// The inverse of bits(): lane i is set where bit i is.
inline Mask mask_from_bits(std::uint32_t set) {
  static constexpr std::int32_t kBits[kSlotsPerGroup] = {1, 2, 4, 8, 16, 32, 64, 128};
  return (Ints(static_cast<std::int32_t>(set)) & load(kBits)) == load(kBits);
}

/// The numbers of the lanes whose bits are set, and then any.
inline Ints lanes_in(std::uint32_t set) {
  struct Table {
    std::uint8_t lanes[1 << kLanes][kLanes];
  };
  static constexpr Table kTable = [] {
    Table table{};
    for (std::uint32_t each = 0; each < 1 << kLanes; ++each) {
      for (std::uint32_t left = each, count = 0; left != 0; left &= left - 1)
        table.lanes[each][count++] = static_cast<std::uint8_t>(std::countr_zero(left));
    }
    return table;
  }();
  return load_bytes(kTable.lanes[set]);
}

#endif

/// Without AVX2, std::popcount is a call.
inline std::uint32_t count_lanes(std::uint32_t set) {
  return kLanes > 4 ? std::popcount(set) : static_cast<std::uint32_t>(0x4332322132212110 >> 4 * set & 7);
}

/// Writes the values of the lanes whose bits are set one after the other, and returns how many. It needs room
/// for all.
THRONG_ALWAYS_INLINE std::uint32_t store_where(std::uint32_t* to, std::uint32_t set, Ints values) {
#if defined(THRONG_LANES_AVX512)
  store(to, compressed(set, values));
#elif defined(THRONG_LANES_AVX2)
  store(to, permuted(values, lanes_in(set)));
#else
  std::uint32_t each[kLanes], count = 0;
  store(each, values);
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    to[count] = each[lane];
    count += set >> lane & 1;
  }
#endif
  return count_lanes(set);
}

/// Gathers a 16-byte record for each lane, from `locate(lane)`. A Record is four fields of one type, so
/// Record<float> is what lies in memory and Record<Floats> has a lane for each.
template <template <typename> class Record, typename Locate>
THRONG_ALWAYS_INLINE Record<Floats> load_records(Locate locate) {
  const Quad quad = load_quads(locate);
  return {quad.a, quad.b, quad.c, quad.d};
}

/// Records that follow each other, of which there are `count`, at least one. Lanes beyond them repeat the
/// last.
template <template <typename> class Record, typename Stored>
THRONG_ALWAYS_INLINE Record<Floats> load_some_records(const Stored* records, std::uint32_t count) {
  static_assert(sizeof(Stored) == 16);
  return load_records<Record>(
      [&](std::uint32_t lane) { return records + (lane < count - 1 ? lane : count - 1); });
}

template <template <typename> class Record, typename Locate>
THRONG_ALWAYS_INLINE void store_records(Locate locate, const Record<Floats>& records) {
  const auto& [a, b, c, d] = records;
  store_quads(locate, {a, b, c, d});
}

/// Lanes of ground-plane vectors.
struct Vectors {
  Floats x, z;
};

inline Vectors operator+(Vectors a, Vectors b) { return {a.x + b.x, a.z + b.z}; }
inline Vectors operator-(Vectors a, Vectors b) { return {a.x - b.x, a.z - b.z}; }
inline Vectors operator*(Vectors a, Floats scale) { return {a.x * scale, a.z * scale}; }
inline Floats dot(Vectors a, Vectors b) { return a.x * b.x + a.z * b.z; }
inline Floats cross(Vectors a, Vectors b) { return a.x * b.z - a.z * b.x; }
inline Floats length(Vectors v) { return sqrt(dot(v, v)); }
inline Vectors select(Mask mask, Vectors yes, Vectors no) {
  return {select(mask, yes.x, no.x), select(mask, yes.z, no.z)};
}

}  // namespace throng::THRONG_LANES
