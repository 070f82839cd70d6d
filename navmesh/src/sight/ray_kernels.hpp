// The SIMD kernels of sight. One lane is one box or one triangle.
#pragma once

#include <cstdint>
#include <span>

#include "core/navigator.hpp"
#include "sight/sight_tile.hpp"
#include "simd/dispatch.hpp"

namespace throng {

class SightObstacles;

/// A ray to be tested against one tile.
struct TileVisit {
  const SightTile::Node* nodes;
  const SightTile::Leaf* leaves;
  std::uint32_t ray;
};
inline constexpr std::uint32_t kMaxTileVisits = 96;

/// Sets clear[ray] to 0 for each visit that meets a triangle, and leaves the others.
THRONG_DECLARE_KERNEL(void meet_triangles(std::span<const TileVisit> visits, const LevelRay* rays,
                                          std::uint8_t* clear));
/// Likewise, for up to kMaxTileVisits rays.
THRONG_DECLARE_KERNEL(void meet_obstacles(const SightObstacles& obstacles, std::span<const LevelRay> rays,
                                          std::uint8_t* clear));

}  // namespace throng
