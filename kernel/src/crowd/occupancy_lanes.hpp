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
                                        Vectors at) {
  constexpr std::int32_t kMask = OccupancyGrid::kSmallMask;
  const Ints radius = to_ints(clamp(load(agents.radius, slot) * grid.per_unit + 0.5F, 1.0F, float{kMask}));
  const Ints y = to_ints(load(agents.y, slot) * grid.per_y_unit) & kMask;
  return {to_ints(at.x * grid.per_unit), to_ints(at.z * grid.per_unit), y << OccupancyGrid::kYShift | radius};
}

/// Written for whole numbers and for lanes alike.
template <typename Number>
THRONG_ALWAYS_INLINE Number entry_of(Number x, Number z, Number rest) {
  return x << OccupancyGrid::kXShift | (z & OccupancyGrid::kFlatMask) << OccupancyGrid::kZShift | rest;
}

inline Vectors unpack_stride(Ints packed) { return unpack_unit(as_floats(packed)) * kLongestStride; }
inline Ints pack_stride(Vectors stride) {
  return as_ints(pack_unit({clamp(stride.x * (1 / kLongestStride), -1.0F, 1.0F),
                            clamp(stride.z * (1 / kLongestStride), -1.0F, 1.0F)}));
}

}  // namespace throng::THRONG_LANES
