// Bodies in the units of an OccupancyGrid.
#pragma once

#include "crowd/lane_helpers.hpp"
#include "crowd/stride_kernels.hpp"

namespace throng::THRONG_LANES {

struct BodyUnits {
  Ints x, z;
  Ints rest;  ///< The lower fields of its entry.
};

THRONG_ALWAYS_INLINE BodyUnits units_of(const OccupancyGrid& grid, const AgentTable& agents, LaneSet slot,
                                        Vectors at, const Column<float>& heights) {
  constexpr std::int32_t kMask = OccupancyGrid::kSmallMask;
  const Ints radius = (to_ints(clamp(load(agents.radius, slot) * grid.per_unit, 2.0F, float{kMask})) & ~1) |
                      select(is(agents.order, slot, Order::none), Ints(0), Ints(1));
  const Ints y = to_ints((load(heights, slot) + kMaxCoordinate) * grid.per_y_unit) & kMask;
  return {to_ints(at.x * grid.per_unit), to_ints(at.z * grid.per_unit), y << OccupancyGrid::kYShift | radius};
}

/// Written for whole numbers and for lanes alike.
template <typename Number>
THRONG_ALWAYS_INLINE Number entry_of(Number x, Number z, Number rest) {
  return x << OccupancyGrid::kXShift | (z & OccupancyGrid::kFlatMask) << OccupancyGrid::kZShift | rest;
}

THRONG_ALWAYS_INLINE Vectors load_stride(const AgentTable& agents, const Selection& who, LaneSet slot) {
  return keep(lanes_of(who.mask, slot), load(agents.velocity_x, agents.velocity_z, slot));
}
THRONG_ALWAYS_INLINE void store_stride(MotionColumns& motion, const Selection& who, LaneSet slot,
                                       Vectors stride) {
  const Vectors others = load(motion.velocity_x, motion.velocity_z, slot);
  store(motion.velocity_x, motion.velocity_z, slot, select(lanes_of(who.mask, slot), stride, others));
}

}  // namespace throng::THRONG_LANES
