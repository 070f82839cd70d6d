// Debug drawing of the ground and of what changes it. Call these between steps.
#pragma once

#include <span>

#include "throng/debug_draw.hpp"
#include "throng/navigation.hpp"

namespace throng {

/// Translucent polygons in a colour for each area, with their edges. Navigation::polygons gives a
/// world's, with the obstacles cut out; keep them while no tile is rebuilt.
void draw_polygons(DebugDraw& out, std::span<const NavPolygon> polygons);
/// The polygons as they were baked, and the links that came with them.
void draw_navmesh(DebugDraw& out, const NavMesh& mesh);

/// Its outline at the base and at the top, before it is grown by the agents' radius.
void draw_obstacle(DebugDraw& out, const ObstacleDef& obstacle);
/// An arch, with a dot on each end that agents can come out at.
void draw_link(DebugDraw& out, const LinkDef& link);

/// The agent's planned corners, and a ring round its goal. It works in open space too.
void draw_path(DebugDraw& out, const World& world, AgentId agent);

}  // namespace throng
