// Spreads a stream over the width that it has. Every shortest path grazes the same corner, which would pass a
// few agents a second however wide the street. So each agent leaves room at the corner for those who walk on
// its inside, and for the oncoming stream if that has the inside by keeping right. Nobody changes places, so
// no paths cross. The lanes are indicative routes, as in Karamouzas, Geraerts and Overmars 2009; there the
// room is fixed, and here it is measured from the congestion map.
#pragma once

#include "agents/routes.hpp"
#include "query/funnel.hpp"

namespace throng {

/// Metres from a corner to the nearest wall in a cone on its open side.
float gap_at(Isa isa, const NavGraph& graph, PolyId poly, Vec2 corner, Vec2 outward, float least_cosine);

/// Whether there is enough of a crowd at an agent, or where it heads, for it to need a lane.
bool meets_crowd(const Core& core, Slot slot);

/// Seconds between an agent's turns to have its lane measured again.
inline constexpr double kLanePeriod = 1.6;

/// Whether an agent whose turn it is needs that.
bool needs_lane_review(const Core& core, Slot slot);

/// The rest of that test, which reads the agent's route.
bool lane_can_wait(const Core& core, const Routes& routes, Slot slot);
void prefetch_for_lane_review(const Core& core, Slot slot);

/// Sets the lane of an agent whose steer target is new. `corner` is the first of `chain`.
void update_lane(const Core& core, Routes& routes, Slot slot, const Corner& corner, const PolyList& chain,
                 bool is_review);

}  // namespace throng
