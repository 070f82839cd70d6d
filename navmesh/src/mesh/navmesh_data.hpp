#pragma once

#include <memory>
#include <vector>

#include "jobs/jobs.hpp"
#include "mesh/mesh.hpp"
#include "throng/navmesh.hpp"

namespace throng {

/// What the planner works out once for a mesh.
struct RouteTables;
std::shared_ptr<const RouteTables> build_route_tables(const Mesh& mesh, Jobs& jobs);

struct NavMesh::Data {
  Mesh mesh;  ///< It has at least one polygon.
  std::vector<MeshLink> links;
  std::shared_ptr<const RouteTables> routes;

  std::vector<std::uint32_t> polys_before;  ///< For each tile, and then the total.
  Bounds bounds;
  float walkable_area = 0;
  std::uint64_t hash = 0;
};

/// The last step of every way to make a NavMesh. The tiles are linked already.
NavMesh make_navmesh(Mesh mesh, std::vector<MeshLink> links, Jobs& jobs);

}  // namespace throng
