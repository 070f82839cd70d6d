#pragma once

#include <cstdint>

#include "base/bits.hpp"

namespace throng {

/// The SplitMix64 finaliser (Steele, Lea and Flood 2014).
constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL;
  return value ^ (value >> 31);
}

/// A counter-based stream: its numbers depend on its key alone, never on who drew before.
class Random {
 public:
  constexpr explicit Random(std::uint64_t key) : counter_(mix(key + kStride)) {}

  /// An independent stream, named by `key`.
  constexpr Random fork(std::uint64_t key) const { return Random(counter_ ^ mix(key + kStride)); }

  constexpr std::uint64_t bits() { return mix(counter_ += kStride); }
  /// In [0, 1).
  constexpr float uniform() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }
  constexpr float uniform(float low, float high) { return low + (high - low) * uniform(); }
  /// In [0, count).
  constexpr std::uint32_t below(std::uint32_t count) { return scale_to_range(bits(), count); }

 private:
  static constexpr std::uint64_t kStride = 0x9E3779B97F4A7C15ULL;
  std::uint64_t counter_;
};

}  // namespace throng
