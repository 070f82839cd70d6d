#pragma once

#include "query/surface.hpp"

namespace throng {

/// The point itself, if it is on the ground but for rounding and the precision of a cut.
Place ground_under(const GroundMap& ground, Vec3 point);

/// The nearest point of `ground` that can be walked to over another mesh of the same level, from a place on
/// that mesh. It is for an agent whose ground has gone, and never leads through a wall or off a ledge.
Place way_out(const Mesh& before, const Place& from, const GroundMap& ground, Access access);

}  // namespace throng
