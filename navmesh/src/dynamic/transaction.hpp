#pragma once

#include <array>
#include <optional>

#include "dynamic/dynamic_navmesh.hpp"
#include "dynamic/renumbering.hpp"

namespace throng {

/// One change to a DynamicNavMesh, which stands in full or not at all. It keeps all that it replaces, and
/// puts that back, with no need of memory, unless it is committed. Make just one of its changes.
class NavMeshTransaction {
 public:
  struct Rebuilt {
    Renumbering renumbering;
    std::uint32_t tiles, pieces_lost;
  };

  explicit NavMeshTransaction(DynamicNavMesh& navmesh);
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
  Status load(const Container& file, bool same_level);
  /// Comes before the arena's `state` is copied back, and takes from that what it needs.
  Status restore_rollback(const Arena& arena, const std::byte* state, std::span<const std::byte> image);

  bool has_replaced_views() const;
  /// Commits it, or rolls it back. Later calls do nothing.
  void end(bool commit);

 private:
  /// Visits the spans of the arena that hold the filters and links.
  template <typename Visit>
  void for_each_setting(const Visit& visit) {
    std::apply([&](auto... arrays) { (visit(arrays), ...); },
               std::tuple_cat(navmesh_.filters_.arrays(), navmesh_.links_.arrays(),
                              std::tuple(navmesh_.settings_hash_)));
  }
  void back_up_settings();
  void apply_settings();
  void replace_views(std::uint32_t mesh);

  DynamicNavMesh& navmesh_;
  bool open_ = true;
  std::vector<std::byte> old_settings_;
  std::array<DynamicTiles::Undo, kMaxMeshes> old_tiles_;
  std::array<std::optional<FilteredViews>, kMaxMeshes> old_views_;
};

}  // namespace throng
