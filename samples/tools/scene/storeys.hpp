// Sorts a mesh's polygons into layers that can each be drawn from above with nothing hidden.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "throng/navmesh.hpp"

namespace throng::samples {

struct Storeys {
  std::vector<std::uint32_t> rising;      ///< The polygons, from the lowest up.
  std::vector<std::uint32_t> of_polygon;  ///< 0 where it has no floor beneath it.
  std::uint32_t count = 1;
};

/// The last of `most` storeys also takes all above it.
Storeys storeys_of(const NavMesh& mesh, std::uint32_t most);

/// Metres that a point lies outside a polygon's edges, seen from above. It is negative inside.
float distance_outside(std::span<const Vec3> corners, Vec3 point);

}  // namespace throng::samples
