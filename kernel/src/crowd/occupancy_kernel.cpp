// Agents take their places one after the other, so each sees all the rest. Here a lane is an entry of the
// table, and then one of the places that the agent could take.
#include "crowd/occupancy_lanes.hpp"

namespace throng::THRONG_LANES {
namespace {

using Grid = OccupancyGrid;

/// The places round the end of a stride, best first, in radii. Along the stride there is sure to be ground.
/// The last is where it came from, or for one who stands, behind it.
constexpr float kPlacesAlong[kSlotsPerGroup] = {0, 1.1F, 0, 0, 2.2F, 0, 0, -2.2F};
constexpr float kPlacesRight[kSlotsPerGroup] = {0, 0, 1.1F, -1.1F, 0, 2.2F, -2.2F, 0};
constexpr std::uint32_t kEnd = 1, kAside = 0x7E, kBack = 0x80, kFirstWide = 5;
/// Of the square of their contact. Those who have gathered press a little into each other, and may stay so.
constexpr float kStandingShares[kSlotsPerGroup] = {0.75F, 1, 1, 1, 1, 1, 1, 1};
constexpr float kWalkingShares[kSlotsPerGroup] = {1, 1, 1, 1, 1, 1, 1, 1};

constexpr std::int32_t kHalfCell = 1 << (Grid::kCellShift - 1);
/// Units of height within which two bodies are on one floor.
constexpr std::int32_t kSameFloor = 1;
constexpr std::uint32_t kEndsAhead = 8;

/// The ends of a block's strides, by slot % kBlockSize.
struct Ends {
  std::int32_t x[kBlockSize], z[kBlockSize], rest[kBlockSize];
  float heading_x[kBlockSize], heading_z[kBlockSize];
  float back[kBlockSize];  ///< The length of the stride, in units.
  float shift_x[kBlockSize], shift_z[kBlockSize];
  /// Where those at their goal would stop.
  std::int32_t goal_x[kBlockSize], goal_z[kBlockSize], goal_rest[kBlockSize];
};

class Buckets {
 public:
  explicit Buckets(const Grid& grid)
      : table_(grid.table), side_(grid.side), per_cell_(0xFFFFFFFF / grid.side) {}

  std::int32_t* at(std::int32_t x, std::int32_t z) const {
    return table_ + (wrapped(z) * side_ + wrapped(x)) * Grid::kBucketSize;
  }
  /// Those of all that is within half a cell.
  THRONG_ALWAYS_INLINE void round(std::int32_t x, std::int32_t z, std::int32_t** four) const {
    four[0] = at(x - kHalfCell, z - kHalfCell);
    four[1] = at(x + kHalfCell, z - kHalfCell);
    four[2] = at(x - kHalfCell, z + kHalfCell);
    four[3] = at(x + kHalfCell, z + kHalfCell);
  }

 private:
  /// The cell modulo the side, with no division (Lemire et al., "Faster remainder by direct computation",
  /// 2019).
  std::uint64_t wrapped(std::int32_t units) const {
    const std::uint32_t fraction =
        static_cast<std::uint32_t>(units >> Grid::kCellShift) * per_cell_ + per_cell_ / 2;
    return fraction * side_ >> 32;
  }

  std::int32_t* table_;
  std::uint64_t side_;
  std::uint32_t per_cell_;
};

/// A bit for each entry of the bucket for which test(entries) holds.
template <typename Test>
THRONG_ALWAYS_INLINE std::uint64_t entries_where(const std::int32_t* bucket, const Test& test) {
  std::uint64_t found = 0;
  THRONG_UNROLL(4)
  for (std::uint32_t first = 0; first < Grid::kBucketSize; first += kLanes)
    found |= bits(test(load(bucket + first))) << first;
  return found;
}

/// A bit for each entry of the four buckets that is in the square round an end. Half its side is a power of
/// two.
THRONG_ALWAYS_INLINE std::uint64_t entries_round(std::int32_t x, std::int32_t z, std::int32_t half_side,
                                                 std::int32_t* const* buckets) {
  // Taking the square's corner off an entry clears the upper bits of x and z, if it is in there.
  const std::int32_t upper = Grid::kFlatMask - (2 * half_side - 1);
  const Ints corner = entry_of(x - half_side, z - half_side, 0), mask = entry_of(upper, upper, 0);
  std::uint64_t found = 0;
  THRONG_UNROLL(4)
  for (std::uint32_t each = 0; each < 4; ++each) {
    found |= entries_where(buckets[each],
                           [&](Ints entries) { return (((entries - corner) & mask) == 0) & !(entries == 0); })
             << each * Grid::kBucketSize;
  }
  return found;
}

/// Another body, in units from the one who looks.
struct OtherBody {
  float x, z, contact;
  bool is_near;  ///< Not if it is on another floor, or only wraps to here.
  bool stands;
};

std::int32_t radius_of(std::int32_t rest) { return (rest & Grid::kSmallMask) | 1; }

/// Calls visit(body) for those within half a cell.
template <typename Visit>
THRONG_ALWAYS_INLINE void for_each_body(std::int32_t x, std::int32_t z, std::int32_t rest,
                                        std::int32_t* const* buckets, const Visit& visit) {
  const auto corner = static_cast<std::uint32_t>(entry_of(x - kHalfCell, z - kHalfCell, 0));
  const auto from_middle = [](std::uint32_t units) {
    return static_cast<float>(static_cast<std::int32_t>(units & Grid::kFlatMask) - kHalfCell);
  };
  for (const std::uint32_t bit : SetBits(entries_round(x, z, kHalfCell, buckets))) {
    const std::uint32_t bucket = bit / Grid::kBucketSize;
    const auto other = static_cast<std::uint32_t>(buckets[bucket][bit % Grid::kBucketSize]);
    const std::uint32_t offset = other - corner, differing = (other ^ corner) >> Grid::kCellShift;
    const std::uint32_t cell = (differing >> Grid::kXShift & 1) + 2 * (differing >> Grid::kZShift & 1);
    const std::uint32_t rise =
        ((other >> Grid::kYShift) - (rest >> Grid::kYShift) + kSameFloor) & Grid::kSmallMask;
    visit(OtherBody{from_middle(offset >> Grid::kXShift), from_middle(offset >> Grid::kZShift),
                    static_cast<float>(radius_of(static_cast<std::int32_t>(other)) + radius_of(rest)),
                    static_cast<bool>((rise <= 2 * kSameFloor) & (cell == bucket)), (other & 1) == 0});
  }
}

enum class By : std::uint8_t { anyone, stander };

THRONG_NOINLINE bool is_taken(const Buckets& buckets, std::int32_t x, std::int32_t z, std::int32_t rest,
                              By by) {
  std::int32_t* four[4];
  buckets.round(x, z, four);
  bool taken = false;
  for_each_body(x, z, rest, four, [&](const OtherBody& body) {
    taken |= body.is_near & (body.stands | (by == By::anyone)) &
             (body.x * body.x + body.z * body.z < kStandingShares[0] * body.contact * body.contact);
  });
  return taken;
}

/// Fills in the places, in units from the end of the stride. Returns a bit for each that another body is on.
THRONG_ALWAYS_INLINE std::uint32_t taken_places(const Ends& ends, std::uint32_t index,
                                                std::int32_t* const* buckets, float* place_x,
                                                float* place_z) {
  const auto radius = static_cast<float>(radius_of(ends.rest[index]));
  const Vectors heading{ends.heading_x[index], ends.heading_z[index]};
  const bool stands = ends.back[index] == 0;
  std::uint32_t taken = 0;
  for (std::uint32_t first = 0; first < kSlotsPerGroup; first += kLanes) {
    const Floats ahead = load(kPlacesAlong + first) * radius;
    const Vectors place =
        heading * select((ahead < 0.0F) & (Floats(ends.back[index]) > 0.0F), -ends.back[index], ahead) +
        right_of(heading) * (load(kPlacesRight + first) * radius);
    store(place_x + first, place.x);
    store(place_z + first, place.z);
    const Floats shares = load((stands ? kStandingShares : kWalkingShares) + first);
    for_each_body(ends.x[index], ends.z[index], ends.rest[index], buckets,
                  [&](const OtherBody& body) THRONG_INLINE_LAMBDA {
                    const Vectors apart = place - Vectors{body.x, body.z};
                    const std::uint32_t overlapping =
                        bits(dot(apart, apart) < shares * (body.contact * body.contact));
                    taken |= (body.is_near ? overlapping : 0) << first;
                  });
  }
  return taken;
}

/// Sets its shift. False if all places are taken.
THRONG_ALWAYS_INLINE bool choose_place(BlockStrides& block, std::uint32_t index, bool had_place,
                                       std::int32_t* const* buckets, Ends& ends) {
  const bool stands = ends.back[index] == 0, may_step_aside = block.may_step_aside.has(index);
  if (stands && !may_step_aside) return true;  // It cannot move, so others must keep off it.
  const std::uint32_t allowed = kEnd | kAside * may_step_aside | kBack * stands;
  float place_x[kSlotsPerGroup], place_z[kSlotsPerGroup];
  // Nobody can have taken the place that it had.
  const std::uint32_t free = (allowed & ~taken_places(ends, index, buckets, place_x, place_z)) |
                             kBack * (had_place & block.may_wait.has(index) & !stands);
  // One who is among others again edges out to its own side.
  const std::uint32_t chosen = free != 0                                           ? *SetBits(free)
                               : had_place || stands || !block.may_wait.has(index) ? 0
                                                                                   : kFirstWide + index % 2;
  ends.shift_x[index] = place_x[chosen];
  ends.shift_z[index] = place_z[chosen];
  if (free == 0) block.has_no_place.set(index);
  return free != 0;
}

void find_ends(const StrideFrame& frame, const BlockStrides& block, const Selection& who, Ends& ends) {
  const AgentTable& agents = *frame.agents;
  for (const LaneSet slot : LaneSets(who)) {
    const std::uint32_t index = slot % kBlockSize;
    const Vectors position = load(agents.x, agents.z, slot), stride = load_stride(agents, who, slot);
    const BodyUnits end = units_of(frame.occupancy, agents, slot, position + stride, agents.y);
    store(ends.x + index, end.x);
    store(ends.z + index, end.z);
    store(ends.rest + index, end.rest);
    const Floats distance = length(stride);
    const Vectors heading = select(distance > 0.0F, stride * (1.0F / (distance + kTiny)),
                                   Vectors{frame.any_way.x, frame.any_way.z});
    store(ends.heading_x + index, heading.x);
    store(ends.heading_z + index, heading.z);
    store(ends.back + index, distance * frame.occupancy.per_unit);
    store(ends.shift_x + index, Floats(0.0F));
    store(ends.shift_z + index, Floats(0.0F));
    if (any(lanes_of(block.is_at_goal, slot))) {
      const Vectors to_corner = load(agents.corner_x, agents.corner_z, slot) - position;
      const Floats to_halt = max(distance_to_stop(agents, slot, position, length(to_corner)), 0.0F);
      const BodyUnits goal =
          units_of(frame.occupancy, agents, slot, position + heading * to_halt, agents.end_y);
      store(ends.goal_x + index, goal.x);
      store(ends.goal_z + index, goal.z);
      store(ends.goal_rest + index, goal.rest);
    }
    prefetch_line(frame.occupancy.entries.data() + slot.ahead);
    prefetch_line(frame.occupancy.indices.data() + slot.ahead);
  }
}

}  // namespace

void take_places(const StrideFrame& frame, MotionColumns& motion, BlockStrides& block) {
  const Grid& grid = frame.occupancy;
  Selection who(block.who.block(), block.needs_place);
  who.next_base = block.who.next_base;
  const bool has_large = frame.largest_radius * grid.per_unit * 4 >= kHalfCell;
  const std::int32_t touching_within = has_large ? kHalfCell : kHalfCell / 2;
  Ends ends;
  find_ends(frame, block, who, ends);
  const Buckets buckets(grid);
  std::uint8_t order[kBlockSize];
  std::int32_t* nearby[kBlockSize][4];
  std::uint32_t count = 0;
  who.for_each([&](Slot slot) { order[count++] = slot % kBlockSize; });

  std::int32_t* entries = grid.entries.data() + who.base;
  std::uint32_t* indices = grid.indices.data() + who.base;
  for (std::uint32_t ahead = 0; ahead < count + kEndsAhead; ++ahead) {
    if (ahead < count) {
      buckets.round(ends.x[order[ahead]], ends.z[order[ahead]], nearby[ahead]);
      for (const std::int32_t* bucket : nearby[ahead]) prefetch_line(bucket);
    }
    if (ahead < kEndsAhead) continue;
    const std::uint32_t index = order[ahead - kEndsAhead];
    const bool had_place = entries[index] != 0;
    if (had_place) grid.table[indices[index]] = 0;
    entries[index] = 0;

    std::int32_t x = ends.x[index], z = ends.z[index];
    if (entries_round(x, z, touching_within, nearby[ahead - kEndsAhead]) != 0) {
      const bool has_place = choose_place(block, index, had_place, nearby[ahead - kEndsAhead], ends);
      const bool is_hindered = !has_place || ends.shift_x[index] != 0 || ends.shift_z[index] != 0;
      if (is_hindered && block.is_at_goal.has(index) &&
          is_taken(buckets, ends.goal_x[index], ends.goal_z[index], ends.goal_rest[index], By::stander))
        block.finds_goal_taken.set(index);
      if (!has_place) continue;
      x += static_cast<std::int32_t>(ends.shift_x[index]);
      z += static_cast<std::int32_t>(ends.shift_z[index]);
      // A large body can reach that place from beyond the search.
      if (has_large && block.may_step_aside.has(index) &&
          is_taken(buckets, x, z, ends.rest[index], By::anyone)) {
        block.has_no_place.set(index);
        continue;
      }
    }
    std::int32_t* bucket = buckets.at(x, z);
    // In a full bucket others would not see it, so that is no place to come to. One who is there may stay.
    const std::uint64_t room = entries_where(bucket, [](Ints some) { return some == 0; });
    if (room == 0) {
      if (ends.back[index] > 0 || x != ends.x[index] || z != ends.z[index]) block.has_no_place.set(index);
      continue;
    }
    indices[index] = static_cast<std::uint32_t>(bucket - grid.table) + *SetBits(room);
    entries[index] = grid.table[indices[index]] = entry_of(x, z, ends.rest[index]);
  }

  for (const LaneSet slot : LaneSets(who)) {
    const std::uint32_t index = slot % kBlockSize;
    const Vectors shift =
        Vectors{load(ends.shift_x + index), load(ends.shift_z + index)} * (1 / grid.per_unit);
    // One who waits has a shift that undoes its stride, but for rounding.
    const Vectors stride = load_stride(*frame.agents, who, slot) + shift;
    store_stride(motion, who, slot, keep(dot(stride, stride) > dot(shift, shift) * 1e-6F, stride));
  }
}

}  // namespace throng::THRONG_LANES
