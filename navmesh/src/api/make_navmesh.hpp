#pragma once

#include "base/heap_guard.hpp"
#include "jobs/float_mode.hpp"
#include "jobs/jobs.hpp"
#include "mesh/navmesh_data.hpp"

namespace throng {

/// The last step of every way to make a NavMesh: it measures the mesh and builds its search graph.
NavMesh make_navmesh(MeshSource source, Jobs& jobs);

/// `read(jobs)` gives a Result<MeshSource>.
template <typename Read>
Result<NavMesh> navmesh_from(Scheduler* scheduler, const Read& read) {
  const FloatMode mode;
  Jobs jobs(scheduler);
  return guard_heap([&]() -> Result<NavMesh> {
    Result<MeshSource> source = read(jobs);
    THRONG_TRY(source.status());
    return make_navmesh(*std::move(source), jobs);
  });
}

}  // namespace throng
