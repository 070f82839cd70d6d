#pragma once

#include <algorithm>
#include <span>

#include "throng/navmesh.hpp"

namespace throng::samples {

inline void grow(Bounds& bounds, Vec3 point) {
  auto& [low, high] = bounds;
  low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

inline Bounds bounds_of(std::span<const Vec3> points) {
  if (points.empty()) return {};
  Bounds bounds{points[0], points[0]};
  for (const Vec3 point : points) grow(bounds, point);
  return bounds;
}

inline bool contains(const Bounds& bounds, Vec3 point) {
  const auto& [low, high] = bounds;
  return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y && point.z >= low.z &&
         point.z <= high.z;
}

}  // namespace throng::samples
