// What is done to a tile once it is rasterised. Each stage has a source of its own.
#pragma once

#include "bake/outline.hpp"
#include "mesh/tile_draft.hpp"

namespace throng::baking {

/// Marks the areas of volumes, adds obstructions for holes, steep faces, ledged cliffs and unwalkable
/// volumes, and erodes the field by the agent's radius. Cracks and low steep faces get no obstruction.
void filter_walkable(const BakePlan& plan, std::uint32_t tile, WalkableField& field);

/// Gives the spans near obstructions their clearance, and closes those with less than `radius` cells.
void erode(WalkableField& field, double radius);

/// How many cells from an open span's middle, towards a closed or missing neighbour, the clearance falls
/// to the radius. From 0 to 1.
float free_run(const WalkableField& field, double radius, SpanId span, int direction);

/// Takes out every inner vertex and most of the outline's, and moves the rest off the grid to `radius`
/// cells from the walls. An edge keeps within `height_tolerance` metres of the floor.
void simplify(const WalkableField& field, double radius, double height_tolerance, Ground& ground);

/// The polygons of one tile. `field` is work space.
Status bake_tile(const BakePlan& plan, std::uint32_t tile, WalkableField& field, TileDraft& draft);

}  // namespace throng::baking
