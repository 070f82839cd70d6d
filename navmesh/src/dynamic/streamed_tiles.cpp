#include "dynamic/streamed_tiles.hpp"

#include "jobs/heap_jobs.hpp"

namespace throng {
namespace {

/// Repairing the landmarks of more tiles than this at once would cost more than a change may. While there is
/// such a patch of new ground, searches go by the straight line alone.
constexpr std::size_t kMostRepairedTiles = 32;

}  // namespace

void set_tile(NavGraph& graph, std::uint32_t tile, std::shared_ptr<const Tile> polygons, UndoLog& log) {
  log.add([&graph, tile, old = graph.mesh().tiles[tile]] { graph.set_tile(tile, old); });
  graph.set_tile(tile, std::move(polygons));
}

void set_tile_data(NavGraph& graph, std::uint32_t tile, std::shared_ptr<const TileData> data, UndoLog& log) {
  log.add([&graph, tile, old = graph.shared_tile_data(tile)] { graph.set_tile_data(tile, old); });
  graph.set_tile_data(tile, std::move(data));
}

StreamedTiles::StreamedTiles(const NavMesh& mesh)
    : own_(data_of(mesh).baked.get()), graph_(own_->graph), unloaded_(make_unloaded_tile()) {}

const StreamedTiles::Source* StreamedTiles::source_of(std::uint32_t tile) const {
  const auto found = equal_span(sources_, tile, &Source::tile);
  return found.empty() ? nullptr : found.data();
}

std::vector<StreamedTiles::Edit> StreamedTiles::edits_for(TileBox box,
                                                          const std::shared_ptr<const Chunk>& chunk) const {
  std::vector<Edit> edits;
  box.for_each(graph_.mesh(), 0, [&](std::uint32_t tile) {
    const Source* source = source_of(tile);
    const bool takes_own = chunk == nullptr && own_->graph.mesh().tiles[tile]->is_unloaded;
    if (source != nullptr ? source->chunk != chunk : !takes_own) edits.push_back({{tile, chunk}, takes_own});
  });
  return edits;
}

std::vector<StreamedTiles::Edit> StreamedTiles::edits_for(std::span<const Source> wanted) const {
  std::vector<Edit> edits;
  for (const Source& source : wanted) {
    const Source* now = source_of(source.tile);
    if (now == nullptr || now->chunk != source.chunk) edits.push_back({source});
  }
  for (const Source& now : sources_) {
    if (equal_span(wanted, now.tile, &Source::tile).empty()) edits.push_back({{now.tile}, true});
  }
  std::ranges::sort(edits, {}, &Edit::tile);
  return edits;
}

void StreamedTiles::set_source(const Edit& edit, UndoLog& log) {
  const auto put = [this](const Edit& change) {
    const auto place = std::ranges::lower_bound(sources_, change.tile, {}, &Source::tile);
    if (place == sources_.end() || place->tile != change.tile) {
      sources_.insert(place, change);
    } else if (change.takes_own) {
      sources_.erase(place);
    } else {
      place->chunk = change.chunk;
    }
  };
  reserve_one_more(sources_);
  const Source* old = source_of(edit.tile);
  log.add([put, back = old != nullptr ? Edit{*old} : Edit{{edit.tile}, true}] { put(back); });
  put(edit);
}

OpenTile StreamedTiles::open_tile(std::uint32_t tile) const {
  const Source* source = source_of(tile);
  if (source == nullptr) return reopen(own_->graph.mesh().tiles[tile], tile);
  return source->chunk ? source->chunk->tiles[source->chunk->place_of(tile)] : OpenTile{unloaded_};
}

Status StreamedTiles::link(std::uint32_t tile, UndoLog& log) {
  OpenTile others[4];
  std::array<const OpenTile*, 4> beside{};
  std::size_t count = 0;
  for_each_tile_beside(graph_.mesh(), tile, [&](std::uint32_t other) {
    others[count] = open_tile(other);
    beside[count] = &others[count];
    ++count;
  });
  const Result<std::shared_ptr<const Tile>> linked =
      link_across(graph_.mesh(), tile, open_tile(tile), beside);
  if (linked) set_tile(graph_, tile, *linked, log);
  return linked.status();
}

TileData StreamedTiles::make_data(std::uint32_t tile, std::span<const std::uint32_t> replaced) const {
  const Mesh& mesh = graph_.mesh();
  if (mesh.tiles[tile]->polys.empty()) return make_tile_data(mesh, tile);
  const Source* source = source_of(tile);
  const Chunk* chunk = source != nullptr ? source->chunk.get() : nullptr;
  const auto is_new = [&](std::uint32_t other) { return std::ranges::binary_search(replaced, other); };
  const TileData& earlier = !is_new(tile)      ? graph_.tile_data(tile)
                            : chunk != nullptr ? chunk->tile_data[chunk->place_of(tile)]
                                               : own_->graph.tile_data(tile);
  TileData data = remake_tile_data(mesh, tile, earlier,
                                   [&](std::uint32_t other) { return is_new(tile) || is_new(other); });
  inherit_landmark_distances(data, graph_.landmark_unit(), [&](std::uint32_t index) {
    if (chunk == nullptr) return LandmarkSamples::of(own_->graph, poly_id(tile, index));
    return chunk->landmarks.empty() ? LandmarkSamples{} : chunk->landmarks[chunk->place_of(tile)].of(index);
  });
  return data;
}

bool StreamedTiles::lacks_landmarks(std::uint32_t tile) const {
  const Source* source = source_of(tile);
  return source != nullptr && source->chunk && source->chunk->landmarks.empty() &&
         !graph_.mesh().tiles[tile]->polys.empty();
}

void StreamedTiles::repair_landmarks(std::vector<std::uint32_t>& refreshed, UndoLog& log) {
  std::vector<std::uint32_t> repaired;
  for (const std::uint32_t seed : refreshed) {
    if (!lacks_landmarks(seed) || std::ranges::count(repaired, seed) > 0) continue;
    std::vector<std::uint32_t> patch{seed};
    for (std::size_t next = 0; next < patch.size() && patch.size() <= kMostRepairedTiles; ++next) {
      for_each_tile_beside(graph_.mesh(), patch[next], [&](std::uint32_t other) {
        if (lacks_landmarks(other) && std::ranges::count(patch, other) == 0) patch.push_back(other);
      });
    }
    if (patch.size() > kMostRepairedTiles) {
      const auto marked = std::make_shared<TileData>(graph_.tile_data(seed));
      marked->landmark_savings.to.fill(INT16_MAX);
      set_tile_data(graph_, seed, marked, log);
      continue;
    }
    std::ranges::sort(patch);
    std::vector<TileData> data = repair_landmark_distances(graph_, patch);
    for (std::size_t index = 0; index < patch.size(); ++index)
      set_tile_data(graph_, patch[index], std::make_shared<TileData>(std::move(data[index])), log);
    repaired.insert(repaired.end(), patch.begin(), patch.end());
  }
  refreshed.insert(refreshed.end(), repaired.begin(), repaired.end());
  sort_unique(refreshed);
}

Result<StreamedTiles::Changes> StreamedTiles::apply(std::span<const Edit> edits, Jobs& jobs, UndoLog& log) {
  const Mesh& mesh = graph_.mesh();
  Changes changes;
  for (const Edit& edit : edits) {
    set_source(edit, log);
    changes.replaced.push_back(edit.tile);
  }
  const auto stays_empty = [&](std::uint32_t tile) {
    return mesh.tiles[tile]->polys.empty() && !std::ranges::binary_search(changes.replaced, tile);
  };
  for (const std::uint32_t tile : changes.replaced) {
    THRONG_TRY(link(tile, log));
    for_each_tile_beside(mesh, tile, [&](std::uint32_t other) {
      if (!stays_empty(other) && !std::ranges::binary_search(changes.replaced, other))
        changes.relinked.push_back(other);
    });
  }
  sort_unique(changes.relinked);
  for (const std::uint32_t tile : changes.relinked) THRONG_TRY(link(tile, log));

  changes.refreshed = tiles_round(mesh, changes.replaced, wall_reach_in_tiles(mesh));
  std::erase_if(changes.refreshed, stays_empty);
  std::vector<std::shared_ptr<const TileData>> data(changes.refreshed.size());
  for_each_on_heap(jobs, "tile data", data.size(), [&](std::uint32_t index, std::uint32_t /*worker*/) {
    data[index] = std::make_shared<TileData>(make_data(changes.refreshed[index], changes.replaced));
  });
  for (std::size_t index = 0; index < data.size(); ++index)
    set_tile_data(graph_, changes.refreshed[index], data[index], log);
  if (own_->has_landmarks) repair_landmarks(changes.refreshed, log);
  return changes;
}

}  // namespace throng
