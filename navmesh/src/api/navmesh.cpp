#include <algorithm>

#include "api/make_navmesh.hpp"
#include "bake/bake.hpp"
#include "io/navmesh_file.hpp"
#include "mesh/surface.hpp"
#include "query/baked_graph.hpp"
#include "query/surface.hpp"
#include "throng/file.hpp"

namespace throng {

/// As in Detour, an end needs a polygon within the link's radius, whose range of heights is within the climb.
static std::optional<MeshLink> attached(MeshLink link, const NavGraph& graph) {
  for (Vec3* end : {&link.start, &link.end}) {
    const float climb = graph.mesh().climb;
    const NavLocation location = nearest_location(
        graph, *end, {link.radius + graph.tolerance(), 2 * kMaxCoordinate}, [&](PolyId poly) {
          return graph.box(poly).low.y <= end->y + climb && graph.box(poly).high.y >= end->y - climb;
        });
    if (!location.found()) return {};
    *end = location.at;
  }
  return link;
}

NavMesh make_navmesh(MeshSource source, Jobs& jobs) {
  auto data = std::make_shared<NavMeshAccess::Data>(NavMeshAccess::Data{std::move(source)});
  constexpr float kFar = 2 * kMaxCoordinate;
  data->bounds = {{kFar, kFar, kFar}, {-kFar, -kFar, -kFar}};
  double area = 0;
  data->polys_before.push_back(0);
  for (const auto& tile : data->mesh.tiles) {
    data->polys_before.push_back(data->polys_before.back() + static_cast<std::uint32_t>(tile->polys.size()));
    for (const Poly& poly : tile->polys) {
      area += surface_area(poly);
      data->bounds = merged(data->bounds, bounds_around(corners_of(poly)));
    }
  }
  if (data->index) data->bounds = data->index->bounds;
  data->walkable_area = static_cast<float>(area);

  Writer hasher;
  write_navmesh(*data, hasher);
  data->hash = hasher.hash();
  data->baked = build_baked_graph(*data, jobs);
  for (const MeshLink& link : data->links)
    data->attached_links.push_back(data->index ? link : attached(link, data->baked->graph));
  return NavMeshAccess::wrap(std::move(data));
}

Result<NavMesh> NavMesh::bake(const Geometry& geometry, const BakeDef& def) {
  return navmesh_from(def.scheduler, [&](Jobs& jobs) { return bake_level(geometry, def, jobs); });
}

Result<NavMesh> NavMesh::unloaded(const Bounds& extent, const BakeDef& def) {
  if (!in_range(extent.low) || !in_range(extent.high) || extent.low.x > extent.high.x ||
      extent.low.z > extent.high.z) {
    return Status::error(
        StatusCode::invalid_argument,
        "the extent must be within %g m of the origin, with its low corner at or below its high one",
        kMaxCoordinate);
  }
  return navmesh_from(nullptr, [&](Jobs& /*jobs*/) -> Result<MeshSource> {
    Result<Mesh> mesh = lay_grid(extent, def);
    THRONG_TRY(mesh);
    unload_all(*mesh);
    Writer hasher;
    write_grid(*mesh, hasher);
    hasher.put(mesh->has_sight);
    return MeshSource{*std::move(mesh), {}, LevelIndex{hasher.hash(), extent}};
  });
}

Result<NavMesh> NavMesh::without_tiles() const {
  if (data_->index) return *this;
  return navmesh_from(nullptr, [&](Jobs& /*jobs*/) -> Result<MeshSource> {
    const BakedGraph& baked = *data_->baked;
    MeshSource source{
        data_->mesh, {}, LevelIndex{hash(), bounds(), baked.graph.landmark_unit(), baked.coarse}};
    unload_all(source.mesh);
    for (const std::optional<MeshLink>& link : data_->attached_links) {
      if (link) source.links.push_back(*link);
    }
    return source;
  });
}

Result<NavMesh> NavMesh::from_bytes(std::span<const std::byte> bytes, Scheduler* scheduler) {
  return navmesh_from(scheduler, [&](Jobs& jobs) {
    return is_detour_file(bytes) ? read_detour_file(bytes, jobs) : read_navmesh(bytes, jobs);
  });
}

Result<NavMesh> NavMesh::load(const char* path, Scheduler* scheduler) {
  const Result<std::vector<std::byte>> bytes = read_file(path);
  if (!bytes) return bytes.status();
  Result<NavMesh> mesh = from_bytes(*bytes, scheduler);
  if (!mesh) return mesh.status().at(path);
  return mesh;
}

Bounds NavMesh::bounds() const { return data_->bounds; }
float NavMesh::agent_radius() const { return data_->mesh.agent_radius; }
float NavMesh::agent_height() const { return data_->mesh.agent_height; }
float NavMesh::cell() const { return data_->mesh.cell; }
bool NavMesh::has_level_sight() const { return data_->mesh.has_sight; }
float NavMesh::tile_size() const { return data_->mesh.tile_size; }

Bounds NavMesh::grid() const {
  const Mesh& mesh = data_->mesh;
  const Vec3 low{mesh.origin.x, 0, mesh.origin.z};
  return {low,
          low + Vec3{static_cast<float>(mesh.columns), 0, static_cast<float>(mesh.rows)} * mesh.tile_size};
}

float NavMesh::walkable_area() const { return data_->walkable_area; }
std::uint32_t NavMesh::polygon_count() const { return data_->polys_before.back(); }
std::span<const MeshLink> NavMesh::links() const { return data_->links; }
std::uint64_t NavMesh::hash() const { return data_->hash; }

static const Poly& poly_at(const NavMeshAccess::Data& data, std::uint32_t index) {
  const auto before = std::ranges::upper_bound(data.polys_before, index) - 1;
  return data.mesh.tiles[before - data.polys_before.begin()]->polys[index - *before];
}

NavPolygon NavMesh::polygon(std::uint32_t index) const {
  if (index >= polygon_count()) return {};
  const Poly& poly = poly_at(*data_, index);
  return {corners_of(poly), poly.area};
}

std::uint16_t NavMesh::polygon_flags(std::uint32_t index) const {
  return index < polygon_count() ? poly_at(*data_, index).flags : 0;
}

}  // namespace throng
