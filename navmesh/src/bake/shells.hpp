// Which triangles enclose a solid or a room.
#pragma once

#include <vector>

#include "bake/bake_plan.hpp"

namespace throng::baking {

/// Gives each triangle, which is in metres, its shell. Seams up to `tolerance` metres wide count as closed.
std::vector<Shell> find_shells(std::vector<GridTriangle>& triangles, double tolerance);

}  // namespace throng::baking
