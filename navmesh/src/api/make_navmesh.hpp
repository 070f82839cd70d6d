#pragma once

#include "jobs/jobs.hpp"
#include "mesh/navmesh_data.hpp"

namespace throng {

/// The last step of every way to make a NavMesh: it measures the mesh and builds its search graph.
NavMesh make_navmesh(MeshSource source, Jobs& jobs);

}  // namespace throng
