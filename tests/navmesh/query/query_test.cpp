// NavQuery: paths, rays, random points and the five ways to wander.
#include <algorithm>
#include <limits>
#include <thread>

#include "tests/navmesh/fixtures.hpp"

namespace throng::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

std::vector<Vec3> draw(NavQuery& query, Vec3 from, const WanderDef& def, std::size_t count) {
  std::vector<Vec3> points(count);
  EXPECT_EQ(must(query.wander(from, def, points)), count);
  return points;
}

template <typename Test>
double share_of(const std::vector<Vec3>& points, const Test& test) {
  return static_cast<double>(std::count_if(points.begin(), points.end(), test)) /
         static_cast<double>(points.size());
}

/// With no radius to keep from walls, the areas are as drawn: 90 and 10 square metres, and an island.
NavMesh uneven_parts() {
  return bake_slabs({{0, 0, 9, 10}, {9, 0, 19, 1}, {30, 0, 40, 10}},
                    {.radius = 0, .cell = 0.05F, .tile_size = 2});
}

TEST(Query, PathsAreStraightAcrossSeamsAndTautRoundCorners) {
  NavQuery open = must(NavQuery::create(plain()));
  const std::vector<Vec3> points = random_points(plain(), 200);
  for (std::size_t index = 1; index < points.size(); ++index) {
    EXPECT_EQ(must(open.path(points[index - 1], points[index])).corners.size(), 2U);
  }

  // Every turn is at a wall, and every stretch is clear.
  NavQuery query = must(NavQuery::create(town()));
  const std::vector<Vec3> ends = random_points(town(), 2000);
  for (std::size_t index = 1; index < ends.size(); ++index) {
    const Path path = must(query.path(ends[index - 1], ends[index]));
    ASSERT_EQ(path.status, RouteStatus::complete);
    EXPECT_LT(flat_distance(path.corners.back(), ends[index]), 1e-3F);
    for (std::size_t corner = 1; corner < path.corners.size(); ++corner) {
      EXPECT_FALSE(must(query.ray(path.corners[corner - 1], path.corners[corner])).blocked);
      if (corner < 2) continue;
      const Vec3 before = path.corners[corner - 2];
      const Vec3 after = path.corners[corner];
      if (std::abs(cross(normalized(flat(after - before)), flat(path.corners[corner - 1] - before))) < 0.01F)
        continue;
      EXPECT_TRUE(must(query.ray(before, after)).blocked);
    }
  }
}

TEST(Query, RaysTellWhereAndWhichWayTheWallIs) {
  const NavQuery query = must(NavQuery::create(two_doors()));
  const RayHit hit = must(query.ray({-5, 0, 8}, {5, 0, 8}));
  EXPECT_TRUE(hit.blocked);
  EXPECT_NEAR(hit.point.x, -1.3F, 0.15F);
  EXPECT_NEAR(hit.normal.x, -1, 0.01F);
  EXPECT_FALSE(must(query.ray({-5, 0, 0}, {5, 0, 0})).blocked);
}

TEST(Query, UnreachablePartialAndCompleteAreDistinct) {
  NavQuery query = must(NavQuery::create(uneven_parts()));
  EXPECT_TRUE(must(query.reachable({1, 0, 1}, {18, 0, 0.5F})));
  EXPECT_FALSE(must(query.reachable({1, 0, 1}, {35, 0, 5})));
  EXPECT_EQ(must(query.path({1, 0, 1}, {35, 0, 5})).status, RouteStatus::unreachable);
  const Path partial = must(query.path({1, 0, 1}, {35, 0, 5}, true));
  EXPECT_EQ(partial.status, RouteStatus::partial);
  EXPECT_LT(flat_distance(partial.corners.back(), {19, 0, 1}), 0.2F);
}

TEST(Query, CostsAndFiltersChooseTheWay) {
  const auto path_with = [](const AreaFilter& filter) {
    return must(must(NavQuery::create(two_doors(), filter)).path({-5, 0, 0}, {5, 0, 0}));
  };
  AreaFilter filter;
  filter.costs[kDoorArea] = 3;
  EXPECT_NEAR(path_with(filter).length, 10, 0.01F);
  EXPECT_NEAR(path_with(filter).cost, 14, 0.5F);
  filter.costs[kDoorArea] = 50;
  EXPECT_GT(path_with(filter).length, 35);
  filter = {};
  filter.allowed &= ~(1U << kDoorArea);
  EXPECT_GT(path_with(filter).length, 35);
}

TEST(Query, BadInputIsRefusedByName) {
  NavQuery query = must(NavQuery::create(plain()));
  Vec3 out[1];
  EXPECT_TRUE(fails(query.path({kNan, 0, 0}, {}), StatusCode::invalid_argument, "from"));
  EXPECT_TRUE(fails(query.ray({1, 0, 1}, {0, kNan, 0}), StatusCode::invalid_argument, "to"));
  EXPECT_TRUE(fails(query.nearest({-9, 0, 0}), StatusCode::off_ground, "within 2 m"));
  EXPECT_NEAR(must(query.nearest({-9, 0, 30}, 20)).x, 0.4F, 0.25F);
  EXPECT_TRUE(fails(query.wander({1, 0, 1}, {.range = 0}, out), StatusCode::invalid_argument, "range"));
  EXPECT_TRUE(fails(query.wander({1, 0, 1}, {.spread = kNan}, out), StatusCode::invalid_argument, "spread"));
  AreaFilter filter;
  filter.costs[3] = 0;
  EXPECT_TRUE(fails(NavQuery::create(plain(), filter), StatusCode::invalid_argument, "costs[3]"));
  filter = {};
  filter.allowed = 0;
  EXPECT_TRUE(fails(must(NavQuery::create(plain(), filter)).random_point(), StatusCode::off_ground));
  EXPECT_TRUE(fails(NavQuery::create(open_world()), StatusCode::unsupported));
  EXPECT_TRUE(fails(create_world({}, {}), StatusCode::invalid_argument, "meshes"));
  EXPECT_TRUE(fails(create_world({}, {.meshes = {plain()}, .search_slots = 0}), StatusCode::invalid_argument,
                    "search_slots"));
  EXPECT_TRUE(fails(world_on(plain()).add_agent({.position = {-9, 0, 0}}), StatusCode::off_ground));
  EXPECT_TRUE(fails(world_on(plain()).add_agent({.filter = AreaFilterId{3}}), StatusCode::invalid_argument,
                    "filter"));
}

TEST(Query, ManyThreadsAskOneWorld) {
  const World world = world_on(town());
  const std::vector<Vec3> points = random_points(town(), 100);
  float totals[4] = {};
  std::vector<std::thread> threads;
  for (float& total : totals) {
    threads.emplace_back([&] {
      NavQuery query = must(NavQuery::create(world));
      for (const Vec3 point : points) total += must(query.path(points[0], point)).length;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_GT(totals[0], 1000);
  for (const float total : totals) EXPECT_EQ(total, totals[0]);
}

TEST(Wander, CircleIsEvenWithinItsRange) {
  NavQuery query = must(NavQuery::create(plain()));
  const Vec3 from = must(query.nearest({30, 0, 30}));
  const std::vector<Vec3> points = draw(query, from, {WanderMethod::circle, 10}, 10000);
  EXPECT_EQ(share_of(points, [&](Vec3 point) { return length(point - from) <= 10; }), 1);
  EXPECT_NEAR(share_of(points, [&](Vec3 point) { return length(point - from) <= 5; }), 0.25, 0.015);
}

TEST(Wander, CircleDoesNotPileUpAlongWallsOrFailAmongThem) {
  NavQuery query =
      must(NavQuery::create(bake_slabs({{0, 0, 400, 2}, {0, 5, 400, 30}}, {.radius = 0, .cell = 0.25F})));
  const std::vector<Vec3> points = draw(query, {200, 0, 1}, {WanderMethod::circle, 50}, 6000);
  const auto [low, high] =
      std::minmax_element(points.begin(), points.end(), [](Vec3 a, Vec3 b) { return a.z < b.z; });
  EXPECT_LE(high->z, 2);
  const float edge = low->z + (high->z - low->z) / 10;
  EXPECT_NEAR(share_of(points, [&](Vec3 point) { return point.z < edge; }), 0.1, 0.015);
  EXPECT_NEAR(share_of(points, [](Vec3 point) { return std::abs(point.x - 200) < 25; }), 0.5, 0.025);
}

TEST(Wander, AnywhereIsEvenByAreaAndKeepsOffIslands) {
  NavQuery query = must(NavQuery::create(uneven_parts()));
  std::vector<Vec3> points = draw(query, {1, 0, 1}, {WanderMethod::anywhere}, 10000);
  EXPECT_NEAR(share_of(points, [](Vec3 point) { return point.x > 9; }), 0.1, 0.015);
  EXPECT_EQ(share_of(points, [](Vec3 point) { return point.x > 20; }), 0);

  const auto in_strip = [](Vec3 point) { return point.x > 18; };
  ASSERT_EQ(must(query.wander({1, 0, 1}, {WanderMethod::anywhere}, std::span(points).first(100), in_strip)),
            100U);
  EXPECT_TRUE(std::all_of(points.begin(), points.begin() + 100, in_strip));
  EXPECT_EQ(must(query.wander({1, 0, 1}, {WanderMethod::anywhere}, points,
                              [](Vec3 point) { return point.x > 25; })),
            0U);

  for (Vec3& point : points) point = must(query.random_point());
  EXPECT_NEAR(share_of(points, [](Vec3 point) { return point.x > 20; }), 0.5, 0.02);
}

TEST(Wander, RandomPathKeepsItsCostSpreadAndDirection) {
  NavQuery query = must(NavQuery::create(town()));
  NavQuery check = must(NavQuery::create(town()));
  const Vec3 from{60, 0, 60};
  std::vector<Vec3> ends;
  int in_lower_half = 0;
  for (int count = 0; count < 1000; ++count) {
    const Path path = must(query.wander_path(from, {.range = 30, .spread = 10}));
    ASSERT_EQ(path.status, RouteStatus::complete);
    EXPECT_NEAR(path.cost, 35, 5.01F);
    EXPECT_NEAR(must(check.path(from, path.corners.back())).length, path.length, 0.05F * path.length);
    in_lower_half += path.cost < 35 ? 1 : 0;
    ends.push_back(path.corners.back());
  }
  EXPECT_NEAR(in_lower_half, 500, 70);
  EXPECT_NEAR(share_of(ends, [](Vec3 end) { return end.x > 60; }), 0.5, 0.07);
  ends = draw(query, from, {WanderMethod::random_path, 30, 0, {1, 0, 0}}, 500);
  EXPECT_EQ(share_of(ends, [](Vec3 end) { return end.x < 60; }), 1);
  EXPECT_EQ(must(query.wander_path(from, {.range = 500})).status, RouteStatus::unreachable);
}

TEST(Wander, WithinCostIsEvenOverJustWhatIsInReach) {
  AreaFilter filter;
  filter.costs[kDoorArea] = 3;
  NavQuery query = must(NavQuery::create(two_doors(), filter));
  const Vec3 from{-4, 0, 2};
  const std::vector<Vec3> points = draw(query, from, {WanderMethod::within_cost, 15}, 6000);
  EXPECT_EQ(share_of(points, [&](Vec3 point) { return must(query.path(from, point)).cost <= 15.1F; }), 1);

  // The reference: even over the whole mesh, less what is too dear.
  std::vector<Vec3> reference = random_points(two_doors(), 20000);
  std::erase_if(reference, [&](Vec3 point) { return must(query.path(from, point)).cost > 15; });
  const auto beyond_door = [](Vec3 point) { return point.x > 1; };
  const auto far_off = [&](Vec3 point) { return length(point - from) > 12; };
  EXPECT_GT(share_of(reference, beyond_door), 0.05);
  EXPECT_NEAR(share_of(points, beyond_door), share_of(reference, beyond_door), 0.02);
  EXPECT_NEAR(share_of(points, far_off), share_of(reference, far_off), 0.02);
}

TEST(Wander, BreadthFirstIsEvenOverSoManyPolygons) {
  // Away from its edges, each tile of the plain is one square.
  AreaFilter dear;
  dear.costs[0] = 100;
  NavQuery query = must(NavQuery::create(plain(), dear));
  Vec3 from;
  for (std::uint32_t index = 0; index < plain().polygon_count(); ++index) {
    const std::span<const Vec3> corners = plain().polygon(index).corners;
    const Vec3 middle = (corners[0] + corners[2]) * 0.5F;
    if (flat_distance(middle, {30, 0, 30}) < flat_distance(from, {30, 0, 30})) from = middle;
  }
  const std::vector<Vec3> points = draw(query, from, {WanderMethod::breadth_first, 2}, 10000);
  const auto steps = [&](Vec3 point) {
    return std::round(std::abs(point.x - from.x) / 6) + std::round(std::abs(point.z - from.z) / 6);
  };
  EXPECT_EQ(share_of(points, [&](Vec3 point) { return steps(point) <= 2; }), 1);
  EXPECT_NEAR(share_of(points, [&](Vec3 point) { return steps(point) == 0; }), 1.0 / 13, 0.01);
  EXPECT_NEAR(share_of(points, [&](Vec3 point) { return steps(point) == 2; }), 8.0 / 13, 0.02);
}

TEST(Wander, NoMethodPicksWhatCannotBeReached) {
  AreaFilter filter;
  filter.allowed &= ~(1U << kDoorArea);
  NavQuery query = must(
      NavQuery::create(bake_slabs({{-12, -6, -1, 6}, {1, -6, 12, 6}, {-1, -1, 1, 1, 0, kDoorArea}}), filter));
  for (const WanderMethod method : {WanderMethod::circle, WanderMethod::anywhere, WanderMethod::random_path,
                                    WanderMethod::within_cost, WanderMethod::breadth_first}) {
    const std::vector<Vec3> points = draw(query, {-2, 0, 0}, {method, 8}, 500);
    EXPECT_EQ(share_of(points, [](Vec3 point) { return point.x < -0.7F; }), 1) << static_cast<int>(method);
  }
}

}  // namespace
}  // namespace throng::test
