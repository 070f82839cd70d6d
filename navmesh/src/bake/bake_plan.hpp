// A level checked, put on the grid and sorted into tiles.
#pragma once

#include <cstdint>
#include <vector>

#include "mesh/tile_box.hpp"
#include "throng/navmesh.hpp"

namespace throng::baking {

/// In cells along x and z and in metres along y. The grid is fixed in the world.
struct GridPoint {
  double x, y, z;
};

inline GridPoint operator-(GridPoint a, GridPoint b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

/// Twice as long as the triangle's area.
inline GridPoint normal_of(GridPoint a, GridPoint b, GridPoint c) {
  const GridPoint u = b - a;
  const GridPoint v = c - a;
  return {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

/// Span areas: where floors lie on each other the higher wins, and 0 is not walkable.
inline constexpr std::uint8_t kClosed = 0;
inline constexpr std::uint8_t kForbidden = 63;
constexpr std::uint8_t span_area(std::uint8_t area) { return area == kUnwalkable ? kForbidden : area + 1; }

enum class Surface : std::uint8_t {
  floor,
  slope,  ///< Faces up, but is too steep.
  wall    ///< Upright, or faces down.
};

struct GridTriangle {
  GridPoint corners[3];
  std::uint32_t shell;
  std::uint8_t area;  ///< A span area.
  Surface surface;
};

/// Triangles that are joined by their edges.
struct Shell {
  float footprint;  ///< Of its bounding box. Of two shells round a point, the smaller is the inner one.
  int facing;       ///< 1 if it is closed and faces outwards, -1 if inwards, and 0 if it encloses nothing.
};

struct TilePlan {
  std::vector<std::uint32_t> triangles;
  bool has_floor = false;
};

struct BakePlan {
  double cell;           ///< Metres.
  double radius;         ///< Cells.
  float height;          ///< Metres.
  float slack;           ///< Metres within which two heights are equal.
  float ramp;            ///< Metres that the steepest floor rises over a cell.
  float climb;           ///< Metres, with the slack; at least `ramp`.
  int stride;            ///< Cells over which a flight of steps must keep to the slope.
  int foot;              ///< Cells: the side of the least tread.
  int bevel;             ///< Cells: the widest steep face that can be a step.
  bool either_winding;   ///< Floors may face down.
  int first_x, first_z;  ///< The cell at the low corner of tile 0.
  int tile_cells;
  int border;  ///< Cells round a tile that can affect it.
  std::uint32_t columns, rows;
  std::vector<GridTriangle> triangles;
  std::vector<Shell> shells;
  std::vector<TilePlan> tiles;
  const std::vector<AreaVolume>* volumes;

  /// The cell at the tile's low corner.
  int tile_x(std::uint32_t tile) const { return first_x + static_cast<int>(tile % columns) * tile_cells; }
  int tile_z(std::uint32_t tile) const { return first_z + static_cast<int>(tile / columns) * tile_cells; }
};

Result<BakePlan> plan_bake(const Geometry& geometry, const BakeDef& def);

/// For the tiles of `box` alone, on the grid of `level` and for its agent.
Result<BakePlan> plan_region(const Geometry& geometry, BakeDef def, const Mesh& level, TileBox box);
/// A plan with no triangles, whose grid covers the extent and has a corner at the origin.
Result<BakePlan> plan_grid(const Bounds& extent, const BakeDef& def);

/// Says why a valid level gave no polygons.
Status explain_nothing_walkable(const Geometry& geometry, const BakeDef& def);

}  // namespace throng::baking
