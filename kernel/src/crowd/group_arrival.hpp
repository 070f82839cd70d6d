#pragma once

#include <cassert>
#include <cstdint>
#include <span>

#include "core/core.hpp"
#include "crowd/kernels.hpp"

namespace throng {

class Crowd;

/// Lets a crowd settle round a goal that only one of them can stand on. An agent is crowded out when it
/// touches one who has settled at the same goal, and is no further out than their number explains.
class GroupArrival {
 public:
  explicit GroupArrival(Core& core);

  /// From the task that has the agent's block.
  void nominate(Slot slot) {
    assert(nominee_counts_[slot / kBlockSize] < kBlockSize);
    nominees_[slot / kBlockSize * kBlockSize + nominee_counts_[slot / kBlockSize]++] = slot;
  }
  /// Ends serially, since it reads and changes the status of agents in any block.
  void decide(const Crowd& crowd, Orders orders, const CrowdColumns& columns);

 private:
  struct Site {
    std::uint32_t key;
    float squared_radii;  ///< Summed over those settled there.
  };

  std::uint32_t nominee_count() const;
  /// In parallel, drops those whom no crowd of any size would stop.
  void shortlist(const Crowd& crowd, const CrowdColumns& columns);
  template <typename Radius>
  bool is_crowded_out(const Crowd& crowd, Slot slot, float stall, const Radius& radius_at) const;
  void add_settled(SlotRange slots);
  float crowd_radius(Vec3 goal);
  Site& site_of(Vec3 goal);

  Core& core_;
  std::span<Slot> nominees_;
  std::span<std::uint32_t> nominee_counts_;
  std::span<Site> sites_;  ///< A hash table of goals, filled only on ticks that need it.
  std::uint32_t site_count_ = 0;
};

}  // namespace throng
