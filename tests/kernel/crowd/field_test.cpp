// Crowds on a navmesh: the faults that other libraries' users have met, and harder places than the scenes.
#include <algorithm>

#include "scene/metrics_recorder.hpp"
#include "tests/support/floors.hpp"
#include "tests/support/worlds.hpp"
#include "throng/nav_query.hpp"
#include "throng/navigation.hpp"

namespace throng::test {
namespace {

using namespace samples;

World world_on(const Geometry& geometry, std::uint32_t max_agents = 64) {
  return must(
      create_world({.max_agents = max_agents}, {.meshes = {must(NavMesh::bake(geometry, {.cell = 0.1F}))}}));
}

/// Columns from `first_x` on, each of `across` points centred on z = 0.
std::vector<Vec3> block(float first_x, int columns, int across, float step_x, float step_z) {
  std::vector<Vec3> points;
  for (int column = 0; column < columns; ++column) {
    for (int place = 0; place < across; ++place) {
      points.push_back({first_x + static_cast<float>(column) * step_x, 0,
                        static_cast<float>(2 * place + 1 - across) * step_z / 2});
    }
  }
  return points;
}

/// Two crowds that swap sides along x.
Scene both_ways(const Geometry& geometry, int columns, int across, float start, float end, double seconds) {
  Scene scene{
      .geometry = geometry, .bake = {.cell = 0.1F}, .seconds = seconds, .profiles = {{.name = "walker"}}};
  for (const float side : {-1.0F, 1.0F}) {
    scene.groups.push_back({.at = block(side * start, columns, across, side, 1),
                            .goals = block(-side * end, columns, across, side * 2, 2)});
  }
  scene.expect = {{Metric::not_arrived, 0}, {Metric::overlap_worst, 0.2}, {Metric::overlap_share, 0.005}};
  return scene;
}

void expect_limits_held(const Scene& scene) {
  const Metrics figures = must(measure(scene));
  EXPECT_TRUE(figures.missed(scene.limits()).empty()) << verdict(figures, scene.limits());
}

// Streams that merge into their halves too late lock each other at some angles only.
TEST(FieldCase, ANarrowBridgeNeverLocksAtAnyAngle) {
  const Scene scene = both_ways(floors({{-40, -10, -10, 10}, {10, -10, 40, 10}, {-10, -1.5F, 10, 1.5F}}), 10,
                                10, 12, 38, 110);
  for (int turn = 1; turn <= 6; ++turn)
    expect_limits_held(must(transformed(scene, {.turn = static_cast<float>(turn), .mirror = turn % 2 == 0})));
}

TEST(FieldCase, AFastAgentOnAZigzagNeverStepsBack) {
  const Geometry zigzag = floors(
      {{0, 0, 12, 3}, {9, 0, 12, 15}, {9, 12, 24, 15}, {21, 0, 24, 15}, {21, 0, 36, 3}, {33, 0, 36, 15}});
  for (const float acceleration : {8.0F, 60.0F, 1000.0F}) {
    SCOPED_TRACE(acceleration);
    World world = world_on(zigzag);
    const AgentId agent =
        add_walker(world, {1, 0, 1.5F}, {34.5F, 0, 13}, {.speed = 20, .acceleration = acceleration});
    Vec3 last = position_of(world, agent);
    Vec3 last_step;
    NavQuery query = must(NavQuery::create(world));
    float last_left = 1000;
    const auto events = run_for(world, 25, 0.05F, [&] {
      const Vec3 step = position_of(world, agent) - last;
      const float left = must(query.path(position_of(world, agent), {34.5F, 0, 13})).length;
      // Giving a corner a wide berth can add a centimetre to the taut path.
      EXPECT_LE(left, last_left + 0.02F) << "at " << world.time();
      last_left = left;
      EXPECT_GE(dot(step, last_step), -1e-3F) << "at " << world.time();
      last = last + step;
      last_step = step;
    });
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].kind, EventKind::arrived);
    EXPECT_LT(flat_distance(last, {34.5F, 0, 13}), 0.15F);
    EXPECT_EQ(last_step, Vec3{});
  }
}

TEST(FieldCase, CrowdsCrossANarrowBridgeBothWaysAndStayOnIt) {
  const Scene scene = both_ways(floors({{-40, -10, -10, 10}, {10, -10, 40, 10}, {-10, -1.5F, 10, 1.5F}}), 10,
                                10, 12, 38, 150);
  Simulation simulation = must(Simulation::create(scene));
  MetricsRecorder judge(scene, simulation.level());
  while (!simulation.finished()) {
    const std::vector<Vec3> positions = simulation.positions();
    for (const Vec3 at : positions)
      ASSERT_TRUE(std::abs(at.x) > 10 || std::abs(at.z) < 1.25F) << at.x << ", " << at.z;
    judge.add_frame(positions);
    ASSERT_OK(simulation.step());
  }
  EXPECT_TRUE(judge.metrics().missed(scene.limits()).empty()) << verdict(judge.metrics(), scene.limits());
}

TEST(FieldCase, ImmovableAgentsStayAndTheWalkerReportsBeingBlocked) {
  World world = world_on(floors({{-10, -2, 10, 2}}));
  std::vector<AgentId> blockers;
  for (const Vec3 place : block(0, 1, 6, 0, 0.64F)) {
    blockers.push_back(must(world.add_agent({.position = place, .body = {.mover = Mover::immovable}})));
  }
  const std::vector<float> places(world.columns().z.begin(), world.columns().z.end());
  const AgentId walker = add_walker(world, {-5, 0, 0}, {5, 0, 0});
  while (position_of(world, walker).x < -1 && world.time() < 10) ASSERT_OK(world.step(kTick));

  EXPECT_EQ(count_of(run_for(world, 3), EventKind::blocked), 1U);
  EXPECT_TRUE(run_for(world, 10).empty());
  EXPECT_EQ(status_of(world, walker), AgentStatus::blocked);
  EXPECT_LT(position_of(world, walker).x, -0.4F);
  for (const AgentId blocker : blockers)
    EXPECT_EQ(flat(position_of(world, blocker)), (Vec2{0, places[blocker.index]}));

  for (const int index : {2, 3, 4, 5}) ASSERT_OK(world.remove_agent(blockers[index]));
  EXPECT_EQ(count_of(run_for(world, 8), EventKind::arrived), 1U);
}

TEST(FieldCase, ALevelAHundredKilometresOutIsRefused) {
  const auto mesh = NavMesh::bake(floors({{100000, 0, 100020, 20}}));
  ASSERT_FALSE(mesh.ok());
  EXPECT_NE(std::string(mesh.status().message()).find("32000"), std::string::npos) << mesh.status().message();
}

TEST(Crowd, TakesTurnsAtADoorThatFitsOne) {
  expect_limits_held(both_ways(
      floors({{-21, -10, -0.5F, 10}, {0.5F, -10, 21, 10}, {-0.5F, -0.55F, 0.5F, 0.55F}}), 3, 4, 4, 20, 90));
}

TEST(Crowd, OneSideBacksOutOfALongPassageThatFitsOne) {
  for (const int across : {1, 5}) {
    expect_limits_held(both_ways(floors({{-30, -6, -12, 6}, {12, -6, 30, 6}, {-12, -0.5F, 12, 0.5F}}), 2,
                                 across, 15, 28, 200));
  }
}

TEST(Crowd, APileInTheCornerOfACorridorSpreadsAlongIt) {
  Scene scene = both_ways(floors({{0, 0, 120, 4}}), 0, 0, 0, 0, 70);
  scene.groups.resize(1);
  scene.groups[0].at.assign(300, {0.5F, 0, 0.5F});
  scene.expect = {{Metric::apart_by, 50}};
  expect_limits_held(scene);
}

TEST(Crowd, AHairBesideADoorPostIsNoPlaceToStick) {
  World world = world_on(floors({{-5, -5, -0.5F, 5}, {0.5F, -5, 9, 5}, {-0.5F, -0.5F, 0.5F, 0.5F}}));
  for (const float side : {-1.0F, 1.0F}) {
    for (const float hair : {0.0F, 1e-5F, 5e-5F, 3e-4F, 2e-3F, 0.019F, 0.021F, 0.05F}) {
      const AgentId agent = add_walker(world, {-0.8F, 0, side * (0.2F + hair)}, {6, 0, side * 4});
      EXPECT_EQ(count_of(run_for(world, 8), EventKind::arrived), 1U) << side * hair;
      ASSERT_OK(world.remove_agent(agent));
    }
  }
}

TEST(Crowd, AvoidsOnARampAndKeepsItsHeight) {
  World world = world_on(floors({{-5, -2, 0, 2}, {0, -2, 12, 2, 0, 6}, {12, -2, 17, 2, 6, 6}}));
  const AgentId up = add_walker(world, {-3, 0, 0}, {15, 6, 0});
  const AgentId down = add_walker(world, {15, 6, 0}, {-3, 0, 0});
  const auto events = run_for(world, 16, kTick, [&] {
    const Vec3 at = position_of(world, up);
    EXPECT_NEAR(at.y, std::clamp(at.x / 2, 0.0F, 6.0F), 0.2);
    EXPECT_GT(flat_distance(at, position_of(world, down)), 0.57F);
  });
  EXPECT_EQ(count_of(events, EventKind::arrived), 2U);
}

TEST(Crowd, FormsLanesInCounterflow) {
  Simulation simulation =
      must(Simulation::create(must(read_scene(source_path("samples/scenes/counterflow.json")))));
  while (simulation.world().time() < 30) ASSERT_OK(simulation.step());
  const std::vector<Vec3> positions = simulation.positions();
  int inside = 0;
  int keeping_right = 0;
  for (std::size_t index = 0; index < positions.size(); ++index) {
    if (std::abs(positions[index].x) > 10) continue;
    ++inside;
    keeping_right += (positions[index].z > 0) == (index < positions.size() / 2) ? 1 : 0;
  }
  ASSERT_GT(inside, 40);
  EXPECT_GT(keeping_right, inside * 3 / 4);
}

}  // namespace
}  // namespace throng::test
