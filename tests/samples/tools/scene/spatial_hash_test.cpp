#include "scene/spatial_hash.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/math.hpp"
#include "base/random.hpp"

namespace throng::samples {
namespace {

TEST(SpatialHash, FindsEveryOverlapAndAGiantDoesNotWidenTheSearch) {
  constexpr std::uint32_t kCount = 2000;
  Random random(1);
  SpatialHash grid(kCount);
  std::vector<std::pair<Vec2, float>> discs;
  std::size_t visits = 0;
  for (std::uint32_t index = 0; index < kCount; ++index) {
    const Vec2 at{random.uniform(-40, 40), random.uniform(-40, 40)};
    const float radius = index % 1000 == 7 ? 25 : random.uniform(0.1F, 0.7F);
    std::set<std::uint32_t> found;
    grid.for_each_near(at.x, at.z, radius, [&](std::uint32_t other) {
      found.insert(other);
      ++visits;
    });
    for (std::uint32_t other = 0; other < index; ++other)
      ASSERT_TRUE(found.contains(other) || length(discs[other].first - at) >= discs[other].second + radius);
    grid.add(index, at.x, at.z, radius);
    discs.emplace_back(at, radius);
  }
  EXPECT_LT(visits, 20 * kCount);
}

}  // namespace
}  // namespace throng::samples
