// Each agent's nearest neighbours. Eight agents that follow each other in cell order share one list of
// candidates; each candidate is broadcast, and every lane keeps its best in a min/max insertion chain.
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

// A key is 11 bits of distance above 20 bits of rank, so keys are a total order. The distance is the
// square's place between contact and the end of the lookahead, which ranks a giant by its surface.
constexpr int kRankBits = 20;
constexpr float kAtContact = 128;
constexpr float kOutOfRange = 2047;
constexpr std::int32_t kNoKey = static_cast<std::int32_t>(kOutOfRange) << kRankBits;
constexpr std::uint32_t kMaxPending = 2 * kMaxCellCandidates;

/// Ranks that lie in one row of one level, and the box that holds them.
struct Run {
  std::uint32_t begin, end;
  float low_x, high_x, low_z, high_z;
  float reach;
};

float lesser(float a, float b) { return a < b ? a : b; }
float greater(float a, float b) { return a > b ? a : b; }

std::int32_t cell_of(float offset, float per_metre, std::int32_t last) {
  return static_cast<std::int32_t>(lesser(greater(offset * per_metre, 0), static_cast<float>(last)));
}

Run run_from(const CrowdFrame& frame, std::uint32_t begin, std::uint32_t limit) {
  const Walker& first = frame.walkers[begin];
  const GridLevel* level = frame.grid->levels;
  while (first.intent.radius > level->radius_limit) ++level;
  const auto row_of = [&](float z) {
    return static_cast<std::int32_t>((z - frame.grid->origin.z) * level->per_row);
  };
  const std::int32_t row = row_of(first.motion.z);

  Run run{begin,
          begin + 1,
          first.motion.x,
          first.motion.x,
          first.motion.z,
          first.motion.z,
          first.intent.radius + first.limits.lookahead};
  for (; run.end < limit; ++run.end) {
    const Walker& next = frame.walkers[run.end];
    if (row_of(next.motion.z) != row || next.intent.radius > level->radius_limit) break;
    // Where columns wrap, the next in order may be anywhere along the row.
    if (level->column_mask != -1 && std::abs(next.motion.x - first.motion.x) > 8 * level->row_height) break;
    run.low_x = lesser(run.low_x, next.motion.x);
    run.high_x = greater(run.high_x, next.motion.x);
    run.low_z = lesser(run.low_z, next.motion.z);
    run.high_z = greater(run.high_z, next.motion.z);
    run.reach = greater(run.reach, next.intent.radius + next.limits.lookahead);
  }
  return run;
}

template <bool kLayered>
class Search {
 public:
  [[gnu::always_inline]] Search(const CrowdFrame& frame, std::uint32_t first_rank, std::int32_t* pending)
      : pending_(pending), frame_(frame) {
    const Walker* own = frame.walkers + first_rank;
    const Quad motion = load_records([&](std::uint32_t lane) { return &own[lane].motion; });
    position_ = {motion.a, motion.b};
    radius_ = load_records([&](std::uint32_t lane) { return &own[lane].intent; }).a;
    lookahead_ = load_records([&](std::uint32_t lane) { return &own[lane].limits; }).c;
    rank_ = lane_numbers() + static_cast<int>(first_rank);
    if constexpr (kLayered)
      layering_ = load_records([&](std::uint32_t lane) { return frame.layerings + first_rank + lane; });
    for (Ints& key : best_) key = kNoKey;
  }

  /// Returns whether it had to sample a cell.
  [[gnu::always_inline]] bool scan(const Run& run, const GridLevel& level) {
    const Floats contact = radius_ + level.max_radius;
    const Mask in_run = (rank_ > static_cast<int>(run.begin) - 1) & (rank_ < static_cast<int>(run.end));
    scale_ = keep(in_run, (kOutOfRange - kAtContact) / (lookahead_ * (lookahead_ + contact * 2.0F) + kTiny));
    bias_ = select(in_run, kAtContact - contact * contact * scale_, kOutOfRange);

    const Vec2 origin = frame_.grid->origin;
    const float reach = run.reach + level.max_radius;
    const std::int32_t first_row = cell_of(run.low_z - reach - origin.z, level.per_row, level.last_row);
    const std::int32_t last_row = cell_of(run.high_z + reach - origin.z, level.per_row, level.last_row);
    const std::int32_t first_column =
        cell_of(run.low_x - reach - origin.x, level.per_column, level.last_column);
    const std::int32_t last_column =
        cell_of(run.high_x + reach - origin.x, level.per_column, level.last_column);
    const std::int32_t rows = last_row - first_row < level.rows ? last_row - first_row + 1 : level.rows;
    const std::int32_t columns =
        last_column - first_column < level.columns ? last_column - first_column + 1 : level.columns;

    bool sampled = false;
    for (std::int32_t row = first_row; row < first_row + rows; ++row) {
      const std::uint32_t* starts =
          frame_.cell_starts + level.first_cell + (row & level.row_mask) * level.columns;
      std::int32_t column = first_column & level.column_mask;
      for (std::int32_t left = columns; left > 0;) {
        std::int32_t width = left < level.columns - column ? left : level.columns - column;
        if (starts[column + width] - starts[column] > kMaxCellCandidates) width = 1;
        std::uint32_t begin = starts[column];
        std::uint32_t end = starts[column + width];
        if (end - begin > kMaxCellCandidates) {
          begin += run.begin % (end - begin - kMaxCellCandidates + 1);
          end = begin + kMaxCellCandidates;
          sampled = true;
        }
        gather(begin, end);
        left -= width;
        column = column + width < level.columns ? column + width : 0;
      }
    }
    return sampled;
  }

  /// Writes this search's lanes of every row; returns how many rows hold a neighbour.
  [[gnu::always_inline]] std::uint32_t write(NeighborGroup& group, std::uint32_t first_lane) {
    rank_pending();
    std::uint32_t rows = 0;
#pragma GCC unroll 8
    for (std::uint32_t row = 0; row < kMaxNeighbors; ++row) {
      const Mask found = best_[row] < kNoKey;
      Ints entry = best_[row] & NeighborGroup::kRankMask;
      if constexpr (kLayered) {
        std::uint32_t ranks[kLanes];
        store(ranks, select(found, entry, rank_));
        const Floats avoids =
            load_records([&](std::uint32_t lane) { return frame_.layerings + ranks[lane]; }).d;
        entry =
            select((as_ints(avoids) & as_ints(layering_.c)) == 0, entry | NeighborGroup::kOneSided, entry);
      }
      store(group.ranks[row] + first_lane, select(found, entry, rank_ | NeighborGroup::kAbsent));
      rows += any(found) ? 1 : 0;
    }
    return rows;
  }

 private:
  // Keys are gathered first and ranked afterwards: two short loops keep more in flight than one long
  // one, and a candidate that is in nobody's range never reaches the chain.
  [[gnu::always_inline]] void gather(std::uint32_t begin, std::uint32_t end) {
    if (pending_count_ + (end - begin) > kMaxPending) rank_pending();
    const Walker* walkers = frame_.walkers;
    std::uint32_t count = pending_count_;
    Ints candidate_rank = static_cast<int>(begin);
    for (std::uint32_t candidate = begin; candidate < end; ++candidate, candidate_rank = candidate_rank + 1) {
      const auto& motion = walkers[candidate].motion;
      const Vectors offset = Vectors{motion.x, motion.z} - position_;
      Mask ignored = rank_ == candidate_rank;
      if constexpr (kLayered) {
        const Layering& other = frame_.layerings[candidate];
        ignored = ignored | (layering_.a >= other.top) | (layering_.b <= other.bottom) |
                  ((as_ints(layering_.d) & other.layers) == 0);
      }
      const Floats distance =
          min(max(dot(offset, offset) * scale_ + bias_, keep(ignored, kOutOfRange)), kOutOfRange);
      store(pending_ + count * kLanes, (to_ints(distance) << kRankBits) | candidate_rank);
      count += any(distance < kOutOfRange) ? 1 : 0;
    }
    pending_count_ = count;
  }

  [[gnu::always_inline]] void rank_pending() {
    for (std::uint32_t index = 0; index < pending_count_; ++index) {
      Ints key = load(pending_ + index * kLanes);
      if (kLanes == 1 && !any(key < best_[kMaxNeighbors - 1])) continue;
#pragma GCC unroll 8
      for (Ints& best : best_) {
        const Ints worse = max(best, key);
        best = min(best, key);
        key = worse;
      }
    }
    pending_count_ = 0;
  }

  std::int32_t* pending_;
  std::uint32_t pending_count_ = 0;
  const CrowdFrame& frame_;
  Vectors position_;
  Floats radius_, lookahead_, scale_, bias_;
  Ints rank_;
  Quad layering_;
  Ints best_[kMaxNeighbors];
};

template <bool kLayered>
std::uint32_t search_groups(const CrowdFrame& frame, GroupRange groups) {
  alignas(32) std::int32_t pending[kMaxPending * kLanes];
  std::uint32_t sampled_agents = 0;
  for (std::uint32_t group = groups.begin; group < groups.end; ++group) {
    const std::uint32_t first = group * kRanksPerGroup;
    const std::uint32_t limit = first + kRanksPerGroup < frame.count ? first + kRanksPerGroup : frame.count;
    Run runs[kRanksPerGroup];
    std::uint32_t run_count = 0;
    for (std::uint32_t rank = first; rank < limit; rank = runs[run_count++].end)
      runs[run_count] = run_from(frame, rank, limit);

    std::uint32_t rows = 0;
    bool sampled = false;
    for (std::uint32_t lane = 0; lane < kRanksPerGroup; lane += kLanes) {
      Search<kLayered> search(frame, first + lane, pending);
      for (const Run* run = runs; run < runs + run_count; ++run) {
        if (run->end <= first + lane || run->begin >= first + lane + kLanes) continue;
        for (std::uint32_t level = 0; level < frame.grid->level_count; ++level) {
          sampled |= search.scan(*run, frame.grid->levels[level]);
        }
      }
      const std::uint32_t filled = search.write(frame.neighbors[group], lane);
      rows = filled > rows ? filled : rows;
    }
    frame.neighbor_rows[group] = static_cast<std::uint8_t>(rows);
    if (sampled) sampled_agents += limit - first;
  }
  return sampled_agents;
}

}  // namespace

std::uint32_t find_neighbors(const CrowdFrame& frame, GroupRange groups) {
  return frame.grid->layered ? search_groups<true>(frame, groups) : search_groups<false>(frame, groups);
}

}  // namespace throng::THRONG_LANES
