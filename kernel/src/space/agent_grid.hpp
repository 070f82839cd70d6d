// A hierarchical spatial hash (Ericson, "Real-time collision detection", 2005, chapter 7), rebuilt each step
// by a counting sort, so that agents who are near each other are near each other in memory. Our hash function
// only wraps rows and columns round. That keeps the cells of a row side by side, so a search reads each row
// as one span.
#pragma once

#include <cstdint>
#include <span>

#include "base/prefetch.hpp"
#include "space/census.hpp"

namespace throng {

/// AgentGrid::ranks may be read this far past the last slot.
inline constexpr std::uint32_t kRanksAhead = kBlockSize;

struct AgentBounds {
  Vec3 low, high;
};

/// A cell or a rank, above an agent's place in its block.
using GridEntry = std::uint32_t;
inline constexpr int kPlaceBits = 8;

/// An agent's place in cell order is its rank. Within a cell, ranks follow slots.
///
/// The sort has two digits, so that no task reads more than its share. Each block sorts its agents by band,
/// which is a run of cells. Each band then sorts its part of every block.
class AgentGrid {
 public:
  explicit AgentGrid(Core& core);

  /// A step calls these three in turn. The first and the last are for the task that has the block.
  void survey(const Selection& who);
  void sort();
  void publish_ranks(std::uint32_t block);

  const GridLayout& layout() const { return layout_; }
  /// As given to survey(). All of them are in the grid, but for those on a link.
  const Selection& selection(std::uint32_t block) const { return blocks_[block].who; }
  void prefetch_after(std::uint32_t block) const { prefetch_all(blocks_.data() + block + 1, 1); }
  std::uint32_t count() const { return count_; }
  /// The first rank in each cell, and one more entry for the end. Three more may be read.
  const std::uint32_t* cell_starts() const { return cell_starts_.data(); }
  /// By rank.
  std::span<const Slot> slots() const { return slots_; }
  /// By rank, and kMaxLanes more. See point_of.
  const std::int32_t* points() const { return points_.data(); }
  /// By slot, for the groups of each selection. Those of a block who are not in the grid share a spare rank.
  std::span<const std::uint32_t> ranks() const { return ranks_; }
  /// The size of an array by rank, with the spare ones.
  std::uint32_t rank_capacity() const {
    return round_up(core_.agents.capacity + static_cast<std::uint32_t>(blocks_.size()), kMaxLanes);
  }
  /// For any slot.
  bool holds(Slot slot) const { return ranks_[slot] < count() && slots_[ranks_[slot]] == slot; }

  Census census;

 private:
  static constexpr std::uint32_t kMaxBands = 64;

  struct alignas(64) Block {
    Selection who;
    AgentBounds bounds;
    std::uint16_t band_starts[kMaxBands + 1];  ///< Among its entries.
  };

  void lay_out(const AgentBounds& bounds, std::uint32_t agents);
  void choose_bands(std::uint32_t agents);
  void sort_block(Block& block);
  void sort_band(std::uint32_t band);

  Core& core_;
  GridLayout layout_{};
  std::uint32_t count_ = 0;
  std::uint32_t band_count_ = 0, band_shift_ = 0;
  std::span<Block> blocks_;
  std::span<std::uint32_t> busy_blocks_;  ///< Those with a selection that is not empty.
  std::uint32_t busy_count_ = 0;
  std::span<GridEntry> entries_;
  std::span<std::uint32_t> cell_starts_, slots_, ranks_;
  std::span<std::int32_t> entry_points_, points_;  ///< The first has one for each of entries_.
};

THRONG_DECLARE_AVX512_KERNEL(AgentBounds measure_bounds(const AgentTable& agents, const Selection& who));
/// Lists those who belong in the grid, with their cells and points. Returns how many.
THRONG_DECLARE_AVX512_KERNEL(std::uint32_t find_cells(const AgentTable& agents, const Selection& who,
                                                      const GridLayout& layout, GridEntry* entries,
                                                      std::int32_t* points));

}  // namespace throng
