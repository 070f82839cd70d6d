#pragma once

#include "bake/walkable_field.hpp"
#include "mesh/tile_draft.hpp"

namespace throng::baking {

/// The polygons of one tile. `field` is work space.
Status bake_tile(const BakePlan& plan, std::uint32_t tile, WalkableField& field, TileDraft& draft);

}  // namespace throng::baking
