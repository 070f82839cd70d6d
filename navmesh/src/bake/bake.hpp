#pragma once

#include "jobs/jobs.hpp"
#include "mesh/navmesh_data.hpp"
#include "mesh/tile_box.hpp"
#include "mesh/tile_draft.hpp"

namespace throng {

Result<MeshSource> bake_level(const Geometry& geometry, const BakeDef& def, Jobs& jobs);
/// The tiles of `box`, in rising order.
Result<std::vector<TileDraft>> bake_region(const Geometry& geometry, const BakeDef& def, const Mesh& level,
                                           TileBox box, Jobs& jobs);
/// A mesh with no tiles yet, whose grid covers the extent.
Result<Mesh> lay_grid(const Bounds& extent, const BakeDef& def);

}  // namespace throng
