#pragma once

#include "simd/lanes.hpp"
#include "space/agent_grid.hpp"

namespace throng::THRONG_LANES {

/// The lowest and highest take in all beyond them.
inline Ints storey_of(const GridLayout& layout, const GridLevel& level, Floats y) {
  return to_ints(
      clamp((y - layout.origin.y) * level.per_storey, 0.0F, static_cast<float>(level.last_storey)));
}

/// A rough position in 16 bits for each axis, which wrap round. Searches sift their candidates by it.
inline Ints point_of(const GridLayout& layout, Vectors position) {
  const auto axis = [&](Floats offset) {
    return to_ints(clamp(offset * layout.points_per_metre, 0.0F, 0x1p23F));
  };
  return axis(position.x - layout.origin.x) << 16 | (axis(position.z - layout.origin.z) & 0xFFFF);
}
/// The distance between two points is within this of that between the positions.
inline constexpr float kPointError = 4;

}  // namespace throng::THRONG_LANES
