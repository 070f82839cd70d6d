#include "throng/import.hpp"

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <locale>
#include <random>

#include "mesh/surface.hpp"
#include "tests/navmesh/mesh/mesh_checks.hpp"
#include "throng/file.hpp"

namespace throng::test {
namespace {

const std::string kVertices = "v 0 0 0\nv 0 0 4.5\nv 6.5 0 4.5\nv 6.5 0.5 0\n";
const std::string kCleanObj = kVertices + "f 1 2 3 4\n";

Result<Geometry> parse(const std::string& text, const char* name) {
  return parse_geometry(bytes_of(text), name);
}

std::vector<Vec3> corners_of(const Geometry& level) {
  std::vector<Vec3> corners;
  corners.reserve(level.indices.size());
  for (const std::uint32_t index : level.indices) corners.push_back(level.vertices.at(index));
  return corners;
}

/// Square metres facing up, and facing down.
std::pair<double, double> facing_areas(const Geometry& level) {
  const std::vector<Vec3> corners = corners_of(level);
  std::pair<double, double> areas;
  for (std::size_t at = 0; at < corners.size(); at += 3) {
    const double area = wound_area(corners[at], corners[at + 1], corners[at + 2]) / 2;
    (area > 0 ? areas.first : areas.second) += std::abs(area);
  }
  return areas;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string as_utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  return wide;
}

/// Changes each byte in turn: the file is refused, or all its indices are good.
void expect_any_change_is_safe(const std::string& file, const char* name) {
  std::mt19937 random(1);
  for (std::size_t at = 0; at < file.size(); ++at) {
    for (const char letter : {'9', '-', static_cast<char>(random())}) {
      std::string altered = file;
      altered[at] = letter;
      for (const std::string& text : {altered, altered.substr(0, at)}) {
        const Result<Geometry> level = parse(text, name);
        ASSERT_TRUE(!level || std::ranges::max(level->indices) < level->vertices.size()) << at;
      }
    }
  }
}

TEST(Obj, ReadsFilesAsTheyAreExported) {
  const std::vector<Vec3> clean = corners_of(must(parse(kCleanObj, "a.obj")));
  ASSERT_EQ(clean.size(), 6);
  for (const std::string& text : {
           kVertices + "f -4 -3 -2 -1",
           kVertices + "vt 0 0\nvn 0 1 0\nf 1/1/1 2//1 3/1 4/1/1\n",
           "f 1 2 3 4\n" + kVertices,
           replaced(kCleanObj, "0.5", ".5"),
           replaced(kCleanObj, "4.5", "+45E-1"),
           replaced(kCleanObj, ".", ","),
           replaced(kCleanObj, "\n", "\r\n"),
           replaced(kCleanObj, "\n", "\r"),
           replaced(kCleanObj, " ", " \t "),
           replaced(kCleanObj, "\n", "  # note\n\n"),
           replaced(kVertices, "\n", " 0.2 0.4 0.6\n") + "f 1 2 \\\n 3 4\n",
           "\xEF\xBB\xBF" + kCleanObj,
           as_utf16(kCleanObj),
           "mtllib missing.mtl\no C:\\levels\\\n" + kVertices + "usemtl stone\ns off\nl 1 2\nf 1 2 3 4\n",
       }) {
    const Result<Geometry> level = parse(text, "LEVEL.OBJ");
    ASSERT_OK(level) << text;
    EXPECT_EQ(corners_of(*level), clean) << text;
  }
}

TEST(Obj, IgnoresADecimalCommaLocale) {
  const std::vector<Vec3> clean = corners_of(must(parse(kCleanObj, "a.obj")));
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  // The C library's locale changes too, where this one is installed.
  std::setlocale(LC_NUMERIC, "de_DE.UTF-8");
  const Result<Geometry> level = parse(kCleanObj, "a.obj");
  std::locale::global(before);
  std::setlocale(LC_NUMERIC, "C");
  ASSERT_OK(level);
  EXPECT_EQ(corners_of(*level), clean);
}

TEST(Obj, ErrorsGiveTheirPlace) {
  const auto refused = [](const std::string& text, const char* words) {
    return fails(parse(text, "a.obj"), StatusCode::bad_data, words);
  };
  EXPECT_TRUE(refused(kVertices + "f 0 1 2\n", "a.obj: line 5: a face uses vertex 0"));
  EXPECT_TRUE(refused(kVertices + "f 1 2 99\nf 1 2 3\n", "a.obj: line 5: a face uses vertex 99"));
  EXPECT_TRUE(refused(kVertices + "f 1 2 -5\n", "line 5: a face uses vertex -5"));
  EXPECT_TRUE(refused(replaced(kCleanObj, "0.5", "NaN"), "a.obj: line 4: the coordinate \"NaN\""));
  EXPECT_TRUE(refused("v 0 0 -1.#INF\n", "line 1: the coordinate"));
  EXPECT_TRUE(refused(replaced(kCleanObj, "0.5", "1e99"), "line 4"));
  EXPECT_TRUE(refused("v 1 2\r\n", "line 1: a vertex needs three"));
  EXPECT_TRUE(refused(kVertices + "f 1 2", "line 5: a face has 2 corners"));
  EXPECT_TRUE(refused(kVertices, "no faces"));
  EXPECT_TRUE(refused("", "empty"));
  EXPECT_TRUE(fails(parse(kCleanObj, "a.obj/level.fbx"), StatusCode::unsupported, "\".fbx\""));
  EXPECT_TRUE(fails(load_level("no/such.obj"), StatusCode::io, "no/such.obj"));
  expect_any_change_is_safe(kCleanObj, "a.obj");
}

TEST(Obj, CutsAConcaveFaceFromAnyFirstCorner) {
  const std::string comb =
      "v 0 0 0\nv 0 0 3\nv 1 0 3\nv 1 0 1\nv 2 0 1\nv 2 0 3\nv 3 0 3\nv 3 0 1\nv 4 0 1\nv 4 0 3\nv 5 0 3\nv "
      "5 0 0\nv 2 0 0\n";
  for (int first = 0; first < 13; ++first) {
    std::string face = "f";
    for (int k = 0; k < 13; ++k) face.append(" ").append(std::to_string((first + k) % 13 + 1));
    EXPECT_EQ(facing_areas(must(parse(comb + face, "a.obj"))), std::pair(11.0, 0.0)) << first;
  }
}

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

/// A floor of 1 by 2 m: four corners in strip order, then six 16-bit indices.
std::string gltf_buffer() {
  const float corners[] = {0, 0, 0, 0, 0, 2, 1, 0, 0, 1, 0, 2};
  const std::uint16_t indices[] = {0, 1, 2, 2, 1, 3};
  return std::string(reinterpret_cast<const char*>(corners), sizeof corners) +
         std::string(reinterpret_cast<const char*>(indices), sizeof indices);
}

std::string gltf_json(const std::string& nodes) {
  return R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[)" + nodes + R"(],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
    "accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
                 {"bufferView":1,"componentType":5123,"count":6,"type":"SCALAR"}],
    "bufferViews":[{"buffer":0,"byteLength":48},{"buffer":0,"byteOffset":48,"byteLength":12}],
    "buffers":[{"byteLength":60}]})";
}

std::string glb_of(std::string json) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
  return "glTF" + word(2) + word(28 + json.size() + 60) + word(json.size()) + "JSON" + json + word(60) +
         std::string("BIN\0", 4) + gltf_buffer();
}

const std::string kPlainJson = gltf_json(R"({"mesh":0})");

TEST(Gltf, AppliesNestedTransformsAndKeepsMirroredFloorsFacingUp) {
  const Geometry level = must(parse(glb_of(gltf_json(R"(
    {"translation":[10,1,0],"rotation":[0,0.7071068,0,0.7071068],"children":[1,2]},
    {"mesh":0,"scale":[3,1,1]},
    {"mesh":0,"matrix":[-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,5,0,1]},
    {"mesh":0,"name":"not in the scene"})")),
                                    "a.glb"));
  ASSERT_EQ(level.vertices.size(), 8);
  EXPECT_LT(length(level.vertices[3] - Vec3{12, 1, -3}), 1e-5);
  EXPECT_LT(length(level.vertices[7] - Vec3{12, 6, 1}), 1e-5);
  EXPECT_NEAR(facing_areas(level).first, 8, 1e-4);
}

TEST(Gltf, ReadsStripsAndSparseAccessors) {
  const std::string strip = replaced(kPlainJson, R"("indices":1)", R"("mode":5)");
  EXPECT_EQ(facing_areas(must(parse(glb_of(strip), "a.glb"))), std::pair(2.0, 0.0));
  const std::string sparse = replaced(kPlainJson, R"("type":"VEC3")", R"("type":"VEC3","sparse":{"count":1,
    "indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":0,"byteOffset":36}})");
  EXPECT_EQ(must(parse(glb_of(sparse), "a.glb")).vertices[0], (Vec3{1, 0, 2}));
}

TEST(Gltf, ReadsABufferBesideTheFileAndNeedsNoTextures) {
  const std::string folder = ::testing::TempDir();
  const std::string json =
      replaced(kPlainJson, R"("buffers":[{)",
               R"("images":[{"uri":"missing.png"}],"buffers":[{"uri":"throng%20floor.bin",)");
  const std::string path = folder + "floor.gltf";
  EXPECT_TRUE(fails(parse(json, path.c_str()), StatusCode::bad_data, "throng floor.bin"));
  ASSERT_OK(write_file((folder + "throng floor.bin").c_str(), bytes_of(gltf_buffer())));
  EXPECT_OK(parse(json, path.c_str()));
  EXPECT_OK(parse("\xEF\xBB\xBF" + json, path.c_str()));
  std::filesystem::remove(folder + "throng floor.bin");
}

TEST(Gltf, RefusesWhatItCannotReadByName) {
  const auto refused = [](const std::string& from, const std::string& to, StatusCode code,
                          const char* words) {
    return fails(parse(glb_of(replaced(kPlainJson, from, to)), "a.glb"), code, words);
  };
  for (const char* name : {"EXT_meshopt_compression", "KHR_draco_mesh_compression"}) {
    EXPECT_TRUE(refused(R"("scenes")", std::string(R"("extensionsRequired":[")") + name + R"("],"scenes")",
                        StatusCode::unsupported, name));
  }
  EXPECT_TRUE(
      refused(R"({"mesh":0})", R"({"children":[0]})", StatusCode::bad_data, "node 0: it has two parents"));
  EXPECT_TRUE(refused(R"("count":4)", R"("count":5)", StatusCode::bad_data, "accessor 0"));
  EXPECT_TRUE(refused(R"("count":4)", R"("count":3)", StatusCode::bad_data, "an index is out of range"));
  EXPECT_TRUE(
      refused(R"("mesh":0)", R"("extras":)" + std::string(100'000, '['), StatusCode::capacity, "nested"));
  expect_any_change_is_safe(glb_of(kPlainJson), "a.glb");
}

TEST(OutsideLevels, AllBakeSoundlyOrAreRefusedByName) {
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
  EXPECT_TRUE(fails(load("threepf_tower-big.glb"), StatusCode::unsupported, "EXT_meshopt_compression"));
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
