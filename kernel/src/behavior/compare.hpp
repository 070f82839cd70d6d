// Comparisons over a group's stretch of a column. Each reads `count` values rounded up to whole
// lanes, and may set bits beyond `count`.
#pragma once

#include <cstdint>

#include "bytecode/program.hpp"
#include "simd/dispatch.hpp"

namespace throng {

/// Two numbers are equal within this share of the larger, or of 1: a few roundings of a float.
inline constexpr float kEqualShare = 0x1p-21F;
/// But never further apart than this, so that whole numbers, names and agents compare exactly.
inline constexpr float kMostEqualGap = 0.5F;

/// The right side of a comparison: a column, or where that is null a constant.
template <typename T>
struct Comparand {
  const T* column;
  T constant;
};

THRONG_DECLARE_KERNEL(std::uint64_t compare_floats(const float* left, Relation relation,
                                                   Comparand<float> right, std::uint32_t count));
THRONG_DECLARE_KERNEL(std::uint64_t compare_ints(const std::int32_t* left, Relation relation,
                                                 Comparand<std::int32_t> right, std::uint32_t count));
THRONG_DECLARE_KERNEL(std::uint64_t find_true(const bool* flags, std::uint32_t count));

/// Writes `base` plus each set bit's place to `slots`, which has room for 64; returns how many.
THRONG_DECLARE_KERNEL(std::uint32_t list_slots(std::uint64_t who, std::uint32_t base, std::uint32_t* slots));

}  // namespace throng
