// What the planner works out once for a mesh.
#pragma once

#include <memory>

#include "mesh/navmesh_data.hpp"
#include "query/regions.hpp"

namespace throng {

struct BakedGraph {
  NavGraph graph;
  std::shared_ptr<const Regions> regions;  ///< With every area open.
  CoarseGraph coarse;
  bool has_landmarks;
};

std::shared_ptr<const BakedGraph> build_baked_graph(const NavMeshAccess::Data& source, Jobs& jobs);

}  // namespace throng
