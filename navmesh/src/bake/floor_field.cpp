#include "bake/floor_field.hpp"

#include <Recast.h>

#include <algorithm>
#include <cmath>

namespace throng::baking {
namespace {

constexpr int opposite(int direction) { return (direction + 2) % 4; }

/// Whether erosion takes a span so many cells from a wall's. Between middles, this is exact for a wall
/// along the grid. For a slanted one it is lenient, which offsets the wall's being rounded out to cells.
bool is_near(int x, int z, double radius) { return x * x + z * z < (radius + 1) * (radius + 1); }

/// The plan's coordinates of the tile's low corner.
GridPoint corner_of_tile(const BakePlan& plan, std::uint32_t tile) {
  const std::uint32_t row = tile / plan.columns;
  return {1.0 * (tile % plan.columns) * plan.tile_cells, 1.0 * plan.tiles[tile].lowest,
          1.0 * row * plan.tile_cells};
}

GridPoint operator-(GridPoint a, GridPoint b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

/// Recast works in cells and steps here, so that its arithmetic is exact on grid lines.
bool voxelise(const BakePlan& plan, std::uint32_t tile, rcHeightfield& solid, rcCompactHeightfield& compact) {
  rcContext context(false);
  const int side = plan.tile_cells + 2 * plan.border;
  const float low[3] = {1.0F * -plan.border, 0, 1.0F * -plan.border};
  const float high[3] = {low[0] + side, RC_SPAN_MAX_HEIGHT - 1, low[2] + side};
  if (!rcCreateHeightfield(&context, solid, side, side, low, high, 1, 1)) return false;

  const GridPoint corner = corner_of_tile(plan, tile);
  for (const std::uint32_t index : plan.tiles[tile].triangles) {
    const GridTriangle& triangle = plan.triangles[index];
    float points[3][3];
    for (int k = 0; k < 3; ++k) {
      const GridPoint point = triangle.corners[k] - corner;
      points[k][0] = static_cast<float>(point.x);
      points[k][1] = static_cast<float>(point.y);
      points[k][2] = static_cast<float>(point.z);
    }
    if (!rcRasterizeTriangle(&context, points[0], points[1], points[2], triangle.area, solid, plan.climb)) {
      return false;
    }
  }
  // Recast's ledge filter is left out: it costs a whole cell at every drop, on top of the radius.
  rcFilterLowHangingWalkableObstacles(&context, plan.climb, solid);
  rcFilterWalkableLowHeightSpans(&context, plan.headroom, solid);
  return rcBuildCompactHeightfield(&context, plan.headroom, plan.climb, solid, compact);
}

void copy_spans(const rcCompactHeightfield& compact, FloorField& field) {
  field.spans.resize(compact.spanCount);
  const int offsets[4] = {-1, compact.width, 1, -compact.width};
  for (int z = 0, column = 0; z < compact.height; ++z) {
    for (int x = 0; x < compact.width; ++x, ++column) {
      const rcCompactCell cell = compact.cells[column];
      for (SpanId index = cell.index; index < cell.index + cell.count; ++index) {
        Span& span = field.spans[index];
        span.x = static_cast<std::int16_t>(x - field.border);
        span.z = static_cast<std::int16_t>(z - field.border);
        span.y = compact.spans[index].y;
        span.area = compact.areas[index];
        for (int direction = 0; direction < 4; ++direction) {
          span.beside[direction] = kNoSpan;
          const int storey = rcGetCon(compact.spans[index], direction);
          if (storey == RC_NOT_CONNECTED) continue;
          const SpanId other = compact.cells[column + offsets[direction]].index + storey;
          const int back = rcGetCon(compact.spans[other], opposite(direction));
          if (back != RC_NOT_CONNECTED && cell.index + back == index) span.beside[direction] = other;
        }
      }
    }
  }
}

bool encloses(const std::vector<GridPoint>& outline, double x, double z) {
  bool inside = false;
  const GridPoint* a = &outline.back();
  for (const GridPoint& b : outline) {
    if ((a->z > z) != (b.z > z) && x < a->x + (b.x - a->x) * (z - a->z) / (b.z - a->z)) inside = !inside;
    a = &b;
  }
  return inside;
}

void mark_volume(const BakePlan& plan, GridPoint corner, const AreaVolume& volume, FloorField& field) {
  std::vector<GridPoint> outline;
  for (const Vec3 v : volume.outline) {
    outline.push_back(GridPoint{(v.x - plan.origin.x) / plan.cell, 0, (v.z - plan.origin.z) / plan.cell} -
                      corner);
  }
  const auto [left, right] = std::ranges::minmax(outline, {}, &GridPoint::x);
  const auto [front, back] = std::ranges::minmax(outline, {}, &GridPoint::z);
  if (right.x < -field.border || left.x > field.size + field.border) return;
  // A floor's voxel is rounded up, on a slope by as much as a step of the ramp.
  const double bottom = (volume.bottom - plan.origin.y) / plan.step - corner.y - 1;
  const double top = (volume.top - plan.origin.y) / plan.step - corner.y + 1;
  auto span = std::ranges::lower_bound(field.spans, front.z - 1, {}, [](const Span& s) { return 1.0 * s.z; });
  for (; span != field.spans.end() && span->z <= back.z; ++span) {
    if (span->x + 1 < left.x || span->x > right.x || span->y < bottom || span->y > top) continue;
    if (encloses(outline, span->x + 0.5, span->z + 0.5)) span->area = voxel_area(volume.area);
  }
}

/// Whether a side of the span ends in the open air rather than at a wall.
bool is_at_drop(const BakePlan& plan, const rcHeightfield& solid, const Span& span) {
  for (int direction = 0; direction < 4; ++direction) {
    if (span.beside[direction] != kNoSpan) continue;
    const int x = span.x + plan.border + rcGetDirOffsetX(direction);
    const int z = span.z + plan.border + rcGetDirOffsetY(direction);
    if (x < 0 || z < 0 || x >= solid.width || z >= solid.height) continue;
    const rcSpan* above = solid.spans[z * solid.width + x];
    while (above != nullptr && above->smax < span.y) above = above->next;
    if (above == nullptr || above->smin >= span.y + plan.headroom) return true;
  }
  return false;
}

/// Spans within two steps of one at a drop, in the field's order. The tip of a hole can
/// lie so far from the first cell that is wholly in the hole.
std::vector<SpanId> rim_of(const BakePlan& plan, const rcHeightfield& solid, const FloorField& field) {
  std::vector<SpanId> rim;
  std::vector<bool> taken(field.spans.size());
  const auto take = [&](SpanId id) {
    if (id == kNoSpan || taken[id]) return;
    taken[id] = true;
    rim.push_back(id);
  };
  for (SpanId id = 0; id < std::ssize(field.spans); ++id) {
    if (is_at_drop(plan, solid, field.spans[id])) take(id);
  }
  for (std::size_t ring = 0, done = 0; ring < 2; ++ring) {
    for (const std::size_t end = rim.size(); done < end; ++done) {
      for (const SpanId other : field.spans[rim[done]].beside) take(other);
    }
  }
  std::ranges::sort(rim);
  return rim;
}

/// Just inside a cell's corners and the middles of its sides.
constexpr double kProbes[8][2] = {{0.05, 0.05}, {0.5, 0.05},  {0.95, 0.05}, {0.05, 0.5},
                                  {0.95, 0.5},  {0.05, 0.95}, {0.5, 0.95},  {0.95, 0.95}};
constexpr unsigned kAllProbes = 0xFF;

/// A bit for each probe of the span that the triangle lies under.
unsigned probes_held(const GridPoint (&t)[3], const Span& span, int climb) {
  const GridPoint u = t[1] - t[0];
  const GridPoint v = t[2] - t[0];
  const double scale = 1 / (u.x * v.z - u.z * v.x);
  unsigned held = 0;
  for (unsigned probe = 0; probe < std::size(kProbes); ++probe) {
    const double x = span.x + kProbes[probe][0] - t[0].x;
    const double z = span.z + kProbes[probe][1] - t[0].z;
    const double along_u = (x * v.z - z * v.x) * scale;
    const double along_v = (u.x * z - u.z * x) * scale;
    if (along_u >= -1e-9 && along_v >= -1e-9 && along_u + along_v <= 1 + 1e-9 &&
        std::abs(t[0].y + along_u * u.y + along_v * v.y - span.y) <= 2 * climb + 1) {
      held |= 1U << probe;
    }
  }
  return held;
}

/// Recast fills every cell that a triangle touches. This closes those that stick out over a drop.
void close_overhangs(const BakePlan& plan, std::uint32_t tile, const std::vector<SpanId>& rim,
                     FloorField& field) {
  std::vector<std::uint8_t> held(rim.size());
  const GridPoint corner = corner_of_tile(plan, tile);
  const auto place = [&](SpanId id) {
    return std::pair<double, double>(field.spans[id].z, field.spans[id].x);
  };
  for (const std::uint32_t index : plan.tiles[tile].triangles) {
    const GridPoint(&corners)[3] = plan.triangles[index].corners;
    const GridPoint t[3] = {corners[0] - corner, corners[1] - corner, corners[2] - corner};
    if (std::abs((t[1].x - t[0].x) * (t[2].z - t[0].z) - (t[1].z - t[0].z) * (t[2].x - t[0].x)) < 1e-9)
      continue;
    const auto [left, right] = std::minmax({t[0].x, t[1].x, t[2].x});
    const auto [front, back] = std::minmax({t[0].z, t[1].z, t[2].z});
    const double last_row = std::min<double>(back, field.size + field.border);
    for (double z = std::max<double>(std::floor(front), -field.border); z <= last_row; ++z) {
      auto at = std::ranges::lower_bound(rim, std::pair(z, left - 1), {}, place);
      for (; at != rim.end() && place(*at) <= std::pair(z, right); ++at) {
        std::uint8_t& probes = held[at - rim.begin()];
        if (probes != kAllProbes) probes |= probes_held(t, field.spans[*at], plan.climb);
      }
    }
  }
  for (std::size_t index = 0; index < rim.size(); ++index) {
    if (held[index] != kAllProbes) field.spans[rim[index]].area = kSteep;
  }
}

/// Closes the spans near closed or missing ones. Distances are Euclidean, found along x and then along
/// z; Recast's chamfer distance depends on a wall's direction.
class Eroder {
 public:
  Eroder(FloorField& field, double radius)
      : field_(field), radius_(radius), cells_x_(field.spans.size(), kFar) {}

  void run() {
    const auto count = static_cast<SpanId>(field_.spans.size());
    for (SpanId id = 0; id < count; ++id) {
      if (field_.spans[id].area == kSteep) continue;
      for (int direction = 0; direction < 4; ++direction) {
        if (field_.open_beside(id, direction) == kNoSpan) start_at_wall(id, direction);
      }
    }
    for (SpanId id = 0; id < count; ++id) {
      if (cells_x_[id] == kFar) continue;
      closed_.push_back(id);
      for (const int direction : {north, south})
        close_along(field_.open_beside(id, direction), direction, cells_x_[id]);
    }
    for (const SpanId id : closed_) field_.spans[id].area = kSteep;
  }

 private:
  static constexpr std::uint8_t kFar = 255;

  void start_at_wall(SpanId id, int wall) {
    const int away = opposite(wall);
    if (wall == north || wall == south) {
      close_along(id, away, 0);
      for (const int onward : {west, east}) close_round_corner(id, wall, onward);
      return;
    }
    for (int cells = 1; id != kNoSpan && is_near(cells, 0, radius_);
         ++cells, id = field_.open_beside(id, away)) {
      cells_x_[id] = std::min<std::uint8_t>(cells_x_[id], cells);
    }
  }

  void close_along(SpanId id, int direction, int across) {
    for (int cells = 1; id != kNoSpan && is_near(across, cells, radius_); ++cells) {
      closed_.push_back(id);
      id = field_.open_beside(id, direction);
    }
  }

  /// Where two walls along the grid make a corner, cells are not rounded off, so the whole of each must
  /// keep the radius. That also leaves a small radius one clean corner rather than a notch.
  void close_round_corner(SpanId id, int wall, int onward) {
    const auto step = [&](SpanId from, int direction) {
      return from != kNoSpan ? field_.open_beside(from, direction) : kNoSpan;
    };
    const auto walled = [&](SpanId span, int direction) {
      return span != kNoSpan && step(span, direction) == kNoSpan;
    };
    const int back = opposite(onward);
    SpanId first = step(id, onward);
    const SpanId round = step(first, wall);
    if (!walled(round, back) || !walled(step(round, wall), back) || !walled(step(id, back), wall)) return;
    for (int x = 0; first != kNoSpan && x < radius_; ++x, first = step(first, onward)) {
      SpanId span = first;
      for (int z = 0; span != kNoSpan && x * x + z * z < radius_ * radius_;
           ++z, span = step(span, opposite(wall))) {
        closed_.push_back(span);
      }
    }
  }

  FloorField& field_;
  double radius_;
  std::vector<std::uint8_t> cells_x_;  ///< By span: how far along x a wall is.
  std::vector<SpanId> closed_;
};

}  // namespace

double least_clearance(double radius) {
  double least = std::ceil(radius);
  for (int x = 1; x <= radius + 1; ++x) {
    int z = 1;
    while (is_near(x, z, radius)) ++z;
    least = std::min(least, std::sqrt((x - 1) * (x - 1) + (z - 1) * (z - 1)));
  }
  return least;
}

int FloorField::corner_height(SpanId span, int dx, int dz) const {
  // A span is as high as the highest floor in its cell, so on a slope the lowest of four is exact.
  const int along_z = dz != 0 ? north : south;
  const SpanId across = spans[span].beside[dx != 0 ? east : west];
  int height = spans[span].y;
  for (const SpanId other :
       {across, spans[span].beside[along_z], across != kNoSpan ? spans[across].beside[along_z] : kNoSpan}) {
    if (other != kNoSpan) height = std::min<int>(height, spans[other].y);
  }
  return height;
}

Status build_floor_field(const BakePlan& plan, std::uint32_t tile, FloorField& field) {
  field.size = plan.tile_cells;
  field.border = plan.border;
  rcHeightfield solid;
  rcCompactHeightfield compact;
  if (!voxelise(plan, tile, solid, compact))
    return Status::error(StatusCode::out_of_memory, "Recast ran out of memory");
  if (compact.spanCount >= 1 << 24) {
    return Status::error(StatusCode::capacity, "a tile has too many storeys for its size: lower tile_size");
  }
  copy_spans(compact, field);
  for (const AreaVolume& volume : *plan.volumes) mark_volume(plan, corner_of_tile(plan, tile), volume, field);
  for (Span& span : field.spans) {
    if (span.area == kForbidden) span.area = kSteep;
  }
  close_overhangs(plan, tile, rim_of(plan, solid, field), field);
  if (plan.radius > 0) Eroder(field, plan.radius).run();
  return {};
}

}  // namespace throng::baking
