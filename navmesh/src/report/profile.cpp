// The worst stretch of a way is a maximum subarray, found by Kadane's algorithm (Bentley, "Programming
// pearls: algorithm design techniques", 1984). The least slope that would pass it is found by bisection.
#include "report/profile.hpp"

#include <cassert>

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

/// The most that any stretch rises or falls beyond what the slope allows. It tells ledges from stairs.
/// As in the bake, a tread that holds a foot ends the stretch.
Rise greatest_excess(std::span<const Foothold> way, const WalkLimits& limits) {
  const float allowed = limits.gradient() * limits.stride;
  Rise greatest;
  for (const float sign : {1.0F, -1.0F}) {
    Rise run;
    float riser = 0, tread = 0;
    for (run.last = 1; run.last < way.size(); ++run.last) {
      const float rise = sign * (way[run.last].position.y - way[run.last - 1].position.y);
      run.height += rise - allowed;
      const bool even = std::abs(rise) <= allowed / 2;
      tread = even ? tread + limits.stride : 0;
      if (!even) riser = rise;
      const bool holds_foot =
          tread > std::max(1.5F * limits.stride, std::max(riser, limits.climb) / 2 - limits.stride);
      if (run.height <= 0 || holds_foot) run = {0, run.last, run.last};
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
  std::optional<Obstruction> step;
  if (sheer > limits.highest_step() && rise.height <= limits.height) {
    WalkLimits higher = limits;
    higher.climb = std::ceil((rise.height + kSpareHeight * limits.height) * 100) / 100;
    step = {{position, 0, 0, GapCause::step_too_high, rise.height, higher.climb}, higher};
    // Many risers with no room for a foot between them are a slope, if any slope is steep enough.
    if (rise.height <= 2 * sheer) return step;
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
  if (angle > kSteepestSlope - kSpareDegrees) return step;
  // A riser over `climb` passes only if the slope rises as much in one cell, which is steeper than its
  // flight.
  const float measured =
      sheer > limits.highest_step() && overall > 0
          ? least_angle(limits.slope, [&](float slope) { return gradient_of(slope) >= overall; })
          : angle;
  limits.slope = std::round(angle + kSpareDegrees);
  return Obstruction{{position, 0, 0, GapCause::too_steep, measured, limits.slope}, limits};
}

/// The least height between a ceiling and any floor up to `reach` strides from it, if that is too little.
MeshGap lowest_opening(std::span<const Foothold> way, const WalkLimits& limits, std::size_t reach) {
  MeshGap lowest{.cause = GapCause::ceiling_too_low, .measured = limits.height};
  for (std::size_t index = 0; index < way.size(); ++index) {
    for (std::size_t near = index - std::min(index, reach); near <= index + reach && near < way.size();
         ++near) {
      const float opening = way[index].ceiling - way[near].position.y;
      if (opening >= lowest.measured) continue;
      lowest.measured = opening;
      lowest.position = way[index].position;
    }
  }
  return lowest;
}

bool is_low(const MeshGap& opening, const WalkLimits& limits) {
  return opening.measured < limits.height * 0.999F;
}

}  // namespace

std::optional<Obstruction> low_ceiling_of(std::span<const Foothold> way, WalkLimits limits) {
  // The bake compares the ceiling and floor of neighbouring cells, whose far corners are over two cells
  // apart.
  const MeshGap in_cells = lowest_opening(way, limits, 3);
  if (!is_low(in_cells, limits)) return std::nullopt;
  MeshGap gap = lowest_opening(way, limits, 1);
  if (!is_low(gap, limits)) gap = in_cells;
  gap.suggestion = std::max(std::floor((in_cells.measured - kSpareHeight * limits.height) * 100), 1.0F) / 100;
  limits.height = gap.suggestion;
  return Obstruction{gap, limits};
}

std::optional<Obstruction> obstruction_of(std::span<const Foothold> way, const WalkLimits& limits) {
  assert(way.size() >= 2);
  const bool low = is_low(lowest_opening(way, limits, 1), limits);
  const Rise rise = climb_needed(way, limits);
  if (rise.height > limits.highest_step()) return low ? std::nullopt : step_or_slope(way, limits, rise);
  return low ? low_ceiling_of(way, limits) : Obstruction{{}, limits};
}

}  // namespace throng::reporting
