// The sizes of all agents in sum, from which the grid gets its levels. It is kept by block, so that a spawn
// costs a look at one block.
#pragma once

#include <cstdint>
#include <span>

#include "core/core.hpp"
#include "space/grid_layout.hpp"

namespace throng {

class Census {
 public:
  explicit Census(Core& core);

  /// Call when the agent has been added, removed or given another body.
  void body_changed(Slot slot) { is_stale_ = blocks_[slot / kBlockSize].is_stale = true; }
  void all_changed();

  /// From the task that has the block.
  void update(std::uint32_t block);
  bool has_host_moved_agents(std::uint32_t block) const { return blocks_[block].has_host_moved; }
  /// Once all blocks are up to date. It leaves the layout alone if no body has changed.
  void fill_in(GridLayout& layout);

 private:
  struct Level {
    float max_radius, max_height;
    std::uint32_t agents;
  };
  struct Tally {
    bool is_stale = false, has_host_moved = false;
    float least_radius = kMaxCoordinate, least_height = kMaxCoordinate;
    std::uint32_t common_layer_bits = ~0U;
    std::uint32_t walkers = 0;
    double walker_radii = 0, walker_heights = 0;
    Level levels[GridLayout::kMaxLevels] = {};

    void add(const Tally& other);
  };

  void count(std::uint32_t block);
  Tally total() const;

  Core& core_;
  std::span<Tally> blocks_;
  float radius_limits_[GridLayout::kMaxLevels] = {};  ///< By which the blocks were counted.
  bool is_stale_ = true;
};

}  // namespace throng
