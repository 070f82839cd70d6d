// Crowds on hills, ramps and storeys.
#include "agents/mesh_navigator.hpp"
#include "mesh/surface.hpp"
#include "tests/navmesh/fixtures.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

/// 60 m square, of 3 m quads with random heights.
NavMesh hills(std::uint64_t seed, Vec3 shift) {
  constexpr std::uint32_t kSide = 21;
  Random random(seed);
  Geometry geometry;
  for (std::uint32_t at = 0; at < kSide * kSide; ++at) {
    const std::uint32_t row = at / kSide;
    const std::uint32_t column = at % kSide;
    geometry.vertices.push_back(shift + Vec3{3.0F * column, 0.5F * row + random.uniform(0, 1), 3.0F * row});
    if (row > 0 && column > 0)
      geometry.indices.insert(geometry.indices.end(),
                              {at, at - kSide, at - 1, at - 1, at - kSide, at - kSide - 1});
  }
  return must(NavMesh::bake(geometry, {.cell = 0.25F, .tile_size = 20}));
}

void add_boulders(World& world, std::uint64_t seed) {
  for (const Vec3 at : random_points(navigation(world)->meshes()[0], 25, seed))
    ASSERT_OK(navigation(world)->add_obstacle({.position = at - Vec3{0, 1, 0}, .height = 3, .radius = 0.8F}));
  rebuild_all_tiles(world);
}

/// Against the plain search of the polygon's height triangles.
void expect_all_on_the_surface(World& world) {
  const Routes& routes = static_cast<MeshNavigator&>(*navigation(world)).routes;
  for (const AgentId agent : world.columns().ids) {
    const NavGraph& graph = routes.graph(agent.index);
    const auto [at, poly] = routes.location(agent.index);
    ASSERT_LE(length(closest_in_polygon(graph, poly, flat(at)) - flat(at)), 2 * graph.tolerance());
    ASSERT_NEAR(at.y, surface_height(graph.mesh().tile(poly), graph.mesh().poly(poly), flat(at)), 0.005F);
  }
}

TEST(Slopes, MovesStayInSimdAndOnTheSurfaceAlsoRoundObstacles) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    SCOPED_TRACE(seed);
    World world = world_on(hills(seed, Vec3{1, 0.1F, -1} * (seed == 3 ? 5000.0F : 0.0F)), 150);
    add_roamers(world, 150, seed);
    for (const bool carved : {false, true}) {
      if (carved) add_boulders(world, seed + 10);
      std::uint32_t slow = 0;
      for (int tick = 0; tick < 200; ++tick) {
        ASSERT_OK(world.step(kTick));
        ASSERT_NO_FATAL_FAILURE(expect_all_on_the_surface(world));
        slow += world.stats()[Counter::slow_moves];
      }
      EXPECT_GT(slow, 0U);
      EXPECT_LT(slow, 150 * 200 / 10);
    }
  }
}

TEST(Slopes, GiveTheSameBitsOnEveryInstructionSetAndAfterASaveOrARollback) {
  const NavMesh mesh = hills(4, {});
  const auto start = [&](const WorldDef& def) {
    World world = world_on(mesh, 300, {}, def);
    for (const AgentId agent : add_roamers(world, 300))
      EXPECT_OK(
          world.move_to(agent, must(world.agent(agent)).goal, {.stopping_distance = agent.index % 9 * 1.0F}));
    add_boulders(world, 5);
    run_for(world, 3);
    return world;
  };
  const auto finish = [](World& world) {
    run_for(world, 4);
    return world.state_hash();
  };
  World world = start({.isa = Isa::scalar});
  const std::vector<std::byte> file = must(world.save());
  std::vector<std::byte> image(world.rollback_size());
  ASSERT_OK(world.take_rollback(image));
  const std::uint64_t hash = finish(world);

  ASSERT_OK(world.restore_rollback(image));
  EXPECT_EQ(finish(world), hash);
  World loaded = world_on(mesh, 300);
  ASSERT_OK(loaded.load(file));
  EXPECT_EQ(finish(loaded), hash);
  ShuffledScheduler scheduler(3);
  for (const Isa isa : supported_isas()) {
    World other = start({.isa = isa, .scheduler = &scheduler});
    EXPECT_EQ(finish(other), hash) << name_of(isa);
  }
}

TEST(Storeys, TheWallsOfTheFloorUnderAnOpenRampStopNobodyOnIt) {
  for (const float run : {3.5F, 7.0F, 14.0F}) {
    for (const float height : {0.6F, 1.8F}) {
      const NavMesh mesh = bake_slabs({{0, 0, 30, 20}, {16, 5, 24, 15, 3}, {16 - run, 8, 16, 11, 0, 0, 3}},
                                      {.height = height, .cell = 0.1F});
      for (const float z : {8.4F, 9.5F, 10.6F}) {
        World world = world_on(mesh);
        const Vec3 top{19, 3, z};
        const Vec3 bottom{1, 0, z};
        const AgentId agent = must(world.add_agent({.position = top, .body = {.height = height}}));
        for (const Vec3 goal : {bottom, top}) {
          ASSERT_OK(world.move_to(agent, goal));
          EXPECT_LT(walk_out(world, agent, 30).seconds, 18 / 1.4F + 1) << run << " m long, at z " << z;
          EXPECT_LT(length(position_of(world, agent) - goal), 0.2F);
        }
      }
    }
  }
}

TEST(Storeys, ACrowdOnEachOfManyFloorsKeepsApart) {
  constexpr std::uint32_t kFloors = 20;
  constexpr std::uint32_t kEach = 36;
  std::vector<Slab> floors;
  for (std::uint32_t floor = 0; floor < kFloors; ++floor) floors.push_back({-6, -6, 6, 6, 2.5F * floor});
  World world = world_on(bake_slabs(floors), kFloors * kEach);
  for (std::uint32_t index = 0; index < kFloors * kEach; ++index) {
    const std::uint32_t floor = index / kEach;
    const std::uint32_t row = index % kEach / 6;
    const Vec3 from{index % 6 - 2.5F, 2.5F * floor, row - 2.5F};
    add_walker(world, from, {-from.x, from.y, -from.z});
  }
  float least = 1;
  run_for(world, 6, kTick, [&] {
    EXPECT_EQ(world.stats()[Counter::neighbors_sampled], 0U);
    const AgentColumns all = world.columns();
    for (std::uint32_t one = 0; one < kFloors * kEach; ++one) {
      for (std::uint32_t other = one - one % kEach; other < one; ++other)
        least = std::min(least, length(Vec2{all.x[one] - all.x[other], all.z[one] - all.z[other]}));
    }
  });
  EXPECT_GT(least, 0.6F * 0.8F);
}

}  // namespace
}  // namespace throng::test
