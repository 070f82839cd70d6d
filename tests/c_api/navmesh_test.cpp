// Meshes, obstacles, links and queries through the C API.
#include <array>
#include <cmath>
#include <cstdio>

#include "tests/c_api/fixture.hpp"
#include "tests/support/floors.hpp"
#include "throng/import.h"
#include "throng/nav_chunk.h"

namespace throng::test {
namespace {

class CNavmesh : public CApi {
 protected:
  void SetUp() override {
    const ThrongGeometry floor = square_floor();
    ASSERT_DONE(throng_navmesh_bake(&floor, nullptr, &mesh, &error));
    ASSERT_DONE(throng_world_create_on_meshes(nullptr, nullptr, &mesh, 1, &world, &error));
    ASSERT_DONE(throng_query_create_in_world(world, 0, 0, &query, &error));
  }
  void TearDown() override {
    throng_query_destroy(query);
    throng_navmesh_destroy(mesh);
    CApi::TearDown();
  }

  /// A wall along x = 10 that is `length` metres long, in the middle of the floor.
  ThrongObstacle add_wall(float length) {
    ThrongObstacleDef def = defaults(throng_obstacle_def_init);
    def.shape = THRONG_OBSTACLE_BOX;
    def.position = {10, 0, 10};
    def.depth = length;
    ThrongObstacle wall{};
    EXPECT_DONE(throng_obstacle_add(world, &def, &wall, &error));
    return wall;
  }

  /// From one side of the floor to the other, once the tiles are up to date.
  ThrongPath path_across(bool accept_nearest = false) {
    run(2);
    EXPECT_EQ(throng_world_pending_tiles(world), 0U);
    ThrongPath path{.size = sizeof path};
    EXPECT_DONE(throng_query_path(query, kWest, kEast, accept_nearest, &path, &error));
    return path;
  }

  /// Destroys it.
  static uint64_t hash_of(ThrongNavMesh* other) {
    const uint64_t hash = throng_navmesh_hash(other);
    throng_navmesh_destroy(other);
    return hash;
  }

  static constexpr ThrongVec3 kWest{5, 0, 10}, kEast{15, 0, 10};
  ThrongNavMesh* mesh = nullptr;
  ThrongQuery* query = nullptr;
};

TEST_F(CNavmesh, GroundGoesAndComesBackAsAChunkThatASaveNames) {
  const ThrongAgent agent = add_agent(kWest);
  const ThrongBounds all = throng_navmesh_grid(mesh);
  ASSERT_DONE(throng_world_remove_tiles(world, all, &error));
  EXPECT_EQ(run(1, THRONG_EVENT_WENT_DORMANT).size(), 1U);
  EXPECT_EQ(state_of(agent).status, THRONG_AGENT_DORMANT);
  EXPECT_FALSE(throng_world_is_loaded(world, kWest, 0));

  const ThrongGeometry floor = square_floor();
  ThrongChunk *baked = nullptr, *read = nullptr;
  ThrongBuffer *bytes = nullptr, *save = nullptr;
  ASSERT_DONE(throng_chunk_bake(mesh, all, &floor, nullptr, &baked, &error));
  ASSERT_DONE(throng_chunk_to_bytes(baked, &bytes, &error));
  EXPECT_TRUE(refused(throng_chunk_from_bytes(throng_buffer_data(bytes), 40, &read, &error), THRONG_BAD_DATA,
                      "chunk"));
  ASSERT_DONE(throng_chunk_from_bytes(throng_buffer_data(bytes), throng_buffer_size(bytes), &read, &error));
  ASSERT_DONE(throng_world_add_chunk(world, read, &error));
  throng_chunk_destroy(read);
  EXPECT_EQ(run(1, THRONG_EVENT_WOKE).size(), 1U);
  ASSERT_DONE(throng_world_save(world, &save, &error));

  ThrongNavMesh* level = nullptr;
  ThrongWorld* other = nullptr;
  ASSERT_DONE(throng_navmesh_without_tiles(mesh, &level, &error));
  EXPECT_EQ(throng_navmesh_tile_size(level), throng_navmesh_tile_size(mesh));
  ASSERT_DONE(throng_world_create_on_meshes(nullptr, nullptr, &mesh, 1, &other, &error));
  ThrongChunkName name{};
  size_t count = 0;
  EXPECT_DONE(throng_world_missing_chunks(other, throng_buffer_data(save), throng_buffer_size(save), &name, 1,
                                          &count, &error));
  EXPECT_EQ(count, 1U);
  EXPECT_EQ(name.hash, throng_chunk_hash(baked));
  EXPECT_EQ(name.region.high.x, throng_chunk_region(baked).high.x);
  throng_world_destroy(other);
  throng_navmesh_destroy(level);
  throng_chunk_destroy(baked);
  for (ThrongBuffer* buffer : {bytes, save}) throng_buffer_destroy(buffer);
}

TEST_F(CNavmesh, AQueryForABodyAsksTheMeshOfItsSize) {
  const ThrongGeometry floor = square_floor();
  ThrongBakeDef def = defaults(throng_bake_def_init);
  def.radius = 2;
  def.height = 3;
  ThrongNavMesh* meshes[] = {mesh, nullptr};
  ASSERT_DONE(throng_navmesh_bake(&floor, &def, &meshes[1], &error));
  ThrongWorld* both = nullptr;
  ASSERT_DONE(throng_world_create_on_meshes(nullptr, nullptr, meshes, 2, &both, &error));
  ThrongBody body = defaults(throng_body_init);
  for (const float height : {1.8F, 2.5F}) {
    body.height = height;
    ThrongQuery* own = nullptr;
    ASSERT_DONE(throng_query_create_for_body(both, &body, 0, &own, &error));
    ThrongPath path{.size = sizeof path};
    EXPECT_DONE(throng_query_path(own, kWest, {-50, 0, 10}, true, &path, &error));
    EXPECT_NEAR(path.length, height < 2 ? 4.7F : 3, 0.4F);
    throng_query_destroy(own);
  }
  throng_world_destroy(both);
  throng_navmesh_destroy(meshes[1]);
}

TEST_F(CNavmesh, ExplainsABake) {
  const Geometry ledge = floors({{0, 0, 6, 4}, {6, 0, 9, 4, 0.7F, 0.7F}});
  ThrongGeometry geometry = defaults(throng_geometry_init);
  geometry.vertex_count = 8;
  geometry.triangle_count = 4;
  geometry.vertices = ledge.vertices.data();
  geometry.indices = ledge.indices.data();
  ThrongNavMesh* baked = nullptr;
  ThrongBakeReport *report = nullptr, *parts_only = nullptr;
  ASSERT_DONE(throng_navmesh_bake(&geometry, nullptr, &baked, &error));
  ASSERT_DONE(throng_navmesh_explain(baked, &geometry, nullptr, &report, &error));
  ASSERT_DONE(throng_navmesh_explain(baked, nullptr, nullptr, &parts_only, &error));
  throng_navmesh_destroy(baked);
  EXPECT_EQ(throng_bake_report_part_count(parts_only), 2U);
  EXPECT_EQ(throng_bake_report_gap_count(parts_only), 0U);
  EXPECT_EQ(throng_bake_report_gap_count(report), 1U);
  EXPECT_FALSE(throng_bake_report_floor_faces_down(report));

  ThrongMeshPart part{.size = sizeof part};
  EXPECT_DONE(throng_bake_report_part(report, 1, &part, &error));
  EXPECT_NEAR(part.area, 2.4 * 3.4, 1);
  EXPECT_NEAR(part.point.y, 0.7, 0.05);
  ThrongMeshGap gap{.size = sizeof gap};
  EXPECT_DONE(throng_bake_report_gap(report, 0, &gap, &error));
  EXPECT_EQ(gap.cause, THRONG_GAP_STEP_TOO_HIGH);
  EXPECT_EQ(gap.smaller_part, 1U);
  EXPECT_NEAR(gap.position.x, 6, 0.2);
  EXPECT_NEAR(gap.measured, 0.7, 0.01);
  EXPECT_GT(gap.suggestion, gap.measured);

  EXPECT_EQ(throng_bake_report_gap(report, 1, &gap, &error), THRONG_INVALID_ARGUMENT);
  EXPECT_EQ(throng_bake_report_part(report, 2, &part, &error), THRONG_INVALID_ARGUMENT);
  EXPECT_EQ(throng_navmesh_explain(nullptr, nullptr, nullptr, &report, &error), THRONG_INVALID_ARGUMENT);
  EXPECT_EQ(throng_bake_report_part_count(nullptr), 0U);
  throng_bake_report_destroy(report);
  throng_bake_report_destroy(parts_only);
}

TEST_F(CNavmesh, BakesFromAnEnginesVertexBuffer) {
  struct Vertex {
    float x, y, z, u, v;
  };
  // Turning Z up negates y, and the hash tells one zero from the other.
  const Vertex vertices[] = {
      {0, -0.0F, 0, 7, 7}, {0, -40, 0, 7, 7}, {40, -40, 0, 7, 7}, {40, -0.0F, 0, 7, 7}};
  ThrongGeometry floor = square_floor();
  floor.vertices = vertices;
  floor.vertex_stride = sizeof(Vertex);
  const ThrongScheduler scheduler = threaded_scheduler();
  bool finished = false;
  ThrongBakeDef def = defaults(throng_bake_def_init);
  def.up = THRONG_UP_Z;
  def.scale = 0.5F;
  def.scheduler = &scheduler;
  def.user = &finished;
  def.progress = [](void* user, uint32_t done, uint32_t total) { *static_cast<bool*>(user) = done == total; };
  ThrongNavMesh* other = nullptr;
  const auto bake = [&] { return throng_navmesh_bake(&floor, &def, &other, &error); };
  ASSERT_DONE(bake());
  EXPECT_EQ(hash_of(other), throng_navmesh_hash(mesh));
  EXPECT_TRUE(finished);

  const uint8_t areas[] = {255, 255};
  floor.areas = areas;
  EXPECT_NE(bake(), THRONG_OK);
  floor.vertex_stride = 8;
  EXPECT_TRUE(refused(bake(), THRONG_INVALID_ARGUMENT, "vertex_stride is 8"));
  floor = square_floor();
  floor.triangle_count = UINT32_MAX;
  EXPECT_TRUE(refused(bake(), THRONG_CAPACITY, "triangles"));
  floor.indices = nullptr;
  EXPECT_TRUE(refused(bake(), THRONG_INVALID_ARGUMENT, "indices is null"));
}

TEST_F(CNavmesh, MeshesGoThroughBytesAndFiles) {
  ThrongBuffer* bytes = nullptr;
  ThrongNavMesh* other = nullptr;
  ASSERT_DONE(throng_navmesh_to_bytes(mesh, &bytes, &error));
  const void* data = throng_buffer_data(bytes);
  EXPECT_EQ(throng_navmesh_from_bytes(data, 20, nullptr, &other, &error), THRONG_BAD_DATA);
  ASSERT_DONE(throng_navmesh_from_bytes(data, throng_buffer_size(bytes), nullptr, &other, &error));
  EXPECT_EQ(hash_of(other), throng_navmesh_hash(mesh));
  throng_buffer_destroy(bytes);

  const char* path = "c_api_test.navmesh";
  ASSERT_DONE(throng_navmesh_save(mesh, path, &error));
  ASSERT_DONE(throng_navmesh_load(path, nullptr, &other, &error));
  EXPECT_EQ(hash_of(other), throng_navmesh_hash(mesh));
  std::remove(path);
  EXPECT_TRUE(refused(throng_navmesh_load(path, nullptr, &other, &error), THRONG_IO, path));

  ASSERT_DONE(throng_navmesh_import(THRONG_SOURCE_DIR "/samples/scenes/door.obj", nullptr, &other, &error));
  EXPECT_NE(hash_of(other), 0U);
}

TEST_F(CNavmesh, PathsAndRaysMeetObstacles) {
  EXPECT_NEAR(path_across().length, 10, 0.01);
  const ThrongObstacle wall = add_wall(10);
  EXPECT_GT(throng_world_pending_tiles(world), 0U);
  const ThrongPath round = path_across();
  EXPECT_EQ(round.status, THRONG_ROUTE_COMPLETE);
  EXPECT_GT(round.length, 14);
  ASSERT_GE(round.corner_count, 4U);
  EXPECT_EQ(round.corners[round.corner_count - 1].x, kEast.x);

  ThrongRayHit hit{.size = sizeof hit};
  ASSERT_DONE(throng_query_ray(query, kWest, kEast, &hit, &error));
  EXPECT_TRUE(hit.blocked);
  EXPECT_NEAR(hit.point.x, 9.2, 0.1);
  EXPECT_NEAR(hit.normal.x, -1, 0.01);

  const ThrongAgent agent = add_agent(kWest);
  ASSERT_DONE(throng_agent_move_to(world, agent, kEast, nullptr, &error));
  run(2);
  std::array<ThrongVec3, 8> corners{};
  ASSERT_GE(throng_agent_corners(world, agent, corners.data(), corners.size()), 3U);
  EXPECT_GT(std::abs(corners[0].z - 10), 5);
  EXPECT_EQ(run(450).size(), 1U);

  ASSERT_DONE(throng_obstacle_move(world, wall, {10, 0, 3}, 1.57F, &error));
  EXPECT_NEAR(path_across().length, 10, 0.01);
  ASSERT_DONE(throng_obstacle_remove(world, wall, &error));
  EXPECT_EQ(throng_obstacle_remove(world, wall, &error), THRONG_STALE_HANDLE);

  const ThrongVec3 wedge[] = {{-1, 0, -3}, {-1, 0, 3}, {2, 0, 0}};
  ThrongObstacleDef def = defaults(throng_obstacle_def_init);
  def.shape = THRONG_OBSTACLE_PRISM;
  def.position = {10, 0, 10};
  def.corner_count = 3;
  ThrongObstacle prism{};
  EXPECT_TRUE(refused(throng_obstacle_add(world, &def, &prism, &error), THRONG_INVALID_ARGUMENT, "corners"));
  def.corners = wedge;
  ASSERT_DONE(throng_obstacle_add(world, &def, &prism, &error));
  EXPECT_GT(path_across().length, 11);
}

TEST_F(CNavmesh, TheHostTakesAnAgentOverALink) {
  add_wall(30);
  EXPECT_EQ(path_across().status, THRONG_ROUTE_UNREACHABLE);
  EXPECT_EQ(path_across(true).status, THRONG_ROUTE_PARTIAL);
  ThrongLinkDef def = defaults(throng_link_def_init);
  def.start = {8, 0, 10};
  def.end = {12, 0, 10};
  def.host_run = true;
  def.area = 3;
  def.extra_cost = 100;
  ThrongLink link{};
  ASSERT_DONE(throng_link_add(world, &def, &link, &error));
  const ThrongPath over = path_across();
  ASSERT_EQ(over.link_count, 1U);
  EXPECT_NEAR(over.corners[over.links[0]].x, 8, 0.01);
  EXPECT_NEAR(over.cost, 110, 0.5);

  const ThrongAgent agent = add_agent(kWest);
  ASSERT_DONE(throng_agent_move_to(world, agent, kEast, nullptr, &error));
  EXPECT_EQ(run(120, THRONG_EVENT_LINK_ENTERED).size(), 1U);
  ThrongVec3 from{}, to{};
  ThrongLink crossed{};
  ASSERT_DONE(throng_agent_crossing(world, agent, &crossed, &from, &to, &error));
  EXPECT_EQ(crossed.generation, 1U);
  EXPECT_NEAR(to.x - from.x, 4, 0.01);
  ASSERT_DONE(throng_agent_finish_link(world, agent, &error));
  EXPECT_EQ(run(120).size(), 1U);

  ThrongFilter filter = defaults(throng_filter_init);
  filter.allowed = 1;
  uint8_t no_links = 0;
  for (const size_t size : {offsetof(ThrongFilter, allowed) + 4, offsetof(ThrongFilter, costs) + 8}) {
    ThrongFilter cut = filter;
    cut.size = size;
    EXPECT_TRUE(refused(throng_filter_add(world, &cut, &no_links, &error), THRONG_INVALID_ARGUMENT,
                        "inside a field"));
  }
  ASSERT_DONE(throng_filter_add(world, &filter, &no_links, &error));
  ASSERT_DONE(throng_agent_set_filter(world, agent, no_links, &error));
  ASSERT_DONE(throng_agent_move_to(world, agent, kWest, nullptr, &error));
  EXPECT_EQ(run(5, THRONG_EVENT_UNREACHABLE).size(), 1U);

  filter = defaults(throng_filter_init);
  filter.costs[3] = 2;
  ASSERT_DONE(throng_filter_set(world, 0, &filter, &error));
  EXPECT_NEAR(path_across().cost, 114, 0.5);
  ASSERT_DONE(throng_area_set_open(world, 3, false, &error));
  EXPECT_EQ(path_across().status, THRONG_ROUTE_UNREACHABLE);
  ASSERT_DONE(throng_link_remove(world, link, &error));
  EXPECT_EQ(throng_link_remove(world, link, &error), THRONG_STALE_HANDLE);
}

TEST_F(CNavmesh, ABareMeshAnswersQueries) {
  throng_query_destroy(std::exchange(query, nullptr));
  ASSERT_DONE(throng_query_create(mesh, nullptr, &query, &error));
  ThrongVec3 nearest{};
  ASSERT_DONE(throng_query_nearest(query, {-1, 0, 10}, 2, &nearest, &error));
  EXPECT_NEAR(nearest.x, 0.3, 0.15);
  EXPECT_EQ(throng_query_nearest(query, {-9, 0, 10}, 2, &nearest, &error), THRONG_OFF_GROUND);
  bool reachable = false;
  ASSERT_DONE(throng_query_reachable(query, kWest, kEast, &reachable, &error));
  EXPECT_TRUE(reachable);

  ThrongWanderDef def = defaults(throng_wander_def_init);
  def.range = 2;
  const auto draw = [&](uint64_t seed) {
    std::array<ThrongVec3, 16> points{};
    size_t count = 0;
    throng_query_seed(query, seed);
    EXPECT_DONE(throng_query_wander(query, kWest, &def, points.data(), points.size(), &count, &error));
    EXPECT_EQ(count, points.size());
    for (const ThrongVec3& point : points) EXPECT_LE(std::hypot(point.x - kWest.x, point.z - kWest.z), 2.001);
    return points[0].x;
  };
  EXPECT_EQ(draw(5), draw(5));
  EXPECT_NE(draw(5), draw(6));
}

TEST_F(CNavmesh, WorldsCheckTheirMeshesAndCapacities) {
  ThrongNavigationDef def = defaults(throng_navigation_def_init);
  def.max_obstacles = 0;
  const std::array<ThrongNavMesh*, 2> meshes{mesh, nullptr};
  ThrongWorld* other = nullptr;
  const auto create = [&](size_t count) {
    return throng_world_create_on_meshes(nullptr, &def, meshes.data(), count, &other, &error);
  };
  EXPECT_NE(create(0), THRONG_OK);
  EXPECT_TRUE(refused(create(2), THRONG_INVALID_ARGUMENT, "one of the meshes is null"));
  EXPECT_TRUE(refused(create(9), THRONG_CAPACITY, "8 meshes"));
  ASSERT_DONE(create(1));
  const ThrongObstacleDef post = defaults(throng_obstacle_def_init);
  ThrongObstacle obstacle{};
  EXPECT_TRUE(
      refused(throng_obstacle_add(other, &post, &obstacle, &error), THRONG_CAPACITY, "max_obstacles"));
  throng_world_destroy(other);

  ASSERT_DONE(throng_world_create(nullptr, &other, &error));
  EXPECT_TRUE(
      refused(throng_obstacle_add(other, &post, &obstacle, &error), THRONG_UNSUPPORTED, "no navmesh"));
  throng_world_destroy(other);
}

/// Wanders 200 agents round an obstacle, in a world of its own, and gives the hash.
uint64_t play(ThrongNavMesh* mesh, const ThrongBehavior* behavior, uint64_t seed) {
  ThrongError error{};
  ThrongWorldDef def = defaults(throng_world_def_init);
  def.seed = seed;
  ThrongWorld* world = nullptr;
  EXPECT_DONE(throng_world_create_on_meshes(&def, nullptr, &mesh, 1, &world, &error));
  ThrongAgentDef walker = defaults(throng_agent_def_init);
  EXPECT_DONE(throng_world_add_behavior(world, behavior, &walker.behavior, &error));
  for (int index = 0; index < 200; ++index) {
    const auto [row, column] = std::div(index, 15);
    walker.position = {2.0F + static_cast<float>(row), 0, 2.0F + static_cast<float>(column)};
    ThrongAgent agent{};
    EXPECT_DONE(throng_agent_add(world, &walker, &agent, &error));
  }
  ThrongObstacleDef post = defaults(throng_obstacle_def_init);
  post.position = {10, 0, 10};
  ThrongObstacle obstacle{};
  EXPECT_DONE(throng_obstacle_add(world, &post, &obstacle, &error));
  for (int step = 0; step < 300; ++step) EXPECT_DONE(throng_world_step(world, 1.0F / 30, &error));
  const uint64_t hash = throng_world_state_hash(world);
  throng_world_destroy(world);
  return hash;
}

TEST_F(CNavmesh, TwoWorldsThatShareAMeshAndABehaviorStepAtOnce) {
  ThrongBehavior* behavior = nullptr;
  ASSERT_DONE(throng_behavior_compile(document("<Wander/>").c_str(), nullptr, &behavior, &error));
  const std::pair alone{play(mesh, behavior, 1), play(mesh, behavior, 2)};
  std::pair<uint64_t, uint64_t> together;
  std::thread other([&] { together.first = play(mesh, behavior, 1); });
  together.second = play(mesh, behavior, 2);
  other.join();
  throng_behavior_destroy(behavior);
  EXPECT_NE(alone.first, alone.second);
  EXPECT_EQ(together, alone);
}

}  // namespace
}  // namespace throng::test
