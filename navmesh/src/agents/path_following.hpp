// Keeps agents on the ground and their corridors, and tells the crowd where they head and what walls are
// near.
#pragma once

#include "agents/routes.hpp"

namespace throng {

/// A cut route is extended when this few polygons are left.
inline constexpr std::uint32_t kExtendWithin = 8;

/// So many polygons of a corridor hold its next corner, unless walls are jagged and polygons small.
inline constexpr std::uint32_t kFirstWindow = 10;

/// The route and the columns that update_steer_target reads.
inline void prefetch_for_steer_target(const Core& core, const Routes& routes, Slot slot) {
  const AgentTable& agents = core.agents;
  routes.prefetch(slot);
  prefetch_each(slot, agents.radius, agents.congestion_weight, agents.layer_bits, agents.lane,
                agents.arrive_within, agents.guidance, agents.is_mapped, agents.id, agents.clearance,
                agents.pivot_x, agents.pivot_z, routes.passage_stages);
}

/// Up to so many cells of the congestion map towards the agent's corner, at its own height.
inline Vec3 point_ahead(const Core& core, Slot slot, float cells) {
  const Vec3 from = core.agents.position(slot);
  const Vec2 offset = core.agents.corner(slot) - flat(from);
  const Vec2 to =
      flat(from) + offset * std::min(cells * core.congestion.cell() / (length(offset) + 1e-6F), 1.0F);
  return {to.x, from.y, to.z};
}

/// Why a steer target is looked at.
struct SteerCause {
  bool has_expired;
  bool is_review;  ///< Its lane is measured again.
};

/// Sets the agent's corner, and the cached bounds that say how long that holds.
void update_steer_target(Core& core, Routes& routes, Slot slot, std::uint32_t worker, SteerCause cause);

/// Sets the agent's two walls, and the cached bounds that say how long they hold.
void update_local_boundary(const Core& core, Routes& routes, Slot slot);

/// Slides the agent as near to `target` as the ground allows, and mends its corridor. False if that was
/// too many polygons away for one call.
bool move_agent(const AgentTable& agents, Routes& routes, Slot slot, Vec2 target, std::uint32_t worker);

}  // namespace throng
