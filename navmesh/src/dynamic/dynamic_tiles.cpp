#include "dynamic/dynamic_tiles.hpp"

#include <cmath>

#include "jobs/heap_jobs.hpp"
#include "query/filtered_view.hpp"

namespace throng {

namespace {

/// Carving only takes ground away, so the baked distances to the landmarks stay lower bounds. New portal
/// nodes get theirs from the baked polygon that they lie in.
void inherit_landmark_distances(TileData& tile_data, std::uint32_t tile, const NavGraph& baked,
                                bool has_baked_polygons) {
  tile_data.landmark_distances.reserve(tile_data.portal_nodes.size());
  for (std::uint32_t index = 0; index < tile_data.infos.size(); ++index) {
    const PolyId parent =
        has_baked_polygons
            ? poly_id(tile, index)
            : nearest_location_anywhere(baked, tile_data.outlines[index].middle(), [&](PolyId poly) {
                return tile_of(poly) == tile;
              }).poly;
    const std::span<const PortalNode> known = baked.portal_nodes(parent);
    const PolyInfo& info = tile_data.infos[index];
    for (const PortalNode& portal_node :
         std::span(tile_data.portal_nodes).subspan(info.first_portal_node, info.portal_node_count)) {
      const auto same = std::find_if(known.begin(), known.end(),
                                     [&](const PortalNode& old) { return old.at == portal_node.at; });
      tile_data.landmark_distances.push_back(same != known.end()
                                                 ? baked.landmark_distances(parent)[same - known.begin()]
                                                 : landmark_distances_at(baked, {portal_node.at, parent}));
    }
  }
}

/// The tiles that changed, and those whose lists of walls reach into them.
std::vector<std::uint32_t> tiles_round(const Mesh& mesh, const TileChanges& changes) {
  const auto reach = static_cast<std::uint32_t>(std::ceil(kWallReach / mesh.tile_size));
  std::vector<std::uint32_t> tiles(changes.relinked.begin(), changes.relinked.end());
  for (const std::uint32_t tile : changes.rebuilt) {
    const std::uint32_t row = tile / mesh.columns;
    const std::uint32_t column = tile % mesh.columns;
    for (std::uint32_t z = row - std::min(row, reach); z < std::min(row + reach + 1, mesh.rows); ++z) {
      for (std::uint32_t x = column - std::min(column, reach); x < std::min(column + reach + 1, mesh.columns);
           ++x) {
        tiles.push_back(z * mesh.columns + x);
      }
    }
  }
  sort_unique(tiles);
  return tiles;
}

}  // namespace

DynamicTiles::Undo DynamicTiles::update_graph(const TileChanges& changes, Jobs& jobs) {
  if (changes.empty()) return {};
  if (own_graph_ == nullptr) own_graph_ = std::make_unique<NavGraph>(baked_->graph);
  Undo replaced{graph_, tiles_round(carved.mesh(), changes)};
  std::vector<std::shared_ptr<const TileData>> data(replaced.tiles.size());
  for_each_on_heap(jobs, "tile data", data.size(), [&](std::uint32_t index, std::uint32_t /*worker*/) {
    const std::uint32_t tile = replaced.tiles[index];
    const bool rebuilt = std::ranges::find(changes.rebuilt, tile) != changes.rebuilt.end();
    TileData tile_data =
        make_tile_data(carved.mesh(), tile, rebuilt ? nullptr : graph_->tile_data(tile).facets);
    inherit_landmark_distances(tile_data, tile, baked_->graph, carved.has_baked_polygons(tile));
    data[index] = std::make_shared<const TileData>(std::move(tile_data));
  });
  for (const std::uint32_t tile : replaced.tiles) replaced.old_data.push_back(graph_->shared_tile_data(tile));
  own_graph_->replace(carved.mesh(), replaced.tiles, data);
  graph_ = own_graph_.get();
  return replaced;
}

void DynamicTiles::undo(const Undo& replaced) {
  carved.undo();
  if (replaced.graph == nullptr) return;
  own_graph_->replace(carved.mesh(), replaced.tiles, replaced.old_data);
  graph_ = replaced.graph;
}

}  // namespace throng
