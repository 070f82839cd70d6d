// Distant agents: strides along routes, the places that they take, and their way back into the crowd.
#include "tests/navmesh/fixtures.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

constexpr Vec3 kFarAway{-2000, 0, 0};

void set_distant_tier(World& world, Vec3 point, std::uint32_t every = 8, float beyond = 20) {
  const Tier tier{.beyond = beyond, .move_every = every};
  ASSERT_OK(world.set_tiers({&tier, 1}));
  ASSERT_OK(world.set_points_of_interest({&point, 1}));
}

/// Those who overlap another by more than a fifth, among those for which counts(position) holds.
template <typename Counts>
std::size_t count_overlapping(const World& world, const Counts& counts) {
  const AgentColumns agents = world.columns();
  std::size_t found = 0;
  for (std::size_t a = 0; a < agents.ids.size(); ++a) {
    bool overlaps = false;
    for (std::size_t b = 0; b < agents.ids.size(); ++b) {
      const Vec2 offset{agents.x[a] - agents.x[b], agents.z[a] - agents.z[b]};
      overlaps |= a != b && std::abs(agents.y[a] - agents.y[b]) < 1 &&
                  length(offset) < 0.8F * (agents.radius[a] + agents.radius[b]);
    }
    found += overlaps && counts(Vec3{agents.x[a], agents.y[a], agents.z[a]}) ? 1 : 0;
  }
  return found;
}
std::size_t count_overlapping(const World& world) {
  return count_overlapping(world, [](Vec3) { return true; });
}

class Striding : public ::testing::TestWithParam<std::uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Every, Striding, ::testing::Values(2U, 8U, 32U));

TEST_P(Striding, OneAloneKeepsToTheGroundAndArrivesWhenItWouldInFullDetail) {
  const NavMesh mesh = rough_level();
  NavQuery query = must(NavQuery::create(mesh));
  const std::vector<Vec3> points = random_points(mesh, 40, GetParam());
  for (std::size_t index = 0; index < points.size(); index += 2) {
    SCOPED_TRACE(index);
    const Body body{.speed = index % 4 == 0 ? 1.4F : 3};
    World full = world_on(mesh), distant = world_on(mesh);
    set_distant_tier(distant, kFarAway, GetParam());
    const AgentId twin = add_walker(full, points[index], points[index + 1], body);
    const AgentId agent = add_walker(distant, points[index], points[index + 1], body);
    const Trip expected = walk_out(full, twin, 200), trip = walk_out(distant, agent, 200);
    ASSERT_TRUE(must(distant.agent(agent)).is_distant);
    ASSERT_EQ(status_of(distant, agent), status_of(full, twin));
    // It needs no time to speed up or slow down, and finds out only at its turn that it is there.
    const float period = static_cast<float>(GetParam()) * kTick;
    EXPECT_NEAR(trip.seconds, expected.seconds, 0.7F + 0.03F * expected.seconds + 3 * period);
    EXPECT_LT(length(position_of(distant, agent) - position_of(full, twin)), 0.25F);
    for (const Vec3 at : trip.track) ASSERT_LT(length(must(query.nearest(at)) - at), 0.02F);
  }
}

TEST(Distant, ACrowdStaysApartAndArrives) {
  World world = world_on(town(), 800);
  set_distant_tier(world, kFarAway);
  const std::vector<AgentId> agents = add_roamers(world, 800);
  run_for(world, 3);
  std::size_t overlapping = 0, arrivals = 0;
  for (int second = 0; second < 60; ++second) {
    arrivals += count_of(run_for(world, 1), EventKind::arrived);
    overlapping += count_overlapping(world);
  }
  EXPECT_EQ(world.stats()[Counter::agents_distant], 800U);
  EXPECT_LT(overlapping, 800 * 60 / 200);
  EXPECT_GT(arrivals, 200U);
  run_for(world, 110);
  for (const AgentId agent : agents) {
    const AgentStatus status = status_of(world, agent);
    EXPECT_TRUE(status == AgentStatus::arrived || status == AgentStatus::crowded_out) << name_of(status);
  }
  EXPECT_EQ(count_overlapping(world), 0U);
}

TEST(Distant, AGatheringIsADiscThatComesBackWithNoJumpOrOverlap) {
  constexpr Vec3 kGoal{30, 0, 30};
  World world = world_on(plain(), 500);
  set_distant_tier(world, kFarAway);
  for (const Vec3 start : random_points(plain(), 500)) add_walker(world, {start.x / 3, 0, start.z}, kGoal);
  EXPECT_EQ(count_of(run_for(world, 70), EventKind::arrived), 500U);
  EXPECT_EQ(count_overlapping(world), 0U);
  std::vector<Vec3> places;
  for (const AgentId agent : world.columns().ids) {
    EXPECT_LT(length(places.emplace_back(position_of(world, agent)) - kGoal), 17);
    ASSERT_EQ(must(world.agent(agent)).velocity, Vec3{});
  }

  ASSERT_OK(world.set_points_of_interest({&kGoal, 1}));
  run_for(world, 10, kTick, [&] {
    ASSERT_EQ(world.stats()[Counter::agents_distant], 0U);
    for (const AgentId agent : world.columns().ids) {
      const Vec3 at = position_of(world, agent);
      ASSERT_LT(length(at - std::exchange(places[agent.index], at)), 1.25F * 1.4F * kTick);
    }
  });
  EXPECT_EQ(count_overlapping(world), 0U);
}

TEST(Distant, NobodyJumpsOrOverlapsWithinFullDetailRoundAMovingPlayer) {
  constexpr float kFullDetail = 25;
  World world = world_on(town(), 700);
  const std::vector<AgentId> agents = add_roamers(world, 700);
  run_for(world, 2);
  std::vector<Vec3> places(agents.size());
  std::size_t returns = 0;
  std::vector<bool> was_distant(agents.size());
  for (int tick = 0; tick < 900; ++tick) {
    const Vec3 player{4 * kTick * static_cast<float>(tick), 0, 60};
    const auto is_near = [&](Vec3 at) { return length(at - player) <= kFullDetail; };
    set_distant_tier(world, player, 8, kFullDetail);
    for (const AgentId agent : agents) places[agent.index] = position_of(world, agent);
    ASSERT_OK(world.step(kTick));
    for (const AgentId agent : agents) {
      const AgentState state = must(world.agent(agent));
      returns += was_distant[agent.index] && !state.is_distant ? 1 : 0;
      was_distant[agent.index] = state.is_distant;
      if (!is_near(state.position)) continue;
      ASSERT_FALSE(state.is_distant);
      ASSERT_LT(length(state.position - places[agent.index]), 1.25F * 1.4F * kTick) << tick;
    }
    if (tick % 10 == 0) {
      ASSERT_EQ(count_overlapping(world, is_near), 0U) << tick;
    }
  }
  EXPECT_GT(returns, 200U);
}

TEST(Distant, StreamsPassEachOtherWhereThereIsRoomForOne) {
  const NavMesh mesh = bake_slabs({{0, 0, 10, 10}, {10, 4.5F, 30, 5.5F}, {30, 0, 40, 10}}, {.cell = 0.1F});
  World world = world_on(mesh);
  set_distant_tier(world, kFarAway);
  for (int index = 0; index < 16; ++index) {
    const Vec3 west{2.0F + 2 * (index % 4), 0, 2.0F + 0.5F * (index - index % 4)},
        east = west + Vec3{30, 0, 0};
    add_walker(world, west, east);
    add_walker(world, east, west);
  }
  EXPECT_EQ(count_of(run_for(world, 40), EventKind::arrived), 32U);
}

TEST_P(Striding, AllArriveThroughTheDoorsOfManyRooms) {
  World world = world_on(rooms(), 300);
  set_distant_tier(world, kFarAway, GetParam());
  add_roamers(world, 300);
  EXPECT_EQ(count_of(run_for(world, 150), EventKind::arrived), 300U);
}

TEST_P(Striding, OneGivesUpOnlyAGoalThatSomebodyStandsOn) {
  for (int start = 0; start < 10; ++start) {
    World world = world_on(plain());
    set_distant_tier(world, kFarAway, GetParam());
    for (int place = -3; place <= 3; ++place)
      ASSERT_OK(world.add_agent({.position = {26, 0, 30 + 0.65F * place}}));
    const AgentId first = add_walker(world, {20 + 0.05F * start, 0, 30}, {30, 0, 30});
    const AgentId second = add_walker(world, {50 + 0.05F * start, 0, 30}, {30, 0, 30});
    run_for(world, 30);
    EXPECT_EQ(status_of(world, first), AgentStatus::arrived);
    EXPECT_EQ(status_of(world, second), AgentStatus::crowded_out);
    EXPECT_LT(length(position_of(world, second) - Vec3{30, 0, 30}), 1.5F);
  }
}

TEST(Distant, AgentsDoNotMistakeOnesFarOffOrOnOtherStoreysForNear) {
  constexpr float kWrapsAfter = 40.96F;  // Metres, in an entry of the occupancy grid.
  World world = open_world(512);
  set_distant_tier(world, kFarAway);
  const Vec3 goal{10, 0, 10};
  for (int index = 1; index < 400; ++index)
    ASSERT_OK(world.add_agent({.position = goal + in_rows({}, index, 20, kWrapsAfter)}));
  for (int storey = 1; storey < 9; ++storey)
    ASSERT_OK(world.add_agent({.position = goal + Vec3{0, 2.9F * storey, 0}}));
  const AgentId walker = add_walker(world, {5, 0, 10}, goal);
  run_for(world, 5);
  EXPECT_EQ(status_of(world, walker), AgentStatus::arrived);
}

TEST(Distant, ShortStridesAndChangesOfDetailLoseNoTime) {
  World world = open_world(2);
  set_distant_tier(world, kFarAway, 2);
  const AgentId slow = must(world.add_agent({.body = {.speed = 0.05F}}));
  ASSERT_OK(world.steer(slow, {0.05F, 0, 0}));
  run_for(world, 10, 1.0F / 240);
  EXPECT_NEAR(position_of(world, slow).x, 0.5F, 0.01F);

  set_distant_tier(world, kFarAway);
  const AgentId walker = add_walker(world, {0, 0, 10}, {200, 0, 10});
  for (std::uint32_t change = 0; change < 120; ++change) {
    ASSERT_OK(world.pin_tier(walker, change % 2));
    run_for(world, 15 * kTick);
  }
  EXPECT_NEAR(position_of(world, walker).x, 1.4F * 60, 3);
}

TEST(Distant, AGatheringOfMixedSizesDoesNotOverlap) {
  World world = open_world(200);
  set_distant_tier(world, kFarAway);
  for (int index = 0; index < 200; ++index)
    add_walker(world, in_rows({}, index, 15, 2.5F), {60, 0, 20}, {.radius = index % 10 == 0 ? 0.6F : 0.3F});
  run_for(world, 100);
  EXPECT_EQ(count_overlapping(world), 0U);
}

TEST(Distant, APileSpreadsAndLeavesFixedBodiesWhereTheyAre) {
  World world = open_world(101);
  set_distant_tier(world, kFarAway);
  const AgentId post = must(world.add_agent({.body = {.mover = Mover::immovable}}));
  for (int index = 0; index < 100; ++index) ASSERT_OK(world.add_agent({}));
  run_for(world, 30);
  EXPECT_EQ(count_overlapping(world), 0U);
  EXPECT_EQ(position_of(world, post), Vec3{});
}

TEST(Distant, AgentsSteerFaceAndCrossLinks) {
  const NavMesh mesh = bake_slabs({{0, 0, 20, 20}, {24, 0, 40, 20}});
  World world = world_on(mesh);
  set_distant_tier(world, kFarAway);
  ASSERT_OK(navigation(world)->add_link({.start = {19, 0, 10}, .end = {25, 0, 10}}));
  const AgentId jumper = add_walker(world, {5, 0, 10}, {35, 0, 15});
  const AgentId steered = must(world.add_agent({.position = {2, 0, 2}}));
  ASSERT_OK(world.steer(steered, {1, 0, 0}));
  ASSERT_OK(world.face(steered, {0, 0, -1}));
  std::vector<Event> events = run_for(world, 8);
  const AgentState state = must(world.agent(steered));
  EXPECT_NEAR(state.position.x, 10, 0.3F);
  EXPECT_NEAR(state.velocity.x, 1, 0.02F);
  EXPECT_NEAR(state.facing.z, -1, 0.01F);
  events = run_for(world, 17);
  EXPECT_EQ(count_of(events, EventKind::link_exited), 1U);
  EXPECT_EQ(status_of(world, jumper), AgentStatus::arrived);
  EXPECT_LT(position_of(world, steered).x, 20);
}

TEST(Distant, GiveTheSameBitsEverywhereAndAfterASaveOrARollback) {
  const NavMesh mesh = rough_level();
  const auto start = [&](const WorldDef& def) {
    World world = world_on(mesh, 700, {}, def);
    const std::vector<AgentId> agents = add_roamers(world, 700);
    const Tier tiers[] = {
        {.beyond = 8, .avoid_every = 2}, {.beyond = 12, .move_every = 3}, {.beyond = 25, .move_every = 8}};
    EXPECT_OK(world.set_tiers(tiers));
    const Vec3 player = position_of(world, agents[0]);
    EXPECT_OK(world.set_points_of_interest({&player, 1}));
    for (std::size_t index = 1; index < 100; ++index)
      EXPECT_OK(world.move_to(agents[index * 7], position_of(world, agents[1])));
    EXPECT_OK(world.pin_tier(agents[2], 3));
    run_for(world, 2);
    EXPECT_OK(world.remove_agent(agents[3]));
    return world;
  };
  const auto finish = [](World& world) {
    for (const std::uint32_t index : {10, 20, 30}) {
      const Vec3 player = position_of(world, world.columns().ids[index]);
      EXPECT_OK(world.set_points_of_interest({&player, 1}));
      run_for(world, 1);
    }
    EXPECT_GT(world.stats()[Counter::agents_distant], 100U);
    EXPECT_LT(world.stats()[Counter::agents_distant], 690U);
    return world.state_hash();
  };
  World reference = start({.isa = Isa::scalar});
  const std::vector<std::byte> saved = must(reference.save());
  std::vector<std::byte> image(reference.rollback_size());
  ASSERT_OK(reference.take_rollback(image));
  const std::uint64_t hash = finish(reference);
  ASSERT_OK(reference.restore_rollback(image));
  EXPECT_EQ(finish(reference), hash);
  ShuffledScheduler scheduler(3);
  for (const Isa isa : supported_isas()) {
    World world = start({.isa = isa, .scheduler = &scheduler});
    EXPECT_EQ(finish(world), hash) << name_of(isa);
    ASSERT_OK(world.load(saved));
    EXPECT_EQ(finish(world), hash) << name_of(isa);
  }

  // With other buckets they take their places again, and without tiers they all come back.
  World larger = world_on(mesh, 3000);
  ASSERT_OK(larger.load(saved));
  finish(larger);
  ASSERT_OK(larger.set_tiers({}));
  run_for(larger, kTick);
  EXPECT_EQ(larger.stats()[Counter::agents_distant], 0U);
}

TEST(Distant, AgentsSenseAtTheirTiersRateAndWithinAnIntervalWhenTheyAreBack) {
  World world = open_world(600);
  const Tier tier{.beyond = 20, .think_every = 8, .sense_every = 4, .move_every = 8};
  ASSERT_OK(world.set_tiers({&tier, 1}));
  const SenseProfileId senses = must(world.senses().add_profile({}));
  for (int index = 0; index < 600; ++index)
    ASSERT_OK(world.add_agent(
        {.position = {0, 0, 0.01F * static_cast<float>(index)}, .body = {.avoids = 0}, .senses = senses}));
  const auto turns_in = [&](float seconds, Vec3 player) {
    EXPECT_OK(world.set_points_of_interest({&player, 1}));
    double turns = 0;
    run_for(world, seconds, kTick, [&] { turns += world.stats()[Counter::agents_sensed]; });
    return turns;
  };
  const double full = turns_in(16, {});
  EXPECT_NEAR(turns_in(16, kFarAway), full / 4, full / 40);
  EXPECT_GE(turns_in(0.25F, {}), 600);
}

}  // namespace
}  // namespace throng::test
