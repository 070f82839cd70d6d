// From the outline of whole cells to a few straight edges at the agent's radius.
#pragma once

#include "bake/outline.hpp"

namespace throng::baking {

/// Takes out every inner vertex and most of the outline's, and moves the rest off the grid to `radius`
/// cells from the walls. An edge keeps within `height_tolerance` metres of the floor.
void simplify(const WalkableField& field, double radius, double height_tolerance, Ground& ground);

}  // namespace throng::baking
