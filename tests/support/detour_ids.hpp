// Between our polygon ids and those of a mesh that to_detour() made, for tests and baselines.
#pragma once

#include <DetourNavMesh.h>

#include "mesh/mesh.hpp"

namespace throng {

inline dtPolyRef detour_ref(const Mesh& mesh, const dtNavMesh& detour, PolyId id) {
  const auto column = static_cast<int>(tile_of(id) % mesh.columns);
  const auto row = static_cast<int>(tile_of(id) / mesh.columns);
  return detour.getPolyRefBase(detour.getTileAt(column, row, 0)) | index_of(id);
}

/// `ref` is a valid ground polygon.
inline PolyId poly_of_ref(const Mesh& mesh, const dtNavMesh& detour, dtPolyRef ref) {
  const dtMeshHeader& header = *detour.getTileByRef(ref)->header;
  return poly_id(header.y * mesh.columns + header.x, detour.decodePolyIdPoly(ref));
}

}  // namespace throng
