// Distant agents (see Tier::move_every) are in no grid and avoid nobody. At its turn, each strides towards
// its corner by as much as it would have walked meanwhile. If another is there already it takes a free place
// close by, or waits. What time that loses or gains goes into its next stride, so it arrives when it would
// have alone.
#pragma once

#include <cstdint>
#include <span>

#include "crowd/stride_kernels.hpp"

namespace throng {

class DistantCrowd {
 public:
  DistantCrowd(Core& core, MoveView& writes, const CrowdFrame& crowd);

  /// As Crowd::reset and Crowd::forget_last_step.
  void reset(Slot slot) { occupancy_.give_up(slot); }
  void forget_last_step() { occupancy_.forget_table(); }

  // A step calls these in turn. Those with a block are for the task that has it.
  /// For those who have become distant, or have come back.
  void change_detail(const Selection& who);
  /// Returns whether any stride in this step.
  bool begin_step(const GridLayout& layout);
  void follow(std::uint32_t block, std::uint32_t worker);
  /// Serial: for a range of blocks, which no other task may be moving.
  void take_places(std::uint32_t begin, std::uint32_t end);
  void move(std::uint32_t block, std::uint32_t worker);

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  Core& core_;
  MoveView& writes_;
  const CrowdFrame& crowd_;
  Occupancy occupancy_;
  std::span<BlockStrides> blocks_;
  StrideFrame frame_;
};

}  // namespace throng
