#include "tests/navmesh/import/reading.hpp"

namespace throng::test {
namespace {

const std::string kGridMap = "type octile\nheight 3\nwidth 4\nmap\n..@G\n..TS\nW...\n";

TEST(GridMap, CellsAreSquareMetres) {
  for (const std::string& text :
       {kGridMap, replaced(kGridMap, "\n", " \r\n"), as_utf16(kGridMap), kGridMap + "\n\n"}) {
    const Geometry level = must(parse(text, "a.MAP"));
    EXPECT_EQ(facing_areas(level), std::pair(9.0, 0.0));
    const NavMesh baked = must(NavMesh::bake(level, {.radius = 0.25F, .cell = 0.25F}));
    EXPECT_TRUE(connected(data_of(baked).mesh, {0.5F, 0, 0.5F}, {3.5F, 0, 0.5F}));
    EXPECT_FALSE(poly_at(data_of(baked).mesh, {0.5F, 0, 2.5F}));
  }
}

TEST(GridMap, ErrorsGiveTheirPlace) {
  const auto refused = [](const char* from, const char* to, const char* words) {
    return fails(parse(replaced(kGridMap, from, to), "a.map"), StatusCode::bad_data, words);
  };
  EXPECT_TRUE(refused("..TS", "..T", "a.map: line 6: the row is not 4"));
  EXPECT_TRUE(refused("height 3", "height 4", "ends after 3 of its 4 rows"));
  EXPECT_TRUE(refused("height 3", "height 2", "line 7: there are more rows"));
  EXPECT_TRUE(refused("width 4", "width 999999999", "line 3: the width"));
  EXPECT_TRUE(refused("width 4\n", "", "line 3"));
  EXPECT_TRUE(refused("type octile", "{", "not a Moving AI map"));
  expect_any_change_is_safe(kGridMap, "a.map");
}

TEST(OutsideLevels, AllBakeSoundly) {
  if (outside_data("").empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
  const auto load = [](const char* name) {
    return load_level(outside_data(std::string("levels/") + name).c_str(), {.cell = 0.15F});
  };
  for (const char* name : {"nav_test.obj", "undulating.obj", "dive_level.glb", "dungeon.obj"}) {
    const NavMesh mesh = must(load(name));
    EXPECT_TRUE(is_sound(data_of(mesh).mesh)) << name;
    EXPECT_GT(mesh.walkable_area(), 1500) << name;
  }
  EXPECT_NEAR(must(load("navcat_dungeon.gltf")).walkable_area(), must(load("dungeon.obj")).walkable_area(),
              0.5);
}

TEST(OutsideLevels, GridMapsBakeSoundly) {
  if (outside_data("").empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
  for (const char* name : {"16room_000", "Aftershock", "Berlin_0_256", "brc202d", "den520d", "maze-400-4"}) {
    const Geometry level = must(load_geometry(outside_data(std::string("grids/") + name + ".map").c_str()));
    const NavMesh mesh = must(NavMesh::bake(level, {.radius = 0.25F, .cell = 0.25F}));
    EXPECT_TRUE(is_sound(data_of(mesh).mesh)) << name;
    EXPECT_GT(mesh.walkable_area(), 0.85 * facing_areas(level).first) << name;
  }
}

}  // namespace
}  // namespace throng::test
