// One tile's floors, cell by cell.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "bake/rasteriser.hpp"

namespace throng::baking {

using SpanId = std::int32_t;
inline constexpr SpanId kNoSpan = -1;

/// A quarter turn apart.
enum Direction : std::uint8_t { west, north, east, south };  // -x, +z, +x, -z
inline constexpr int kStepX[4] = {-1, 0, 1, 0};
inline constexpr int kStepZ[4] = {0, 1, 0, -1};
constexpr int opposite(int direction) { return (direction + 2) % 4; }

inline constexpr float kFarFromWalls = 1e6F;
inline constexpr float kSky = 1e9F;

/// A cell's worth of floor on one storey, with headroom above it.
struct Span {
  Span(int cell_x, int cell_z, float top, std::uint8_t kind)
      : x(static_cast<std::int16_t>(cell_x)), z(static_cast<std::int16_t>(cell_z)), y(top), area(kind) {}

  /// By direction: where a step leads. Each link has one back.
  std::array<SpanId, 4> beside{kNoSpan, kNoSpan, kNoSpan, kNoSpan};
  std::int16_t x, z;                ///< Cells from the tile's low corner; negative in the border.
  float y;                          ///< Metres: its highest point.
  float clearance = kFarFromWalls;  ///< Cells from its middle to the nearest obstruction.
  std::uint8_t area;                ///< A span area, or kClosed where an agent does not fit.
  bool steep = false;               ///< Its highest point is not on a floor.
  bool partial = false;             ///< The ground does not cover all of its cell.
};

/// Some of a span's cell.
struct SpanMask {
  SpanId span;
  Coverage mask;
};

/// What the ground covers of a partial span.
struct PartialSpan {
  SpanId span;
  float lowest;  ///< For the obstruction that the rest may be.
  Coverage mask;
};

/// A link that rises more than a ramp would.
struct Step {
  SpanId from;
  int direction;
};

/// Subcells that agents keep their radius from, in the span's own cell or one next to it.
struct Obstruction {
  SpanId span;
  std::int16_t x, z;
  Coverage mask;
  /// The heights of the spans that it obstructs. A ledge is a wall from below and a drop from above, and
  /// where a ramp joins the two, each of them must keep to its own side.
  float lowest = -kSky, highest = kSky;
};

/// Spans are in order of z and then x, and include the tile's border.
struct WalkableField {
  std::vector<Span> spans;
  std::vector<Obstruction> obstructions;
  std::vector<PartialSpan> partial;  ///< In order.
  std::vector<SpanMask> steep;       ///< In order: what is steep of each steep span.
  std::vector<SpanMask> forbidden;   ///< What unwalkable triangles cover.
  std::vector<Step> steps;
  int size = 0;  ///< Cells along the tile's side.
  int border = 0;
  bool level = true;  ///< All spans have one height.

  bool in_tile(const Span& span) const {
    return span.x >= 0 && span.z >= 0 && span.x < size && span.z < size;
  }
  /// Takes and gives kNoSpan where there is none.
  SpanId beside(SpanId span, int direction) const {
    return span != kNoSpan ? spans[span].beside[direction] : kNoSpan;
  }
  /// The neighbour, if an agent fits there.
  SpanId open_beside(SpanId span, int direction) const {
    const SpanId other = spans[span].beside[direction];
    return other != kNoSpan && spans[other].area != kClosed ? other : kNoSpan;
  }
  /// The neighbour between that direction and the next, by either way round.
  SpanId diagonal(SpanId span, int direction) const {
    const int onward = (direction + 1) % 4;
    const SpanId other = beside(beside(span, direction), onward);
    return other != kNoSpan ? other : beside(beside(span, onward), direction);
  }
  void obstruct(SpanId span, Coverage mask, float lowest = -kSky) {
    obstructions.push_back({span, spans[span].x, spans[span].z, mask, lowest});
  }

  /// The floor's height at the span's corner (x + dx, z + dz); each is 0 or 1.
  float corner_height(SpanId span, int dx, int dz) const {
    // A span is as high as the highest floor in its cell, so on a slope the lowest of four is exact.
    const int along_z = dz != 0 ? north : south;
    const SpanId across = spans[span].beside[dx != 0 ? east : west];
    float height = spans[span].y;
    for (const SpanId other : {across, spans[span].beside[along_z], beside(across, along_z)}) {
      if (other != kNoSpan) height = std::min(height, spans[other].y);
    }
    return height;
  }
  /// The floor's height at a point in the span's cell.
  double height_at(SpanId span, double x, double z) const;
  /// The span of that point, or the nearest that steps lead to from `near`.
  SpanId walk_to(SpanId near, double x, double z) const;
};

/// Fills `field`, reusing its memory, with the spans, their links, and the obstructions where a link is
/// missing.
Status build_walkable_field(const BakePlan& plan, std::uint32_t tile, WalkableField& field);

}  // namespace throng::baking
