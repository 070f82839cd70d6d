#include <cmath>

#include "congestion/congestion_lanes.hpp"

namespace throng::THRONG_LANES {
namespace {

constexpr float kLeastStream = 0.15F;
/// A longer line is sampled less often than once a cell.
constexpr float kMostSamples = 256;
constexpr float kMostDelay = 1000;
/// Whole numbers add up the same in any order, and so for any number of lanes.
constexpr float kUnit = 1024;

float total(Ints sums) {
  std::int32_t each[kLanes];
  store(each, sums);
  std::int32_t sum = 0;
  for (const std::int32_t part : each) sum += part;
  return static_cast<float>(sum) / kUnit;
}

}  // namespace

LineIntegrals integrate(const CongestionGrid& grid, Vec3 from, Vec3 to, Vec2 heading) {
  const float x = to.x - from.x, y = to.y - from.y, z = to.z - from.z;
  const float distance = std::sqrt(x * x + z * z);
  const float cells = distance * grid.per_cell;
  const auto count = static_cast<std::int32_t>(cells < kMostSamples ? cells : kMostSamples) + 1;
  const float stride = 1 / static_cast<float>(count);
  Ints delay = 0, oncoming = 0, density = 0, with = 0, against = 0;
  for (std::int32_t first = 0; first < count; first += kLanes) {
    const Ints index = lane_numbers() + first;
    const Floats share = (to_floats(index) + 0.5F) * stride;
    const Congestion crowd = congestion_at(grid, Vectors{from.x, from.z} + Vectors{x, z} * share,
                                           storey_of(grid, share * y + from.y), {heading.x, heading.z});
    const Floats unit = keep(index < count, kUnit);
    const Ints flow = to_ints(crowd.flow * unit);
    delay = delay + to_ints(min(crowd.delay(), kMostDelay) * unit);
    density = density + to_ints(min(crowd.density, 1.0F) * unit);
    oncoming = oncoming + to_ints(max(-crowd.flow - kLeastStream, 0.0F) * unit);
    with = with + max(flow, Ints(0));
    against = against - min(flow, Ints(0));
  }
  const float step = distance * stride;
  return {total(delay) * step, total(density) * step, total(with) * step, total(against) * step,
          total(oncoming) * step};
}

}  // namespace throng::THRONG_LANES
