#include "io/navmesh_file.hpp"

#include "base/heap_guard.hpp"
#include "mesh/surface.hpp"
#include "mesh/tile_draft.hpp"
#include "sight/sight_tile.hpp"
#include "throng/file.hpp"

namespace throng {
namespace {

constexpr std::string_view kMagic = "THRNGNAV";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kLeastPolyBytes = 4 + 3 * sizeof(Vec3);
constexpr std::size_t kLinkBytes = 2 * sizeof(Vec3) + 10;

// Portals and walls are not stored. They follow from the polygons, so no file can make them disagree.
void write_tile(const Tile& tile, Writer& writer) {
  writer.put(static_cast<std::uint32_t>(tile.polys.size()));
  for (const Poly& poly : tile.polys) {
    std::uint8_t open_edges = 0;
    for (std::uint32_t k = 0; k < poly.portal_count; ++k)
      open_edges |= 1U << tile.portals[poly.first_portal + k].edge;
    writer.put(poly.corner_count, poly.area, open_edges, static_cast<std::uint8_t>(poly.triangle_count));
    writer.put_all(std::span(poly.corners, poly.corner_count));
    for (const Triangle& triangle : triangles_of(tile, poly)) {
      for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) writer.put(corner);
    }
  }
}

void read_tile(Reader& reader, TileDraft& draft) {
  PolyDraft poly;
  for (std::uint32_t left = reader.get_count(kLeastPolyBytes); left > 0; --left) {
    reader.get_each(poly.corner_count, poly.area, poly.open_edges);
    poly.triangles.resize(reader.get<std::uint8_t>());
    if (!reader.require(poly.corner_count <= kMaxCorners, "a polygon has over 6 corners")) return;
    reader.get_all(std::span(poly.corners, poly.corner_count));
    for (Triangle& triangle : poly.triangles) {
      for (Vec3* corner : {&triangle.a, &triangle.b, &triangle.c}) *corner = reader.get<Vec3>();
    }
    if (!reader.require(draft.add(poly), "a polygon has no area")) return;
  }
}

Status read_grid(Reader reader, Mesh& mesh) {
  reader.get_each(mesh.columns, mesh.rows);
  for (float* value : {&mesh.origin.x, &mesh.origin.z, &mesh.tile_size, &mesh.agent_radius,
                       &mesh.agent_height, &mesh.climb, &mesh.cell}) {
    *value = reader.get<float>();
  }
  THRONG_TRY(reader.status());
  return check_grid(mesh);
}

Status read_links(Reader reader, std::vector<MeshLink>& links) {
  links.resize(reader.get_count(kLinkBytes));
  for (MeshLink& link : links) {
    reader.get_each(link.start, link.end, link.radius);
    link.two_way = reader.get_flag();
    reader.get_each(link.area, link.user_id);
    reader.require(is_valid(link), "an off-mesh link is out of range");
  }
  return reader.status();
}

}  // namespace

Result<MeshSource> read_navmesh(std::span<const std::byte> bytes, Jobs& jobs) {
  const Result<Container> file = Container::open(bytes, kMagic, kVersion, "navmesh");
  if (!file) return file.status();
  Mesh mesh;
  THRONG_TRY(read_grid(file->section("GRID"), mesh));

  std::vector<TileDraft> drafts(std::size_t{mesh.columns} * mesh.rows);
  Reader tiles = file->section("TILE");
  bool any = false;
  for (TileDraft& draft : drafts) {
    read_tile(tiles, draft);
    any = any || !draft.tile.polys.empty();
  }
  tiles.require(tiles.at_end(), "there are more tiles than the grid holds");
  tiles.require(any, "the navmesh has no polygons");
  THRONG_TRY(tiles.status());
  mesh.has_sight = file->has("SIGH");
  if (mesh.has_sight) {
    Reader sight = file->section("SIGH");
    for (TileDraft& draft : drafts) draft.tile.sight = read_sight_tile(sight);
    THRONG_TRY(sight.status());
  }

  std::vector<MeshLink> links;
  THRONG_TRY(read_links(file->section("LINK"), links));
  THRONG_TRY(link_tiles(drafts, jobs, mesh));
  return MeshSource{std::move(mesh), std::move(links)};
}

void write_navmesh(const MeshSource& data, Writer& writer) {
  const Mesh& mesh = data.mesh;
  writer.section("GRID");
  writer.put(mesh.columns, mesh.rows);
  for (const float value : {mesh.origin.x, mesh.origin.z, mesh.tile_size, mesh.agent_radius,
                            mesh.agent_height, mesh.climb, mesh.cell}) {
    writer.put(value);
  }
  writer.section("TILE");
  for (const auto& tile : mesh.tiles) write_tile(*tile, writer);
  writer.section("LINK");
  writer.put(static_cast<std::uint32_t>(data.links.size()));
  for (const MeshLink& link : data.links)
    writer.put(link.start, link.end, link.radius, link.two_way, link.area, link.user_id);
  if (!mesh.has_sight) return;
  writer.section("SIGH");
  for (const auto& tile : mesh.tiles) write_sight_tile(tile->sight.get(), writer);
}

std::vector<std::byte> NavMesh::to_bytes() const {
  Writer writer(kMagic, kVersion);
  write_navmesh(*data_, writer);
  return writer.finish();
}

Status NavMesh::save(const char* path) const {
  return guard_heap([&] { return write_file(path, to_bytes()); });
}

}  // namespace throng
