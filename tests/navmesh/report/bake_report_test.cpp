#include "throng/bake_report.hpp"

#include <algorithm>
#include <functional>

#include "tests/navmesh/levels/flights.hpp"
#include "tests/support/schedulers.hpp"
#include "tests/support/worlds.hpp"
#include "throng/detour.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

using Build = std::function<void(const LevelBuilder&)>;

/// Its origin is marked by the first landmark.
GeneratedLevel level_of(const Build& build, float radians = 0, Vec3 offset = {}) {
  GeneratedLevel level;
  Random random(1);
  const LevelBuilder builder = LevelBuilder(level, random).at(offset, radians);
  builder.connected("origin", {});
  build(builder);
  return level;
}

BakeReport report_of(const Geometry& geometry, const BakeDef& def = {}) {
  return must(explain_bake(must(NavMesh::bake(geometry, def)), geometry, def));
}

bool suggestion_joins(const Geometry& geometry, BakeDef def, const BakeReport& report, const MeshGap& gap) {
  const std::string setting = setting_of(gap.cause);
  (setting == "radius"  ? def.radius
   : setting == "slope" ? def.slope
   : setting == "climb" ? def.climb
                        : def.height) = gap.suggestion;
  const NavQuery query = must(NavQuery::create(must(NavMesh::bake(geometry, def))));
  return must(query.reachable(report.parts[gap.larger_part].point, report.parts[gap.smaller_part].point));
}

// Each of these has a floor up to x = 0, a smaller one beyond, and one way between them that starts there.

void add_floors(const LevelBuilder& level, float far_x, float far_y) {
  level.face(rectangle({-4, -2}, {0, 2}, 0));
  level.face(rectangle({far_x, -2}, {far_x + 2.5F, 2}, far_y));
}

Build doorway(float width, float height, float thickness) {
  return [=](const LevelBuilder& level) {
    add_floors(level, 0, 0);
    level.box({0, 0, -2}, {thickness, 3, -width / 2});
    level.box({0, 0, width / 2}, {thickness, 3, 2});
    level.box({0, height, -width / 2}, {thickness, 3, width / 2});
  };
}

Build ledge(float height) {
  return [=](const LevelBuilder& level) {
    level.face(rectangle({-4, -2}, {0, 2}, 0));
    level.box({0, 0, -2}, {2.5F, height, 2});
  };
}

Build ramp(float degrees, float width = 4) {
  return [=](const LevelBuilder& level) {
    const float rise = 2 * gradient_of(degrees);
    add_floors(level, 2, rise);
    level.face({{0, 0, -width / 2}, {0, 0, width / 2}, {2, rise, width / 2}, {2, rise, -width / 2}});
  };
}

Build steps(float riser, float going, float width, float count = 12) {
  return [=](const LevelBuilder& level) {
    for (float step = 0; step < count; ++step) {
      level.box({step * going, 0, -width / 2}, {count * going, (step + 1) * riser, width / 2});
    }
    add_floors(level, count * going, count * riser);
  };
}

/// The beam is 1.6 m over the tread beneath it, and 1.42 m over the next one.
void add_low_stairs(const LevelBuilder& level) {
  steps(0.18F, 0.28F, 1.5F)(level);
  level.box({1, 2.5F, -2}, {1.2F, 2.7F, 2});
}

void add_fence(const LevelBuilder& level) {
  add_floors(level, 0, 0);
  level.box({0, 0, -2}, {0.04F, 0.6F, 2});
}

void add_planks(const LevelBuilder& level) {
  for (float x = 0; x < 2; x += 0.25F) level.box({x + 0.02F, -0.05F, -0.25F}, {x + 0.23F, 0, 0.25F});
  add_floors(level, 2, 0);
}

struct Case {
  const char* name;
  Build build;
  GapCause cause;
  float measured, tolerance;
  float length;  ///< Of the way along x.
};

TEST(BakeReport, NamesEachCauseAtAnyTurnAndItsSuggestionJoinsTheParts) {
  const Case cases[] = {
      {"door", doorway(0.55F, 2.2F, 0.2F), GapCause::too_narrow, 0.55F, 0.04F, 0.2F},
      {"thin door", doorway(0.45F, 2.2F, 0.001F), GapCause::too_narrow, 0.45F, 0.04F, 0},
      {"corridor", doorway(0.5F, 2.2F, 1.2F), GapCause::too_narrow, 0.5F, 0.04F, 1.2F},
      {"planks", add_planks, GapCause::too_narrow, 0.5F, 0.04F, 2},
      {"narrow stairs", steps(0.25F, 0.3F, 0.5F), GapCause::too_narrow, 0.5F, 0.04F, 3.6F},
      {"hatch", doorway(1.2F, 1.4F, 0.2F), GapCause::ceiling_too_low, 1.4F, 0.01F, 0.2F},
      {"thin hatch", doorway(1, 1.75F, 0.001F), GapCause::ceiling_too_low, 1.75F, 0.01F, 0},
      {"ledge", ledge(0.48F), GapCause::step_too_high, 0.48F, 0.01F, 0},
      {"high ledge", ledge(1.5F), GapCause::step_too_high, 1.5F, 0.01F, 0},
      {"high stairs", steps(0.45F, 0.3F, 1.5F, 8), GapCause::step_too_high, 0.45F, 0.01F, 2.4F},
      {"ladder", steps(0.5F, 0.2F, 1.5F, 8), GapCause::too_steep, 68, 3, 1.6F},
      {"low stairs", add_low_stairs, GapCause::ceiling_too_low, 1.6F, 0.01F, 3.4F},
      {"fence", add_fence, GapCause::step_too_high, 0.6F, 0.01F, 0},
      {"ramp", ramp(48), GapCause::too_steep, 48, 0.5F, 2},
      {"steep ramp", ramp(70), GapCause::too_steep, 70, 0.5F, 2},
      {"ledged cliff", steps(0.3F, 0.1F, 4), GapCause::too_steep, 72, 3, 1.2F}};
  for (const Case& one : cases) {
    for (const float radians : {0.0F, 0.17F, 0.785F, 2.1F, 3.6F, 5.5F}) {
      SCOPED_TRACE(std::string(one.name) + " turned by " + std::to_string(radians));
      const GeneratedLevel level = level_of(one.build, radians, Vec3{700, 30, -450} * radians);
      const BakeReport report = report_of(level.geometry);
      EXPECT_FALSE(report.floor_faces_down);
      const auto joins_floors = [](const MeshGap& gap) { return gap.smaller_part == 1; };
      EXPECT_EQ(std::ranges::count_if(report.gaps, joins_floors), 1);
      if (report.gaps.empty()) continue;
      const MeshGap& gap = report.gaps[0];
      EXPECT_STREQ(name_of(gap.cause), name_of(one.cause));
      EXPECT_NEAR(gap.measured, one.measured, one.tolerance);
      const Vec2 offset = flat(gap.position - level.landmarks[0].position);
      EXPECT_NEAR(dot(offset, direction_of(radians)), one.length / 2, one.length / 2 + 0.2F);
      EXPECT_NEAR(cross(offset, direction_of(radians)), 0, one.cause == GapCause::too_narrow ? 0.1 : 2);
      EXPECT_TRUE(suggestion_joins(level.geometry, {}, report, gap)) << gap.suggestion;
    }
  }
}

TEST(BakeReport, NamesACeilingThatOnlyTheCellsMakeTooLow) {
  int shut = 0;
  for (float radians = 0; radians < 1.5F; radians += 0.15F) {
    const Geometry geometry = level_of(add_low_stairs, radians).geometry;
    const BakeDef def{.height = 1.56F};
    const BakeReport report = report_of(geometry, def);
    if (report.parts.size() == 1) continue;
    ++shut;
    ASSERT_EQ(report.gaps.size(), 1U) << radians;
    EXPECT_EQ(report.gaps[0].cause, GapCause::ceiling_too_low);
    EXPECT_TRUE(suggestion_joins(geometry, def, report, report.gaps[0])) << radians;
  }
  EXPECT_GT(shut, 0);
}

TEST(BakeReport, HasNoGapThatNoOneSettingCloses) {
  const Build chasm = [](const LevelBuilder& level) { add_floors(level, 0.5F, 0); };
  for (const Build& build :
       {chasm, ledge(2.5F), doorway(0.1F, 2.2F, 0.2F), doorway(0.5F, 1.4F, 0.2F), ramp(60, 0.5F)}) {
    const BakeReport report = report_of(level_of(build, 0.4F).geometry);
    EXPECT_GE(report.parts.size(), 2U);
    EXPECT_EQ(report.gaps.size(), 0U);
  }
}

TEST(BakeReport, UnwalkableGroundIsNoWayAndNarrowsOne) {
  const auto strip = [](const LevelBuilder& level) {
    add_floors(level, 1, 0);
    level.face(rectangle({0, -2}, {1, -0.25F}, 0));
    level.face(rectangle({0, 0.25F}, {1, 2}, 0));
    level.face(rectangle({0, -0.25F}, {1, 0.25F}, 0));
  };
  Geometry geometry = level_of(strip).geometry;
  geometry.areas = {0, 0, 0, 0, kUnwalkable, kUnwalkable, kUnwalkable, kUnwalkable, 3, 3};
  const BakeReport narrowed = report_of(geometry);
  ASSERT_EQ(narrowed.gaps.size(), 1U);
  EXPECT_NEAR(narrowed.gaps[0].measured, 0.5, 0.04);

  geometry.volumes.push_back({.outline = rectangle({0.3F, -1}, {0.7F, 1}, 0), .area = kUnwalkable});
  EXPECT_EQ(report_of(geometry).gaps.size(), 0U);
}

void reverse_faces(Geometry& geometry) { std::ranges::reverse(geometry.indices); }

TEST(BakeReport, ReadsVerticesAsTheBakeDoes) {
  Geometry geometry = level_of(ledge(0.7F), 1, {10, 5, 20}).geometry;
  const MeshGap wanted = report_of(geometry).gaps.at(0);
  for (Vec3& vertex : geometry.vertices) vertex = Vec3{vertex.x, -vertex.z, vertex.y} * 64;
  reverse_faces(geometry);
  for (const Winding winding : {Winding::clockwise, Winding::either}) {
    const BakeReport report = report_of(geometry, {.up = UpAxis::z, .scale = 1.0F / 64, .winding = winding});
    ASSERT_EQ(report.gaps.size(), 1U);
    EXPECT_NEAR(report.gaps[0].measured, 0.7, 0.01);
    EXPECT_LT(length(report.gaps[0].position - wanted.position), 0.2);
    EXPECT_FALSE(report.floor_faces_down);
  }
}

TEST(BakeReport, WarnsOfFloorsThatFaceDownButNotOfUndersidesOrCeilings) {
  const auto yard = [](const LevelBuilder& level) {
    level.face(rectangle({-10, -10}, {10, 10}, 0));
    level.box({0, 1, 0}, {4, 4, 4});
  };
  Geometry geometry = level_of(yard, 0.3F).geometry;
  EXPECT_FALSE(report_of(geometry).floor_faces_down);
  EXPECT_TRUE(report_of(geometry, {.winding = Winding::clockwise}).floor_faces_down);
  reverse_faces(geometry);
  EXPECT_TRUE(report_of(geometry).floor_faces_down);
  EXPECT_FALSE(report_of(geometry, {.winding = Winding::either}).floor_faces_down);

  const auto thick_yard = [](const LevelBuilder& level) {
    level.box({-10, -0.3F, -10}, {10, 0, 10});
    level.box({0, 1, 0}, {4, 4, 4});
  };
  EXPECT_TRUE(report_of(level_of(thick_yard).geometry, {.winding = Winding::clockwise}).floor_faces_down);

  const Build slabs = [](const LevelBuilder& level) {
    for (const float y : {0.0F, 1.0F, 2.0F}) level.box({0, y, 0}, {5, y + 0.2F, 5});
  };
  const Build room_under_sky = [](const LevelBuilder& level) {
    level.room({}, {5, 3, 5});
    for (const std::vector<Vec3>& above :
         {rectangle({}, {5, 5}, 2.5F), rectangle({-50, -50}, {50, 50}, 80)}) {
      level.face({above.rbegin(), above.rend()});
    }
  };
  for (const Build& build : {slabs, room_under_sky})
    EXPECT_FALSE(report_of(level_of(build, 0.3F).geometry).floor_faces_down);
}

TEST(BakeReport, AMeshWithNoTrianglesHasItsPartsLargestFirst) {
  const NavMesh baked = must(NavMesh::bake(level_of(ledge(0.7F)).geometry));
  const NavMesh mesh = must(adopt_detour(*must(to_detour(baked))));
  const BakeReport report = must(explain_bake(mesh));
  ASSERT_EQ(report.parts.size(), 2U);
  EXPECT_NEAR(report.parts[0].area, 3.4 * 3.4, 0.8);
  EXPECT_NEAR(report.parts[0].area + report.parts[1].area, mesh.walkable_area(), 1e-3);
  EXPECT_TRUE(report.gaps.empty());
  ASSERT_EQ(report.polygon_parts.size(), mesh.polygon_count());
  for (std::uint32_t index = 0; index < mesh.polygon_count(); ++index) {
    EXPECT_EQ(report.polygon_parts[index], mesh.polygon(index).corners[0].y > 0.5F ? 1U : 0U);
  }
}

TEST(BakeReport, RefusesWhatTheBakeRefuses) {
  Geometry geometry = level_of(ledge(0.7F)).geometry;
  const NavMesh mesh = must(NavMesh::bake(geometry));
  EXPECT_TRUE(fails(explain_bake(mesh, geometry, {.slope = NAN}), StatusCode::invalid_argument, "slope"));
  geometry.indices[4] = 999;
  EXPECT_TRUE(fails(explain_bake(mesh, geometry), StatusCode::invalid_argument, "vertex 999"));
}

TEST(BakeReport, ExplainsThePropsOfGeneratedLevelsOnAnyNumberOfThreads) {
  const std::pair<const char*, GapCause> props[] = {{"plinth", GapCause::step_too_high},
                                                    {"steep mound", GapCause::too_steep},
                                                    {"ledged cliff", GapCause::too_steep},
                                                    {"pen with a hatch", GapCause::ceiling_too_low}};
  ThreadScheduler threads(3);
  int checked = 0;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const GeneratedLevel level = generate_level(seed);
    const NavMesh mesh = must(NavMesh::bake(level.geometry));
    const NavQuery query = must(NavQuery::create(mesh));
    const BakeReport report = must(explain_bake(mesh, level.geometry));
    EXPECT_FALSE(report.floor_faces_down);
    EXPECT_TRUE(std::ranges::equal(report.gaps,
                                   must(explain_bake(mesh, level.geometry, {.scheduler = &threads})).gaps, {},
                                   &MeshGap::position, &MeshGap::position));
    for (const Landmark& landmark : level.landmarks) {
      for (const auto& prop : props) {
        if (landmark.name != prop.first) continue;
        ++checked;
        EXPECT_TRUE(std::ranges::any_of(report.gaps,
                                        [&](const MeshGap& gap) {
                                          return gap.cause == prop.second &&
                                                 must(query.reachable(landmark.position,
                                                                      report.parts[gap.smaller_part].point));
                                        }))
            << "seed " << seed << ": " << landmark.name;
      }
    }
  }
  EXPECT_GT(checked, 3);
}

}  // namespace
}  // namespace throng::test
