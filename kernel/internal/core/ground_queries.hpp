// The questions about the ground that leaves ask, in the decide phase.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "agents/columns.hpp"
#include "base/math.hpp"
#include "base/random.hpp"
#include "throng/position_query.hpp"

namespace throng {

/// A reachable point for an agent to wander to.
struct PointRequest {
  Slot slot;
  WanderDef def;
  Random random;
  std::optional<Vec3> centre;  ///< Without it, where the agent stands.
  Vec3 point;                  ///< The answer, if `found`.
  bool found;
};

/// A point of a position query.
struct GroundPoint {
  Vec3 at;
  float path_cost;
};

/// Any task may call these for any agents. The queries are valid, and their `i` are indices into `slots`.
/// Work is counted as in NavigationDef.
class GroundQueries {
 public:
  /// Each answers those whose answer is `later`.
  virtual void answer(std::span<const Slot> slots, std::span<NearestQuery> queries) = 0;
  virtual void answer(std::span<const Slot> slots, std::span<RayQuery> queries) = 0;
  virtual void answer(std::span<const Slot> slots, std::span<SightQuery> queries) = 0;
  virtual void answer(std::span<const Slot> slots, std::span<ReachQuery> queries) = 0;

  /// Each returns the work that it took.
  virtual std::uint32_t find_path(Slot slot, PathQuery& query, std::uint32_t worker) = 0;
  virtual std::uint32_t pick_points(std::span<PointRequest> requests, std::uint32_t worker) = 0;

  struct Spread {
    std::uint32_t count = 0;
    bool was_cut = false;  ///< `out` or the search ran out of room, and the furthest ground has no points.
  };
  /// Fills `out` with the points of the query's pattern that are within its path cost of `from`.
  virtual Spread spread_points(Slot slot, Vec3 from, const PositionQuery& query, std::span<GroundPoint> out,
                               std::uint32_t worker) = 0;

 protected:
  ~GroundQueries() = default;
};

/// Calls visit(point) for the points of a ring or a grid that are in the rectangle.
template <typename Visit>
void for_each_pattern_point(const PositionQuery& query, Vec2 low, Vec2 high, const Visit& visit) {
  const Vec2 centre = flat(query.centre);
  const float radius = query.radius;
  const float reach = radius * 1.01F;  // Rounding takes a ring a little outside its circle.
  low = {std::max(low.x - centre.x, -reach), std::max(low.z - centre.z, -reach)};
  high = {std::min(high.x - centre.x, reach), std::min(high.z - centre.z, reach)};
  if (low.x > high.x || low.z > high.z) return;
  if (query.pattern == PointPattern::ring) {
    const float count = std::clamp(std::ceil(2 * kPi * radius / query.spacing), 3.0F, float{kMaxQueryPoints});
    const Vec2 turn = direction_of(2 * kPi / count);
    Vec2 at = {radius, 0};
    for (int left = static_cast<int>(count); left > 0; --left) {
      if (at.x >= low.x && at.x <= high.x && at.z >= low.z && at.z <= high.z) visit(centre + at);
      at = {at.x * turn.x - at.z * turn.z, at.x * turn.z + at.z * turn.x};
    }
    return;
  }
  // A circle with a radius of 9 holds 253 points of the unit grid.
  const float spacing = std::max(query.spacing, radius / 9);
  const auto first = [&](float from) { return static_cast<int>(std::ceil(from / spacing)); };
  for (int row = first(low.z); static_cast<float>(row) * spacing <= high.z; ++row) {
    for (int column = first(low.x); static_cast<float>(column) * spacing <= high.x; ++column) {
      const Vec2 at = Vec2{static_cast<float>(column), static_cast<float>(row)} * spacing;
      if (dot(at, at) <= radius * radius) visit(centre + at);
    }
  }
}

}  // namespace throng
