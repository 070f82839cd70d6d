// One tile's floors as voxels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bake/bake_plan.hpp"

namespace throng::baking {

using SpanId = std::int32_t;
inline constexpr SpanId kNoSpan = -1;

/// In Recast's order; a quarter turn apart.
enum Direction : std::uint8_t { west, north, east, south };  // -x, +z, +x, -z

/// A cell's worth of floor on one storey.
struct Span {
  std::array<SpanId, 4> beside;  ///< By direction: where a step leads. Each link has one back.
  std::int16_t x, z;             ///< Cells from the tile's low corner; negative in the border.
  std::uint16_t y;               ///< Steps above TilePlan::lowest.
  std::uint8_t area;             ///< A voxel area, or kSteep where an agent does not fit.
};

/// Spans are in order of z and then x, and include the tile's border.
struct FloorField {
  std::vector<Span> spans;
  int size = 0;  ///< Cells along the tile's side.
  int border = 0;

  bool in_tile(const Span& span) const {
    return span.x >= 0 && span.z >= 0 && span.x < size && span.z < size;
  }
  /// The neighbour, if an agent fits there.
  SpanId open_beside(SpanId span, int direction) const {
    const SpanId other = spans[span].beside[direction];
    return other != kNoSpan && spans[other].area != kSteep ? other : kNoSpan;
  }
  /// The floor's height, in steps, at the span's corner (x + dx, z + dz); each is 0 or 1.
  int corner_height(SpanId span, int dx, int dz) const;
};

/// Cells of real floor that surround every span left open by erosion with that radius.
double least_clearance(double radius);

/// Fills `field`, reusing its memory, and erodes it by the plan's radius.
Status build_floor_field(const BakePlan& plan, std::uint32_t tile, FloorField& field);

}  // namespace throng::baking
