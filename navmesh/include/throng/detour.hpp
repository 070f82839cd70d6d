// For engines that already use Detour. No other public header names a Detour type.
#pragma once

#include <memory>

#include "throng/navmesh.hpp"

class dtNavMesh;

namespace throng {

/// Copies the tiles that `mesh` holds now; it is not needed afterwards. Areas and flags keep their numbers,
/// and off-mesh connections become NavMesh::links().
Result<NavMesh> adopt_detour(const dtNavMesh& mesh, Scheduler* scheduler = nullptr);

struct DetourMeshDeleter {
  void operator()(dtNavMesh* mesh) const;
};
using DetourMesh = std::unique_ptr<dtNavMesh, DetourMeshDeleter>;

/// The same polygons, heights, flags and links as a Detour mesh. Fails with `capacity` where
/// Detour's references have too few bits for the tiles and their polygons.
Result<DetourMesh> to_detour(const NavMesh& mesh);

}  // namespace throng
