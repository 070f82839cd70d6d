// A level checked, put on the voxel grid and sorted into tiles.
#pragma once

#include <cstdint>
#include <vector>

#include "throng/geometry.hpp"
#include "throng/status.hpp"

namespace throng::baking {

/// In cells along x and z and in height steps along y. Doubles, so that nothing depends on how far the
/// level is from the origin.
struct GridPoint {
  double x, y, z;
};

/// Recast's area numbers: where spans merge the higher wins, and 0 is not walkable.
inline constexpr std::uint8_t kSteep = 0;
inline constexpr std::uint8_t kForbidden = 63;
constexpr std::uint8_t voxel_area(std::uint8_t area) { return area == kUnwalkable ? kForbidden : area + 1; }

struct GridTriangle {
  GridPoint corners[3];
  std::uint8_t area;  ///< A voxel area.
};

struct TilePlan {
  std::vector<std::uint32_t> triangles;
  int lowest = 0;  ///< The height step at which its voxels start.
  bool has_floor = false;
};

struct BakePlan {
  GridPoint origin;  ///< In metres.
  double cell;       ///< Metres.
  double step;       ///< Metres of one voxel's height.
  double radius;     ///< Cells.
  int headroom;      ///< Steps.
  int climb;         ///< Steps.
  int tile_cells;
  int border;  ///< Cells round a tile that can affect it.
  std::uint32_t columns, rows;
  std::vector<GridTriangle> triangles;
  std::vector<TilePlan> tiles;
  const std::vector<AreaVolume>* volumes;
};

Result<BakePlan> plan_bake(const Geometry& geometry, const BakeDef& def);

/// Says why a valid level gave no polygons.
Status explain_nothing_walkable(const Geometry& geometry, const BakeDef& def);

}  // namespace throng::baking
