// Which triangles enclose a solid or a room.
#pragma once

#include <vector>

#include "bake/bake_plan.hpp"

namespace throng::baking {

/// Gives each triangle, which is in metres, its shell. A shell that is open only at its bottom counts as
/// closed, and gains cap triangles `cap_depth` below its rim.
std::vector<Shell> find_shells(std::vector<GridTriangle>& triangles, double cap_depth);

}  // namespace throng::baking
