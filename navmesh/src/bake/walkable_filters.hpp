// Decides which ground a person could walk on, from the ground round it.
#pragma once

#include "bake/walkable_field.hpp"

namespace throng::baking {

/// Marks the areas of volumes, adds obstructions for holes, steep faces, ledged cliffs and unwalkable
/// volumes, and erodes the field by the agent's radius. Cracks and low steep faces get no obstruction.
void filter_walkable(const BakePlan& plan, std::uint32_t tile, WalkableField& field);

}  // namespace throng::baking
