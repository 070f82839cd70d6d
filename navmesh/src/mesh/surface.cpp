#include "mesh/surface.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace throng {

double surface_area(const Poly& poly) {
  double twice = 0;
  for (std::uint32_t k = 2; k < poly.corner_count; ++k) {
    twice += wound_area(poly.corners[0], poly.corners[k - 1], poly.corners[k]);
  }
  return twice / 2;
}

float surface_height(const Tile& tile, const Poly& poly, Vec2 point) {
  const Vec3 p{point.x, 0, point.z};
  double deepest = std::numeric_limits<double>::lowest();
  double height = poly.corners[0].y;
  const auto consider = [&](Vec3 a, Vec3 b, Vec3 c) {
    const double whole = wound_area(a, b, c);
    if (whole <= 0) return;
    double weights[3] = {wound_area(p, b, c), wound_area(a, p, c), wound_area(a, b, p)};
    const double depth = *std::min_element(weights, weights + 3) / whole;
    if (depth <= deepest) return;
    deepest = depth;
    for (double& weight : weights) weight = std::max(weight, 0.0);
    const double sum = weights[0] + weights[1] + weights[2];
    if (sum > 0) height = a.y + (weights[1] * (b.y - a.y) + weights[2] * (c.y - a.y)) / sum;
  };
  for (const Triangle& triangle : triangles_of(tile, poly)) {
    consider(triangle.a, triangle.b, triangle.c);
    if (deepest >= 0) break;
  }
  for (std::uint32_t k = 2; k < poly.corner_count && poly.triangle_count == 0; ++k) {
    consider(poly.corners[0], poly.corners[k - 1], poly.corners[k]);
  }
  return static_cast<float>(height);
}

void set_outline(Tile& tile, Poly& poly, std::span<Portal> portals) {
  const auto along = [&](std::uint8_t edge, Vec3 point) {
    return along_edge(poly.corners[edge], edge_end(poly, edge), point);
  };
  std::ranges::sort(portals, {}, [&](const Portal& portal) {
    return std::tuple(portal.edge, along(portal.edge, portal.a), along(portal.edge, portal.b), portal.to);
  });
  poly.first_portal = static_cast<std::uint32_t>(tile.portals.size());
  poly.portal_count = static_cast<std::uint16_t>(portals.size());
  tile.portals.insert(tile.portals.end(), portals.begin(), portals.end());

  poly.first_wall = static_cast<std::uint32_t>(tile.walls.size());
  auto portal = portals.begin();
  for (std::uint8_t edge = 0; edge < poly.corner_count; ++edge) {
    Vec3 reached = poly.corners[edge];
    const Vec3 end = edge_end(poly, edge);
    // A gap that only rounding made must not stand as a wall in open ground.
    const bool has_portal = portal != portals.end() && portal->edge == edge;
    const double least = has_portal ? rounding_at(end) * length(flat(end - reached)) : -1;
    const auto wall_up_to = [&](Vec3 point) {
      if (along(edge, point) - along(edge, reached) > least)
        tile.walls.push_back({flat(reached), flat(point)});
    };
    for (; portal != portals.end() && portal->edge == edge; ++portal) {
      wall_up_to(portal->a);
      if (along(edge, portal->b) > along(edge, reached)) reached = portal->b;
    }
    wall_up_to(end);
  }
  poly.wall_count = static_cast<std::uint16_t>(tile.walls.size() - poly.first_wall);
}

}  // namespace throng
