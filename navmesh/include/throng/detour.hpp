// For engines that already use Detour. No other public header names a Detour type.
#pragma once

#include <memory>

#include "throng/navmesh.hpp"

class dtNavMesh;

namespace throng {

/// Copies the tiles that `mesh` holds now; it is not needed afterwards. Areas keep their numbers, and
/// off-mesh connections become NavMesh::links(). Polygon flags are not kept.
Result<NavMesh> adopt_detour(const dtNavMesh& mesh, Scheduler* scheduler = nullptr);

struct DetourMeshDeleter {
  void operator()(dtNavMesh* mesh) const;
};
using DetourMesh = std::unique_ptr<dtNavMesh, DetourMeshDeleter>;

/// The same polygons, heights and links as a Detour mesh, all with flags 1. Fails with `capacity` where
/// Detour's references have too few bits for the tiles and their polygons.
Result<DetourMesh> to_detour(const NavMesh& mesh);

}  // namespace throng
