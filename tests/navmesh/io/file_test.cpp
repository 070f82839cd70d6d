#include <cstring>
#include <filesystem>
#include <limits>
#include <random>

#include "base/stream.hpp"
#include "tests/navmesh/mesh/mesh_checks.hpp"

namespace throng::test {
namespace {

NavMesh small_mesh() {
  Geometry level = hills(10);
  add_box(level, {4, -2, 4}, {6, 4, 6});
  level.volumes.push_back({.outline = {{0, 0, 0}, {3, 0, 0}, {3, 0, 3}, {0, 0, 3}}, .area = 4});
  return must(NavMesh::bake(level, {.cell = 0.3F, .tile_size = 5}));
}

void mend_checksum(std::vector<std::byte>& file) {
  const std::uint64_t sum = hash_bytes(std::span(file).first(file.size() - 8));
  std::memcpy(&file[file.size() - 8], &sum, 8);
}

TEST(NavmeshFile, GivesBackTheSameMesh) {
  const NavMesh mesh = small_mesh();
  const std::string path = ::testing::TempDir() + "throng-small.navmesh";
  ASSERT_OK(mesh.save(path.c_str()));
  const NavMesh loaded = must(NavMesh::load(path.c_str()));
  std::filesystem::remove(path);
  EXPECT_EQ(loaded.hash(), mesh.hash());
  EXPECT_EQ(loaded.to_bytes(), mesh.to_bytes());
  EXPECT_EQ(fingerprint(data_of(loaded).mesh), fingerprint(data_of(mesh).mesh));
  EXPECT_NE(must(NavMesh::bake(floor_level(10, 10))).hash(), mesh.hash());
}

TEST(NavmeshFile, OpensVersion1) {
  const NavMesh mesh = must(NavMesh::load(source_path("tests/navmesh/io/version-1.navmesh").c_str()));
  EXPECT_EQ(mesh.agent_radius(), 0.3F);
  EXPECT_NEAR(mesh.walkable_area(), 81.405, 0.01);
  EXPECT_TRUE(is_sound(data_of(mesh).mesh));
  const std::optional<PolyId> marked = poly_at(data_of(mesh).mesh, {1, 0.36F, 1}, 0.15F);
  EXPECT_EQ(marked ? data_of(mesh).mesh.poly(*marked).area : 0, 4);
  EXPECT_TRUE(connected(data_of(mesh).mesh, {1, 0.36F, 1}, {9, -0.27F, 9}));
}

TEST(NavmeshFile, ErrorsNameTheFileAndTheCause) {
  EXPECT_TRUE(fails(NavMesh::load("no/such.navmesh"), StatusCode::io, "no/such.navmesh"));
  EXPECT_TRUE(fails(NavMesh::load(source_path("LICENSE").c_str()), StatusCode::bad_data,
                    "LICENSE: not a Throng navmesh"));
  EXPECT_TRUE(fails(NavMesh::from_bytes({}), StatusCode::bad_data, "empty"));
  EXPECT_TRUE(fails(NavMesh::from_bytes(bytes_of("TEST....")), StatusCode::unsupported, "TSET"));
  std::vector<std::byte> newer = small_mesh().to_bytes();
  newer[8] = std::byte{3};
  mend_checksum(newer);
  EXPECT_TRUE(fails(NavMesh::from_bytes(newer), StatusCode::unsupported, "version 3"));
}

TEST(NavmeshFile, RefusesEveryTruncationAndEveryAlteredByte) {
  const std::vector<std::byte> file = small_mesh().to_bytes();
  for (std::size_t at = 0; at < file.size(); ++at) {
    ASSERT_FALSE(NavMesh::from_bytes(std::span(file).first(at))) << at;
    std::vector<std::byte> altered = file;
    altered[at] ^= std::byte{0x10};
    ASSERT_FALSE(NavMesh::from_bytes(altered)) << at;
  }
}

TEST(NavmeshFile, WithAMendedChecksumAnyChangeIsRefusedOrSafe) {
  const std::vector<std::byte> file = small_mesh().to_bytes();
  const float extremes[] = {std::numeric_limits<float>::quiet_NaN(),
                            std::numeric_limits<float>::infinity(),
                            1e30F,
                            -31'000,
                            0,
                            1e-40F};
  std::mt19937 random(1);
  int refused = 0;
  for (std::size_t round = 0; round < 2 * (file.size() - 12); ++round) {
    std::vector<std::byte> altered = file;
    if (round % 2 == 0) altered[round / 2] ^= static_cast<std::byte>(1 + random() % 255);
    if (round % 2 == 1) std::memcpy(&altered[round / 2], &extremes[random() % std::size(extremes)], 4);
    mend_checksum(altered);
    const Result<NavMesh> mesh = NavMesh::from_bytes(altered);
    refused += mesh ? 0 : 1;
    if (mesh) {
      ASSERT_TRUE(is_safe(*mesh)) << round;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace throng::test
