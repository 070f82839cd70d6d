// Reads the height profile of a way over the level.
#pragma once

#include <optional>
#include <span>

#include "report/level_probe.hpp"
#include "throng/bake_report.hpp"

namespace throng::reporting {

/// Rise over run.
inline float gradient_of(float degrees) {
  const Vec2 direction = direction_of(degrees * kPi / 180);
  return direction.z / direction.x;
}

/// What an agent of any width can pass.
struct WalkLimits {
  float climb, height;  ///< Metres.
  float slope;          ///< Degrees.
  float stride;         ///< Metres from one foothold to the next.

  /// With a little slack, so that a floor at exactly the limit passes.
  float gradient() const { return gradient_of(slope) * 1.001F + 1e-4F; }
  /// From one foothold to the next, a ramp is a flight of steps.
  float highest_step() const { return std::max(climb, gradient() * stride) + height / 1000; }
};

/// What stops an agent on a way, and the limits that would not.
struct Obstruction {
  MeshGap gap;  ///< Without its parts. Its cause is too_narrow if the profile is passable.
  WalkLimits relaxed;
};

/// Nothing if it takes more than one setting to pass. There must be at least two footholds.
std::optional<Obstruction> obstruction_of(std::span<const Foothold> way, const WalkLimits& limits);

/// The way's ceiling, if it is too low or the bake's cells may make it so.
std::optional<Obstruction> low_ceiling_of(std::span<const Foothold> way, WalkLimits limits);

}  // namespace throng::reporting
