#include "query/nav_graph.hpp"

#include <utility>

namespace throng {

NavGraph::NavGraph(Mesh mesh, std::vector<std::shared_ptr<const TileData>> data, float landmark_unit)
    : mesh_(std::move(mesh)), data_(std::move(data)), landmark_unit_(landmark_unit) {
  index_tiles();
  float furthest = 0;
  for_each_poly([&](PolyId poly) {
    const auto& [low, high] = box(poly);
    furthest = std::max({furthest, -low.x, -low.z, high.x, high.z});
    areas_ |= std::uint64_t{1} << info(poly).area;
  });
  tolerance_ = std::max(2e-4F, furthest * 0x1p-22F);
}

void NavGraph::replace(const Mesh& mesh, std::span<const std::uint32_t> tiles,
                       std::span<const std::shared_ptr<const TileData>> data) {
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    mesh_.tiles[tiles[index]] = mesh.tiles[tiles[index]];
    data_[tiles[index]] = data[index];
  }
  index_tiles();
}

void NavGraph::index_tiles() {
  arrays_.clear();
  poly_count_ = portal_node_count_ = 0;
  for (const auto& tile_data : data_) {
    arrays_.push_back({tile_data->outlines.data(), tile_data->infos.data(), tile_data->portals.data(),
                       tile_data->walls.data(), tile_data->portal_nodes.data(),
                       tile_data->landmark_distances.data(), tile_data->facets->facets.data(), poly_count_});
    poly_count_ += tile_data->infos.size();
    portal_node_count_ += tile_data->portal_nodes.size();
  }
}

std::size_t NavGraph::bytes(const NavGraph* shared) const {
  std::size_t total = sizeof(NavGraph) + arrays_.size() * (sizeof(TileArrays) + 2 * sizeof(data_[0]));
  for (std::uint32_t tile = 0; tile < tile_count(); ++tile) {
    if (shared == nullptr || shared->data_[tile] != data_[tile]) total += tile_data(tile).bytes();
  }
  return total;
}

}  // namespace throng
