#include "bake/bake_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "bake/shells.hpp"
#include "base/math.hpp"
#include "base/range.hpp"
#include "mesh/tile_draft.hpp"

namespace throng::baking {
namespace {

constexpr double kMaxCells = 1.5e9;
constexpr double kMaxTileEntries = 1e8;
constexpr double kMaxRadiusCells = 64;
/// Metres. Erosion finds a gap that is two cells wider than the agent.
constexpr double kDefaultCell = 0.1;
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
  if (count > kMaxTriangles) {
    return Status::error(StatusCode::capacity, "the level has %zu triangles; the limit is %zu", count,
                         kMaxTriangles);
  }
  if (!geometry.areas.empty() && geometry.areas.size() != count) {
    return Status::error(StatusCode::invalid_argument, "the level has %zu triangles but %zu areas", count,
                         geometry.areas.size());
  }
  if (!geometry.two_sided.empty() && geometry.two_sided.size() != count) {
    return Status::error(StatusCode::invalid_argument,
                         "the level has %zu triangles but %zu flags in two_sided", count,
                         geometry.two_sided.size());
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

GridPoint normal_of(const Corners& c) { return baking::normal_of(c[0], c[1], c[2]); }

double size_of(GridPoint v) { return std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

Vec2 slope_direction(const BakeDef& def) { return direction_of(def.slope * kPi / 180); }

Surface surface_of(const Corners& corners, const BakeDef& def, bool two_sided) {
  const GridPoint normal = normal_of(corners);
  const double up = two_sided || def.winding == Winding::either ? std::abs(normal.y) : normal.y;
  if (up <= size_of(normal) * 0.01) return Surface::wall;
  return up >= size_of(normal) * (slope_direction(def).x - 1e-4) ? Surface::floor : Surface::slope;
}

/// What a level's size is judged by, in metres.
struct Survey {
  Box floors;
  double floor_area = 0;
  double shortest_edge = kHuge;
};

/// The triangles stay in metres until the cell is known.
Survey read_triangles(const Geometry& geometry, const BakeDef& def, BakePlan& plan) {
  Survey survey;
  plan.triangles.reserve(geometry.indices.size() / 3);
  for (std::size_t index = 0; index < geometry.indices.size() / 3; ++index) {
    const Corners c = corners_of(geometry, def, index);
    if (size_of(c[1] - c[0]) == 0 || size_of(c[2] - c[1]) == 0 || size_of(c[0] - c[2]) == 0) continue;
    const Surface surface = surface_of(c, def, geometry.is_two_sided(index));
    plan.triangles.push_back(
        {{c[0], c[1], c[2]}, 0, span_area(geometry.areas.empty() ? 0 : geometry.areas[index]), surface});
    for (std::size_t k = 0; k < 3; ++k) {
      survey.shortest_edge = std::min(survey.shortest_edge, size_of(c[k] - c[(k + 1) % 3]));
      if (surface == Surface::floor) survey.floors.add(c[k]);
    }
    if (surface == Surface::floor) survey.floor_area += std::abs(normal_of(c).y) / 2;
  }
  return survey;
}

/// Vast, and with nothing in it as small as a piece of furniture.
bool seems_in_centimetres(const Survey& survey) {
  return std::max(survey.floors.width(), survey.floors.depth()) > 1500 && survey.floor_area > 1e6 &&
         survey.shortest_edge > 5;
}

Result<double> choose_cell(const BakeDef& def, const Survey& survey) {
  if (def.cell > 0) return double{def.cell};
  if (seems_in_centimetres(survey)) {
    return Status::error(StatusCode::invalid_argument,
                         "the level is %.0f by %.0f m: %s; if it is really so large, set cell (--cell)",
                         survey.floors.width(), survey.floors.depth(), kScaleHint);
  }
  const double radius = def.radius > 0 ? def.radius : def.height / 6;
  // A float, like the cell that the mesh reports: giving that one bakes the same mesh.
  return double{static_cast<float>(std::max({std::min(kDefaultCell, radius / 2), radius / 60, 0.005}))};
}

Status size_agent(const BakeDef& def, BakePlan& plan) {
  plan.radius = def.radius / plan.cell;
  if (plan.radius > kMaxRadiusCells + kSnap) {
    return Status::error(StatusCode::invalid_argument,
                         "the radius of %g m is over %g cells: raise cell (--cell)", def.radius,
                         kMaxRadiusCells);
  }
  const Vec2 slope = slope_direction(def);
  plan.height = def.height;
  plan.slack = def.height / 500;
  plan.ramp = static_cast<float>(plan.cell * slope.z / slope.x);
  // From cell to cell, a ramp is a flight of steps.
  plan.climb = std::max(def.climb, plan.ramp) + plan.slack;
  // With this stride, ledges may rise by 0.8 m in a metre more than the slope does.
  plan.stride = static_cast<int>(std::clamp(std::round(1.25 * def.climb / plan.cell), 2.0, 32.0));
  plan.foot = std::max(2 * plan.stride / 5, 2);
  plan.bevel = static_cast<int>(std::min(1.5F * plan.climb / (plan.ramp + plan.slack), 31.0F)) + 1;
  // A ledge reaches one radius, and whether it counts depends on what lies within another.
  const int reach = static_cast<int>(std::ceil(plan.radius - kSnap));
  plan.border = reach + 3 + std::max({plan.stride, plan.bevel, reach});
  plan.either_winding = def.winding == Winding::either;
  return {};
}

int choose_tile_cells(const BakeDef& def, double cell, double width, double depth) {
  if (def.tile_size > 0) return static_cast<int>(std::clamp(std::round(def.tile_size / cell), 16.0, 1024.0));
  const double fewest = std::min(1.01 * std::sqrt(width * depth / kMaxTiles), 1024.0);
  // Equal tiles across the longer side leave no thin strip at its end.
  const double extent = std::max(width, depth);
  const double count = std::ceil(extent / std::max(std::clamp(52 / cell, 64.0, 520.0), fewest));
  return static_cast<int>(std::max(std::ceil(extent / count), 16.0));
}

/// The grid starts at a multiple of `alignment` cells.
Status lay_tiles(const BakeDef& def, const Box& floors, int alignment, BakePlan& plan) {
  plan.first_x = alignment * static_cast<int>(std::floor((floors.low.x / plan.cell + kSnap) / alignment));
  plan.first_z = alignment * static_cast<int>(std::floor((floors.low.z / plan.cell + kSnap) / alignment));
  const double width = std::max(std::ceil(floors.high.x / plan.cell - kSnap) - plan.first_x, 1.0);
  const double depth = std::max(std::ceil(floors.high.z / plan.cell - kSnap) - plan.first_z, 1.0);
  plan.tile_cells = choose_tile_cells(def, plan.cell, width, depth);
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

struct TileRange {
  int first, last;
};

TileRange tiles_between(const BakePlan& plan, double low, double high, std::uint32_t count) {
  return {static_cast<int>(std::max(std::floor((low - plan.border) / plan.tile_cells), 0.0)),
          static_cast<int>(std::min(std::floor((high + plan.border) / plan.tile_cells), count - 1.0))};
}

Status sort_into_tiles(BakePlan& plan) {
  plan.tiles.resize(std::size_t{plan.columns} * plan.rows);
  double entries = 0;
  for (std::uint32_t index = 0; index < plan.triangles.size(); ++index) {
    const Box box = box_of(plan.triangles[index].corners);
    const TileRange columns =
        tiles_between(plan, box.low.x - plan.first_x, box.high.x - plan.first_x, plan.columns);
    const TileRange rows =
        tiles_between(plan, box.low.z - plan.first_z, box.high.z - plan.first_z, plan.rows);
    for (int row = rows.first; row <= rows.last; ++row) {
      for (int column = columns.first; column <= columns.last; ++column, ++entries) {
        TilePlan& tile = plan.tiles[row * plan.columns + column];
        tile.triangles.push_back(index);
        tile.has_floor = tile.has_floor || plan.triangles[index].surface == Surface::floor;
      }
    }
    if (entries > kMaxTileEntries) {
      return Status::error(StatusCode::capacity,
                           "too many triangles cross too many tiles: raise cell (--cell)");
    }
  }
  return {};
}

Status check_cells(const BakePlan& plan, const Survey& survey) {
  const double tiles = std::ranges::count_if(plan.tiles, &TilePlan::has_floor);
  const double cells =
      std::min(tiles * plan.tile_cells * plan.tile_cells, survey.floor_area / (plan.cell * plan.cell));
  if (cells <= kMaxCells) return {};
  return Status::error(StatusCode::capacity,
                       "the level is %.0f by %.0f m, which is %.0f million cells of %g m; the limit is %.0f "
                       "million: raise cell (--cell) or, %s",
                       survey.floors.width(), survey.floors.depth(), cells / 1e6, plan.cell, kMaxCells / 1e6,
                       kScaleHint);
}

/// Follows the laying of the tiles.
Status put_on_grid(const Survey& survey, BakePlan& plan) {
  plan.shells = find_shells(plan.triangles, kSnap * plan.cell);
  for (GridTriangle& triangle : plan.triangles) {
    for (GridPoint& corner : triangle.corners)
      corner = {corner.x / plan.cell, corner.y, corner.z / plan.cell};
  }
  THRONG_TRY(sort_into_tiles(plan));
  return check_cells(plan, survey);
}

}  // namespace

Result<BakePlan> plan_bake(const Geometry& geometry, const BakeDef& def) {
  THRONG_TRY(check_def(def));
  if (geometry.indices.empty())
    return Status::error(StatusCode::invalid_argument, "the level has no triangles");
  THRONG_TRY(check_geometry(geometry, def.scale));
  BakePlan plan{};
  plan.volumes = &geometry.volumes;
  const Survey survey = read_triangles(geometry, def, plan);
  if (survey.floors.empty()) return explain_nothing_walkable(geometry, def);

  const Result<double> cell = choose_cell(def, survey);
  if (!cell) return cell.status();
  plan.cell = *cell;
  THRONG_TRY(size_agent(def, plan));
  THRONG_TRY(lay_tiles(def, survey.floors, 1, plan));
  THRONG_TRY(put_on_grid(survey, plan));
  return plan;
}

Result<BakePlan> plan_region(const Geometry& geometry, BakeDef def, const Mesh& level, TileBox box) {
  def.radius = level.agent_radius;
  def.height = level.agent_height;
  def.climb = level.climb;
  def.cell = level.cell;
  THRONG_TRY(check_def(def));
  THRONG_TRY(check_geometry(geometry, def.scale));
  BakePlan plan{.cell = level.cell, .volumes = &geometry.volumes};
  const auto in_cells = [&](float metres) { return static_cast<int>(std::round(metres / plan.cell)); };
  const auto is_whole = [&](float metres) {
    return static_cast<float>(in_cells(metres) * plan.cell) == metres;
  };
  plan.tile_cells = in_cells(level.tile_size);
  if (!is_whole(level.origin.x) || !is_whole(level.origin.z) || !is_whole(level.tile_size) ||
      plan.tile_cells < 16 || plan.tile_cells > 1024) {
    return Status::error(
        StatusCode::unsupported,
        "the level's tiles are not on the grid of a bake: it must come from NavMesh::bake or "
        "NavMesh::unloaded");
  }
  plan.first_x = in_cells(level.origin.x) + box.first_column * plan.tile_cells;
  plan.first_z = in_cells(level.origin.z) + box.first_row * plan.tile_cells;
  plan.columns = box.last_column - box.first_column + 1;
  plan.rows = box.last_row - box.first_row + 1;
  THRONG_TRY(size_agent(def, plan));
  THRONG_TRY(put_on_grid(read_triangles(geometry, def, plan), plan));
  return plan;
}

Result<BakePlan> plan_grid(const Bounds& extent, const BakeDef& def) {
  THRONG_TRY(check_def(def));
  BakePlan plan{.cell = *choose_cell(def, {})};
  THRONG_TRY(size_agent(def, plan));
  BakeDef sized = def;
  if (def.tile_size == 0)
    sized.tile_size = static_cast<float>(std::clamp(50.0, 64 * plan.cell, 512 * plan.cell));
  const Box box{{extent.low.x, 0, extent.low.z}, {extent.high.x, 0, extent.high.z}};
  THRONG_TRY(lay_tiles(sized, box, choose_tile_cells(sized, plan.cell, 0, 0), plan));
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
    if (surface_of(corners, def, geometry.is_two_sided(index)) == Surface::floor) {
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
