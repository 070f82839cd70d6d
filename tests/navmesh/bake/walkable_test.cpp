// The bake connects what a person could walk, and nothing else. Every level is turned and moved at random;
// --gtest_random_seed=N draws other ones.
#include <algorithm>
#include <cmath>
#include <random>

#include "mesh/surface.hpp"
#include "tests/navmesh/mesh/mesh_checks.hpp"

namespace throng::test {
namespace {

class Walkable : public ::testing::Test {
 protected:
  float uniform(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() >> 8) / (1 << 24);
  }
  bool one_in(unsigned count) { return random_() % count == 0; }

  /// Bakes the level in a new place, which the calls below follow.
  void bake(const Geometry& level, BakeDef def = {}) {
    angle_ = one_in(3) ? random_() % 8 * kPi / 4 : uniform(0, 2 * kPi);
    const float reach = one_in(4) ? 4000 : 40;
    shift_ = {uniform(-reach, reach), uniform(-reach, reach) / 4, uniform(-reach, reach)};
    if (one_in(6)) shift_ = {};
    if (one_in(2)) def.tile_size = uniform(3, 9);
    baked_ = must(NavMesh::bake(placed(level, angle_, shift_), def));
    EXPECT_TRUE(is_sound(mesh()));
    EXPECT_LE(highest_step(mesh()), def.climb);
  }

  const Mesh& mesh() const { return data_of(*baked_).mesh; }
  bool has_floor(Vec3 point) const { return poly_at(mesh(), placed(point, angle_, shift_)).has_value(); }

  /// Both points must be on the mesh, whichever is expected.
  ::testing::AssertionResult joins(Vec3 from, Vec3 to, bool expected = true) const {
    const char* fault = nullptr;
    if (connected(mesh(), placed(from, angle_, shift_), placed(to, angle_, shift_)) != expected) {
      fault = expected ? "they are apart" : "they are joined";
    }
    if (!has_floor(from) || !has_floor(to)) fault = "an end has no floor";
    if (fault == nullptr) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << fault << ", turned by " << angle_ * 180 / kPi
                                         << " degrees and moved by " << shift_.x << ", " << shift_.z;
  }
  ::testing::AssertionResult parts(Vec3 from, Vec3 to) const { return joins(from, to, false); }

  /// How near the mesh's walls at ground level come to a point of the level.
  float clearance_at(Vec3 point) const {
    const Vec3 p = placed(point, angle_, shift_);
    float least = 1e9F;
    for (const PolyId id : all_polys(mesh())) {
      for (const Wall& wall : mesh().walls(id)) {
        if (std::abs(on_surface(mesh(), id, wall.from).y - p.y) > 0.5F) continue;
        const Vec2 along = wall.to - wall.from;
        const float share = std::clamp(dot(flat(p) - wall.from, along) / dot(along, along), 0.0F, 1.0F);
        least = std::min(least, length(flat(p) - wall.from - along * share));
      }
    }
    return least;
  }

 private:
  std::mt19937 random_{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
  double angle_ = 0;
  Vec3 shift_;
  std::optional<NavMesh> baked_;
};

void add_wall(Geometry& level, Vec2 a, Vec2 b, float bottom, float top) {
  add_quad(level, {a.x, bottom, a.z}, {b.x, bottom, b.z}, {b.x, top, b.z}, {a.x, top, a.z});
}

void add_closed_box(Geometry& level, Vec3 low, Vec3 high) {
  add_box(level, low, high);
  add_quad(level, low, {high.x, low.y, low.z}, {high.x, low.y, high.z}, {low.x, low.y, high.z});
}

/// A closed box that faces inwards.
void add_room(Geometry& level, Vec3 low, Vec3 high) {
  const auto first = std::ssize(level.indices);
  add_closed_box(level, low, high);
  std::reverse(level.indices.begin() + first, level.indices.end());
}

/// Sweeps a line of (x, y) points from z = -width / 2 to width / 2.
Geometry swept(const std::vector<std::pair<float, float>>& profile, float width) {
  Geometry level;
  for (std::size_t k = 1; k < profile.size(); ++k) {
    const auto [x0, y0] = profile[k - 1];
    const auto [x1, y1] = profile[k];
    add_quad(level, {x0, y0, -width / 2}, {x0, y0, width / 2}, {x1, y1, width / 2}, {x1, y1, -width / 2});
  }
  return level;
}

enum Gap { doorway, passage, thin_walls, diagonal_corners, bridge, gap_kinds };

/// The only way from x = -3 to x = 3 has that width, between the two points that it returns.
std::pair<Vec3, Vec3> add_gap(Geometry& level, int kind, float width) {
  const float half = kind == diagonal_corners ? width / std::sqrt(8.0F) : width / 2;
  if (kind == bridge) {
    add_floor(level, {-5, -3}, {-1, 3});
    add_floor(level, {-1, -half}, {1, half});
    add_floor(level, {1, -3}, {5, 3});
    return {{1, 0, -half}, {1, 0, half}};
  }
  add_floor(level, {-5, -3}, {5, 3});
  if (kind == thin_walls) {
    add_wall(level, {0, -3}, {0, -half}, 0, 3);
    add_wall(level, {0, half}, {0, 3}, 0, 3);
    return {{0, 0, -half}, {0, 0, half}};
  }
  if (kind == diagonal_corners) {
    add_box(level, {-half - 0.5F, 0, -3}, {-half, 1, -half});
    add_box(level, {half, 0, half}, {half + 0.5F, 1, 3});
    return {{-half, 0, -half}, {half, 0, half}};
  }
  const float depth = kind == doorway ? 0.1F : 1;
  add_closed_box(level, {-depth, 0, -3}, {depth, 3, -half});
  add_closed_box(level, {-depth, 0, half}, {depth, 3, 3});
  add_closed_box(level, {-depth, 2, -half}, {depth, 3, half});
  return {{depth, 0, -half}, {depth, 0, half}};
}

TEST_F(Walkable, AGapIsOpenWithAFifthOfAMetreToSpareAndShutWithNone) {
  for (int round = 0; round < 60; ++round) {
    const int kind = round % gap_kinds;
    const float radius = one_in(2) ? 0.3F : uniform(0.15F, 0.9F);
    SCOPED_TRACE(::testing::Message() << "kind " << kind << ", radius " << radius);
    Geometry wide;
    const auto [left, right] = add_gap(wide, kind, 2 * radius + 0.2F);
    bake(wide, {.radius = radius});
    EXPECT_TRUE(joins({-3, 0, 0}, {3, 0, 0}));
    EXPECT_GT(std::min(clearance_at(left), clearance_at(right)), radius - 0.1F);

    Geometry narrow;
    add_gap(narrow, kind, 2 * radius - (kind == bridge ? 0.02F : 0.002F));
    bake(narrow, {.radius = radius});
    EXPECT_TRUE(parts({-3, 0, 0}, {3, 0, 0}));
  }
}

TEST_F(Walkable, AWallThatIsAllButOnALineOfTheGridHasNoHole) {
  for (const float start : {-0.0005F, -0.0001F, 0.0F, 0.0002F}) {
    for (const float end : {0.013F, -0.013F, 0.0003F}) {
      Geometry level;
      add_floor(level, {0, -2}, {80, 2});
      add_wall(level, {0, start}, {80, end}, 0, 3);
      const NavMesh baked = must(NavMesh::bake(placed(level, 0, {3000, 0, 0})));
      EXPECT_FALSE(connected(data_of(baked).mesh, {3040, 0, -1}, {3040, 0, 1})) << start << " to " << end;
    }
  }
}

TEST_F(Walkable, CracksNarrowerThanACellAreBridged) {
  for (int round = 0; round < 30; ++round) {
    const bool bridged = round % 3 != 0;
    const float crack = bridged ? uniform(0.005F, 0.095F) : uniform(0.25F, 0.5F);
    const float plank = uniform(0.12F, 0.3F);
    const float half = uniform(0.45F, 0.7F);
    const float rise = one_in(2) ? 0 : uniform(0.3F, 0.8F) * plank;
    SCOPED_TRACE(::testing::Message() << "crack " << crack << ", plank " << plank << ", rise " << rise);
    Geometry level;
    add_closed_box(level, {-3, -0.2F, -2}, {0, 0, 2});
    Vec3 end{crack, 0, 0};
    for (int index = 0; index < 12; ++index, end.x += plank + crack) {
      end.y += rise;
      add_closed_box(level, {end.x, end.y - 0.04F, -half}, {end.x + plank, end.y, half});
    }
    add_floor(level, {end.x, -2}, {end.x + 3, 2}, end.y);
    if (one_in(2)) add_floor(level, {-3, -2}, {end.x + 3, 2}, -uniform(0.6F, 3));
    bake(level);
    EXPECT_TRUE(joins({-1.5F, 0, 0}, end + Vec3{1.5F, 0, 0}, bridged));
  }
}

TEST_F(Walkable, AKerbIsAStepHoweverItsFaceLeans) {
  for (int round = 0; round < 40; ++round) {
    const bool low = round % 3 != 0;
    const float rise = low ? uniform(0.05F, 0.395F) : uniform(0.47F, 1);
    const float run = one_in(5) ? 0 : rise * uniform(0, 0.95F);
    SCOPED_TRACE(::testing::Message() << "rise " << rise << ", run " << run);
    Geometry level = swept({{-3, 0}, {0, 0}, {run, rise}, {3, rise}}, 4);
    if (one_in(2)) add_floor(level, {0, -2}, {3, 2});
    if (one_in(2)) {
      add_box(level, {-0.2F, 0, -2}, {0.5F, 2, -0.42F});
      add_box(level, {-0.2F, 0, 0.42F}, {0.5F, 2, 2});
    }
    bake(level);
    EXPECT_TRUE(joins({-2, 0, 0}, {2, rise, 0}, low));
  }
}

Geometry courses(int count, float rise, float tread) {
  Geometry level;
  const float end = count * tread + 3;
  add_floor(level, {-3, -1.5F}, {end, 1.5F});
  for (int k = 0; k < count; ++k) add_box(level, {k * tread, k * rise, -1.5F}, {end, (k + 1) * rise, 1.5F});
  return level;
}

TEST_F(Walkable, StairsLeadUpAndLedgedCliffsDoNot) {
  for (int round = 0; round < 40; ++round) {
    const bool stairs = round % 2 == 0;
    const float rise = uniform(0.1F, 0.39F);
    const float degrees = stairs ? uniform(25, 48) : uniform(66, 85);
    const float tread = rise / std::tan(degrees * kPi / 180);
    const int count = static_cast<int>(uniform(1.5F, 3) / rise);
    const float radius = one_in(2) ? 0.3F : uniform(0.15F, 0.6F);
    SCOPED_TRACE(::testing::Message() << "rise " << rise << ", tread " << tread << ", radius " << radius);
    bake(courses(count, rise, tread), {.radius = radius});
    EXPECT_TRUE(joins({-2, 0, 0}, {count * tread + 2, count * rise, 0}, stairs));
  }
}

TEST_F(Walkable, StairsAndRampsNeedNoMoreWidthThanADoor) {
  for (int round = 0; round < 24; ++round) {
    const float half = round % 3 != 0 ? 0.4F : 0.285F;
    const float tread = uniform(0.24F, 0.4F);
    const float rise = tread * uniform(0.4F, 0.95F);
    const float run = 10 * tread;
    const float top = 10 * rise;
    SCOPED_TRACE(::testing::Message() << "round " << round << ", rise " << rise << ", tread " << tread);
    Geometry level = round % 2 == 0 ? swept({{0, 0}, {run, top}}, 2 * half) : Geometry{};
    for (int k = 0; round % 2 == 1 && k < 10; ++k) {
      add_box(level, {k * tread, 0, -half}, {(k + 1) * tread, (k + 1) * rise, half});
    }
    add_floor(level, {-3, -2}, {run + 3, 2});
    add_box(level, {run, 0, -2}, {run + 3, top, 2});
    if (one_in(2)) add_box(level, {0, 0, half}, {run, top + 1, half + 0.1F});
    if (one_in(2)) add_wall(level, {0, -half}, {run, -half}, 0, top + 1);
    bake(level);
    EXPECT_TRUE(joins({-2, 0, 0}, {run + 2, top, 0}, half > 0.3F));
  }
}

TEST_F(Walkable, NarrowStairsWithHighRisersLeadUpOnLinesOfTheGrid) {
  for (const float rise : {0.25F, 0.3F, 0.35F}) {
    Geometry level;
    add_floor(level, {-3, -2}, {7, 2});
    for (float k = 0; k < 10; ++k)
      add_box(level, {k * 0.4F, 0, -0.4F}, {(k + 1) * 0.4F, (k + 1) * rise, 0.4F});
    add_box(level, {4, 0, -2}, {7, 10 * rise, 2});
    const NavMesh baked = must(NavMesh::bake(level));
    EXPECT_TRUE(connected(data_of(baked).mesh, {-2, 0, 0}, {6, 10 * rise, 0})) << rise;
  }
}

TEST_F(Walkable, ASmoothSlopeLeadsUpOnlyWithinTheSetting) {
  for (int round = 0; round < 16; ++round) {
    const float limit = one_in(2) ? 45 : uniform(25, 65);
    const float degrees = limit + (round % 2 == 0 ? -1 : 1) * uniform(0.5F, 10);
    const float run = 2 / std::tan(degrees * kPi / 180);
    bake(swept({{-3, 0}, {0, 0}, {run, 2}, {run + 3, 2}}, 3), {.slope = limit});
    EXPECT_TRUE(joins({-2, 0, 0}, {run + 2, 2, 0}, degrees < limit)) << degrees << " of " << limit;
  }
}

TEST_F(Walkable, SpiralStairsLeadOverThemselves) {
  for (int round = 0; round < 10; ++round) {
    const float inner = uniform(0.15F, 0.6F);
    const float outer = inner + uniform(1.1F, 1.6F);
    const float rise = uniform(0.17F, 0.24F);
    const double sweep = uniform(0.3F, 0.4F);
    const double crack = one_in(2) ? 0 : 0.02;
    constexpr int kTreads = 30;
    Geometry level;
    add_floor(level, {-4, -4}, {4, 4});
    add_box(level, {-0.7F * inner, 0, -0.7F * inner}, {0.7F * inner, 9, 0.7F * inner});
    for (int k = 0; k <= kTreads; ++k) {
      const float y = std::min(k + 1, kTreads) * rise;
      const double from = k * sweep;
      const double to = k < kTreads ? from + sweep - crack : from + 1;
      add_quad(level, placed(Vec3{inner, y, 0}, from), placed(Vec3{inner, y, 0}, to),
               placed(Vec3{outer, y, 0}, to), placed(Vec3{outer, y, 0}, from));
    }
    bake(level);
    const Vec3 top = placed(Vec3{(inner + outer) / 2, kTreads * rise, 0}, kTreads * sweep + 0.2);
    EXPECT_TRUE(joins({-3.3F, 0, -3.3F}, top))
        << "inner " << inner << ", outer " << outer << ", sweep " << sweep;
  }
}

TEST_F(Walkable, SpiralStairsRoundAThinPoleAreNoCliff) {
  struct Spiral {
    float pole, outer, rise;
    int per_turn;
  };
  for (const auto [pole, outer, rise, per_turn] :
       {Spiral{0.06F, 0.92F, 0.18F, 16}, {0.1F, 1.2F, 0.2F, 20}, {0.05F, 1.05F, 0.15F, 24}}) {
    const double sweep = 2 * kPi / per_turn;
    Geometry level;
    add_floor(level, {-3, -3}, {3, 3});
    add_box(level, {-0.7F * pole, 0, -0.7F * pole}, {0.7F * pole, 9, 0.7F * pole});
    for (int k = 0; k < per_turn + 8; ++k) {
      const Vec3 near{pole, (k + 1) * rise, 0};
      const Vec3 far{outer, near.y, 0};
      add_quad(level, placed(near, k * sweep), placed(near, (k + 1) * sweep), placed(far, (k + 1) * sweep),
               placed(far, k * sweep));
    }
    const Vec3 top = placed(Vec3{outer - 0.42F, (per_turn + 3) * rise, 0}, (per_turn + 2.5) * sweep);
    for (int round = 0; round < 4; ++round) {
      bake(level);
      EXPECT_TRUE(joins({-2.3F, 0, -2.3F}, top)) << per_turn << " treads in a turn";
    }
  }
}

TEST_F(Walkable, ANarrowLedgedCliffIsNoLadder) {
  for (int round = 0; round < 24; ++round) {
    const float rise = uniform(0.1F, 0.39F);
    const float tread = rise / std::tan(uniform(66, 80) * kPi / 180);
    const float half = uniform(0.35F, 0.5F);
    const float count = std::ceil(2.5F / rise);
    Geometry level;
    add_floor(level, {-3, -1.5F}, {0, 1.5F});
    for (float k = 0; k < count; ++k)
      add_box(level, {k * tread, 0, -half}, {(k + 1) * tread, (k + 1) * rise, half});
    add_floor(level, {count * tread, -1.5F}, {count * tread + 3, 1.5F}, count * rise);
    bake(level);
    EXPECT_TRUE(parts({-2, 0, 0}, {count * tread + 2, count * rise, 0})) << rise << " by " << tread;
  }
}

TEST_F(Walkable, ASolidHasNoFloorInside) {
  for (int round = 0; round < 16; ++round) {
    SCOPED_TRACE(round);
    Geometry level = hills(16);
    for (Vec3& vertex : level.vertices) vertex.y *= round % 2 == 0 ? 0 : 0.15F;
    const float bottom = round % 8 < 4 ? 0 : -uniform(0.3F, 1);
    add_closed_box(level, {2, bottom, 2}, {9, 6, 9});
    add_closed_box(level, {7, bottom, 7}, {13, 4, 13});
    add_closed_box(level, {9, bottom, 2}, {13, 6, 5});
    add_closed_box(level, {3, 3, 3}, {6, 8, 6});
    const bool either = round >= 8;
    if (either && one_in(2)) std::ranges::reverse(level.indices);
    bake(level, {.winding = either ? Winding::either : Winding::counter_clockwise});
    for (const Vec3 inside :
         {Vec3{4, 0, 4}, {4, 0, 7.5F}, {8, 0, 8}, {11, 0, 11}, {11, 0, 3.5F}, {8, 4, 8}}) {
      EXPECT_FALSE(has_floor(inside)) << inside.x << ", " << inside.y << ", " << inside.z;
    }
    EXPECT_TRUE(joins({1, 0, 1}, {15, 0, 15}));
    EXPECT_TRUE(has_floor({11, 4, 11}));
    EXPECT_TRUE(has_floor({4.5F, 8, 4.5F}));
  }
}

TEST_F(Walkable, ASolidThatSharesEdgesWithItsNeighboursHasNoFloorInside) {
  for (int round = 0; round < 12; ++round) {
    SCOPED_TRACE(round);
    Geometry level;
    if (round % 2 == 1) add_closed_box(level, {-2, 0, -2}, {2, 3, 2});
    for (const float x : {-6.0F, -2.0F, 2.0F}) {
      for (const float z : {-6.0F, -2.0F, 2.0F}) {
        if (round % 3 == 0) add_closed_box(level, {x, -1, z}, {x + 4, 0, z + 4});
        if (round % 3 != 0) add_floor(level, {x, z}, {x + 4, z + 4});
      }
    }
    if (round % 2 == 0) add_closed_box(level, {-2, 0, -2}, {2, 3, 2});
    if (round % 4 >= 2) add_closed_box(level, {-2, 3, -2}, {2, 6, 2});
    if (round >= 8) add_floor(level, {-2, -2}, {2, 2}, 3);
    bake(level);
    EXPECT_FALSE(has_floor({0, 0, 0}));
    EXPECT_EQ(has_floor({0, 3, 0}), round % 4 < 2);
    EXPECT_TRUE(joins({-4, 0, -4}, {4, 0, 4}));
  }
}

/// A closed box whose top is in `count` by `count` pieces, each grown by `overlap`.
void add_patched_box(Geometry& level, Vec3 low, Vec3 high, float count, float overlap) {
  const auto top = std::ssize(level.indices);
  add_closed_box(level, low, high);
  level.indices.erase(level.indices.begin() + top, level.indices.begin() + top + 6);
  const Vec2 size = flat(high - low) * (1 / count);
  for (float x = 0; x < count; ++x) {
    for (float z = 0; z < count; ++z) {
      const Vec2 corner = flat(low) + Vec2{x * size.x, z * size.z};
      add_floor(level, corner - Vec2{overlap, overlap}, corner + size + Vec2{overlap, overlap}, high.y);
    }
  }
}

TEST_F(Walkable, ASolidWithTJunctionsOrHairlineSeamsHasNoFloorInside) {
  for (int round = 0; round < 12; ++round) {
    Geometry level = floor_level(10, 10);
    add_patched_box(level, {2, 0, 2}, {8, 3, 8}, 1 + round % 4, round % 3 * 0.0001F);
    bake(level);
    EXPECT_FALSE(has_floor({4.2F, 0, 4.6F})) << round;
  }
}

TEST_F(Walkable, ASeamInASolidOverheadLeavesTheFloor) {
  // The top reaches over a row of cells' middles, and the bottom does not.
  Geometry level = floor_level(10, 4);
  add_patched_box(level, {2.0502F, 3, -1}, {8, 4, 5}, 1, 0.0005F);
  const NavMesh baked = must(NavMesh::bake(level));
  EXPECT_TRUE(connected(data_of(baked).mesh, {1, 0, 2}, {5, 0, 2}));
}

TEST_F(Walkable, TheRoomsOfATwoSidedBuildingKeepTheirFloors) {
  Geometry level;
  for (const float x : {0.0F, 4.0F}) {
    add_room(level, {x, 0, 0}, {x + 4, 3, 4});
    add_closed_box(level, {x, 0, 0}, {x + 4, 3, 4});
  }
  bake(level);
  EXPECT_TRUE(parts({2, 0, 2}, {6, 0, 2}));
}

TEST_F(Walkable, ARoomKeepsItsFloorEvenInsideASolid) {
  for (int round = 0; round < 8; ++round) {
    SCOPED_TRACE(round);
    Geometry level;
    for (const float y : {0.0F, 4.0F}) add_room(level, {0, y, 0}, {10, y + 3.5F, 8});
    add_closed_box(level, {1, 0, 1}, {4, 3, 4});
    if (round % 2 == 1) add_closed_box(level, {-3, -0.5F, -0.3F}, {10.3F, 8, 8.3F});
    if (round % 4 >= 2) add_floor(level, {-6, -3}, {13, 11}, -0.5F);
    bake(level, {.winding = round < 4 ? Winding::counter_clockwise : Winding::either});
    EXPECT_TRUE(joins({2, 0, 6}, {8, 0, 2}));
    EXPECT_TRUE(joins({2, 4, 6}, {8, 4, 2}));
    EXPECT_FALSE(has_floor({2.5F, 0, 2.5F}));
  }
}

TEST_F(Walkable, WhatIsOnlyOverheadLeavesTheFloor) {
  Geometry level = floor_level(30, 8);
  add_floor(level, {1, 1}, {5, 7}, 3);
  add_closed_box(level, {6, 2.5F, 1}, {10, 3, 7});
  add_box(level, {11, 2.5F, 1}, {15, 3, 7});
  // A ramp with sides and no underside.
  const auto ramp = std::ssize(level.vertices);
  add_box(level, {16, -0.2F, 1}, {23, 0, 7});
  for (auto v = level.vertices.begin() + ramp; v != level.vertices.end(); ++v) v->y += (v->x - 16) * 0.6F;
  // A hut of one-sided walls and a roof, open on one side.
  add_box(level, {25, 0, 2}, {29, 3, 6});
  level.indices.resize(level.indices.size() - 6);
  for (int round = 0; round < 4; ++round) {
    bake(level, {.winding = round % 2 == 0 ? Winding::counter_clockwise : Winding::either});
    for (const float x : {3.0F, 8.0F, 13.0F, 22.0F, 27.0F})
      EXPECT_TRUE(joins({0.5F, 0, 0.5F}, {x, 0, 4})) << x;
  }
}

TEST_F(Walkable, ARoadGoesOnUnderACamberedBridgeOfOneSheet) {
  const std::vector<std::pair<float, float>> flat_deck{{-14, 0}, {-4, 3}, {4, 3}, {14, 0}};
  std::vector<std::pair<float, float>> arch;
  for (float x = -8; x <= 8; ++x) arch.emplace_back(x, 3 - 3 * x * x / 64);
  for (int round = 0; round < 4; ++round) {
    const auto& profile = round % 2 == 0 ? flat_deck : arch;
    const float drop = uniform(0.03F, 0.2F);
    Geometry level;
    add_floor(level, {-16, -6}, {16, 6});
    for (std::size_t k = 1; k < profile.size(); ++k) {
      const auto [x0, y0] = profile[k - 1];
      const auto [x1, y1] = profile[k];
      add_quad(level, {x0, y0 - drop, -2}, {x0, y0, 0}, {x1, y1, 0}, {x1, y1 - drop, -2});
      add_quad(level, {x0, y0, 0}, {x0, y0 - drop, 2}, {x1, y1 - drop, 2}, {x1, y1, 0});
    }
    bake(level);
    EXPECT_TRUE(joins({0, 0, -5}, {0, 0, 0})) << round;
    EXPECT_TRUE(joins({0, 0, -5}, {0, 3, 0})) << round;
  }
}

TEST_F(Walkable, ALoftKeepsItsFloorUnderARoofWithNoUnderside) {
  for (const float eaves : {2.6F, 3.0F, 3.5F}) {
    // From a gabled roof to a hipped one.
    for (const float ridge : {6.0F, 2.0F}) {
      Geometry level;
      add_floor(level, {-8, -8}, {8, 8});
      add_closed_box(level, {0, 2.8F, -3}, {3, 3, 3});
      for (float k = 0; k < 15; ++k) {
        add_closed_box(level, {(k - 15) * 0.28F, 0, -0.6F}, {(k - 14) * 0.28F, (k + 1) * 0.2F, 0.6F});
      }
      for (const float s : {-1.0F, 1.0F}) {
        const Vec3 end{s * ridge, 9, 0};
        add_quad(level, {6 * s, eaves, 6 * s}, end, {-end.x, 9, 0}, {-6 * s, eaves, 6 * s});
        add_quad(level, {6 * s, eaves, 6 * s}, {6 * s, eaves, -6 * s}, end, end);
      }
      bake(level);
      EXPECT_TRUE(joins({-7, 0, 0}, {1.5F, 3, 0})) << "eaves " << eaves << ", ridge " << ridge;
    }
  }
}

TEST_F(Walkable, FarGeometryChangesNothingNear) {
  for (const Vec3 far : {Vec3{3, 4000, 0}, {3, -1000, 0}, {1003, 0, 998}, {-6000.03F, 30, -2500.07F}}) {
    for (const float rise : {0.39F, 0.42F}) {
      Geometry level;
      add_gap(level, doorway, 0.8F);
      add_box(level, {3, 0, -3}, {5, rise, 3});
      const double angle = uniform(0, 2 * kPi);
      level = placed(level, angle);
      const NavMesh alone = must(NavMesh::bake(level));
      add_floor(level, flat(far), flat(far) + Vec2{4, 4}, far.y);
      const NavMesh both = must(NavMesh::bake(level));
      EXPECT_EQ(both.cell(), alone.cell());
      EXPECT_NEAR(both.walkable_area(), alone.walkable_area() + 3.4 * 3.4, 0.3);
      const Vec3 start = placed(Vec3{-3, 0, 0}, angle);
      EXPECT_TRUE(connected(data_of(both).mesh, start, placed(Vec3{2, 0, 0}, angle)));
      EXPECT_EQ(connected(data_of(both).mesh, start, placed(Vec3{4, rise, 0}, angle)), rise < 0.4F);
    }
  }
}

TEST_F(Walkable, EveryStoreyOfATowerIsBaked) {
  constexpr int kStoreys = 300;
  Geometry level;
  for (int storey = 0; storey < kStoreys; ++storey) {
    const float y = 2.2F * storey;
    if (storey % 2 == 0) add_floor(level, {0, 0}, {3, 3}, y);
    if (storey % 2 == 1) add_closed_box(level, {0, y - 0.2F, 0}, {3, y, 3});
  }
  bake(level);
  for (int storey = 0; storey < kStoreys; storey += 13) {
    EXPECT_TRUE(joins({0.5F, 2.2F * storey, 0.5F}, {2.5F, 2.2F * storey, 2.5F})) << storey;
  }
  EXPECT_NEAR(area_of(mesh()), kStoreys * 2.4 * 2.4, kStoreys * 0.2);
}

}  // namespace
}  // namespace throng::test
