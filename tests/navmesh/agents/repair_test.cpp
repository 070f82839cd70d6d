// Routes on ground that keeps changing, and sieges.
#include "tests/navmesh/fixtures.hpp"

namespace throng::test {
namespace {

ObstacleDef box(Vec3 at, float width, float depth) {
  return {.shape = ObstacleShape::box, .position = at, .width = width, .depth = depth};
}

TEST(Repair, AgentsWalkOnAmongSwayingBoxesWithFewSearches) {
  World world = world_on(town(), 400);
  const std::vector<AgentId> agents = add_roamers(world, 400);
  run_for(world, 1);
  std::vector<std::pair<ObstacleId, Vec3>> boxes;
  for (const Vec3 at : random_points(town(), 12, 7))
    boxes.emplace_back(must(navigation(world)->add_obstacle(box(at, 2, 2))), at);
  std::uint32_t searches = 0;
  std::ptrdiff_t most_waiting = 0;
  for (int tick = 0; tick < 300; ++tick) {
    for (const auto& [id, at] : boxes)
      ASSERT_OK(navigation(world)->move_obstacle(id, at + Vec3{2 * std::sin(tick * kTick), 0, 0}));
    ASSERT_OK(world.step(kTick));
    searches += world.stats()[Counter::searches];
    most_waiting =
        std::max(most_waiting, std::ranges::count(world.columns().status, AgentStatus::waiting_for_path));
  }
  EXPECT_LE(most_waiting, 4);
  EXPECT_LT(searches, 2 * agents.size());
}

TEST(Repair, AChangeElsewhereLeavesARouteAlone) {
  World touched = world_on(town()), untouched = world_on(town());
  const Vec3 corner = town().bounds().low + Vec3{2, 0, 2};
  for (World* world : {&touched, &untouched}) {
    add_walker(*world, corner, corner + Vec3{30, 0, 28});
    run_for(*world, 1);
  }
  const Vec3 far = town().bounds().high - Vec3{3, 0, 3};
  ASSERT_OK(navigation(touched)->add_obstacle(box(far, 2, 2)).status());
  ASSERT_OK(
      navigation(touched)->add_link({.start = far - Vec3{8, 0, 0}, .end = far - Vec3{0, 0, 8}}).status());
  ASSERT_OK(navigation(touched)->remove_tiles({far - Vec3{30, 0, 0}, far - Vec3{29, 0, 0}}));
  for (int tick = 0; tick < 60; ++tick) {
    for (World* world : {&touched, &untouched}) ASSERT_OK(world->step(kTick));
    EXPECT_EQ(touched.stats()[Counter::searches], 0U);
    EXPECT_EQ(touched.columns().x[0], untouched.columns().x[0]);
  }
}

TEST(Siege, EachComesToItsOwnSideAndGoesInWhenThatFalls) {
  World world = world_on(plain());
  Navigation& ground = *navigation(world);
  const Vec3 middle = (plain().bounds().low + plain().bounds().high) * 0.5F;
  // The goal is much nearer to the first wall than to the others.
  const Vec3 goal = middle + Vec3{8, 0, 0};
  std::vector<std::pair<AgentId, ObstacleId>> besiegers;
  for (const Vec3 side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
    besiegers.emplace_back(
        must(world.add_agent({.position = middle + side * 25})),
        must(ground.add_obstacle(box(middle + side * 10, side.x != 0 ? 1 : 21, side.x != 0 ? 21 : 1))));
  }
  ASSERT_OK(ground.add_obstacle(box(middle + Vec3{-7, 0, 3}, 1, 1)).status());
  rebuild_all_tiles(world);
  for (const auto& [agent, wall] : besiegers) ASSERT_OK(world.move_to(agent, goal, {.accept_nearest = true}));
  run_for(world, 13);
  for (const auto& [agent, wall] : besiegers) {
    EXPECT_EQ(status_of(world, agent), AgentStatus::stopped_short);
    EXPECT_EQ(must(world.holdup(agent)).obstacle, wall);
  }
  ASSERT_OK(ground.remove_obstacle(besiegers[1].second));
  run_for(world, 50);
  for (const auto& [agent, wall] : besiegers) EXPECT_LT(length(position_of(world, agent) - goal), 2);
}

TEST(Siege, GoesOnToTheInnerWallWhenTheOuterFalls) {
  World world = world_on(plain());
  Navigation& ground = *navigation(world);
  const Vec3 middle = (plain().bounds().low + plain().bounds().high) * 0.5F;
  const ObstacleId outer = must(ground.add_obstacle(box(middle, 1, 70)));
  const ObstacleId inner = must(ground.add_obstacle(box(middle + Vec3{12, 0, 0}, 1, 70)));
  rebuild_all_tiles(world);
  const AgentId agent = must(world.add_agent({.position = middle - Vec3{6, 0, 0}}));
  ASSERT_OK(world.move_to(agent, middle + Vec3{20, 0, 0}, {.accept_nearest = true}));
  run_for(world, 6);
  EXPECT_EQ(must(world.holdup(agent)).obstacle, outer);
  ASSERT_OK(ground.remove_obstacle(outer));
  run_for(world, 12);
  EXPECT_EQ(status_of(world, agent), AgentStatus::stopped_short);
  EXPECT_EQ(must(world.holdup(agent)).obstacle, inner);
}

}  // namespace
}  // namespace throng::test
