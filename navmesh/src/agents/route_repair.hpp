// Brings agents and their routes into line with ground that has changed.
#pragma once

#include "agents/routes.hpp"
#include "dynamic/ground_change.hpp"

namespace throng {

/// Metres from the edge of the loaded ground within which one whom others hold up waits for more of it.
constexpr float kNearFrontier = 15;

/// Puts an agent that is trapped or dormant at `position`, and lets it walk again if there is ground there.
void release_if_on_ground(const AgentTable& agents, Routes& routes, Slot slot, Vec3 position);

/// The nearest ground of a mesh that one with this filter could have walked to over `before`.
NavLocation way_out(const Mesh& before, const NavLocation& from, const DynamicNavMesh& navmesh,
                    std::uint32_t mesh, AreaFilterId filter);

/// For the agents of one block, and one change.
class RouteRepair {
 public:
  /// `credit` is the work that it may spend on what lies far ahead.
  RouteRepair(Core& core, Routes& routes, const GroundChange& change, AStarSearch& search,
              std::int64_t credit)
      : core_(core),
        agents_(core.agents),
        routes_(routes),
        change_(change),
        search_(search),
        credit_(credit) {}

  /// Bridges the gaps that the change made in the agent's corridor. Where that fails, the agent keeps the
  /// sound part and waits for a new route. It does nothing to an agent that the change did not touch.
  void revise(Slot slot);
  /// For an agent whose route does not reach its goal, or did not: has it go on if the way has opened.
  void review_goal(Slot slot);

 private:
  void revise_groundless(Slot slot);
  /// Returns false if the agent has no route left.
  bool find_ground(Slot slot);
  bool can_pass(const FilteredView& view, PolyId from, PolyId to) const;
  bool is_sound(Slot slot) const;
  bool has_waited_enough(Slot slot) const;
  void repair_corridor(Slot slot);
  /// Replaces what lies between chain[first] and chain[last]. Returns how much of the chain is then sound, or
  /// 0.
  std::uint32_t bridge(Slot slot, PolyList& chain, std::uint32_t first, std::uint32_t last, Vec3 end);
  bool keeps_end(Slot slot, NavLocation& end) const;

  Core& core_;
  const AgentTable& agents_;
  Routes& routes_;
  const GroundChange& change_;
  AStarSearch& search_;
  std::int64_t credit_;
  std::uint32_t work_ = 0;
};

}  // namespace throng
