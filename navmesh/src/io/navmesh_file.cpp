#include "io/navmesh_file.hpp"

#include "base/heap_guard.hpp"
#include "mesh/surface.hpp"
#include "mesh/tile_draft.hpp"
#include "sight/sight_tile.hpp"
#include "throng/file.hpp"

namespace throng {
namespace {

constexpr std::string_view kMagic = "THRNGNAV";
/// A file is written in the oldest version that can hold it.
constexpr std::uint32_t kVersion = 2, kVersionWithTiles = 1;
constexpr std::size_t kLeastPolyBytes = 4 + 3 * sizeof(Vec3);
constexpr std::size_t kLinkBytes = 2 * sizeof(Vec3) + 10;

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

void write_index(const LevelIndex& index, Writer& writer) {
  writer.put(index.level, index.bounds.low, index.bounds.high, index.landmark_unit);
  writer.put<std::uint32_t>(index.coarse.nodes.size());
  for (const CoarseGraph::Node& node : index.coarse.nodes) {
    writer.put(node.tile, node.bottom, node.top, node.cells, node.edge_count);
    for (const auto& [to, a, b] : index.coarse.edges_of(node)) writer.put(to, a, b);
  }
}

Status read_index(Reader reader, const Mesh& mesh, LevelIndex& index) {
  constexpr std::size_t kLeastNodeBytes = 24;
  reader.get_each(index.level, index.bounds.low, index.bounds.high, index.landmark_unit);
  reader.require(
      in_range(index.bounds.low * 0.999F) && in_range(index.bounds.high * 0.999F) &&
          (index.landmark_unit == 0 || (index.landmark_unit >= 1e-5F && index.landmark_unit <= 1e9F)),
      "the level's size is out of range");
  auto& [nodes, edges] = index.coarse;
  nodes.resize(reader.get_count(kLeastNodeBytes));
  for (CoarseGraph::Node& node : nodes) {
    reader.get_each(node.tile, node.bottom, node.top, node.cells);
    node.first_edge = edges.size();
    node.edge_count = reader.get_count(sizeof(CoarseGraph::Edge));
    reader.require(node.tile < mesh.columns * mesh.rows && in_range(Vec3{0, node.bottom, node.top} * 0.999F),
                   "a node of the coarse graph is out of range");
    edges.resize(edges.size() + node.edge_count);
    for (auto& [to, a, b] : std::span(edges).last(node.edge_count)) {
      reader.get_each(to, a, b);
      reader.require(to < nodes.size() && in_range(a * 0.999F) && in_range(b * 0.999F),
                     "an edge of the coarse graph is out of range");
    }
  }
  reader.require(std::ranges::is_sorted(nodes, {}, &CoarseGraph::Node::tile),
                 "the coarse graph is out of order");
  return reader.status();
}

}  // namespace

// Portals and walls are not stored. They follow from the polygons, so no file can make them disagree.
void write_tile(const TileDraft& draft, Writer& writer) {
  const Tile& tile = draft.tile;
  writer.put(static_cast<std::uint32_t>(tile.polys.size()));
  for (const Poly& poly : tile.polys) {
    const std::uint8_t open_edges = draft.open_edges[&poly - tile.polys.data()];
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

void write_flags(std::span<const std::shared_ptr<const Tile>> tiles, std::span<const MeshLink> links,
                 Writer& writer) {
  std::vector<std::uint16_t> flags;
  for (const std::shared_ptr<const Tile>& tile : tiles) {
    for (const Poly& poly : tile->polys) flags.push_back(poly.flags);
  }
  for (const MeshLink& link : links) flags.push_back(link.flags);
  if (std::ranges::count(flags, kPlainFlags) == std::ssize(flags)) return;
  writer.section("FLAG");
  writer.put_all(std::span(flags));
}

Status read_flags(const Container& file, std::span<TileDraft> drafts, std::span<MeshLink> links) {
  if (!file.has("FLAG")) return {};
  Reader reader = file.section("FLAG");
  for (TileDraft& draft : drafts) {
    for (Poly& poly : draft.tile.polys) reader.get_each(poly.flags);
  }
  for (MeshLink& link : links) reader.get_each(link.flags);
  reader.require(reader.at_end(), "there are flags for more polygons than there are");
  return reader.status();
}

void write_sight(std::span<const std::shared_ptr<const Tile>> tiles, Writer& writer) {
  writer.section("SIGH");
  for (const std::shared_ptr<const Tile>& tile : tiles) write_sight_tile(tile->sight.get(), writer);
}

Status read_sight(const Container& file, std::span<TileDraft> drafts, Mesh& mesh) {
  mesh.has_sight = file.has("SIGH");
  if (!mesh.has_sight) return {};
  Reader reader = file.section("SIGH");
  for (TileDraft& draft : drafts) draft.tile.sight = read_sight_tile(reader);
  return reader.status();
}

void write_grid(const Mesh& mesh, Writer& writer) {
  writer.put(mesh.columns, mesh.rows);
  for (const float value : {mesh.origin.x, mesh.origin.z, mesh.tile_size, mesh.agent_radius,
                            mesh.agent_height, mesh.climb, mesh.cell}) {
    writer.put(value);
  }
}

Result<MeshSource> read_navmesh(std::span<const std::byte> bytes, Jobs& jobs) {
  const Result<Container> file = Container::open(bytes, kMagic, kVersion, "navmesh");
  if (!file) return file.status();
  Mesh mesh;
  THRONG_TRY(read_grid(file->section("GRID"), mesh));
  std::vector<MeshLink> links;
  THRONG_TRY(read_links(file->section("LINK"), links));
  if (file->has("INDX")) {
    LevelIndex index;
    THRONG_TRY(read_index(file->section("INDX"), mesh, index));
    THRONG_TRY(read_flags(*file, {}, links));
    THRONG_TRY(read_sight(*file, {}, mesh));
    unload_all(mesh);
    return MeshSource{std::move(mesh), std::move(links), std::move(index)};
  }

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
  THRONG_TRY(read_sight(*file, drafts, mesh));
  THRONG_TRY(read_flags(*file, drafts, links));
  THRONG_TRY(link_tiles(drafts, jobs, mesh));
  return MeshSource{std::move(mesh), std::move(links)};
}

void write_navmesh(const MeshSource& data, Writer& writer) {
  const Mesh& mesh = data.mesh;
  writer.section("GRID");
  write_grid(mesh, writer);
  if (data.index) {
    writer.section("INDX");
    write_index(*data.index, writer);
  } else {
    writer.section("TILE");
    for (const auto& tile : mesh.tiles) write_tile(draft_of({tile}), writer);
  }
  writer.section("LINK");
  writer.put(static_cast<std::uint32_t>(data.links.size()));
  for (const MeshLink& link : data.links)
    writer.put(link.start, link.end, link.radius, link.two_way, link.area, link.user_id);
  if (mesh.has_sight) write_sight(std::span(mesh.tiles).first(data.index ? 0 : mesh.tiles.size()), writer);
}

std::vector<std::byte> NavMesh::to_bytes() const {
  Writer writer(kMagic, data_->index ? kVersion : kVersionWithTiles);
  write_navmesh(*data_, writer);
  write_flags(data_->mesh.tiles, data_->links, writer);
  return writer.finish();
}

Status NavMesh::save(const char* path) const {
  return guard_heap([&] { return write_file(path, to_bytes()); });
}

}  // namespace throng
