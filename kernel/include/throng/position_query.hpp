// Finding the best place to stand, as Unreal's Environment Query System does. See docs/position-queries.md.
#pragma once

#include <cstdint>

#include "throng/leaf_queries.hpp"

namespace throng {

inline constexpr std::uint32_t kMaxQueryPoints = 256;

enum class PointPattern : std::uint8_t {
  ring,   ///< On the circle round the centre.
  grid,   ///< Within that circle.
  cover,  ///< Along the walls within it. With `hidden_from`, only walls that stand towards that place.
};

/// A measure of a point. It passes from `min` to `max`, and adds `weight` times the measure to its score.
struct PointTest {
  float min = 0;
  float max = kUnlimited;
  float weight = 0;
};

/// A line of sight between a place and each point. The heights are as in SightQuery.
struct PointSightTest {
  bool used = false;
  Vec3 place;
  float place_height = 1.6F;
  float point_height = 1;
};

/// Spreads points over the ground that the agent can walk to, on every storey, and picks the one with the
/// highest score among those that pass every test.
struct PositionQuery {
  PointPattern pattern = PointPattern::grid;
  Vec3 centre;
  float radius = 10;  ///< Metres, above 0, to 1,000.
  /// Metres between points, 0.1 to 1,000. A ring or grid widens it to keep a floor within kMaxQueryPoints.
  float spacing = 2;

  /// From the agent, over the ground and without links. The work grows with the square of its `max`.
  PointTest path_cost{.max = 30, .weight = -1};
  PointTest distance;  ///< Metres to `distance_to`.
  Vec3 distance_to;
  PointTest
      angle;  ///< Degrees, 0 to 180: at `angle_at`, between `angle_from` and the point, seen from above.
  Vec3 angle_at, angle_from;
  PointSightTest hidden_from, in_sight_of;
  float random_weight = 0;  ///< Times a number from 0 to 1.

  /// Metres, 0 to 10, that other agents' queries keep from the point picked. With 0 it reserves nothing, but
  /// still keeps from the points of others.
  float reserve = 1;
};

struct FoundPosition {
  Answer answer = Answer::no;  ///< Later, yes or no.
  Vec3 position;
  float score = 0;
};

/// The first test that a point failed.
enum class PointVerdict : std::uint8_t {
  passed,
  path_cost,
  distance,
  angle,
  reserved,
  exposed,
  out_of_sight
};

struct ScoredPoint {
  Vec3 position;
  float score = 0;
  PointVerdict verdict = PointVerdict::passed;
};

}  // namespace throng
