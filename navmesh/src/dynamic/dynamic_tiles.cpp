#include "dynamic/dynamic_tiles.hpp"

#include "jobs/heap_jobs.hpp"

namespace throng {

DynamicTiles::DynamicTiles(const NavMesh& mesh, std::uint32_t max_obstacles)
    : streamed(std::make_unique<StreamedTiles>(mesh)),
      carved(streamed->graph().mesh(), max_obstacles),
      graph_(streamed->graph()),
      before_(graph_.mesh()),
      tile_bytes_(graph_.tile_count()) {}

std::shared_ptr<const TileData> DynamicTiles::make_data(std::uint32_t tile,
                                                        std::span<const std::uint32_t> rebuilt) const {
  const Mesh& mesh = carved.mesh();
  const NavGraph& baked = streamed->graph();
  bool is_as_baked = true;
  TileBox::of(mesh, tile).for_each(mesh, wall_reach_in_tiles(mesh), [&](std::uint32_t other) {
    is_as_baked = is_as_baked && carved.has_baked_polygons(other);
  });
  if (is_as_baked || baked.mesh().tiles[tile]->polys.empty()) return baked.shared_tile_data(tile);

  const auto is_new = [&](std::uint32_t other) { return std::ranges::binary_search(rebuilt, other); };
  TileData data = is_new(tile) ? make_tile_data(mesh, tile)
                               : remake_tile_data(mesh, tile, graph_.tile_data(tile), is_new);
  data.landmark_savings = baked.tile_data(tile).landmark_savings;
  inherit_landmark_distances(data, baked.landmark_unit(), [&](std::uint32_t index) {
    return LandmarkSamples::of(baked, poly_id(tile, carved.parent_of(poly_id(tile, index))));
  });
  return std::make_shared<TileData>(std::move(data));
}

std::span<const std::uint32_t> DynamicTiles::update_graph(const TileChanges& changes,
                                                          std::span<const std::uint32_t> rebaked, Jobs& jobs,
                                                          UndoLog& log) {
  if (changes.empty()) return {};
  const Mesh& mesh = carved.mesh();
  for (const std::uint32_t tile : refreshed_) before_.tiles[tile] = graph_.mesh().tiles[tile];
  refreshed_ = tiles_round(mesh, changes.rebuilt, wall_reach_in_tiles(mesh));
  refreshed_.insert(refreshed_.end(), rebaked.begin(), rebaked.end());
  sort_unique(refreshed_);

  std::vector<std::shared_ptr<const TileData>> data(refreshed_.size());
  for_each_on_heap(jobs, "tile data", data.size(), [&](std::uint32_t index, std::uint32_t /*worker*/) {
    data[index] = make_data(refreshed_[index], changes.rebuilt);
  });
  for (std::size_t index = 0; index < data.size(); ++index) {
    set_tile(graph_, refreshed_[index], mesh.tiles[refreshed_[index]], log);
    set_tile_data(graph_, refreshed_[index], data[index], log);
  }
  return refreshed_;
}

void DynamicTiles::count_bytes() {
  for (const std::uint32_t tile : refreshed_) {
    std::size_t bytes = 0;
    const NavGraph* shared = &streamed->own().graph;
    for (const NavGraph* graph : {&streamed->graph(), &std::as_const(graph_)}) {
      const Tile& polygons = *graph->mesh().tiles[tile];
      if (polygons.polys.empty()) break;
      if (&polygons != shared->mesh().tiles[tile].get()) bytes += polygons.bytes();
      if (&graph->tile_data(tile) != &shared->tile_data(tile)) bytes += graph->tile_data(tile).bytes();
      shared = graph;
    }
    all_tile_bytes_ += bytes - std::exchange(tile_bytes_[tile], bytes);
  }
}

std::size_t DynamicTiles::bytes() const {
  return streamed->table_bytes() + carved.bytes() + graph_.table_bytes() +
         bytes_of(before_.tiles, refreshed_, tile_bytes_) + all_tile_bytes_;
}

}  // namespace throng
