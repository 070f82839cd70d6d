#include "tests/navmesh/levels/props.hpp"

#include <algorithm>

namespace throng::test {
namespace {

constexpr float kHalf = 1.8F;  // Of a prop's side.

std::vector<Vec3> square(float half, float y) { return rectangle({-half, -half}, {half, half}, y); }

/// A platform whose sides lean back by `setback`. Returns the middle of its top.
Vec3 add_frustum(const LevelBuilder& prop, float height, float setback) {
  prop.solid(square(kHalf, 0), square(kHalf - setback, height));
  return {0, height, 0};
}

void add_kerb(const LevelBuilder& prop) {
  const float height = prop.uniform(0.1F, 0.36F);
  const bool sheer = prop.one_in(2);
  const float setback = sheer ? 0 : height * prop.uniform(0.2F, 0.9F);
  prop.connected(sheer ? "kerb" : "bevelled kerb", add_frustum(prop, height, setback));
}

void add_plinth(const LevelBuilder& prop) {
  prop.apart("plinth", add_frustum(prop, prop.uniform(0.48F, 1.5F), 0));
}

void add_mound(const LevelBuilder& prop) {
  prop.connected("gentle mound", add_frustum(prop, gradient_of(prop.uniform(25, 42)), 1));
}

void add_steep_mound(const LevelBuilder& prop) {
  prop.apart("steep mound", add_frustum(prop, gradient_of(prop.uniform(49, 65)), 1));
}

void add_cliff(const LevelBuilder& prop) {
  const float setback = prop.uniform(0.05F, 0.1F);
  const float course = std::min(setback * gradient_of(prop.uniform(68, 80)), 0.38F);
  float top = 0;
  for (float half = kHalf; half > 0.9F; half -= setback) {
    prop.solid(square(half, top), square(half, top + course));
    top += course;
  }
  prop.apart("ledged cliff", {0, top, 0});
  prop.cliff(kHalf * std::sqrt(2.0F));
}

void add_pen(const LevelBuilder& prop, Doorway door) {
  prop.enclosure({-1.5F, 0, -1.5F}, {1.5F, 2.6F, 1.5F}, door);
}

void add_open_pen(const LevelBuilder& prop) {
  add_pen(prop, prop.passable_door());
  prop.connected("pen with a door", {});
}

void add_slit_pen(const LevelBuilder& prop) {
  add_pen(prop, {prop.uniform(0.2F, 0.45F), 2.2F});
  prop.apart("pen with a slit", {});
}

void add_hatch_pen(const LevelBuilder& prop) {
  add_pen(prop, {1.2F, prop.uniform(1, 1.7F)});
  prop.apart("pen with a hatch", {});
}

void add_block(const LevelBuilder& prop) {
  const float height = prop.uniform(2.5F, 5);
  prop.solid(square(kHalf, prop.one_in(2) ? 0 : -0.5F), square(kHalf, height));
  prop.apart("top of a block", {0, height, 0});
  prop.buried({});
}

void add_sealed_room(const LevelBuilder& prop) {
  prop.room({-kHalf, 0, -kHalf}, {kHalf, 2.6F, kHalf});
  prop.apart("room that faces inwards", {});
}

void add_clutter(const LevelBuilder& prop) {
  for (const Vec3 foot : square(1.1F, 0)) {
    const float half = prop.uniform(0.15F, 0.6F);
    const float height = prop.uniform(0.6F, 2);
    if (prop.one_in(2)) {
      prop.pillar(foot, half, height);
    } else {
      // A crate, or a table top with no room beneath it.
      const LevelBuilder item = prop.at(foot, prop.any_turn());
      item.solid(square(half, prop.one_in(2) ? 0 : height - 0.05F), square(half, height));
    }
  }
}

}  // namespace

void add_props(const LevelBuilder& plot) {
  constexpr void (*kProps[])(const LevelBuilder&) = {
      add_kerb,     add_kerb,     add_plinth,    add_mound, add_steep_mound, add_cliff,   add_open_pen,
      add_open_pen, add_slit_pen, add_hatch_pen, add_block, add_sealed_room, add_clutter, add_clutter};
  for (const float x : {-7.0F, 0.0F, 7.0F}) {
    for (const float z : {-7.0F, 0.0F, 7.0F}) {
      const LevelBuilder prop = plot.at({x, 0, z}, plot.any_turn());
      kProps[plot.below(std::size(kProps))](prop);
    }
  }
}

void add_terrain(const LevelBuilder& plot) {
  constexpr int kSide = static_cast<int>(kPlotSide);
  struct Wave {
    Vec2 direction;
    float frequency, phase;
  };
  std::vector<Wave> waves;
  for (const float frequency : {0.3F, 0.55F, 1.1F}) {
    waves.push_back({direction_of(plot.any_turn()), frequency, plot.any_turn()});
  }
  float amplitude = 1;
  const auto vertex = [&](int column, int row) {
    const Vec2 point{static_cast<float>(column) - kPlotSide / 2, static_cast<float>(row) - kPlotSide / 2};
    float height = 0;
    for (const Wave& wave : waves) {
      height += direction_of(dot(wave.direction, point) * wave.frequency + wave.phase).z / wave.frequency;
    }
    const float fade = direction_of(point.x * kPi / kPlotSide).x * direction_of(point.z * kPi / kPlotSide).x;
    return Vec3{point.x, height * fade * amplitude, point.z};
  };
  const auto each_triangle = [&](const auto& visit) {
    for (int row = 0; row < kSide; ++row) {
      for (int column = 0; column < kSide; ++column) {
        visit(vertex(column, row), vertex(column, row + 1), vertex(column + 1, row + 1));
        visit(vertex(column + 1, row + 1), vertex(column + 1, row), vertex(column, row));
      }
    }
  };
  float steepest = 0;
  each_triangle([&](Vec3 a, Vec3 b, Vec3 c) {
    steepest = std::max(steepest, length(Vec2{b.y - a.y, c.y - b.y}));
  });
  amplitude = gradient_of(plot.uniform(20, 42)) / steepest;
  each_triangle([&](Vec3 a, Vec3 b, Vec3 c) { plot.face({a, b, c}); });

  for (int column = 3; column < kSide; column += 4) {
    const int row = 3 + static_cast<int>(plot.below(kSide - 8));
    plot.connected("hillside", vertex(column, row));
    plot.pillar(vertex(column, row + 2) - Vec3{0, 1, 0}, plot.uniform(0.15F, 0.5F), 5);
  }
}

}  // namespace throng::test
