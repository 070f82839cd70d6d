#pragma once

#include <span>

#include "agents/routes.hpp"

namespace throng {

/// Takes agents over off-mesh links: queues them, lets them on, moves them and lets them off.
///
/// All its state is in the agents' routes. Who is on a link is counted anew on each step, so no way of
/// leaving one can lose a place on it.
class LinkTraffic {
 public:
  LinkTraffic(Core& core, Routes& routes, const DynamicNavMesh& navmesh);

  /// Serial, before routes are planned.
  void step();
  /// Moves the agents of a block that cross by themselves.
  void carry(const Selection& who);

  bool is_crossing(Slot slot) const { return routes_.link_stages[slot] == LinkStage::crossing; }
  LinkCrossing crossing(Slot slot) const;
  /// Each is for an agent that is crossing. The first puts it at the far end, and the second back where
  /// it entered. The third leaves placing it to the caller.
  void finish(Slot slot);
  void turn_back(Slot slot, Vec3 entry);
  void abort(Slot slot) { get_off(slot, EventKind::link_aborted); }

 private:
  struct Count {
    std::uint32_t admitted;  ///< On it, or on their last steps to it.
    std::uint32_t queueing;
    std::uint64_t first_in_line;  ///< Its wait and slot; greater goes first.
  };

  template <typename Visit>
  void for_each_user(const Visit& visit);
  std::uint64_t rank_in_line(Slot slot) const;
  void advance(Slot slot);
  void get_on(Slot slot);
  void get_off(Slot slot, EventKind how);
  void land(Slot slot, Vec3 at, EventKind how);

  Core& core_;
  const AgentTable& agents_;
  Routes& routes_;
  const DynamicNavMesh& navmesh_;
  std::span<Count> counts_;
};

}  // namespace throng
