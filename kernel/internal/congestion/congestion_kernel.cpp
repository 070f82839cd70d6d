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

/// Calls visit(point, y, unit) about once a cell; the unit is zero past the end. Returns the metres between
/// samples.
template <typename Visit>
THRONG_ALWAYS_INLINE float sample_line(const CongestionGrid& grid, Vec3 from, Vec3 to, const Visit& visit) {
  const float x = to.x - from.x, y = to.y - from.y, z = to.z - from.z;
  const float distance = std::sqrt(x * x + z * z);
  const float cells = distance * grid.per_cell;
  const auto count = static_cast<std::int32_t>(cells < kMostSamples ? cells : kMostSamples) + 1;
  const float stride = 1 / static_cast<float>(count);
  for (std::int32_t first = 0; first < count; first += kLanes) {
    const Ints index = lane_numbers() + first;
    // Lanes past the end repeat the last sample, whose cell is in the cache.
    const Floats share = (to_floats(min(index, Ints(count - 1))) + 0.5F) * stride;
    visit(Vectors{from.x, from.z} + Vectors{x, z} * share, share * y + from.y, keep(index < count, kUnit));
  }
  return distance * stride;
}

THRONG_ALWAYS_INLINE Ints delay_at(const CongestionGrid& grid, Vectors point, Ints storey, Vec2 heading,
                                   Floats unit) {
  return to_ints(min(congestion_at(grid, point, storey, {heading.x, heading.z}).delay(), kMostDelay) * unit);
}

}  // namespace

LineIntegrals integrate(const CongestionGrid& grid, Vec3 from, Vec3 to, Vec2 heading) {
  Ints density = 0, against = 0;
  const float step =
      sample_line(grid, from, to, [&](Vectors point, Floats y, Floats unit) THRONG_INLINE_LAMBDA {
        const Congestion crowd = congestion_at(grid, point, storey_of(grid, y), {heading.x, heading.z});
        const Ints flow = to_ints(crowd.flow * unit);
        density = density + to_ints(min(crowd.density, 1.0F) * unit);
        against = against - min(flow, Ints(0));
      });
  return {total(density) * step, total(against) * step};
}

void integrate_streams(const CongestionGrid& grid, Vec3 from, const CrossSection (&lines)[2],
                       Streams (&out)[2]) {
  constexpr int kSamples = 8;
  const Ints storey = storey_of(grid, from.y);
  std::int32_t flows[2 * kSamples];
  for (int first = 0; first < 2 * kSamples; first += kLanes) {
    const Ints index = lane_numbers() + first;
    const auto pick = [&](Vec2 CrossSection::*field) {
      return select(index < kSamples, Vectors{(lines[0].*field).x, (lines[0].*field).z},
                    Vectors{(lines[1].*field).x, (lines[1].*field).z});
    };
    const Floats share = (to_floats(index & (kSamples - 1)) + 0.5F) * (1.0F / kSamples);
    const Vectors point = Vectors{from.x, from.z} + pick(&CrossSection::offset) * share;
    store(flows + first,
          to_ints(congestion_at(grid, point, storey, pick(&CrossSection::heading)).flow * kUnit));
  }
  for (int line = 0; line < 2; ++line) {
    std::int32_t with = 0, sum = 0;
    THRONG_UNROLL(1)
    for (int index = line * kSamples; index < (line + 1) * kSamples; ++index) {
      with += flows[index] > 0 ? flows[index] : 0;
      sum += flows[index];
    }
    const float step = lines[line].length * (1 / (kSamples * kUnit));
    out[line] = {static_cast<float>(with) * step, static_cast<float>(with - sum) * step};
  }
}

float integrate_delay(const CongestionGrid& grid, Vec3 from, Vec3 to, Vec2 heading) {
  Ints delay = 0;
  const float step =
      sample_line(grid, from, to, [&](Vectors point, Floats y, Floats unit) THRONG_INLINE_LAMBDA {
        delay = delay + delay_at(grid, point, storey_of(grid, y), heading, unit);
      });
  return total(delay) * step;
}

void prefetch_cells(const CongestionGrid& grid, Vec3 from, Vec3 to) {
  sample_line(grid, from, to, [&](Vectors point, Floats y, Floats /*unit*/) THRONG_INLINE_LAMBDA {
    prefetch_congestion(grid, point, storey_of(grid, y));
  });
}

LineDelays integrate_delays(const CongestionGrid& grid, Vec3 from, Vec3 to, Vec2 heading) {
  Ints delay = 0, oncoming = 0;
  const float step =
      sample_line(grid, from, to, [&](Vectors point, Floats y, Floats unit) THRONG_INLINE_LAMBDA {
        const Ints storey = storey_of(grid, y);
        delay =
            delay + delay_at(grid, point, storey + static_cast<int>(CongestionLayer::slow), heading, unit);
        const Congestion everyone = congestion_at(grid, point, storey, {heading.x, heading.z});
        oncoming = oncoming + to_ints(max(-everyone.flow - kLeastStream, 0.0F) * unit);
      });
  return {total(delay) * step, total(oncoming) * step};
}

}  // namespace throng::THRONG_LANES
