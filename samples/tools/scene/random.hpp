#pragma once

#include <cstdint>

namespace throng::samples {

/// Spreads the bits of a key over a whole word. From Steele and Vigna's tables of multipliers (2022).
inline constexpr std::uint64_t kLcgMultiplier = 0xD1342543DE82EF95;

/// In [0, 1), from the top 24 bits, which a float holds exactly. The standard's distributions differ
/// between libraries; its engines do not.
inline float unit_float(std::uint64_t bits) { return static_cast<float>(bits >> 40) * 0x1p-24F; }

}  // namespace throng::samples
