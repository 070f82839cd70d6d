#include "dynamic/dynamic_navmesh.hpp"

#include <algorithm>
#include <tuple>

namespace throng {

namespace {

/// Metres by which an agent may exceed a mesh's size and still fit it.
constexpr float kSameSize = 1e-4F;

std::vector<NavMesh> by_radius(std::vector<NavMesh> meshes) {
  std::stable_sort(meshes.begin(), meshes.end(),
                   [](const NavMesh& a, const NavMesh& b) { return a.agent_radius() < b.agent_radius(); });
  return meshes;
}

std::vector<DynamicTiles> tiles_of(std::span<const NavMesh> meshes, std::uint32_t max_obstacles) {
  std::vector<DynamicTiles> tiles;
  for (const NavMesh& mesh : meshes) tiles.emplace_back(mesh, max_obstacles);
  return tiles;
}

}  // namespace

DynamicNavMesh::DynamicNavMesh(Arena& arena, Jobs& jobs, const NavigationDef& def)
    : jobs_(jobs),
      meshes_(by_radius(def.meshes)),
      tiles_(tiles_of(meshes_, def.max_obstacles)),
      views_(meshes_.size()),
      placing_distance_(def.placing_distance),
      sight_mesh_(def.ignore_level_sight
                      ? meshes_.size()
                      : std::ranges::find_if(meshes_, &NavMesh::has_level_sight) - meshes_.begin()),
      filters_(arena, def.max_filters),
      links_(arena, def.max_links, data_of(meshes_[0]).attached_links),
      obstacles_(arena, def.max_obstacles, tiles_, sight_mesh_ < meshes_.size()),
      chunks_(def.chunk_history),
      settings_hash_(arena.state<std::uint64_t>(1)) {}

std::uint32_t DynamicNavMesh::mesh_for(float radius) const {
  std::uint32_t mesh = 0;
  while (mesh + 1 < meshes_.size() && meshes_[mesh].agent_radius() < radius - kSameSize) ++mesh;
  return mesh;
}

std::uint32_t DynamicNavMesh::mesh_for(float radius, float height) const {
  const auto misfit = [&](const NavMesh& mesh) {
    return std::tuple(std::max(radius - kSameSize - mesh.agent_radius(), 0.0F),
                      std::max(height - kSameSize - mesh.agent_height(), 0.0F), mesh.agent_radius(),
                      mesh.agent_height());
  };
  return std::ranges::min_element(meshes_, {}, misfit) - meshes_.begin();
}

bool DynamicNavMesh::has_many_floors() const {
  return std::ranges::any_of(
      tiles_, [](const DynamicTiles& tiles) { return tiles.streamed->graph().has_many_floors(); });
}

SearchSize DynamicNavMesh::search_size() const {
  SearchSize size;
  for (const FilteredViews& views : views_) {
    for (const FilteredView& view : views.by_filter) {
      // With room for all links that there may be, so that adding one allocates none.
      const SearchSize now = SearchSize::of(view);
      size = {std::max(size.nodes, now.nodes - view.directed_link_count() + 2 * links_.capacity()),
              std::max(size.polys, now.polys)};
    }
  }
  return size;
}

Vec3 DynamicNavMesh::entry_of(std::uint32_t mesh, DirectedLinkId directed_link) const {
  const PlacedLink& link = views_[mesh].links[link_of(directed_link)];
  const std::uint32_t end = directed_link % 2;
  if (link.ends[end].found()) return link.ends[end].at;
  return end == 0 ? link.def.start : link.def.end;
}

}  // namespace throng
