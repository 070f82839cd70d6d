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
  const detour::PolyDetail& detail = tile.details[index];
  if (std::size_t{detail.first_vertex} + detail.vertex_count > tile.detail_vertices.size() ||
      std::size_t{detail.first_triangle} + detail.triangle_count > tile.detail_triangles.size()) {
    return damaged("height detail lies outside its array");
  }
  for (const auto& indices :
       std::span(tile.detail_triangles).subspan(detail.first_triangle, detail.triangle_count)) {
    Vec3 corners[3];
    for (int k = 0; k < 3; ++k) {
      const int extra = indices[k] - poly.corner_count;
      if (extra >= detail.vertex_count) return damaged("a height triangle uses a vertex that is not there");
      corners[k] = extra < 0 ? poly.corners[indices[k]] : tile.detail_vertices[detail.first_vertex + extra];
      if (!in_range(corners[k]))
        return damaged("a height vertex is not finite, or is too far from the origin");
    }
    poly.triangles.push_back({corners[0], corners[1], corners[2]});
  }
  const auto level = [&](Vec3 corner) { return corner.y == poly.corners[0].y; };
  if (detail.vertex_count == 0 && std::all_of(poly.corners, poly.corners + poly.corner_count, level)) {
    poly.triangles.clear();
  }
  return {};
}

Status check_corners(const DetourTile& tile) {
  for (const detour::Poly& poly : tile.polys) {
    if (poly.is_connection()) continue;
    if (poly.corner_count < 3 || poly.corner_count > kMaxCorners)
      return damaged("a polygon does not have 3 to 6 corners");
    for (int k = 0; k < poly.corner_count; ++k) {
      if (poly.corners[k] >= tile.vertices.size())
        return damaged("a polygon uses a vertex that is not there");
      if ((poly.neighbors[k] & detour::Poly::kExternal) == 0 && poly.neighbors[k] > tile.polys.size())
        return damaged("a polygon has a neighbour that is not there");
      if (!in_range(tile.vertices[poly.corners[k]]))
        return damaged("a vertex is not finite, or is over 32 km from the origin");
    }
  }
  return {};
}

Status read_polys(const DetourTile& tile, std::vector<PolyDraft>& polys) {
  std::size_t triangles = 0;
  for (std::size_t index = 0; index < tile.polys.size(); ++index) {
    const detour::Poly& source = tile.polys[index];
    if (source.is_connection()) continue;
    PolyDraft& poly = polys.emplace_back(PolyDraft{.area = source.area(), .flags = source.flags});
    for (int k = 0; k < source.corner_count; ++k)
      poly.add_corner(tile.vertices[source.corners[k]], source.neighbors[k] != 0);
    THRONG_TRY(read_heights(tile, index, poly));
    triangles += poly.triangles.size();
    if (triangles > tile.detail_triangles.size()) return damaged("polygons share their height triangles");
  }
  return {};
}

Status read_links(const DetourTile& tile, std::vector<MeshLink>& links) {
  for (const detour::Connection& source : tile.connections) {
    if (source.poly >= tile.polys.size()) return damaged("an off-mesh connection has no polygon");
    links.push_back({.start = source.start,
                     .end = source.end,
                     .radius = source.radius,
                     .two_way = source.is_two_way(),
                     .area = tile.polys[source.poly].area(),
                     .user_id = source.user_id,
                     .flags = tile.polys[source.poly].flags});
    if (!is_valid(links.back())) return damaged("an off-mesh connection is out of range");
  }
  return {};
}

}  // namespace

Status read_detour_tile(std::span<const std::byte> bytes, std::size_t link_size, DetourTile& tile) {
  detour::TileHeader& header = tile.header;
  if (bytes.size() < sizeof header) return damaged("it is shorter than its header");
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
  if (header.magic != detour::kMagic) return damaged("it does not start with DNAV");
  if (header.version != detour::kVersion) {
    return Status::error(StatusCode::unsupported, "a Detour tile has version %d; this build reads %d",
                         header.version, detour::kVersion);
  }
  ArrayCutter arrays(bytes.subspan(sizeof header));
  arrays.take(header.vertices, tile.vertices);
  arrays.take(header.polys, tile.polys);
  arrays.skip(header.links, link_size);
  arrays.take(header.details, tile.details);
  arrays.take(header.detail_vertices, tile.detail_vertices);
  arrays.take(header.detail_triangles, tile.detail_triangles);
  arrays.skip(header.bv_nodes, detour::kBvNodeSize);
  arrays.take(header.connections, tile.connections);
  return arrays.used_exactly() ? Status{} : damaged("its counts do not match its size");
}

Status convert_polys(DetourTile& tile, std::vector<PolyDraft>& polys) {
  THRONG_TRY(check_corners(tile));
  widen_slivers(tile);
  return read_polys(tile, polys);
}

void take_sizes(const detour::TileHeader& header, Mesh& mesh) {
  mesh.agent_radius = header.agent_radius;
  mesh.agent_height = header.agent_height;
  mesh.climb = header.climb;
  mesh.cell = header.cells_per_metre > 0 ? std::clamp(1 / header.cells_per_metre, 0.005F, 10.0F) : 0.3F;
}

Result<MeshSource> convert_detour(const detour::MeshParams& params, std::vector<DetourTile>& tiles,
                                  Jobs& jobs) {
  std::vector<PolyDraft> polys;
  std::vector<MeshLink> links;
  for (DetourTile& tile : tiles) {
    THRONG_TRY(convert_polys(tile, polys));
    THRONG_TRY(read_links(tile, links));
  }
  if (polys.empty()) return Status::error(StatusCode::bad_data, "the Detour mesh has no polygons");

  Mesh mesh{.origin = flat(params.origin), .tile_size = std::max(params.tile_width, params.tile_depth)};
  take_sizes(tiles[0].header, mesh);
  std::vector<TileDraft> drafts;
  THRONG_TRY(retile(polys, mesh, drafts));
  THRONG_TRY(link_tiles(drafts, jobs, mesh));
  return MeshSource{std::move(mesh), std::move(links)};
}

}  // namespace throng
