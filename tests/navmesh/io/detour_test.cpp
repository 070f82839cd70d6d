#include "throng/detour.hpp"

#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <set>

#include "carve/carved_mesh.hpp"
#include "mesh/surface.hpp"
#include "tests/navmesh/mesh/mesh_checks.hpp"
#include "tests/support/detour_ids.hpp"
#include "throng/import.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

NavMesh bridge_over_hills() {
  Geometry level = hills(30);
  add_box(level, {8, -2, 8}, {12, 5, 15});
  add_floor(level, {0, 20}, {30, 24}, 6);
  level.volumes.push_back({.outline = {{15, 0, 2}, {28, 0, 5}, {20, 0, 15}}, .area = 9});
  return must(NavMesh::bake(placed(level, 0.4), {.cell = 0.2F, .tile_size = 11}));
}

const dtMeshTile& tile_at(const dtNavMesh& detour, int index) { return *detour.getTile(index); }

std::set<dtPolyRef> neighbours_of(const dtNavMesh& detour, dtPolyRef ref) {
  const dtMeshTile* tile = nullptr;
  const dtPoly* poly = nullptr;
  detour.getTileAndPolyByRefUnsafe(ref, &tile, &poly);
  std::set<dtPolyRef> refs;
  for (unsigned link = poly->firstLink; link != DT_NULL_LINK; link = tile->links[link].next)
    refs.insert(tile->links[link].ref);
  return refs;
}

void expect_detour_agrees(const NavMesh& source) {
  const Mesh& mesh = data_of(source).mesh;
  const DetourMesh detour = must(to_detour(source));
  dtNavMeshQuery query;
  ASSERT_TRUE(dtStatusSucceed(query.init(detour.get(), 64)));
  const dtQueryFilter filter;
  for (const PolyId id : all_polys(mesh)) {
    const dtPolyRef ref = detour_ref(mesh, *detour, id);
    ASSERT_EQ(poly_of_ref(mesh, *detour, ref), id);
    std::set<dtPolyRef> expected;
    for (const Portal& portal : mesh.portals(id)) expected.insert(detour_ref(mesh, *detour, portal.to));
    ASSERT_EQ(neighbours_of(*detour, ref), expected) << "polygon " << id;

    Vec3 point = middle_of(mesh.poly(id));
    ASSERT_TRUE(dtStatusSucceed(query.getPolyHeight(ref, &point.x, &point.y)));
    EXPECT_NEAR(surface_height(mesh.tile(id), mesh.poly(id), flat(point)), point.y, 0.01);
    const float reach[3] = {0.1F, 0.5F, 0.1F};
    dtPolyRef nearest = 0;
    query.findNearestPoly(&point.x, reach, &filter, &nearest, nullptr);
    EXPECT_EQ(nearest, ref);
  }
}

/// A tile of unit squares from Detour's own builder. `first` is its low corner.
struct SquaresTile {
  int columns, rows;
  Vec3 first;
  int layer = 0;
  /// Recast's code for what lies beyond its west and east sides.
  unsigned short west = 0xFFFF, east = 0xFFFF;
  bool with_link = false;
  Vec3 link_end = first + Vec3{2.5F, 0, 1.5F};
  float radius = 0.4F;

  void add_to(dtNavMesh& detour) const {
    std::vector<unsigned short> vertices;
    std::vector<unsigned short> polys;
    const auto index = [](int value) { return static_cast<unsigned short>(value); };
    for (int z = 0; z <= rows; ++z) {
      for (int x = 0; x <= columns; ++x) {
        vertices.insert(vertices.end(), {index(x), 0, index(z)});
        if (x == columns || z == rows) continue;
        const int corner = z * (columns + 1) + x;
        const int own = z * columns + x;
        polys.insert(
            polys.end(),
            {index(corner), index(corner + columns + 1), index(corner + columns + 2), index(corner + 1),
             x > 0 ? index(own - 1) : west, index(z + 1 < rows ? own + columns : -1),
             x + 1 < columns ? index(own + 1) : east, index(z > 0 ? own - columns : -1)});
      }
    }
    const std::vector<unsigned short> flags(columns * rows, 1);
    const std::vector<unsigned char> areas(columns * rows, 63);
    const float ends[6] = {first.x + 0.5F, first.y, 0.5F, link_end.x, link_end.y, link_end.z};
    const unsigned char one_way = 0;
    const unsigned user_id = 77;
    dtNavMeshCreateParams params{.verts = vertices.data(),
                                 .vertCount = (columns + 1) * (rows + 1),
                                 .polys = polys.data(),
                                 .polyFlags = flags.data(),
                                 .polyAreas = areas.data(),
                                 .polyCount = columns * rows,
                                 .nvp = 4,
                                 .offMeshConVerts = ends,
                                 .offMeshConRad = &radius,
                                 .offMeshConFlags = flags.data(),
                                 .offMeshConAreas = areas.data(),
                                 .offMeshConDir = &one_way,
                                 .offMeshConUserID = &user_id,
                                 .offMeshConCount = with_link ? 1 : 0,
                                 .tileLayer = layer,
                                 .bmin = {first.x, first.y, first.z},
                                 .bmax = {first.x + columns, first.y + 1, first.z + rows},
                                 .walkableHeight = 2,
                                 .walkableRadius = 0.5F,
                                 .walkableClimb = 0.5F,
                                 .cs = 1,
                                 .ch = 1};
    unsigned char* data = nullptr;
    int size = 0;
    ASSERT_TRUE(dtCreateNavMeshData(&params, &data, &size));
    ASSERT_TRUE(dtStatusSucceed(detour.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)));
  }
};

DetourMesh detour_of(float width, float depth, const std::vector<SquaresTile>& tiles) {
  DetourMesh detour(dtAllocNavMesh());
  const dtNavMeshParams params{.tileWidth = width, .tileHeight = depth, .maxTiles = 4, .maxPolys = 1 << 14};
  EXPECT_TRUE(dtStatusSucceed(detour->init(&params)));
  for (const SquaresTile& tile : tiles) tile.add_to(*detour);
  return detour;
}

/// As RecastDemo saves it.
std::vector<std::byte> mset_of(const dtNavMesh& detour) {
  std::vector<std::byte> bytes = bytes_of("TESM");
  const auto append = [&](const void* data, std::size_t size) {
    bytes.insert(bytes.end(), static_cast<const std::byte*>(data),
                 static_cast<const std::byte*>(data) + size);
  };
  int counts[2] = {1, 0};
  while (counts[1] < detour.getMaxTiles() && tile_at(detour, counts[1]).header != nullptr) ++counts[1];
  append(counts, sizeof counts);
  append(detour.getParams(), sizeof(dtNavMeshParams));
  for (int index = 0; index < counts[1]; ++index) {
    const dtMeshTile& tile = tile_at(detour, index);
    const std::uint32_t record[2] = {static_cast<std::uint32_t>(detour.getTileRef(&tile)),
                                     static_cast<std::uint32_t>(tile.dataSize)};
    append(record, sizeof record);
    append(tile.data, tile.dataSize);
  }
  return bytes;
}

TEST(Detour, FindsTheSameNeighboursAndHeights) { expect_detour_agrees(bridge_over_hills()); }

TEST(Detour, FindsTheSameNeighboursAndHeightsInRealLevels) {
  if (outside_data("").empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
  for (const char* name :
       {"levels/dungeon.obj", "levels/nav_test.obj", "navmeshes/dungeon_all_tiles_navmesh_32bit.bin"}) {
    SCOPED_TRACE(name);
    expect_detour_agrees(must(load_level(outside_data(name).c_str(), {.cell = 0.2F, .tile_size = 15})));
  }
}

TEST(Detour, AMeshComesBackFromDetourAndFromItsFile) {
  const NavMesh source = bridge_over_hills();
  const DetourMesh detour = must(to_detour(source));
  const NavMesh adopted = must(adopt_detour(*detour));
  EXPECT_TRUE(is_sound(data_of(adopted).mesh));
  ASSERT_EQ(adopted.polygon_count(), source.polygon_count());
  for (std::uint32_t index = 0; index < source.polygon_count(); ++index) {
    EXPECT_TRUE(std::ranges::equal(adopted.polygon(index).corners, source.polygon(index).corners));
    EXPECT_EQ(adopted.polygon(index).area, source.polygon(index).area);
  }
  EXPECT_EQ(adopted.agent_radius(), source.agent_radius());
  EXPECT_EQ(must(NavMesh::from_bytes(mset_of(*detour))).hash(), adopted.hash());
}

TEST(Detour, KeepsOffMeshConnectionsThroughEveryForm) {
  const NavMesh adopted =
      must(adopt_detour(*detour_of(4, 3, {{.columns = 4, .rows = 3, .with_link = true}})));
  for (const NavMesh& mesh : {adopted, must(NavMesh::from_bytes(adopted.to_bytes())),
                              must(adopt_detour(*must(to_detour(adopted))))}) {
    EXPECT_EQ(mesh.polygon_count(), 12);
    ASSERT_EQ(mesh.links().size(), 1);
    EXPECT_EQ(mesh.links()[0].end, (Vec3{2.5F, 0, 1.5F}));
    EXPECT_EQ(mesh.links()[0].user_id, 77);
    EXPECT_EQ(mesh.links()[0].area, 63);
    EXPECT_FALSE(mesh.links()[0].two_way);
  }
}

TEST(Detour, AnOffMeshEndAttachesWithinItsRadiusAndTheClimb) {
  const SquaresTile island{.columns = 2, .rows = 2, .first = {10, 0, 0}, .layer = 1};
  const auto joined = [&](Vec3 end, float radius) {
    const NavMesh mesh = must(adopt_detour(*detour_of(
        16, 4, {{.columns = 2, .rows = 2, .with_link = true, .link_end = end, .radius = radius}, island})));
    const World world = must(create_world({.max_agents = 1}, {.meshes = {mesh}}));
    const auto status = [](NavQuery query) { return must(query.path({1, 0, 1}, {11, 0, 1})).status; };
    EXPECT_EQ(status(must(NavQuery::create(mesh))), status(must(NavQuery::create(world))));
    return status(must(NavQuery::create(mesh))) == RouteStatus::complete;
  };
  EXPECT_TRUE(joined({9.7F, 0.45F, 1}, 0.4F));
  EXPECT_FALSE(joined({9.5F, 0, 1}, 0.4F));
  EXPECT_TRUE(joined({6.5F, 0, 1}, 4));
  EXPECT_FALSE(joined({11, 0.9F, 1}, 4));
}

TEST(Detour, Recast4jsOwnFormatNamesItsSwitch) {
  using namespace std::string_literals;
  for (const std::string& start :
       {"TESM\x02\x88\0\0"s, "MSET\0\0\x88\x01"s, "VAND\x07\x88\0\0"s, "DNAV\0\0\x88\x09"s})
    EXPECT_TRUE(fails(NavMesh::from_bytes(bytes_of(start + std::string(200, '\0'))), StatusCode::unsupported,
                      "cCompatibility"));
}

TEST(Detour, JoinsLayersOnlyWhereDetourDoes) {
  const SquaresTile left{.columns = 2, .rows = 4, .east = 0x8002};
  SquaresTile right{.columns = 2, .rows = 3, .first = {2, 0.2F, 0.5F}, .layer = 1, .west = 0x8000};
  const auto joined = [&] {
    const NavMesh mesh = must(adopt_detour(*detour_of(4, 4, {left, right})));
    EXPECT_TRUE(is_sound(data_of(mesh).mesh));
    return connected(data_of(mesh).mesh, {0.5F, 0, 0.5F}, right.first + Vec3{1.5F, 0, 1.5F});
  };
  EXPECT_TRUE(joined());
  right.first.y = 3;
  EXPECT_FALSE(joined());
  right.first.y = 0;
  right.west = 0xFFFF;
  EXPECT_FALSE(joined());
}

TEST(Detour, CutsALargeSoloMeshIntoTilesThatTakeObstacles) {
  const DetourMesh detour = detour_of(101, 70, {{.columns = 101, .rows = 70}});
  const dtMeshTile& tile = tile_at(*detour, 0);
  for (const NavMesh& mesh :
       {must(adopt_detour(*detour)),
        must(NavMesh::from_bytes(std::as_bytes(std::span(tile.data, tile.dataSize))))}) {
    EXPECT_GT(data_of(mesh).mesh.tiles.size(), 1);
    EXPECT_NEAR(mesh.walkable_area(), 101 * 70, 0.01);
    EXPECT_TRUE(is_sound(data_of(mesh).mesh));
    EXPECT_TRUE(connected(data_of(mesh).mesh, {0.5F, 0, 0.5F}, {100.5F, 0, 69.5F}));

    CarvedMesh carved(data_of(mesh).mesh, 1);
    Jobs jobs(nullptr);
    carved.set_obstacle(0, {.shape = ObstacleShape::box, .position = {50, 0, 35}, .width = 3, .depth = 80});
    carved.rebuild(jobs, 100);
    EXPECT_NEAR(area_of(carved.mesh()), 97 * 70, 0.1);
    EXPECT_FALSE(connected(carved.mesh(), {0.5F, 0, 0.5F}, {100.5F, 0, 69.5F}));
  }
}

TEST(Detour, RefusesAMeshWithNoTiles) {
  EXPECT_TRUE(fails(adopt_detour(*detour_of(4, 4, {})), StatusCode::bad_data, "no polygons"));
}

TEST(Detour, ATruncatedSetIsRefusedAndAnAlteredOneIsSafe) {
  Geometry level = hills(9);
  add_box(level, {3, -2, 3}, {5, 4, 5});
  const std::vector<std::byte> file =
      mset_of(*must(to_detour(must(NavMesh::bake(level, {.cell = 0.3F, .tile_size = 5})))));
  for (std::size_t size = 0; size < file.size(); ++size)
    ASSERT_FALSE(NavMesh::from_bytes(std::span(file).first(size))) << size;
  std::mt19937 random(1);
  int refused = 0;
  for (std::size_t at = 0; at < file.size(); ++at) {
    std::vector<std::byte> altered = file;
    altered[at] ^= static_cast<std::byte>(1 + random() % 255);
    const Result<NavMesh> mesh = NavMesh::from_bytes(altered);
    refused += mesh ? 0 : 1;
    if (mesh) {
      ASSERT_TRUE(is_safe(*mesh)) << at;
    }
  }
  EXPECT_GT(refused, 300);
}

TEST(Detour, ReadsRecastDemoFilesWithEitherReferenceSize) {
  if (outside_data("").empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
  const auto load = [](const char* name) {
    return NavMesh::load(outside_data(std::string("navmeshes/") + name).c_str());
  };
  const NavMesh narrow = must(load("dungeon_all_tiles_navmesh_32bit.bin"));
  EXPECT_EQ(narrow.polygon_count(), 143);
  EXPECT_TRUE(is_sound(data_of(narrow).mesh));
  EXPECT_EQ(must(load("dungeon_all_tiles_navmesh.bin")).hash(), narrow.hash());
  EXPECT_TRUE(fails(load("dungeon_all_tiles_tilecache.bin"), StatusCode::unsupported, "TSET"));
}

}  // namespace
}  // namespace throng::test
