// Budgets, fairness, long routes, moving targets and shared goals.
#include <algorithm>

#include "tests/navmesh/fixtures.hpp"

#ifdef THRONG_HAS_IMPORT
#include "throng/import.hpp"
#endif

namespace throng::test {
namespace {

struct Planning {
  std::uint32_t ticks = 0;
  std::uint32_t work = 0;
  std::uint32_t most_work = 0;
  std::uint32_t cut = 0;
};

/// Steps until all of `agents` have their answer.
template <typename BeforeStep>
Planning plan_for(World& world, std::span<const AgentId> agents, const BeforeStep& before_step) {
  Planning planning;
  const auto waits = [&](AgentId agent) {
    return world.columns().route[agent.index] == RouteStatus::pending;
  };
  for (; planning.ticks < 3000 && std::any_of(agents.begin(), agents.end(), waits); ++planning.ticks) {
    before_step();
    EXPECT_OK(world.step(kTick));
    planning.work += world.stats()[Counter::search_work];
    planning.most_work = std::max(planning.most_work, world.stats()[Counter::search_work]);
    planning.cut += world.stats()[Counter::corridors_cut];
  }
  return planning;
}
Planning plan_for(World& world, std::span<const AgentId> agents) {
  return plan_for(world, agents, [] {});
}

#ifdef THRONG_HAS_IMPORT
TEST(Planner, TheWholeTownIsRoutedWithinNinetyTicks) {
  World world =
      world_on(must(load_level(source_path("samples/scenes/town-10k.obj").c_str(), {.cell = 0.2F})), 10000);
  const Planning planning = plan_for(world, add_roamers(world, 10000));
  EXPECT_LE(planning.ticks, 90U);
  EXPECT_EQ(planning.cut, 0U);
  EXPECT_LT(planning.most_work, 15000 * 1.4);
}
#endif

TEST(Planner, ThoseWhoOrderEveryTickDelayNobody) {
  const std::vector<Vec3> goals = random_points(town(), 997, 2);
  const auto ticks_with = [&](std::uint32_t restless_count) {
    World world = world_on(town(), 2010, {.search_budget = 4000});
    const std::vector<AgentId> restless = add_roamers(world, 10, 3);
    const std::vector<AgentId> others = add_roamers(world, 2000);
    std::size_t next = 0;
    const Planning planning = plan_for(world, others, [&] {
      for (const AgentId agent : std::span(restless).first(restless_count))
        EXPECT_OK(world.move_to(agent, goals[next++ % goals.size()]));
    });
    for (const AgentId agent : others) EXPECT_EQ(route_of(world, agent), RouteStatus::complete);
    return planning.ticks;
  };
  const std::uint32_t alone = ticks_with(0);
  EXPECT_GT(alone, 5U);
  EXPECT_LE(alone, 60U);
  EXPECT_LE(ticks_with(10), alone + 2);
}

TEST(Planner, AFewSearchesDoNotWaitForManyOrdersThatNeedNone) {
  constexpr std::uint32_t kAgents = 4096;
  World world = world_on(town(), kAgents, {.search_budget = 6000});
  const std::vector<Vec3> places = random_points(town(), kAgents, 4);
  std::vector<AgentId> agents;
  agents.reserve(kAgents);
  for (const Vec3 place : places) agents.push_back(add_walker(world, place, place));
  run_for(world, 1);
  const auto travellers = std::span(agents).first(6), pursuers = std::span(agents).subspan(256);
  for (const AgentId agent : travellers) ASSERT_OK(world.move_to(agent, places[kAgents - 1 - agent.index]));
  float shift = 0.5F;
  const Planning planning = plan_for(world, travellers, [&] {
    shift = -shift;
    for (const AgentId agent : pursuers)
      EXPECT_OK(world.move_to(agent, places[agent.index] + Vec3{shift, 0, 0}, {.accept_nearest = true}));
  });
  EXPECT_LE(planning.ticks, 15U);
}

TEST(Planner, ALongQueueGetsHeadStartsAndThenWholeRoutesAlsoAfterASave) {
  const NavigationDef def{.search_budget = 300};
  World world = world_on(town(), 1500, def);
  const std::vector<AgentId> agents = add_roamers(world, 1500);
  const auto count_queued_walkers = [&] {
    return world.stats()[Counter::routes_pending] -
           std::ranges::count(world.columns().status, AgentStatus::waiting_for_path);
  };
  run_for(world, 45 * kTick);
  ASSERT_EQ(count_queued_walkers(), 0);
  World loaded = world_on(town(), 1500, def);
  ASSERT_OK(loaded.load(must(world.save())));
  for (World* each : {&world, &loaded}) run_for(*each, 45 * kTick);
  EXPECT_EQ(loaded.state_hash(), world.state_hash());
  EXPECT_GT(count_queued_walkers(), 200);

  run_for(world, 20);
  for (const AgentId agent : agents) ASSERT_EQ(route_of(world, agent), RouteStatus::complete);
}

TEST(Planner, ThoseWhoCanGetNoHeadStartHoldUpNobodyAndThoseWhoUseOneUpAreNotBlocked) {
  World world = world_on(town(), 3000, {.search_budget = 300});
  const std::vector<Vec3> points = random_points(town(), 6000);
  for (std::size_t index = 0; index < 3000; ++index) {
    const AgentId agent =
        must(world.add_agent({.position = points[index], .body = {.speed = 3, .avoids = 0}}));
    const Vec3 beyond_town{points[index].x, 0, -30};
    ASSERT_OK(
        world.move_to(agent, index % 10 == 0 ? beyond_town : points[3000 + index], {.accept_nearest = true}));
  }
  const std::vector<Event> events = run_for(world, 120);
  EXPECT_EQ(count_of(events, EventKind::arrived), 3000U);
  EXPECT_EQ(count_of(events, EventKind::blocked), 0U);
}

TEST(Planner, ChasersRetargetedEveryTickLoseLittleTimeAndSearchRarely) {
  // A ledge 3 m up, whose ramp is 40 m away from the chasers and their target.
  const NavMesh mesh =
      bake_slabs({{0, 0, 45, 6, 3}, {45, 0, 55, 6, 3, 0, -3}, {55, 0, 60, 8}, {0, 8, 60, 24}});
  const auto chase = [&](bool retarget, std::uint32_t& searches) {
    World world = world_on(mesh);
    const auto target = [&] {
      const Vec2 offset = direction_of(static_cast<float>(world.time()) / 3) * 3;
      return retarget ? Vec3{5 + offset.x, 0, 16 + offset.z} : Vec3{5, 0, 16};
    };
    std::vector<AgentId> chasers;
    for (const float x : {1, 2, 3, 4, 5}) {
      for (const float z : {1.5F, 2.5F, 3.5F, 4.5F})
        chasers.push_back(add_walker(world, {x, 3, z}, target()));
    }
    while (!chasers.empty() && world.time() < 300) {
      for (const AgentId chaser : chasers) EXPECT_OK(world.move_to(chaser, target()));
      EXPECT_OK(world.step(kTick));
      searches += world.stats()[Counter::searches];
      std::erase_if(chasers, [&](AgentId chaser) {
        return length(position_of(world, chaser) - target()) < 2 && world.remove_agent(chaser).ok();
      });
    }
    return world.time();
  };
  std::uint32_t searches = 0;
  const double single = chase(false, searches);
  EXPECT_LT(single, 110);
  searches = 0;
  EXPECT_LT(chase(true, searches), 1.3 * single);
  EXPECT_LT(searches, 20U * 20);
}

TEST(Planner, AGoalThatCreepsRoundABlockIsNotFollowedTheLongWay) {
  World world = world_on(town());
  const Vec3 stops[] = {{32, 0, 10}, {32, 0, 32}, {4, 0, 32}, {4, 0, 12}};
  const AgentId agent = add_walker(world, {10, 0, 4}, stops[0], {.speed = 0.01F});
  for (std::size_t leg = 1; leg < std::size(stops); ++leg) {
    for (int part = 0; part <= 100; ++part) {
      ASSERT_OK(world.move_to(
          agent, stops[leg - 1] + (stops[leg] - stops[leg - 1]) * (static_cast<float>(part) / 100)));
      ASSERT_OK(world.step(kTick));
      ASSERT_EQ(route_of(world, agent), RouteStatus::complete);
    }
  }
  ASSERT_OK(world.set_body(agent, {}));
  EXPECT_LT(walk_out(world, agent, 100).metres, 13);
}

TEST(Planner, AMazeRouteOfOverAThousandPolygonsArrives) {
  ASSERT_GT(maze().polygon_count(), 1000U);
  World world = world_on(maze(), 1024);
  const AgentId agent = add_walker(world, kMazeStart, kMazeEnd, {.speed = 8, .acceleration = 40});
  EXPECT_LT(walk_out(world, agent, 600, 0.05F).metres, 3400);
  EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
}

TEST(Planner, RoutesThatDoNotFitAreExtendedWithoutAPause) {
  World world = world_on(maze(), 16, {.corridor_polygons = 30});
  std::vector<AgentId> agents(16);
  for (AgentId& agent : agents)
    agent = add_walker(world, kMazeStart, {50, 0, 25}, {.speed = 8, .acceleration = 40, .avoids = 0});
  EXPECT_GT(plan_for(world, agents).cut, 0U);
  const std::vector<Event> events = run_for(world, 130, 0.05F, [&] {
    for (const AgentId agent : agents) ASSERT_NE(status_of(world, agent), AgentStatus::waiting_for_path);
  });
  EXPECT_EQ(count_of(events, EventKind::arrived), agents.size());
}

TEST(Planner, ASearchLongerThanTheBudgetGoesOnNextTickAndHoldsUpNoShortOne) {
  World world = world_on(maze(), 8, {.search_budget = 100, .quick_search_nodes = 64});
  const AgentId long_haul[] = {add_walker(world, kMazeStart, kMazeEnd),
                               add_walker(world, kMazeEnd, kMazeStart)};
  run_for(world, 3 * kTick);
  const AgentId short_hop[] = {add_walker(world, {95, 0, 1}, {95, 0, 4})};
  EXPECT_LE(plan_for(world, short_hop).ticks, 2U);
  EXPECT_EQ(world.stats()[Counter::routes_pending], 2U);
  const Planning planning = plan_for(world, long_haul);
  EXPECT_GT(planning.ticks, 10U);
  EXPECT_LT(planning.ticks, 100U);
  EXPECT_LT(planning.most_work, 300U);
  for (const AgentId agent : long_haul) EXPECT_EQ(route_of(world, agent), RouteStatus::complete);
  EXPECT_EQ(world.stats()[Counter::routes_pending], 0U);
}

TEST(Planner, AnOrderThatChangesDuringALongSearchGetsItsOwnAnswer) {
  World world = world_on(maze(), 8, {.search_budget = 100, .quick_search_nodes = 64});
  const AgentId agent = add_walker(world, kMazeStart, kMazeEnd);
  const AgentId removed = add_walker(world, {3, 0, 1}, kMazeEnd);
  run_for(world, 4 * kTick);
  ASSERT_OK(world.remove_agent(removed));
  ASSERT_OK(world.move_to(agent, {6, 0, 1}));
  walk_out(world, agent, 10);
  EXPECT_LT(flat_distance(position_of(world, agent), {6, 0, 1}), 0.2F);
  EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
}

TEST(Planner, AChangeBetweenStepsTakesHalfOfTheNextOnesBudgetEvenAfterALoad) {
  const NavigationDef def{.search_budget = 2000};
  World world = world_on(town(), 1000, def), loaded = world_on(town(), 1000, def);
  add_roamers(world, 1000);
  const auto work_of_step = [](World& each) {
    run_for(each, kTick);
    return each.stats()[Counter::search_work];
  };
  run_for(world, 3 * kTick);  // The blocks start one after the other.
  EXPECT_GT(work_of_step(world), 1600U);
  ASSERT_OK(navigation(world)->remove_tiles({{1, 0, 1}, {2, 0, 2}}));
  ASSERT_OK(loaded.load(must(world.save())));
  for (World* each : {&world, &loaded}) {
    EXPECT_LT(work_of_step(*each), 1400U);
    EXPECT_GT(work_of_step(*each), 1600U);
  }
  EXPECT_EQ(loaded.state_hash(), world.state_hash());
}

TEST(Planner, UnreachableGoalsAreKnownWithoutASearch) {
  const NavMesh mesh = bake_slabs({{0, 0, 60, 20}, {0, 30, 10, 40}}, {.cell = 0.2F, .tile_size = 4});
  World world = world_on(mesh, 500);
  const std::vector<Vec3> starts = random_points(mesh, 500);
  for (std::size_t index = 0; index < starts.size(); ++index) {
    add_walker(world, starts[index], index % 2 == 0 ? Vec3{5, 0, 35} : Vec3{30, 0, 25});
  }
  EXPECT_EQ(count_of(run_for(world, kTick), EventKind::unreachable), 500U);
  EXPECT_EQ(world.stats()[Counter::searches], 0U);
  EXPECT_LE(world.stats()[Counter::search_work], 500U * 6);

  World alone = world_on(mesh);
  const AgentId agent = must(alone.add_agent({.position = {20, 0, 5}}));
  ASSERT_OK(alone.move_to(agent, {5, 0, 35}, {.accept_nearest = true}));
  walk_out(alone, agent, 30);
  EXPECT_EQ(status_of(alone, agent), AgentStatus::stopped_short);
  EXPECT_EQ(route_of(alone, agent), RouteStatus::partial);
  EXPECT_LT(flat_distance(position_of(alone, agent), {5, 0, 19.6F}), 0.4F);
}

TEST(Planner, AFewSentToOnePlaceShareTheWork) {
  const auto work_with = [](float apart) {
    World world = world_on(maze(), 250);
    std::vector<AgentId> agents;
    for (const Vec3 start : random_points(maze(), 250)) {
      agents.push_back(
          add_walker(world, start, kMazeEnd - Vec3{apart * static_cast<float>(agents.size()), 0, 0}));
    }
    return plan_for(world, agents).work;
  };
  EXPECT_LT(work_with(0) * 3, work_with(0.001F));
}

class PlannerHorde : public ::testing::Test {
 protected:
  static World ordered(const NavigationDef& def = {}) {
    World world = world_on(town(), 3000, def);
    for (const Vec3 start : random_points(town(), 3000)) add_walker(world, start, goal(), {.avoids = 0});
    return world;
  }
  static Vec3 goal() { return random_points(town(), 1, 7)[0]; }
  static std::vector<AgentId> all_of(const World& world) {
    return {world.columns().ids.begin(), world.columns().ids.begin() + 3000};
  }
};

TEST_F(PlannerHorde, SharesOneSearchAcrossBlocksAndStepsWhetherItsGoalMovesOrNot) {
  for (const float pace : {0.0F, 0.01F}) {
    World world = ordered({.search_budget = 3000});
    const std::vector<AgentId> agents = all_of(world);
    const Planning planning = plan_for(world, agents, [&] {
      for (const AgentId agent : agents)
        EXPECT_OK(world.move_to(agent, goal() + Vec3{pace * static_cast<float>(world.tick()), 0, 0}));
    });
    // Storing a route takes about 8, and a search of one's own several times that.
    EXPECT_LT(planning.work, 3000U * 15) << pace;
    EXPECT_LT(planning.most_work, 3000 * 2) << pace;
    for (const AgentId agent : agents) ASSERT_EQ(route_of(world, agent), RouteStatus::complete);
  }
}

TEST_F(PlannerHorde, GetsRoutesAsShortAsALoneAgents) {
  World world = ordered({.search_budget = 3000});
  std::vector<AgentId> agents = all_of(world);
  plan_for(world, agents);
  run_for(world, kTick);
  NavQuery query = must(NavQuery::create(town()));
  float lone = 0;
  for (const AgentId agent : agents) lone += must(query.path(position_of(world, agent), goal())).length;
  float walked = 0;
  while (!agents.empty() && world.time() < 200) {
    ASSERT_OK(world.step(0.1F));
    std::erase_if(agents, [&](AgentId agent) {
      walked += 0.1F * length(must(world.agent(agent)).velocity);
      return status_of(world, agent) == AgentStatus::arrived && world.remove_agent(agent).ok();
    });
  }
  EXPECT_TRUE(agents.empty());
  EXPECT_LT(walked, lone * 1.04F);
}

TEST_F(PlannerHorde, GoesOnTheSameAfterASaveOrARollbackInAnyStep) {
  const NavigationDef def{.search_budget = 1500};
  World plain = ordered(def), other = ordered(def);
  int with_field = 0;
  for (int tick = 0; tick < 30; ++tick) {
    std::vector<std::byte> image(other.rollback_size());
    ASSERT_OK(other.take_rollback(image));
    run_for(other, 2 * kTick);
    ASSERT_OK(other.restore_rollback(image));
    const std::vector<std::byte> saved = must(other.save());
    with_field += std::string_view(reinterpret_cast<const char*>(saved.data()), saved.size()).find("FLOW") !=
                          std::string_view::npos
                      ? 1
                      : 0;
    if (tick % 2 == 1) must((other = world_on(town(), 3000, def)).load(saved));
    ASSERT_OK(plain.step(kTick));
    ASSERT_OK(other.step(kTick));
    ASSERT_EQ(other.state_hash(), plain.state_hash()) << "at tick " << tick;
  }
  EXPECT_GT(with_field, 10);
}

TEST(Planner, GroundThatKeepsChangingDoesNotStarveAHorde) {
  World world = world_on(maze(), 600, {.quick_search_nodes = 64, .search_slots = 1});
  std::vector<AgentId> agents;
  for (const Vec3 start : random_points(maze(), 600)) agents.push_back(add_walker(world, start, kMazeEnd));
  const Planning planning = plan_for(world, agents, [&] {
    const LinkId link =
        must(navigation(world)->add_link({.start = kMazeStart, .end = kMazeStart + Vec3{1, 0, 0}}));
    EXPECT_OK(navigation(world)->remove_link(link));
  });
  EXPECT_LT(planning.ticks, 200U);
}

TEST(Planner, EachSizeTakesTheGapThatItFits) {
  const std::vector<Slab> slabs = {{-12, -6, -1, 24}, {1, -6, 12, 24}, {-1, -0.5F, 1, 0.5F}, {-1, 16, 1, 20}};
  World world = world_on(bake_slabs(slabs, {.cell = 0.1F}), 8,
                         {.meshes = {bake_slabs(slabs, {.radius = 1.2F, .cell = 0.1F})}});
  const AgentId small = add_walker(world, {-8, 0, 0}, {8, 0, 0});
  const AgentId large = add_walker(world, {-8, 0, -3}, {8, 0, -3}, {.radius = 1.2F});
  const AgentId oncoming = add_walker(world, {5, 0, 18}, {-8, 0, -1}, {.speed = 0.5F});
  float small_furthest = 0;
  float large_furthest = 0;
  const std::vector<Event> events = run_for(world, 70, kTick, [&] {
    small_furthest = std::max(small_furthest, position_of(world, small).z);
    large_furthest = std::max(large_furthest, position_of(world, large).z);
    for (const AgentId other : {small, oncoming})
      ASSERT_GT(flat_distance(position_of(world, large), position_of(world, other)), 1.35F);
  });
  EXPECT_EQ(count_of(events, EventKind::arrived), 3U);
  EXPECT_LT(small_furthest, 2);
  EXPECT_GT(large_furthest, 17);
}

}  // namespace
}  // namespace throng::test
