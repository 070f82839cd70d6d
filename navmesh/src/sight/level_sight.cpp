#include "sight/level_sight.hpp"

#include "sight/ray_kernels.hpp"
#include "sight/sight_obstacles.hpp"
#include "sight/tile_walk.hpp"

namespace throng {
namespace {

/// Null where nothing blocks sight, and where the tile is not loaded.
const SightTile* sight_tile_at(const Mesh& mesh, std::uint32_t column, std::uint32_t row) {
  return mesh.tiles[row * mesh.columns + column]->sight.get();
}

}  // namespace

void test_level_rays(const Mesh& mesh, const SightObstacles* obstacles, Isa isa,
                     std::span<const LevelRay> rays, std::span<std::uint8_t> clear) {
  const TileWalk walk(mesh);
  TileVisit visits[kMaxTileVisits];
  std::size_t count = 0;
  const auto flush = [&] {
    THRONG_KERNEL(isa, meet_triangles)({visits, count}, rays.data(), clear.data());
    count = 0;
  };
  std::fill_n(clear.begin(), rays.size(), 1);
  for (std::uint32_t index = 0; index < rays.size(); ++index) {
    walk.along(flat(rays[index].from), flat(rays[index].to), [&](std::uint32_t column, std::uint32_t row) {
      const SightTile* tile = sight_tile_at(mesh, column, row);
      if (tile == nullptr || clear[index] == 0) return;
      visits[count++] = {tile->nodes.data(), tile->leaves.data(), index};
      if (count == kMaxTileVisits) flush();
    });
  }
  flush();
  if (obstacles != nullptr && obstacles->any())
    THRONG_KERNEL(isa, meet_obstacles)(*obstacles, rays, clear.data());
}

float share_to_level(const Mesh& mesh, Isa isa, const LevelRay& ray) {
  const auto is_clear_to = [&](float share) {
    const LevelRay part = {ray.from, share < 1 ? ray.from + (ray.to - ray.from) * share : ray.to};
    std::uint8_t clear = 0;
    test_level_rays(mesh, nullptr, isa, {&part, 1}, {&clear, 1});
    return clear != 0;
  };
  if (is_clear_to(1)) return 2;
  float share = 0;
  for (int halvings = 1; halvings < 20; ++halvings) {
    const float further = share + 1 / static_cast<float>(1 << halvings);
    if (is_clear_to(further)) share = further;
  }
  return share;
}

}  // namespace throng
