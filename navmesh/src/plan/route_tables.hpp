// What the planner works out once for a mesh, and how that carries over to a carved one.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "mesh/carved_mesh.hpp"
#include "mesh/navmesh_data.hpp"
#include "query/regions.hpp"

namespace throng {

struct RouteTables {
  GroundMap ground;
  std::shared_ptr<const Regions> regions;  ///< With every area open.
};

/// Brings a copy of the baked ground up to date with a carved mesh. Returns the tiles with new patches.
///
/// Carving only takes ground away, so the baked distances to the landmarks stay lower bounds. New spots
/// get theirs from the baked polygon that they lie in.
std::vector<std::uint32_t> follow_carving(GroundMap& ground, const GroundMap& baked, const CarvedMesh& carved,
                                          const TileChanges& changes, Jobs& jobs);

}  // namespace throng
