// Lets a crowd settle round a goal that only one of them can stand on. An agent compares how deep the crowd
// lies between itself and the goal with its depth a little way round on each side, and walks round while a
// side is shallower. It is crowded out when neither is, and it touches one who has settled there. So the
// crowd levels itself, whatever walls cut it.
#pragma once

#include <cassert>
#include <cstdint>
#include <span>

#include "core/core.hpp"
#include "crowd/kernels.hpp"

namespace throng {

class Crowd;

/// Sends an agent that is on its way round the crowd at its goal, or straight in.
void review_approach(Core& core, Orders orders, Slot slot, std::uint32_t worker);

class GroupArrival {
 public:
  explicit GroupArrival(Core& core);

  /// From the task that has the agent's block.
  void nominate(Slot slot) {
    assert(nominee_counts_[slot / kBlockSize] < kBlockSize);
    nominees_[slot / kBlockSize * kBlockSize + nominee_counts_[slot / kBlockSize]++] = slot % kBlockSize;
  }
  /// Ends the orders of the nominees who are crowded out.
  void decide(const Crowd& crowd, Orders orders, const CrowdColumns& columns);

 private:
  bool is_crowded_out(const Crowd& crowd, Orders orders, Slot slot, float stall, std::uint32_t worker);

  Core& core_;
  std::span<std::uint8_t> nominees_;  ///< Places in their blocks.
  std::span<std::uint32_t> nominee_counts_;
};

}  // namespace throng
