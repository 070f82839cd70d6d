// A DynamicNavMesh in save files and rollback images.
#include "base/heap_guard.hpp"
#include "base/random.hpp"
#include "dynamic/transaction.hpp"

namespace throng {

std::uint64_t DynamicNavMesh::fingerprint() const {
  std::uint64_t hash = 1;
  for (const NavMesh& mesh : meshes_) hash = mix(hash + mesh.hash());
  return hash;
}

void DynamicNavMesh::save(Writer& writer) const {
  writer.section("NAVA");
  filters_.save(writer);
  links_.save(writer);
  obstacles_.save(writer);
  for (const DynamicTiles& tiles : tiles_) tiles.carved.save(writer);
  obstacles_.sight().save(writer);
}

Status NavMeshTransaction::load(const Container& file, bool same_level) {
  const auto read = [&](FilterTable& filters, LinkTable& links) -> Status {
    Reader reader = file.section("NAVA");
    THRONG_TRY(filters.load(reader));
    THRONG_TRY(links.load(reader, same_level));
    THRONG_TRY(navmesh_.obstacles_.load(reader));
    // Every mesh has the same obstacles, so on another level each takes those of the file's first.
    const Reader first = reader;
    for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) {
      if (!same_level) reader = first;
      DynamicTiles& tiles = navmesh_.tiles_[mesh];
      const Result<TileChanges> changes = tiles.carved.load(reader, navmesh_.jobs_, !same_level);
      THRONG_TRY(changes.status());
      old_tiles_[mesh] = tiles.update_graph(*changes, navmesh_.jobs_);
    }
    THRONG_TRY(navmesh_.obstacles_.count_loaded(reader));
    return navmesh_.obstacles_.load_sight(file);
  };
  return guard_heap([&] { return edit_settings(read); });
}

std::size_t DynamicNavMesh::rollback_size() const {
  std::size_t size = 0;
  for (const DynamicTiles& tiles : tiles_) size += tiles.carved.rollback_size();
  return size;
}

void DynamicNavMesh::take_rollback(std::span<std::byte> image) const {
  for (const DynamicTiles& tiles : tiles_) {
    tiles.carved.take_rollback(image);
    image = image.subspan(tiles.carved.rollback_size());
  }
}

Status NavMeshTransaction::restore_rollback(const Arena& arena, const std::byte* state,
                                            std::span<const std::byte> image) {
  std::uint64_t hash = 0;
  arena.read_from_image(state, navmesh_.settings_hash_, std::span(&hash, 1));
  const bool other_settings = hash != navmesh_.settings_hash_[0];
  return guard_heap([&] {
    if (other_settings) {
      back_up_settings();
      for_each_setting([&](auto array) { arena.read_from_image(state, array, array); });
    }
    for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) {
      DynamicTiles& tiles = navmesh_.tiles_[mesh];
      const TileChanges changes = tiles.carved.restore_rollback(image, navmesh_.jobs_);
      old_tiles_[mesh] = tiles.update_graph(changes, navmesh_.jobs_);
      if (!changes.empty() || other_settings) replace_views(mesh);
    }
    return Status();
  });
}

}  // namespace throng
