// A convex outline in the ground plane that can be clipped without the heap (Sutherland and Hodgman 1974).
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/random.hpp"
#include "query/surface.hpp"

namespace throng {

/// Wound like a Poly.
class ConvexShape {
 public:
  /// The corners as seen from `origin`.
  explicit ConvexShape(std::span<const Vec3> corners, Vec2 origin = {}) {
    for (const Vec3 corner : corners) corners_[count_++] = flat(corner) - origin;
  }

  std::span<const Vec2> corners() const { return {corners_, count_}; }

  /// Of the triangle that the first corner makes with the edge that ends at `corner`.
  float fan_area(std::uint32_t corner) const {
    return std::max(cross(corners_[corner] - corners_[0], corners_[corner - 1] - corners_[0]) / 2, 0.0F);
  }
  float area() const {
    float total = 0;
    for (std::uint32_t corner = 2; corner < count_; ++corner) total += fan_area(corner);
    return total;
  }

  Vec2 closest_to_origin() const {
    Vec2 closest = corners_[0];
    bool inside = true;
    for (std::uint32_t edge = 0; edge < count_; ++edge) {
      const Vec2 from = corners_[edge];
      const Vec2 to = corners_[(edge + 1) % count_];
      const Vec2 point = closest_on_segment(from, to, {});
      if (dot(point, point) < dot(closest, closest)) closest = point;
      inside &= cross(to - from, from) >= 0;
    }
    return inside ? Vec2{} : closest;
  }

  Vec2 random_point(Random& random) const {
    if (count_ < 3) return corners_[0];
    float left = area() * random.uniform();
    std::uint32_t corner = 2;
    for (; corner + 1 < count_ && left > fan_area(corner); ++corner) left -= fan_area(corner);
    const float u = random.uniform();
    const float v = random.uniform();
    const bool folded = u + v > 1;
    return corners_[0] + ((corners_[corner - 1] - corners_[0]) * (folded ? 1 - u : u) +
                          (corners_[corner] - corners_[0]) * (folded ? 1 - v : v));
  }

  /// Keeps where dot(axis, point) <= limit.
  void clip(Vec2 axis, float limit) {
    const ConvexShape whole = *this;
    count_ = 0;
    for (std::uint32_t corner = 0; corner < whole.count_ && count_ + 2 <= kMostCorners; ++corner) {
      const Vec2 from = whole.corners_[corner];
      const Vec2 to = whole.corners_[(corner + 1) % whole.count_];
      const float from_over = dot(axis, from) - limit;
      const float to_over = dot(axis, to) - limit;
      if (from_over <= 0) corners_[count_++] = from;
      if ((from_over <= 0) != (to_over <= 0))
        corners_[count_++] = from + (to - from) * (from_over / (from_over - to_over));
    }
  }

  /// Keeps what lies inside `other`. An edge that would take off no more than `slack` metres is left out.
  void intersect(const ConvexShape& other, float slack) {
    for (std::uint32_t edge = 0; edge < other.count_; ++edge) {
      const Vec2 from = other.corners_[edge];
      const Vec2 along = normalized(other.corners_[(edge + 1) % other.count_] - from);
      const Vec2 outward{-along.z, along.x};
      const float limit = dot(outward, from);
      if (std::ranges::any_of(corners(), [&](Vec2 corner) { return dot(outward, corner) > limit + slack; }))
        clip(outward, limit);
    }
  }

 private:
  static constexpr std::uint32_t kMostCorners = 16;

  Vec2 corners_[kMostCorners];
  std::uint32_t count_ = 0;
};

}  // namespace throng
