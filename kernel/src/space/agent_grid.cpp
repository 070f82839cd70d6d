#include "space/agent_grid.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/prefetch.hpp"
#include "core/navigator.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kCellsPerAgent = 6;
constexpr std::uint32_t kSpareCells = 16;
/// In radii. A walker's lookahead then spans three rows, and its contacts two.
constexpr float kCellWidth = 8.5F;
/// A band has about this many agents at least.
constexpr std::uint32_t kAgentsPerBand = 6144;
constexpr std::uint32_t kBandsPerWorker = 3;
constexpr std::uint32_t kBlocksAhead = 4;
constexpr std::uint32_t kPlaceMask = (1 << kPlaceBits) - 1;
static_assert(kBlockSize == 1 << kPlaceBits && kMaxAgents * (kCellsPerAgent + 1) < 1U << (31 - kPlaceBits));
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
    if (level.columns > level.rows) {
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
    : census(core),
      core_(core),
      blocks_(core.arena.scratch<Block>(core.agents.capacity / kBlockSize + 1)),
      busy_blocks_(core.arena.scratch<std::uint32_t>(blocks_.size())),
      entries_(core.arena.scratch<GridEntry>(core.agents.capacity)),
      cell_starts_(core.arena.scratch<std::uint32_t>(cell_budget(core.agents.capacity) +
                                                     GridLayout::kMaxLevels * kSpareCells + 4)),
      slots_(core.arena.scratch<Slot>(core.agents.capacity)),
      ranks_(core.arena.scratch<std::uint32_t>(core.agents.capacity + kRanksAhead)),
      entry_points_(core.arena.scratch<std::int32_t>(core.agents.capacity)),
      points_(core.arena.scratch<std::int32_t>(core.agents.capacity + kMaxLanes)) {}

void AgentGrid::survey(const Selection& who) {
  census.update(who.block());
  Block& block = blocks_[who.block()];
  block.who = who;
  if (!who.empty()) block.bounds = THRONG_KERNEL(who.fitted(core_.isa), measure_bounds)(core_.agents, who);
}

void AgentGrid::lay_out(const AgentBounds& bounds, std::uint32_t agents) {
  const float height = bounds.high.y - bounds.low.y;
  layout_.origin = bounds.low;
  layout_.heights_differ = height >= layout_.least_height;
  // Storeys would only cut up a hillside, and a cell has room for two floors.
  layout_.stacked = height >= 2 * layout_.least_height && core_.navigator->has_many_floors();
  layout_.cell_count = 0;
  // No search spans half of a point's range, and floats tell all points apart.
  const float largest = layout_.level_count > 0 ? layout_.levels[layout_.level_count - 1].max_radius : 1;
  const float extent = std::max(bounds.high.x - bounds.low.x, bounds.high.z - bounds.low.z);
  layout_.points_per_metre = 1 / std::max(largest * (kLongestLookahead + 2) * 0x1p-14F, extent * 0x1p-22F);
  for (GridLevel& level : std::span(layout_.levels, layout_.level_count)) {
    level.per_cell = 1 / (kCellWidth * level.max_radius);
    level.last_row = static_cast<std::int32_t>((bounds.high.z - bounds.low.z) * level.per_cell);
    level.last_column = static_cast<std::int32_t>((bounds.high.x - bounds.low.x) * level.per_cell);
    level.rows = level.last_row + 1;
    level.columns = level.last_column + 1;
    level.row_mask = level.column_mask = -1;
    level.per_storey = 0;
    level.last_storey = level.row_shift = level.column_shift = 0;
    const std::uint32_t budget = cell_budget(std::min(level.agents, agents));
    if (layout_.stacked) {
      add_storeys(level, height, budget);
    } else {
      fold_to_budget(level, budget);
    }
    level.first_cell = layout_.cell_count;
    layout_.cell_count += level.rows * level.columns;
  }
}

// The ranks are the same for any number of bands.
void AgentGrid::choose_bands(std::uint32_t agents) {
  const auto cells = static_cast<std::uint32_t>(layout_.cell_count);
  const std::uint32_t workers = core_.jobs.workers();
  const std::uint32_t for_workers =
      workers > 1 ? std::min(workers * kBandsPerWorker, agents / kAgentsPerBand) : 0;
  const std::uint32_t wanted = std::clamp(for_workers, 1U, kMaxBands);
  band_shift_ = std::bit_width(cells / wanted);
  band_count_ = (cells >> band_shift_) + 1;
}

void AgentGrid::sort_block(Block& block) {
  GridEntry* sorted = &entries_[block.who.base];
  std::int32_t* sorted_points = &entry_points_[block.who.base];
  GridEntry listed[kBlockSize];
  std::int32_t points[kBlockSize];
  const std::uint32_t count = THRONG_KERNEL(block.who.fitted(core_.isa), find_cells)(
      core_.agents, block.who, layout_, band_count_ > 1 ? listed : sorted,
      band_count_ > 1 ? points : sorted_points);
  std::fill_n(block.band_starts, band_count_, 0);
  block.band_starts[band_count_] = count;
  if (band_count_ == 1) return;
  const std::uint32_t shift = band_shift_ + kPlaceBits;
  std::uint32_t ends[kMaxBands] = {};
  for (const GridEntry entry : std::span(listed, count)) ++ends[entry >> shift];
  std::uint32_t start = 0;
  for (std::uint32_t band = 0; band < band_count_; ++band) {
    block.band_starts[band] = start;
    start += std::exchange(ends[band], start);
  }
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t at = ends[listed[index] >> shift]++;
    sorted[at] = listed[index];
    sorted_points[at] = points[index];
  }
  // Other workers have had these.
  prefetch_all(entries_.data() + block.who.next_base, kBlockSize);
}

void AgentGrid::sort_band(std::uint32_t band) {
  const std::uint32_t first_cell = band << band_shift_;
  const std::span<std::uint32_t> cells =
      cell_starts_.subspan(first_cell, std::min(1U << band_shift_, layout_.cell_count + 1 - first_cell));
  std::uint32_t* starts = cell_starts_.data();
  const auto part_of = [&](std::uint32_t index) {
    const Block& block = blocks_[busy_blocks_[index]];
    return std::span(&entries_[block.who.base] + block.band_starts[band],
                     &entries_[block.who.base] + block.band_starts[band + 1]);
  };
  const auto points_of = [&](std::span<GridEntry> part) {
    return entry_points_.data() + (part.data() - entries_.data());
  };
  std::ranges::fill(cells, 0);
  std::uint32_t end = 0;
  for (std::uint32_t index = 0; index < busy_count_; ++index) {
    const std::span<GridEntry> later = part_of(std::min(index + kBlocksAhead, busy_count_ - 1));
    prefetch_all(later.data(), later.size() + 1);
    prefetch_all(points_of(later), later.size() + 1);
    end += blocks_[busy_blocks_[index]].band_starts[band];
    THRONG_UNROLL(4)
    for (const GridEntry entry : part_of(index)) ++starts[entry >> kPlaceBits];
  }
  const std::uint32_t first_rank = end;
  THRONG_UNROLL(8)
  for (std::uint32_t& start : cells) start = end += start;
  // They are written in no order, and a line that is missed then holds up all later writes.
  std::fill(slots_.begin() + first_rank, slots_.begin() + end, 0);
  std::fill(points_.begin() + first_rank, points_.begin() + end, 0);
  for (std::uint32_t index = busy_count_; index-- > 0;) {
    const std::span<GridEntry> part = part_of(index);
    THRONG_UNROLL(4)
    for (std::size_t at = part.size(); at-- > 0;)
      part[at] = --starts[part[at] >> kPlaceBits] << kPlaceBits | (part[at] & kPlaceMask);
  }
  // In a loop of its own, where the ranks are known ahead.
  Slot* slots = slots_.data();
  std::int32_t* points = points_.data();
  for (std::uint32_t index = 0; index < busy_count_; ++index) {
    const Slot base = busy_blocks_[index] * kBlockSize;
    const std::span<GridEntry> part = part_of(index);
    const std::int32_t* point = points_of(part);
    THRONG_UNROLL(4)
    for (const GridEntry entry : part) {
      slots[entry >> kPlaceBits] = base + (entry & kPlaceMask);
      points[entry >> kPlaceBits] = *point++;
    }
  }
}

void AgentGrid::sort() {
  census.fill_in(layout_);
  AgentBounds bounds{};
  std::uint32_t agents = 0;
  busy_count_ = 0;
  for (const Block& block : blocks_.first(core_.agents.block_count())) {
    if (block.who.empty()) continue;
    if (busy_count_ == 0) bounds = block.bounds;
    busy_blocks_[busy_count_++] = block.who.block();
    agents += block.who.mask.count();
    const auto& [low, high] = block.bounds;
    bounds.low = {std::min(bounds.low.x, low.x), std::min(bounds.low.y, low.y),
                  std::min(bounds.low.z, low.z)};
    bounds.high = {std::max(bounds.high.x, high.x), std::max(bounds.high.y, high.y),
                   std::max(bounds.high.z, high.z)};
  }
  for (std::uint32_t index = 1; index < busy_count_; ++index) {
    Selection& before = blocks_[busy_blocks_[index - 1]].who;
    before.next_base = blocks_[busy_blocks_[index]].who.base;
    before.next_groups = blocks_[busy_blocks_[index]].who.groups;
  }
  lay_out(bounds, agents);
  choose_bands(agents);
  core_.jobs.for_each("cells", busy_count_,
                      [&](std::uint32_t index, std::uint32_t) { sort_block(blocks_[busy_blocks_[index]]); });
  core_.jobs.for_each("sort", band_count_, [&](std::uint32_t band, std::uint32_t) { sort_band(band); });
  count_ = cell_starts_[layout_.cell_count];
}

void AgentGrid::publish_ranks(std::uint32_t index) {
  const Block& block = blocks_[index];
  std::uint32_t* ranks = &ranks_[block.who.base];
  const std::uint32_t count = block.band_starts[band_count_];
  for (const std::uint32_t group : SetBits(count < kBlockSize ? block.who.groups : 0))
    std::fill_n(ranks + std::size_t{group} * kSlotsPerGroup, kSlotsPerGroup, core_.agents.capacity + index);
  THRONG_UNROLL(4)
  for (const GridEntry entry : entries_.subspan(block.who.base, count))
    ranks[entry & kPlaceMask] = entry >> kPlaceBits;
  prefetch_all(entries_.data() + block.who.next_base, count);
}

}  // namespace throng
