// From a tile's open spans to triangles that cover the same cells.
#pragma once

#include <vector>

#include "bake/triangulation.hpp"

namespace throng::baking {

enum class SeamKind : std::uint8_t { wall, tile_edge, area_edge };

struct Seam {
  SeamKind kind;
  std::vector<int> dropped;  ///< The vertices of the traced outline that this edge stands for.
};

/// Each seam label of the triangulation is an index of `seams`.
struct Ground {
  Triangulation mesh;
  std::vector<Seam> seams;
};

/// Covers the spans that erosion by `radius` cells left open, except for islands smaller than the agent.
/// A wall has a vertex wherever its height has changed by `height_step` metres.
Ground trace_ground(const WalkableField& field, double radius, double height_step);

}  // namespace throng::baking
