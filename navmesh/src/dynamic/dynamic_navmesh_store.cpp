// A DynamicNavMesh in save files and rollback images. Both name the chunk of each tile, and hold no polygons.
#include <cinttypes>
#include <cstring>

#include "base/heap_guard.hpp"
#include "base/random.hpp"
#include "dynamic/transaction.hpp"

namespace throng {
namespace {

/// A tile that is not the mesh's own, as it is stored.
struct StoredSource {
  std::uint64_t chunk;  ///< Its hash, or 0 if the tile is unloaded.
  std::uint64_t tile;
  TileBox box;  ///< The chunk's, to name it by if it is missing.
};
static_assert(sizeof(StoredSource) == 24, "stored as it is, so it must have no padding");

template <typename Put>
void write_sources(const StreamedTiles& tiles, const Put& put) {
  const auto count = static_cast<std::uint32_t>(tiles.sources().size());
  put(std::as_bytes(std::span(&count, 1)));
  for (const auto& [tile, chunk] : tiles.sources()) {
    const StoredSource stored{chunk ? chunk->hash : 0, tile, chunk ? chunk->box : TileBox{}};
    put(std::as_bytes(std::span(&stored, 1)));
  }
}

std::size_t stored_size(const StreamedTiles& tiles) {
  return sizeof(std::uint32_t) + tiles.sources().size() * sizeof(StoredSource);
}

bool starts_with(std::span<const std::byte> image, const StreamedTiles& tiles) {
  bool same = image.size() >= stored_size(tiles);
  write_sources(tiles, [&](std::span<const std::byte> bytes) {
    same = same && std::memcmp(image.data(), bytes.data(), bytes.size()) == 0;
    if (same) image = image.subspan(bytes.size());
  });
  return same;
}

Status lacks(std::span<const ChunkName> missing) {
  const auto& [hash, mesh, region] = missing[0];
  return Status::error(StatusCode::mismatch,
                       "the world lacks %zu of the chunks that were loaded then, such as %016" PRIx64
                       " of mesh %u, from (%g, %g) to (%g, %g): see Navigation::missing_chunks and "
                       "NavigationDef::chunk_history",
                       missing.size(), hash, mesh, region.low.x, region.low.z, region.high.x, region.high.z);
}

}  // namespace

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
  if (filters_.has_flags() || links_.has_flags()) {
    writer.section("FLAG");
    filters_.save_flags(writer);
    links_.save_flags(writer);
  }

  if (std::ranges::all_of(tiles_,
                          [](const DynamicTiles& tiles) { return tiles.streamed->sources().empty(); }))
    return;
  writer.section("CHNK");
  for (const DynamicTiles& tiles : tiles_)
    write_sources(*tiles.streamed, [&](std::span<const std::byte> bytes) { writer.put_bytes(bytes); });
}

DynamicNavMesh::Sources DynamicNavMesh::read_sources(Reader& reader, std::uint32_t mesh,
                                                     std::vector<ChunkName>& missing) const {
  const Mesh& own = data_of(meshes_[mesh]).mesh;
  Sources sources;
  for (std::uint32_t left = reader.get_count(sizeof(StoredSource)); left > 0; --left) {
    StoredSource stored{};
    reader.get_bytes(std::as_writable_bytes(std::span(&stored, 1)));
    const auto tile = static_cast<std::uint32_t>(stored.tile);
    const std::shared_ptr<const Chunk> chunk = chunks_.find(stored.chunk);
    const bool is_sound =
        stored.tile < own.tiles.size() && (sources.empty() || sources.back().tile < tile) &&
        (stored.chunk != 0 || !own.tiles[tile]->is_unloaded) &&
        (!chunk || (fits(*chunk, meshes_[mesh]) && chunk->box.overlaps(TileBox::of(own, tile))));
    if (!reader.require(is_sound, "a streamed tile is out of order, or not in its chunk")) break;
    sources.push_back({tile, chunk});
    if (stored.chunk != 0 && !chunk && std::ranges::count(missing, stored.chunk, &ChunkName::hash) == 0)
      missing.push_back({stored.chunk, mesh, region_of(own, stored.box)});
  }
  return sources;
}

Result<std::vector<ChunkName>> DynamicNavMesh::missing_chunks(const Container& file) const {
  return guard_heap([&]() -> Result<std::vector<ChunkName>> {
    std::vector<ChunkName> missing;
    if (!file.has("CHNK") || file.section("NAVI").get<std::uint64_t>() != fingerprint()) return missing;
    Reader reader = file.section("CHNK");
    for (std::uint32_t mesh = 0; mesh < meshes_.size(); ++mesh) read_sources(reader, mesh, missing);
    THRONG_TRY(reader.status());
    return missing;
  });
}

Status NavMeshTransaction::stream(std::uint32_t mesh, Reader& reader) {
  std::vector<ChunkName> missing;
  const DynamicNavMesh::Sources sources = navmesh_.read_sources(reader, mesh, missing);
  THRONG_TRY(reader.status());
  if (!missing.empty()) return lacks(missing);
  return stream(mesh, navmesh_.tiles_[mesh].streamed->edits_for(sources));
}

Status NavMeshTransaction::load(const Container& file, bool same_level) {
  const auto read = [&](FilterTable& filters, LinkTable& links) -> Status {
    Reader reader = file.section("NAVA");
    THRONG_TRY(filters.load(reader));
    THRONG_TRY(links.load(reader, same_level));
    if (Reader flags = file.section("FLAG"); flags.ok()) {
      filters.load_flags(flags);
      links.load_flags(flags);
      THRONG_TRY(flags.status());
    }
    if (!same_level) THRONG_TRY(links.take_links_of_mesh());
    THRONG_TRY(navmesh_.obstacles_.load(reader));
    Reader sources = file.section("CHNK");
    // Every mesh has the same obstacles, so on another level each takes those of the file's first.
    const Reader first = reader;
    for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) {
      DynamicTiles& tiles = navmesh_.tiles_[mesh];
      if (!same_level) {
        reader = first;
      } else {
        THRONG_TRY(file.has("CHNK") ? stream(mesh, sources) : stream(mesh, tiles.streamed->edits_for({})));
      }
      const Result<TileChanges> changes =
          tiles.carved.load(reader, navmesh_.jobs_, !same_level, meshes_[mesh].streamed.for_carving());
      THRONG_TRY(changes.status());
      update_graph(mesh, *changes);
    }
    THRONG_TRY(navmesh_.obstacles_.count_loaded(reader));
    return navmesh_.obstacles_.load_sight(file);
  };
  return guard_heap([&] { return edit_settings(read); });
}

std::size_t DynamicNavMesh::rollback_size() const {
  std::size_t size = 0;
  for (const DynamicTiles& tiles : tiles_)
    size += stored_size(*tiles.streamed) + tiles.carved.rollback_size();
  return size;
}

void DynamicNavMesh::take_rollback(std::span<std::byte> image) const {
  for (const DynamicTiles& tiles : tiles_) {
    write_sources(*tiles.streamed, [&](std::span<const std::byte> bytes) {
      std::ranges::copy(bytes, image.begin());
      image = image.subspan(bytes.size());
    });
    tiles.carved.take_rollback(image);
    image = image.subspan(tiles.carved.rollback_size());
  }
}

Status NavMeshTransaction::restore_rollback(const Arena& arena, const std::byte* state,
                                            std::span<const std::byte> image) {
  std::uint64_t hash = 0;
  arena.read_from_image(state, navmesh_.settings_hash_, std::span(&hash, 1));
  const bool other_settings = hash != navmesh_.settings_hash_[0];
  return guard_heap([&]() -> Status {
    if (other_settings) {
      back_up_settings();
      for_each_setting([&](auto array) { arena.read_from_image(state, array, array); });
    }
    for (std::uint32_t mesh = 0; mesh < navmesh_.meshes_.size(); ++mesh) {
      DynamicTiles& tiles = navmesh_.tiles_[mesh];
      if (Reader reader(image); !starts_with(image, *tiles.streamed)) THRONG_TRY(stream(mesh, reader));
      image = image.subspan(stored_size(*tiles.streamed));
      const TileChanges changes =
          tiles.carved.restore_rollback(image, navmesh_.jobs_, meshes_[mesh].streamed.for_carving());
      update_graph(mesh, changes);
      if (!changes.empty() || other_settings) replace_views(mesh);
    }
    return {};
  });
}

}  // namespace throng
