#pragma once

#include "query/surface.hpp"

namespace throng {

/// The point itself, if it is on the ground but for rounding and the precision of a cut.
NavLocation ground_under(const NavGraph& graph, Vec3 point);

/// The nearest ground within `distance`; none for a point on unloaded ground, which may be nearer.
inline NavLocation loaded_ground_near(const NavGraph& graph, Vec3 point, float distance) {
  return is_unloaded(graph.mesh(), flat(point)) ? ground_under(graph, point)
                                                : nearest_location(graph, point, {distance, distance});
}

/// The nearest point of `graph` that can be walked to over another mesh of the same level, from a place on
/// that mesh. It is for an agent whose ground has gone, and never leads through a wall or off a ledge.
NavLocation way_out(const Mesh& before, const NavLocation& from, const NavGraph& graph, AreaMask access);

}  // namespace throng
