#pragma once

#include "simd/lanes.hpp"
#include "space/agent_grid.hpp"

namespace throng::THRONG_LANES {

/// The lowest and highest take in all beyond them.
inline Ints storey_of(const GridLayout& layout, const GridLevel& level, Floats y) {
  return to_ints(
      clamp((y - layout.origin.y) * level.per_storey, 0.0F, static_cast<float>(level.last_storey)));
}

}  // namespace throng::THRONG_LANES
