#pragma once

#include "base/math.hpp"

namespace throng {

/// A polygon as the stay-in-polygon test reads it: one cache line, in four 16-byte records.
///
/// A point p is inside where dot(edge, p - centre) <= 1 for each edge. Measuring from the centre keeps
/// that exact far from the origin.
struct alignas(64) Outline {
  Vec2 centre;
  float y;       ///< The height of the centre.
  float uneven;  ///< 0 where all the polygon is at that height, else 1.
  Vec2 edges[6];

  bool contains(Vec2 point) const {
    const Vec2 offset = point - centre;
    bool inside = true;
    for (const Vec2 edge : edges) inside &= dot(edge, offset) <= 1;
    return inside;
  }
  Vec3 middle() const { return {centre.x, y, centre.z}; }
};

}  // namespace throng
