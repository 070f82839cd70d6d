#include <DetourNavMesh.h>

#include <bit>

#include "api/make_navmesh.hpp"
#include "io/from_detour.hpp"
#include "throng/detour.hpp"

namespace throng {

static_assert(detour::kMagic == DT_NAVMESH_MAGIC && detour::kVersion == DT_NAVMESH_VERSION);
static_assert(sizeof(detour::TileHeader) == sizeof(dtMeshHeader) && sizeof(detour::Poly) == sizeof(dtPoly) &&
              sizeof(detour::PolyDetail) == sizeof(dtPolyDetail) && detour::kBvNodeSize == sizeof(dtBVNode) &&
              sizeof(detour::Connection) == sizeof(dtOffMeshConnection));

Result<NavMesh> adopt_detour(const dtNavMesh& mesh, Scheduler* scheduler) {
  return navmesh_from(scheduler, [&](Jobs& jobs) -> Result<MeshSource> {
    std::vector<DetourTile> tiles;
    for (int index = 0; index < mesh.getMaxTiles(); ++index) {
      const dtMeshTile& tile = *mesh.getTile(index);
      if (tile.header == nullptr) continue;
      const auto bytes = std::as_bytes(std::span(tile.data, tile.dataSize));
      THRONG_TRY(read_detour_tile(bytes, sizeof(dtLink), tiles.emplace_back()));
    }
    return convert_detour(std::bit_cast<detour::MeshParams>(*mesh.getParams()), tiles, jobs);
  });
}

}  // namespace throng
