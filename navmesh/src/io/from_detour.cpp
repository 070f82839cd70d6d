#include "io/from_detour.hpp"

#include <algorithm>
#include <cstring>

namespace throng {
namespace {

Status damaged(const char* what) {
  return Status::error(StatusCode::bad_data, "damaged Detour tile: %s", what);
}

/// Cuts a tile's arrays off the front of its bytes.
class ArrayCutter {
 public:
  explicit ArrayCutter(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::span<const std::byte> skip(int count, std::size_t size) {
    ok_ = ok_ && count >= 0 && count * size <= rest_.size();
    const auto taken = rest_.first(ok_ ? count * size : 0);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  template <typename T>
  void take(int count, std::vector<T>& values) {
    const auto bytes = skip(count, sizeof(T));
    values.resize(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
  }
  bool used_exactly() const { return ok_ && rest_.empty(); }

 private:
  std::span<const std::byte> rest_;
  bool ok_ = true;
};

Status read_heights(const DetourTile& tile, std::size_t index, PolyDraft& poly) {
  if (index >= tile.details.size()) return damaged("a polygon has no height detail");
  const dtPolyDetail& detail = tile.details[index];
  if (std::size_t{detail.vertBase} + detail.vertCount > tile.detail_vertices.size() ||
      std::size_t{detail.triBase} + detail.triCount > tile.detail_triangles.size()) {
    return damaged("height detail lies outside its array");
  }
  for (const auto& indices : std::span(tile.detail_triangles).subspan(detail.triBase, detail.triCount)) {
    Vec3 corners[3];
    for (int k = 0; k < 3; ++k) {
      const int extra = indices[k] - poly.corner_count;
      if (extra >= detail.vertCount) return damaged("a height triangle uses a vertex that is not there");
      corners[k] = extra < 0 ? poly.corners[indices[k]] : tile.detail_vertices[detail.vertBase + extra];
      if (!in_range(corners[k]))
        return damaged("a height vertex is not finite, or is too far from the origin");
    }
    poly.triangles.push_back({corners[0], corners[1], corners[2]});
  }
  const auto level = [&](Vec3 corner) { return corner.y == poly.corners[0].y; };
  if (detail.vertCount == 0 && std::all_of(poly.corners, poly.corners + poly.corner_count, level)) {
    poly.triangles.clear();
  }
  return {};
}

Status check_corners(const DetourTile& tile) {
  for (const dtPoly& poly : tile.polys) {
    if (poly.getType() == DT_POLYTYPE_OFFMESH_CONNECTION) continue;
    if (poly.vertCount < 3 || poly.vertCount > kMaxCorners)
      return damaged("a polygon does not have 3 to 6 corners");
    for (int k = 0; k < poly.vertCount; ++k) {
      if (poly.verts[k] >= tile.vertices.size()) return damaged("a polygon uses a vertex that is not there");
      if ((poly.neis[k] & DT_EXT_LINK) == 0 && poly.neis[k] > tile.polys.size())
        return damaged("a polygon has a neighbour that is not there");
      if (!in_range(tile.vertices[poly.verts[k]]))
        return damaged("a vertex is not finite, or is over 32 km from the origin");
    }
  }
  return {};
}

Status read_polys(const DetourTile& tile, std::vector<PolyDraft>& polys) {
  std::size_t triangles = 0;
  for (std::size_t index = 0; index < tile.polys.size(); ++index) {
    const dtPoly& source = tile.polys[index];
    if (source.getType() == DT_POLYTYPE_OFFMESH_CONNECTION) continue;
    PolyDraft& poly = polys.emplace_back(PolyDraft{.area = source.getArea(), .flags = source.flags});
    for (int k = 0; k < source.vertCount; ++k)
      poly.add_corner(tile.vertices[source.verts[k]], source.neis[k] != 0);
    THRONG_TRY(read_heights(tile, index, poly));
    triangles += poly.triangles.size();
    if (triangles > tile.detail_triangles.size()) return damaged("polygons share their height triangles");
  }
  return {};
}

Status read_links(const DetourTile& tile, std::vector<MeshLink>& links) {
  for (const dtOffMeshConnection& source : tile.connections) {
    if (source.poly >= tile.polys.size()) return damaged("an off-mesh connection has no polygon");
    links.push_back({.start = {source.pos[0], source.pos[1], source.pos[2]},
                     .end = {source.pos[3], source.pos[4], source.pos[5]},
                     .radius = source.rad,
                     .two_way = (source.flags & DT_OFFMESH_CON_BIDIR) != 0,
                     .area = tile.polys[source.poly].getArea(),
                     .user_id = source.userId,
                     .flags = tile.polys[source.poly].flags});
    if (!is_valid(links.back())) return damaged("an off-mesh connection is out of range");
  }
  return {};
}

}  // namespace

Status read_detour_tile(std::span<const std::byte> bytes, std::size_t link_size, DetourTile& tile) {
  dtMeshHeader& header = tile.header;
  if (bytes.size() < sizeof header) return damaged("it is shorter than its header");
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.magic != DT_NAVMESH_MAGIC) return damaged("it does not start with DNAV");
  if (header.version != DT_NAVMESH_VERSION) {
    return Status::error(StatusCode::unsupported, "a Detour tile has version %d; this build reads %d",
                         header.version, DT_NAVMESH_VERSION);
  }
  ArrayCutter arrays(bytes.subspan(sizeof header));
  arrays.take(header.vertCount, tile.vertices);
  arrays.take(header.polyCount, tile.polys);
  arrays.skip(header.maxLinkCount, link_size);
  arrays.take(header.detailMeshCount, tile.details);
  arrays.take(header.detailVertCount, tile.detail_vertices);
  arrays.take(header.detailTriCount, tile.detail_triangles);
  arrays.skip(header.bvNodeCount, sizeof(dtBVNode));
  arrays.take(header.offMeshConCount, tile.connections);
  return arrays.used_exactly() ? Status{} : damaged("its counts do not match its size");
}

Status convert_polys(DetourTile& tile, std::vector<PolyDraft>& polys) {
  THRONG_TRY(check_corners(tile));
  widen_slivers(tile);
  return read_polys(tile, polys);
}

void take_sizes(const dtMeshHeader& header, Mesh& mesh) {
  mesh.agent_radius = header.walkableRadius;
  mesh.agent_height = header.walkableHeight;
  mesh.climb = header.walkableClimb;
  mesh.cell = header.bvQuantFactor > 0 ? std::clamp(1 / header.bvQuantFactor, 0.005F, 10.0F) : 0.3F;
}

Result<MeshSource> convert_detour(const dtNavMeshParams& params, std::vector<DetourTile>& tiles, Jobs& jobs) {
  std::vector<PolyDraft> polys;
  std::vector<MeshLink> links;
  for (DetourTile& tile : tiles) {
    THRONG_TRY(convert_polys(tile, polys));
    THRONG_TRY(read_links(tile, links));
  }
  if (polys.empty()) return Status::error(StatusCode::bad_data, "the Detour mesh has no polygons");

  Mesh mesh{.origin = {params.orig[0], params.orig[2]},
            .tile_size = std::max(params.tileWidth, params.tileHeight)};
  take_sizes(tiles[0].header, mesh);
  std::vector<TileDraft> drafts;
  THRONG_TRY(retile(polys, mesh, drafts));
  THRONG_TRY(link_tiles(drafts, jobs, mesh));
  return MeshSource{std::move(mesh), std::move(links)};
}

Result<MeshSource> read_detour_mesh(const dtNavMesh& mesh, Jobs& jobs) {
  std::vector<DetourTile> tiles;
  for (int index = 0; index < mesh.getMaxTiles(); ++index) {
    const dtMeshTile& tile = *mesh.getTile(index);
    if (tile.header == nullptr) continue;
    const auto bytes = std::as_bytes(std::span(tile.data, tile.dataSize));
    THRONG_TRY(read_detour_tile(bytes, sizeof(dtLink), tiles.emplace_back()));
  }
  return convert_detour(*mesh.getParams(), tiles, jobs);
}

}  // namespace throng
