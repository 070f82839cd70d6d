// The stopping distance, for lanes. progress.cpp has the test that ends an order.
#pragma once

#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {

/// Those whose stopping distance may end their order well before their corner.
inline Mask stops_early(const AgentTable& agents, Slot slot, Floats within) {
  return (within > kArrivalOvershoot) &
         (is(agents.guidance, slot, Guidance::direct) | (load(agents.beyond_corner, slot) == 0.0F));
}

inline Floats distance_to_goal(const AgentTable& agents, Slot slot, Vectors position) {
  const Vectors offset = load(agents.goal_x, agents.goal_z, slot) - position;
  const Floats rise = load(agents.end_y, slot) - load(agents.y, slot);
  return sqrt(dot(offset, offset) + rise * rise);
}

}  // namespace throng::THRONG_LANES
