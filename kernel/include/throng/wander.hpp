#pragma once

#include <cstdint>

#include "throng/vec3.hpp"

namespace throng {

/// Ways to pick a random point that an agent can reach. In open space all act as `circle`, but for
/// `random_path`, which keeps its least distance and its direction.
enum class WanderMethod : std::uint8_t {
  circle,         ///< Within `range` metres in a straight line. The cheapest.
  anywhere,       ///< Anywhere on the mesh, evenly by area.
  random_path,    ///< At a path cost of `range` to `range` + `spread`.
  within_cost,    ///< Within a path cost of `range`, evenly by area.
  breadth_first,  ///< Within `range` polygons, evenly by area, ignoring costs.
};

struct WanderDef {
  WanderMethod method = WanderMethod::circle;
  float range = 10;  ///< Above 0; its unit depends on the method.
  float spread = 0;  ///< For random_path; 0 or more.
  Vec3 away;         ///< For random_path: a direction to head away from, or zero.
};

}  // namespace throng
