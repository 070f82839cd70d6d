// Where a route to a goal ends: at the goal, at the edge of the loaded ground, or as near as it can get.
#include <cmath>

#include "query/filtered_view.hpp"

namespace throng {

Destination FilteredView::destination(const NavLocation& from, Vec3 goal, float tolerance,
                                      bool accept_nearest) const {
  const Mesh& mesh = graph_->mesh();
  const std::uint32_t start = region(from.poly);
  const Extent extent = goal_extent(mesh, tolerance);
  const bool is_unknown = graph_->has_unloaded_tiles() && is_unloaded(mesh, flat(goal));
  const NavLocation location = nearest_location(*graph_, goal, is_unknown ? goal_extent(mesh, 0) : extent,
                                                [&](PolyId poly) { return leads_to(start, poly); });
  if (location.found()) {
    const bool is_off_ground = length(flat(location.at - goal)) > edge_margin(mesh);
    return {is_off_ground ? near_side(from, goal, extent, location) : location, RouteStatus::complete};
  }
  if (may_lead_over_frontier(from, goal, tolerance))
    return {nearest_frontier(start, goal), RouteStatus::unloaded};
  if (!accept_nearest) return {};
  const NavLocation nearest = nearest_from(start, goal);
  return {nearest, nearest.found() ? RouteStatus::partial : RouteStatus::unreachable};
}

bool FilteredView::may_lead_over_frontier(const NavLocation& from, Vec3 goal, float tolerance) const {
  if (!graph_->has_unloaded_tiles() || !leads_to_frontier(region(from.poly))) return false;
  if (is_unloaded(graph_->mesh(), flat(goal))) return true;
  const NavLocation there = nearest_location(*graph_, goal, goal_extent(graph_->mesh(), tolerance), access_);
  return there.found() && leads_to_frontier(region(there.poly));
}

bool FilteredView::reaches(const NavLocation& from, Vec3 goal, float tolerance) const {
  const std::uint32_t start = region(from.poly);
  const Extent extent = goal_extent(graph_->mesh(), is_unloaded(graph_->mesh(), flat(goal)) ? 0 : tolerance);
  return nearest_location(*graph_, goal, extent, [&](PolyId poly) { return leads_to(start, poly); }).found();
}

NavLocation FilteredView::near_side(const NavLocation& from, Vec3 goal, Extent extent,
                                    NavLocation nearest) const {
  const LandmarkDistances start = landmark_distances_at(*graph_, from);
  const auto cost_of = [&](const NavLocation& end) {
    return least_way(from, start, end) + kMostDirectDetour * length(flat(end.at - goal));
  };
  float least = cost_of(nearest);
  const Vec2 reach{extent.sideways, extent.sideways};
  graph_->for_each_poly_near(flat(goal) - reach, flat(goal) + reach, [&](PolyId poly) {
    const Vec2 point = closest_in_polygon(*graph_, poly, flat(goal));
    if (length(point - flat(goal)) > extent.sideways || !leads_to(region(from.poly), poly)) return;
    const NavLocation end = location_in(*graph_, poly, point);
    const float cost = cost_of(end);
    if (std::abs(end.at.y - goal.y) > extent.vertical || cost >= least) return;
    least = cost;
    nearest = end;
  });
  return nearest;
}

NavLocation FilteredView::nearest_from(std::uint32_t region, Vec3 goal) const {
  const Mesh& mesh = graph_->mesh();
  const auto reachable = [&](PolyId poly) { return leads_to(region, poly); };
  // Most such goals are just inside a wall, and going through the region's tiles is then a waste.
  constexpr float kNear = 4;
  const NavLocation near = nearest_location(*graph_, goal, {kNear, kNear}, reachable);
  if (near.found() && length(near.at - goal) <= kNear) return near;

  NearestLocation nearest(*graph_, goal, {4 * kMaxCoordinate, 4 * kMaxCoordinate});
  const auto within = [&] {
    return nearest.location().found() ? length(nearest.location().at - goal) : 1e30F;
  };
  const std::span<const std::uint32_t> regions = reach_.from(region);
  regions_->box_of(regions).for_each_outwards(mesh, flat(goal), within, [&](std::uint32_t tile) {
    if (distance_to_tile(mesh, tile, flat(goal)) >= within() || regions_->size_in(tile, regions) == 0) return;
    for (std::uint32_t index = 0; index < graph_->tile_data(tile).infos.size(); ++index) {
      const PolyId poly = poly_id(tile, index);
      if (nearest.could_improve(poly) && reachable(poly)) nearest.offer(poly);
    }
  });
  return nearest.location();
}

bool FilteredView::leads_to_frontier(std::uint32_t region) const {
  return std::ranges::any_of(reach_.from(region),
                             [&](std::uint32_t each) { return regions_->has_frontier(each); });
}

NavLocation FilteredView::nearest_frontier(std::uint32_t region, Vec3 goal) const {
  PolyId best = kNoPoly;
  Vec2 best_at;
  float least = 1e30F;
  const Mesh& mesh = graph_->mesh();
  const auto within = [&] { return std::sqrt(least); };
  regions_->box_of(reach_.from(region)).for_each_outwards(mesh, flat(goal), within, [&](std::uint32_t tile) {
    const std::span<const Frontier> frontiers = graph_->tile_data(tile).frontiers;
    if (frontiers.empty() || distance_to_tile(mesh, tile, flat(goal)) >= within()) return;
    for (const auto& [index, wall] : frontiers) {
      const Vec2 at = closest_on_segment(wall.from, wall.to, flat(goal));
      const float distance = distance_squared(at, flat(goal));
      if (distance < least && leads_to(region, poly_id(tile, index)))
        std::tie(best, best_at, least) = std::tuple(poly_id(tile, index), at, distance);
    }
  });
  return location_in(*graph_, best, best_at);
}

}  // namespace throng
