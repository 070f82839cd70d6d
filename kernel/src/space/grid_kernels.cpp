#include "agents/column_lanes.hpp"
#include "space/storeys.hpp"

namespace throng::THRONG_LANES {
namespace {

constexpr float kFar = 1e9F;

struct Extent {
  Floats low = kFar;
  Floats high = -kFar;

  void add(Mask present, Floats value) {
    low = min(low, select(present, value, kFar));
    high = max(high, select(present, value, -kFar));
  }
  void reduce(float& least, float& most) const {
    float lows[kLanes];
    float highs[kLanes];
    store(lows, low);
    store(highs, high);
    least = kFar;
    most = -kFar;
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      least = lows[lane] < least ? lows[lane] : least;
      most = highs[lane] > most ? highs[lane] : most;
    }
  }
};

}  // namespace

AgentBounds measure_bounds(const AgentTable& agents, const Selection& who) {
  Extent x, y, z;
  for (const LaneSet slot : LaneSets(who)) {
    const Mask present = lanes_of(who.mask, slot);
    x.add(present, load(agents.x, slot));
    y.add(present, load(agents.y, slot));
    z.add(present, load(agents.z, slot));
  }
  AgentBounds bounds;
  x.reduce(bounds.low.x, bounds.high.x);
  y.reduce(bounds.low.y, bounds.high.y);
  z.reduce(bounds.low.z, bounds.high.z);
  return bounds;
}

std::uint32_t find_cells(const AgentTable& agents, const Selection& who, const GridLayout& layout,
                         GridEntry* entries, std::int32_t* points) {
  std::uint32_t count = 0;
  for (const LaneSet slot : LaneSets(who)) {
    const Floats x = load(agents.x, slot) - layout.origin.x;
    const Floats z = load(agents.z, slot) - layout.origin.z;
    const Ints point = point_of(layout, load(agents.x, agents.z, slot.again()));
    const Floats radius = load(agents.radius, slot);
    Ints cell = 0;
    for (std::uint32_t index = layout.level_count; index-- > 0;) {
      const GridLevel& level = layout.levels[index];
      Ints row = to_ints(z * level.per_cell);
      Ints column = to_ints(x * level.per_cell);
      if (layout.stacked) {
        const Ints storey = storey_of(layout, level, load(agents.y, slot));
        row = row + storey * level.row_shift;
        column = column + storey * level.column_shift;
      }
      const Ints own =
          (row & level.row_mask) * level.columns + (column & level.column_mask) + level.first_cell;
      cell = select(radius <= level.radius_limit, own, cell);
    }
    const Ints own = cell << kPlaceBits | (lane_numbers() + static_cast<int>(slot % kBlockSize));
    const Mask belongs = lanes_of(who.mask, slot) & !is(agents.link_use, slot, LinkUse::crossing);
    store_where(reinterpret_cast<std::uint32_t*>(points + count), bits(belongs), point);
    count += store_where(entries + count, bits(belongs), own);
  }
  return count;
}

}  // namespace throng::THRONG_LANES
