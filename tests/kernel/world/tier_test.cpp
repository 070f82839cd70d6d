// Level of detail: who is in which tier, and what skipping avoidance does to a crowd.
#include "tests/support/schedulers.hpp"
#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

std::uint32_t tier_of(const World& world, AgentId agent) { return must(world.agent(agent)).tier; }

void set_one_tier(World& world, const Tier& tier, Vec3 point) {
  ASSERT_OK(world.set_tiers({&tier, 1}));
  ASSERT_OK(world.set_points_of_interest({&point, 1}));
}

TEST(Tiers, FollowTheNearestPointOfInterestAsBruteForceDoes) {
  World world = open_world(700);
  add_mixed_crowd(world, 700, 3);
  const Tier tiers[] = {{.beyond = 3}, {.beyond = 7}, {.beyond = 12}, {}};
  ASSERT_OK(world.set_tiers(tiers));
  Random random(5);
  std::array<int, 5> seen{};
  for (std::size_t count = 0; count < 6; ++count) {
    std::vector<Vec3> points(count);
    for (Vec3& point : points)
      point = {random.uniform(-20, 20), random.uniform(0, 2), random.uniform(-20, 20)};
    ASSERT_OK(world.set_points_of_interest(points));
    std::vector<std::uint32_t> expected;
    for (const AgentId agent : world.columns().ids) {
      float nearest = points.empty() ? 0 : kUnlimited;
      for (const Vec3 point : points) nearest = std::min(nearest, length(position_of(world, agent) - point));
      expected.push_back(
          std::ranges::count_if(tiers, [&](const Tier& tier) { return nearest > tier.beyond; }));
      ++seen[expected.back()];
    }
    ASSERT_OK(world.step(kTick));
    for (const AgentId agent : world.columns().ids) ASSERT_EQ(tier_of(world, agent), expected[agent.index]);
  }
  EXPECT_EQ(std::ranges::count(seen, 0), 1);
  EXPECT_EQ(seen[4], 0);
}

TEST(Tiers, APinOutranksDistanceAndEndsWithItsAgent) {
  World world = open_world();
  const AgentId far = must(world.add_agent({.position = {50, 0, 0}}));
  const AgentId near = must(world.add_agent({}));
  const Tier tiers[] = {{.beyond = 10}, {}};
  const Vec3 camera;
  ASSERT_OK(world.set_tiers(tiers));
  ASSERT_OK(world.set_points_of_interest({&camera, 1}));
  ASSERT_OK(world.pin_tier(far, 0));
  ASSERT_OK(world.pin_tier(near, 2));
  run_for(world, kTick);
  EXPECT_EQ(tier_of(world, far), 0U);
  EXPECT_EQ(tier_of(world, near), 2U);

  ASSERT_OK(world.set_tiers({tiers, 1}));
  ASSERT_OK(world.pin_tier(far, kTierByDistance));
  run_for(world, kTick);
  EXPECT_EQ(tier_of(world, far), 1U);
  EXPECT_EQ(tier_of(world, near), 1U);

  ASSERT_OK(world.remove_agent(near));
  const AgentId heir = must(world.add_agent({}));
  run_for(world, kTick);
  EXPECT_EQ(tier_of(world, heir), 0U);
  ASSERT_OK(world.set_tiers({}));
  EXPECT_EQ(tier_of(world, far), 0U);
}

TEST(Tiers, BadSettingsAreNamedAndChangeNothing) {
  World world = open_world();
  const AgentId agent = must(world.add_agent({}));
  set_one_tier(world, {.beyond = 5, .think_every = 2}, {});
  const std::uint64_t hash = world.state_hash();
  const auto refuses = [&](const std::vector<Tier>& tiers, const char* words) {
    return fails(world.set_tiers(tiers), StatusCode::invalid_argument, words);
  };
  EXPECT_TRUE(refuses({{.think_every = 0}}, "think_every"));
  EXPECT_TRUE(refuses({{.sense_every = 33}}, "sense_every"));
  EXPECT_TRUE(refuses({{.beyond = 1}, {.avoid_every = 0}}, "avoid_every"));
  EXPECT_TRUE(refuses({{.move_every = 33}}, "move_every"));
  EXPECT_TRUE(refuses({{.beyond = std::nanf("")}}, "beyond"));
  EXPECT_TRUE(refuses({{.beyond = 9}, {.beyond = 4}}, "must rise"));
  EXPECT_TRUE(fails(world.set_tiers(std::vector<Tier>(kMaxTiers + 1)), StatusCode::capacity, "kMaxTiers"));
  EXPECT_TRUE(fails(world.set_points_of_interest(std::vector<Vec3>(65)), StatusCode::capacity));
  EXPECT_TRUE(fails(world.set_points_of_interest(std::vector<Vec3>{{}, {kUnlimited, 0, 0}}),
                    StatusCode::invalid_argument, "not finite"));
  EXPECT_TRUE(fails(world.pin_tier(agent, 2), StatusCode::invalid_argument, "no tier 2"));
  EXPECT_TRUE(fails(world.pin_tier({}, 1), StatusCode::stale_handle));
  EXPECT_EQ(world.state_hash(), hash);
}

struct Crossing {
  std::size_t arrivals = 0;
  double coasting_share = 0;
  float least_gap = kUnlimited;
};

/// Two blocks of walkers change places, head on.
Crossing cross_with(std::uint32_t avoid_every) {
  World world = open_world(128);
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column) {
      const Vec3 start{3.0F * column + 4, 0, 3.0F * row + 1};
      add_walker(world, start, start - Vec3{30, 0, 0});
      add_walker(world, start - Vec3{30, 0, 0}, start);
    }
  }
  set_one_tier(world, {.beyond = 1, .avoid_every = avoid_every}, {0, 0, -500});
  Crossing crossing;
  const AgentColumns agents = world.columns();
  const auto watch = [&] {
    if (world.tick() <= 600)
      crossing.coasting_share += world.stats()[Counter::agents_coasting] / (128.0 * 600);
    for (std::size_t a = 0; a < 128; ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        crossing.least_gap =
            std::min(crossing.least_gap, length(Vec2{agents.x[a] - agents.x[b], agents.z[a] - agents.z[b]}));
      }
    }
  };
  crossing.arrivals = count_of(run_for(world, 28, kTick, watch), EventKind::arrived);
  return crossing;
}

TEST(Tiers, CoastingWalkersStillPassEachOtherAndArrive) {
  EXPECT_EQ(cross_with(1).coasting_share, 0);
  const Crossing slow = cross_with(4);
  EXPECT_GT(slow.coasting_share, 0.6);
  EXPECT_LE(slow.coasting_share, 0.75);
  EXPECT_EQ(slow.arrivals, 128U);
  EXPECT_GT(slow.least_gap, 0.6F * 0.8F);
}

World tiered_crowd(Isa isa, Scheduler* scheduler) {
  World world = must(World::create({.max_agents = 1200, .isa = isa, .scheduler = scheduler}));
  add_mixed_crowd(world, 600, 9);
  for (int index = 0; index < 600; ++index) {
    const Vec3 start{30.0F + 2.5F * (index % 25), 0, 0.1F * index};
    const AgentId agent = must(world.add_agent({.position = start}));
    if (index <= 200) continue;
    EXPECT_OK(world.move_to(agent, {start.z + 30, 0, start.x}));
  }
  EXPECT_OK(world.remove_agent(world.columns().ids[9]));
  set_one_tier(world, {.beyond = 10, .avoid_every = 3}, {});
  return world;
}

TEST(Tiers, GiveTheSameBitsEverywhereAndAfterASave) {
  World reference = tiered_crowd(Isa::scalar, nullptr);
  run_for(reference, 1);
  const std::vector<std::byte> saved = must(reference.save());
  run_for(reference, 1);
  EXPECT_GT(reference.stats()[Counter::agents_coasting] + reference.stats()[Counter::agents_asleep], 0U);
  ShuffledScheduler scheduler(3);
  for (const Isa isa : supported_isas()) {
    World unbroken = tiered_crowd(isa, &scheduler);
    run_for(unbroken, 2);
    EXPECT_EQ(unbroken.state_hash(), reference.state_hash()) << name_of(isa);
    World resumed = must(World::create({.max_agents = 1200, .isa = isa}));
    ASSERT_OK(resumed.load(saved));
    run_for(resumed, 1);
    EXPECT_EQ(resumed.state_hash(), reference.state_hash()) << name_of(isa);
  }
}

}  // namespace
}  // namespace throng::test
