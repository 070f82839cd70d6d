#include "scene/metrics.hpp"

#include <algorithm>
#include <cmath>

#include "scene/report.hpp"
#include "tests/support/floors.hpp"
#include "tests/support/worlds.hpp"

namespace throng::samples {
namespace {

using Frames = std::vector<std::vector<Vec3>>;

Metrics measure(const std::vector<TrackedAgent>& walkers, const Frames& frames,
                const Floor* floor = nullptr) {
  MetricsTracker meter(walkers, 10, floor);
  for (const std::vector<Vec3>& frame : frames) meter.add_frame(frame);
  return meter.metrics();
}

Frames along_x(const std::vector<float>& xs) {
  Frames frames;
  for (const float x : xs) frames.push_back({{x, 0, 0}});
  return frames;
}

TEST(Metrics, TheJammedShareIsOfRoamersInTheLastWholeFiveSeconds) {
  Frames frames;
  for (int tick = 0; tick <= 110; ++tick) {
    const float walked = 0.14F * static_cast<float>(tick);
    frames.push_back({{walked, 0, 0}, {std::min(walked, 8.0F), 0, 5}, {0, 0, 10}});
  }
  EXPECT_EQ(measure({{.roams = true}, {.roams = true}, {}}, frames)[Metric::jammed], 0.5);
}

TEST(Metrics, OfAWalkThatOvershootsAndComesBack) {
  const Metrics figures = measure({{.body = {.speed = 5}, .goal = Vec3{2, 0, 0}}},
                                  along_x({0, 1, 1.5F, 2, 2.5F, 3, 3, 2.5F, 2.25F, 2.25F, 2.25F}));
  EXPECT_DOUBLE_EQ(figures[Metric::arrived_by], 0.2);
  EXPECT_DOUBLE_EQ(figures[Metric::still_by], 0.7);
  EXPECT_DOUBLE_EQ(figures[Metric::near_goal], 0.25);
  EXPECT_DOUBLE_EQ(figures[Metric::detour], 3.75 / 2);
  EXPECT_DOUBLE_EQ(figures[Metric::top_speed], 2);
  EXPECT_EQ(figures.measurement(Metric::top_speed).tick, 1U);
  EXPECT_EQ(figures[Metric::reversals], 1);
  EXPECT_EQ(figures[Metric::not_arrived], 0);
}

TEST(Metrics, NeverArrivingMissesAnyLimit) {
  const Metrics figures = measure({{.goal = Vec3{9, 0, 0}}}, along_x({0, 0.1F}));
  EXPECT_FALSE(figures.meets({Metric::arrived_by, 1e9}));
  EXPECT_EQ(figures[Metric::not_arrived], 1);
}

TEST(Metrics, ThoseWhoAreGoneDoNotThinTheOverlapShare) {
  const Frames frames(20, {{0, 0, 0}, {0.1F, 0, 0}, {NAN, NAN, NAN}});
  EXPECT_EQ(measure({{}, {}, {}}, frames)[Metric::overlap_share], 1);
}

TEST(Metrics, OffFloorFollowsSlopesAndIgnoresCeilings) {
  const Floor floor({.vertices = {{0, 0, 0}, {0, 0, 10}, {10, 5, 0}, {0, 9, 0}, {10, 9, 0}, {0, 9, 10}},
                     .indices = {0, 1, 2, 3, 4, 5}});
  EXPECT_TRUE(floor.holds(4, 2.4, 1));
  EXPECT_FALSE(floor.holds(4, 0, 1));
  EXPECT_FALSE(floor.holds(1, 9, 1));
  EXPECT_FALSE(floor.holds(6, 3, 6));
  const Metrics figures = measure({{}}, along_x({0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1}), &floor);
  EXPECT_EQ(figures[Metric::off_floor], 2);
  EXPECT_EQ(figures.measurement(Metric::off_floor).tick, 5U);
}

TEST(Metrics, OffFloorAcceptsCracksAtAnyTurnButNoHoleOrDrop) {
  // Along x: a crack, a crack before a step up, a hole, and a crack before a drop. The ground lies far below.
  const Geometry planks = test::floors({{0, 0, 1, 2},
                                        {1.1F, 0, 2, 2},
                                        {2.06F, 0, 3, 2, 0.2F, 0.2F},
                                        {3.2F, 0, 4, 2},
                                        {4.05F, 0, 5, 2, -1, -1},
                                        {-1, -1, 6, 3, -3, -3}});
  for (const float angle : {0.0F, 0.2F, 0.785F, 2.0F}) {
    SCOPED_TRACE(angle);
    const Vec2 axis = direction_of(angle);
    const auto turned = [&](Vec3 p) {
      return Vec3{p.x * axis.x - p.z * axis.z, p.y, p.x * axis.z + p.z * axis.x};
    };
    Geometry level = planks;
    for (Vec3& vertex : level.vertices) vertex = turned(vertex);
    const auto holds = [&](float x, float z, double widest_crack = 0.15) {
      const Vec3 at = turned({x, 0, z});
      return Floor(level, Floor::kHeightTolerance, widest_crack).holds(at.x, at.y, at.z);
    };
    for (const float x : {1.01F, 1.05F, 1.09F, 2.03F}) EXPECT_TRUE(holds(x, 1)) << x;
    for (const float x : {-0.03F, 3.02F, 3.1F, 3.18F, 4.025F}) EXPECT_FALSE(holds(x, 1)) << x;
    EXPECT_FALSE(holds(1.05F, 2.05F)) << "beyond the end of a crack";
    EXPECT_FALSE(holds(1.05F, 1, 0));
  }
}

/// Agents that drift by less and less, on a lattice that four decimals hold exactly.
Frames random_frames(std::size_t agents, Random random) {
  const auto offset = [&](std::uint32_t most) {
    return (static_cast<float>(random.below(2 * most + 1)) - most) / 16;
  };
  Frames frames(1, std::vector<Vec3>(agents));
  for (Vec3& start : frames[0]) start = {offset(40), 2.0F * static_cast<float>(random.below(2)), offset(40)};
  for (std::uint32_t tick = 1; tick < 100; ++tick) {
    std::vector<Vec3> frame = frames.back();
    for (Vec3& at : frame)
      at = at + (random.below(tick * tick) < 20 ? Vec3{offset(1), 0, offset(1)} : Vec3{});
    frames.push_back(frame);
  }
  return frames;
}

TEST(Metrics, StreamingAgreesWithKeepingEveryFrame) {
  constexpr std::size_t kAgents = 12;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Frames frames = random_frames(kAgents, Random(seed));
    double still = 0, worst = 0, apart = 0, touching = 0;
    for (std::size_t tick = 0; tick < frames.size(); ++tick) {
      for (std::size_t agent = 0; agent < kAgents; ++agent) {
        const Vec3 at = frames[tick][agent];
        if (test::flat_distance(at, frames.back()[agent]) > 0.05) still = static_cast<double>(tick) / 10;
        double depth = 0;
        for (std::size_t other = 0; other < kAgents && tick % 5 == 0; ++other) {
          if (other == agent || frames[tick][other].y != at.y) continue;
          depth = std::max(depth, 1 - test::flat_distance(at, frames[tick][other]) / 0.6);
        }
        worst = std::max(worst, depth);
        touching += depth > 0.1;
        if (depth > 0.1) apart = static_cast<double>(tick) / 10;
      }
    }
    const Metrics figures = measure(std::vector<TrackedAgent>(kAgents), frames);
    EXPECT_EQ(figures[Metric::still_by], still) << seed;
    EXPECT_EQ(figures[Metric::apart_by], apart) << seed;
    EXPECT_NEAR(figures[Metric::overlap_worst], worst, 1e-5) << seed;
    EXPECT_NEAR(figures[Metric::overlap_share], touching / 20 / kAgents, 1e-9) << seed;
  }
}

TEST(Report, PercentilesAreByNearestRank) {
  EXPECT_EQ(percentile({5, 1, 3}, 0.5), 3);
  EXPECT_EQ(percentile({5, 1, 3}, 0.99), 5);
  EXPECT_EQ(percentile({}, 0.5), 0);
}

}  // namespace
}  // namespace throng::samples
