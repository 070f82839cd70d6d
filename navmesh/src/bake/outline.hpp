// From a tile's voxels to the few triangles that cover the same ground.
#pragma once

#include <vector>

#include "bake/triangulation.hpp"

namespace throng::baking {

enum class SeamKind : std::uint8_t { wall, tile_edge, area_edge };

struct Seam {
  SeamKind kind;
  std::vector<int> dropped;  ///< The vertices of the voxel outline that this edge stands for.
};

/// Each seam label of the triangulation is an index of `seams`.
struct Ground {
  Triangulation mesh;
  std::vector<Seam> seams;
};

/// How far a simplified edge may stray from the voxel outline.
struct OutlineTolerance {
  double outward, inward;  ///< Cells.
  double height;           ///< Steps.
};

/// Covers the open spans exactly, leaving out islands of fewer than `least_island` cells.
Ground trace_ground(const FloorField& field, double least_island);

/// Takes out every inner vertex, and those of the outline that the tolerance lets go.
void simplify(Ground& ground, const OutlineTolerance& tolerance);

}  // namespace throng::baking
