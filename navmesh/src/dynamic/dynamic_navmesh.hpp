#pragma once

#include <cassert>

#include "dynamic/chunk_library.hpp"
#include "dynamic/filtered_views.hpp"
#include "dynamic/obstacle_table.hpp"
#include "query/a_star.hpp"

namespace throng {

/// One world's meshes with its chunks, obstacles, filters and links, and the views that follow from them.
///
/// Only a NavMeshTransaction changes those views. Bringing the agents' routes into line is the caller's job.
class DynamicNavMesh {
 public:
  DynamicNavMesh(Arena& arena, Jobs& jobs, const NavigationDef& def);

  std::span<const NavMesh> meshes() const { return meshes_; }
  /// The first that is wide enough, whatever its height.
  std::uint32_t mesh_for(float radius) const;
  /// See NavigationDef::meshes.
  std::uint32_t mesh_for(float radius, float height) const;
  const NavGraph& baked_graph(std::uint32_t mesh) const { return tiles_[mesh].streamed->graph(); }
  const CoarseGraph& coarse_graph(std::uint32_t mesh) const { return tiles_[mesh].streamed->own().coarse; }
  /// The place in its tile of the baked polygon that this one lies in.
  std::uint32_t parent_of(std::uint32_t mesh, PolyId poly) const {
    return tiles_[mesh].carved.parent_of(poly);
  }
  bool is_carved(std::uint32_t mesh, std::uint32_t tile) const {
    return !tiles_[mesh].carved.has_baked_polygons(tile);
  }
  const NavGraph& graph(std::uint32_t mesh) const { return tiles_[mesh].graph(); }
  const FilteredView& view(std::uint32_t mesh, AreaFilterId filter) const {
    assert(filters_.check(filter).ok());
    return views_[mesh].by_filter[static_cast<std::size_t>(filter)];
  }
  bool has_many_floors() const;
  /// The mesh whose triangles block sight, or null.
  const Mesh* sight_mesh() const {
    return sight_mesh_ < meshes_.size() ? &graph(sight_mesh_).mesh() : nullptr;
  }
  float placing_distance() const { return placing_distance_; }
  /// Enough for a search on any view.
  SearchSize search_size() const;
  /// On the ground if it has any there.
  Vec3 entry_of(std::uint32_t mesh, DirectedLinkId directed_link) const;
  std::uint32_t pending_tiles(std::uint32_t mesh) const { return tiles_[mesh].carved.pending(); }

  const FilterTable& filters() const { return filters_; }
  const LinkTable& links() const { return links_; }
  const ObstacleTable& obstacles() const { return obstacles_; }
  ObstacleTable& obstacles() { return obstacles_; }

  void release_old_chunks(std::uint64_t tick) { chunks_.release_old(tick); }
  /// None if the save is of another level.
  Result<std::vector<ChunkName>> missing_chunks(const Container& file) const;

  std::uint64_t fingerprint() const;
  void save(Writer& writer) const;
  std::size_t rollback_size() const;
  void take_rollback(std::span<std::byte> image) const;
  std::size_t bytes_outside_arena() const { return bytes_; }

 private:
  friend class NavMeshTransaction;
  using Sources = std::vector<StreamedTiles::Source>;

  /// Of one mesh. A chunk that it lacks goes on `missing`.
  Sources read_sources(Reader& reader, std::uint32_t mesh, std::vector<ChunkName>& missing) const;

  Jobs& jobs_;
  std::vector<NavMesh> meshes_;
  std::vector<DynamicTiles> tiles_;
  std::vector<FilteredViews> views_;
  float placing_distance_;
  std::uint32_t sight_mesh_;
  FilterTable filters_;
  LinkTable links_;
  ObstacleTable obstacles_;
  ChunkLibrary chunks_;
  std::span<std::uint64_t> settings_hash_;  ///< Of the filters and links, for a rollback to compare.
  std::size_t bytes_ = 0;
  bool in_transaction_ = false;
};

}  // namespace throng
