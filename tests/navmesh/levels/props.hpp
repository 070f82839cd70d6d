// The open ground of a level. Both fill a square plot round the builder's origin.
#pragma once

#include "tests/navmesh/levels/builder.hpp"

namespace throng::test {

inline constexpr float kPlotSide = 22;

/// Nine small things, each at its own turn: some to walk onto or into, and some that only look so.
void add_props(const LevelBuilder& plot);
/// Hills with trees, which meet the level ground at the plot's edge.
void add_terrain(const LevelBuilder& plot);

}  // namespace throng::test
