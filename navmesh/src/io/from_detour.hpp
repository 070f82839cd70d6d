// Detour tiles, from a file or from an engine's dtNavMesh, as a NavMesh.
#pragma once

#include <array>
#include <functional>

#include "io/detour_format.hpp"
#include "jobs/jobs.hpp"
#include "mesh/navmesh_data.hpp"
#include "mesh/tile_draft.hpp"

namespace throng {

/// A copy of the parts of a tile that we use. Nothing in it is trusted.
struct DetourTile {
  detour::TileHeader header;
  std::vector<Vec3> vertices;
  std::vector<detour::Poly> polys;
  std::vector<detour::PolyDetail> details;
  std::vector<Vec3> detail_vertices;
  std::vector<std::array<std::uint8_t, 4>> detail_triangles;
  std::vector<detour::Connection> connections;
};

/// Reads Detour's tile layout, which has `link_size` bytes for each link.
Status read_detour_tile(std::span<const std::byte> bytes, std::size_t link_size, DetourTile& tile);

/// Gives an area to polygons that have none. Their corners must have been checked.
void widen_slivers(DetourTile& tile);

/// Checks the tile's ground polygons, and adds one draft for each.
Status convert_polys(DetourTile& tile, std::vector<PolyDraft>& polys);
/// Sets the agent's size and the cell.
void take_sizes(const detour::TileHeader& header, Mesh& mesh);

Result<MeshSource> convert_detour(const detour::MeshParams& params, std::vector<DetourTile>& tiles,
                                  Jobs& jobs);

/// Cuts a polygon along the borders of the mesh's grid, and calls take(tile, piece) for each piece.
void cut_into_tiles(const PolyDraft& poly, const Mesh& mesh,
                    const std::function<void(std::uint32_t, const PolyDraft&)>& take);
/// Sorts another tool's polygons into tiles, and sets the grid of `mesh`. It comes with that tool's
/// origin and tile size, which are kept where they suit us. Polygons that cross a border are cut there.
Status retile(const std::vector<PolyDraft>& polys, Mesh& mesh, std::vector<TileDraft>& drafts);

}  // namespace throng
