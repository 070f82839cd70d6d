#include "query/nav_graph.hpp"

#include <utility>

namespace throng {

GroundMap::GroundMap(Mesh mesh, std::vector<std::shared_ptr<const Patch>> patches, float mark_unit)
    : mesh_(std::move(mesh)), patches_(std::move(patches)), mark_unit_(mark_unit) {
  index_patches();
  float furthest = 0;
  for_each_poly([&](PolyId poly) {
    const auto& [low, high] = box(poly);
    furthest = std::max({furthest, -low.x, -low.z, high.x, high.z});
    areas_ |= std::uint64_t{1} << cell(poly).area;
  });
  tolerance_ = std::max(2e-4F, furthest * 0x1p-22F);
}

void GroundMap::replace(const Mesh& mesh, std::span<const std::uint32_t> tiles,
                        std::span<const std::shared_ptr<const Patch>> patches) {
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    mesh_.tiles[tiles[index]] = mesh.tiles[tiles[index]];
    patches_[tiles[index]] = patches[index];
  }
  index_patches();
}

void GroundMap::index_patches() {
  views_.clear();
  poly_count_ = spot_count_ = 0;
  for (const auto& patch : patches_) {
    views_.push_back({patch->outlines.data(), patch->cells.data(), patch->gates.data(), patch->walls.data(),
                      patch->spots.data(), patch->marks.data(), patch->facets->facets.data(), poly_count_});
    poly_count_ += patch->cells.size();
    spot_count_ += patch->spots.size();
  }
}

std::size_t GroundMap::bytes(const GroundMap* shared) const {
  std::size_t total = sizeof(GroundMap) + views_.size() * (sizeof(View) + 2 * sizeof(patches_[0]));
  for (std::uint32_t tile = 0; tile < tile_count(); ++tile) {
    if (shared == nullptr || shared->patches_[tile] != patches_[tile]) total += patch(tile).bytes();
  }
  return total;
}

}  // namespace throng
