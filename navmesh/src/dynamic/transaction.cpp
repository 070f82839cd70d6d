#include "dynamic/transaction.hpp"

#include <utility>

#include "base/heap_guard.hpp"

namespace throng {

NavMeshTransaction::NavMeshTransaction(DynamicNavMesh& navmesh) : navmesh_(navmesh) {
  assert(!navmesh.in_transaction_);
  navmesh.in_transaction_ = true;
}

void NavMeshTransaction::back_up_settings() {
  std::vector<std::byte> copy;
  for_each_setting(
      [&](auto array) { copy.insert(copy.end(), std::as_bytes(array).begin(), std::as_bytes(array).end()); });
  old_settings_ = std::move(copy);
}

void NavMeshTransaction::apply_settings() {
  Writer hasher;
  navmesh_.filters_.save(hasher);
  navmesh_.links_.save(hasher);
  navmesh_.settings_hash_[0] = hasher.hash();
  for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) replace_views(mesh);
}

void NavMeshTransaction::replace_views(std::uint32_t mesh) {
  assert(open_ && !old_views_[mesh]);
  FilteredViews& views = navmesh_.views_[mesh];
  const bool same_graph = old_tiles_[mesh].graph == nullptr;
  old_views_[mesh] = std::exchange(views, {navmesh_.tiles_[mesh], navmesh_.filters_, navmesh_.links_,
                                           navmesh_.placing_distance_, same_graph ? &views : nullptr});
}

Result<NavMeshTransaction::Rebuilt> NavMeshTransaction::rebuild(std::uint32_t mesh,
                                                                std::uint32_t most_tiles) {
  return guard_heap([&]() -> Result<Rebuilt> {
    DynamicTiles& tiles = navmesh_.tiles_[mesh];
    const TileChanges changes = tiles.carved.rebuild(navmesh_.jobs_, most_tiles);
    if (changes.empty()) return Rebuilt{};
    Mesh before = tiles.graph().mesh();
    old_tiles_[mesh] = tiles.update_graph(changes, navmesh_.jobs_);
    replace_views(mesh);
    return Rebuilt{{std::move(before), tiles.graph(), changes.rebuilt, old_tiles_[mesh].tiles},
                   static_cast<std::uint32_t>(changes.rebuilt.size()),
                   changes.pieces_lost};
  });
}

bool NavMeshTransaction::has_replaced_views() const {
  return std::ranges::any_of(old_views_, [](const auto& views) { return views.has_value(); });
}

void NavMeshTransaction::end(bool commit) {
  if (!std::exchange(open_, false)) return;
  navmesh_.in_transaction_ = false;
  if (const std::byte* next = old_settings_.data(); !commit && !old_settings_.empty()) {
    for_each_setting([&](auto array) {
      std::copy_n(next, array.size_bytes(), std::as_writable_bytes(array).begin());
      next += array.size_bytes();
    });
  }
  navmesh_.bytes_ = 0;
  for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) {
    DynamicTiles& tiles = navmesh_.tiles_[mesh];
    commit ? tiles.carved.keep() : tiles.undo(old_tiles_[mesh]);
    if (!commit && old_views_[mesh]) navmesh_.views_[mesh] = *std::move(old_views_[mesh]);
    navmesh_.bytes_ += tiles.bytes() + navmesh_.views_[mesh].bytes();
  }
}

}  // namespace throng
