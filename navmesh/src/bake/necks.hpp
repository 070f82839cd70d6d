// Makes a narrow door a polygon of its own, so that agents know it for a passage.
#pragma once

#include <vector>

#include "bake/outline.hpp"

namespace throng::baking {

bool is_wall(const Ground& ground, int edge);

/// Gives the triangles an edge straight across each gap between two walls that is under `width` cells wide.
/// Returns, by half-edge, which are such necks.
std::vector<bool> mark_necks(Ground& ground, const WalkableField& field, double width);

}  // namespace throng::baking
