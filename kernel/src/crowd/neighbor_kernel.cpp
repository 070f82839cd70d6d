// A search for the k nearest neighbours in a uniform grid (see space/agent_grid.hpp), where RVO2 walks a k-d
// tree for each agent. Eight agents that follow each other in cell order share one list of candidates. Each
// candidate is broadcast to all lanes, and every lane keeps its best by a branchless insertion sort of minima
// and maxima.
//
// In a dense crowd the nearest are much nearer than the lookahead. So a group first searches only as far as
// its own density suggests, and further if that leaves a lane short. The result is the same.
#include <bit>
#include <cstring>

#include "crowd/lane_helpers.hpp"
#include "space/storeys.hpp"

namespace throng::THRONG_LANES {
namespace {

// A key is 11 bits of distance above 20 bits of rank, so keys are a total order. The distance is the
// square's place between contact and the end of the lookahead, which ranks a giant by its surface.
constexpr int kRankBits = 20;
constexpr float kAtContact = 128;
constexpr float kOutOfRange = 2047;
constexpr std::int32_t kNoKey = static_cast<std::int32_t>(kOutOfRange) << kRankBits;
/// The first search is expected to hold this many agents. It is not worth it beyond this share of the whole.
constexpr float kExpectedInReach = 15, kLeastSaving = 0.5F;
constexpr std::uint32_t kMaxPending = 2 * kMaxCellCandidates;

/// Agents further apart along a row than this many columns are searched for one after the other.
constexpr std::int32_t kWidestGap = 64;

// The last row of a search is new to the cache, and the CPU does not foresee it. These say what to ask for.
constexpr std::uint32_t kCellsPerGroup = 64;  // About.
constexpr std::uint32_t kAgentsAhead = 1024;  // More than a row of most crowds.

/// What a search heeds besides places in the ground plane: nothing; heights and layers; or those and storeys.
enum class Spread : std::uint8_t { flat, layered, stacked };

/// The agents that search.
struct QueryLanes {
  Vectors position;
  Floats y, radius, lookahead;

  THRONG_ALWAYS_INLINE void load_from(const AvoidanceAgent* own) {
    const auto motion = load_records<Motion>([&](std::uint32_t lane) { return &own[lane].motion; });
    const auto limits = load_records<MotionLimits>([&](std::uint32_t lane) { return &own[lane].limits; });
    assign(position, {motion.x, motion.z});
    y = limits.y;
    radius = load_records<Intent>([&](std::uint32_t lane) { return &own[lane].intent; }).radius;
    lookahead = throng::lookahead(radius, abs(limits.speed));
  }
};

/// Gathers a column of the agent table for the lanes from that rank on.
template <typename T>
Ints load_by_rank(const CrowdFrame& frame, const Column<T>& column, std::uint32_t first) {
  return load_lanes([&](std::uint32_t lane) {
    return std::bit_cast<std::int32_t>(column.data()[frame.slots[first + lane]]);
  });
}

/// Cells of one level. Where that wraps, they may reach past its edges.
struct alignas(16) CellBox {
  std::int32_t low_row, low_column, high_row, high_column;
};

/// Where each agent of a group lies in one level, and the cells that it has to search there.
struct GroupCells {
  CellBox boxes[kRanksPerGroup];
  std::int32_t rows[kRanksPerGroup], columns[kRanksPerGroup];
  std::int32_t lowest[kRanksPerGroup], highest[kRanksPerGroup];  ///< As in Run.
};

/// Lanes of a group that lie along one row of a level, and so share their candidates.
struct Run {
  std::uint32_t begin, end;
  CellBox box;
  std::int32_t lowest, highest;  ///< The storeys to search, counted from each lane's own.
};

std::int32_t lesser(std::int32_t a, std::int32_t b) { return a < b ? a : b; }
std::int32_t greater(std::int32_t a, std::int32_t b) { return a > b ? a : b; }

struct Stretch {
  Ints low, home, high;
};

/// Working in wrapped cells keeps a group together when its agents are whole periods apart.
Stretch stretch_of(Floats offset, Floats reach, float per_metre, std::int32_t last, Ints shift,
                   std::int32_t mask) {
  const auto cell = [&](Floats at) { return to_ints(clamp(at * per_metre, 0.0F, static_cast<float>(last))); };
  const Ints home = cell(offset);
  const Ints wrapping = ((home + shift) & mask) - home;
  return {cell(offset - reach) + wrapping, home + wrapping, cell(offset + reach) + wrapping};
}

/// Within which all keys with a distance below `limit` lie.
THRONG_ALWAYS_INLINE Floats reach_squared(const QueryLanes& own, const GridLevel& level, float limit) {
  const Floats contact = own.radius + level.max_radius;
  const float share = (limit + 1 - kAtContact) * (1 / (kOutOfRange - kAtContact));
  return contact * contact + own.lookahead * (own.lookahead + contact * 2.0F) * share;
}

/// Those that hold all keys with a distance below `limit`. Returns the end of the runs.
template <Spread kSpread>
THRONG_ALWAYS_INLINE Run* list_runs(const CrowdFrame& frame, const GridLevel& level,
                                    const QueryLanes* queries, std::uint32_t first, std::uint32_t count,
                                    float limit, Run* runs) {
  const GridLayout& grid = *frame.grid;
  GroupCells near;
  for (std::uint32_t start = 0; start < kRanksPerGroup; start += kLanes) {
    const QueryLanes& own = queries[start / kLanes];
    const Floats reach = limit < kOutOfRange ? sqrt(reach_squared(own, level, limit))
                                             : own.radius + own.lookahead + level.max_radius;
    Ints row_shift = 0;
    Ints column_shift = 0;
    if constexpr (kSpread == Spread::stacked) {
      const Floats top = own.y + as_floats(load_by_rank(frame, frame.agents->height, first + start));
      const Ints storey = storey_of(grid, level, own.y);
      row_shift = storey * level.row_shift;
      column_shift = storey * level.column_shift;
      store(near.lowest + start, storey_of(grid, level, own.y - level.max_height) - storey);
      store(near.highest + start, storey_of(grid, level, top) - storey);
    }
    const Stretch rows = stretch_of(own.position.z - grid.origin.z, reach, level.per_row, level.last_row,
                                    row_shift, level.row_mask);
    const Stretch columns = stretch_of(own.position.x - grid.origin.x, reach, level.per_column,
                                       level.last_column, column_shift, level.column_mask);
    store_quads([&](std::uint32_t lane) { return near.boxes + start + lane; },
                {as_floats(rows.low), as_floats(columns.low), as_floats(rows.high), as_floats(columns.high)});
    store(near.rows + start, rows.home);
    store(near.columns + start, columns.home);
  }
  // Most groups are one run, and need no branch for each lane.
  constexpr std::uint32_t kLast = kRanksPerGroup - 1;
  bool is_one_run = kSpread != Spread::stacked && count == kRanksPerGroup;
  for (std::uint32_t start = 0; start < kRanksPerGroup; start += kLanes) {
    const Ints along = load(near.columns + start) - near.columns[0];
    is_one_run &= all((load(near.rows + start) == near.rows[0]) & (along > -1) & (along < kWidestGap + 1));
  }
  if (is_one_run) {
    std::int32_t least[4], most[4];
    std::memcpy(least, &near.boxes[kLast], sizeof least);
    std::memcpy(most, least, sizeof most);
    for (const CellBox& box : std::span(near.boxes, kLast)) {
      std::int32_t each[4];
      std::memcpy(each, &box, sizeof each);
      THRONG_UNROLL(1)  // Compilers then make vector code of it.
      for (int side = 0; side < 4; ++side) {
        least[side] = lesser(least[side], each[side]);
        most[side] = greater(most[side], each[side]);
      }
    }
    *runs = {first, first + count, {least[0], least[1], most[2], most[3]}, 0, 0};
    return runs + 1;
  }
  for (std::uint32_t lane = 0; lane < count;) {
    const std::uint32_t begin = lane;
    CellBox box = near.boxes[lane];
    while (++lane < count && near.rows[lane] == near.rows[begin] &&
           std::abs(near.columns[lane] - near.columns[lane - 1]) <= kWidestGap) {
      const CellBox& next = near.boxes[lane];
      box = {lesser(box.low_row, next.low_row), lesser(box.low_column, next.low_column),
             greater(box.high_row, next.high_row), greater(box.high_column, next.high_column)};
    }
    Run& run = *runs++ = {first + begin, first + lane, box, 0, 0};
    for (std::uint32_t each = begin; kSpread == Spread::stacked && each < lane; ++each) {
      run.lowest = lesser(run.lowest, near.lowest[each]);
      run.highest = greater(run.highest, near.highest[each]);
    }
  }
  return runs;
}

/// The run's cells in another storey, counted from its own.
CellBox box_in(const Run& run, const GridLevel& level, std::int32_t storey) {
  const auto shift = [storey](std::int32_t each, std::int32_t mask) {
    return static_cast<std::int32_t>(std::int64_t{storey} * each & mask);
  };
  const std::int32_t rows = shift(level.row_shift, level.row_mask);
  const std::int32_t columns = shift(level.column_shift, level.column_mask);
  const CellBox& box = run.box;
  return {box.low_row + rows, box.low_column + columns, box.high_row + rows, box.high_column + columns};
}

/// Calls visit(begin, end) for the ranks in some of the run's cells. Returns whether it had to sample one.
template <typename Visit>
THRONG_ALWAYS_INLINE bool for_each_span(const CrowdFrame& frame, const Run& run, const CellBox& box,
                                        const GridLevel& level, const Visit& visit) {
  const auto [first_row, first_column, last_row, last_column] = box;
  const std::int32_t rows = lesser(last_row - first_row + 1, level.rows);
  const std::int32_t columns = lesser(last_column - first_column + 1, level.columns);

  bool sampled = false;
  for (std::int32_t row = first_row; row < first_row + rows; ++row) {
    const std::uint32_t* starts =
        frame.cell_starts + level.first_cell + (row & level.row_mask) * level.columns;
    std::int32_t column = first_column & level.column_mask;
    if (row == first_row + rows - 1) prefetch_all(starts + column + 2 * kCellsPerGroup, kCellsPerGroup);
    for (std::int32_t left = columns; left > 0;) {
      std::int32_t width = lesser(left, level.columns - column);
      if (starts[column + width] - starts[column] > kMaxCellCandidates) width = 1;
      std::uint32_t begin = starts[column];
      std::uint32_t end = starts[column + width];
      if (end - begin > kMaxCellCandidates) {
        begin += run.begin % (end - begin - kMaxCellCandidates + 1);
        end = begin + kMaxCellCandidates;
        sampled = true;
      }
      visit(begin, end);
      left -= width;
      column = column + width < level.columns ? column + width : 0;
    }
  }
  return sampled;
}

/// Of two agents' layer_bits.
Mask avoided(Ints by, Ints other) { return ((by >> 16) & other & 0xFFFF) > 0; }

/// Candidates that some lane may want.
struct Pending {
  alignas(32) float distances_squared[kMaxPending * kLanes];
  std::int32_t ranks[kMaxPending];
};

template <Spread kSpread>
class Search {
  static constexpr bool kLayered = kSpread != Spread::flat;

 public:
  THRONG_ALWAYS_INLINE Search(const CrowdFrame& frame, const QueryLanes& own, std::uint32_t first_rank,
                              float limit, Pending& pending)
      : pending_(pending), limit_(limit), frame_(frame), own_(own) {
    rank_ = lane_numbers() + static_cast<int>(first_rank);
    if constexpr (kLayered) {
      top_ = own_.y + as_floats(load_by_rank(frame, frame.agents->height, first_rank));
      layer_bits_ = load_by_rank(frame, frame.agents->layer_bits, first_rank);
    }
    for (Ints& key : best_) key = kNoKey;
  }

  /// Returns whether it had to sample a cell.
  THRONG_ALWAYS_INLINE bool scan(const Run& run, const GridLevel& level) {
    const Floats contact = own_.radius + level.max_radius;
    const Mask in_run = (rank_ > static_cast<int>(run.begin) - 1) & (rank_ < static_cast<int>(run.end));
    scale_ = keep(in_run,
                  (kOutOfRange - kAtContact) / (own_.lookahead * (own_.lookahead + contact * 2.0F) + kTiny));
    bias_ = select(in_run, kAtContact - contact * contact * scale_, kOutOfRange);
    reach_squared_ = keep(in_run, reach_squared(own_, level, limit_));

    const auto visit = [&](std::uint32_t begin, std::uint32_t end)
                           THRONG_INLINE_LAMBDA { gather(level, begin, end); };
    bool sampled = kSpread != Spread::stacked && for_each_span(frame_, run, run.box, level, visit);
    for (std::int32_t storey = run.lowest; kSpread == Spread::stacked && storey <= run.highest; ++storey) {
      storey_ = storey_of(*frame_.grid, level, own_.y) + storey;
      sampled |= for_each_span(frame_, run, box_in(run, level, storey), level, visit);
    }
    rank_pending();
    return sampled;
  }

  THRONG_ALWAYS_INLINE void write(NeighborRows& out) {
    Ints count = 0;
    THRONG_UNROLL(8)
    for (std::uint32_t row = 0; row < kMaxNeighbors; ++row) {
      const Mask found = best_[row] < kNoKey;
      Ints entry = best_[row] & Neighbors::kRankMask;
      if (kLayered && frame_.grid->layers_differ) {
        std::uint32_t ranks[kLanes];
        store(ranks, select(found, entry, rank_));
        const Ints others = load_lanes(
            [&](std::uint32_t lane) { return frame_.agents->layer_bits.data()[frame_.slots[ranks[lane]]]; });
        entry = select(avoided(others, layer_bits_), entry, entry | Neighbors::kOneSided);
      }
      store(out.rows[row], select(found, entry, rank_ | Neighbors::kAbsent));
      count = select(found, static_cast<int>(row + 1), count);
    }
    store(out.rows[kMaxNeighbors], count);
    store(out.rows[kMaxNeighbors + 1], Ints(0));
  }

  /// After write().
  THRONG_ALWAYS_INLINE bool is_short() const {
    return any((rank_ < static_cast<int>(frame_.count)) &
               !((best_[kMaxNeighbors - 1] >> kRankBits) < static_cast<int>(limit_)));
  }

 private:
  // Distances are gathered first and ranked afterwards: two short loops keep more in flight than one long
  // one, and a candidate that is in nobody's range never reaches the chain.
  THRONG_ALWAYS_INLINE void gather(const GridLevel& level, std::uint32_t begin, std::uint32_t end) {
    if (pending_count_ + (end - begin) > kMaxPending) rank_pending();
    const AvoidanceAgent* avoidance_agents = frame_.avoidance_agents;
    const Vectors position = {own_.position.x, own_.position.z};
    const Floats reach_squared = reach_squared_;
    std::size_t count = pending_count_;
    for (std::size_t candidate = begin; candidate < end; ++candidate) {
      const auto& motion = avoidance_agents[candidate].motion;
      const Vectors offset = Vectors{motion.x, motion.z} - position;
      Floats squared = dot(offset, offset);
      if constexpr (kLayered) {
        const Slot slot = frame_.slots[candidate];
        const float y = avoidance_agents[candidate].limits.y;
        Mask ignored =
            (own_.y >= y + frame_.agents->height.data()[slot]) | (top_ <= y) |
            !avoided(layer_bits_, static_cast<std::int32_t>(frame_.agents->layer_bits.data()[slot]));
        // Storeys share cells, and nobody must be found twice.
        if constexpr (kSpread == Spread::stacked)
          ignored = ignored | !(storey_of(*frame_.grid, level, y) == storey_);
        squared = select(ignored, 1 / kTiny, squared);
      }
      store(pending_.distances_squared + count * kLanes, squared);
      pending_.ranks[count] = static_cast<std::int32_t>(candidate);
      count += any(squared < reach_squared) ? 1 : 0;
    }
    pending_count_ = static_cast<std::uint32_t>(count);
  }

  THRONG_ALWAYS_INLINE void rank_pending() {
    for (std::size_t index = 0; index < pending_count_; ++index) {
      const Ints candidate = pending_.ranks[index];
      const Floats distance = load(pending_.distances_squared + index * kLanes) * scale_ + bias_;
      const Ints key = to_ints(min(max(distance, keep(rank_ == candidate, kOutOfRange)), kOutOfRange))
                           << kRankBits |
                       candidate;
      if (kLanes == 1 && !any(key < best_[kMaxNeighbors - 1])) continue;
      THRONG_UNROLL(8)
      for (std::uint32_t row = kMaxNeighbors - 1; row > 0; --row)
        best_[row] = min(best_[row], max(best_[row - 1], key));
      best_[0] = min(best_[0], key);
    }
    pending_count_ = 0;
  }

  Pending& pending_;
  std::uint32_t pending_count_ = 0;
  float limit_;
  const CrowdFrame& frame_;
  const QueryLanes& own_;
  Floats top_, scale_, bias_, reach_squared_;
  Ints rank_, layer_bits_;
  Ints storey_;  ///< That each lane is searching.
  Ints best_[kMaxNeighbors];
};

/// A group's runs in every level.
struct GroupRuns {
  QueryLanes queries[kRanksPerGroup / kLanes];
  Run runs[GridLayout::kMaxLevels][kRanksPerGroup];
  const Run* ends[GridLayout::kMaxLevels];
};

/// The bits of their states that all of these ranks have.
std::int32_t common_state(const CrowdFrame& frame, std::uint32_t begin, std::uint32_t end) {
  std::int32_t common = -1;
  for (std::uint32_t rank = begin; rank < end; ++rank)
    common &= std::bit_cast<std::int32_t>(frame.avoidance_agents[rank].intent.state);
  return common;
}

bool all_asleep_within(const CrowdFrame& frame, const GroupRuns& reach) {
  std::int32_t common = kAsleepBit;
  for (std::uint32_t level = 0; level < frame.grid->level_count; ++level) {
    for (const Run* run = reach.runs[level]; run < reach.ends[level]; ++run) {
      const GridLevel& cells = frame.grid->levels[level];
      for (std::int32_t storey = run->lowest; storey <= run->highest; ++storey) {
        for_each_span(
            frame, *run, box_in(*run, cells, storey), cells,
            [&](std::uint32_t begin, std::uint32_t end) { common &= common_state(frame, begin, end); });
      }
    }
  }
  return common != 0;
}

/// Whether all that were found are so near in height that none needs to be ignored.
bool all_are_level(const CrowdFrame& frame, const NeighborRows& found, Floats y) {
  Floats rise = 0.0F;
  for (std::uint32_t row = 0; row < kMaxNeighbors && any(load(found.rows[row]) < Neighbors::kAbsent); ++row) {
    const auto other = load_records<MotionLimits>([&](std::uint32_t lane) {
      return &frame.avoidance_agents[found.rows[row][lane] & Neighbors::kRankMask].limits;
    });
    rise = max(rise, abs(other.y - y));
  }
  return !any(rise > frame.grid->least_height * 0.99F);
}

/// Guesses from a group's width how far off its neighbours are, as the distance in a key.
class LikelyLimit {
 public:
  explicit LikelyLimit(const GridLevel& level) {
    const float contact_squared = 4 * level.max_radius * level.max_radius;
    const float per_area =
        (kOutOfRange - kAtContact) / (level.row_height * level.row_height - contact_squared);
    per_metre_ = kExpectedInReach / (kPi * kRanksPerGroup) / level.per_row * per_area;
    least_ = per_metre_ * 0.5F / level.per_column - contact_squared * per_area + kAtContact;
  }

  float operator()(const AvoidanceAgent* group) const {
    const float limit =
        least_ + per_metre_ * std::abs(group[kRanksPerGroup - 1].motion.x - group[0].motion.x);
    if (!(limit < kOutOfRange * kLeastSaving)) return kOutOfRange;
    return limit > kAtContact ? static_cast<float>(static_cast<std::int32_t>(limit)) : kAtContact;
  }

 private:
  float least_, per_metre_;
};

struct GroupOutcome {
  bool sampled = false;
  bool is_right = true;
  bool is_short = false;  ///< Whether a lane may have nearer neighbours beyond the limit.
};

template <Spread kSpread>
THRONG_ALWAYS_INLINE GroupOutcome search_group(const CrowdFrame& frame, std::uint32_t group,
                                               const GroupRuns& reach, float limit) {
  Pending pending;
  const std::uint32_t first = group * kRanksPerGroup;
  GroupOutcome outcome;
  for (std::uint32_t lane = 0; lane < kRanksPerGroup; lane += kLanes) {
    const QueryLanes& own = reach.queries[lane / kLanes];
    Search<kSpread> search(frame, own, first + lane, limit, pending);
    for (std::uint32_t level = 0; level < frame.grid->level_count; ++level) {
      for (const Run* run = reach.runs[level]; run < reach.ends[level]; ++run) {
        if (run->end <= first + lane || run->begin >= first + lane + kLanes) continue;
        outcome.sampled |= search.scan(*run, frame.grid->levels[level]);
      }
    }
    NeighborRows found;
    search.write(found);
    outcome.is_short |= limit < kOutOfRange && search.is_short();
    found.store_to([&](std::uint32_t each) { return frame.neighbors + first + lane + each; },
                   kMaxNeighbors + 1);
    if (kSpread == Spread::flat && frame.grid->heights_differ)
      outcome.is_right &= all_are_level(frame, found, own.y);
  }
  return outcome;
}

/// A flat search is right on a hillside too, and checking that afterwards costs less than heeding heights. It
/// stops at the first group for which it was wrong. Returns where it stopped.
template <Spread kSpread>
std::uint32_t search_groups(const CrowdFrame& frame, GroupRange groups, SearchTally& tally) {
  const LikelyLimit likely_limit(frame.grid->levels[0]);
  float again_within = 0;
  for (std::uint32_t group = groups.begin; group < groups.end;) {
    const std::uint32_t first = group * kRanksPerGroup;
    const std::uint32_t count = first + kRanksPerGroup < frame.count ? kRanksPerGroup : frame.count - first;
    prefetch_all(frame.avoidance_agents + first + kAgentsAhead, kRanksPerGroup);
    const std::int32_t state = common_state(frame, first, first + count);
    if ((state & (kMayCoastBit | kAsleepBit)) == kMayCoastBit) {
      frame.avoidance_levels[group++] = AvoidanceLevel::coasting;
      tally.coasting += count;
      continue;
    }
    const bool is_in_full = (state & kAsleepBit) != 0 || count < kRanksPerGroup;
    const float limit = again_within > 0 ? again_within
                        : is_in_full     ? kOutOfRange
                                         : likely_limit(frame.avoidance_agents + first);
    GroupRuns reach;
    for (std::uint32_t lane = 0; lane < kRanksPerGroup; lane += kLanes)
      reach.queries[lane / kLanes].load_from(frame.avoidance_agents + first + lane);
    for (std::uint32_t level = 0; level < frame.grid->level_count; ++level)
      reach.ends[level] = list_runs<kSpread>(frame, frame.grid->levels[level], reach.queries, first, count,
                                             limit, reach.runs[level]);
    if ((state & kAsleepBit) != 0 && all_asleep_within(frame, reach)) {
      frame.avoidance_levels[group++] = AvoidanceLevel::asleep;
      tally.asleep += count;
      continue;
    }
    frame.avoidance_levels[group] = AvoidanceLevel::full;
    const GroupOutcome outcome = search_group<kSpread>(frame, group, reach, limit);
    again_within = !outcome.is_short ? 0 : 3 * limit < kOutOfRange * kLeastSaving ? 3 * limit : kOutOfRange;
    if (outcome.is_short) continue;
    if (!outcome.is_right) return group;
    if (outcome.sampled) tally.sampled += count;
    ++group;
  }
  return groups.end;
}

}  // namespace

SearchTally find_neighbors(const CrowdFrame& frame, GroupRange groups) {
  SearchTally tally{};
  if (frame.grid->stacked) {
    search_groups<Spread::stacked>(frame, groups, tally);
  } else {
    if (!frame.grid->layers_differ) groups.begin = search_groups<Spread::flat>(frame, groups, tally);
    search_groups<Spread::layered>(frame, groups, tally);
  }
  return tally;
}

}  // namespace throng::THRONG_LANES
