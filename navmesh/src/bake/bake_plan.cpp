#include "bake/bake_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/math.hpp"
#include "base/range.hpp"
#include "base/try.hpp"
#include "mesh/tile_draft.hpp"

namespace throng::baking {
namespace {

constexpr double kMaxCells = 5e8;
constexpr double kMaxTileEntries = 1e8;
constexpr double kMaxRadiusCells = 64;
/// Metres. A wider level with no cell given is more likely in centimetres than in metres.
constexpr double kMaxPlausibleExtent = 1500;
/// Cells. Rounding moves a coordinate less than this, and must not move it into the next cell.
constexpr double kSnap = 0.02;
constexpr double kHuge = std::numeric_limits<double>::max();
constexpr const char* kScaleHint = "if it is in centimetres, set scale to 0.01 (--scale 0.01)";

using Corners = std::array<GridPoint, 3>;

struct Box {
  GridPoint low{kHuge, kHuge, kHuge}, high{-kHuge, -kHuge, -kHuge};

  void add(GridPoint p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  bool empty() const { return low.x > high.x; }
  double width() const { return high.x - low.x; }
  double depth() const { return high.z - low.z; }
};

template <typename Points>
Box box_of(const Points& points) {
  Box box;
  for (const GridPoint& point : points) box.add(point);
  return box;
}

Status check_def(const BakeDef& def) {
  THRONG_TRY(check_range(def.radius, 0, 100, "the bake's radius"));
  THRONG_TRY(check_range(def.height, 0.01F, 100, "the bake's height"));
  THRONG_TRY(check_range(def.climb, 0, 100, "the bake's climb"));
  THRONG_TRY(check_range(def.slope, 0, 85, "the bake's slope"));
  if (def.cell != 0) THRONG_TRY(check_range(def.cell, 0.005F, 10, "the bake's cell"));
  THRONG_TRY(check_range(def.tile_size, 0, kMaxCoordinate, "the bake's tile_size"));
  return check_range(def.scale, 1e-6F, 1e6F, "the bake's scale");
}

Status check_area(std::uint8_t area, const char* owner, std::size_t index) {
  if (area <= kMaxBakedArea || area == kUnwalkable) return {};
  return Status::error(StatusCode::invalid_argument, "%s %zu has area %d; the highest is %d", owner, index,
                       area, kMaxBakedArea);
}

Status check_volumes(const std::vector<AreaVolume>& volumes) {
  for (std::size_t index = 0; index < volumes.size(); ++index) {
    const AreaVolume& volume = volumes[index];
    THRONG_TRY(check_area(volume.area, "volume", index));
    if (volume.outline.size() < 3 || !std::all_of(volume.outline.begin(), volume.outline.end(), in_range) ||
        !(volume.bottom <= volume.top)) {
      return Status::error(StatusCode::invalid_argument,
                           "volume %zu needs at least 3 finite corners and a top not below its bottom",
                           index);
    }
  }
  return {};
}

Status check_vertex(const Geometry& geometry, std::size_t corner, float scale) {
  const std::uint32_t index = geometry.indices[corner];
  if (index >= geometry.vertices.size()) {
    return Status::error(StatusCode::invalid_argument, "triangle %zu uses vertex %u, but there are only %zu",
                         corner / 3, index, geometry.vertices.size());
  }
  const Vec3 v = geometry.vertices[index];
  if (in_range(v * scale)) return {};
  if (!std::isfinite(v.x) || !std::isfinite(v.y) || !std::isfinite(v.z)) {
    return Status::error(StatusCode::invalid_argument, "vertex %u is not finite", index);
  }
  return Status::error(StatusCode::capacity,
                       "vertex %u at (%g, %g, %g) is over %g m from the origin: move the level nearer or, %s",
                       index, v.x, v.y, v.z, kMaxCoordinate, kScaleHint);
}

Status check_geometry(const Geometry& geometry, float scale) {
  const std::size_t count = geometry.indices.size() / 3;
  if (geometry.indices.size() % 3 != 0) {
    return Status::error(StatusCode::invalid_argument,
                         "the level has %zu indices, not three for each triangle", geometry.indices.size());
  }
  if (count == 0) return Status::error(StatusCode::invalid_argument, "the level has no triangles");
  if (count > kMaxTriangles) {
    return Status::error(StatusCode::capacity, "the level has %zu triangles; the limit is %zu", count,
                         kMaxTriangles);
  }
  if (!geometry.areas.empty() && geometry.areas.size() != count) {
    return Status::error(StatusCode::invalid_argument, "the level has %zu triangles but %zu areas", count,
                         geometry.areas.size());
  }
  for (std::size_t corner = 0; corner < 3 * count; ++corner)
    THRONG_TRY(check_vertex(geometry, corner, scale));
  for (std::size_t index = 0; index < geometry.areas.size(); ++index) {
    THRONG_TRY(check_area(geometry.areas[index], "triangle", index));
  }
  return check_volumes(geometry.volumes);
}

/// In metres with Y up, and counter-clockwise unless the winding is `either`.
Corners corners_of(const Geometry& geometry, const BakeDef& def, std::size_t triangle) {
  Corners corners;
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 v = geometry.vertices[geometry.indices[3 * triangle + k]] * def.scale;
    corners[k] = def.up == UpAxis::z ? GridPoint{v.x, v.z, -v.y} : GridPoint{v.x, v.y, v.z};
  }
  if (def.winding == Winding::clockwise) std::swap(corners[1], corners[2]);
  return corners;
}

/// Twice as long as the triangle's area.
GridPoint normal_of(const Corners& c) {
  const GridPoint u{c[1].x - c[0].x, c[1].y - c[0].y, c[1].z - c[0].z};
  const GridPoint v{c[2].x - c[0].x, c[2].y - c[0].y, c[2].z - c[0].z};
  return {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

double size_of(GridPoint v) { return std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

Vec2 slope_direction(const BakeDef& def) { return direction_of(def.slope * kPi / 180); }

bool is_floor(const Corners& corners, const BakeDef& def) {
  const GridPoint normal = normal_of(corners);
  const double up = def.winding == Winding::either ? std::abs(normal.y) : normal.y;
  return up > 0 && up >= size_of(normal) * (slope_direction(def).x - 1e-4);
}

Result<double> choose_cell(const BakeDef& def, const Box& floors) {
  if (def.cell > 0) return double{def.cell};
  if (std::max(floors.width(), floors.depth()) > kMaxPlausibleExtent) {
    return Status::error(StatusCode::invalid_argument,
                         "the level is %.0f by %.0f m: %s; if it is really so large, set cell (--cell)",
                         floors.width(), floors.depth(), kScaleHint);
  }
  // A whole fraction of the radius, so that erosion takes no more than the radius.
  const double radius = def.radius > 0 ? def.radius : def.height / 6;
  const double finest = std::max(std::sqrt(floors.width() * floors.depth() / 3e7), 0.005);
  return std::min(radius >= finest ? radius / std::min(std::floor(radius / finest), 3.0) : finest, 10.0);
}

int choose_tile_cells(const BakeDef& def, double cell, double extent_cells) {
  if (def.tile_size > 0) return static_cast<int>(std::clamp(std::round(def.tile_size / cell), 16.0, 1024.0));
  // Equal tiles across the longer side leave no thin strip at its end.
  const double count = std::ceil(extent_cells / std::clamp(52 / cell, 64.0, 520.0));
  return static_cast<int>(std::max(std::ceil(extent_cells / count), 16.0));
}

Status lay_grid(const BakeDef& def, const Box& floors, BakePlan& plan) {
  const Result<double> cell = choose_cell(def, floors);
  if (!cell) return cell.status();
  plan.origin = floors.low;
  plan.cell = *cell;
  plan.radius = std::max(def.radius / plan.cell - kSnap, 0.0);
  if (plan.radius > kMaxRadiusCells) {
    return Status::error(StatusCode::invalid_argument,
                         "the radius of %g m is over %g cells: raise cell (--cell)", def.radius,
                         kMaxRadiusCells);
  }
  plan.border = static_cast<int>(std::ceil(plan.radius)) + 4;
  const double width = std::max(std::ceil(floors.width() / plan.cell - kSnap), 1.0);
  const double depth = std::max(std::ceil(floors.depth() / plan.cell - kSnap), 1.0);
  plan.tile_cells = choose_tile_cells(def, plan.cell, std::max(width, depth));
  const double columns = std::ceil(width / plan.tile_cells);
  const double rows = std::ceil(depth / plan.tile_cells);
  if (columns * rows > kMaxTiles) {
    return Status::error(
        StatusCode::capacity,
        "the level is %.0f by %.0f m, which is %.0f tiles; the limit is %u: raise cell (--cell) "
        "or tile_size or, %s",
        floors.width(), floors.depth(), columns * rows, kMaxTiles, kScaleHint);
  }
  plan.columns = static_cast<std::uint32_t>(columns);
  plan.rows = static_cast<std::uint32_t>(rows);
  return {};
}

double snapped(double value) {
  const double whole = std::round(value);
  return std::abs(value - whole) < kSnap ? whole : value;
}

/// Heights stay in metres until the step is known.
void place_triangles(const Geometry& geometry, const BakeDef& def, BakePlan& plan) {
  plan.triangles.resize(geometry.indices.size() / 3);
  for (std::size_t index = 0; index < plan.triangles.size(); ++index) {
    const Corners corners = corners_of(geometry, def, index);
    GridTriangle& triangle = plan.triangles[index];
    const std::uint8_t area = geometry.areas.empty() ? 0 : geometry.areas[index];
    triangle.area = is_floor(corners, def) ? voxel_area(area) : kSteep;
    // A wall that lies on a grid line belongs to the cell behind it, not to the floor before it.
    const GridPoint normal = normal_of(corners);
    const double inset = triangle.area == kSteep ? kSnap / std::max(size_of(normal), 1e-30) : 0;
    for (std::size_t k = 0; k < 3; ++k) {
      triangle.corners[k] = {snapped((corners[k].x - plan.origin.x) / plan.cell) - normal.x * inset,
                             corners[k].y - plan.origin.y,
                             snapped((corners[k].z - plan.origin.z) / plan.cell) - normal.z * inset};
    }
  }
}

struct TileRange {
  int first, last;
};

TileRange tiles_between(const BakePlan& plan, double low, double high, std::uint32_t count) {
  return {static_cast<int>(std::max(std::floor((low - plan.border) / plan.tile_cells), 0.0)),
          static_cast<int>(std::min(std::floor((high + plan.border) / plan.tile_cells), count - 1.0))};
}

/// Also gives the bounds of each tile's floors.
Status sort_into_tiles(BakePlan& plan, std::vector<Box>& floors) {
  plan.tiles.resize(std::size_t{plan.columns} * plan.rows);
  floors.resize(plan.tiles.size());
  double entries = 0;
  for (std::uint32_t index = 0; index < plan.triangles.size(); ++index) {
    const Box box = box_of(plan.triangles[index].corners);
    const TileRange columns = tiles_between(plan, box.low.x, box.high.x, plan.columns);
    const TileRange rows = tiles_between(plan, box.low.z, box.high.z, plan.rows);
    for (int row = rows.first; row <= rows.last; ++row) {
      for (int column = columns.first; column <= columns.last; ++column, ++entries) {
        const std::size_t tile = row * plan.columns + column;
        plan.tiles[tile].triangles.push_back(index);
        if (plan.triangles[index].area == kSteep) continue;
        floors[tile].add(box.low);
        floors[tile].add(box.high);
      }
    }
    if (entries > kMaxTileEntries) {
      return Status::error(StatusCode::capacity,
                           "too many triangles cross too many tiles: raise cell (--cell)");
    }
  }
  return {};
}

void lay_heights(const BakeDef& def, const std::vector<Box>& floors, BakePlan& plan) {
  // Recast has 13 bits for a height within a tile, and 8 for headroom.
  plan.step = def.height / 90.0;
  for (const Box& box : floors) {
    if (!box.empty()) plan.step = std::max(plan.step, (box.high.y - box.low.y + 2 * def.height) / 8000);
  }
  plan.headroom = std::max(static_cast<int>(std::ceil(def.height / plan.step - kSnap)), 3);
  // From cell to cell, a ramp is a flight of steps.
  const Vec2 slope = slope_direction(def);
  const double ramp = std::ceil(plan.cell * slope.z / slope.x / plan.step + kSnap);
  plan.climb = static_cast<int>(std::min(std::max(std::floor(def.climb / plan.step + kSnap), ramp), 8000.0));
  for (std::size_t tile = 0; tile < floors.size(); ++tile) {
    plan.tiles[tile].has_floor = !floors[tile].empty();
    if (!floors[tile].empty()) plan.tiles[tile].lowest = static_cast<int>(floors[tile].low.y / plan.step) - 2;
  }
  // Recast rounds a surface up, so one that lies on a step must come just below it.
  for (GridTriangle& triangle : plan.triangles) {
    for (GridPoint& corner : triangle.corners) corner.y = corner.y / plan.step - 0.1;
  }
}

}  // namespace

Result<BakePlan> plan_bake(const Geometry& geometry, const BakeDef& def) {
  THRONG_TRY(check_def(def));
  THRONG_TRY(check_geometry(geometry, def.scale));
  Box floors;
  for (std::size_t index = 0; index < geometry.indices.size() / 3; ++index) {
    const Corners corners = corners_of(geometry, def, index);
    if (!is_floor(corners, def)) continue;
    for (const GridPoint& corner : corners) floors.add(corner);
  }
  if (floors.empty()) return explain_nothing_walkable(geometry, def);

  BakePlan plan{};
  plan.volumes = &geometry.volumes;
  THRONG_TRY(lay_grid(def, floors, plan));
  place_triangles(geometry, def, plan);
  std::vector<Box> tile_floors;
  THRONG_TRY(sort_into_tiles(plan, tile_floors));
  lay_heights(def, tile_floors, plan);

  const double cells =
      1.0 * plan.tile_cells * plan.tile_cells *
      std::count_if(plan.tiles.begin(), plan.tiles.end(), [](auto& t) { return t.has_floor; });
  if (cells > kMaxCells) {
    return Status::error(
        StatusCode::capacity,
        "the level is %.0f by %.0f m, which is %.0f million cells of %g m; the limit is %.0f "
        "million: raise cell (--cell) or, %s",
        floors.width(), floors.depth(), cells / 1e6, plan.cell, kMaxCells / 1e6, kScaleHint);
  }
  return plan;
}

Status explain_nothing_walkable(const Geometry& geometry, const BakeDef& def) {
  double up = 0;
  double down = 0;
  double sideways = 0;
  Box box;
  for (std::size_t index = 0; index < geometry.indices.size() / 3; ++index) {
    const Corners corners = corners_of(geometry, def, index);
    const GridPoint normal = normal_of(corners);
    const double least = size_of(normal) * slope_direction(def).x;
    if (is_floor(corners, def)) {
      up += std::abs(normal.y);
    } else if (-normal.y >= least) {
      down -= normal.y;
    } else if (std::abs(normal.z) >= least) {
      sideways += std::abs(normal.z);
    }
    for (const GridPoint& corner : corners) box.add(corner);
  }
  const auto likely = [](const char* cause) {
    return Status::error(StatusCode::invalid_argument, "nothing in the level is walkable: %s", cause);
  };
  if (sideways > 2 * (up + down)) {
    return likely(def.up == UpAxis::y ? "it seems to have Z up; set up to z (--up z)"
                                      : "it seems to have Y up; set up to y (--up y)");
  }
  if (down > 2 * up) {
    return likely(
        def.winding == Winding::clockwise
            ? "its floors face down; set winding to counter_clockwise (--winding counter-clockwise)"
            : "its floors face down, so they seem to be wound the other way; set winding to clockwise "
              "(--winding clockwise)");
  }
  if (up == 0) return likely("every face is too steep or has no area; raise slope (--slope)");
  return Status::error(
      StatusCode::invalid_argument,
      "nothing in the level is walkable: it is %g by %g m, and no floor has room for an agent of "
      "radius %g m and height %g m; check scale (--scale), or lower radius, height or cell",
      box.width(), box.depth(), def.radius, def.height);
}

}  // namespace throng::baking
