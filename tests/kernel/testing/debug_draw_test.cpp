#include <algorithm>

#include "tests/kernel/testing/yard.hpp"
#include "throng/compile.hpp"
#include "throng/nav_draw.hpp"

namespace throng {
namespace {

using test::must;

struct Sketch final : DebugDraw {
  std::vector<Vec3> line_ends;
  float area = 0;
  Color last_fill;

  void line(Vec3 /*a*/, Vec3 b, Color /*color*/) override { line_ends.push_back(b); }
  void triangle(Vec3 a, Vec3 b, Vec3 c, Color color) override {
    area += std::abs(cross(flat(b - a), flat(c - a))) / 2;
    last_fill = color;
  }
  bool reaches(Vec3 point, float within = 0.2F) const {
    return std::ranges::any_of(line_ends, [&](Vec3 end) { return length(end - point) < within; });
  }
};

template <typename Draw, typename... Arguments>
Sketch sketch(Draw draw, const Arguments&... arguments) {
  Sketch out;
  draw(out, arguments...);
  return out;
}

TEST(DebugDraw, AgentsAreDiscsInTheirColours) {
  World world = test::open_world();
  const AgentId gone = must(world.add_agent({}));
  must(world.add_agent({.position = {5, 0, 0}, .facing = {1, 0, 0}, .body = {.radius = 2}}));
  ASSERT_OK(world.remove_agent(gone));
  const Sketch plain = sketch(draw_agents, world, std::span<const Color>());
  EXPECT_NEAR(plain.area, 4 * kPi, 0.6F);
  EXPECT_TRUE(plain.reaches({7, 0, 0}));
  EXPECT_EQ(plain.last_fill, color_of(AgentStatus::idle));
  EXPECT_EQ(sketch(draw_agents, world, std::vector{Color{}, Color{1, 2, 3}}).last_fill, (Color{1, 2, 3}));
  for (const auto draw : {draw_neighbors, draw_senses, draw_knowledge, draw_path, draw_scored_points}) {
    EXPECT_TRUE(sketch(draw, world, gone).line_ends.empty());
  }
}

TEST(DebugDraw, ShowsAnAgentsPathNeighboursSightAndKnowledge) {
  World world = test::yard_world();
  const SenseProfileId eyes = must(world.senses().add_profile({.sight_range = 10, .cone_degrees = 90}));
  const AgentId guard = must(world.add_agent({.position = {-2, 0, -8}, .senses = eyes}));
  const AgentId other = must(world.add_agent({.position = {-2, 0, -6.5F}}));
  EXPECT_NEAR(sketch(draw_senses, world, guard).area, 25 * kPi, 0.1F);
  EXPECT_TRUE(sketch(draw_senses, world, guard).reaches({-2, 0, 2}));

  ASSERT_OK(world.move_to(guard, {5, 0, -8}));
  test::run_for(world, 0.4F);
  EXPECT_TRUE(sketch(draw_neighbors, world, guard).reaches(test::position_of(world, other)));
  EXPECT_TRUE(sketch(draw_knowledge, world, guard).reaches(test::position_of(world, other)));
  EXPECT_TRUE(sketch(draw_path, world, guard).reaches({0, 0, 4.3F}, 1.2F));
  EXPECT_TRUE(sketch(draw_path, world, guard).reaches({5, 0, -8}));
}

TEST(DebugDraw, ShowsThePointsOfAQuery) {
  World world = test::open_world();
  const BehaviorId behavior =
      must(world.minds().add(must(compile_xml(R"(<root BTCPP_format="4"><BehaviorTree ID="T">
      <FindPosition pattern="ring" centre="10;0;0" radius="4"/></BehaviorTree></root>)"))));
  const AgentId agent = must(world.add_agent({.behavior = behavior}));
  test::run_for(world, 0.1F);
  const Sketch drawn = sketch(draw_scored_points, world, agent);
  EXPECT_NEAR(drawn.area, 13 * kPi / 16, 0.15F) << "13 discs";
  EXPECT_TRUE(drawn.reaches(world.minds().reserved_position(agent).value_or(Vec3{}), 0.51F));
}

TEST(DebugDraw, ShowsTheMeshObstaclesAndLinks) {
  EXPECT_NEAR(sketch(draw_navmesh, test::yard()).area, test::yard().walkable_area(), 0.1F);
  const Sketch box =
      sketch(draw_obstacle, ObstacleDef{.shape = ObstacleShape::box, .yaw = kPi / 2, .width = 2, .depth = 6});
  EXPECT_NEAR(box.area, 12, 0.01F);
  EXPECT_TRUE(box.reaches({3, 2, 1}));
  EXPECT_NEAR(sketch(draw_obstacle, ObstacleDef{.radius = 1}).area, kPi, 0.15F);
  EXPECT_TRUE(sketch(draw_link, LinkDef{{0, 0, 0}, {4, 0, 0}}).reaches({2, 1, 0}));
}

}  // namespace
}  // namespace throng
