#pragma once

#include "mesh/mesh.hpp"
#include "throng/navmesh.hpp"

namespace throng {

inline Bounds merged(const Bounds& a, const Bounds& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

/// There must be at least one point.
inline Bounds bounds_around(std::span<const Vec3> points) {
  Bounds bounds{points[0], points[0]};
  for (const Vec3 point : points) bounds = merged(bounds, {point, point});
  return bounds;
}

/// Holds a polygon, and the heights of its detail triangles.
inline Bounds polygon_bounds(const Mesh& mesh, PolyId id) {
  Bounds bounds = bounds_around(corners_of(mesh.poly(id)));
  for (const auto& [a, b, c] : mesh.triangles(id)) {
    bounds.low.y = std::min({bounds.low.y, a.y, b.y, c.y});
    bounds.high.y = std::max({bounds.high.y, a.y, b.y, c.y});
  }
  return bounds;
}

}  // namespace throng
