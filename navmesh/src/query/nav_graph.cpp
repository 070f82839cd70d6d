#include "query/nav_graph.hpp"

#include <utility>

#include "base/bits.hpp"

namespace throng {

NavGraph::NavGraph(Mesh mesh, std::vector<std::shared_ptr<const TileData>> data, float landmark_unit,
                   const Bounds& bounds)
    : mesh_(std::move(mesh)),
      data_(std::move(data)),
      arrays_(data_.size()),
      buckets_(data_.size()),
      areas_(data_.size()),
      landmark_unit_(landmark_unit) {
  for (std::uint32_t tile = 0; tile < tile_count(); ++tile) {
    tally(tile, 1);
    unloaded_tiles_ += mesh_.tiles[tile]->is_unloaded ? 1 : 0;
  }
  const float furthest = std::max({-bounds.low.x, -bounds.low.z, bounds.high.x, bounds.high.z});
  tolerance_ = std::max(2e-4F, furthest * 0x1p-22F);
}

void NavGraph::set_tile(std::uint32_t tile, std::shared_ptr<const Tile> polygons) {
  unloaded_tiles_ +=
      static_cast<int>(polygons->is_unloaded) - static_cast<int>(mesh_.tiles[tile]->is_unloaded);
  mesh_.tiles[tile] = std::move(polygons);
}

void NavGraph::set_tile_data(std::uint32_t tile, std::shared_ptr<const TileData> data) {
  tally(tile, -1);
  data_[tile] = std::move(data);
  tally(tile, 1);
}

void NavGraph::tally(std::uint32_t tile, int sign) {
  const TileData& data = tile_data(tile);
  arrays_[tile] = {data.outlines.data(),       data.infos.data(),        data.portals.data(),
                   data.walls.data(),          data.portal_nodes.data(), data.landmark_distances.data(),
                   data.facets->facets.data(), data.rings.data()};
  areas_[tile] = data.kinds.areas;
  buckets_[tile] = {data.bucket_starts.data(), data.bucket_polys.data(), data.side};
  poly_count_ += sign * static_cast<int>(data.infos.size());
  portal_node_count_ += sign * static_cast<int>(data.portal_nodes.size());
  tiles_with_many_floors_ += data.has_many_floors ? sign : 0;
  for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark)
    landmark_savings_[landmark] += std::int64_t{sign} * data.landmark_savings.to[landmark];
  const auto count = [&]<typename Bits>(Bits of_tile, auto& tiles_by_bit, Bits& of_any) {
    for (const std::uint32_t bit : SetBits(of_tile)) {
      tiles_by_bit[bit] += sign;
      of_any = (of_any & ~(Bits{1} << bit)) | Bits{tiles_by_bit[bit] > 0} << bit;
    }
  };
  count(data.kinds.areas, tiles_by_area_, kinds_.areas);
  count(data.kinds.flags, tiles_by_flag_, kinds_.flags);
}

LandmarkDistances NavGraph::landmark_savings() const {
  LandmarkDistances savings{};
  for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark)
    savings.to[landmark] =
        static_cast<std::int16_t>(std::min<std::int64_t>(landmark_savings_[landmark], INT16_MAX));
  return savings;
}

std::vector<std::uint32_t> NavGraph::tiles_with(std::uint64_t areas) const {
  std::vector<std::uint32_t> tiles;
  for (std::uint32_t tile = 0; (areas & kinds_.areas) != 0 && tile < tile_count(); ++tile) {
    if ((areas_[tile] & areas) != 0) tiles.push_back(tile);
  }
  return tiles;
}

}  // namespace throng
