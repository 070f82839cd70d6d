#include "bake/floor_field.hpp"

#include <Recast.h>

#include <algorithm>
#include <cmath>

namespace throng {
namespace {

constexpr int opposite(int direction) { return (direction + 2) % 4; }

/// The plan's coordinates of the tile's low corner.
GridPoint corner_of_tile(const BakePlan& plan, std::uint32_t tile) {
  const std::uint32_t row = tile / plan.columns;
  return {1.0 * (tile % plan.columns) * plan.tile_cells, 1.0 * plan.tiles[tile].lowest,
          1.0 * row * plan.tile_cells};
}

GridPoint operator-(GridPoint a, GridPoint b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

/// Recast works in cells and steps here, so that its arithmetic is exact on grid lines.
bool voxelise(const BakePlan& plan, std::uint32_t tile, rcCompactHeightfield& compact) {
  rcContext context(false);
  rcHeightfield solid;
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

/// Spans with a missing neighbour, diagonal ones included, in the field's order.
std::vector<SpanId> rim_of(const FloorField& field) {
  std::vector<SpanId> rim;
  for (SpanId id = 0; id < std::ssize(field.spans); ++id) {
    const Span& span = field.spans[id];
    for (int direction = 0; direction < 4; ++direction) {
      if (span.beside[direction] != kNoSpan) continue;
      rim.insert(rim.end(), {id, span.beside[(direction + 1) % 4], span.beside[(direction + 3) % 4]});
    }
  }
  std::erase(rim, kNoSpan);
  std::sort(rim.begin(), rim.end());
  rim.erase(std::unique(rim.begin(), rim.end()), rim.end());
  return rim;
}

/// A bit for each corner of the span that the triangle lies under.
unsigned corners_held(const GridPoint (&t)[3], const Span& span, int climb) {
  constexpr double kInset = 0.05;
  const GridPoint u = t[1] - t[0];
  const GridPoint v = t[2] - t[0];
  const double scale = 1 / (u.x * v.z - u.z * v.x);
  unsigned held = 0;
  for (unsigned corner = 0; corner < 4; ++corner) {
    const double x = span.x + ((corner & 1) != 0 ? 1 - kInset : kInset) - t[0].x;
    const double z = span.z + ((corner & 2) != 0 ? 1 - kInset : kInset) - t[0].z;
    const double along_u = (x * v.z - z * v.x) * scale;
    const double along_v = (u.x * z - u.z * x) * scale;
    if (along_u >= -1e-9 && along_v >= -1e-9 && along_u + along_v <= 1 + 1e-9 &&
        std::abs(t[0].y + along_u * u.y + along_v * v.y - span.y) <= 2 * climb + 1) {
      held |= 1U << corner;
    }
  }
  return held;
}

/// Recast fills every cell that a triangle touches. This closes those that stick out over a drop.
void close_overhangs(const BakePlan& plan, std::uint32_t tile, FloorField& field) {
  const std::vector<SpanId> rim = rim_of(field);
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
        held[at - rim.begin()] |= corners_held(t, field.spans[*at], plan.climb);
      }
    }
  }
  for (std::size_t index = 0; index < rim.size(); ++index) {
    if (held[index] != 0b1111) field.spans[rim[index]].area = kSteep;
  }
}

/// Closes each span whose square comes within `radius` of a closed or missing one. The distance is
/// Euclidean, found along x and then along z; Recast's chamfer distance depends on a wall's direction.
void erode(double radius, FloorField& field) {
  constexpr std::uint8_t kFar = 255;
  const auto count = static_cast<SpanId>(field.spans.size());
  std::vector<std::uint8_t> gap_x(count, kFar);
  std::vector<SpanId> closed;
  const auto close_along_z = [&](SpanId from, int direction, int across) {
    for (int gap = 0; from != kNoSpan && across * across + gap * gap < radius * radius; ++gap) {
      closed.push_back(from);
      from = field.open_beside(from, direction);
    }
  };
  for (SpanId id = 0; id < count; ++id) {
    if (field.spans[id].area == kSteep) continue;
    for (const int direction : {west, east}) {
      if (field.open_beside(id, opposite(direction)) != kNoSpan) continue;
      SpanId at = id;
      for (int gap = 0; at != kNoSpan && gap < radius; ++gap, at = field.open_beside(at, direction)) {
        gap_x[at] = std::min<std::uint8_t>(gap_x[at], gap);
      }
    }
    for (const int direction : {north, south}) {
      if (field.open_beside(id, opposite(direction)) == kNoSpan) close_along_z(id, direction, 0);
    }
  }
  for (SpanId id = 0; id < count; ++id) {
    if (gap_x[id] == kFar) continue;
    closed.push_back(id);
    for (const int direction : {north, south})
      close_along_z(field.open_beside(id, direction), direction, gap_x[id]);
  }
  for (const SpanId id : closed) field.spans[id].area = kSteep;
}

}  // namespace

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
  rcCompactHeightfield compact;
  if (!voxelise(plan, tile, compact))
    return Status::error(StatusCode::out_of_memory, "Recast ran out of memory");
  if (compact.spanCount >= 1 << 24) {
    return Status::error(StatusCode::capacity, "a tile has too many storeys for its size: lower tile_size");
  }
  copy_spans(compact, field);
  for (const AreaVolume& volume : *plan.volumes) mark_volume(plan, corner_of_tile(plan, tile), volume, field);
  for (Span& span : field.spans) {
    if (span.area == kForbidden) span.area = kSteep;
  }
  close_overhangs(plan, tile, field);
  erode(plan.radius, field);
  return {};
}

}  // namespace throng
