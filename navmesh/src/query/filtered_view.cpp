#include "query/filtered_view.hpp"

#include <cmath>
#include <tuple>
#include <utility>

#include "query/way_out.hpp"

namespace throng {

PlacedLink place_link(const NavGraph& baked, const NavGraph& current, std::uint32_t index, const LinkDef& def,
                      float distance) {
  PlacedLink link{{}, index, def};
  const Mesh& mesh = baked.mesh();
  if (mesh.agent_radius > def.max_radius) return link;
  for (const int end : {0, 1}) {
    const NavLocation location = loaded_ground_near(baked, end == 0 ? def.start : def.end, distance);
    if (location.found())
      link.ends[end] = nearest_location(current, location.at, {mesh.cell, mesh.climb + mesh.cell});
    if (!link.ends[end].found()) continue;
    link.distances[end] = landmark_distances_at(current, link.ends[end]);
  }
  const float units = length(link.ends[1].at - link.ends[0].at) / current.landmark_unit();
  for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
    const float saved = std::abs(link.distances[0].to[landmark] - link.distances[1].to[landmark]) - units;
    link.savings.to[landmark] = static_cast<std::int16_t>(std::max(std::ceil(saved), 0.0F));
  }
  return link;
}

LinkDef link_def(const MeshLink& link) {
  return {
      .start = link.start, .end = link.end, .two_way = link.two_way, .area = link.area, .flags = link.flags};
}

Status validate(const AreaFilter& filter) {
  for (std::uint32_t area = 0; area < kAreaCount; ++area) {
    if (filter.costs[area] >= 0.001F && filter.costs[area] <= 1000) continue;
    return Status::error(StatusCode::invalid_argument,
                         "AreaFilter::costs[%u] is %g; it must be 0.001 to 1000", area,
                         static_cast<double>(filter.costs[area]));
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

FilteredView::FilteredView(const NavGraph& graph, std::shared_ptr<const Regions> regions,
                           const AreaFilter& filter, std::span<const PlacedLink> links)
    : savings_(graph.landmark_savings()),
      graph_(&graph),
      regions_(std::move(regions)),
      access_(access_of(filter).on(graph.kinds())),
      costs_(filter.costs) {
  std::vector<RegionEdge> edges;
  regions_->list_exits(edges);
  directed_links_.reserve(2 * links.size());
  std::uint64_t used = graph.kinds().areas & filter.allowed;
  for (const PlacedLink& link : links) {
    const auto usable = [&](const NavLocation& end) {
      return end.found() && access_.allows(graph, end.poly);
    };
    if (!access_of(filter).allows({link.def.area, link.def.flags}) || !usable(link.ends[0]) ||
        !usable(link.ends[1]))
      continue;
    add_link(link, edges);
    used |= std::uint64_t{1} << link.def.area;
  }
  std::sort(directed_links_.begin(), directed_links_.end(), [](const DirectedLink& a, const DirectedLink& b) {
    return std::tie(a.exit.poly, a.id) < std::tie(b.exit.poly, b.id);
  });
  reach_ = Reachability(edges);

  float most_cost = 0;
  least_cost_ = used != 0 ? 1000 : 1;
  for (std::uint8_t area = 0; area < kAreaCount; ++area) {
    if ((used >> area & 1) == 0) continue;
    least_cost_ = std::min(least_cost_, costs_[area]);
    most_cost = std::max(most_cost, costs_[area]);
  }
  even_costs_ = most_cost <= least_cost_;
}

void FilteredView::add_link(const PlacedLink& link, std::vector<RegionEdge>& edges) {
  const auto& [start, end] = link.ends;
  const float cost = length(end.at - start.at) * costs_[link.def.area] + link.def.extra_cost;
  directed_links_.push_back({link.distances[0], start, end, cost, directed_link_id(link.index, false)});
  if (link.def.two_way)
    directed_links_.push_back({link.distances[1], end, start, cost, directed_link_id(link.index, true)});
  edges.push_back({region(start.poly), region(end.poly), link.def.two_way});
  for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
    std::int16_t& total = savings_.to[landmark];
    total = static_cast<std::int16_t>(std::min(total + link.savings.to[landmark], INT16_MAX));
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

std::size_t FilteredView::bytes() const {
  return sizeof(FilteredView) + reach_.bytes() + directed_links_.capacity() * sizeof(DirectedLink);
}

}  // namespace throng
