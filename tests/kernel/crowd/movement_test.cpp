// What each setting and order does to movement, in open space.
#include <algorithm>

#include "tests/support/worlds.hpp"

namespace throng::test {
namespace {

/// The least distance between two agents over a run, and how far each strayed from z = 0.
struct Encounter {
  float closest = 1e9F;
  float swerve[2] = {};
};

Encounter walk_head_on(const Body& first, const Body& second, float second_height = 0) {
  World world = open_world();
  const AgentId agents[2] = {add_walker(world, {-6, 0, 0}, {6, 0, 0}, first),
                             add_walker(world, {6, second_height, 0}, {-6, second_height, 0}, second)};
  Encounter encounter;
  const auto events = run_for(world, 14, kTick, [&] {
    encounter.closest = std::min(encounter.closest,
                                 flat_distance(position_of(world, agents[0]), position_of(world, agents[1])));
    for (int index = 0; index < 2; ++index) {
      encounter.swerve[index] =
          std::max(encounter.swerve[index], std::abs(position_of(world, agents[index]).z));
    }
  });
  EXPECT_EQ(count_of(events, EventKind::arrived), 2U);
  return encounter;
}

TEST(Movement, KeepsToItsSpeedAndAccelerationAndStopsAtItsGoal) {
  World world = open_world();
  const AgentId agent = add_walker(world, {}, {20, 0, 0}, {.speed = 4, .acceleration = 2});
  Vec3 last;
  float top = 0;
  const auto events = run_for(world, 12, kTick, [&] {
    const Vec3 velocity = must(world.agent(agent)).velocity;
    EXPECT_LE(length(velocity - last), 2 * kTick * 1.01F);
    top = std::max(top, length(velocity));
    last = velocity;
  });
  EXPECT_NEAR(top, 4, 1e-3);
  ASSERT_EQ(events.size(), 1U);
  EXPECT_EQ(events[0].detail, static_cast<std::uint32_t>(AgentStatus::arrived));
  EXPECT_NEAR(position_of(world, agent).x, 20, 0.1);
  EXPECT_EQ(last, Vec3{});
}

TEST(Movement, StopsAtItsStoppingDistance) {
  for (const float distance : {0.0F, 2.0F}) {
    World world = open_world();
    const AgentId agent = add_walker(world, {}, {8, 0, 0}, {.stopping_distance = distance});
    EXPECT_EQ(count_of(run_for(world, 8), EventKind::arrived), 1U);
    EXPECT_NEAR(position_of(world, agent).x, 8 - distance, 0.1);
  }
}

TEST(Movement, FacingTurnsNoFasterThanItsRateAndCanBeHeld) {
  World world = open_world();
  const AgentId agent = add_walker(world, {}, {0, 0, -50}, {.turn_rate = 2});
  Vec3 last = {0, 0, 1};
  run_for(world, 3, kTick, [&] {
    const Vec3 facing = must(world.agent(agent)).facing;
    EXPECT_NEAR(length(facing), 1, 1e-5);
    EXPECT_LE(length(facing - last), 2 * kTick * 1.001F);
    last = facing;
  });
  EXPECT_NEAR(last.z, -1, 1e-3);
  ASSERT_OK(world.face(agent, {3, 0, 0}));
  run_for(world, 1);
  EXPECT_NEAR(must(world.agent(agent)).facing.x, 1, 1e-4);
  EXPECT_NEAR(must(world.agent(agent)).velocity.z, -1.4, 1e-3);
}

TEST(Movement, TheLowerPriorityGivesWayMore) {
  const Encounter equal = walk_head_on({}, {});
  EXPECT_GT(equal.closest, 0.57F);
  EXPECT_NEAR(equal.swerve[0], equal.swerve[1], 0.01);
  const Encounter unequal = walk_head_on({.priority = 20}, {});
  EXPECT_GT(unequal.closest, 0.57F);
  EXPECT_LT(unequal.swerve[0] * 3, unequal.swerve[1]);
}

TEST(Movement, LayersChooseWhoAvoidsWhom) {
  const Encounter ghosts = walk_head_on({.layers = 1, .avoids = 1}, {.layers = 2, .avoids = 2});
  EXPECT_EQ(ghosts.swerve[0] + ghosts.swerve[1], 0);
  const Encounter one_sided = walk_head_on({.avoids = 0}, {});
  EXPECT_EQ(one_sided.swerve[0], 0);
  EXPECT_GT(one_sided.closest, 0.57F);
}

TEST(Movement, OnlyThoseWhoseHeightsOverlapAvoidEachOther) {
  EXPECT_EQ(walk_head_on({}, {}, 1.9F).swerve[0], 0);
  EXPECT_GT(walk_head_on({}, {}, 1.2F).closest, 0.57F);
  EXPECT_GT(walk_head_on({.height = 4}, {}, 3).closest, 0.57F);
}

TEST(Movement, AGiantAndASmallAgentKeepClear) {
  EXPECT_GT(walk_head_on({.radius = 3}, {.radius = 0.2F}).closest, 3.15F);
}

TEST(Movement, SteeringHoldsAVelocityAndStillAvoids) {
  World world = open_world();
  const AgentId post = must(world.add_agent({.position = {4, 0, 0}, .body = {.mover = Mover::immovable}}));
  const AgentId agent = must(world.add_agent({}));
  ASSERT_OK(world.steer(agent, {9, 0, 0}));
  run_for(world, 8, kTick, [&] { EXPECT_GT(flat_distance(position_of(world, agent), {4, 0, 0}), 0.57F); });
  EXPECT_NEAR(must(world.agent(agent)).velocity.x, 1.4, 1e-3);
  EXPECT_EQ(status_of(world, agent), AgentStatus::steered);
  EXPECT_EQ(position_of(world, post), (Vec3{4, 0, 0}));
  EXPECT_TRUE(fails(world.move_to(post, {}), StatusCode::invalid_argument, "immovable"));
  ASSERT_OK(world.stop(agent));
  run_for(world, 1);
  EXPECT_EQ(must(world.agent(agent)).velocity, Vec3{});
}

TEST(Movement, ACrowdPartsForAnAgentThatTheHostMoves) {
  World world = open_world();
  Vec3 place = {-10, 0, 0.05F};
  const AgentId cart =
      must(world.add_agent({.position = place, .body = {.radius = 1, .mover = Mover::host}}));
  std::vector<AgentId> bystanders;
  for (int index = 0; index < 20; ++index) {
    const int row = index / 5;
    bystanders.push_back(
        must(world.add_agent({.position = {static_cast<float>(row), 0, static_cast<float>(index % 5 - 2)}})));
  }
  run_for(world, 20, kTick, [&] {
    EXPECT_EQ(position_of(world, cart), place);
    for (const AgentId agent : bystanders) ASSERT_GT(flat_distance(position_of(world, agent), place), 1.17F);
    place.x += kTick;
    EXPECT_OK(world.write_position(cart, place));
  });
  EXPECT_NEAR(must(world.agent(cart)).velocity.x, 1, 1e-3);
  EXPECT_EQ(status_of(world, cart), AgentStatus::moved_by_host);
}

TEST(Movement, TheHostCanWriteBackWhatItsPhysicsGave) {
  World world = open_world();
  const AgentId agent = add_walker(world, {}, {6, 0, 0});
  Vec3 place;
  float barrier = 2;
  const auto physics = [&] {
    place = place + must(world.agent(agent)).wanted_velocity * (kTick * 0.8F);
    place.x = std::min(place.x, barrier);
    EXPECT_OK(world.write_position(agent, place));
  };
  EXPECT_EQ(count_of(run_for(world, 6, kTick, physics), EventKind::blocked), 1U);
  EXPECT_EQ(status_of(world, agent), AgentStatus::blocked);
  barrier = 100;
  EXPECT_EQ(count_of(run_for(world, 6, kTick, physics), EventKind::arrived), 1U);
  EXPECT_NEAR(place.x, 6, 0.15);
}

TEST(Movement, ATeleportedAgentStartsFromRestAndKeepsItsGoal) {
  World world = open_world();
  const AgentId agent = add_walker(world, {}, {6, 0, 0});
  run_for(world, 1);
  ASSERT_OK(world.teleport(agent, {6, 0, 4}));
  EXPECT_EQ(must(world.agent(agent)).velocity, Vec3{});
  EXPECT_EQ(count_of(run_for(world, 4), EventKind::arrived), 1U);
  EXPECT_LT(flat_distance(position_of(world, agent), {6, 0, 0}), 0.1F);
}

TEST(Movement, ACrowdSettlesRoundASharedGoalWithOneEventEach) {
  World world = open_world(120);
  for (int index = 0; index < 120; ++index) {
    const int row = index / 10;
    add_walker(world, {static_cast<float>(-10 - row), 0, static_cast<float>(index % 10)}, {});
  }
  std::vector<int> events_of(120);
  int reached = 0;
  for (const Event& event : run_for(world, 35)) {
    if (event.kind != EventKind::arrived) continue;
    ++events_of[event.agent.index];
    reached += event.detail == static_cast<std::uint32_t>(AgentStatus::arrived) ? 1 : 0;
    EXPECT_EQ(event.detail, static_cast<std::uint32_t>(status_of(world, event.agent)));
    EXPECT_LT(length(position_of(world, event.agent)), 6);
  }
  EXPECT_EQ(events_of, std::vector<int>(120, 1));
  EXPECT_TRUE(reached >= 1 && reached < 10) << reached;
}

TEST(Movement, AGoalUnderAnImmovableAgentEndsAsCrowdedOut) {
  World world = open_world();
  ASSERT_OK(world.add_agent({.position = {4, 0, 0}, .body = {.radius = 1, .mover = Mover::immovable}}));
  const AgentId agent = add_walker(world, {}, {4, 0, 0});
  run_for(world, 6);
  EXPECT_EQ(status_of(world, agent), AgentStatus::crowded_out);
}

TEST(Movement, TenThousandOnOnePointSpreadApart) {
  constexpr std::uint32_t kCount = 10000;
  World world = open_world(kCount);
  for (std::uint32_t index = 0; index < kCount; ++index) ASSERT_OK(world.add_agent({}));
  run_for(world, 60, 0.05F);
  const AgentColumns columns = world.columns();
  std::vector<Vec2> places;
  for (std::uint32_t index = 0; index < kCount; ++index)
    places.push_back({columns.x[index], columns.z[index]});
  std::ranges::sort(places, {}, &Vec2::x);
  int overlaps = 0;
  for (auto a = places.begin(); a != places.end(); ++a) {
    for (auto b = a + 1; b != places.end() && b->x < a->x + 0.54F; ++b)
      overlaps += length(*a - *b) < 0.54F ? 1 : 0;
  }
  EXPECT_EQ(overlaps, 0);
  EXPECT_LT(places.back().x - places.front().x, 100);
}

TEST(TimeStep, ALongStepScattersNobodyAndZeroChangesNothing) {
  World world = open_world();
  for (int index = 0; index < 40; ++index) add_walker(world, {static_cast<float>(index), 0, 5}, {});
  run_for(world, 45);
  const std::vector<float> before(world.columns().x.begin(), world.columns().x.end());
  const double time = world.time();
  ASSERT_OK(world.step(5));
  EXPECT_EQ(world.stats()[Counter::time_dropped], 1U);
  EXPECT_NEAR(world.time() - time, WorldDef().max_substep_seconds * WorldDef().max_substeps, 1e-5);
  for (std::size_t index = 0; index < before.size(); ++index)
    EXPECT_NEAR(world.columns().x[index], before[index], 0.005);

  const std::uint64_t hash = world.state_hash();
  ASSERT_OK(world.step(0));
  EXPECT_EQ(world.state_hash(), hash);
}

TEST(TimeStep, AWalkTakesAsLongAtAnyRate) {
  for (const float rate : {5.0F, 20.0F, 60.0F, 144.0F}) {
    World world = open_world();
    add_walker(world, {}, {30, 0, 0});
    while (world.events().empty() && world.time() < 30) ASSERT_OK(world.step(1 / rate));
    EXPECT_NEAR(world.time(), 21.5, 21.5 * 0.014) << rate << " Hz";
  }
}

}  // namespace
}  // namespace throng::test
