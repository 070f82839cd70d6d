// Keeps the agent's radius from every obstruction.
#pragma once

#include "bake/walkable_field.hpp"

namespace throng::baking {

/// Gives the spans near obstructions their clearance, and closes those with less than `radius` cells.
void erode(WalkableField& field, double radius);

/// How many cells from an open span's middle, towards a closed or missing neighbour, the clearance falls
/// to the radius. From 0 to 1.
float free_run(const WalkableField& field, double radius, SpanId span, int direction);

}  // namespace throng::baking
