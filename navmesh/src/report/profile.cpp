#include "report/profile.hpp"

namespace throng::reporting {
namespace {

constexpr float kSteepestSlope = 85;  // BakeDef's limit.
constexpr float kSpareDegrees = 2;
constexpr float kSpareHeight = 0.02F;  // Of the agent's height.

/// A stretch of a way, by its first and last footholds.
struct Rise {
  float height = 0;
  std::size_t first = 0, last = 0;
};

/// The most that lies between two footholds that are level enough to stand on.
Rise highest_riser(std::span<const Foothold> way, const WalkLimits& limits) {
  const float gradient = limits.gradient();
  Rise highest;
  std::size_t first = 0;
  float low = way[0].position.y, high = low;
  for (std::size_t index = 1; index < way.size(); ++index) {
    const float y = way[index].position.y;
    low = std::min(low, y);
    high = std::max(high, y);
    if (way[index].gradient > gradient && index + 1 < way.size()) continue;
    // A way along the contour of a steep face gains no height, but is no step.
    const float height =
        std::max(high - low, static_cast<float>(index - first - 1) * limits.stride * gradient);
    if (height > highest.height) highest = {height, first, index};
    first = index;
    low = high = y;
  }
  return highest;
}

/// The most that any stretch rises or falls beyond what the slope allows. It tells ledges from stairs, and is
/// a maximum subarray (Kadane's algorithm).
Rise greatest_excess(std::span<const Foothold> way, const WalkLimits& limits) {
  const float allowed = limits.gradient() * limits.stride;
  Rise greatest;
  for (const float sign : {1.0F, -1.0F}) {
    Rise run;
    for (run.last = 1; run.last < way.size(); ++run.last) {
      run.height += sign * (way[run.last].position.y - way[run.last - 1].position.y) - allowed;
      if (run.height <= 0) run = {0, run.last, run.last};
      if (run.height > greatest.height) greatest = run;
    }
  }
  return greatest;
}

Rise climb_needed(std::span<const Foothold> way, const WalkLimits& limits) {
  return std::ranges::max(highest_riser(way, limits), greatest_excess(way, limits), {}, &Rise::height);
}

/// The least angle above `low` at which `suffices` holds, or one beyond the steepest slope.
template <typename Suffices>
float least_angle(float low, const Suffices& suffices) {
  float high = 89;
  for (int halving = 0; halving < 10; ++halving) {
    const float middle = (low + high) / 2;
    (suffices(middle) ? high : low) = middle;
  }
  return high;
}

std::optional<Obstruction> step_or_slope(std::span<const Foothold> way, WalkLimits limits, const Rise& rise) {
  float sheer = 0;
  for (std::size_t index = rise.first; index < rise.last; ++index) {
    sheer = std::max(sheer, std::abs(way[index + 1].position.y - way[index].position.y));
  }
  const Vec3 position = way[(rise.first + rise.last + 1) / 2].position;
  if (sheer > limits.highest_step() && rise.height <= limits.height) {
    limits.climb = std::ceil((rise.height + kSpareHeight * limits.height) * 100) / 100;
    return Obstruction{{position, 0, 0, GapCause::step_too_high, rise.height, limits.climb}, limits};
  }

  // Ledges are as steep as the stretch as a whole, and a face is as steep as itself.
  const Rise ledges = greatest_excess(way, limits);
  const float overall = ledges.height <= limits.climb
                            ? 0
                            : std::abs(way[ledges.last].position.y - way[ledges.first].position.y) /
                                  (static_cast<float>(ledges.last - ledges.first) * limits.stride);
  const float angle = least_angle(limits.slope, [&](float slope) {
    WalkLimits steeper = limits;
    steeper.slope = slope;
    return steeper.gradient() >= overall && climb_needed(way, steeper).height <= steeper.highest_step();
  });
  if (angle > kSteepestSlope - kSpareDegrees) return std::nullopt;
  limits.slope = std::round(angle + kSpareDegrees);
  return Obstruction{{position, 0, 0, GapCause::too_steep, angle, limits.slope}, limits};
}

}  // namespace

std::optional<Obstruction> obstruction_of(std::span<const Foothold> way, const WalkLimits& limits) {
  MeshGap lowest{.cause = GapCause::ceiling_too_low, .measured = limits.height};
  float spare = 0;
  for (std::size_t index = 1; index < way.size(); ++index) {
    const Foothold &from = way[index - 1], &to = way[index];
    const float opening = std::min(from.ceiling, to.ceiling) - std::max(from.position.y, to.position.y);
    if (opening >= lowest.measured) continue;
    lowest.measured = opening;
    lowest.position = to.position;
    // On a slope, a voxel's floor is higher than the floor at its middle.
    spare = kSpareHeight * limits.height + std::min(to.gradient, limits.gradient()) * limits.stride;
  }
  const bool is_low = lowest.measured < limits.height * 0.999F;
  const Rise rise = climb_needed(way, limits);
  if (rise.height > limits.highest_step()) return is_low ? std::nullopt : step_or_slope(way, limits, rise);
  if (!is_low) return Obstruction{{}, limits};
  WalkLimits lower = limits;
  lower.height = lowest.suggestion = std::max(std::floor((lowest.measured - spare) * 100), 1.0F) / 100;
  return Obstruction{lowest, lower};
}

}  // namespace throng::reporting
