// A hierarchical spatial hash (Ericson, "Real-time collision detection", 2005, chapter 7), rebuilt each step
// by a counting sort, so that agents who are near each other are near each other in memory. Our hash function
// only wraps rows and columns round. That keeps the cells of a row side by side, so a search reads each row
// as one span.
#pragma once

#include <cstdint>
#include <span>

#include "core/core.hpp"
#include "simd/dispatch.hpp"

namespace throng {

/// How far beyond contact an agent looks for others: far enough for two at its speed, head-on, to
/// see each other most of a second ahead. Written for floats and for lanes alike.
template <typename Number>
Number lookahead(Number radius, Number speed) {
  using std::max, std::min;
  return min(max(speed * 1.2F, radius * 4.0F), radius * 30.0F);
}

/// AgentGrid::ranks may be read this far past the last slot.
inline constexpr std::uint32_t kRanksAhead = kBlockSize;

struct AgentBounds {
  Vec3 low, high;
};

/// The cells for agents of about one size. Each size has its own, so that one giant does not make
/// everyone search far. Where the agents' bounds need more cells than their number is worth, rows and
/// columns wrap round and distant agents share a cell, so cost never depends on the world's extent.
///
/// Where many floors lie over each other, space is also cut into storeys. They all wrap onto the same rows
/// and columns, each shifted from the one below, so a storey with few agents takes few cells.
struct GridLevel {
  float radius_limit;  ///< It takes radii up to this, and above the previous level's limit.
  float max_radius, max_height;
  std::uint32_t agents;
  float row_height;
  float per_row, per_column;           ///< Rows and columns per metre.
  std::int32_t last_row, last_column;  ///< Before wrapping.
  std::int32_t row_mask, column_mask;  ///< All ones, or a power of two less one where it wraps.
  std::int32_t rows, columns;          ///< After wrapping.
  std::int32_t first_cell;
  float per_storey;  ///< Storeys per metre. This and the rest are zero unless GridLayout::stacked.
  std::int32_t last_storey;
  std::int32_t row_shift, column_shift;  ///< From one storey to the next.
};

struct GridLayout {
  static constexpr std::uint32_t kMaxLevels = 6;
  Vec3 origin;
  std::uint32_t level_count;
  GridLevel levels[kMaxLevels];
  std::int32_t cell_count;  ///< Also the cell of every slot that takes no part.
  float least_height;
  float mean_radius, mean_height;  ///< Of those that the crowd moves; zero if there are none.
  bool heights_differ;             ///< Whether any two agents might ignore each other for their heights.
  bool layers_differ;              ///< Whether any might for their layers.
  bool stacked;                    ///< Whether it has storeys.
};

/// An agent's place in cell order is its rank. Within a cell, ranks follow slots.
class AgentGrid {
 public:
  explicit AgentGrid(Core& core);

  /// Call when agents have been added, removed or resized.
  void bodies_changed() { census_is_stale_ = true; }
  void rebuild();

  const GridLayout& layout() const { return layout_; }
  /// The agents in the grid: all but the dormant and those on a link.
  std::uint32_t count() const { return cell_starts_[layout_.cell_count]; }
  /// The first rank in each cell, and one more entry for the end.
  const std::uint32_t* cell_starts() const { return cell_starts_.data(); }
  /// By rank.
  std::span<const Slot> slots() const { return slots_; }
  /// By slot, for the active part of each block. Those outside the grid have ranks from count() to
  /// rank_count().
  std::span<const std::uint32_t> ranks() const { return ranks_; }
  std::uint32_t rank_count() const { return rank_count_; }
  /// For any slot.
  bool holds(Slot slot) const { return ranks_[slot] < count() && slots_[ranks_[slot]] == slot; }

 private:
  void take_census();
  void lay_out(const AgentBounds& bounds);
  void sort_cells(std::uint32_t band, std::uint32_t band_count);

  Core& core_;
  GridLayout layout_{};
  bool census_is_stale_ = true;
  std::uint32_t rank_count_ = 0;
  std::span<SlotRange> ranges_;  ///< Of each block, its active part.
  std::span<AgentBounds> block_bounds_;
  std::span<std::uint32_t> cells_, cell_starts_, band_members_, slots_, ranks_;
};

THRONG_DECLARE_KERNEL(AgentBounds measure_bounds(const AgentTable& agents, SlotRange slots));
THRONG_DECLARE_KERNEL(void find_cells(const AgentTable& agents, SlotRange slots, const GridLayout& layout,
                                      std::uint32_t* cells));

}  // namespace throng
