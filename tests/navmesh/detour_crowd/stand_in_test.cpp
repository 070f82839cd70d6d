// What the stand-in does beyond dtCrowd.
#include "base/random.hpp"
#include "bench/step/detour_crowd.hpp"
#include "scene/metrics_recorder.hpp"
#include "tests/navmesh/detour_crowd/game.hpp"
#include "tests/navmesh/levels/plain_recast.hpp"
#include "tests/support/schedulers.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

class ThroughTheStandIn : public ::testing::TestWithParam<const char*> {};

TEST_P(ThroughTheStandIn, ACrowdSceneHoldsItsLimitsOnAMeshOfPlainRecast) {
  using namespace samples;
  const Simulation simulation = must(Simulation::create(
      must(read_scene(source_path(std::string("samples/scenes/") + GetParam() + ".json")))));
  const NavMesh& ours = simulation.level().meshes[0];
  const BakeDef def{
      .radius = ours.agent_radius(), .height = ours.agent_height(), .cell = ours.cell(), .tile_size = 32};
  const Metrics figures =
      must(bench::measure_through(bench::CrowdClass::stand_in, simulation,
                                  detour_of_plain_recast(simulation.level().geometry, def, false)));
  EXPECT_TRUE(figures.missed(simulation.scene().limits()).empty())
      << verdict(figures, simulation.scene().limits());
}

INSTANTIATE_TEST_SUITE_P(Nine, ThroughTheStandIn,
                         ::testing::Values("circle", "counterflow", "door", "door-both-ways", "gather",
                                           "head-on", "idle-wall", "stacked", "storeys"));

TEST(StandIn, TakesPositionsAndParametersThatTheGameWrites) {
  TileCacheLevel level(two_rooms());
  Game<DetourCrowd> game(level.mesh);
  game.send(game.add(kWest), {4, 0, 20});
  dtCrowdAgent& agent = *game.crowd.getEditableAgent(0);
  game.run(1);
  agent.npos[0] += 1;
  agent.params.maxSpeed = 1;
  game.run(1);
  EXPECT_NEAR(agent.npos[0], 4.9F, 0.1F);
  EXPECT_NEAR(dtVlen(agent.vel), 1, 0.05F);
  for (const float x : {27.0F, 100.0F, 9.0F}) {
    agent.npos[0] = x;
    game.run(0.1F);
    EXPECT_NEAR(agent.npos[0], x, 0.2F);
    EXPECT_EQ(agent.state, x == 100 ? DT_CROWDAGENT_STATE_INVALID : DT_CROWDAGENT_STATE_WALKING);
  }
  game.run(20);
  EXPECT_LT(game.distance(0, {4, 0, 20}), 0.3F);
}

TEST(StandIn, TakesTheCheaperWayWhereCostsAreUnderOne) {
  TileCacheLevel level({{0, 0, 30, 6}, {0, 6, 30, 10, 20}});
  Game<DetourCrowd> game(level.mesh);
  game.crowd.getEditableFilter(0)->setAreaCost(20, 0.2F);
  game.send(game.add({1, 0, 3}), {29, 0, 3});
  EXPECT_GT(game.run(16), 6);
  EXPECT_LT(game.distance(0, {29, 0, 3}), 0.3F);
}

TEST(StandIn, FindsAChangeWithinItsBudget) {
  TileCacheLevel level(two_rooms());
  DetourCrowd crowd({.polygons_per_update = 1});
  ASSERT_TRUE(crowd.init(1, 0.3F, &level.mesh));
  level.mesh.setPolyArea(Game<dtCrowd>(level.mesh).ref_at({27, 0, 20}), 9);
  const auto has_it = [&] {
    return std::ranges::count(navigation(*crowd.world())->polygons(), 9, &NavPolygon::area);
  };
  const std::size_t polygons = navigation(*crowd.world())->polygons().size();
  crowd.update(0.01F, nullptr);
  EXPECT_EQ(has_it(), 0);
  for (std::size_t update = 1; update < polygons; ++update) crowd.update(0.01F, nullptr);
  EXPECT_EQ(has_it(), 1);
}

TEST(StandIn, FollowsTilesThatComeFarFromAllOthers) {
  TileCacheLevel level({{0, 0, 7, 7}, {2001, 1, 2007, 7}});
  level.unload(2004, 4);
  Game<DetourCrowd> game(level.mesh);
  game.send(game.add({1, 0, 1}), {6, 0, 6});
  game.run(0.5F);
  level.load(2004, 4);
  game.send(game.add({2002, 0, 2}), {2006, 0, 6});
  game.run(4);
  EXPECT_OK(game.crowd.status());
  EXPECT_LT(game.distance(0, {6, 0, 6}), 0.3F);
  EXPECT_LT(game.distance(1, {2006, 0, 6}), 0.3F);
}

TEST(StandIn, GivesTheSameRecordsOnAnyNumberOfThreads) {
  TileCacheLevel level({{0, 0, 40, 40}});
  const auto play = [&](Scheduler* scheduler) {
    DetourCrowd crowd(scheduler);
    EXPECT_TRUE(crowd.init(900, 0.3F, &level.mesh));
    const dtCrowdAgentParams params = walker();
    for (int index = 0; index < 900; ++index) {
      const int row = index / 30;
      const Point at{5.0F + index % 30, 0, 5.0F + row}, inwards{20 - at[0], 0, 20 - at[2]};
      crowd.requestMoveVelocity(crowd.addAgent(at.data(), &params), inwards.data());
    }
    for (int tick = 0; tick < 20; ++tick) crowd.update(0.05F, nullptr);
    std::vector<float> figures;
    for (int index = 0; index < 900; ++index)
      figures.insert(figures.end(),
                     {crowd.getAgent(index)->npos[0], static_cast<float>(crowd.getAgent(index)->nneis)});
    return figures;
  };
  ThreadScheduler threads(3);
  EXPECT_EQ(play(&threads), play(nullptr));
}

TEST(StandIn, ListsTheWorldsNeighborsWithoutThoseThatHaveNoIndex) {
  TileCacheLevel level({{0, 0, 40, 40}});
  for (const Isa isa : {Isa::scalar, Isa::best}) {
    DetourCrowd crowd({.world = {.max_agents = 50, .isa = isa}});
    ASSERT_TRUE(crowd.init(301, 0.3F, &level.mesh));
    const dtCrowdAgentParams params = walker();
    Random random(3);
    const auto anywhere = [&] { return Vec3{random.uniform(5, 30), 0, random.uniform(5, 30)}; };
    for (int index = 0; index < 301; ++index) {
      const Vec3 at = anywhere();
      crowd.requestMoveVelocity(crowd.addAgent(&at.x, &params), Point{1, 0, 0}.data());
    }
    World& world = *crowd.world();
    for (int extra = 0; extra < 50; ++extra) must(world.add_agent({.position = anywhere()}));
    crowd.update(0.05F, nullptr);
    for (int index = 0; index < 301; ++index) {
      AgentId found[8];
      std::vector<int> expected, listed;
      for (const AgentId other : std::span(found, world.neighbors(crowd.agent_id(index), found))) {
        if (other.index < 301) expected.push_back(static_cast<int>(other.index));
      }
      const dtCrowdAgent& record = *crowd.getAgent(index);
      for (const dtCrowdNeighbour& neighbor : std::span(record.neis, record.nneis)) {
        listed.push_back(neighbor.idx);
        EXPECT_NEAR(std::sqrt(neighbor.dist), dtVdist2D(record.npos, crowd.getAgent(neighbor.idx)->npos),
                    0.4F);
      }
      ASSERT_EQ(listed, expected) << index;
    }
  }
}

TEST(StandIn, RefusesWhatWouldCrashDtCrowd) {
  DetourCrowd crowd;
  const dtCrowdAgentParams params = walker();
  crowd.update(0.1F, nullptr);
  EXPECT_EQ(crowd.addAgent(kWest.data(), &params), -1);
  EXPECT_FALSE(crowd.init(4, 0.3F, nullptr));
  EXPECT_TRUE(fails(crowd.status(), StatusCode::invalid_argument, "null"));

  TileCacheLevel level(two_rooms());
  Game<DetourCrowd> game(level.mesh);
  const float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(game.add({nan, 0, 0}), -1);
  EXPECT_EQ(game.add(kWest, walker(DT_CROWD_MAX_QUERY_FILTER_TYPE)), -1);
  EXPECT_EQ(game.crowd.addAgent(kWest.data(), nullptr), -1);
  ASSERT_EQ(game.add(kWest), 0);
  EXPECT_TRUE(game.crowd.requestMoveTarget(0, ~dtPolyRef{0}, Point{4, 0, 6}.data()));
  game.crowd.getEditableAgent(0)->npos[0] = nan;
  game.crowd.getEditableAgent(0)->params.radius = nan;
  game.crowd.getEditableFilter(0)->setAreaCost(DT_TILECACHE_WALKABLE_AREA, -1);
  game.crowd.update(nan, nullptr);
  game.run(3);
  EXPECT_LT(game.distance(0, {4, 0, 6}), 0.3F);
}

TEST(Flags, AreKeptByAnAdoptedMeshItsFileAndItsSaves) {
  constexpr unsigned short kJump = 8;
  const TileCacheLevel level(two_rooms(), {{{12, 0, 10}, {19, 0, 10}, true, kJump}});
  const NavMesh mesh = must(
      NavMesh::from_bytes(must(adopt_detour(*must(to_detour(must(adopt_detour(level.mesh)))))).to_bytes()));
  const auto length_without = [](NavQuery query) { return must(query.path({4, 0, 4}, {27, 0, 4})).length; };
  AreaFilter filter;
  EXPECT_LT(length_without(must(NavQuery::create(mesh, filter))), 23.5F);
  filter.exclude_flags = kDoorFlag;
  EXPECT_NEAR(length_without(must(NavQuery::create(mesh, filter))), 27, 1);

  filter.include_flags = 1;
  World world = must(create_world({}, {.meshes = {mesh}})),
        loaded = must(create_world({}, {.meshes = {mesh}}));
  ASSERT_OK(navigation(world)->set_filter(AreaFilterId::standard, filter));
  ASSERT_OK(loaded.load(must(world.save())));
  EXPECT_GT(length_without(must(NavQuery::create(loaded))), 38);
}

}  // namespace
}  // namespace throng::test
