#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "carve/carved_mesh.hpp"
#include "mesh/surface.hpp"
#include "tests/navmesh/mesh/mesh_checks.hpp"
#include "tests/support/schedulers.hpp"

namespace throng::test {
namespace {

constexpr float kRadius = 0.3F;

ObstacleDef box_at(Vec3 position, float width, float depth, float yaw = 0) {
  return {.shape = ObstacleShape::box, .position = position, .yaw = yaw, .width = width, .depth = depth};
}

/// From the point to the obstacle's own outline, seen from above.
float distance_to(const ObstacleDef& def, Vec3 point) {
  const Vec3 local = placed(point - def.position, def.yaw);
  if (def.shape == ObstacleShape::cylinder) return length(flat(local)) - def.radius;
  return length(Vec2{std::max(std::abs(local.x) - def.width / 2, 0.0F),
                     std::max(std::abs(local.z) - def.depth / 2, 0.0F)});
}

class Carving : public ::testing::Test {
 protected:
  void start(const Geometry& level, float tile_size = 10, float cell = 0.15F) {
    carved.reset();
    baked = must(NavMesh::bake(level, {.cell = cell, .tile_size = tile_size}));
    carved.emplace(data_of(*baked).mesh, 4096);
  }
  void settle() {
    while (carved->pending() > 0) carved->rebuild(jobs, 3);
  }
  const Mesh& mesh() const { return carved->mesh(); }
  float uniform(float low, float high) { return std::uniform_real_distribution(low, high)(random); }

  ObstacleDef any_obstacle(Vec3 shift, float side) {
    const Vec3 position = shift + Vec3{uniform(0, side), 0, uniform(0, side)};
    if (random() % 2 == 0) return {.position = position, .radius = uniform(0.05F, 2.5F)};
    // Whole metres make edges that coincide with each other and with the tiles' borders.
    if (random() % 2 == 0)
      return box_at({std::round(position.x), shift.y, std::round(position.z)}, 1.4F, 3.4F);
    return box_at(position, uniform(0.1F, 6), uniform(0.1F, 2), uniform(-4, 4));
  }

  std::vector<std::byte> image() const {
    std::vector<std::byte> bytes(carved->rollback_size());
    carved->take_rollback(bytes);
    return bytes;
  }

  void expect_clear_of(const std::vector<ObstacleDef>& obstacles, Vec3 point) {
    float nearest = 1e9;
    float spare = 1e9;
    for (const ObstacleDef& def : obstacles) {
      const float grown = def.shape == ObstacleShape::cylinder ? 1.09F * (def.radius + kRadius) - def.radius
                                                               : 1.42F * kRadius;
      nearest = std::min(nearest, distance_to(def, point));
      spare = std::min(spare, distance_to(def, point) - grown);
    }
    if (nearest < kRadius - 0.02F) {
      EXPECT_FALSE(poly_at(mesh(), point)) << nearest;
    } else if (spare > 0.02F) {
      EXPECT_EQ(poly_at(mesh(), point).has_value(), poly_at(carved->baked(), point).has_value()) << spare;
    }
  }

  /// No wall may stand where there is ground on both sides of it.
  void expect_no_false_walls() {
    for (const PolyId id : all_polys(mesh())) {
      for (const Wall& wall : mesh().walls(id)) {
        if (length(wall.to - wall.from) < 0.1F) continue;
        const Vec2 along = normalized(wall.to - wall.from);
        EXPECT_FALSE(poly_at(mesh(), on_surface(mesh(), id, (wall.from + wall.to) * 0.5F) +
                                         Vec3{-along.z, 0, along.x} * 0.005F));
      }
    }
  }

  std::optional<NavMesh> baked;
  std::optional<CarvedMesh> carved;
  Jobs jobs{nullptr};
  std::mt19937 random{7};
};

TEST_F(Carving, CostsNothingUntilThereIsAnObstacle) {
  start(floor_level(20, 20));
  EXPECT_EQ(&mesh(), &data_of(*baked).mesh);
  EXPECT_TRUE(carved->rebuild(jobs, 8).empty());
  const std::vector<std::byte> bytes = image();
  std::span<const std::byte> rest = bytes;
  EXPECT_TRUE(carved->restore_rollback(rest, jobs).empty());
  EXPECT_TRUE(rest.empty());
  EXPECT_EQ(carved->bytes(), 0);
}

TEST_F(Carving, TakesEachShapeGrownByTheRadius) {
  start(floor_level(20, 20));
  const Vec3 triangle[] = {{0, 0, 0}, {4, 0, 0}, {0, 0, 3}};
  const Vec3 reversed[] = {triangle[0], triangle[2], triangle[1]};
  const ObstacleDef prism{.shape = ObstacleShape::prism, .position = {9, 0, 9}, .corners = triangle};
  ObstacleDef other_way = prism;
  other_way.corners = reversed;
  const float rounded_triangle = 6 + 12 * kRadius + kPi * kRadius * kRadius;
  for (const auto& [def, least] :
       {std::pair(box_at({10, 0, 10}, 2, 4, 0.4F), 2.6F * 4.6F - 0.001F),
        std::pair(ObstacleDef{.position = {10, 0, 10}, .radius = 1}, kPi * 1.3F * 1.3F),
        std::pair(prism, rounded_triangle), std::pair(other_way, rounded_triangle)}) {
    ASSERT_OK(check_obstacle(def));
    carved->set_obstacle(0, def);
    settle();
    const double taken = baked->walkable_area() - area_of(mesh());
    EXPECT_GT(taken, least);
    EXPECT_LT(taken, 1.06 * least);
    EXPECT_TRUE(is_sound(mesh()));
  }
}

TEST_F(Carving, AQuarterTurnTakesZToX) {
  start(floor_level(20, 20));
  const Vec3 pointer[] = {{-0.2F, 0, 0}, {0.2F, 0, 0}, {0, 0, 5}};
  carved->set_obstacle(
      0, {.shape = ObstacleShape::prism, .position = {10, 0, 10}, .yaw = kPi / 2, .corners = pointer});
  settle();
  EXPECT_FALSE(poly_at(mesh(), {15.2F, 0, 10}));
  EXPECT_TRUE(poly_at(mesh(), {15.4F, 0, 10})) << "a sharp corner must not grow into a spike";
  EXPECT_TRUE(poly_at(mesh(), {7, 0, 10}));
}

TEST_F(Carving, MatchesPlainDistancesForRandomObstaclesNearAndFar) {
  for (const Vec3 shift : {Vec3{}, Vec3{5000, 20, -5000}}) {
    Geometry level = floor_level(40, 40);
    add_box(level, {12, 0, 14}, {19, 1.5F, 17});
    start(placed(level, 0.2, shift));
    std::vector<ObstacleDef> obstacles;
    for (std::uint32_t slot = 0; slot < 90; ++slot) {
      carved->set_obstacle(slot, obstacles.emplace_back(any_obstacle(shift, 40)));
      carved->rebuild(jobs, 1);
      if (slot % 10 == 0) {
        ASSERT_TRUE(is_sound(mesh())) << "with tiles still pending";
      }
    }
    settle();
    ASSERT_TRUE(is_sound(mesh()));
    for (int draw = 0; draw < 2000; ++draw)
      expect_clear_of(obstacles, shift + Vec3{uniform(0, 40), 0, uniform(0, 40)});
    expect_no_false_walls();
  }
}

TEST_F(Carving, BlocksOnlyTheStoreyThatItStandsOnOrHangsOver) {
  Geometry level = floor_level(10, 10);
  add_floor(level, {0, 0}, {10, 10}, 3);
  start(level);
  carved->set_obstacle(0, {.position = {2, 0, 5}, .height = 0});
  carved->set_obstacle(1, {.position = {4, 3, 5}});
  carved->set_obstacle(2, {.position = {6, 1.5F, 5}, .height = 0.5F});
  carved->set_obstacle(3, {.position = {8, 0, 5}, .height = 4});
  settle();
  for (const auto& [x, below, above] : {std::tuple(2.0F, false, true), std::tuple(4.0F, true, false),
                                        std::tuple(6.0F, false, true), std::tuple(8.0F, false, false)}) {
    EXPECT_EQ(poly_at(mesh(), {x, 0, 5}).has_value(), below) << x;
    EXPECT_EQ(poly_at(mesh(), {x, 3, 5}).has_value(), above) << x;
  }
}

TEST_F(Carving, KeepsHeightsAndAreas) {
  Geometry level = hills(24);
  level.volumes.push_back({.outline = {{0, 0, 0}, {0, 0, 24}, {12, 0, 24}, {12, 0, 0}}, .area = 5});
  start(level);
  for (std::uint32_t slot = 0; slot < 20; ++slot) carved->set_obstacle(slot, any_obstacle({0, -1, 0}, 24));
  settle();
  ASSERT_TRUE(is_sound(mesh()));
  EXPECT_LT(area_of(mesh()), baked->walkable_area() - 50);
  const Mesh& before = carved->baked();
  for (const PolyId id : all_polys(mesh())) {
    const Vec3 point = middle_of(mesh().poly(id));
    const PolyId parent = poly_at(before, point, 2).value_or(kNoPoly);
    ASSERT_NE(parent, kNoPoly);
    EXPECT_EQ(mesh().poly(id).area, before.poly(parent).area);
    EXPECT_NEAR(surface_height(mesh().tile(id), mesh().poly(id), flat(point)),
                surface_height(before.tile(parent), before.poly(parent), flat(point)), 0.005);
  }
}

TEST_F(Carving, ClosesAndOpensAPassage) {
  start(floor_level(30, 3));
  carved->set_obstacle(9, box_at({15, 0, 1.5F}, 0.2F, 2));
  settle();
  EXPECT_FALSE(connected(mesh(), {1, 0, 1}, {29, 0, 1}));
  ASSERT_OK(carved->move_obstacle(9, {15, 0, 1.5F}, kPi / 2));
  settle();
  EXPECT_TRUE(connected(mesh(), {1, 0, 1}, {29, 0, 1}));
}

TEST_F(Carving, LosesNoObstacleAndGivesAllGroundBack) {
  start(floor_level(100, 100), 10, 0.25F);
  ASSERT_EQ(mesh().tiles.size(), 100);
  const std::size_t empty_size = carved->rollback_size();
  std::vector<ObstacleDef> obstacles{{.position = {50, 0, 50}, .radius = 15}};
  for (int crate = 0; crate < 200; ++crate) {
    const int row = crate / 20;
    obstacles.push_back(box_at({2.5F + 5 * (crate % 20), 0, 5.0F + 10 * row}, 1, 1, uniform(0, 3)));
  }
  for (std::uint32_t slot = 0; slot < obstacles.size(); ++slot) carved->set_obstacle(slot, obstacles[slot]);
  EXPECT_EQ(carved->pending(), 100);
  settle();
  ASSERT_TRUE(is_sound(mesh()));
  for (const ObstacleDef& def : obstacles) expect_clear_of(obstacles, def.position + Vec3{0.75F, 0, 0});
  for (int step = 0; step < 100; ++step)
    expect_clear_of(obstacles, placed(Vec3{15.25F, 0, 0}, step, {50, 0, 50}));

  for (std::uint32_t slot = 0; slot < obstacles.size(); ++slot) carved->remove_obstacle(slot);
  settle();
  EXPECT_EQ(mesh().tiles, carved->baked().tiles);
  EXPECT_EQ(carved->carved_count(), 0);

  const std::size_t bytes = carved->bytes();
  for (int round = 0; round < 10'000; ++round) {
    carved->set_obstacle(7, {.position = {-500, 0, 50}});
    carved->remove_obstacle(7);
  }
  EXPECT_EQ(carved->pending(), 0);
  EXPECT_EQ(carved->bytes(), bytes);
  EXPECT_EQ(carved->rollback_size(), empty_size);
}

TEST_F(Carving, ReportsWhatChangedAndServesTheLongestWaitingFirst) {
  start(floor_level(50, 10), 10, 0.25F);
  carved->set_obstacle(0, {.position = {45, 0, 5}});
  carved->set_obstacle(1, {.position = {25, 0, 5}});
  carved->set_obstacle(2, {.position = {5, 40, 5}});
  const auto list = [](std::span<const std::uint32_t> tiles) {
    return std::vector(tiles.begin(), tiles.end());
  };
  EXPECT_EQ(list(carved->rebuild(jobs, 1).rebuilt), std::vector{4U});
  ASSERT_OK(carved->move_obstacle(0, {44, 0, 5}, 0));
  const TileChanges changes = carved->rebuild(jobs, 1);
  EXPECT_EQ(list(changes.rebuilt), std::vector{2U});
  EXPECT_EQ(list(changes.relinked), (std::vector{1U, 3U}));
  EXPECT_TRUE(carved->rebuild(jobs, 1).empty()) << "an obstacle in the air takes nothing";
  EXPECT_TRUE(carved->has_baked_polygons(0));
  EXPECT_EQ(carved->pending(), 1);
}

TEST_F(Carving, CountsPiecesThatATileCannotHold) {
  start(floor_level(100, 100), 100, 0.5F);
  for (std::uint32_t slot = 0; slot < 900; ++slot) {
    const std::uint32_t row = slot / 30;
    carved->set_obstacle(slot, {.position = {3 + 3.2F * (slot % 30), 0, 3 + 3.2F * row + uniform(0, 1)}});
  }
  EXPECT_GT(carved->rebuild(jobs, 1).pieces_lost, 0);
  EXPECT_TRUE(is_sound(mesh()));
}

TEST_F(Carving, RollsBackAndLoadsWithTilesPendingOnAnyThreads) {
  start(floor_level(40, 40));
  const auto churn = [&] {
    for (int change = 0; change < 12; ++change) {
      carved->set_obstacle(random() % 30, any_obstacle({}, 40));
      carved->remove_obstacle(random() % 30);
      carved->rebuild(jobs, 2);
    }
  };
  ThreadScheduler threads(3);
  Jobs parallel(&threads);
  for (int round = 0; round < 8; ++round) {
    churn();
    const std::vector<std::byte> taken = image();
    const std::uint64_t then = fingerprint(mesh());
    Writer writer("TESTFILE", 1);
    writer.section("CARV");
    carved->save(writer);
    const std::vector<std::byte> file = writer.finish();

    CarvedMesh loaded(carved->baked(), 30);
    Reader reader = must(Container::open(file, "TESTFILE", 1, "test")).section("CARV");
    ASSERT_OK(loaded.load(reader, parallel));
    EXPECT_EQ(fingerprint(loaded.mesh()), then);
    loaded.rebuild(parallel, 1000);

    std::span<const std::byte> rest = taken;
    EXPECT_TRUE(carved->restore_rollback(rest, jobs).empty());
    churn();
    rest = taken;
    EXPECT_FALSE(carved->restore_rollback(rest, jobs).empty());
    EXPECT_EQ(fingerprint(mesh()), then);
    EXPECT_EQ(image(), taken);
    settle();
    EXPECT_EQ(fingerprint(mesh()), fingerprint(loaded.mesh()));
  }
}

TEST_F(Carving, LoadsObstaclesOntoAnotherMesh) {
  start(floor_level(40, 40));
  carved->set_obstacle(3, {.position = {35, 0, 5}});
  carved->set_obstacle(4, {.position = {35, 0, 35}});
  settle();
  const std::vector<std::byte> saved = image();
  start(floor_level(40, 10), 20);
  Reader as_same(saved);
  EXPECT_TRUE(fails(carved->load(as_same, jobs), StatusCode::bad_data, "do not exist"));
  EXPECT_FALSE(carved->has_obstacle(3));
  Reader as_other(saved);
  ASSERT_OK(carved->load(as_other, jobs, true));
  EXPECT_TRUE(carved->has_obstacle(4));
  EXPECT_FALSE(poly_at(mesh(), {35, 0, 5}));
}

TEST_F(Carving, AnAlteredSaveIsRefusedOrSound) {
  start(floor_level(20, 20));
  for (std::uint32_t slot = 0; slot < 4; ++slot) carved->set_obstacle(slot, any_obstacle({}, 20));
  carved->rebuild(jobs, 2);
  const std::vector<std::byte> saved = image();
  int refused = 0;
  for (std::size_t at = 0; at < saved.size(); ++at) {
    std::vector<std::byte> altered = saved;
    altered[at] ^= static_cast<std::byte>(1 + random() % 255);
    const std::vector<std::byte> before = image();
    Reader reader(altered);
    if (carved->load(reader, jobs)) {
      settle();
      ASSERT_TRUE(is_sound(mesh())) << at;
    } else {
      ++refused;
      ASSERT_EQ(image(), before);
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(Carving, RefusesBadObstacles) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const auto refused = [](const ObstacleDef& def, const char* words) {
    return fails(check_obstacle(def), StatusCode::invalid_argument, words);
  };
  EXPECT_TRUE(refused({.position = {nan, 0, 0}}, "position"));
  EXPECT_TRUE(refused({.yaw = nan}, "yaw"));
  EXPECT_TRUE(refused({.height = -1}, "height"));
  EXPECT_TRUE(refused({.radius = 0}, "radius"));
  EXPECT_TRUE(refused(box_at({}, 1, nan), "depth"));
  EXPECT_TRUE(refused({.shape = ObstacleShape::prism}, "3 to 12"));
  for (const std::vector<Vec3>& corners : {std::vector<Vec3>{{0, 0, 0}, {4, 0, 0}, {1, 0, 1}, {0, 0, 4}},
                                           {{0, 0, 0}, {1, 0, 1}, {2, 0, 2}},
                                           {{1, 0, 1}, {1, 0, 1}, {1, 0, 1}},
                                           {{0, 0, 0}, {1, 0, nan}, {2, 0, 0}}}) {
    EXPECT_TRUE(refused({.shape = ObstacleShape::prism, .corners = corners}, "convex"));
  }
  start(floor_level(5, 5));
  carved->set_obstacle(0, {});
  EXPECT_TRUE(fails(carved->move_obstacle(0, {0, nan, 0}, 0), StatusCode::invalid_argument));
}

}  // namespace
}  // namespace throng::test
