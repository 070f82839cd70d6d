#include <filesystem>

#include "tests/navmesh/import/reading.hpp"
#include "tests/navmesh/levels/generator.hpp"
#include "throng/file.hpp"

namespace throng::test {
namespace {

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

std::string glb_of(std::string json, const std::string& buffer = gltf_buffer()) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](std::size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
  return "glTF" + word(2) + word(28 + json.size() + buffer.size()) + word(json.size()) + "JSON" + json +
         word(buffer.size()) + std::string("BIN\0", 4) + buffer;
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

TEST(Gltf, NodesOutsideTheSceneDoNotMoveIt) {
  const std::string json = gltf_json(R"({"mesh":0},{"scale":[2,2,2],"children":[0]},{"children":[0]})");
  EXPECT_EQ(facing_areas(must(parse(glb_of(json), "a.glb"))), std::pair(2.0, 0.0));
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
  ASSERT_OK(write_file((folder + "throng floor.bin").c_str(), bytes_of(gltf_buffer() + "padding")));
  EXPECT_OK(parse("\xEF\xBB\xBF" + json, path.c_str()));
  std::filesystem::remove(folder + "throng floor.bin");
}

/// The floor, with more accessors: each of `arrays` is a type and its floats, and they are numbered from 2.
Result<Geometry> floor_with(std::string json,
                            const std::vector<std::pair<std::string, std::vector<float>>>& arrays) {
  std::string buffer = gltf_buffer(), accessors;
  for (const auto& [type, numbers] : arrays) {
    const std::size_t width = type == "MAT4" ? 16 : type[3] - '0';
    accessors.append(R"(,{"bufferView":2,"componentType":5126,"type":")").append(type);
    accessors.append(R"(","byteOffset":)").append(std::to_string(buffer.size()));
    accessors.append(R"(,"count":)").append(std::to_string(numbers.size() / width)).append("}");
    buffer.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
  }
  const std::string length = R"("byteLength":)" + std::to_string(buffer.size());
  json = replaced(json, R"("SCALAR"})", R"("SCALAR"})" + accessors);
  json = replaced(json, R"("byteLength":60)", length);
  return parse(
      glb_of(replaced(json, R"("byteLength":12})", R"("byteLength":12},{"buffer":0,)" + length + "}"),
             buffer),
      "a.glb");
}

TEST(Gltf, ASkinnedMeshFollowsItsJointsAndNotItsNode) {
  std::string json = gltf_json(R"({"mesh":0,"skin":0,"translation":[100,0,0]},
    {"translation":[0,4,0],"children":[2]},{"translation":[0,2,0]})");
  json = replaced(json, R"("POSITION":0)", R"("POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3)");
  json = replaced(json, R"("meshes")", R"("skins":[{"joints":[1,2],"inverseBindMatrices":4}],"meshes")");
  const auto skinned = [&](float second_joint) {
    return floor_with(json, {{"VEC4", {0, 0, 0, 0, 1, 0, 0, 0, 0, second_joint, 0, 0, 0, 0, 0, 0}},
                             {"VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0}},
                             {"MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1,  //
                                       1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}}});
  };
  EXPECT_EQ(must(skinned(1)).vertices, (std::vector<Vec3>{{0, 3, 0}, {0, 5, 2}, {1, 4, 0}, {1, 3, 2}}));
  EXPECT_TRUE(fails(skinned(2), StatusCode::bad_data, "a joint that the skin lacks"));
}

TEST(Gltf, ANodesMorphWeightsOverrideItsMeshs) {
  const std::string json =
      replaced(gltf_json(R"({"mesh":0,"children":[1]},{"mesh":0,"weights":[2,1]})"), R"("indices":1}])",
               R"("indices":1,"targets":[{"POSITION":2},{"NORMAL":2}]}],"weights":[0.5,1])");
  const Geometry level = must(floor_with(json, {{"VEC3", {0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 4, 0}}}));
  EXPECT_EQ(level.vertices[3], (Vec3{1, 2, 2}));
  EXPECT_EQ(level.vertices[7], (Vec3{1, 8, 2}));
}

TEST(Gltf, InstancesArePlacedWithinTheirNode) {
  const std::string json = gltf_json(R"({"mesh":0,"translation":[0,1,0],"scale":[2,2,2],
    "extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2,"SCALE":3}}}})");
  const Geometry level =
      must(floor_with(json, {{"VEC3", {5, 0, 0, 0, 0, 5}}, {"VEC3", {1, 1, 1, -3, 1, 1}}}));
  ASSERT_EQ(level.vertices.size(), 8);
  EXPECT_EQ(level.vertices[3], (Vec3{12, 1, 4}));
  EXPECT_EQ(level.vertices[7], (Vec3{-6, 1, 14}));
  EXPECT_EQ(facing_areas(level), std::pair(32.0, 0.0));
  EXPECT_TRUE(fails(floor_with(json, {{"VEC3", {5, 0, 0}}, {"VEC3", {1, 1, 1, 1, 1, 1}}}),
                    StatusCode::bad_data, "differ"));
}

Result<Geometry> changed(const std::string& from, const std::string& to) {
  EXPECT_NE(kPlainJson.find(from), std::string::npos) << from;
  return parse(glb_of(replaced(kPlainJson, from, to)), "a.glb");
}

TEST(Gltf, ReadsEveryLegalSpelling) {
  const std::vector<Vec3> plain = corners_of(must(parse(glb_of(kPlainJson), "a.glb")));
  const std::pair<const char*, const char*> changes[] = {
      {R"("mesh":0)", R"("mesh":0.0)"},
      {R"("count":4)", R"("count":0.4e1)"},
      {R"("indices":1)", R"("indices":1.0,"material":null)"},
      {R"("2.0")", R"("2.1","minVersion":"2.0")"},
      {R"("scenes")",
       R"("extensionsUsed":["XYZ_bends"],"extensionsRequired":["KHR_materials_unlit","EXT_texture_webp"],"scenes")"},
      {R"({"bufferView":0,"componentType":5126,)", R"({"componentType":5126,"sparse":{"count":3,
         "indices":{"bufferView":1,"byteOffset":6,"componentType":5123},"values":{"bufferView":0,"byteOffset":12}},)"}};
  for (const auto& [from, to] : std::span(changes).first(5))
    EXPECT_EQ(corners_of(must(changed(from, to))), plain) << to;
  EXPECT_EQ(must(changed(changes[5].first, changes[5].second)).vertices,
            (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 0, 2}, {1, 0, 2}}));
  EXPECT_EQ(must(changed(R"("bufferView":0,)", "")).vertices, std::vector<Vec3>(4));
  EXPECT_EQ(must(changed(R"("bufferView":1,)", "")).indices, std::vector<std::uint32_t>(6));
}

TEST(Gltf, ADoubleSidedFaceIsFloorFromEitherSide) {
  const auto bake = [](const char* material) {
    const std::string json =
        replaced(gltf_json(R"({"mesh":0,"scale":[9,9,9],"rotation":[1,0,0,0]})"), R"("indices":1}]}])",
                 std::string(R"("indices":1,"material":0}]}],"materials":[)") + material + "]");
    return NavMesh::bake(must(parse(glb_of(json), "a.glb")));
  };
  EXPECT_NEAR(must(bake(R"({"doubleSided":true})")).walkable_area(), 8.4 * 17.4, 3);
  EXPECT_TRUE(fails(bake("{}"), StatusCode::invalid_argument, "face down"));
}

TEST(Gltf, DoubleSidedSolidsStaySolid) {
  for (const std::uint64_t seed : {1, 2}) {
    Geometry level = generate_level(seed).geometry;
    const float one_sided = must(NavMesh::bake(level)).walkable_area();
    level.two_sided.assign(level.indices.size() / 3, 1);
    const NavMesh mesh = must(NavMesh::bake(level));
    EXPECT_GE(mesh.walkable_area(), 0.995F * one_sided);
    for (const Vec3 point : generate_level(seed).buried)
      EXPECT_FALSE(poly_at(data_of(mesh).mesh, point, 0.2F));
  }
}

TEST(Gltf, RefusesWhatItCannotReadByName) {
  const auto refused = [](const std::string& from, const std::string& to, StatusCode code,
                          const char* words) { return fails(changed(from, to), code, words); };
  EXPECT_TRUE(refused(R"("scenes")", R"("extensionsRequired":["XYZ_bends"],"scenes")",
                      StatusCode::unsupported, "XYZ_bends"));
  EXPECT_TRUE(refused(R"("2.0")", R"("2.1","minVersion":"2.1")", StatusCode::unsupported,
                      "minVersion: it needs glTF \"2.1\""));
  EXPECT_TRUE(refused(R"("2.0")", R"("1.0")", StatusCode::unsupported, "not 2"));
  EXPECT_TRUE(refused(R"("mesh":0)", R"("mesh":0.5)", StatusCode::bad_data,
                      "nodes[0].mesh: it must be a whole number"));
  EXPECT_TRUE(
      refused(R"("mesh":0)", R"("mesh":"0")", StatusCode::bad_data, "nodes[0].mesh: it must be a number"));
  EXPECT_TRUE(refused(R"("mesh":0)", R"("mesh":1)", StatusCode::bad_data, "there is no meshes[1]"));
  EXPECT_TRUE(refused(R"({"mesh":0})", R"({"children":[0]})", StatusCode::bad_data, "its own ancestor"));
  EXPECT_TRUE(refused(R"("count":4)", R"("count":5)", StatusCode::bad_data, "accessors[0]"));
  EXPECT_TRUE(refused(R"("count":4)", R"("count":3)", StatusCode::bad_data, "an index is out of range"));
  EXPECT_TRUE(refused(R"("count":4)", R"("count":4e9)", StatusCode::capacity, "accessors[0].count"));
  EXPECT_TRUE(
      refused(R"("byteLength":60)", R"("byteLength":64)", StatusCode::bad_data, "60 of its 64 bytes"));
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_TRUE(refused(R"("mesh":0)", R"("mesh":)" + deep, StatusCode::bad_data, "must be a number"));
  expect_any_change_is_safe(glb_of(kPlainJson), "a.glb");
}

/// Skips a test where the build lacks a decoder, once it has seen the file refused by name.
#define NEED_DECODER(level, name)                                                         \
  if ((level).status().code() == StatusCode::unsupported) {                               \
    ASSERT_TRUE(fails(level, StatusCode::unsupported, name "\", but this build has no")); \
    GTEST_SKIP() << "built without " name;                                                \
  }

std::string seed_file(const std::string& name) {
  const std::vector<std::byte> bytes = must(read_file(source_path("tests/fuzz/seeds/" + name).c_str()));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

TEST(Gltf, MeshoptDataCannotExpandPastTheLimits) {
  const std::string file = seed_file("meshopt.gltf");
  NEED_DECODER(parse(file, "a.gltf"), "EXT_meshopt_compression");
  EXPECT_OK(parse(file, "a.gltf"));
  EXPECT_TRUE(
      fails(parse(replaced(file, R"("ATTRIBUTES","count":)", R"("ATTRIBUTES","count":4e9,"was":)"), "a.gltf"),
            StatusCode::capacity, "expands to over 1 GiB"));
  expect_any_change_is_safe(seed_file("meshopt.glb"), "a.glb");
}

TEST(Gltf, DracoDataCannotExpandPastWhatItsAccessorsSay) {
  std::string file = seed_file("draco.glb");
  NEED_DECODER(parse(file, "a.glb"), "KHR_draco_mesh_compression");
  EXPECT_OK(parse(file, "a.glb"));
  expect_any_change_is_safe(file, "a.glb");
  // After the header and the kind of traversal come the counts of vertices and faces.
  file.replace(file.find("DRACO") + 12, 6, "\x04\xFF\xFF\xFF\xFF\x03");
  EXPECT_TRUE(fails(parse(file, "a.glb"), StatusCode::capacity, "larger than its accessors say"));
}

class Compressed : public ::testing::TestWithParam<const char*> {};

TEST_P(Compressed, BakesToThePlainLevelsArea) {
  const std::string stem = ::testing::TempDir() + "throng-" + std::to_string(std::random_device{}());
  const std::string plain = stem + ".glb", packed = stem + "-packed.glb", tool = GetParam();
  if (std::system(("command -v " + tool.substr(0, tool.find(' ')) + " >/dev/null").c_str()) != 0)
    GTEST_SKIP() << "no " << tool;
  Geometry level = generate_level(3).geometry;
  const auto bytes = [](const auto& values) {
    return std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]);
  };
  const std::string vertices = bytes(level.vertices), indices = bytes(level.indices);
  std::string json = replaced(
      kPlainJson, R"("count":4)",
      R"("min":[-1e4,-1e4,-1e4],"max":[1e4,1e4,1e4],"count":)" + std::to_string(level.vertices.size()));
  json = replaced(json, R"(5123,"count":6)", R"(5125,"count":)" + std::to_string(level.indices.size()));
  json = replaced(json, R"(:60})", ":" + std::to_string(vertices.size() + indices.size()) + "}");
  json = replaced(
      json, R"(:48,"byteLength":12})",
      ":" + std::to_string(vertices.size()) + R"(,"byteLength":)" + std::to_string(indices.size()) + "}");
  json = replaced(json, R"(:48})", ":" + std::to_string(vertices.size()) + "}");
  ASSERT_OK(write_file(plain.c_str(), bytes_of(glb_of(json, vertices + indices))));
  ASSERT_EQ(std::system((tool + " -i '" + plain + "' -o '" + packed + "' >/dev/null").c_str()), 0);
  const Result<NavMesh> expected = load_level(plain.c_str()), mesh = load_level(packed.c_str());
  EXPECT_LT(std::filesystem::file_size(packed), std::filesystem::file_size(plain) / 2);
  std::filesystem::remove(plain);
  std::filesystem::remove(packed);
  NEED_DECODER(mesh, "_compression");
  ASSERT_OK(mesh);
  std::printf("%.1f against %.1f square metres\n", mesh->walkable_area(), expected->walkable_area());
  EXPECT_NEAR(mesh->walkable_area() / expected->walkable_area(), 1, 0.01);
}

INSTANTIATE_TEST_SUITE_P(Gltf, Compressed,
                         ::testing::Values("gltfpack -cc", "gltfpack -cc -noq", "draco_transcoder",
                                           "draco_transcoder -qp 14"));

TEST(OutsideLevels, ACompressedTowerBakesSoundly) {
  if (outside_data("").empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
  const Result<NavMesh> mesh = load_level(outside_data("levels/threepf_tower-big.glb").c_str());
  NEED_DECODER(mesh, "EXT_meshopt_compression");
  ASSERT_OK(mesh);
  EXPECT_TRUE(is_sound(data_of(*mesh).mesh));
  EXPECT_GT(mesh->walkable_area(), 15);
}

}  // namespace
}  // namespace throng::test
