// Each engine's floor bakes, and its yaw turns an obstacle the way that the engine does.
#include "samples/engines/axes.hpp"

#include "base/math.hpp"
#include "tests/support/checks.hpp"
#include "throng/navigation.hpp"

namespace throng::test {
namespace {

struct FVector {
  constexpr FVector(double x, double y, double z) : X(x), Y(y), Z(z) {}
  double X, Y, Z;
};

struct Vector3 {
  constexpr Vector3(float east, float up, float south) : x(east), y(up), z(south) {}
  float x, y, z;
};

/// Whether a plank that is 12 m wide and lies at the origin covers the point.
bool plank_covers(const Geometry& floor, Winding winding, float yaw, Vec3 point) {
  World world = must(create_world({}, {.meshes = {must(NavMesh::bake(floor, {.winding = winding}))}}));
  must(navigation(world)->add_obstacle({.shape = ObstacleShape::box, .yaw = yaw, .width = 12}));
  while (navigation(world)->pending_tiles() > 0) EXPECT_OK(world.step(0.1F));
  return length(must(world.agent(must(world.add_agent({.position = point})))).position - point) > 0.3F;
}

TEST(Axes, Unreal) {
  const auto at = [](double x, double y) { return throng_unreal::to_throng(FVector(x, y, 0)); };
  // Unreal shows these from above. A yaw of 45 degrees turns +X towards +Y.
  const Geometry floor{{at(-900, -900), at(-900, 900), at(900, 900), at(900, -900)}, {0, 1, 2, 0, 2, 3}};
  EXPECT_TRUE(plank_covers(floor, throng_unreal::kWinding, throng_unreal::yaw_to_throng(45), at(300, 300)));
  EXPECT_FALSE(plank_covers(floor, throng_unreal::kWinding, throng_unreal::yaw_to_throng(45), at(300, -300)));
  EXPECT_EQ(throng_unreal::to_throng(FVector(100, 200, 300)), (Vec3{1, 3, 2}));
  const auto back = throng_unreal::to_engine<FVector>({1, 3, 2});
  EXPECT_EQ(std::tuple(back.X, back.Y, back.Z), std::tuple(100, 200, 300));
}

TEST(Axes, Godot) {
  const auto at = [](float x, float z) { return throng_godot::to_throng(Vector3(x, 0, z)); };
  // Godot shows these from above. A positive rotation.y turns +X towards -Z.
  const Geometry floor{{at(-9, -9), at(9, -9), at(9, 9), at(-9, 9)}, {0, 1, 2, 0, 2, 3}};
  EXPECT_TRUE(plank_covers(floor, throng_godot::kWinding, 0.785F, at(3, -3)));
  EXPECT_FALSE(plank_covers(floor, throng_godot::kWinding, 0.785F, at(3, 3)));
  EXPECT_EQ(throng_godot::to_throng(throng_godot::to_engine<Vector3>({1, 2, 3})), (Vec3{1, 2, 3}));
}

}  // namespace
}  // namespace throng::test
