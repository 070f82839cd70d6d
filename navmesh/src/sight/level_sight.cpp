#include "sight/level_sight.hpp"

#include <utility>

#include "sight/ray_kernels.hpp"
#include "sight/sight_obstacles.hpp"
#include "sight/tile_walk.hpp"

namespace throng {
namespace {

/// Gathers rays with the tiles that they pass over, and tests them a batch at a time.
class TileVisitor {
 public:
  TileVisitor(const Mesh& mesh, Isa isa, const LevelRay* rays, std::uint8_t* clear)
      : mesh_(mesh), isa_(isa), rays_(rays), clear_(clear) {}

  void visit_all(std::uint32_t ray_count) {
    const TileWalk walk(mesh_);
    const std::uint32_t columns = mesh_.columns;
    std::size_t count = 0;
    for (std::uint32_t ray = 0; ray < ray_count; ++ray) {
      const auto& [from, to] = rays_[ray];
      const TileWalk::Run across = walk.columns(from.x, to.x), down = walk.rows(from.z, to.z);
      const std::uint32_t right = across.last - across.first, below = down.last - down.first;
      const auto add = [&](std::uint32_t tile, std::uint32_t wanted) {
        waiting_[count] = {tile, ray};
        count += wanted;
      };
      if ((right | below) <= 1) {  // Most rays, and with no branch on which borders they cross.
        const std::uint32_t first = down.first * columns + across.first;
        add(first, 1);
        add(first + 1, right);
        add(first + columns, below);
        add(first + columns + 1, right & below);
      } else {
        walk.along(flat(from), flat(to), [&](std::uint32_t column, std::uint32_t row) {
          add(row * columns + column, clear_[ray]);
          if (count == kMaxTileVisits) flush(std::exchange(count, 0));
        });
      }
      if (count + 4 > kMaxTileVisits) flush(std::exchange(count, 0));
    }
    flush(count);
  }

 private:
  struct Waiting {
    std::uint32_t tile, ray;
  };

  void flush(std::size_t waiting) {
    TileVisit visits[kMaxTileVisits];
    std::size_t count = 0;
    for (const auto [tile, ray] : std::span(waiting_, waiting)) {
      // Null where nothing blocks sight, and where the tile is not loaded.
      if (const SightTile* sight = mesh_.tiles[tile]->sight.get())
        visits[count++] = {sight->nodes.data(), sight->leaves.data(), ray};
    }
    THRONG_KERNEL(isa_, meet_triangles)({visits, count}, rays_, clear_);
  }

  const Mesh& mesh_;
  Isa isa_;
  const LevelRay* rays_;
  std::uint8_t* clear_;
  Waiting waiting_[kMaxTileVisits];
};

}  // namespace

void test_level_rays(const Mesh& mesh, const SightObstacles* obstacles, Isa isa,
                     std::span<const LevelRay> rays, std::span<std::uint8_t> clear) {
  std::fill_n(clear.begin(), rays.size(), 1);
  TileVisitor(mesh, isa, rays.data(), clear.data()).visit_all(static_cast<std::uint32_t>(rays.size()));
  if (obstacles == nullptr || !obstacles->any()) return;
  for (std::size_t first = 0; first < rays.size(); first += kMaxTileVisits) {
    const std::size_t count = std::min<std::size_t>(kMaxTileVisits, rays.size() - first);
    THRONG_KERNEL(isa, meet_obstacles)(*obstacles, rays.subspan(first, count), &clear[first]);
  }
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
