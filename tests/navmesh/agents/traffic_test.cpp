// What agents do about each other beyond avoidance. The traffic scenes are in kernel/crowd/scenes_test.cpp.
#include "tests/navmesh/fixtures.hpp"
#include "tests/support/schedulers.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

World world_for(const NavMesh& mesh, std::uint32_t agents, Isa isa = Isa::best,
                Scheduler* scheduler = nullptr) {
  return must(create_world({.max_agents = agents, .isa = isa, .scheduler = scheduler}, {.meshes = {mesh}}));
}

/// Two yards, joined by a street at z = 0 and a longer way at z = 12.
NavMesh two_streets() {
  return bake_slabs({{-25, -6, -10, 16}, {10, -6, 25, 16}, {-10, -1.5F, 10, 1.5F}, {-10, 11, 10, 14}});
}

std::vector<AgentId> close_street(World& world) {
  std::vector<AgentId> posts;
  for (const float z : {-1.2F, -0.6F, 0.0F, 0.6F, 1.2F})
    posts.push_back(must(world.add_agent({.position = {0, 0, z}, .body = {.mover = Mover::immovable}})));
  return posts;
}

TEST(StandingBodies, SendAWalkerThroughAnotherStreetUntilTheyGo) {
  World world = world_for(two_streets(), 16);
  const std::vector<AgentId> posts = close_street(world);
  const AgentId first = add_walker(world, {-15, 0, 0}, {15, 0, 0});
  run_for(world, 50);
  EXPECT_EQ(status_of(world, first), AgentStatus::arrived);

  NavQuery query = must(NavQuery::create(world));
  EXPECT_NEAR(must(query.path({-15, 0, 0}, {15, 0, 0})).length, 30, 0.01F);
  ASSERT_OK(query.set_congestion_weight(1));
  EXPECT_GT(must(query.path({-15, 0, 0}, {15, 0, 0})).length, 40);

  for (const AgentId post : posts) ASSERT_OK(world.remove_agent(post));
  run_for(world, 10);
  const AgentId second = add_walker(world, {-15, 0, 0}, {15, 0, 3});
  run_for(world, 24);
  EXPECT_EQ(status_of(world, second), AgentStatus::arrived);
}

TEST(StandingBodies, StopAWalkerThatIgnoresCrowdsAndAreNamedAsTheCause) {
  World world = world_for(two_streets(), 16);
  const std::vector<AgentId> posts = close_street(world);
  const AgentId patrol = add_walker(world, {-15, 0, 0}, {15, 0, 0});
  EXPECT_FALSE(world.set_congestion_weight(patrol, -1).ok());
  ASSERT_OK(world.set_congestion_weight(patrol, 0));
  run_for(world, 5);
  EXPECT_EQ(must(world.holdup(patrol)).kind, HoldupKind::none);
  run_for(world, 25);
  EXPECT_EQ(status_of(world, patrol), AgentStatus::blocked);
  EXPECT_EQ(std::ranges::count(posts, must(world.holdup(patrol)).agent), 1);
}

TEST(StandingBodies, AreWalkedRoundWhenTheyFormACupOrAVehicle) {
  World world = world_for(bake_slabs({{-40, -40, 40, 40}}), 64);
  for (int index = 0; index <= 24; ++index) {
    const Vec2 at = direction_of(static_cast<float>(index - 12) * kPi / 24) * 5;
    must(world.add_agent({.position = {at.x, 0, at.z - 20}, .body = {.mover = Mover::immovable}}));
  }
  must(world.add_agent({.position = {0, 0, 20}, .body = {.radius = 4, .mover = Mover::host}}));
  const AgentId into_cup = add_walker(world, {-15, 0, -20}, {20, 0, -20});
  const AgentId at_vehicle = add_walker(world, {-15, 0, 20}, {20, 0, 20});
  EXPECT_EQ(count_of(run_for(world, 32), EventKind::blocked), 0U);
  EXPECT_EQ(status_of(world, into_cup), AgentStatus::arrived);
  EXPECT_EQ(status_of(world, at_vehicle), AgentStatus::arrived);
}

TEST(StandingBodies, AreLeftByOneWhoIsWedgedBetweenTwo) {
  const NavMesh yard = bake_slabs({{-20, -20, 20, 20}});
  Random random(2);
  for (int round = 0; round < 60; ++round) {
    const Vec2 ahead = direction_of(random.uniform(-kPi, kPi));
    const auto point = [&](float on, float aside) {
      const Vec2 at = ahead * on + right_of(ahead) * aside;
      return Vec3{at.x, 0, at.z};
    };
    World world = world_for(yard, 16);
    const float spacing = random.uniform(0.7F, 1.1F);
    for (int post = -5; post < 5; ++post)
      must(world.add_agent({.position = point(0, (static_cast<float>(post) + 0.5F) * spacing),
                            .body = {.mover = Mover::immovable}}));
    const Vec3 notch =
        point(-std::sqrt(0.36F - spacing * spacing / 4), static_cast<float>(round % 5) * spacing);
    const AgentId walker = add_walker(world, notch, point(10, random.uniform(-8, 8)));
    run_for(world, 35);
    EXPECT_EQ(status_of(world, walker), AgentStatus::arrived) << "round " << round;
  }
}

TEST(StandingBodies, AreWalkedRoundForLittleWorkWhenTheyAreADeepCrowd) {
  World world = world_for(bake_slabs({{-40, -40, 40, 40}}), 1024);
  for (int index = 0; index < 900; ++index)
    must(world.add_agent({.position = in_rows({-9, 0, -9}, index, 30, 0.62F)}));
  run_for(world, 2);
  const AgentId walker = add_walker(world, {-16, 0, 1}, {30, 0, 1});
  std::uint64_t most_work = 0;
  for (int tick = 0; tick < 45 * 30 && status_of(world, walker) != AgentStatus::arrived; ++tick) {
    ASSERT_OK(world.step(kTick));
    most_work = std::max<std::uint64_t>(most_work, world.stats()[Counter::search_work]);
    const Vec3 at = must(world.agent(walker)).position;
    ASSERT_GT(std::max(std::abs(at.x), std::abs(at.z)), 8) << "at tick " << tick;
  }
  EXPECT_EQ(status_of(world, walker), AgentStatus::arrived);
  EXPECT_LT(most_work, 200U);
}

TEST(Tolls, SendLaterRoutesRoundAJamUntilItIsForgotten) {
  World world = world_for(
      bake_slabs({{-40, -10, -1, 20}, {1, -10, 40, 20}, {-1, -0.9F, 1, 0.9F}, {-1, 8, 1, 14}}), 256);
  for (int index = 0; index < 200; ++index) {
    const AgentId patrol =
        add_walker(world, in_rows({-16, 0, -6}, index, 14, 0.9F), in_rows({14, 0, -8}, index, 10, 1.2F));
    ASSERT_OK(world.set_congestion_weight(patrol, 0));
  }
  const auto door_taken = [&](float weight) {
    const AgentId walker = add_walker(world, {-39, 0, 2}, {30, 0, 0});
    EXPECT_OK(world.set_congestion_weight(walker, weight));
    run_for(world, 2);
    const bool heads_for_wide_door = must(world.agent(walker)).velocity.z > 0.1F;
    EXPECT_OK(world.remove_agent(walker));
    return heads_for_wide_door ? "wide" : "narrow";
  };
  EXPECT_STREQ(door_taken(1), "narrow");
  run_for(world, 25);
  EXPECT_STREQ(door_taken(1), "wide");
  EXPECT_STREQ(door_taken(0), "narrow");
  run_for(world, 300);
  EXPECT_STREQ(door_taken(1), "narrow");
}

TEST(Stream, PartsRoundOneWhoWalksAgainstIt) {
  World world = world_for(bake_slabs({{-60, -1.2F, 60, 1.2F}}), 256);
  const AgentId lone = add_walker(world, {2, 0, 0}, {-55, 0, 0});
  for (int index = 0; index < 120; ++index)
    add_walker(world, in_rows({-25, 0, -0.62F}, index, 3, 0.62F), in_rows({32, 0, -0.62F}, index, 3, 0.62F));
  float furthest = 2, most_lost = 0;
  run_for(world, 20, kTick, [&] {
    furthest = std::min(furthest, position_of(world, lone).x);
    most_lost = std::max(most_lost, position_of(world, lone).x - furthest);
  });
  EXPECT_LT(most_lost, 2);
}

TEST(Holdup, NamesTheObstacleOnAGoal) {
  World world = world_for(bake_slabs({{-20, -20, 20, 20}}), 4);
  const ObstacleId crate = must(navigation(world)->add_obstacle({.position = {5, 0, 0}, .radius = 2}));
  run_for(world, 1);
  const AgentId agent = add_walker(world, {-10, 0, 0}, {5, 0, 0});
  run_for(world, 1);
  EXPECT_EQ(must(world.holdup(agent)).obstacle, crate);
}

/// A passage for one with two bends, and ten on each side who want the other.
World at_a_passage(Isa isa = Isa::best, Scheduler* scheduler = nullptr) {
  static const NavMesh kMesh = bake_slabs(
      {{-22, -8, -8, 8}, {8, -8, 22, 8}, {-8, -0.5F, 0.5F, 0.5F}, {-0.5F, 0, 0.5F, 4}, {0, 3, 8, 4}});
  World world = world_for(kMesh, 64, isa, scheduler);
  for (int index = 0; index < 10; ++index) {
    add_walker(world, in_rows({-16, 0, -2}, index, 5, 1), in_rows({17, 0, -4}, index, 5, 2));
    add_walker(world, in_rows({15, 0, -2}, index, 5, 1), in_rows({-20, 0, -4}, index, 5, 2));
  }
  return world;
}

TEST(Passage, IsUsedInTurnsAndNamedByThoseWhoWait) {
  World world = at_a_passage();
  const AgentColumns agents = world.columns();
  int waits = 0, blocked = 0;
  const std::vector<Event> events = run_for(world, 70, kTick, [&] {
    bool inside[2] = {};
    for (const AgentId agent : agents.ids) {
      inside[agent.index % 2] |= std::abs(agents.x[agent.index]) < 7;
      waits += must(world.holdup(agent)).kind == HoldupKind::passage ? 1 : 0;
      blocked += status_of(world, agent) == AgentStatus::blocked ? 1 : 0;
    }
    EXPECT_FALSE(inside[0] && inside[1]) << "at " << world.time() << " s";
  });
  EXPECT_EQ(count_of(events, EventKind::arrived), 20U);
  EXPECT_LT(blocked, 30);  // Those who wait are not. Two may wedge in the mouth for a moment.
  EXPECT_GT(waits, 1000);
}

TEST(Passage, ClearsWhenTwoStartInsideIt) {
  World world = world_for(bake_slabs({{-32, -8, -20, 8}, {20, -8, 32, 8}, {-20, -0.5F, 20, 0.5F}}), 4);
  add_walker(world, {-10, 0, 0}, {28, 0, 4});
  add_walker(world, {10, 0, 0}, {-28, 0, 4});
  EXPECT_EQ(count_of(run_for(world, 90), EventKind::arrived), 2U);
}

TEST(Passage, DoorsInAnyPlaceOfAWallLetEveryoneThrough) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    World world = world_on(rooms(), 150);
    add_roamers(world, 150, seed);
    EXPECT_EQ(count_of(run_for(world, 150), EventKind::arrived), 150U);
  }
}

TEST(Passage, IsFoundInADoorThatLiesFlushWithAWall) {
  World world = world_for(bake_slabs({{0, 0, 15, 15}, {0, 15, 1, 16}, {0, 16, 15, 31}}), 2);
  const AgentId first = add_walker(world, {3, 0, 10}, {3, 0, 25}),
                second = add_walker(world, {3, 0, 21}, {3, 0, 5});
  int waits = 0;
  const std::vector<Event> events = run_for(world, 20, kTick, [&] {
    for (const AgentId agent : {first, second})
      waits += must(world.holdup(agent)).kind == HoldupKind::passage ? 1 : 0;
  });
  EXPECT_EQ(count_of(events, EventKind::arrived), 2U);
  EXPECT_GT(waits, 0);
}

/// Forty from each of two rooms to the other, through `between`, which starts at x = 0.
void expect_two_crowds_through(const Slab& between, float seconds) {
  const float east = between.high_x;
  World world = world_for(bake_slabs({{-15, 0, 0, 10}, between, {east, 0, east + 15, 10}}, {}), 80);
  for (int index = 0; index < 40; ++index) {
    const Vec3 west = in_rows({-14, 0, 1}, index, 8, 1.1F), across{east - west.x, 0, west.z};
    add_walker(world, west, across);
    add_walker(world, across, west);
  }
  EXPECT_EQ(count_of(run_for(world, seconds), EventKind::arrived), 80U);
}

TEST(Passage, TwoCrowdsGetThroughACorridorOfAnyWidthAndADoorInAThinWall) {
  for (const float width : {1.0F, 1.2F, 1.3F, 1.4F, 1.5F, 1.6F, 1.8F, 2.0F, 2.4F}) {
    SCOPED_TRACE(width);
    expect_two_crowds_through({0, 4, 8, 4 + width}, 130);
    expect_two_crowds_through({0, 0, 0.2F, width}, 100);
  }
}

TEST(Lanes, TwoStreamsShareADoorWithLittleDelay) {
  constexpr int kEach = 240;  // Four a second each way, through four metres.
  World world = world_for(bake_slabs({{-100, 0, 0, 12}, {0, 4, 3, 8}, {3, 0, 103, 12}}, {}), 2 * kEach);
  for (int index = 0; index < kEach; ++index) {
    const float x = -10 - 0.35F * index, aside = 1.0F + index * 3 % 5;
    add_walker(world, {x, 0, 6 + aside}, {x + 108, 0, 6 + aside});
    add_walker(world, {3 - x, 0, 6 - aside}, {-105 - x, 0, 6 - aside});
  }
  // Alone, each would take 77 s.
  EXPECT_GT(count_of(run_for(world, 83), EventKind::arrived), 2U * kEach * 9 / 10);
}

TEST(StandOff, EndsInAGapThatOnlyTheirSizeMakesNarrow) {
  // In open space there are no passages. The one who gives way must let itself be pushed all the way out.
  World world = open_world(64);
  for (int post = 0; post < 24; ++post)
    ASSERT_OK(world.add_agent(
        {.position = {post % 2 == 0 ? -0.8F : 0.8F, 0, 0.125F * static_cast<float>(post - post % 2) - 1.5F},
         .body = {.mover = Mover::immovable}}));
  add_walker(world, {0, 0, -1}, {0, 0, 6});
  add_walker(world, {0, 0, 1}, {0, 0, -6});
  EXPECT_EQ(count_of(run_for(world, 90), EventKind::arrived), 2U);
}

/// Two streams, a closed street and a gathering.
World in_traffic(Isa isa = Isa::best, Scheduler* scheduler = nullptr) {
  static const NavMesh kMesh = two_streets();
  World world = world_for(kMesh, 320, isa, scheduler);
  close_street(world);
  for (int index = 0; index < 150; ++index) {
    add_walker(world, in_rows({-22, 0, -4}, index, 15, 1), {20, 0, 5});
    add_walker(world, in_rows({12, 0, -4}, index, 15, 1), in_rows({-24, 0, -5}, index, 15, 1.3F));
  }
  return world;
}

/// Neighbours in it belong to different blocks, which move at the same time.
World at_a_gathering(Isa isa = Isa::best, Scheduler* scheduler = nullptr) {
  static const NavMesh kField = bake_slabs({{-30, -30, 30, 30}});
  World world = world_for(kField, 800, isa, scheduler);
  for (int index = 0; index < 800; ++index)
    add_walker(world, in_rows({-16, 0, -12}, index * 77 % 800, 25, 1), {});
  return world;
}

TEST(Traffic, GivesTheSameBitsEverywhereAndAfterEverySaveAndRollback) {
  ShuffledScheduler scheduler(3);
  for (const auto make : {at_a_passage, in_traffic, at_a_gathering}) {
    World plain = make(Isa::scalar, nullptr);
    World other = make(Isa::best, &scheduler);
    for (int round = 0; round < 16; ++round) {
      std::vector<std::byte> image(other.rollback_size());
      ASSERT_OK(other.take_rollback(image));
      run_for(other, 0.7F);
      ASSERT_OK(other.restore_rollback(image));
      if (round % 2 == 1) {
        const std::vector<std::byte> saved = must(other.save());
        other = make(Isa::best, &scheduler);
        must(other.load(saved));
      }
      run_for(plain, 3.1F);
      run_for(other, 3.1F);
      ASSERT_EQ(other.state_hash(), plain.state_hash()) << "in round " << round;
    }
  }
}

class Horde : public ::testing::Test {
 protected:
  static World gather() {
    static const NavMesh kField = bake_slabs({{-50, -40, 30, 40}});
    World world = world_for(kField, 304);
    for (int index = 0; index < 300; ++index)
      add_walker(world, in_rows({-40, 0, -7}, index, 15, 0.9F), {}, {.speed = 3, .stopping_distance = 0.8F});
    return world;
  }

  static float mean_distance(const World& world) {
    float sum = 0;
    for (const AgentId agent : world.columns().ids) sum += agent ? length(position_of(world, agent)) : 0;
    return sum / static_cast<float>(world.agent_count());
  }
};

TEST_F(Horde, RestsRoundItsGoalFacingItAndClosesGaps) {
  World world = gather();
  EXPECT_EQ(count_of(run_for(world, 50), EventKind::arrived), 300U);
  Vec3 sum;
  for (const AgentId agent : world.columns().ids) {
    const AgentState state = must(world.agent(agent));
    sum = sum + state.position;
    EXPECT_LT(dot(state.facing, state.position), -0.95F * length(state.position));
  }
  EXPECT_LT(length(sum) / 300, 1);
  EXPECT_LT(mean_distance(world), 4.5F);  // A disc that they cover by three quarters has 4.
  EXPECT_GT(world.crowd_at({1, 0, 1}).density, 0.6F);
  EXPECT_EQ(world.crowd_at({-30, 0, 0}).density, 0);

  for (const AgentId agent : world.columns().ids) {
    if (length(position_of(world, agent)) >= 4) continue;
    ASSERT_OK(world.remove_agent(agent));
  }
  const float before = mean_distance(world);
  EXPECT_EQ(count_of(run_for(world, 30), EventKind::arrived), 0U);
  const auto is_central = [&](AgentId agent) { return agent && length(position_of(world, agent)) < 2; };
  EXPECT_GT(std::ranges::count_if(world.columns().ids, is_central), 13) << "under 0.3 of the ground";
  EXPECT_LT(mean_distance(world), before - 0.5F);
}

TEST_F(Horde, RestsThoughItsGoalsDifferALittle) {
  World world = gather();
  Random random(5);
  for (const AgentId agent : world.columns().ids)
    ASSERT_OK(world.move_to(agent, {random.uniform(-0.6F, 0.6F), 0, random.uniform(-0.6F, 0.6F)}));
  EXPECT_EQ(count_of(run_for(world, 50), EventKind::arrived), 300U);
  EXPECT_LT(mean_distance(world), 4.5F);
}

TEST_F(Horde, RestsThoughItsOrderIsRepeatedAndEachRepeatIsAnswered) {
  World world = gather();
  run_for(world, 60, kTick, [&] {
    for (const AgentId agent : world.columns().ids) EXPECT_OK(world.move_to(agent, {}));
  });
  EXPECT_EQ(count_of(run_for(world, kTick), EventKind::arrived), 300U);
  for (const AgentId agent : world.columns().ids) EXPECT_LT(length(must(world.agent(agent)).velocity), 0.05F);
}

TEST(Hold, TakesAnAgentBackToItsPlace) {
  for (const bool hold : {false, true}) {
    World world = world_for(bake_slabs({{-20, -20, 20, 20}}), 4);
    const AgentId sentry = must(world.add_agent({.position = {0, 0, 2}}));
    ASSERT_OK(world.move_to(sentry, {}, {.hold = hold}));
    EXPECT_EQ(count_of(run_for(world, 3), EventKind::arrived), 1U);
    ASSERT_OK(world.write_position(sentry, {4, 0, 0}));
    EXPECT_EQ(count_of(run_for(world, 5), EventKind::arrived), 0U);
    EXPECT_NEAR(position_of(world, sentry).x, hold ? 0 : 4, 0.11F);
    EXPECT_EQ(status_of(world, sentry), AgentStatus::arrived);
  }
}

}  // namespace
}  // namespace throng::test
