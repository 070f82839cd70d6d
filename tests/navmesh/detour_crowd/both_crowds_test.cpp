// What a game may count on, of dtCrowd and of its stand-in alike.
#include <fstream>

#include <bit>

#include "tests/navmesh/detour_crowd/game.hpp"
#include "throng/detour.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

template <typename Crowd>
class BothCrowds : public ::testing::Test {};
using Crowds = ::testing::Types<dtCrowd, DetourCrowd>;
TYPED_TEST_SUITE(BothCrowds, Crowds, ::testing::internal::DefaultNameGenerator);

constexpr float kThere = 0.3F;
/// Those who pass it have gone round by the passage.
constexpr float kPassageZ = 19;

TYPED_TEST(BothCrowds, FollowOrdersAndFillInTheirRecords) {
  TileCacheLevel level(two_rooms());
  Game<TypeParam> game(level.mesh);
  int mine = 0;
  dtCrowdAgentParams params = walker();
  params.userData = &mine;
  const dtCrowdAgent& agent = game[game.add({4, 0, 12}, params)];
  const int other = game.add({4, 0, 13});
  EXPECT_EQ(agent.state, DT_CROWDAGENT_STATE_WALKING);
  EXPECT_EQ(agent.targetState, DT_CROWDAGENT_TARGET_NONE);
  game.send(0, kEast);
  EXPECT_EQ(agent.targetState, DT_CROWDAGENT_TARGET_REQUESTING);
  game.run(0.2F);
  ASSERT_EQ(agent.nneis, 1);
  EXPECT_EQ(agent.neis[0].idx, other);
  EXPECT_NEAR(agent.neis[0].dist, dtVdist2DSqr(agent.npos, game[other].npos), 0.2F);
  game.run(1);
  EXPECT_EQ(agent.targetState, DT_CROWDAGENT_TARGET_VALID);
  EXPECT_FALSE(agent.partial);
  EXPECT_EQ(agent.params.userData, &mine);
  EXPECT_EQ(agent.corridor.getFirstPoly(), game.ref_at({agent.npos[0], agent.npos[1], agent.npos[2]}));
  for (const float* velocity : {agent.dvel, agent.nvel, agent.vel}) EXPECT_NEAR(dtVlen(velocity), 3, 0.4F);
  ASSERT_GE(agent.ncorners, 2);
  EXPECT_NEAR(agent.cornerVerts[0], 13, 1);
  EXPECT_EQ(agent.cornerFlags[agent.ncorners - 1], DT_STRAIGHTPATH_END);
  game.run(14);
  EXPECT_LT(game.distance(0, kEast), kThere);
  EXPECT_EQ(agent.targetState, DT_CROWDAGENT_TARGET_VALID);

  const Point north{0, 0, 1};
  EXPECT_TRUE(game.crowd.requestMoveVelocity(0, north.data()));
  game.run(4);
  EXPECT_EQ(agent.targetState, DT_CROWDAGENT_TARGET_VELOCITY);
  EXPECT_NEAR(agent.npos[2], 8, 0.5F);
  EXPECT_TRUE(game.crowd.resetMoveTarget(0));
  game.run(1);
  EXPECT_EQ(agent.targetState, DT_CROWDAGENT_TARGET_NONE);
  EXPECT_LT(dtVlen(agent.vel), 0.05F);
}

TYPED_TEST(BothCrowds, WalkAsNearAsTheyCan) {
  TileCacheLevel level(two_islands());
  Game<TypeParam> game(level.mesh);
  game.send(game.add(kWest), kEast);
  game.run(8);
  EXPECT_TRUE(game[0].partial);
  EXPECT_NEAR(game[0].npos[0], 12.6F, 0.5F);
}

TYPED_TEST(BothCrowds, KeepToTheirFilters) {
  TileCacheLevel level(two_rooms());
  const auto goes_round = [&](const auto& edit) {
    Game<TypeParam> game(level.mesh);
    edit(*game.crowd.getEditableFilter(3));
    game.send(game.add(kWest, walker(3)), kEast);
    const float most_z = game.run(25);
    EXPECT_LT(game.distance(0, kEast), kThere);
    return most_z > kPassageZ;
  };
  EXPECT_FALSE(goes_round([](dtQueryFilter&) {}));
  EXPECT_TRUE(goes_round([](dtQueryFilter& filter) { filter.setExcludeFlags(kDoorFlag); }));
  EXPECT_TRUE(goes_round([](dtQueryFilter& filter) { filter.setIncludeFlags(1); }));
  EXPECT_TRUE(goes_round([](dtQueryFilter& filter) { filter.setAreaCost(kDoorArea, 40); }));
}

TYPED_TEST(BothCrowds, TurnAwayFromADoorWhoseFlagsAreCleared) {
  TileCacheLevel level(two_rooms());
  Game<TypeParam> game(level.mesh);
  game.send(game.add(kWest), kEast);
  game.run(1);
  for (const float x : {15.0F, 17.0F}) level.mesh.setPolyFlags(game.ref_at({x, 0, 4.3F}), 0);
  EXPECT_GT(game.run(25), kPassageZ);
  EXPECT_LT(game.distance(0, kEast), kThere);
}

TYPED_TEST(BothCrowds, TakeOffMeshConnectionsByTheirDirectionAndFlags) {
  constexpr unsigned short kJump = 8;
  TileCacheLevel level(two_islands(), {{{12, 0, 4}, {19, 0, 4}, false, kJump}});
  Game<TypeParam> game(level.mesh);
  game.crowd.getEditableFilter(1)->setExcludeFlags(kJump);
  game.send(game.add(kWest), kEast);
  game.send(game.add({4, 0, 1}, walker(1)), kEast);
  bool was_announced = false, was_on_it = false;
  for (int tick = 0; tick < 400; ++tick) {
    game.crowd.update(1.0F / 30, nullptr);
    const dtCrowdAgent& agent = game[0];
    if (agent.ncorners > 0)
      was_announced |= (agent.cornerFlags[agent.ncorners - 1] & DT_STRAIGHTPATH_OFFMESH_CONNECTION) != 0;
    was_on_it |= agent.state == DT_CROWDAGENT_STATE_OFFMESH;
  }
  EXPECT_TRUE(was_announced);
  EXPECT_TRUE(was_on_it);
  EXPECT_LT(game.distance(0, kEast), kThere);
  EXPECT_TRUE(game[1].partial);
  game.send(0, kWest);
  game.run(5);
  EXPECT_TRUE(game[0].partial);
  EXPECT_GT(game[0].npos[0], 18);
}

TYPED_TEST(BothCrowds, GoRoundObstaclesOfTheTileCache) {
  TileCacheLevel level(two_rooms());
  Game<TypeParam> game(level.mesh);
  game.send(game.add(kWest), kEast);
  game.run(1);
  const Point door{15.5F, 0, 4.3F};
  dtObstacleRef crate = 0;
  level.cache.addObstacle(door.data(), 1.8F, 2, &crate);
  level.update();
  EXPECT_GT(game.run(25), kPassageZ);
  EXPECT_LT(game.distance(0, kEast), kThere);
  level.cache.removeObstacle(crate);
  level.update();
  game.send(0, kWest);
  EXPECT_LT(game.run(12), 8);
  EXPECT_LT(game.distance(0, kWest), kThere);
}

TYPED_TEST(BothCrowds, SurviveTheLossOfTheirTiles) {
  TileCacheLevel level(two_rooms());
  Game<TypeParam> game(level.mesh);
  game.send(game.add(kWest), kEast);
  game.send(game.add({4, 0, 20}), {27, 0, 20});
  game.send(game.add({27, 0, 12}), kWest);
  game.run(0.2F);
  level.unload(kWest[0], kWest[2]);
  game.run(12);
  EXPECT_EQ(game[0].state, DT_CROWDAGENT_STATE_INVALID);
  EXPECT_TRUE(game[0].active);
  EXPECT_LT(game.distance(1, {27, 0, 20}), kThere);
  EXPECT_EQ(game[2].targetState, DT_CROWDAGENT_TARGET_NONE);
  level.load(kWest[0], kWest[2]);
  game.send(2, {4, 0, 6});
  game.run(15);
  EXPECT_LT(game.distance(2, {4, 0, 6}), kThere);
}

TYPED_TEST(BothCrowds, ReuseTheLowestIdAndRefuseBadOnes) {
  TileCacheLevel level(two_rooms());
  Game<TypeParam> game(level.mesh, 3);
  for (const int wanted : {0, 1, 2, -1})
    EXPECT_EQ(game.add({2.0F + 2 * static_cast<float>(wanted), 0, 10}), wanted);
  game.send(1, kEast);
  game.run(0.5F);
  for (const int agent : {2, 1, 7, -1}) game.crowd.removeAgent(agent);
  dtCrowdAgent* active[3];
  EXPECT_EQ(game.crowd.getActiveAgents(active, 3), 1);
  EXPECT_EQ(game.add(kWest), 1);
  EXPECT_EQ(game.add({100, 0, 100}), 2);
  game.run(0.5F);
  EXPECT_EQ(game[1].targetState, DT_CROWDAGENT_TARGET_NONE);
  EXPECT_LT(game.distance(1, kWest), 0.01F);
  EXPECT_EQ(game[2].state, DT_CROWDAGENT_STATE_INVALID);
  EXPECT_EQ(game.crowd.getAgentCount(), 3);
  EXPECT_EQ(game.crowd.getAgent(3), nullptr);
  EXPECT_EQ(game.crowd.getFilter(DT_CROWD_MAX_QUERY_FILTER_TYPE), nullptr);
  EXPECT_EQ(game.crowd.getObstacleAvoidanceParams(-1), nullptr);
  EXPECT_EQ(game.crowd.getObstacleAvoidanceParams(7)->gridSize, 33);
  EXPECT_FALSE(game.crowd.requestMoveTarget(0, 0, kEast.data()));
  EXPECT_FALSE(game.crowd.requestMoveTarget(3, game.ref_at(kEast), kEast.data()));
  EXPECT_FALSE(game.crowd.resetMoveTarget(-1));
}

/// As RecastDemo loads a file whose refs are as wide as this build's.
DetourMesh load_as_the_demo_does(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read = [&](auto& value) { file.read(reinterpret_cast<char*>(&value), sizeof value); };
  struct {
    int magic, version, tiles;
    dtNavMeshParams params;
  } header{};
  read(header);
  DetourMesh mesh(dtAllocNavMesh());
  EXPECT_TRUE(dtStatusSucceed(mesh->init(&header.params)));
  for (int index = 0; index < header.tiles; ++index) {
    struct {
      dtTileRef ref;
      int size;
    } tile{};
    read(tile);
    auto* data = static_cast<unsigned char*>(dtAlloc(tile.size, DT_ALLOC_PERM));
    file.read(reinterpret_cast<char*>(data), tile.size);
    EXPECT_TRUE(dtStatusSucceed(mesh->addTile(data, tile.size, DT_TILE_FREE_DATA, tile.ref, nullptr)));
  }
  return mesh;
}

TYPED_TEST(BothCrowds, EndAtTheSameGoalsOnTheDemosMeshes) {
  for (const bool is_wide : {false, true}) {
    const std::string path = outside_data(is_wide ? "navmeshes/dungeon_all_tiles_navmesh.bin"
                                                  : "navmeshes/dungeon_all_tiles_navmesh_32bit.bin");
    if (path.empty()) GTEST_SKIP();
    const NavMesh level = must(NavMesh::load(path.c_str()));
    const DetourMesh mesh =
        is_wide == (sizeof(dtPolyRef) == 8) ? load_as_the_demo_does(path) : must(to_detour(level));
    NavQuery query = must(NavQuery::create(level));
    const auto point = [&] { return std::bit_cast<Point>(must(query.random_point_in_largest_part())); };
    Game<TypeParam> game(*mesh);
    Point goals[4];
    for (std::size_t agent = 0; agent < std::size(goals); ++agent) game.add(point());
    for (int round = 0; round < 8; ++round) {
      for (int agent = 0; agent < std::ssize(goals); ++agent) game.send(agent, goals[agent] = point());
      game.run(60);
      for (int agent = 0; agent < std::ssize(goals); ++agent)
        EXPECT_LT(dtVdist(game[agent].npos, goals[agent].data()), 2 * kThere) << round << " " << agent;
    }
  }
}

}  // namespace
}  // namespace throng::test
