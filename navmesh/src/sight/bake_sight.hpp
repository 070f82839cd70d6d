#pragma once

#include <span>

#include "mesh/tile_draft.hpp"
#include "throng/geometry.hpp"

namespace throng {

/// Gives each of `drafts` the triangles that block sight over it. They are the tiles of `grid`, row by row,
/// in a rectangle that is `columns` wide and starts at `first_tile`. The bake has checked the vertices.
Status bake_sight(const Geometry& geometry, const BakeDef& def, const Mesh& grid, std::uint32_t first_tile,
                  std::uint32_t columns, Jobs& jobs, std::span<TileDraft> drafts);

}  // namespace throng
