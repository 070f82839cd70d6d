#pragma once

#include "bake/floor_field.hpp"
#include "mesh/tile_draft.hpp"

namespace throng::baking {

/// The polygons of one tile. `field` is work space.
Status bake_tile(const BakePlan& plan, std::uint32_t tile, FloorField& field, TileDraft& draft);

}  // namespace throng::baking
