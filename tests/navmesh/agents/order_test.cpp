// What an order means: its stopping distance, the costs of areas, and the mesh for a body.
#include "tests/navmesh/fixtures.hpp"

namespace throng::test {
namespace {

/// Walks to the goal, and checks that it arrives without dawdling.
Vec3 stopping_place(const NavMesh& mesh, Vec3 from, Vec3 goal, float within, float most_metres) {
  World world = world_on(mesh);
  const AgentId agent = add_walker(world, from, goal, {.stopping_distance = within});
  const Trip trip = walk_out(world, agent, 120);
  EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
  EXPECT_LE(trip.metres, most_metres);
  EXPECT_LT(trip.seconds, trip.metres / 1.4F + 0.7F);
  return position_of(world, agent);
}

TEST(StoppingDistance, IsMeasuredToAGoalInsideABlockFromEverySide) {
  const NavMesh mesh = bake_slabs({{-20, -20, 20, -2}, {-20, 2, 20, 20}, {-20, -2, -2, 2}, {2, -2, 20, 2}});
  for (int side = 0; side < 16; ++side) {
    const Vec2 from = direction_of(side * kPi / 8) * 15;
    for (const Vec3 goal : {Vec3{}, Vec3{1.2F, 0, -0.5F}}) {
      const Vec3 start{from.x, 0, from.z};
      const Vec3 end = stopping_place(mesh, start, goal, 5, length(start - goal) - 5 + 0.8F);
      EXPECT_NEAR(length(end - goal), 4.95F, 0.06F) << "from side " << side;
    }
  }
}

TEST(StoppingDistance, TakesTheNearBankEvenWhereTheFarOneIsNearerToTheGoal) {
  // A river along x, a bridge at its end, and a wall that hides the near bank from the start.
  const NavMesh mesh =
      bake_slabs({{0, 2, 60, 10}, {0, -10, 60, -2}, {56, -2, 60, 2}, {0, 11, 30, 16}, {26, 10, 30, 11}});
  const Vec3 goal{10, 0, -1};
  const Vec3 end = stopping_place(mesh, {10, 0, 14}, goal, 5, 36);
  EXPECT_GT(end.z, 2);
  EXPECT_NEAR(length(end - goal), 4.95F, 0.06F);
}

TEST(StoppingDistance, HoldsRoundACornerWithNoCrawl) {
  const NavMesh mesh = bake_slabs({{0, 0, 20, 3}, {17, 0, 20, 20}});
  for (const float within : {0.5F, 2.0F, 5.0F, 9.0F}) {
    for (const float z : {4.0F, 6.0F, 9.0F, 15.0F}) {
      const Vec3 goal{18.5F, 0, z};
      EXPECT_NEAR(length(stopping_place(mesh, {1, 0, 1.5F}, goal, within, 35) - goal), within - 0.05F, 0.06F)
          << within << " m from a goal at z " << z;
    }
  }
}

TEST(StoppingDistance, DoesNotReachThroughAWallOrAFloor) {
  const Vec3 next_door{2, 0, 10};
  EXPECT_GT(stopping_place(bake_slabs({{-10, 0, 0, 30}, {0.5F, 0, 10, 30}, {0, 26, 0.5F, 30}}), {-1, 0, 10},
                           next_door, 5, 35)
                .x,
            0.5F);
  const NavMesh house = bake_slabs({{0, 0, 30, 12}, {2, 8, 10, 11, 0, 0, 3}, {10, 0, 30, 11, 3}});
  const Vec3 upstairs{22, 3, 4};
  const Vec3 end = stopping_place(house, {28, 0, 4}, upstairs, 5, 50);
  EXPECT_NEAR(end.y, 3, 0.1F);
  EXPECT_NEAR(length(end - upstairs), 4.95F, 0.06F);
}

TEST(StoppingDistance, CountsTheRiseOfASlopeButNotAGoalsHeightOverTheGround) {
  const NavMesh ramp = bake_slabs({{0, 0, 20, 5, 0, 0, 15}});
  const Vec3 ground{16, 12, 2.5F};
  for (const float above : {0.0F, 1.5F})
    EXPECT_NEAR(length(stopping_place(ramp, {1, 0.75F, 2.5F}, ground + Vec3{0, above, 0}, 5, 20) - ground),
                4.95F, 0.15F);
}

TEST(StoppingDistance, IsNotKeptFromTheNearestPointToAGoalOutOfReach) {
  World world = world_on(plain());
  const AgentId agent = must(world.add_agent({.position = {40, 0, 30}}));
  ASSERT_OK(world.move_to(agent, {70, 0, 30}, {.stopping_distance = 5, .accept_nearest = true}));
  walk_out(world, agent, 30);
  EXPECT_EQ(status_of(world, agent), AgentStatus::stopped_short);
  EXPECT_GT(position_of(world, agent).x, 59.3F);
}

TEST(StoppingDistance, CanChangeOnTheWay) {
  World world = world_on(bake_slabs({{0, 0, 20, 3}, {17, 0, 20, 20}}));
  const Vec3 goal{18.5F, 0, 6};
  const AgentId agent = add_walker(world, {1, 0, 1.5F}, goal);
  run_for(world, 1);
  ASSERT_OK(world.move_to(agent, goal, {.stopping_distance = 9}));
  walk_out(world, agent, 30);
  EXPECT_NEAR(length(position_of(world, agent) - goal), 8.95F, 0.06F);
}

constexpr std::uint8_t kBog = 1;

World with_dear_bog(const NavMesh& mesh) {
  World world = world_on(mesh);
  AreaFilter filter;
  filter.costs[kBog] = 20;
  EXPECT_OK(navigation(world)->set_filter(AreaFilterId::standard, filter));
  return world;
}

TEST(AreaCosts, HoldForARouteThatFollowsItsGoalOverDearGround) {
  const NavMesh mesh = bake_slabs({{0, 0, 40, 40}, {15, 12, 25, 28, 0, kBog}});
  for (const float stride : {0.1F, 0.2F, 1.0F, 3.5F}) {
    World world = with_dear_bog(mesh);
    const AgentId agent = must(world.add_agent({.position = {2, 0, 20}}));
    for (int tick = 0; tick < 1200; ++tick) {
      ASSERT_OK(world.move_to(agent, {std::min(11 + tick * stride, 35.0F), 0, 20}));
      ASSERT_OK(world.step(kTick));
      const Vec3 at = position_of(world, agent);
      ASSERT_FALSE(std::abs(at.x - 20) < 4.7F && std::abs(at.z - 20) < 7.7F)
          << "in the bog at a stride of " << stride;
    }
    EXPECT_GT(position_of(world, agent).x, 34.5F);
  }
}

TEST(AreaCosts, KeepTheRoomLeftAtACornerOffDearGround) {
  // A path 0.6 m wide that turns left and then right, in a bog.
  const NavMesh mesh = bake_slabs({{0, 0, 30, 30, 0, kBog},
                                   {0, 20, 15.6F, 20.6F, 0, 2},
                                   {15, 10, 15.6F, 20, 0, 2},
                                   {15, 9.4F, 30, 10, 0, 2}},
                                  {.cell = 0.1F});
  World world = with_dear_bog(mesh);
  for (int walker = 0; walker < 8; ++walker) {
    const AgentId agent = add_walker(world, {1, 0, 20.3F}, {29, 0, 9.7F});
    for (const Vec3 at : walk_out(world, agent, 40).track) {
      const float off = std::min({std::abs(at.z - 20.3F), std::abs(at.x - 15.3F), std::abs(at.z - 9.7F)});
      ASSERT_LT(off, 0.45F) << "at " << at.x << ", " << at.z;
    }
    EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
    ASSERT_OK(world.remove_agent(agent));
  }
}

/// Two rooms, joined at z = 0 by a crawlspace 1.2 m high and at z = 18 by a door.
NavMesh crawlspace_for(float radius, float height) {
  return bake_slabs(
      {{-12, -6, -1, 22}, {1, -6, 12, 22}, {-1, -1, 1, 1}, {-1, -1, 1, 1, 1.2F}, {-1, 16, 1, 20}},
      {.radius = radius, .height = height, .cell = 0.1F});
}

TEST(Sizes, HeightChoosesTheMeshInAnyOrderForAgentsAndQueries) {
  const NavMesh low = crawlspace_for(0.3F, 0.8F);
  const NavMesh high = crawlspace_for(0.3F, 1.8F);
  const NavMesh wide_and_high = crawlspace_for(0.6F, 1.8F);
  for (const std::vector<NavMesh>& meshes : {std::vector{low, high}, {high, low}, {wide_and_high, low}}) {
    for (const float height : {0.5F, 0.8F, 1.0F, 1.8F, 3.0F}) {
      World world = must(create_world({.max_agents = 1}, {.meshes = meshes}));
      const AgentId agent = add_walker(world, {-6, 0, 0}, {6, 0, 0}, {.height = height});
      const Path path =
          must(must(NavQuery::create_for(world, {.height = height})).path({-6, 0, 0}, {6, 0, 0}));
      EXPECT_EQ(path.length < 13, height <= 0.8F) << height;
      EXPECT_EQ(walk_out(world, agent, 60).metres < 13, height <= 0.8F) << height;
      EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
    }
  }
}

TEST(Sizes, OneWhoStandsUpInACrawlspaceComesOutOfItAndNotOntoItsRoof) {
  World world = must(
      create_world({.max_agents = 1}, {.meshes = {crawlspace_for(0.3F, 0.8F), crawlspace_for(0.3F, 1.8F)}}));
  const AgentId agent = add_walker(world, {-0.02F, 0, 0}, {6, 0, 0}, {.height = 0.8F});
  ASSERT_OK(world.set_body(agent, {.height = 1.8F}));
  EXPECT_NEAR(position_of(world, agent).y, 0, 0.1F);
  EXPECT_LT(position_of(world, agent).x, -1);
  EXPECT_GT(walk_out(world, agent, 60).metres, 30);

  // Crouching is no reason to plan again where it keeps the same mesh.
  ASSERT_OK(world.move_to(agent, {6, 0, 10}));
  run_for(world, 1);
  ASSERT_OK(world.set_body(agent, {.height = 1.2F}));
  EXPECT_EQ(route_of(world, agent), RouteStatus::complete);
}

}  // namespace
}  // namespace throng::test
