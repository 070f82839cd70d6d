// Keeps agents on the ground and their corridors, and tells the crowd where they head and what walls are
// near.
#pragma once

#include "agents/routes.hpp"
#include "dynamic/renumbering.hpp"

namespace throng {

/// Sets the agent's corner, and the cached bounds that say how long that holds. A review also measures its
/// lane again.
void update_steer_target(Core& core, Routes& routes, Slot slot, std::uint32_t worker, bool is_review = false);

/// Sets the agent's two walls, and the cached bounds that say how long they hold.
void update_local_boundary(const AgentTable& agents, Routes& routes, Slot slot);

/// Slides the agent as near to `target` as the ground allows, and mends its corridor. False if that was
/// too many polygons away for one call.
bool move_agent(const AgentTable& agents, Routes& routes, Slot slot, Vec2 target, std::uint32_t worker);

/// Puts a trapped agent at `position`, and lets it walk again if there is ground there.
void release_if_on_ground(const AgentTable& agents, Routes& routes, Slot slot, Vec3 position);

/// Brings the agent's route into line with a changed navmesh. If that breaks it, the agent keeps the sound
/// part and waits for a new one.
void revise_route(const AgentTable& agents, Routes& routes, Slot slot, const Renumbering& renumbering,
                  PolyList chain);

}  // namespace throng
