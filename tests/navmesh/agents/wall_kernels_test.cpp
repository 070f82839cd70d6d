#include "agents/wall_kernels.hpp"

#include <algorithm>
#include <bit>

#include "base/random.hpp"
#include "query/surface.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

TEST(WallShortlist, HoldsTheNearestWallsThatFaceThePoint) {
  Random random(11);
  for (std::uint32_t round = 0; round < 300; ++round) {
    std::vector<Wall> walls(round % 30);
    std::vector<float> facing;
    float nearest_other = 1e30F;
    for (Wall& wall : walls) {
      do {  // Not edge on, where there is a tolerance.
        wall.from = {random.uniform(-3, 3), random.uniform(-3, 3)};
        wall.to = wall.from + direction_of(random.uniform(-kPi, kPi));
      } while (std::abs(cross(wall.from, wall.to)) < 0.02F);
      const float squared = distance_squared(closest_on_segment(wall.from, wall.to, {}), {});
      if (cross(wall.from, wall.to) < 0) {
        facing.push_back(squared);
      } else {
        nearest_other = std::min(nearest_other, squared);
      }
    }
    std::ranges::sort(facing);
    if (facing.size() > WallShortlist::kSize)
      nearest_other = std::min(nearest_other, facing[WallShortlist::kSize]);

    for (const Isa isa : supported_isas()) {
      // In two parts, as when a filter adds walls.
      WallShortlist list;
      const auto count = static_cast<std::uint32_t>(walls.size()), half = count / 2;
      THRONG_KERNEL(isa, shortlist_walls)(walls.data(), half, 0, {}, list);
      THRONG_KERNEL(isa, shortlist_walls)(walls.data() + half, count - half, half, {}, list);
      const auto expect_key = [&](std::int32_t key, float squared) {
        if (squared == 1e30F) {
          EXPECT_EQ(key, WallShortlist::kNoKey);
        } else {
          EXPECT_NEAR(std::bit_cast<float>(key), squared, squared * 0.002F) << name_of(isa) << ", " << round;
        }
      };
      for (std::uint32_t rank = 0; rank < WallShortlist::kSize; ++rank)
        expect_key(list.keys[rank], rank < facing.size() ? facing[rank] : 1e30F);
      expect_key(list.nearest_other, nearest_other);
    }
  }
}

}  // namespace
}  // namespace throng::test
