// A line of sight is a ray cast across polygons, as in surface.hpp, and then a check that it ended on the
// target's storey.
#include "query/sight.hpp"

#include <cassert>
#include <cmath>
#include <utility>

namespace throng {
namespace {

/// Further than anybody can stand off the mesh.
bool is_well_behind(const NavGraph& graph, const FlatPortal& wall, Vec2 point) {
  const Vec2 along = wall.left - wall.right;
  return cross(along, point - wall.right) > edge_margin(graph.mesh()) * length(along);
}

/// As cast_ray for each, but one whose end is well behind a wall ends in kNoPoly. The rays take turns, a
/// polygon at a time, so that their cache misses overlap.
void cast_together(std::span<const Sight> sights, RayEnd* ends) {
  std::uint8_t going[kMaxSights], in_doubt[kMaxSights];
  float slack[kMaxSights];
  std::size_t count = 0;
  for (std::size_t index = 0; index < sights.size(); ++index) {
    const auto& [graph, from, to, to_poly] = sights[index];
    ends[index] = {from.poly, false};
    if (!from.found() || from.poly == to_poly) continue;
    graph->prefetch_ring(from.poly);
    slack[index] = graph->tolerance() * length(flat(to) - flat(from.at));
    going[count++] = static_cast<std::uint8_t>(index);
  }
  for (std::uint32_t entered = 1; count > 0; ++entered) {
    const auto pass = [&](std::uint8_t index, PolyId next) {
      const auto& [graph, from, to, to_poly] = sights[index];
      ends[index].poly = next;
      if (next == to_poly || entered == graph->poly_count()) return;
      graph->prefetch_ring(next);
      going[count++] = index;
    };
    std::size_t doubts = 0;
    for (const std::uint8_t index : std::span(going, std::exchange(count, 0))) {
      const auto& [graph, from, to, to_poly] = sights[index];
      const EdgeRing& ring = graph->ring(ends[index].poly);
      const std::uint32_t exit = ring.clear_exit(flat(from.at), flat(to), graph->tolerance(), slack[index]);
      if (exit == EdgeRing::kNoEdge) {
        prefetch_line(&graph->outline(ends[index].poly));
        in_doubt[doubts++] = index;
      } else if (ring.beyond[exit] != kNoPoly) {
        pass(index, ring.beyond[exit]);
      } else if (is_well_behind(*graph, ring.edge(exit), flat(to))) {
        ends[index].poly = kNoPoly;
      }
    }
    for (const std::uint8_t index : std::span(in_doubt, doubts)) {
      const auto& [graph, from, to, to_poly] = sights[index];
      RayEnd& end = ends[index];
      end.reached = graph->outline(end.poly).contains(flat(to));
      if (end.reached) continue;
      if (const Portal* portal = exit_portal(*graph, end.poly, flat(from.at), flat(to), slack[index]))
        pass(index, portal->to);
    }
  }
}

/// For a point that a ray stopped short of. The player may stand nearer to a wall than the mesh goes, but
/// behind a thin one other ground is nearer than `last` is.
bool is_on_this_side(const NavGraph& graph, const NavLocation& last, Vec3 to) {
  const float distance = length(flat(to - last.at));
  if (distance > edge_margin(graph.mesh())) return false;
  const NavLocation nearest =
      nearest_location(graph, {to.x, last.at.y, to.z}, {distance, graph.mesh().agent_height / 2});
  const Vec2 there = flat(nearest.at);
  return !nearest.found() || arrives(graph, cast_ray(graph, {}, last.poly, flat(last.at), there), there);
}

bool is_seen(const NavGraph& graph, RayEnd end, Vec3 to) {
  const float height = graph.mesh().agent_height;
  if (end.reached) {
    // Finding the facet under the point is dear, and the polygon's box mostly settles it.
    if (!graph.outline(end.poly).is_level()) {
      const auto& [low, high] = graph.box(end.poly);
      if (std::max(high.y - to.y, to.y - low.y) <= height) return true;
    }
    return std::abs(location_in(graph, end.poly, flat(to)).at.y - to.y) <= height;
  }
  const NavLocation last = location_in(graph, end.poly, closest_in_polygon(graph, end.poly, flat(to)));
  return std::abs(last.at.y - to.y) <= height && is_on_this_side(graph, last, to);
}

}  // namespace

void test_sights(std::span<const Sight> sights, std::uint8_t* clear) {
  assert(sights.size() <= kMaxSights);
  RayEnd ends[kMaxSights];
  cast_together(sights, ends);
  for (std::size_t index = 0; index < sights.size(); ++index) {
    const auto& [graph, from, to, to_poly] = sights[index];
    const RayEnd end = ends[index];
    clear[index] =
        !from.found() || (end.poly != kNoPoly && (end.poly == to_poly || is_seen(*graph, end, to))) ? 1 : 0;
  }
}

}  // namespace throng
