// What the planner works out once for a mesh, and how that carries over to a carved one.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "carve/carved_mesh.hpp"
#include "mesh/navmesh_data.hpp"
#include "query/regions.hpp"

namespace throng {

struct RouteTables {
  GroundMap ground;
  std::shared_ptr<const Regions> regions;  ///< With every area open.
  bool has_many_floors;                    ///< Whether three lie over each other anywhere.
};

std::shared_ptr<const RouteTables> build_route_tables(const Mesh& mesh, Jobs& jobs);

/// Tiles that got new patches, and the patch that each had before.
struct Repatching {
  std::vector<std::uint32_t> tiles;
  std::vector<std::shared_ptr<const Patch>> old_patches;
};

/// Brings a copy of the baked ground up to date with a carved mesh, unless the heap fails.
///
/// Carving only takes ground away, so the baked distances to the landmarks stay lower bounds. New spots
/// get theirs from the baked polygon that they lie in.
Repatching follow_carving(GroundMap& ground, const GroundMap& baked, const CarvedMesh& carved,
                          const TileChanges& changes, Jobs& jobs);

}  // namespace throng
