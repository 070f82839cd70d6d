// A game on either class of crowd.
#pragma once

#include <DetourCommon.h>

#include "samples/detour_crowd/tile_cache_level.hpp"
#include "tests/support/checks.hpp"
#include "throng/detour_crowd.hpp"

namespace throng::test {

inline constexpr unsigned char kDoorArea = 2;
inline constexpr unsigned short kDoorFlag = 1 << kDoorArea;
inline constexpr Point kWest{4, 0, 4}, kEast{27, 0, 4};

/// Two rooms, joined by a door at z = 4 and a plain passage at z = 21.
inline std::vector<Floor> two_rooms() {
  return {{0, 0, 13, 23}, {18, 0, 31, 23}, {13, 3, 18, 5.6F, kDoorArea}, {13, 19, 18, 23}};
}
inline std::vector<Floor> two_islands() { return {{0, 0, 13, 8}, {18, 0, 31, 8}}; }

inline dtCrowdAgentParams walker(unsigned char filter = 0) {
  return {.radius = 0.3F,
          .height = 1.8F,
          .maxAcceleration = 8,
          .maxSpeed = 3,
          .collisionQueryRange = 3.6F,
          .pathOptimizationRange = 9,
          .updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE,
          .queryFilterType = filter};
}

template <typename Crowd>
struct Game {
  explicit Game(dtNavMesh& mesh, int most_agents = 4) { EXPECT_TRUE(crowd.init(most_agents, 0.6F, &mesh)); }

  dtPolyRef ref_at(const Point& point) const {
    const dtQueryFilter any;
    dtPolyRef ref = 0;
    crowd.getNavMeshQuery()->findNearestPoly(point.data(), crowd.getQueryHalfExtents(), &any, &ref, nullptr);
    return ref;
  }
  int add(const Point& at, const dtCrowdAgentParams& params = walker()) {
    return crowd.addAgent(at.data(), &params);
  }
  void send(int agent, const Point& to) {
    EXPECT_TRUE(crowd.requestMoveTarget(agent, ref_at(to), to.data()));
  }
  const dtCrowdAgent& operator[](int agent) { return *crowd.getAgent(agent); }
  float distance(int agent, const Point& to) { return dtVdist2D((*this)[agent].npos, to.data()); }

  /// Returns the greatest z that agent 0 had meanwhile.
  float run(float seconds) {
    float most_z = -1e9F;
    for (int tick = 0; static_cast<float>(tick) < seconds * 30; ++tick) {
      crowd.update(1.0F / 30, nullptr);
      most_z = std::max(most_z, (*this)[0].npos[2]);
    }
    return most_z;
  }

  Crowd crowd;
};

}  // namespace throng::test
