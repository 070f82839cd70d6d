#include "dynamic/transaction.hpp"

#include <utility>

#include "base/heap_guard.hpp"

namespace throng {

NavMeshTransaction::NavMeshTransaction(DynamicNavMesh& navmesh, std::uint64_t tick)
    : navmesh_(navmesh), tick_(tick) {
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
  navmesh_.filters_.save_flags(hasher);
  navmesh_.settings_hash_[0] = navmesh_.links_.hash(hasher.hash());
  for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) replace_views(mesh);
}

Status NavMeshTransaction::stream(std::uint32_t mesh, std::span<const StreamedTiles::Edit> edits) {
  if (edits.empty()) return {};
  DynamicTiles& tiles = navmesh_.tiles_[mesh];
  tiles.carved.make_room();
  for (const StreamedTiles::Edit& edit : edits) {
    const StreamedTiles::Source* old = tiles.streamed->source_of(edit.tile);
    if (old != nullptr && old->chunk) navmesh_.chunks_.hold(old->chunk, tick_);
  }
  Result<StreamedTiles::Changes> changes = tiles.streamed->apply(edits, navmesh_.jobs_, log_);
  THRONG_TRY(changes);
  meshes_[mesh].streamed = *std::move(changes);
  return {};
}

void NavMeshTransaction::update_graph(std::uint32_t mesh, const TileChanges& carved) {
  MeshChange& own = meshes_[mesh];
  own.rebuilt = carved.rebuilt;
  own.refreshed = navmesh_.tiles_[mesh].update_graph(carved, own.streamed.refreshed, navmesh_.jobs_, log_);
}

void NavMeshTransaction::replace_views(std::uint32_t mesh) {
  MeshChange& own = meshes_[mesh];
  assert(open_ && !own.old_views);
  const DynamicTiles& tiles = navmesh_.tiles_[mesh];
  FilteredViews& views = navmesh_.views_[mesh];
  own.old_views = std::exchange(views, {tiles, navmesh_.filters_, navmesh_.links_, navmesh_.placing_distance_,
                                        views, own.refreshed, log_});
  const NavGraph& graph = tiles.graph();
  const std::vector<std::uint32_t> link_tiles = views.tiles_of_links_lost(*own.old_views);
  if (!own.rebuilt.empty()) {
    own.change.emplace(tiles.before(), graph, own.rebuilt, own.refreshed, link_tiles);
  } else {
    const std::vector<std::uint32_t> doors =
        graph.tiles_with(views.closed_areas ^ own.old_views->closed_areas);
    own.change.emplace(graph.mesh(), graph, own.rebuilt, tiles_round(graph.mesh(), doors, 1), link_tiles);
  }
}

Result<NavMeshTransaction::Rebuilt> NavMeshTransaction::rebuild(std::uint32_t mesh,
                                                                std::uint32_t most_tiles) {
  return guard_heap([&]() -> Result<Rebuilt> {
    const TileChanges changes = navmesh_.tiles_[mesh].carved.rebuild(navmesh_.jobs_, most_tiles);
    if (changes.empty()) return Rebuilt{};
    update_graph(mesh, changes);
    replace_views(mesh);
    return Rebuilt{static_cast<std::uint32_t>(changes.rebuilt.size()), changes.pieces_lost};
  });
}

Status NavMeshTransaction::fill(std::uint32_t mesh, TileBox box, const std::shared_ptr<const Chunk>& chunk) {
  DynamicTiles& tiles = navmesh_.tiles_[mesh];
  const std::vector<StreamedTiles::Edit> edits = tiles.streamed->edits_for(box, chunk);
  if (edits.empty()) return {};
  THRONG_TRY(stream(mesh, edits));
  update_graph(mesh, tiles.carved.follow(meshes_[mesh].streamed.for_carving(), navmesh_.jobs_));
  replace_views(mesh);
  return {};
}

Status NavMeshTransaction::add_chunk(const NavChunk& chunk) {
  const std::shared_ptr<const Chunk>& data = NavChunkAccess::data(chunk);
  return guard_heap([&]() -> Status {
    THRONG_TRY(check_fits_any(*data, navmesh_.meshes_));
    const std::shared_ptr<const Chunk> known = navmesh_.chunks_.add(data);
    for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) {
      if (fits(*known, navmesh_.meshes_[mesh])) THRONG_TRY(fill(mesh, known->box, known));
    }
    return {};
  });
}

Status NavMeshTransaction::remove_tiles(const Bounds& region) {
  return guard_heap([&]() -> Status {
    for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) {
      const Result<TileBox> box = tiles_under(navmesh_.graph(mesh).mesh(), region);
      THRONG_TRY(box);
      THRONG_TRY(fill(mesh, *box, nullptr));
    }
    return {};
  });
}

bool NavMeshTransaction::has_replaced_views() const {
  return std::ranges::any_of(meshes_, [](const MeshChange& mesh) { return mesh.old_views.has_value(); });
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
  commit ? log_.keep() : log_.undo();
  navmesh_.bytes_ = 0;
  for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) {
    DynamicTiles& tiles = navmesh_.tiles_[mesh];
    commit ? tiles.carved.keep() : tiles.carved.undo();
    if (!commit && meshes_[mesh].old_views) navmesh_.views_[mesh] = *std::move(meshes_[mesh].old_views);
    if (!meshes_[mesh].refreshed.empty()) tiles.count_bytes();
    navmesh_.bytes_ += tiles.bytes() + navmesh_.views_[mesh].bytes();
  }
}

}  // namespace throng
