// Telling, graded detection and the reasons for not seeing, in C.

#include "tests/c_api/fixture.hpp"

namespace throng::test {
namespace {

TEST_F(CApi, AGuardGrowsAwareAndTellsAnother) {
  ThrongSenseProfile profile = defaults(throng_sense_profile_init);
  profile.hearing_range = 30;
  profile.awareness_gain = 1;
  uint16_t wary = 0;
  ASSERT_DONE(throng_sense_profile_add(world, &profile, &wary, &error));
  const ThrongAgent guard = add_agent({0, 0, 0}), other = add_agent({25, 0, 0}), thief = add_agent({0, 0, 3});
  for (const ThrongAgent agent : {guard, other})
    ASSERT_DONE(throng_agent_set_senses(world, agent, wary, &error));
  ASSERT_DONE(throng_agent_set_visibility(world, thief, 0.5F, &error));
  float visibility = 0;
  ASSERT_DONE(throng_agent_visibility(world, thief, &visibility, &error));
  EXPECT_EQ(visibility, 0.5F);
  run(30);

  ThrongKnownThing thing{.size = sizeof thing};
  ASSERT_EQ(throng_agent_knowledge(world, guard, &thing, 1), 1U);
  ThrongSightReport report{.size = sizeof report};
  ASSERT_DONE(throng_agent_explain_sight(world, guard, thief, &report, &error));
  EXPECT_TRUE(thing.suspected);
  EXPECT_EQ(report.verdict, THRONG_SIGHT_NOT_YET_AWARE);
  EXPECT_EQ(report.awareness, thing.awareness);

  uint32_t listeners = 0;
  ASSERT_DONE(throng_agent_tell_nearby(world, guard, &thing, 30, 1, &listeners, &error));
  EXPECT_EQ(listeners, 1U);
  ASSERT_EQ(throng_agent_knowledge(world, other, &thing, 1), 1U);
  EXPECT_TRUE(thing.told);
  ASSERT_DONE(throng_agent_forget(world, other, nullptr, &error));
  ASSERT_DONE(throng_agent_tell(world, other, &thing, &error));
  ASSERT_DONE(throng_agent_forget(world, other, &thing, &error));
  EXPECT_EQ(run(1, THRONG_EVENT_TOLD).size(), 2U);
  EXPECT_EQ(throng_agent_knowledge(world, other, &thing, 1), 0U);
  EXPECT_TRUE(refused(throng_world_test_rays(world, nullptr, nullptr, 0, &error), THRONG_INVALID_ARGUMENT,
                      "BakeDef::level_sight"));
}

TEST_F(CApi, TrianglesAndObstaclesBlockRaysUnlessSeeThrough) {
  const uint8_t glass[] = {1, 0};
  const ThrongVec3 curtain[] = {{5, 0, 0}, {5, 0, 4}, {5, 4, 2}};
  ThrongGeometry floor = square_floor();
  floor.see_through = glass;
  floor.occluders = curtain;
  floor.occluder_count = 1;
  ThrongBakeDef bake = defaults(throng_bake_def_init);
  bake.level_sight = true;
  ThrongNavMesh* mesh = nullptr;
  ASSERT_DONE(throng_navmesh_bake(&floor, &bake, &mesh, &error));
  throng_world_destroy(std::exchange(world, nullptr));
  ASSERT_DONE(throng_world_create_on_meshes(nullptr, nullptr, &mesh, 1, &world, &error));
  throng_navmesh_destroy(mesh);
  ThrongObstacleDef post = defaults(throng_obstacle_def_init);
  ThrongObstacle obstacle{};
  for (const float z : {8.0F, 12.0F}) {
    post.position = {5, 0, z};
    post.see_through = z == 12;
    ASSERT_DONE(throng_obstacle_add(world, &post, &obstacle, &error));
  }
  const ThrongSightRay rays[] = {{{1, 1, 18}, {1, -1, 18}},
                                 {{18, 1, 1}, {18, -1, 1}},
                                 {{1, 1, 2}, {9, 1, 2}},
                                 {{1, 1, 8}, {9, 1, 8}},
                                 {{1, 1, 12}, {9, 1, 12}}};
  std::vector<uint8_t> clear(5);
  ASSERT_DONE(throng_world_test_rays(world, rays, clear.data(), 5, &error));
  EXPECT_EQ(clear, (std::vector<uint8_t>{1, 0, 0, 0, 1}));
}

}  // namespace
}  // namespace throng::test
