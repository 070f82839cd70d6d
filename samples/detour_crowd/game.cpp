// One game loop, run on dtCrowd and on throng::DetourCrowd: walkers cross a hall while crates drop in their
// way.
#include <DetourCommon.h>
#include <DetourCrowd.h>

#include <chrono>
#include <cstdio>
#include <throng/detour_crowd.hpp>

#include "tile_cache_level.hpp"

namespace {

constexpr int kRows = 20, kWalkers = 10 * kRows;
constexpr float kTick = 1.0F / 30;

Point start_of(int walker) {
  const int column = walker / kRows;
  return {2 + 1.5F * static_cast<float>(column), 0, 2 + 1.8F * static_cast<float>(walker % kRows)};
}
Point goal_of(int walker) { return {start_of(walker)[0] + 44, 0, start_of(walker)[2]}; }

/// Returns how many arrived.
template <typename Crowd>
int play(const char* name) {
  TileCacheLevel level({{0, 0, 64, 40}});
  Crowd crowd;
  if (!crowd.init(kWalkers, 0.3F, &level.mesh)) return 0;

  dtCrowdAgentParams params{};
  params.radius = 0.3F;
  params.height = 1.8F;
  params.maxAcceleration = 8;
  params.maxSpeed = 3;
  params.collisionQueryRange = 3.6F;
  params.pathOptimizationRange = 9;
  params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS;
  for (int walker = 0; walker < kWalkers; ++walker) {
    dtPolyRef ref = 0;
    Point goal{};
    crowd.getNavMeshQuery()->findNearestPoly(goal_of(walker).data(), crowd.getQueryExtents(),
                                             crowd.getFilter(0), &ref, goal.data());
    crowd.requestMoveTarget(crowd.addAgent(start_of(walker).data(), &params), ref, goal.data());
  }

  std::chrono::duration<double, std::milli> spent{};
  constexpr int kTicks = 30 * 30;
  for (int tick = 0; tick < kTicks; ++tick) {
    if (tick < 6) {
      const Point crate{32, 0, 5 + 6 * static_cast<float>(tick)};
      level.cache.addObstacle(crate.data(), 1.5F, 2, nullptr);
      level.update();
    }
    const auto start = std::chrono::steady_clock::now();
    crowd.update(kTick, nullptr);
    spent += std::chrono::steady_clock::now() - start;
  }

  int arrived = 0;
  for (int walker = 0; walker < kWalkers; ++walker)
    arrived += dtVdist2D(crowd.getAgent(walker)->npos, goal_of(walker).data()) < 1 ? 1 : 0;
  std::printf("%s: %d of %d arrived, at %.3f ms an update\n", name, arrived, kWalkers,
              spent.count() / kTicks);
  return arrived;
}

}  // namespace

int main() {
  play<dtCrowd>("dtCrowd");
  return play<throng::DetourCrowd>("throng::DetourCrowd") == kWalkers ? 0 : 1;
}
