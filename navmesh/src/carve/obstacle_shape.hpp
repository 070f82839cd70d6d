#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "mesh/convex.hpp"
#include "throng/obstacle.hpp"
#include "throng/status.hpp"

namespace throng {

/// An obstacle as it is stored: 32-bit values with no padding, and zeros where nothing is used.
struct Obstacle {
  Vec3 position;
  float yaw = 0;
  float height = 0;
  float radius = 0;                ///< Of a cylinder.
  std::uint32_t corner_count = 0;  ///< 0 for a cylinder.
  /// Relative to the position, before the yaw, and wound like a Poly.
  std::array<Vec2, kMaxPrismCorners> corners{};

  friend bool operator==(const Obstacle&, const Obstacle&) = default;
};

/// `def` has passed check_obstacle().
Obstacle make_obstacle(const ObstacleDef& def);
/// For values read from a file.
bool is_valid(const Obstacle& obstacle);
Status check_placement(Vec3 position, float yaw);

struct Rectangle {
  Vec2 low, high;

  bool overlaps(const Rectangle& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.z <= other.high.z && other.low.z <= high.z;
  }
};

/// Holds the obstacle's outline, grown by `margin`.
Rectangle reach_of(const Obstacle& obstacle, float margin);

/// Metres from the point to the obstacle's outline, seen from above; 0 inside it.
float distance_to(const Obstacle& obstacle, Vec2 point);

/// The outline grown by `margin` is what lies behind all of these.
std::vector<Line> outline_of(const Obstacle& obstacle, float margin);

}  // namespace throng
