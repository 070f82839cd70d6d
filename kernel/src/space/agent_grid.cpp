#include "space/agent_grid.hpp"

#include <algorithm>
#include <bit>

#include "base/prefetch.hpp"
#include "core/navigator.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kCellsPerAgent = 6;
constexpr std::uint32_t kSpareCells = 16;
constexpr float kRadiusRatioPerLevel = 3;
/// Narrow columns trim the ends of a row's range at no cost in look-ups.
constexpr float kColumnsPerRowHeight = 2;
constexpr std::uint32_t kAgentsPerBand = 2048;
constexpr std::uint32_t kMembersAhead = 24;
/// Bounds the search of a tall agent among short ones.
constexpr float kMaxStoreys = 4096;

std::uint32_t cell_budget(std::uint32_t agents) { return agents * kCellsPerAgent + kSpareCells; }

/// Halves a side of the grid, which from then on wraps.
void fold(std::int32_t& cells, std::int32_t& mask) {
  cells = static_cast<std::int32_t>(std::bit_floor(static_cast<std::uint32_t>(cells - 1)));
  mask = cells - 1;
}

std::int32_t power_of_two_for(std::int64_t cells) {
  return static_cast<std::int32_t>(
      std::bit_ceil(static_cast<std::uint64_t>(std::min<std::int64_t>(cells, 1 << 30))));
}

void fold_to_budget(GridLevel& level, std::uint32_t budget) {
  while (std::int64_t{level.rows} * level.columns > budget) {
    if (level.columns > level.rows * kColumnsPerRowHeight) {
      fold(level.columns, level.column_mask);
    } else {
      fold(level.rows, level.row_mask);
    }
  }
}

/// A storey is as high as the tallest agent, so it holds one floor and a search spans three.
void add_storeys(GridLevel& level, float height, std::uint32_t budget) {
  level.per_storey = std::min(1 / level.max_height, kMaxStoreys / height);
  level.last_storey = static_cast<std::int32_t>(height * level.per_storey);
  level.row_shift = level.rows;
  const std::int64_t all_rows = std::int64_t{level.rows} * (level.last_storey + 1);
  level.rows = power_of_two_for(all_rows);
  level.columns = power_of_two_for(level.columns);
  level.row_mask = level.rows - 1;
  level.column_mask = level.columns - 1;
  fold_to_budget(level, budget);
  if (level.rows >= all_rows) return;
  // With no room side by side, shifts by these two irrational shares scatter the storeys evenly.
  level.row_shift = static_cast<std::int32_t>(0.7548777F * level.rows) | 1;
  level.column_shift = static_cast<std::int32_t>(0.5698403F * level.columns) | 1;
}

}  // namespace

AgentGrid::AgentGrid(Core& core)
    : core_(core),
      ranges_(core.arena.scratch<SlotRange>(core.agents.capacity / kBlockSize + 1)),
      block_bounds_(core.arena.scratch<AgentBounds>(core.agents.capacity / kBlockSize + 1)),
      cells_(core.arena.scratch<std::uint32_t>(core.agents.capacity)),
      cell_starts_(core.arena.scratch<std::uint32_t>(cell_budget(core.agents.capacity) +
                                                     GridLayout::kMaxLevels * kSpareCells + 1)),
      band_members_(core.arena.scratch<std::uint32_t>(core.agents.capacity + kMaxWorkers)),
      slots_(core.arena.scratch<Slot>(core.agents.capacity)),
      ranks_(core.arena.scratch<std::uint32_t>(core.agents.capacity + kRanksAhead)) {}

void AgentGrid::take_census() {
  const AgentTable& agents = core_.agents;
  float least_radius = kMaxCoordinate;
  std::uint32_t common_bits = ~0U;
  layout_.least_height = kMaxCoordinate;
  double radii = 0, heights = 0, walkers = 0;
  agents.for_each_alive([&](Slot slot) {
    least_radius = std::min(least_radius, agents.radius[slot]);
    layout_.least_height = std::min(layout_.least_height, agents.height[slot]);
    common_bits &= agents.layer_bits[slot];
    if (agents.mover[slot] != Mover::crowd) return;
    radii += agents.radius[slot];
    heights += agents.height[slot];
    ++walkers;
  });
  layout_.mean_radius = static_cast<float>(radii / std::max(walkers, 1.0));
  layout_.mean_height = static_cast<float>(heights / std::max(walkers, 1.0));
  // Unless some layer is one that all are in and all avoid.
  layout_.layers_differ = (common_bits & (common_bits >> 16)) == 0;

  struct Tally {
    float limit, max_radius, max_height, max_lookahead, total_lookahead;
    std::uint32_t agents;
  };
  std::array<Tally, GridLayout::kMaxLevels> tallies{};
  float limit = least_radius;
  for (Tally& tally : tallies) tally.limit = limit *= kRadiusRatioPerLevel;
  tallies.back().limit = kMaxCoordinate;
  agents.for_each_alive([&](Slot slot) {
    Tally* tally = tallies.data();
    while (agents.radius[slot] > tally->limit) ++tally;
    const float ahead = lookahead(agents.radius[slot], agents.speed[slot]);
    tally->max_radius = std::max(tally->max_radius, agents.radius[slot]);
    tally->max_height = std::max(tally->max_height, agents.height[slot]);
    tally->max_lookahead = std::max(tally->max_lookahead, ahead);
    tally->total_lookahead += ahead;
    ++tally->agents;
  });

  layout_.level_count = 0;
  for (const Tally& tally : tallies) {
    if (tally.agents == 0) continue;
    // Most agents then search three rows, and the few fast ones more.
    const float ahead =
        std::min(tally.max_lookahead, 1.1F * tally.total_lookahead / static_cast<float>(tally.agents));
    layout_.levels[layout_.level_count++] = {.radius_limit = tally.limit,
                                             .max_radius = tally.max_radius,
                                             .max_height = tally.max_height,
                                             .agents = tally.agents,
                                             .row_height = ahead + 2 * tally.max_radius};
  }
  census_is_stale_ = false;
}

void AgentGrid::lay_out(const AgentBounds& bounds) {
  const float height = bounds.high.y - bounds.low.y;
  layout_.origin = bounds.low;
  layout_.heights_differ = height >= layout_.least_height;
  // Storeys would only cut up a hillside, and a cell has room for two floors.
  layout_.stacked = height >= 2 * layout_.least_height && core_.navigator->has_many_floors();
  layout_.cell_count = 0;
  for (GridLevel& level : std::span(layout_.levels, layout_.level_count)) {
    level.per_row = 1 / level.row_height;
    level.per_column = kColumnsPerRowHeight / level.row_height;
    level.last_row = static_cast<std::int32_t>((bounds.high.z - bounds.low.z) * level.per_row);
    level.last_column = static_cast<std::int32_t>((bounds.high.x - bounds.low.x) * level.per_column);
    level.rows = level.last_row + 1;
    level.columns = level.last_column + 1;
    level.row_mask = level.column_mask = -1;
    level.per_storey = 0;
    level.last_storey = level.row_shift = level.column_shift = 0;
    const std::uint32_t budget = cell_budget(std::min(level.agents, rank_count_));
    if (layout_.stacked) {
      add_storeys(level, height, budget);
    } else {
      fold_to_budget(level, budget);
    }
    level.first_cell = layout_.cell_count;
    layout_.cell_count += level.rows * level.columns;
  }
}

// A counting sort of one run of cells. Each band reads every agent's cell to find its own agents and
// where they start, so bands need nothing from each other and the result is the same for any number.
void AgentGrid::sort_cells(std::uint32_t band, std::uint32_t band_count) {
  const std::uint64_t all_cells = layout_.cell_count + 1;
  const auto first_cell = static_cast<std::uint32_t>(all_cells * band / band_count);
  const auto cell_count = static_cast<std::uint32_t>(all_cells * (band + 1) / band_count) - first_cell;
  const std::span<const SlotRange> ranges = ranges_.first(core_.agents.block_count());
  const std::uint32_t* cells = cells_.data();

  const auto sort = [&](std::uint32_t first_rank, std::uint32_t count, const auto& member) {
    std::uint32_t* starts = cell_starts_.data();
    std::uint32_t* ranks = ranks_.data();
    Slot* slots = slots_.data();
    std::fill_n(starts + first_cell, cell_count, 0);
    for (std::uint32_t index = 0; index < count; ++index) {
      prefetch_line(starts + cells[member(std::min(index + kMembersAhead, count - 1))]);
      ++starts[cells[member(index)]];
    }
    std::uint32_t end = first_rank;
    THRONG_UNROLL(8)
    for (std::uint32_t& start : cell_starts_.subspan(first_cell, cell_count)) start = end += start;
    for (std::uint32_t index = count; index-- > 0;) {
      prefetch_line(starts + cells[member(index - std::min(index, kMembersAhead))]);
      const Slot slot = member(index);
      ranks[slot] = --starts[cells[slot]];
    }
    // In a loop of its own, where the ranks are known ahead.
    for (std::uint32_t index = 0; index < count; ++index) {
      prefetch_line(slots + ranks[member(std::min(index + kMembersAhead, count - 1))]);
      const Slot slot = member(index);
      slots[ranks[slot]] = slot;
    }
  };
  if (band_count == 1 && rank_count_ == round_up(core_.agents.slot_count(), kMaxLanes))
    return sort(0, rank_count_, [](std::uint32_t index) { return index; });

  std::uint32_t first_rank = 0;
  for (const auto [begin, end] : ranges.first(band > 0 ? ranges.size() : 0)) {
    for (Slot slot = begin; slot < end; ++slot) first_rank += cells[slot] < first_cell ? 1 : 0;
  }
  // The loop writes one past its last member, hence a spare entry for each band.
  std::uint32_t* members = band_members_.data() + first_rank + band;
  std::uint32_t member_count = 0;
  for (const auto [begin, end] : ranges) {
    for (Slot slot = begin; slot < end; ++slot) {
      members[member_count] = slot;
      member_count += cells[slot] - first_cell < cell_count ? 1 : 0;
    }
  }
  sort(first_rank, member_count, [members](std::uint32_t index) { return members[index]; });
}

void AgentGrid::rebuild() {
  const AgentTable& agents = core_.agents;
  if (census_is_stale_) take_census();

  core_.for_each_active_block("bounds", [&](SlotRange slots, std::uint32_t) {
    block_bounds_[slots.begin / kBlockSize] = THRONG_KERNEL(core_.isa, measure_bounds)(agents, slots);
  });
  AgentBounds bounds{};
  rank_count_ = 0;
  for (std::uint32_t block = 0; block < agents.block_count(); ++block) {
    const auto [begin, end] = ranges_[block] = agents.active(block);
    if (begin == end) continue;
    if (rank_count_ == 0) bounds = block_bounds_[block];
    rank_count_ += end - begin;
    const auto& [low, high] = block_bounds_[block];
    bounds.low = {std::min(bounds.low.x, low.x), std::min(bounds.low.y, low.y),
                  std::min(bounds.low.z, low.z)};
    bounds.high = {std::max(bounds.high.x, high.x), std::max(bounds.high.y, high.y),
                   std::max(bounds.high.z, high.z)};
  }
  lay_out(bounds);

  core_.for_each_active_block("cells", [&](SlotRange slots, std::uint32_t) {
    THRONG_KERNEL(core_.isa, find_cells)(agents, slots, layout_, cells_.data());
  });
  const std::uint32_t bands = std::min(core_.jobs.workers(), rank_count_ / kAgentsPerBand + 1);
  core_.jobs.for_each("sort", bands, [&](std::uint32_t band, std::uint32_t) { sort_cells(band, bands); });
}

}  // namespace throng
