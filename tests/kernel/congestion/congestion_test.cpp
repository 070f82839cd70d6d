// The congestion map against a plain dense grid.
#include <optional>

#include "base/random.hpp"
#include "congestion/congestion_map.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

constexpr float kRadius = 0.25F, kHeight = 2;  // So cells are a metre across.
constexpr float kKept = CongestionCell::kKept / 256.0F;

/// Some are larger than a cell, and some are between two storeys.
std::vector<CongestionSource> random_sources(Random& random, int count) {
  std::vector<CongestionSource> sources;
  sources.reserve(count);
  for (int index = 0; index < count; ++index) {
    sources.push_back({index % 3 == 0 ? CongestionLayer::standing : CongestionLayer::everyone,
                       {random.uniform(-6, 6), random.uniform(-1, 1), random.uniform(-6, 6)},
                       index % 7 == 0 ? random.uniform(0.5F, 2) : kRadius,
                       direction_of(random.uniform(-kPi, kPi)),
                       random.uniform(0.2F, 1)});
  }
  return sources;
}

/// What a source adds to the density of the cell whose middle this is.
float share_of(const CongestionSource& source, Vec3 middle) {
  const float area = kPi * source.radius * source.radius, half = std::max(std::sqrt(area), 1.0F) / 2;
  const auto covered = [&](float apart) { return std::clamp(half + 0.5F - std::abs(apart), 0.0F, 1.0F); };
  if (std::abs(source.position.y - middle.y) > kHeight * (0.5F + 1.0F / 3)) return 0;
  return std::min(area, 1.0F) * source.weight * (1 - kKept) * covered(source.position.x - middle.x) *
         covered(source.position.z - middle.z);
}

TEST(CongestionMap, HoldsTheFadingSumOfItsBodies) {
  for (const Isa isa : supported_isas()) {
    Arena arena(default_allocator());
    CongestionMap map(arena, 50000);
    map.fit(50000, kRadius, kHeight);
    Random random(3);
    const std::vector<CongestionSource> older = random_sources(random, 75),
                                        newer = random_sources(random, 41);
    map.add(isa, older);
    map.fade(isa);
    map.add(isa, newer);

    float greatest = 0;
    for (int cell = 0; cell < 2 * 3 * 20 * 20; ++cell) {
      const CongestionLayer layer = cell % 2 == 0 ? CongestionLayer::everyone : CongestionLayer::standing;
      const int storey = cell / 2 % 3 - 1, x = cell / 6 % 20 - 10, z = cell / 120 - 10;
      const Vec3 middle{static_cast<float>(x) + 0.5F, static_cast<float>(storey) * kHeight,
                        static_cast<float>(z) + 0.5F};
      CongestionMap::Sample sum{};
      for (const auto& [sources, kept] : {std::pair{&older, kKept}, {&newer, 1.0F}}) {
        for (const CongestionSource& source : *sources) {
          const float density = source.layer == layer ? share_of(source, middle) * kept : 0;
          sum = {sum.density + density, sum.flow + source.heading * density};
        }
      }
      const CongestionMap::Sample held = map.at(middle, layer);
      ASSERT_NEAR(held.density, sum.density, 0.005F) << name_of(isa) << ", cell " << cell;
      ASSERT_LT(length(held.flow - sum.flow), 0.005F) << name_of(isa) << ", cell " << cell;
      greatest = std::max(greatest, sum.density);
    }
    EXPECT_GT(greatest, 0.2F);
  }
}

TEST(CongestionMap, SumsTheStreamsOverACrossSection) {
  Arena arena(default_allocator());
  CongestionMap map(arena, 50000);
  map.fit(50000, kRadius, kHeight);
  Random random(4);
  map.add(Isa::scalar, random_sources(random, 600));
  const auto random_line = [&] {
    const float metres = random.uniform(0, 12);
    return CrossSection{direction_of(random.uniform(-kPi, kPi)) * metres,
                        direction_of(random.uniform(-kPi, kPi)), metres};
  };
  float greatest = 0;
  for (int round = 0; round < 100; ++round) {
    const Vec3 from{random.uniform(-6, 6), 0, random.uniform(-6, 6)};
    const CrossSection lines[] = {random_line(), random_line()};
    for (const Isa isa : supported_isas()) {
      Streams streams[2];
      THRONG_KERNEL(isa, integrate_streams)(map.grid(), from, lines, streams);
      for (const int index : {0, 1}) {
        const auto& [offset, heading, metres] = lines[index];
        Streams sum{};
        for (int sample = 0; sample < 8; ++sample) {
          const Vec2 at = flat(from) + offset * ((static_cast<float>(sample) + 0.5F) / 8);
          const float flow = dot(map.at({at.x, 0, at.z}).flow, heading) * metres / 8;
          (flow > 0 ? sum.with : sum.against) += std::abs(flow);
        }
        ASSERT_NEAR(streams[index].with, sum.with, 0.015F) << name_of(isa);
        ASSERT_NEAR(streams[index].against, sum.against, 0.015F) << name_of(isa);
        greatest = std::max(greatest, std::min(sum.with, sum.against));
      }
    }
  }
  EXPECT_GT(greatest, 0.1F);
}

TEST(CongestionMap, HasTheSameBitsOnEveryInstructionSetWhenCellsShareBucketsAndThenEmpties) {
  std::optional<std::uint64_t> first_hash;
  for (const Isa isa : supported_isas()) {
    Arena arena(default_allocator());
    CongestionMap map(arena, 100);
    map.fit(100, kRadius, kHeight);
    Random random(5);
    std::vector<CongestionSource> sources = random_sources(random, 5000);
    // Half are spread over many times its buckets, and the rest fill their cells to the brim.
    for (CongestionSource& source : std::span(sources).first(2500)) source.position = source.position * 20;
    for (CongestionSource& source : std::span(sources).last(2500)) source.weight = 8;
    map.add(isa, sources);
    map.fade(isa);
    Writer hasher;
    map.save(hasher);
    EXPECT_EQ(hasher.hash(), first_hash.value_or(hasher.hash())) << name_of(isa);
    first_hash = hasher.hash();

    EXPECT_GT(map.at({}).density, 10);
    for (int period = 0; period < 60; ++period) map.fade(isa);
    for (const CongestionSource& source : sources) {
      const CongestionMap::Sample left = map.at(source.position, source.layer);
      ASSERT_TRUE(left.density == 0 && left.flow == Vec2{}) << name_of(isa);
    }
  }
}

}  // namespace
}  // namespace throng::test
