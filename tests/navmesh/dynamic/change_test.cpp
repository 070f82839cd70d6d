// Areas, filters and obstacles that change under the agents.
#include "tests/navmesh/fixtures.hpp"

namespace throng::test {
namespace {

constexpr Vec3 kWest{-8, 0, 0};
constexpr Vec3 kEast{8, 0, 0};

float walkable_area(const World& world) {
  double area = 0;
  for (const auto& [corners, kind] : navigation(world)->polygons()) {
    for (std::size_t corner = 2; corner < corners.size(); ++corner) {
      area += cross(flat(corners[corner] - corners[0]), flat(corners[corner - 1] - corners[0])) / 2;
    }
  }
  return static_cast<float>(area);
}

TEST(Areas, EachFilterTakesItsOwnDoor) {
  World world = world_on(two_doors());
  AreaFilter dear;
  dear.costs[kDoorArea] = 50;
  const AgentId agent =
      must(world.add_agent({.position = kWest, .filter = must(navigation(world)->add_filter(dear))}));
  ASSERT_OK(world.move_to(agent, kEast));
  EXPECT_GT(walk_out(world, agent, 60).metres, 35);

  ASSERT_OK(world.move_to(agent, kWest));
  run_for(world, 0.2F);
  ASSERT_OK(navigation(world)->set_agent_filter(agent, AreaFilterId::standard));
  EXPECT_LT(walk_out(world, agent, 60).metres, 17);

  ASSERT_OK(world.move_to(agent, kEast));
  run_for(world, 0.2F);
  ASSERT_OK(navigation(world)->set_filter(AreaFilterId::standard, dear));
  EXPECT_GT(walk_out(world, agent, 60).metres, 35);
  EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
}

TEST(Areas, ALockedDoorTurnsAgentsAwayAndLetsOutWhoIsInIt) {
  World world = world_on(two_doors());
  const AgentId walker = add_walker(world, kWest, kEast);
  const AgentId caught = must(world.add_agent({.position = {0, 0, 0}}));
  const AgentId pusher = must(world.add_agent({.position = {3, 0, 0}}));
  run_for(world, 1);
  ASSERT_OK(navigation(world)->set_area_open(kDoorArea, false));
  EXPECT_FALSE(navigation(world)->is_area_open(kDoorArea));
  ASSERT_OK(world.move_to(caught, {-5, 0, -4}));
  EXPECT_GT(walk_out(world, walker, 60).metres, 30);
  EXPECT_EQ(status_of(world, walker), AgentStatus::arrived);
  EXPECT_EQ(status_of(world, caught), AgentStatus::arrived);
  ASSERT_OK(world.steer(pusher, {-1, 0, 0}));
  run_for(world, 5);
  EXPECT_GT(position_of(world, pusher).x, 0.8F);

  ASSERT_OK(navigation(world)->set_area_open(kDoorArea, true));
  run_for(world, 5);
  EXPECT_LT(position_of(world, pusher).x, -1);
  EXPECT_TRUE(fails(navigation(world)->set_area_open(64, true), StatusCode::invalid_argument, "area"));
}

TEST(Obstacles, OnlyThoseInTheWayPlanAgain) {
  World world = world_on(two_doors());
  const AgentId through_door = add_walker(world, kWest, kEast);
  add_walker(world, {-10, 0, 8}, {-10, 0, 20});
  add_walker(world, {-8, 0, 18}, {8, 0, 18});
  run_for(world, 0.5F);
  const ObstacleId crate = must(navigation(world)->add_obstacle({.position = {0, 0, 0}, .radius = 0.8F}));
  std::uint32_t searches = 0;
  run_for(world, 0.5F, kTick, [&] { searches += world.stats()[Counter::searches]; });
  EXPECT_GE(searches, 1U);
  EXPECT_LE(searches, 2U);
  EXPECT_GT(walk_out(world, through_door, 60).metres, 30);

  ASSERT_OK(navigation(world)->move_obstacle(crate, {0, 0, 18}));
  rebuild_all_tiles(world);
  ASSERT_OK(world.move_to(through_door, kWest));
  EXPECT_LT(walk_out(world, through_door, 60).metres, 17);
}

TEST(Obstacles, SealingARoomMakesItUnreachableUntilOneIsRemoved) {
  World world = world_on(two_doors());
  Navigation& ground = *navigation(world);
  const AgentId strict = add_walker(world, kWest, kEast);
  const AgentId patient = must(world.add_agent({.position = {-10, 0, 15}}));
  ASSERT_OK(world.move_to(patient, {8, 0, 3}, {.accept_nearest = true}));
  const ObstacleId first = must(ground.add_obstacle({.shape = ObstacleShape::box, .depth = 3}));
  ASSERT_OK(ground.add_obstacle({.shape = ObstacleShape::box, .position = {0, 0, 18}, .depth = 3}));
  EXPECT_EQ(count_of(run_for(world, 1), EventKind::unreachable), 1U);
  EXPECT_EQ(status_of(world, strict), AgentStatus::unreachable);
  EXPECT_EQ(route_of(world, patient), RouteStatus::partial);
  EXPECT_FALSE(must(must(NavQuery::create(world)).reachable(kWest, kEast)));

  ASSERT_OK(ground.remove_obstacle(first));
  walk_out(world, patient, 60);
  EXPECT_EQ(status_of(world, patient), AgentStatus::arrived);
  EXPECT_TRUE(fails(ground.remove_obstacle(first), StatusCode::stale_handle));
  EXPECT_TRUE(fails(ground.move_obstacle({}, {}), StatusCode::stale_handle));
}

TEST(Obstacles, NoneIsLostHoweverManyOrLarge) {
  World world = world_on(plain(), 100, {.max_obstacles = 202});
  Navigation& ground = *navigation(world);
  const float area = walkable_area(world);
  const std::vector<AgentId> agents = add_roamers(world, 100);
  run_for(world, 0.2F);

  std::vector<ObstacleDef> defs = {{.position = {30, 0, 30}, .radius = 15}};
  for (const Vec3 point : random_points(plain(), 200, 9)) defs.push_back({.position = point, .radius = 0.4F});
  std::vector<ObstacleId> ids(defs.size());
  for (std::size_t index = 0; index < defs.size(); ++index)
    ids[index] = must(ground.add_obstacle(defs[index]));
  EXPECT_GT(ground.pending_tiles(), 80U);
  ASSERT_OK(world.step(kTick));
  EXPECT_EQ(world.stats()[Counter::tiles_rebuilt], NavigationDef{}.tiles_per_step);
  rebuild_all_tiles(world);

  run_for(world, 80, kTick, [&] {
    if (world.tick() % 20 != 0) return;
    for (const AgentId agent : agents) {
      const Vec3 at = position_of(world, agent);
      for (const ObstacleDef& def : defs) ASSERT_GT(flat_distance(at, def.position), def.radius + 0.29F);
    }
  });
  std::size_t arrived = 0;
  for (const AgentId agent : agents) {
    const AgentStatus status = status_of(world, agent);
    EXPECT_TRUE(status == AgentStatus::arrived || status == AgentStatus::unreachable ||
                status == AgentStatus::crowded_out)
        << name_of(status);
    arrived += status == AgentStatus::arrived ? 1 : 0;
  }
  EXPECT_GT(arrived, 60U);

  for (int round = 0; round < 10000; ++round)
    ASSERT_OK(ground.remove_obstacle(must(ground.add_obstacle({.position = {500, 0, 500}}))));
  ids.push_back(must(ground.add_obstacle({})));
  EXPECT_TRUE(fails(ground.add_obstacle({}), StatusCode::capacity, "max_obstacles"));
  for (const ObstacleId id : ids) ASSERT_OK(ground.remove_obstacle(id));
  rebuild_all_tiles(world);
  EXPECT_EQ(ground.obstacle_count(), 0U);
  EXPECT_EQ(walkable_area(world), area);
}

TEST(Obstacles, PathsStayShortAmongThem) {
  // The same crates, once carved at run time and once baked in, where the landmarks know of them.
  World world = world_on(plain(), 1, {.tiles_per_step = 1000});
  Geometry geometry{{{0, 0, 0}, {0, 0, 60}, {60, 0, 60}, {60, 0, 0}}, {0, 1, 2, 0, 2, 3}};
  for (const Vec3 at : random_points(plain(), 25, 4)) {
    ASSERT_OK(navigation(world)->add_obstacle(
        {.shape = ObstacleShape::box, .position = at, .width = 8, .depth = 1}));
    geometry.volumes.push_back(
        {{at + Vec3{-4, 0, -0.5F}, at + Vec3{4, 0, -0.5F}, at + Vec3{4, 0, 0.5F}, at + Vec3{-4, 0, 0.5F}},
         -1,
         1,
         kUnwalkable});
  }
  rebuild_all_tiles(world);
  const NavMesh baked = must(NavMesh::bake(geometry, {.cell = 0.1F}));
  NavQuery carved = must(NavQuery::create(world));
  NavQuery reference = must(NavQuery::create(baked));
  const std::vector<Vec3> points = random_points(baked, 200);
  float ours = 0;
  float theirs = 0;
  for (std::size_t index = 1; index < points.size(); ++index) {
    const Path path = must(carved.path(points[index - 1], points[index]));
    ASSERT_EQ(path.status, RouteStatus::complete);
    ours += path.length;
    theirs += must(reference.path(points[index - 1], points[index])).length;
  }
  EXPECT_NEAR(ours / theirs, 1, 0.01F);
}

TEST(Obstacles, AgentsOutliveTheLossOfAllGround) {
  World world = world_on(two_doors(), 4, {.tiles_per_step = 1000});
  const AgentId agent = add_walker(world, kWest, kEast);
  const ObstacleId lid = must(navigation(world)->add_obstacle({.radius = 100}));
  EXPECT_EQ(count_of(run_for(world, 1), EventKind::unreachable), 1U);
  ASSERT_OK(navigation(world)->remove_obstacle(lid));
  ASSERT_OK(world.move_to(agent, kEast));
  walk_out(world, agent, 30);
  EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
}

TEST(Obstacles, GroundThatATileHasNoRoomForIsCounted) {
  World world =
      world_on(bake_slabs({{0, 0, 100, 100}}, {.cell = 0.5F, .tile_size = 100}), 1, {.max_obstacles = 900});
  Random random(1);
  const auto place = [](int step) { return 3 + 3.2F * static_cast<float>(step); };
  for (int each = 0; each < 900; ++each)
    must(navigation(world)->add_obstacle(
        {.position = {place(each % 30), 0, place(each / 30) + random.uniform()}}));
  ASSERT_OK(world.step(kTick));
  EXPECT_GT(world.stats()[Counter::pieces_lost], 0U);
}

}  // namespace
}  // namespace throng::test
