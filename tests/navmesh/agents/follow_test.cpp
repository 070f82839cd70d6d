// Following a corridor and staying on the ground, also under shoves.
#include "agents/mesh_navigator.hpp"
#include "mesh/surface.hpp"
#include "tests/navmesh/fixtures.hpp"
#include "tests/support/floors.hpp"

namespace throng::test {
namespace {

MeshNavigator& inside(World& world) { return static_cast<MeshNavigator&>(*navigation(world)); }

float distance_to(Vec2 from, Vec2 to, Vec2 point) {
  return length(closest_on_segment(from, to, point) - point);
}

/// On its polygon at the right height, with an unbroken corridor and nothing between it and its corner.
void check_guidance(MeshNavigator& navigator, Slot slot) {
  const AgentTable& agents = navigator.core.agents;
  const NavGraph& graph = navigator.routes.graph(slot);
  const Route& route = navigator.routes[slot];
  const Vec2 at = flat(agents.position(slot));
  ASSERT_LE(length(closest_in_polygon(graph, route.poly, at) - at), 2 * graph.tolerance());
  ASSERT_NEAR(agents.y[slot], location_in(graph, route.poly, at).at.y, 0.01F);
  if (!agents.is_guided(slot)) return;

  PolyId last = route.poly;
  PolyId before_last = kNoPoly;
  navigator.routes.corridors.walk(route.corridor, [&](PolyId poly) {
    EXPECT_NE(std::exchange(before_last, last), poly) << "the corridor doubles back";
    EXPECT_NE(graph.portal(std::exchange(last, poly), poly), nullptr);
    return true;
  });
  ASSERT_EQ(last, route.end.poly);
  if (agents.guidance[slot] == Guidance::wait) return;  // It has a place to stand, and no corner.
  const Vec2 corner{agents.corner_x[slot], agents.corner_z[slot]};
  if (arrives(graph, cast_ray(graph, {}, route.poly, at, corner), corner)) return;
  // A line that runs along a wall may graze it.
  PolyId room[256];
  PolyList trail(room);
  trail.step_to(route.poly);
  Vec2 walker = at;
  for (int part = 1; part <= 64; ++part) {
    const Vec2 next = at + (corner - at) * (static_cast<float>(part) / 64);
    walker = move_along_surface(graph, {}, walker, next, trail);
    ASSERT_LT(length(walker - next), 0.02F) << "agent " << slot << " aims through a wall";
  }
}

TEST(Following, PassesEitherSideOfAPointWhereManyPolygonsMeet) {
  // Posts in a ring make a fan of thin polygons round the corner of four tiles.
  Geometry geometry = floors({{0, 0, 60, 60}});
  for (int post = 0; post < 22; ++post) {
    const Vec2 at = Vec2{30, 30} + direction_of(post * kPi / 11 + 0.1F) * 12;
    geometry.volumes.push_back(
        {.outline = {{at.x, 0, at.z}, {at.x + 0.4F, 0, at.z}, {at.x, 0, at.z + 0.4F}}, .area = kUnwalkable});
  }
  World world = world_on(must(NavMesh::bake(geometry, {.cell = 0.2F, .tile_size = 30})), 300);
  Random random(1);
  std::vector<AgentId> agents;
  while (agents.size() < 300) {
    const Vec2 way = direction_of(random.uniform(-kPi, kPi));
    const Vec3 middle{30 + random.uniform(-0.3F, 0.3F), 0, 30 + random.uniform(-0.3F, 0.3F)};
    const Vec3 along{way.x, 0, way.z};
    agents.push_back(add_walker(world, middle - along * 3, middle + along * 16));
    ASSERT_OK(world.set_body(agents.back(), {.avoids = 0}));
  }
  for (int tick = 0; tick < 16 * 30; ++tick) {
    ASSERT_OK(world.step(kTick));
    for (const AgentId agent : agents) {
      const Vec3 shove{random.uniform(-0.1F, 0.1F), 0, random.uniform(-0.1F, 0.1F)};
      if (tick >= 100) continue;
      ASSERT_NO_FATAL_FAILURE(check_guidance(inside(world), agent.index));
      ASSERT_OK(world.write_position(agent, position_of(world, agent) + shove));
    }
  }
  for (const AgentId agent : agents) EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
}

class Shoved : public ::testing::TestWithParam<float> {};
INSTANTIATE_TEST_SUITE_P(MetresFromOrigin, Shoved, ::testing::Values(0.0F, 5000.0F));

TEST_P(Shoved, AgentsStayOnTheGroundAimClearAndArrive) {
  World world = world_on(rough_level({GetParam(), 0, -GetParam()}), 80);
  const std::vector<AgentId> agents = add_roamers(world, 80);
  Random random(5);
  for (int tick = 0; tick < 900; ++tick) {
    ASSERT_OK(world.step(kTick));
    for (const AgentId agent : agents) {
      if (random.below(20) != 0) continue;
      const Vec2 shove = direction_of(random.uniform(-kPi, kPi)) * random.uniform(0, 2.5F);
      ASSERT_OK(world.write_position(agent, position_of(world, agent) + Vec3{shove.x, 0, shove.z}));
    }
    inside(world).follow(inside(world).core.tiers.in_crowd(0), 0);
    for (const AgentId agent : agents)
      ASSERT_NO_FATAL_FAILURE(check_guidance(inside(world), agent.index)) << tick;
  }
  run_for(world, 70);
  for (const AgentId agent : agents) {
    const AgentStatus status = status_of(world, agent);
    EXPECT_TRUE(status == AgentStatus::arrived || status == AgentStatus::crowded_out) << name_of(status);
  }
}

TEST(Follow, TheNearestWallIsAlwaysKnownOnceItCouldBeTouched) {
  World world = world_on(rough_level(), 100);
  const std::vector<AgentId> agents = add_roamers(world, 100);
  MeshNavigator& navigator = inside(world);
  const AgentTable& table = navigator.core.agents;
  const NavGraph& graph = navigator.navmesh.graph(0);
  std::size_t close = 0;
  std::size_t missed = 0;
  run_for(world, 10, kTick, [&] {
    if (world.tick() % 5 != 0) return;
    for (const AgentId agent : agents) {
      const Slot slot = agent.index;
      const Vec2 at = flat(table.position(slot));
      float nearest = 0.4F;
      graph.for_each_poly_near(at - Vec2{1, 1}, at + Vec2{1, 1}, [&](PolyId poly) {
        for (const Wall& wall : graph.mesh().walls(poly)) {
          const auto is_level = [&](Vec2 end) {
            return std::abs(on_surface(graph.mesh(), poly, end).y - table.y[slot]) <= 0.3F;
          };
          if (is_level(wall.from) && is_level(wall.to))
            nearest = std::min(nearest, distance_to(wall.from, wall.to, at));
        }
      });
      if (nearest == 0.4F) continue;
      float known = 1e9F;
      for (const WallColumns& wall : table.walls) {
        known = std::min(known, distance_to({wall.from_x[slot], wall.from_z[slot]},
                                            {wall.to_x[slot], wall.to_z[slot]}, at));
      }
      ++close;
      missed += known > nearest + 0.25F ? 1 : 0;
    }
  });
  EXPECT_GT(close, 300U);
  EXPECT_EQ(missed, 0U);
}

TEST(Follow, OneWhoStandsInADoorKnowsBothJambs) {
  World world = world_on(two_doors());
  const Slot slot = must(world.add_agent({.position = {0.2F, 0, 18.3F}})).index;
  run_for(world, kTick);
  const auto& walls = inside(world).core.agents.walls;
  EXPECT_NEAR(walls[0].from_z[slot], 18.7F, 0.15F);
  EXPECT_NEAR(walls[1].from_z[slot], 17.3F, 0.15F);
}

TEST(Follow, WalksAreStraightInTheOpenAndNearlyTautInTown) {
  for (const auto& [mesh, most] : {std::pair{&plain(), 1.001F}, std::pair{&town(), 1.04F}}) {
    NavQuery query = must(NavQuery::create(*mesh));
    const std::vector<Vec3> points = random_points(*mesh, 20);
    for (std::size_t index = 0; index < points.size(); index += 2) {
      World world = world_on(*mesh, 1);
      const AgentId agent = add_walker(world, points[index], points[index + 1]);
      const Trip trip = walk_out(world, agent, 200);
      EXPECT_EQ(status_of(world, agent), AgentStatus::arrived);
      EXPECT_LE(trip.metres, must(query.path(points[index], points[index + 1])).length * most);
    }
  }
}

TEST(Follow, CornersArePassedWithVariedClearanceAndMoreOnTheLeft) {
  const NavMesh bend = bake_slabs({{0, 0, 20, 6}, {14, 0, 20, 20}});
  const Vec3 one_end{2, 0, 4};
  const Vec3 other_end{16, 0, 18};
  const Vec3 corner = must(must(NavQuery::create(bend)).path(one_end, other_end)).corners[1];
  const auto clearances = [&](Vec3 from, Vec3 to) {
    std::vector<float> all;
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
      World world = world_on(bend, 1, {}, {.seed = seed});
      float least = 1e9F;
      for (const Vec3 at : walk_out(world, add_walker(world, from, to), 40).track)
        least = std::min(least, flat_distance(at, corner));
      all.push_back(least);
    }
    std::sort(all.begin(), all.end());
    return all;
  };
  const std::vector<float> on_right = clearances(one_end, other_end);
  const std::vector<float> on_left = clearances(other_end, one_end);
  EXPECT_GT(on_right.front(), 0.03F);
  EXPECT_GT(on_right.back() - on_right.front(), 0.15F);
  EXPECT_GT(on_left[10], on_right[10] + 0.3F);
}

TEST(Follow, AFastAgentNeverStepsBack) {
  std::vector<Slab> zigzag;
  for (const float at : {0, 8, 16, 24, 32})
    zigzag.insert(zigzag.end(), {{at, at, at + 11, at + 3}, {at + 8, at, at + 11, at + 11}});
  const NavMesh mesh = bake_slabs(zigzag);
  const Vec3 goal{41.5F, 0, 41};
  NavQuery query = must(NavQuery::create(mesh));
  for (const float acceleration : {8.0F, 100.0F, 1000.0F}) {
    World world = world_on(mesh, 1);
    const AgentId agent = add_walker(world, {1, 0, 1.5F}, goal, {.speed = 20, .acceleration = acceleration});
    float left = 1e9F;
    const std::vector<Event> events = run_for(world, 30, 0.05F, [&] {
      const float now = must(query.path(position_of(world, agent), goal)).length;
      EXPECT_LE(now, std::exchange(left, now) + 0.01F) << acceleration << " at tick " << world.tick();
    });
    EXPECT_EQ(count_of(events, EventKind::arrived), 1U);
    EXPECT_LT(length(must(world.agent(agent)).velocity), 0.01F);
  }
}

TEST(Follow, WandersInAStepSayWhenTheyWereCutShort) {
  World world = world_on(town(), 1, {.quick_search_nodes = 64});
  const Slot slot = must(world.add_agent({.position = {60, 0, 60}})).index;
  PointRequest requests[] = {{slot, {WanderMethod::circle, 10}, Random(1)},
                             {slot, {WanderMethod::within_cost, 100}, Random(2)}};
  inside(world).queries().pick_points(requests, 0);
  EXPECT_TRUE(requests[0].found && requests[1].found);
  EXPECT_LE(flat_distance(requests[0].point, {60, 0, 60}), 10);
  EXPECT_EQ(inside(world).core.take_counters()[static_cast<std::size_t>(Counter::wanders_cut)], 1U);
}

TEST(Follow, CornersListWhatLiesAhead) {
  World world = world_on(two_doors());
  const AgentId agent = add_walker(world, {-5, 0, 6}, {5, 0, 6});
  run_for(world, kTick);
  Vec3 corners[16];
  const std::size_t count = navigation(world)->corners(agent, corners);
  ASSERT_GE(count, 3U);
  EXPECT_LT(flat_distance(corners[0], {-1, 0, 1}), 0.6F);
  EXPECT_LT(flat_distance(corners[count - 1], {5, 0, 6}), 0.01F);
  EXPECT_EQ(navigation(world)->corners(agent, std::span(corners, 1)), 1U);
  ASSERT_OK(world.stop(agent));
  EXPECT_EQ(navigation(world)->corners(agent, corners), 0U);
}

TEST(Follow, ASlideRoundACornerIsNoLongerThanTheMove) {
  const NavMesh mesh = rough_level();
  World world = world_on(mesh);
  Random random(5);
  int slides = 0;
  for (const Vec3 start : random_points(mesh, 200)) {
    const AgentId agent = must(world.add_agent({.position = start}));
    // It keeps roughly to one direction, and so comes to walls and slides along them.
    const float course = random.uniform(-kPi, kPi);
    for (int move = 0; move < 400; ++move) {
      const Vec3 from = position_of(world, agent);
      const Vec2 offset = direction_of(course + random.uniform(-1, 1)) * 0.1F;
      ASSERT_OK(world.write_position(agent, from + Vec3{offset.x, 0, offset.z}));
      const float moved = flat_distance(position_of(world, agent), from);
      ASSERT_LT(moved, 0.105F);  // The nearest point on the next wall can be a little further.
      slides += moved < 0.09F ? 1 : 0;
    }
    ASSERT_OK(world.remove_agent(agent));
  }
  EXPECT_GT(slides, 1000);
}

}  // namespace
}  // namespace throng::test
