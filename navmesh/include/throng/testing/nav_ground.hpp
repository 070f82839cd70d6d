// Joins throng::testing to throng::navmesh. It is inline so that neither needs the other: link both.
#pragma once

#include <cmath>
#include <memory>
#include <utility>

#include "throng/nav_query.hpp"
#include "throng/testing/monitors.hpp"

namespace throng::testing {

/// The ground that a query sees. A point may be 5 cm outside it, and half a metre above or below.
inline Ground ground_of(NavQuery query) {
  const auto shared = std::make_shared<NavQuery>(std::move(query));
  const auto holds = [shared](Vec3 point) {
    const Result<Vec3> nearest = shared->nearest(point, 0.5F);
    return nearest && std::hypot(nearest->x - point.x, nearest->z - point.z) <= 0.05F;
  };
  const auto wall_between = [shared](Vec3 from, Vec3 to) {
    // Someone whom the host moves can stand nearer to a wall than the mesh reaches.
    const Result<Vec3> end = shared->nearest(to);
    const Result<RayHit> hit = shared->ray(from, end ? *end : to);
    return hit && hit->blocked && (!end || std::hypot(end->x - hit->point.x, end->z - hit->point.z) > 0.05F);
  };
  return {holds, wall_between};
}

}  // namespace throng::testing
