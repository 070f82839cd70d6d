// The SIMD searches against brute force, on every instruction set.

#include "base/random.hpp"
#include "tests/kernel/perception/stage.hpp"

namespace throng::test {
namespace {

/// Spread evenly, in clumps with strays kilometres away, or on a lattice full of ties.
Vec3 random_position(Random& random, int layout) {
  if (layout == 0) return {random.uniform(-60, 60), random.uniform(0, 6), random.uniform(-60, 60)};
  if (layout == 2) return {static_cast<float>(random.below(25)), 0, static_cast<float>(random.below(25))};
  const float spread = random.below(20) == 0 ? 9000 : 12;
  return {20000 + 70.0F * static_cast<float>(random.below(3)) + random.uniform(-spread, spread), 0,
          random.uniform(-spread, spread)};
}

void populate(World& world, Random& random, int layout, int count, SenseProfileId senses) {
  std::vector<AgentId> added;
  for (int i = 0; i < count; ++i) {
    const Vec2 facing = direction_of(random.uniform(-kPi, kPi));
    added.push_back(must(world.add_agent({.position = random_position(random, layout),
                                          .facing = {facing.x, 0, facing.z},
                                          .body = {.mover = Mover::host},
                                          .faction = static_cast<std::uint8_t>(random.below(4) * 31 / 3),
                                          .senses = senses})));
  }
  for (std::size_t i = 3; i < added.size(); i += 7) ASSERT_OK(world.remove_agent(added[i]));
}

/// Nearest first. `doubtful` is set if one lies so near the cone's edge that rounding decides.
std::vector<AgentId> brute_force(const World& world, const AgentQuery& query, bool& doubtful) {
  const AgentColumns agents = world.columns();
  std::vector<std::pair<float, std::uint32_t>> matches;
  doubtful = false;
  for (std::uint32_t slot = 0; slot < agents.ids.size(); ++slot) {
    if (!agents.ids[slot] || agents.ids[slot] == query.except) continue;
    const Vec3 offset = Vec3{agents.x[slot], agents.y[slot], agents.z[slot]} - query.position;
    const float squared = dot(flat(offset), flat(offset)) + offset.y * offset.y;
    if ((query.factions >> agents.faction[slot] & 1) == 0 || squared > query.radius * query.radius ||
        std::abs(offset.y) > query.max_height_difference) {
      continue;
    }
    const Vec2 ahead = flat(query.direction);
    const float angle =
        flat(offset) == Vec2{} ? 0 : std::atan2(cross(ahead, flat(offset)), dot(ahead, flat(offset)));
    const float outside = std::abs(angle) * 180 / kPi - query.cone_degrees / 2;
    doubtful |= query.cone_degrees < 360 && std::abs(outside) < 0.05F;
    if (outside <= 0 || query.cone_degrees == 360) matches.emplace_back(squared, slot);
  }
  std::sort(matches.begin(), matches.end());
  std::vector<AgentId> ids;
  ids.reserve(matches.size());
  for (const auto& match : matches) ids.push_back(agents.ids[match.second]);
  return ids;
}

AgentQuery random_query(const World& world, Random& random, int layout) {
  const float radii[] = {0, 3, 15, 40, kUnlimited};
  const Vec2 direction = direction_of(random.uniform(-kPi, kPi)) * 3;
  const std::span<const AgentId> ids = world.columns().ids;
  return {.position = random_position(random, layout),
          .radius = radii[random.below(5)],
          .direction = {direction.x, 1, direction.z},
          .cone_degrees = random.below(3) == 0 ? 360 : random.uniform(10, 350),
          .max_height_difference = random.below(2) == 0 ? kUnlimited : 2,
          .factions = random.below(2) == 0 ? kAllFactions : static_cast<std::uint32_t>(random.bits()),
          .except = ids[random.below(static_cast<std::uint32_t>(ids.size()))]};
}

std::vector<AgentId> by_slot(std::vector<AgentId> ids) {
  std::sort(ids.begin(), ids.end(), [](AgentId a, AgentId b) { return a.index < b.index; });
  return ids;
}

void check_queries(World& world, const std::vector<AgentQuery>& queries, std::size_t nearest, int& compared) {
  const std::size_t room = world.agent_count();
  std::vector<AgentId> all(queries.size() * room), near(queries.size() * nearest);
  std::vector<std::uint32_t> all_counts(queries.size()), near_counts(queries.size());
  ASSERT_OK(world.senses().find_all(queries, all, all_counts));
  ASSERT_OK(world.senses().find_nearest(queries, near, near_counts));
  for (std::size_t i = 0; i < queries.size(); ++i) {
    bool doubtful = false;
    std::vector<AgentId> expected = brute_force(world, queries[i], doubtful);
    if (doubtful) continue;
    compared += expected.empty() ? 0 : 1;
    ASSERT_EQ(by_slot({&all[i * room], &all[i * room] + all_counts[i]}), by_slot(expected)) << i;
    expected.resize(std::min(expected.size(), nearest));
    ASSERT_EQ(std::vector(&near[i * nearest], &near[i * nearest] + near_counts[i]), expected) << i;
  }
}

TEST(Queries, AgreeWithBruteForce) {
  for (const Isa isa : supported_isas()) {
    int compared = 0;
    for (int round = 0; round < 18; ++round) {
      SCOPED_TRACE(::testing::Message() << name_of(isa) << " round " << round);
      Random random(round);
      const int layout = round % 3;
      World world = must(World::create({.isa = isa}));
      populate(world, random, layout, round < 3 ? 20 : 900, SenseProfileId::none);
      std::vector<AgentQuery> queries(round % 4 == 0 ? 10 : 100);
      for (AgentQuery& query : queries) {
        query = random_query(world, random, layout);
        if (round % 2 == 1) query.radius = std::min(query.radius, 3.0F);
      }
      check_queries(world, queries, 1 + random.below(kMaxNearest), compared);
    }
    EXPECT_GT(compared, 400);
  }
}

TEST(Queries, CountWhatDoesNotFitAndRefuseBadInput) {
  Stage stage;
  Senses& senses = stage.world.senses();
  AgentQuery queries[2];
  AgentId found[4];
  std::uint32_t counts[2] = {9, 9};
  ASSERT_OK(senses.find_nearest(queries, found, counts));
  EXPECT_EQ(counts[0], 0U);
  for (int i = 0; i < 5; ++i) stage.target({static_cast<float>(i), 0, 0});
  ASSERT_OK(senses.find_all(queries, found, counts));
  EXPECT_EQ(counts[1], 5U);
  ASSERT_OK(senses.find_all(queries, {}, counts));
  EXPECT_TRUE(fails(senses.find_nearest(queries, {}, counts), StatusCode::invalid_argument, "places"));
  EXPECT_TRUE(fails(senses.find_all(queries, found, {}), StatusCode::invalid_argument, "counts"));
  queries[1] = {.radius = -1};
  EXPECT_TRUE(
      fails(senses.find_all(queries, found, counts), StatusCode::invalid_argument, "query 1: radius"));
  queries[1] = {.direction = {0, 1, 0}, .cone_degrees = 90};
  EXPECT_TRUE(fails(senses.find_all(queries, found, counts), StatusCode::invalid_argument, "direction"));
}

TEST(Sight, AgreesWithBruteForce) {
  for (const Isa isa : supported_isas()) {
    int seen = 0;
    for (int round = 0; round < 6; ++round) {
      Random random(round);
      Stage stage({.isa = isa});
      const SenseProfile profile = {.factions = 1U << (round < 3 ? 31 : 0),
                                    .sight_range = random.uniform(5, 40),
                                    .cone_degrees = random.uniform(30, 300),
                                    .max_height_difference = 3};
      populate(stage.world, random, round % 3, 900, stage.profile(profile));
      stage.turn();
      for (const AgentId id : stage.world.columns().ids) {
        if (!id) continue;
        const AgentState agent = must(stage.world.agent(id));
        bool doubtful = false;
        auto expected = brute_force(stage.world,
                                    {agent.position, profile.sight_range, agent.facing, profile.cone_degrees,
                                     3, profile.factions, id},
                                    doubtful);
        if (doubtful) continue;
        expected.resize(std::min<std::size_t>(expected.size(), 4));
        std::vector<AgentId> known;
        for (const KnownThing& thing : stage.known(id)) known.push_back(thing.source);
        ASSERT_EQ(known, expected) << name_of(isa) << " round " << round << " agent " << id.index;
        seen += static_cast<int>(known.size());
      }
    }
    EXPECT_GT(seen, 8000);
  }
}

TEST(Sight, SamplesAPileAndSaysSo) {
  Stage stage({.max_agents = 3000});
  const SenseProfileId profile = stage.profile({});
  for (int i = 0; i < 3000; ++i) stage.watcher(profile);
  stage.turn();
  EXPECT_EQ(stage.known(stage.world.columns().ids[2999]).size(), 4U);
  EXPECT_GE(stage.world.stats()[Counter::neighbors_sampled], stage.world.stats()[Counter::agents_sensed]);
}

}  // namespace
}  // namespace throng::test
