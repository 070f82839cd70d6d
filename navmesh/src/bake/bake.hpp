#pragma once

#include "jobs/jobs.hpp"
#include "mesh/navmesh_data.hpp"

namespace throng {

Result<MeshSource> bake_level(const Geometry& geometry, const BakeDef& def, Jobs& jobs);

}  // namespace throng
