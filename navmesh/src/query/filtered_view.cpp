#include "query/filtered_view.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace throng {

PlacedLink place_link(const GroundMap& baked, const GroundMap& current, std::uint32_t index,
                      const LinkDef& def, float distance) {
  PlacedLink link{{}, index, def};
  const Mesh& mesh = baked.mesh();
  if (mesh.agent_radius > def.max_radius) return link;
  for (const int end : {0, 1}) {
    const Place place = nearest_place(baked, end == 0 ? def.start : def.end, {distance, distance});
    if (place.found()) link.ends[end] = nearest_place(current, place.at, {mesh.cell, mesh.climb + mesh.cell});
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

Place place_for(const Chart& chart, Vec3 point, float distance) {
  const Place open = nearest_place(chart.ground(), point, {distance, distance}, chart.access());
  return open.found() ? open : nearest_place(chart.ground(), point, {distance, distance});
}

Marks marks_at(const GroundMap& ground, const Place& place) {
  const std::span<const GateSpot> spots = ground.spots(place.poly);
  const Marks* marks = ground.marks(place.poly);
  Marks result{};
  if (spots.empty()) return result;
  constexpr std::int16_t kMost = 32767;
  result.to.fill(kMost);
  for (std::size_t spot = 0; spot < spots.size(); ++spot) {
    const float units = length(spots[spot].at - place.at) / ground.mark_unit();
    const auto step = static_cast<std::int16_t>(std::min(units, static_cast<float>(kMost)));
    const auto room = static_cast<std::int16_t>(kMost - step);
    for (std::uint32_t mark = 0; mark < kLandmarks; ++mark) {
      const auto by_spot = static_cast<std::int16_t>(std::min(marks[spot].to[mark], room) + step);
      result.to[mark] = std::min(result.to[mark], by_spot);
    }
  }
  return result;
}

Chart::Chart(const GroundMap& ground, std::shared_ptr<const Regions> regions, const AreaFilter& filter,
             std::span<const PlacedLink> links)
    : ground_(&ground),
      regions_(std::move(regions)),
      access_(access_for(ground, filter.allowed)),
      costs_(filter.costs) {
  std::vector<Passage> passages(regions_->exits().begin(), regions_->exits().end());
  std::uint64_t used = ground.areas() & filter.allowed;
  for (const PlacedLink& link : links) {
    const auto usable = [&](const Place& end) { return end.found() && access_.allows(ground, end.poly); };
    if (!Access{filter.allowed}.allows(link.def.area) || !usable(link.ends[0]) || !usable(link.ends[1]))
      continue;
    add_link(link, passages);
    used |= std::uint64_t{1} << link.def.area;
  }
  std::sort(hops_.begin(), hops_.end(), [](const Hop& a, const Hop& b) {
    return std::tie(a.exit.poly, a.id) < std::tie(b.exit.poly, b.id);
  });
  reach_ = Reach(regions_->count(), passages);

  float most_cost = 1;
  least_cost_ = used != 0 ? 1000 : 1;
  for (std::uint8_t area = 0; area < kAreaCount; ++area) {
    if (!Access{used}.allows(area)) continue;
    least_cost_ = std::min(least_cost_, costs_[area]);
    most_cost = std::max(most_cost, costs_[area]);
  }
  even_costs_ = most_cost <= least_cost_;
}

void Chart::add_link(const PlacedLink& link, std::vector<Passage>& passages) {
  const auto& [start, end] = link.ends;
  const float metres = length(end.at - start.at);
  const float cost = metres * costs_[link.def.area] + link.def.extra_cost;
  const Marks start_marks = marks_at(*ground_, start);
  const Marks end_marks = marks_at(*ground_, end);
  hops_.push_back({start_marks, start, end, cost, hop_id(link.index, false)});
  if (link.def.two_way) hops_.push_back({end_marks, end, start, cost, hop_id(link.index, true)});
  passages.push_back({region(start.poly), region(end.poly), link.def.two_way});

  for (std::uint32_t mark = 0; mark < kLandmarks; ++mark) {
    const float saved = std::abs(start_marks.to[mark] - end_marks.to[mark]) - metres / ground_->mark_unit();
    std::int16_t& total = link_savings_.to[mark];
    total = static_cast<std::int16_t>(std::min(total + std::max(std::ceil(saved), 0.0F), 32767.0F));
  }
}

std::span<const Hop> Chart::find_hops(PolyId poly) const {
  const auto first =
      std::partition_point(hops_.begin(), hops_.end(), [&](const Hop& hop) { return hop.exit.poly < poly; });
  return {first, std::find_if(first, hops_.end(), [&](const Hop& hop) { return hop.exit.poly != poly; })};
}

const Hop* Chart::hop(HopId id) const {
  const auto found = std::find_if(hops_.begin(), hops_.end(), [&](const Hop& hop) { return hop.id == id; });
  return found != hops_.end() ? &*found : nullptr;
}

Place Chart::near_side(const Place& from, Vec3 goal, Extent extent, Place nearest) const {
  const Marks start = marks_at(*ground_, from);
  const auto cost_of = [&](const Place& end) {
    return std::max(landmark_bound(start, marks_at(*ground_, end)), length(end.at - from.at)) +
           kMostDirectDetour * length(flat(end.at - goal));
  };
  float least = cost_of(nearest);
  const Vec2 reach{extent.sideways, extent.sideways};
  ground_->for_each_poly_near(flat(goal) - reach, flat(goal) + reach, [&](PolyId poly) {
    const Vec2 point = closest_in_polygon(*ground_, poly, flat(goal));
    if (length(point - flat(goal)) > extent.sideways || !leads_to(region(from.poly), poly)) return;
    const Place end = place_in(*ground_, poly, point);
    const float cost = cost_of(end);
    if (std::abs(end.at.y - goal.y) > extent.vertical || cost >= least) return;
    least = cost;
    nearest = end;
  });
  return nearest;
}

Destination Chart::destination(const Place& from, Vec3 goal, float tolerance, bool accept_nearest) const {
  const auto reachable = [this, start = region(from.poly)](PolyId poly) { return leads_to(start, poly); };
  const Extent extent = goal_extent(ground_->mesh(), tolerance);
  if (const Place place = nearest_place(*ground_, goal, extent, reachable); place.found()) {
    const bool is_off_ground = length(flat(place.at - goal)) > edge_margin(ground_->mesh());
    return {is_off_ground ? near_side(from, goal, extent, place) : place, RouteStatus::complete};
  }
  if (!accept_nearest) return {};
  const Place nearest = nearest_place_anywhere(*ground_, goal, reachable);
  return {nearest, nearest.found() ? RouteStatus::partial : RouteStatus::unreachable};
}

std::size_t Chart::bytes() const { return sizeof(Chart) + reach_.bytes() + hops_.capacity() * sizeof(Hop); }

}  // namespace throng
