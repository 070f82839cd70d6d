// Makes a narrow door a polygon of its own, so that agents know it for a passage.
#pragma once

#include <vector>

#include "bake/triangulation.hpp"

namespace throng::baking {

/// A convex polygon.
struct Polygon {
  std::vector<Vertex> corners;
  std::vector<bool> is_wall;  ///< Of the edge that leaves each corner.
};

/// Where a door lies flush with a wall, its polygon runs on along that wall. This cuts a face across wherever
/// one of two walls that are under `width` cells apart ends.
std::vector<Polygon> cut_at_necks(Polygon face, const WalkableField& field, double width);

}  // namespace throng::baking
