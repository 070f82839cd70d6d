#pragma once

#include <array>
#include <optional>

#include "dynamic/dynamic_navmesh.hpp"
#include "dynamic/ground_change.hpp"

namespace throng {

/// One change to a DynamicNavMesh, which stands in full or not at all. It keeps all that it replaces, and
/// puts that back, with no need of memory, unless it is committed. Make just one of its changes.
class NavMeshTransaction {
 public:
  struct Rebuilt {
    std::uint32_t tiles, pieces_lost;
  };

  NavMeshTransaction(DynamicNavMesh& navmesh, std::uint64_t tick);
  NavMeshTransaction(const NavMeshTransaction&) = delete;
  NavMeshTransaction& operator=(const NavMeshTransaction&) = delete;
  ~NavMeshTransaction() { end(false); }

  /// Calls edit(FilterTable&, LinkTable&), which returns a Status. It may raise a failure of the heap.
  template <typename Edit>
  Status edit_settings(const Edit& edit) {
    back_up_settings();
    THRONG_TRY(edit(navmesh_.filters_, navmesh_.links_));
    apply_settings();
    return {};
  }
  Result<Rebuilt> rebuild(std::uint32_t mesh, std::uint32_t most_tiles);
  Status add_chunk(const NavChunk& chunk);
  Status remove_tiles(const Bounds& region);
  Status load(const Container& file, bool same_level);
  /// Comes before the arena's `state` is copied back, and takes from that what it needs.
  Status restore_rollback(const Arena& arena, const std::byte* state, std::span<const std::byte> image);

  bool has_replaced_views() const;
  /// Null if the mesh is as it was. It lasts until the next transaction.
  const GroundChange* change(std::uint32_t mesh) const {
    return meshes_[mesh].change ? &*meshes_[mesh].change : nullptr;
  }
  /// Commits it, or rolls it back. Later calls do nothing.
  void end(bool commit);

 private:
  struct MeshChange {
    StreamedTiles::Changes streamed;
    std::span<const std::uint32_t> rebuilt, refreshed;
    std::optional<FilteredViews> old_views;
    std::optional<GroundChange> change;
  };

  /// Visits the spans of the arena that hold the filters and links.
  template <typename Visit>
  void for_each_setting(const Visit& visit) {
    std::apply([&](auto... arrays) { (visit(arrays), ...); },
               std::tuple_cat(navmesh_.filters_.arrays(), navmesh_.links_.arrays(),
                              std::tuple(navmesh_.settings_hash_)));
  }
  void back_up_settings();
  void apply_settings();

  // A change to tiles goes through these in turn, with the carving between the first two.
  Status stream(std::uint32_t mesh, std::span<const StreamedTiles::Edit> edits);
  void update_graph(std::uint32_t mesh, const TileChanges& carved);
  void replace_views(std::uint32_t mesh);
  Status fill(std::uint32_t mesh, TileBox box, const std::shared_ptr<const Chunk>& chunk);
  /// For the sources that a save file or an image names.
  Status stream(std::uint32_t mesh, Reader& reader);

  DynamicNavMesh& navmesh_;
  std::uint64_t tick_;
  bool open_ = true;
  std::vector<std::byte> old_settings_;
  UndoLog log_;
  std::array<MeshChange, kMaxMeshes> meshes_;
};

}  // namespace throng
