#include "core/navigator.hpp"
#include "crowd/crowd.hpp"

namespace throng {

Holdup Crowd::holdup_of(Slot slot) const {
  const AgentTable& agents = core_.agents;
  const AgentStatus status = agents.status[slot];
  const Holdup of_ground = core_.navigator->holdup_of(slot);
  const bool is_held =
      status == AgentStatus::queueing || status == AgentStatus::blocked || status == AgentStatus::crowded_out;
  if (!is_held || of_ground.kind == HoldupKind::passage) return of_ground;

  // The nearest who is ahead of it, and all but touches it.
  const Vec2 here = flat(agents.position(slot));
  const Vec2 way =
      agents.bearing[slot] != 0 ? unpacked_unit(agents.bearing[slot]) : agents.corner(slot) - here;
  Slot neighbors[kMaxNeighbors];
  for (const Slot other : std::span(neighbors, neighbors_of(slot, neighbors))) {
    const Vec2 offset = flat(agents.position(other)) - here;
    if (agents.alive(other) && dot(offset, way) > 0 &&
        length(offset) < 2 * (agents.radius[slot] + agents.radius[other]))
      return {.kind = HoldupKind::agent, .position = agents.position(other), .agent = agents.id[other]};
  }
  return of_ground;
}

}  // namespace throng
