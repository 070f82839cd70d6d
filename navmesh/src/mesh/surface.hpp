// Measures of single polygons that making and carving a mesh share.
#pragma once

#include <span>

#include "mesh/mesh.hpp"

namespace throng {

/// Twice the area of a, b, c seen from above: positive for a mesh's winding. Doubles make it exact
/// enough to trust its sign.
inline double wound_area(Vec3 a, Vec3 b, Vec3 c) {
  return (double{b.z} - a.z) * (double{c.x} - a.x) - (double{b.x} - a.x) * (double{c.z} - a.z);
}

/// How far p lies along the line from a to b, times that line's length.
inline double along_edge(Vec3 a, Vec3 b, Vec3 p) {
  return (double{b.x} - a.x) * (double{p.x} - a.x) + (double{b.z} - a.z) * (double{p.z} - a.z);
}

inline Vec3 edge_end(const Poly& poly, std::uint32_t edge) {
  return poly.corners[edge + 1 == poly.corner_count ? 0 : edge + 1];
}

/// Metres: a few times what rounding to float can move a point near this one.
inline float rounding_at(Vec3 point) { return 1e-4F + 2.4e-7F * (std::abs(point.x) + std::abs(point.z)); }

/// Square metres, seen from above.
double surface_area(const Poly& poly);

/// The floor's height at a point in or just outside the polygon.
float surface_height(const Tile& tile, const Poly& poly, Vec2 point);

inline Vec3 on_surface(const Mesh& mesh, PolyId id, Vec2 point) {
  return {point.x, surface_height(mesh.tile(id), mesh.poly(id), point), point.z};
}

/// Ends the tile's list of portals with this polygon's, given in any order, and its list of walls with
/// the rest of the outline.
void set_outline(Tile& tile, Poly& poly, std::span<Portal> portals);

}  // namespace throng
