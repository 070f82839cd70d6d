#pragma once

#include <cstdint>

#include "throng/senses.hpp"

namespace throng {

/// Simulated time in milliseconds. It wraps, as ticks do, so compare only through since().
using Millis = std::uint32_t;

/// How far `now` lies after `then`; negative if before.
constexpr std::int32_t since(std::uint32_t then, std::uint32_t now) {
  return static_cast<std::int32_t>(now - then);
}
constexpr Millis to_millis(double seconds) {
  return static_cast<Millis>((static_cast<std::uint64_t>(seconds * 2000) + 1) / 2);
}
constexpr float to_seconds(std::int32_t millis) { return static_cast<float>(millis) / 1000; }

/// How something is sensed, a bit each.
inline constexpr std::uint8_t kSeen = 1;
inline constexpr std::uint8_t kHeard = 2;
inline constexpr std::uint8_t kFelt = 4;
inline constexpr std::uint8_t kAnySense = kSeen | kHeard | kFelt;
/// In place of a sense.
inline constexpr std::uint8_t kTold = 8;

inline constexpr std::uint32_t kFactionCount = 32;

/// A cone as the cosine of its half angle times that cosine's size, which needs no square root to test.
float cone_limit(float degrees);
/// Below -1, so that rounding cannot open a gap straight behind.
inline constexpr float kAllRound = -2;

/// A SenseProfile, and the same in the form that a turn needs.
struct Profile : SenseProfile {
  Profile() = default;
  explicit Profile(const SenseProfile& def);

  bool is_graded() const { return awareness_gain > 0; }

  float cone = 0;
  float vertical_cone = 0;  ///< See cone_limit.
  float cone_depth = 0;     ///< 1 minus the cosine of the half angle.
  float keep_range = 0;     ///< lose_range with its default filled in.
  Millis least_interval = 0, interval_spread = 0;
  std::int32_t memory_ms = 0, notice_ms = 0;
};

/// Each fails with the name of the first field that is out of its range.
Status validate(const SensesDef& def);
Status validate(const SenseProfile& def);
Status validate(const StimulusDef& def);
Status validate(const AgentQuery& query);
Status validate(const KnownThing& thing);

}  // namespace throng
