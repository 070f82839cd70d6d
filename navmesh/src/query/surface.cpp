#include "query/surface.hpp"

#include <algorithm>
#include <cmath>

#include "base/bits.hpp"

namespace throng {
namespace {

/// From where a wall stopped the ray, goes on through any portal that leads no further from `to`.
Vec2 slide_along_walls(const NavGraph& graph, AreaMask access, Vec2 to, PolyList& trail) {
  constexpr std::uint32_t kMaxPolys = 12;
  PolyId passed[kMaxPolys] = {trail.back()};
  Vec2 best = closest_in_polygon(graph, passed[0], to);
  float best_distance = length(best - to);
  std::uint32_t taken = 1;
  for (std::uint32_t count = 1; count < kMaxPolys && best_distance > 0; ++count) {
    const PolyId poly = passed[count - 1];
    const float reach = best_distance + graph.tolerance();
    passed[count] = kNoPoly;
    for (const Portal& portal : graph.portals(poly)) {
      if (distance_squared(closest_on_segment(portal.right(), portal.left(), to), to) <= reach * reach &&
          std::find(passed, passed + count, portal.to) == passed + count &&
          access.passes(graph, poly, portal.to)) {
        passed[count] = portal.to;
      }
    }
    if (passed[count] == kNoPoly) break;
    const Vec2 closest = closest_in_polygon(graph, passed[count], to);
    const float distance = length(closest - to);
    if (distance >= best_distance) continue;
    if (trail.spare().size() <= count - taken) break;
    for (; taken <= count; ++taken) trail.step_to(passed[taken]);
    best = closest;
    best_distance = distance;
  }
  return best;
}

}  // namespace

Vec2 closest_in_polygon(const NavGraph& graph, PolyId poly, Vec2 point) {
  if (graph.outline(poly).contains(point)) return point;
  Vec2 best;
  float best_distance = 1e30F;
  for (std::uint32_t index = 0; index < kMaxCorners; ++index) {
    const FlatPortal edge = graph.ring(poly).edge(index);
    const Vec2 closest = closest_on_segment(edge.right, edge.left, point);
    const float distance = distance_squared(closest, point);
    best = distance < best_distance ? closest : best;
    best_distance = std::min(best_distance, distance);
  }
  return best;
}

bool NearestLocation::could_improve(PolyId poly) const {
  const auto& [low, high] = graph_.box(poly);
  const Vec2 aside{gap(point_.x, low.x, high.x), gap(point_.z, low.z, high.z)};
  return dot(aside, aside) <= std::min(score_, extent_.sideways * extent_.sideways) &&
         gap(point_.y, low.y, high.y) <= extent_.vertical && poly != location_.poly;
}

void NearestLocation::offer(PolyId poly) {
  const Vec2 closest = closest_in_polygon(graph_, poly, flat(point_));
  const float aside = distance_squared(closest, flat(point_));
  if (aside > std::min(score_, extent_.sideways * extent_.sideways)) return;
  const NavLocation location = location_in(graph_, poly, closest);
  float rise = std::abs(location.at.y - point_.y);
  if (rise > extent_.vertical) return;
  if (aside == 0) rise = std::max(rise - graph_.mesh().climb, 0.0F);
  const float score = aside + rise * rise;
  if (score >= score_) return;
  score_ = score;
  location_ = location;
}

NavLocation nearest_location(const NavGraph& graph, Vec3 point, Extent extent, AreaMask access) {
  return nearest_location(graph, point, extent, [&](PolyId poly) { return access.allows(graph, poly); });
}

const Portal* exit_portal(const NavGraph& graph, PolyId poly, Vec2 from, Vec2 to, float slack) {
  const Vec2 along = to - from;
  const Portal* exit = nullptr;
  for (const Portal& portal : graph.portals(poly)) {
    const float right = cross(along, portal.right() - from);
    const float left = cross(along, portal.left() - from);
    const float miss = std::max(-right, left);
    const bool better = (right > left) & (miss <= slack);
    exit = better ? &portal : exit;
    slack = better ? miss : slack;
  }
  return exit != nullptr && cross(exit->left() - exit->right(), to - exit->right()) > 0 ? exit : nullptr;
}

OutlineExit outline_exit(const NavGraph& graph, PolyId poly, Vec2 from, Vec2 to) {
  const Outline& outline = graph.outline(poly);
  const Vec2 along = to - from;
  const float least = graph.tolerance() * graph.tolerance();
  float share = 1;
  std::uint32_t met = kMaxCorners;
  for (std::uint32_t index = 0; index < kMaxCorners; ++index) {
    const Vec2 edge = outline.edges[index];
    const float approach = dot(edge, along);
    const float meeting = (1 - dot(edge, from - outline.centre)) / std::max(approach, 1e-20F);
    const bool is_first = (approach * std::abs(approach) > least * dot(edge, edge)) & (meeting < share);
    share = select_without_branch(is_first, meeting, share);
    met = select_without_branch(is_first, index, met);
  }
  return {std::max(share, 0.0F), met < kMaxCorners ? outline.edges[met] : along};
}

// The two rays take their steps together, since each step waits on the last. One that has ended repeats its
// last, which costs less than a branch.
std::array<float, 2> distances_to_walls(const NavGraph& graph, AreaMask access, PolyId poly, Vec2 from,
                                        const std::array<Vec2, 2>& directions, float reach) {
  PolyId polys[] = {poly, poly};
  std::array<float, 2> distances{};
  bool is_plain = access.is_total();
  for (std::uint32_t left = graph.poly_count(); is_plain; is_plain &= --left > 0) {
    bool any_goes_on = false;
    for (std::size_t ray = 0; ray < 2; ++ray) {
      const EdgeRing& ring = graph.ring(polys[ray]);
      const std::uint32_t index = ring.exit_of_line(from, directions[ray]);
      const FlatPortal exit = ring.edge(index % EdgeRing::kNoEdge);
      is_plain &= (index != EdgeRing::kNoEdge) & (exit.to != EdgeRing::kMixed);
      const Vec2 along = exit.left - exit.right;
      const float ahead = cross(along, exit.right - from), closing = cross(along, directions[ray]);
      const bool goes_on = (exit.to != kNoPoly) & (ahead < reach * closing);
      polys[ray] = select_without_branch(goes_on, exit.to, polys[ray]);
      any_goes_on |= goes_on;
      distances[ray] = ahead / std::max(closing, 1e-20F);
    }
    if (is_plain && !any_goes_on)
      return {std::clamp(distances[0], 0.0F, reach), std::clamp(distances[1], 0.0F, reach)};
  }
  for (std::size_t ray = 0; ray < 2; ++ray) {
    const Vec2 to = from + directions[ray] * reach;
    const RayEnd end = cast_ray(graph, access, poly, from, to);
    distances[ray] = end.reached ? reach : reach * outline_exit(graph, end.poly, from, to).share;
  }
  return distances;
}

WallHit wall_hit(const NavGraph& graph, PolyId poly, Vec2 from, Vec2 to) {
  const auto [share, outward] = outline_exit(graph, poly, from, to);
  return {closest_in_polygon(graph, poly, from + (to - from) * share), normalized(outward) * -1};
}

Vec2 move_along_surface(const NavGraph& graph, AreaMask access, Vec2 from, Vec2 to, PolyList& trail) {
  const RayEnd end = cast_ray(graph, access, trail.back(), from, to,
                              [&](const FlatPortal& portal) { return trail.step_to(portal.to); });
  return end.reached ? to : slide_along_walls(graph, access, to, trail);
}

}  // namespace throng
