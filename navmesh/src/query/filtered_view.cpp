#include "query/filtered_view.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace throng {

PlacedLink place_link(const NavGraph& baked, const NavGraph& current, std::uint32_t index, const LinkDef& def,
                      float distance) {
  PlacedLink link{{}, index, def};
  const Mesh& mesh = baked.mesh();
  if (mesh.agent_radius > def.max_radius) return link;
  for (const int end : {0, 1}) {
    const NavLocation location =
        nearest_location(baked, end == 0 ? def.start : def.end, {distance, distance});
    if (location.found())
      link.ends[end] = nearest_location(current, location.at, {mesh.cell, mesh.climb + mesh.cell});
  }
  return link;
}

LinkDef link_def(const MeshLink& link) {
  return {.start = link.start, .end = link.end, .two_way = link.two_way, .area = link.area};
}

Status validate(const AreaFilter& filter) {
  for (std::uint32_t area = 0; area < kAreaCount; ++area) {
    if (filter.costs[area] >= 1 && filter.costs[area] <= 1000) continue;
    return Status::error(StatusCode::invalid_argument, "AreaFilter::costs[%u] is %g; it must be 1 to 1000",
                         area, static_cast<double>(filter.costs[area]));
  }
  return {};
}

Status no_ground(const char* what, Vec3 point, float distance) {
  return Status::error(StatusCode::off_ground, "%s (%g, %g, %g) has no walkable ground within %g m", what,
                       static_cast<double>(point.x), static_cast<double>(point.y),
                       static_cast<double>(point.z), static_cast<double>(distance));
}

NavLocation location_for(const FilteredView& view, Vec3 point, float distance) {
  const NavLocation open = nearest_location(view.graph(), point, {distance, distance}, view.access());
  return open.found() ? open : nearest_location(view.graph(), point, {distance, distance});
}

LandmarkDistances landmark_distances_at(const NavGraph& graph, const NavLocation& location) {
  const std::span<const PortalNode> portal_nodes = graph.portal_nodes(location.poly);
  const LandmarkDistances* landmark_distances = graph.landmark_distances(location.poly);
  LandmarkDistances result{};
  if (portal_nodes.empty()) return result;
  constexpr std::int16_t kMost = 32767;
  result.to.fill(kMost);
  for (std::size_t portal_node = 0; portal_node < portal_nodes.size(); ++portal_node) {
    const float units = length(portal_nodes[portal_node].at - location.at) / graph.landmark_unit();
    const auto step = static_cast<std::int16_t>(std::min(units, static_cast<float>(kMost)));
    const auto room = static_cast<std::int16_t>(kMost - step);
    for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
      const auto by_node =
          static_cast<std::int16_t>(std::min(landmark_distances[portal_node].to[landmark], room) + step);
      result.to[landmark] = std::min(result.to[landmark], by_node);
    }
  }
  return result;
}

FilteredView::FilteredView(const NavGraph& graph, std::shared_ptr<const Regions> regions,
                           const AreaFilter& filter, std::span<const PlacedLink> links)
    : graph_(&graph),
      regions_(std::move(regions)),
      access_(access_for(graph, filter.allowed)),
      costs_(filter.costs) {
  std::vector<RegionEdge> edges(regions_->exits().begin(), regions_->exits().end());
  std::uint64_t used = graph.areas() & filter.allowed;
  for (const PlacedLink& link : links) {
    const auto usable = [&](const NavLocation& end) {
      return end.found() && access_.allows(graph, end.poly);
    };
    if (!AreaMask{filter.allowed}.allows(link.def.area) || !usable(link.ends[0]) || !usable(link.ends[1]))
      continue;
    add_link(link, edges);
    used |= std::uint64_t{1} << link.def.area;
  }
  std::sort(directed_links_.begin(), directed_links_.end(), [](const DirectedLink& a, const DirectedLink& b) {
    return std::tie(a.exit.poly, a.id) < std::tie(b.exit.poly, b.id);
  });
  reach_ = Reachability(regions_->count(), edges);

  float most_cost = 1;
  least_cost_ = used != 0 ? 1000 : 1;
  for (std::uint8_t area = 0; area < kAreaCount; ++area) {
    if (!AreaMask{used}.allows(area)) continue;
    least_cost_ = std::min(least_cost_, costs_[area]);
    most_cost = std::max(most_cost, costs_[area]);
  }
  even_costs_ = most_cost <= least_cost_;
}

void FilteredView::add_link(const PlacedLink& link, std::vector<RegionEdge>& edges) {
  const auto& [start, end] = link.ends;
  const float metres = length(end.at - start.at);
  const float cost = metres * costs_[link.def.area] + link.def.extra_cost;
  const LandmarkDistances start_distances = landmark_distances_at(*graph_, start);
  const LandmarkDistances end_distances = landmark_distances_at(*graph_, end);
  directed_links_.push_back({start_distances, start, end, cost, directed_link_id(link.index, false)});
  if (link.def.two_way)
    directed_links_.push_back({end_distances, end, start, cost, directed_link_id(link.index, true)});
  edges.push_back({region(start.poly), region(end.poly), link.def.two_way});

  for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
    const float saved = std::abs(start_distances.to[landmark] - end_distances.to[landmark]) -
                        metres / graph_->landmark_unit();
    std::int16_t& total = link_savings_.to[landmark];
    total = static_cast<std::int16_t>(std::min(total + std::max(std::ceil(saved), 0.0F), 32767.0F));
  }
}

std::span<const DirectedLink> FilteredView::find_links_into(PolyId poly) const {
  const auto first =
      std::partition_point(directed_links_.begin(), directed_links_.end(),
                           [&](const DirectedLink& directed_link) { return directed_link.exit.poly < poly; });
  return {first, std::find_if(first, directed_links_.end(), [&](const DirectedLink& directed_link) {
            return directed_link.exit.poly != poly;
          })};
}

const DirectedLink* FilteredView::directed_link(DirectedLinkId id) const {
  const auto found = std::find_if(directed_links_.begin(), directed_links_.end(),
                                  [&](const DirectedLink& directed_link) { return directed_link.id == id; });
  return found != directed_links_.end() ? &*found : nullptr;
}

NavLocation FilteredView::near_side(const NavLocation& from, Vec3 goal, Extent extent,
                                    NavLocation nearest) const {
  const LandmarkDistances start = landmark_distances_at(*graph_, from);
  const auto cost_of = [&](const NavLocation& end) {
    return std::max(landmark_bound(start, landmark_distances_at(*graph_, end)), length(end.at - from.at)) +
           kMostDirectDetour * length(flat(end.at - goal));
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

Destination FilteredView::destination(const NavLocation& from, Vec3 goal, float tolerance,
                                      bool accept_nearest) const {
  const auto reachable = [this, start = region(from.poly)](PolyId poly) { return leads_to(start, poly); };
  const Extent extent = goal_extent(graph_->mesh(), tolerance);
  if (const NavLocation location = nearest_location(*graph_, goal, extent, reachable); location.found()) {
    const bool is_off_ground = length(flat(location.at - goal)) > edge_margin(graph_->mesh());
    return {is_off_ground ? near_side(from, goal, extent, location) : location, RouteStatus::complete};
  }
  if (!accept_nearest) return {};
  const NavLocation nearest = nearest_location_anywhere(*graph_, goal, reachable);
  return {nearest, nearest.found() ? RouteStatus::partial : RouteStatus::unreachable};
}

std::size_t FilteredView::bytes() const {
  return sizeof(FilteredView) + reach_.bytes() + directed_links_.capacity() * sizeof(DirectedLink);
}

}  // namespace throng
