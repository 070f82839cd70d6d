// Local questions about the ground: heights, nearest points, rays and sliding along walls. They stand in for
// Detour's findNearestPoly, raycast and moveAlongSurface. A ray is a straight walk from portal to portal
// (Devillers, Pion and Teillaud, "Walking in a triangulation", 2002). Polygons near a point come from a grid
// of buckets in each tile, where Detour has a tree of bounding boxes.
#pragma once

#include <array>
#include <cstdint>

#include "query/nav_graph.hpp"
#include "query/poly_list.hpp"

namespace throng {

inline float distance_squared(Vec2 a, Vec2 b) { return dot(a - b, a - b); }

/// How far `value` is outside the range.
inline float gap(float value, float low, float high) { return std::max({low - value, value - high, 0.0F}); }

inline Vec2 closest_on_segment(Vec2 from, Vec2 to, Vec2 point) {
  const Vec2 along = to - from;
  const float whole = std::max(dot(along, along), 1e-20F);
  // Clamped before the division, where compilers make no branches of it.
  return from + along * (std::min(std::max(dot(point - from, along), 0.0F), whole) / whole);
}

Vec2 closest_in_polygon(const NavGraph& graph, PolyId poly, Vec2 point);

inline NavLocation location_in(const NavGraph& graph, PolyId poly, Vec2 point) {
  const Outline& outline = graph.outline(poly);
  return {{point.x, outline.is_level() ? outline.y : locate(graph.facets(poly), point, 0).y, point.z}, poly};
}

/// How far from a point to look, in metres.
struct Extent {
  float sideways, vertical;
};

/// Keeps the nearest of the polygons offered. As in Detour, a point over a polygon is on it while
/// within a step's height.
class NearestLocation {
 public:
  NearestLocation(const NavGraph& graph, Vec3 point, Extent extent)
      : graph_(graph), point_(point), extent_(extent) {}

  bool could_improve(PolyId poly) const;
  void offer(PolyId poly);
  bool is_exact() const { return score_ == 0; }
  const NavLocation& location() const { return location_; }

 private:
  const NavGraph& graph_;
  Vec3 point_;
  Extent extent_;
  NavLocation location_;
  float score_ = 1e30F;
};

/// The nearest point of the polygons that accept(poly) takes, if one is within the extent.
template <typename Accept>
NavLocation nearest_location(const NavGraph& graph, Vec3 point, Extent extent, const Accept& accept) {
  NearestLocation nearest(graph, point, extent);
  graph.for_each_poly_near(flat(point), flat(point), [&](PolyId poly) {
    if (graph.outline(poly).contains(flat(point)) && accept(poly)) nearest.offer(poly);
  });
  if (nearest.is_exact() || extent.sideways == 0) return nearest.location();
  const Vec2 reach{extent.sideways, extent.sideways};
  graph.for_each_poly_near(flat(point) - reach, flat(point) + reach, [&](PolyId poly) {
    if (nearest.could_improve(poly) && accept(poly)) nearest.offer(poly);
  });
  return nearest.location();
}

/// The same at any distance. It looks near the point first.
template <typename Accept>
NavLocation nearest_location_anywhere(const NavGraph& graph, Vec3 point, const Accept& accept) {
  constexpr float kEverywhere = 4 * kMaxCoordinate;
  for (float reach = 4;; reach *= 3) {
    const NavLocation location = nearest_location(graph, point, {reach, reach}, accept);
    if ((location.found() && length(location.at - point) <= reach) || reach > kEverywhere) return location;
  }
}

NavLocation nearest_location(const NavGraph& graph, Vec3 point, Extent extent, AreaMask access = {});

struct RayEnd {
  PolyId poly;  ///< The last one that it entered.
  bool reached;
};

/// The portal by which a ray leaves a polygon before its end, or misses by at most `slack` over its length.
/// Null for a wall.
const Portal* exit_portal(const NavGraph& graph, PolyId poly, Vec2 from, Vec2 to, float slack);

/// Walks a straight line from a point in `poly`. enter(FlatPortal) is asked at each portal and may stop it.
template <typename Enter>
RayEnd cast_ray(const NavGraph& graph, AreaMask access, PolyId poly, Vec2 from, Vec2 to, const Enter& enter) {
  const float tolerance = graph.tolerance();
  const float slack = tolerance * length(to - from);
  for (std::uint32_t left = graph.poly_count(); left > 0; --left) {
    const EdgeRing& ring = graph.ring(poly);
    prefetch_line(&graph.outline(poly));
    FlatPortal portal{.to = kNoPoly};
    if (const std::uint32_t exit = ring.clear_exit(from, to, tolerance, slack); exit != EdgeRing::kNoEdge) {
      portal = ring.edge(exit);
    } else if (graph.outline(poly).contains(to)) {
      return {poly, true};
    } else if (const Portal* grazed = exit_portal(graph, poly, from, to, slack)) {
      portal = flat(*grazed);
    }
    if (portal.to == kNoPoly || !access.passes(graph, poly, portal.to) || !enter(portal)) break;
    poly = portal.to;
  }
  return {poly, false};
}

inline RayEnd cast_ray(const NavGraph& graph, AreaMask access, PolyId poly, Vec2 from, Vec2 to) {
  return cast_ray(graph, access, poly, from, to, [](const FlatPortal& /*portal*/) { return true; });
}

/// Metres from a point in `poly` to the first wall in each of two unit directions, or `reach` if that is
/// less.
std::array<float, 2> distances_to_walls(const NavGraph& graph, AreaMask access, PolyId poly, Vec2 from,
                                        const std::array<Vec2, 2>& directions, float reach);

/// Whether a ray that ended in `end` got to `to`, or missed it by rounding alone.
inline bool arrives(const NavGraph& graph, RayEnd end, Vec2 to) {
  const float tolerance = 2 * graph.tolerance();
  return end.reached ||
         distance_squared(closest_in_polygon(graph, end.poly, to), to) <= tolerance * tolerance;
}

struct OutlineExit {
  float share;  ///< Of the ray's length.
  Vec2 outward;
};
/// Where a ray that was stopped in `poly` meets its outline.
OutlineExit outline_exit(const NavGraph& graph, PolyId poly, Vec2 from, Vec2 to);

struct WallHit {
  Vec2 at, normal;
};
/// The same as a point of the polygon.
WallHit wall_hit(const NavGraph& graph, PolyId poly, Vec2 from, Vec2 to);

/// Moves from a point in trail.back() as near to `to` as the walls allow, sliding along them, and adds
/// the polygons passed to `trail`. It stops early if that fills up.
Vec2 move_along_surface(const NavGraph& graph, AreaMask access, Vec2 from, Vec2 to, PolyList& trail);

/// Metres that the mesh may stop short of the real ground's edge.
inline float edge_margin(const Mesh& mesh) { return mesh.agent_radius + 2 * mesh.cell; }

}  // namespace throng
