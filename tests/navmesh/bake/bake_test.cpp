#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>
#include <thread>

#include "mesh/surface.hpp"
#include "tests/navmesh/mesh/mesh_checks.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

struct Room {
  Vec2 low, high;
};

/// Two rooms, and between them a door of that width through a wall 1 m thick.
std::vector<Room> door_rooms(float width) {
  return {{{-8, -4}, {-0.5F, 4}}, {{0.5F, -4}, {8, 4}}, {{-0.5F, -width / 2}, {0.5F, width / 2}}};
}

Geometry floors_of(const std::vector<Room>& rooms) {
  Geometry level;
  for (const Room& room : rooms) add_floor(level, room.low, room.high);
  return level;
}

/// The same plan, with solid walls on one floor instead of gaps between three.
Geometry walled_door(float width) {
  Geometry level;
  add_floor(level, {-8, -4}, {8, 4});
  add_box(level, {-0.5F, 0, -4}, {0.5F, 1.5F, -width / 2});
  add_box(level, {-0.5F, 0, width / 2}, {0.5F, 1.5F, 4});
  return level;
}

/// Whether a disc lies on the rooms' floors.
bool fits(const std::vector<Room>& rooms, Vec3 middle, float radius) {
  for (int step = 0; step < 24; ++step) {
    const Vec3 p = middle + placed(Vec3{radius, 0, 0}, step * kPi / 12);
    if (std::ranges::none_of(rooms, [&](const Room& room) {
          return p.x >= room.low.x && p.x <= room.high.x && p.z >= room.low.z && p.z <= room.high.z;
        })) {
      return false;
    }
  }
  return true;
}

std::vector<Vec3> points_on_walls(const Mesh& mesh) {
  std::vector<Vec3> points;
  for (const PolyId id : all_polys(mesh)) {
    for (const Wall& wall : mesh.walls(id)) {
      const int count = 1 + static_cast<int>(length(wall.to - wall.from) / 0.1F);
      for (int step = 0; step < count; ++step)
        points.push_back(on_surface(mesh, id, wall.from + (wall.to - wall.from) * (1.0F * step / count)));
    }
  }
  return points;
}

float height_at(const Mesh& mesh, Vec3 point) {
  const std::optional<PolyId> id = poly_at(mesh, point, 1);
  return id ? surface_height(mesh.tile(*id), mesh.poly(*id), flat(point)) : 1e9F;
}

int area_at(const NavMesh& baked, Vec3 point) {
  const std::optional<PolyId> id = poly_at(data_of(baked).mesh, point);
  return id ? data_of(baked).mesh.poly(*id).area : -1;
}

TEST(Bake, AFloorIsOnePolygonErodedByExactlyTheRadius) {
  for (const float cell : {0.0F, 0.05F, 0.1F, 0.2F, 0.3F}) {
    // Its edges are on lines between subcells, though not between cells.
    const NavMesh baked =
        must(NavMesh::bake(placed(floor_level(12, 6), 0, {-7.05F, 2.5F, 3}), {.cell = cell}));
    EXPECT_EQ(baked.polygon_count(), 1);
    EXPECT_EQ(baked.polygon(0).corners.size(), 4);
    EXPECT_NEAR(baked.walkable_area(), 11.4 * 5.4, 1e-3);
    EXPECT_LT(length(baked.bounds().low - Vec3{-6.75F, 2.5F, 3.3F}), 1e-4);
    EXPECT_LT(length(baked.bounds().high - Vec3{4.65F, 2.5F, 8.7F}), 1e-4);
  }
}

TEST(Bake, SolidWallsCostNoMoreThanDrops) {
  const NavMesh gaps = must(NavMesh::bake(floors_of(door_rooms(1.6F)), {.cell = 0.1F}));
  const NavMesh walls = must(NavMesh::bake(walled_door(1.6F), {.cell = 0.1F}));
  for (const NavMesh* baked : {&gaps, &walls}) {
    for (const float side : {-1.0F, 1.0F}) {
      EXPECT_TRUE(poly_at(data_of(*baked).mesh, {0, 0, 0.49F * side}));
      EXPECT_FALSE(poly_at(data_of(*baked).mesh, {0, 0, 0.51F * side}));
    }
  }
}

struct DoorCase {
  float width, radius, cell;
};

TEST(Bake, DoorsStayOpenAndTheMeshOnTheFloorAtAnyAngleAndPlace) {
  for (const auto [width, radius, cell] : {DoorCase{1.6F, 0.3F, 0.1F},
                                           {1, 0.2F, 0.1F},
                                           {1.1F, 0.3F, 0.1F},
                                           {2, 0.3F, 0.2F},
                                           {2, 0.25F, 0.25F}}) {
    const std::vector<Room> rooms = door_rooms(width);
    for (int degrees = 0; degrees <= 90; degrees += degrees < 3 ? 1 : 6) {
      SCOPED_TRACE(::testing::Message() << width << " m, radius " << radius << ", " << degrees << " degrees");
      const double angle = degrees * kPi / 180;
      const Vec3 shift = degrees % 4 == 1 ? Vec3{5000, 0, -5000} : Vec3{};
      for (const Geometry& level : {floors_of(rooms), walled_door(width)}) {
        const NavMesh baked = must(
            NavMesh::bake(placed(level, angle, shift), {.radius = radius, .cell = cell, .tile_size = 9}));
        const Mesh& mesh = data_of(baked).mesh;
        ASSERT_TRUE(is_sound(mesh));
        EXPECT_TRUE(
            connected(mesh, placed(Vec3{-4, 0, 2}, angle, shift), placed(Vec3{4, 0, 2}, angle, shift)));
        for (const Vec3 point : points_on_walls(mesh)) {
          if (point.y > 1) continue;
          ASSERT_TRUE(fits(rooms, placed(point - shift, -angle), std::max(radius - 1.3F * cell, 0.01F)));
        }
      }
    }
  }
}

TEST(Bake, RandomGridsAreCoveredExactlyAndKeepTheirGaps) {
  std::mt19937 random(3);
  for (int round = 0; round < 12; ++round) {
    constexpr int kSide = 16;
    std::vector<Room> cells;
    for (int index = 0; index < kSide * kSide; ++index) {
      const int row = index / kSide;
      const Vec2 low{1.0F * (index % kSide), 1.0F * row};
      if (random() % 10 < 7) cells.push_back({low, low + Vec2{1, 1}});
    }
    const NavMesh baked = must(
        NavMesh::bake(floors_of(cells), {.radius = 0.25F, .cell = 0.25F, .tile_size = 4.0F + 1.25F * round}));
    const Mesh& mesh = data_of(baked).mesh;
    ASSERT_TRUE(is_sound(mesh));
    for (int draw = 0; draw < 400; ++draw) {
      // In the middle of a voxel, and so never on an edge.
      const Vec3 point{0.125F + 0.25F * (random() % (4 * kSide)), 0,
                       0.125F + 0.25F * (random() % (4 * kSide))};
      ASSERT_EQ(poly_at(mesh, point).has_value(), fits(cells, point, 0.3F)) << point.x << ", " << point.z;
    }
    for (const Room& cell : cells) {
      const Vec3 middle{cell.low.x + 0.5F, 0, cell.low.z + 0.5F};
      const Vec3 next = middle + Vec3{1, 0, 0};
      EXPECT_EQ(connected(mesh, middle, next) && fits(cells, next, 0.1F), fits(cells, next, 0.1F));
    }
  }
}

TEST(Bake, RandomClutterGivesSoundMeshesThatLoadAgain) {
  std::mt19937 random(5 + GTEST_FLAG_GET(random_seed));
  const auto uniform = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int round = 0; round < 30; ++round) {
    Geometry level = round % 2 == 0 ? hills(12) : floor_level(12, 12);
    for (int piece = 0; piece < 12; ++piece) {
      const Vec3 low{uniform(0, 10), uniform(-1, 3), uniform(0, 10)};
      if (piece % 2 == 0) add_box(level, low, low + Vec3{uniform(0, 3), uniform(0, 1), uniform(0, 3)});
      const float rise = uniform(-3, 3);
      if (piece % 2 == 1)
        add_quad(level, low, low + Vec3{0, 0, 2}, low + Vec3{5, rise, 3}, low + Vec3{5, rise, 0});
    }
    level.volumes.push_back(
        {.outline = {{uniform(0, 9), 0, 0}, {0, 0, uniform(0, 9)}, {9, 0, 9}}, .area = 3});
    const BakeDef def{.radius = 0.15F * (round % 4),
                      .climb = uniform(0, 1.2F),
                      .cell = uniform(0.1F, 0.3F),
                      .tile_size = uniform(4, 14)};
    const NavMesh baked = must(NavMesh::bake(placed(level, round % 3 * uniform(0, 1)), def));
    ASSERT_TRUE(is_sound(data_of(baked).mesh)) << round;
    EXPECT_LE(highest_step(data_of(baked).mesh), std::max(def.climb, 2 * def.cell)) << round;
    EXPECT_EQ(fingerprint(data_of(must(NavMesh::from_bytes(baked.to_bytes()))).mesh),
              fingerprint(data_of(baked).mesh));
  }
}

TEST(Bake, HeightsFollowTheGroundAndTilesJoinOnHills) {
  const Geometry level = hills(40);
  const NavMesh baked = must(NavMesh::bake(level, {.cell = 0.15F, .tile_size = 15}));
  const Mesh& mesh = data_of(baked).mesh;
  EXPECT_LT(baked.polygon_count(), 250);
  for (const Vec3 vertex : level.vertices) {
    if (std::min(vertex.x, vertex.z) < 1 || std::max(vertex.x, vertex.z) > 39) continue;
    ASSERT_NEAR(height_at(mesh, vertex), vertex.y, 0.14);
  }
  for (const Vec3 point : points_on_walls(mesh)) {
    ASSERT_GT(std::max(std::abs(point.x - 20), std::abs(point.z - 20)), 19.4) << "a wall in open ground";
  }
}

TEST(Bake, StairsAndRampsJoinStoreysThatLieOverEachOther) {
  Geometry level = floor_level(20, 10);
  add_floor(level, {10, 0}, {20, 10}, 3);
  const Vec3 below{15, 0, 5};
  const Vec3 above{15, 3, 5};
  const auto joined = [&](const Geometry& geometry, const BakeDef& def) {
    const NavMesh baked = must(NavMesh::bake(geometry, def));
    EXPECT_TRUE(is_sound(data_of(baked).mesh));
    EXPECT_NEAR(height_at(data_of(baked).mesh, below), 0, 0.021);
    EXPECT_NEAR(height_at(data_of(baked).mesh, above), 3, 0.021);
    return connected(data_of(baked).mesh, below, above);
  };
  EXPECT_FALSE(joined(level, {.tile_size = 8}));

  Geometry stairs = level;
  for (int step = 0; step < 10; ++step)
    add_box(stairs, {6 + 0.4F * step, 0, 0}, {6.4F + 0.4F * step, 0.3F * (step + 1), 2});
  EXPECT_TRUE(joined(stairs, {.tile_size = 8}));
  EXPECT_TRUE(joined(stairs, {.climb = 0.3F}));
  EXPECT_FALSE(joined(stairs, {.climb = 0.25F}));

  Geometry ramp = level;
  add_quad(ramp, {6, 0, 0}, {6, 0, 2}, {10, 3, 2}, {10, 3, 0});
  EXPECT_TRUE(joined(ramp, {.climb = 0, .tile_size = 8}));
  EXPECT_FALSE(joined(ramp, {.slope = 35}));
}

TEST(Bake, NeedsHeadroom) {
  Geometry level = floor_level(10, 4);
  add_floor(level, {4, 0}, {6, 4}, 1.7F);
  EXPECT_FALSE(connected(data_of(must(NavMesh::bake(level))).mesh, {1, 0, 2}, {9, 0, 2}));
  EXPECT_TRUE(connected(data_of(must(NavMesh::bake(level, {.height = 1.6F}))).mesh, {1, 0, 2}, {9, 0, 2}));
}

TEST(Bake, MarksAreasByTriangleAndByVolume) {
  Geometry level = floor_level(20, 10);
  add_floor(level, {2, 0}, {4, 10});
  add_floor(level, {6, 4}, {8, 6});
  add_floor(level, {10, 0}, {20, 10}, 3);
  level.areas = {0, 0, kMaxBakedArea, kMaxBakedArea, kUnwalkable, kUnwalkable, 0, 0};
  const std::vector<Vec3> ell{{11, 0, 1}, {18, 0, 1}, {18, 0, 3}, {13, 0, 3}, {13, 0, 9}, {11, 0, 9}};
  level.volumes.push_back({.outline = ell, .bottom = 0, .top = 1, .area = 7});
  level.volumes.push_back({.outline = {{17, 0, 0}, {20, 0, 0}, {20, 0, 4}, {17, 0, 4}}, .area = kUnwalkable});
  const NavMesh baked = must(NavMesh::bake(level, {.tile_size = 7}));
  ASSERT_TRUE(is_sound(data_of(baked).mesh));
  EXPECT_EQ(area_at(baked, {1.95F, 0, 5}), 0);
  EXPECT_EQ(area_at(baked, {2.05F, 0, 5}), kMaxBakedArea);
  EXPECT_EQ(area_at(baked, {5.8F, 0, 5}), -1);
  EXPECT_EQ(area_at(baked, {5.6F, 0, 5}), 0);
  EXPECT_EQ(area_at(baked, {12, 0, 8}), 7);
  EXPECT_EQ(area_at(baked, {15, 0, 8}), 0);
  EXPECT_EQ(area_at(baked, {12, 3, 8}), 0);
  EXPECT_EQ(area_at(baked, {16.8F, 0, 2}), -1);
  EXPECT_TRUE(connected(data_of(baked).mesh, {1, 0, 5}, {12, 0, 8}));
}

TEST(Bake, GivesTheSameBytesForAnyThreadsAndRoundingMode) {
  const Geometry level = placed(hills(24), 0.3);
  BakeDef def{.cell = 0.2F, .tile_size = 5};
  const std::vector<std::byte> serial = must(NavMesh::bake(level, def)).to_bytes();
  ThreadScheduler threads(3);
  ShuffledScheduler shuffled(7);
  for (Scheduler* scheduler : std::initializer_list<Scheduler*>{&threads, &shuffled}) {
    def.scheduler = scheduler;
    std::fesetround(FE_UPWARD);
    const Result<NavMesh> baked = NavMesh::bake(level, def);
    std::fesetround(FE_TONEAREST);
    ASSERT_OK(baked);
    EXPECT_EQ(baked->to_bytes(), serial);
  }
}

TEST(Bake, ReportsProgressOnTheCallingThread) {
  ThreadScheduler threads(2);
  std::vector<std::uint32_t> told;
  const std::thread::id caller = std::this_thread::get_id();
  const auto progress = [&](std::uint32_t done, std::uint32_t total) {
    EXPECT_EQ(total, 36);
    EXPECT_EQ(std::this_thread::get_id(), caller);
    told.push_back(done);
  };
  ASSERT_OK(NavMesh::bake(floor_level(30, 30),
                          {.cell = 0.25F, .tile_size = 5, .scheduler = &threads, .progress = progress}));
  ASSERT_GT(told.size(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(told));
  EXPECT_EQ(told.back(), 36);
}

TEST(Bake, ChoosesSmallerTilesWherePolygonsAreMany) {
  Geometry level = floor_level(50, 50);
  for (int index = 0; index < 49 * 49; ++index) {
    const int row = index / 49;
    const Vec3 low{1.0F + index % 49, 0, 1.0F + row};
    add_box(level, low, low + Vec3{0.2F, 1, 0.2F});
  }
  EXPECT_TRUE(fails(NavMesh::bake(level, {.radius = 0.2F, .cell = 0.2F, .tile_size = 50}),
                    StatusCode::capacity, "tile_size"));
  EXPECT_OK(NavMesh::bake(level, {.radius = 0.2F, .cell = 0.2F}));
}

TEST(Bake, NamesTheLikelyCauseAndTheSettingThatMendsIt) {
  const Geometry level = floors_of(door_rooms(1.6F));
  const float area = must(NavMesh::bake(level)).walkable_area();
  const auto expect = [&](const Geometry& changed, const char* words, const BakeDef& mend) {
    EXPECT_TRUE(fails(NavMesh::bake(changed), StatusCode::invalid_argument, words));
    EXPECT_NEAR(must(NavMesh::bake(changed, mend)).walkable_area(), area, 0.01);
  };
  Geometry z_up = level;
  for (Vec3& v : z_up.vertices) v = {v.x, -v.z, v.y};
  expect(z_up, "set up to z", {.up = UpAxis::z});
  EXPECT_TRUE(fails(NavMesh::bake(level, {.up = UpAxis::z}), StatusCode::invalid_argument, "set up to y"));

  Geometry centimetres = level;
  for (Vec3& v : centimetres.vertices) v = v * 100;
  expect(centimetres, "set scale to 0.01", {.scale = 0.01F});

  Geometry clockwise = level;
  std::ranges::reverse(clockwise.indices);
  expect(clockwise, "set winding to clockwise", {.winding = Winding::clockwise});
  expect(clockwise, "wound the other way", {.winding = Winding::either});

  EXPECT_TRUE(fails(NavMesh::bake(floor_level(0.5F, 9)), StatusCode::invalid_argument, "no floor has room"));
}

TEST(Bake, RefusesWhatIsOutOfRangeBeforeAnyWork) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Geometry good = floor_level(5, 5);
  const auto refused = [](const Geometry& level, BakeDef def, StatusCode code, const char* words) {
    def.progress = [](std::uint32_t, std::uint32_t) { ADD_FAILURE() << "it began to bake"; };
    return fails(NavMesh::bake(level, def), code, words);
  };
  constexpr StatusCode kInvalid = StatusCode::invalid_argument;
  EXPECT_TRUE(refused(good, {.radius = nan}, kInvalid, "radius"));
  EXPECT_TRUE(refused(good, {.height = 0}, kInvalid, "height"));
  EXPECT_TRUE(refused(good, {.cell = -1}, kInvalid, "cell"));
  EXPECT_TRUE(refused(good, {.radius = 2, .cell = 0.01F}, kInvalid, "raise cell"));
  EXPECT_TRUE(refused(good, {.scale = 0}, kInvalid, "scale"));
  EXPECT_TRUE(refused({}, {}, kInvalid, "no triangles"));
  EXPECT_TRUE(refused({good.vertices, {0, 1}}, {}, kInvalid, "three for each"));
  EXPECT_TRUE(refused({good.vertices, {0, 1, 4}}, {}, kInvalid, "vertex 4"));
  EXPECT_TRUE(
      refused({{{0, 0, 0}, {nan, 0, 0}, {1, 0, 1}}, {0, 1, 2}}, {}, kInvalid, "vertex 1 is not finite"));
  EXPECT_TRUE(refused({good.vertices, good.indices, {0}}, {}, kInvalid, "1 areas"));
  EXPECT_TRUE(refused({good.vertices, good.indices, {0, 62}}, {}, kInvalid, "area 62"));
  EXPECT_TRUE(refused({good.vertices, good.indices, {}, {AreaVolume{}}}, {}, kInvalid, "volume 0"));
  EXPECT_TRUE(refused(placed(good, 0, {100'000, 0, 0}), {}, StatusCode::capacity, "from the origin"));
  EXPECT_TRUE(refused(floor_level(4000, 4000), {.cell = 0.1F}, StatusCode::capacity, "million cells"));
  EXPECT_TRUE(
      refused(floor_level(30'000, 30'000), {.cell = 0.1F, .tile_size = 50}, StatusCode::capacity, "tiles"));
}

}  // namespace
}  // namespace throng::test
