// Debug drawing and traces, and area volumes as they are drawn.
#include <set>

#include "tests/c_api/fixture.hpp"

namespace throng::test {
namespace {

struct Shapes {
  int lines = 0, triangles = 0, discs = 0;
  std::set<int> fills;

  ThrongDebugDraw renderer() {
    ThrongDebugDraw draw = defaults(throng_debug_draw_init);
    draw.user = this;
    draw.line = [](void* user, ThrongVec3, ThrongVec3, ThrongColor) { ++static_cast<Shapes*>(user)->lines; };
    draw.triangle = [](void* user, ThrongVec3, ThrongVec3, ThrongVec3, ThrongColor color) {
      ++static_cast<Shapes*>(user)->triangles;
      static_cast<Shapes*>(user)->fills.insert(color.red << 16 | color.green << 8 | color.blue);
    };
    draw.disc = [](void* user, ThrongVec3, float, ThrongColor) { ++static_cast<Shapes*>(user)->discs; };
    return draw;
  }
};

TEST_F(CApi, DrawsAgentsAsDiscsOrElseAsTriangles) {
  const ThrongAgent agent = add_agent({0, 0, 0});
  add_agent({1, 0, 0});
  ASSERT_DONE(throng_agent_move_to(world, agent, {9, 0, 0}, nullptr, &error));
  run(5);
  Shapes shapes;
  ThrongDebugDraw draw = shapes.renderer();
  ASSERT_DONE(throng_draw_agents(&draw, world, nullptr, 0, &error));
  EXPECT_EQ(std::pair(shapes.discs, shapes.triangles), std::pair(2, 0));
  draw.disc = nullptr;
  const ThrongColor color{1, 2, 3, 255};
  ASSERT_DONE(throng_draw_agents(&draw, world, &color, 1, &error));
  EXPECT_TRUE(shapes.fills.contains(0x010203));

  shapes = {};
  ASSERT_DONE(throng_draw_agent_details(&draw, world, agent, THRONG_DETAIL_NEIGHBORS, &error));
  EXPECT_EQ(shapes.lines, 1);
  ASSERT_DONE(throng_draw_path(&draw, world, agent, &error));
  EXPECT_GT(shapes.lines, 1);
  EXPECT_DONE(throng_draw_congestion(&draw, world, &error));
  EXPECT_TRUE(refused(throng_draw_agent_details(&draw, world, agent, 16, &error), THRONG_INVALID_ARGUMENT,
                      "details"));
  EXPECT_TRUE(refused(throng_draw_ground(&draw, world, 0, &error), THRONG_UNSUPPORTED, "no navmesh"));
}

TEST_F(CApi, DrawsTheGroundWithAColourForAnAreaVolume) {
  const ThrongVec3 outline[] = {{5, 0, 5}, {15, 0, 5}, {10, 0, 15}};
  ThrongAreaVolume mud = defaults(throng_area_volume_init);
  mud.outline = outline;
  mud.corner_count = 3;
  mud.area = 4;
  ThrongGeometry floor = square_floor();
  floor.volumes = &mud;
  floor.volume_count = 1;
  ThrongNavMesh* mesh = nullptr;
  ASSERT_DONE(throng_navmesh_bake(&floor, nullptr, &mesh, &error));
  throng_world_destroy(std::exchange(world, nullptr));
  ASSERT_DONE(throng_world_create_on_meshes(nullptr, nullptr, &mesh, 1, &world, &error));

  Shapes shapes;
  const ThrongDebugDraw draw = shapes.renderer();
  ASSERT_DONE(throng_draw_navmesh(&draw, mesh, &error));
  throng_navmesh_destroy(mesh);
  EXPECT_EQ(shapes.fills.size(), 2U);
  const int baked = std::exchange(shapes.triangles, 0);
  ASSERT_DONE(throng_draw_ground(&draw, world, 0, &error));
  EXPECT_EQ(shapes.triangles, baked);
  EXPECT_TRUE(refused(throng_draw_ground(&draw, world, 1, &error), THRONG_INVALID_ARGUMENT, "mesh is 1"));

  shapes = {};
  const ThrongObstacleDef post = defaults(throng_obstacle_def_init);
  ASSERT_DONE(throng_draw_obstacle(&draw, &post, &error));
  EXPECT_GT(shapes.lines, 0);
  ThrongLinkDef jump = defaults(throng_link_def_init);
  jump.end = {3, 0, 0};
  ASSERT_DONE(throng_draw_link(&draw, &jump, &error));
  EXPECT_EQ(shapes.discs, 2);

  mud.outline = nullptr;
  EXPECT_TRUE(
      refused(throng_navmesh_bake(&floor, nullptr, &mesh, &error), THRONG_INVALID_ARGUMENT, "outline"));
}

TEST_F(CApi, ATraceNamesEachNodeAndItsOutcome) {
  ThrongBehavior* behavior = nullptr;
  const std::string xml =
      document(R"(<Sequence><AlwaysSuccess name="first"/><Sleep msec="999"/></Sequence>)");
  ASSERT_DONE(throng_behavior_compile(xml.c_str(), nullptr, &behavior, &error));
  uint16_t id = 0;
  ASSERT_DONE(throng_world_add_behavior(world, behavior, &id, &error));
  const ThrongAgent agent = add_agent({0, 0, 0}, id);
  ASSERT_DONE(throng_world_set_traced(world, agent, &error));
  run(1);

  size_t count = 0;
  const ThrongTraceRow* rows = throng_world_trace(world, &count);
  std::string told;
  ThrongNodeInfo node{.size = sizeof node};
  for (size_t row = 0; row < count; ++row) {
    ASSERT_DONE(throng_behavior_node(behavior, rows[row].node, &node, &error));
    told.append(node.name.bytes, node.name.length) +=
        rows[row].outcome == THRONG_OUTCOME_SUCCESS ? "! " : " ";
  }
  EXPECT_EQ(told, "first! Sleep Sequence ");
  uint32_t active[4];
  EXPECT_EQ(throng_agent_active_nodes(world, agent, active, 4), 2U);
  EXPECT_TRUE(refused(throng_behavior_node(behavior, throng_behavior_node_count(behavior), &node, &error),
                      THRONG_INVALID_ARGUMENT, "index"));
  throng_behavior_destroy(behavior);

  ASSERT_DONE(throng_blackboard_declare(world, "ammo", THRONG_TYPE_INTEGER, &error));
  const ThrongText text = throng_world_text_of(world, throng_name("ammo"));
  EXPECT_EQ(std::string(text.bytes, text.length), "ammo");
}

}  // namespace
}  // namespace throng::test
