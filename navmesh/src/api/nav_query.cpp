#include "throng/nav_query.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "agents/mesh_navigator.hpp"
#include "base/heap_guard.hpp"
#include "jobs/float_mode.hpp"
#include "query/coarse_search.hpp"
#include "query/funnel.hpp"
#include "query/wander.hpp"

namespace throng {
namespace {

/// A ray that grazes a corner is in all the polygons round it, and is stopped only if they all stop it.
RayEnd cast_grazing_ray(const FilteredView& view, PolyId start, Vec2 from, Vec2 to) {
  const NavGraph& graph = view.graph();
  const float tolerance = 2 * graph.tolerance();
  RayEnd end = cast_ray(graph, view.access(), start, from, to);
  for (bool went_on = true; went_on && !arrives(graph, end, to);) {
    const Vec2 stop = wall_hit(graph, end.poly, from, to).at;
    PolyId room[16];
    PolyList fan(room);
    fan.step_to(end.poly);
    went_on = false;
    for (std::uint32_t index = 0; index < fan.size() && !went_on; ++index) {
      const RayEnd other = cast_ray(graph, view.access(), fan[index], from, to);
      went_on = arrives(graph, other, to) ||
                length(to - wall_hit(graph, other.poly, from, to).at) < length(to - stop) - tolerance;
      if (went_on) end = other;
      for (const Portal& portal : graph.portals(fan[index])) {
        if (length(closest_on_segment(portal.left(), portal.right(), stop) - stop) <= tolerance &&
            view.access().passes(graph, fan[index], portal.to) &&
            std::ranges::count(fan.all(), portal.to) == 0)
          fan.step_to(portal.to);
      }
    }
  }
  return end;
}

}  // namespace

struct NavQuery::Parts {
  const FilteredView& view() const {
    return navmesh != nullptr ? navmesh->view(mesh_index, filter) : *own_view;
  }
  Result<NavLocation> start(Vec3 from, Vec3 to = {}) const;
  Result<Wanderer> wanderer(Vec3 from, const WanderDef& def);
  void begin_path(RouteStatus status, Vec3 start);
  void add_corner(Vec3 corner);
  void add_leg(PolyList& chain, Vec3 end);
  Path finish_path();
  Result<Path> find_path(const NavLocation& from, const NavLocation& end, RouteStatus status);
  Result<Vec3> point_in(PolyId poly) { return random_location_in(view().graph(), poly, random).at; }

  // Of a world.
  const DynamicNavMesh* navmesh = nullptr;
  const Core* core = nullptr;
  float congestion_weight = 0;
  std::uint32_t mesh_index = 0;
  AreaFilterId filter = AreaFilterId::standard;

  // Of a bare mesh.
  std::optional<NavMesh> mesh;
  std::optional<FilteredView> own_view;

  float placing_distance = NavigationDef{}.placing_distance;
  Arena arena{default_allocator()};
  AStarSearch search;
  CoarseSearch coarse_search;
  Random random{1};
  Path path;
  std::vector<Vec3> corners;
  std::vector<std::uint32_t> links;
};

Result<NavLocation> NavQuery::Parts::start(Vec3 from, Vec3 to) const {
  THRONG_TRY(validate(to, "to"));
  THRONG_TRY(validate(from, "from"));
  const NavLocation location = location_for(view(), from, placing_distance);
  if (!location.found()) return no_ground("the start", from, placing_distance);
  return location;
}

Result<Wanderer> NavQuery::Parts::wanderer(Vec3 from, const WanderDef& def) {
  THRONG_TRY(validate_wander(def));
  const Result<NavLocation> location = start(from);
  THRONG_TRY(location.status());
  THRONG_TRY(search.resize(arena, SearchSize::of(view())));
  return Wanderer(view(), search, *location, def);
}

void NavQuery::Parts::begin_path(RouteStatus status, Vec3 start) {
  path = {status};
  corners.assign(1, start);
  links.clear();
}

void NavQuery::Parts::add_corner(Vec3 corner) {
  path.length += length(corner - corners.back());
  corners.push_back(corner);
}

void NavQuery::Parts::add_leg(PolyList& chain, Vec3 end) {
  const NavGraph& graph = view().graph();
  const Vec3 from = corners.back();
  const float length_before = path.length;
  for_each_corner(
      graph, chain.all(), flat(from), flat(end), [&](const Corner& corner, std::uint32_t /*first*/) {
        const Vec3 at =
            corner.side == TurnSide::none ? end : location_in(graph, chain[corner.portal], corner.at).at;
        if (at != corners.back()) add_corner(at);
        return true;
      });
  path.cost += view().has_even_costs() ? (path.length - length_before) * view().least_cost()
                                       : walk_along(view(), chain, from, end, 1e30F).cost;
}

Path NavQuery::Parts::finish_path() {
  path.corners = corners;
  path.links = links;
  return path;
}

Result<Path> NavQuery::Parts::find_path(const NavLocation& from, const NavLocation& end, RouteStatus status) {
  THRONG_TRY(search.resize(arena, SearchSize::of(view())));

  begin_path(status, from.at);
  PolyList chain = search.empty_chain();
  std::optional<CrowdCost> crowds;
  if (congestion_weight > 0 && core->congestion.has_jams())
    crowds.emplace(core->congestion, core->isa, congestion_weight);
  if (trace_straight(view(), from, end, chain) && (!crowds || (*crowds)(from.at, end.at) == 0)) {
    add_leg(chain, end.at);
    return finish_path();
  }
  search.begin(view(), end, kNoDirectedLink, crowds);
  search.seek(from);
  if (search.run() != AStarSearch::Outcome::found) return Path{};
  AStarSearch::NodeId node = search.first_node();
  for (PolyId poly = from.poly;;) {
    chain.resize(0);
    chain.step_to(poly);
    const AStarSearch::Leg leg = search.trace(node, chain);
    if (!leg.whole) return Status::error(StatusCode::capacity, "the path has more polygons than the mesh");
    const Vec3 leg_end = leg.directed_link != nullptr ? leg.directed_link->entry.at : end.at;
    string_pull(view(), chain, flat(corners.back()), flat(leg_end));
    add_leg(chain, leg_end);
    if (leg.directed_link == nullptr) return finish_path();
    links.push_back(corners.size() - 1);
    add_corner(leg.directed_link->exit.at);
    path.cost += leg.directed_link->cost;
    poly = leg.directed_link->exit.poly;
    node = leg.next;
  }
}

NavQuery::NavQuery(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
NavQuery::NavQuery(NavQuery&& other) noexcept = default;
NavQuery& NavQuery::operator=(NavQuery&& other) noexcept = default;
NavQuery::~NavQuery() = default;

Result<NavQuery> NavQuery::create(const NavMesh& mesh, const AreaFilter& filter) {
  const FloatMode mode;
  return guard_heap([&]() -> Result<NavQuery> {
    THRONG_TRY(validate(filter));
    auto parts = std::make_unique<Parts>();
    parts->mesh = mesh;
    const BakedGraph& tables = *data_of(mesh).baked;
    std::vector<PlacedLink> links;
    for (const std::optional<MeshLink>& link : data_of(mesh).attached_links) {
      links.push_back(link ? place_link(tables.graph, tables.graph, links.size(), link_def(*link),
                                        parts->placing_distance)
                           : PlacedLink{});
    }
    const AreaMask access = access_of(filter).on(tables.graph.kinds());
    parts->own_view.emplace(
        tables.graph, access.is_total() ? tables.regions : std::make_shared<Regions>(tables.graph, access),
        filter, links);
    return NavQuery(std::move(parts));
  });
}

Result<NavQuery> NavQuery::create(const World& world, float radius, AreaFilterId filter) {
  const auto* navigator = static_cast<const MeshNavigator*>(navigation(world));
  if (navigator == nullptr)
    return Status::error(StatusCode::unsupported, "a world of open space has no navmesh to ask");
  if (!(radius >= 0)) return Status::error(StatusCode::invalid_argument, "radius must be 0 or more");
  THRONG_TRY(navigator->navmesh.filters().check(filter));
  std::unique_ptr<Parts> parts;
  if (!heap_suffices([&] { parts = std::make_unique<Parts>(); })) return heap_exhausted();
  parts->navmesh = &navigator->navmesh;
  parts->core = &navigator->core;
  parts->mesh_index = navigator->navmesh.mesh_for(radius);
  parts->filter = filter;
  parts->placing_distance = navigator->navmesh.placing_distance();
  return NavQuery(std::move(parts));
}

Result<NavQuery> NavQuery::create_for(const World& world, const Body& body, AreaFilterId filter) {
  THRONG_TRY(validate(body));
  Result<NavQuery> query = create(world, body.radius, filter);
  if (query) query->parts_->mesh_index = query->parts_->navmesh->mesh_for(body.radius, body.height);
  return query;
}

Result<Vec3> NavQuery::nearest(Vec3 point, float within) const {
  const FloatMode mode;
  THRONG_TRY(validate(point, "point"));
  if (!(within >= 0)) return Status::error(StatusCode::invalid_argument, "within must be 0 or more");
  const FilteredView& view = parts_->view();
  const float reach = std::min(within, 4 * kMaxCoordinate);
  const NavLocation location = nearest_location(view.graph(), point, {reach, reach}, view.access());
  if (!location.found()) return no_ground("the point", point, within);
  return location.at;
}

Result<RayHit> NavQuery::ray(Vec3 from, Vec3 to) const {
  const FloatMode mode;
  const Result<NavLocation> start = parts_->start(from, to);
  THRONG_TRY(start.status());
  const NavGraph& graph = parts_->view().graph();
  // A start at a corner, as on a path, is in several polygons: take the one that the ray heads into.
  const Vec2 nudge = normalized(flat(to - start->at)) * (8 * graph.tolerance());
  const NavLocation ahead =
      nearest_location(graph, start->at + Vec3{nudge.x, 0, nudge.z}, {graph.tolerance(), graph.mesh().climb},
                       parts_->view().access());
  const RayEnd end =
      cast_grazing_ray(parts_->view(), ahead.found() ? ahead.poly : start->poly, flat(start->at), flat(to));
  if (arrives(graph, end, flat(to))) return RayHit{false, location_in(graph, end.poly, flat(to)).at, {}};
  const WallHit hit = wall_hit(graph, end.poly, flat(start->at), flat(to));
  return RayHit{true, location_in(graph, end.poly, hit.at).at, {hit.normal.x, 0, hit.normal.z}};
}

Result<bool> NavQuery::reachable(Vec3 from, Vec3 to) const {
  const FloatMode mode;
  const Result<NavLocation> start = parts_->start(from, to);
  THRONG_TRY(start.status());
  return parts_->view().reaches(*start, to, 0);
}

Result<Path> NavQuery::path(Vec3 from, Vec3 to, bool accept_nearest) {
  const FloatMode mode;
  const Result<NavLocation> start = parts_->start(from, to);
  THRONG_TRY(start.status());
  Destination end = parts_->view().destination(*start, to, 0, accept_nearest);
  if (end.status == RouteStatus::unreachable) return Path{};
  if (end.status == RouteStatus::unloaded) {
    const CoarseGraph& coarse = parts_->navmesh->coarse_graph(parts_->mesh_index);
    THRONG_TRY(parts_->coarse_search.resize(parts_->arena, coarse));
    const NavLocation exit = parts_->coarse_search.find_exit(coarse, parts_->view(), *start, to);
    if (exit.found()) end.location = exit;
  }
  return guard_heap([&] { return parts_->find_path(*start, end.location, end.status); });
}

Status NavQuery::set_congestion_weight(float weight) {
  THRONG_TRY(validate_congestion_weight(weight));
  if (parts_->core == nullptr)
    return Status::error(StatusCode::unsupported, "a query of a bare mesh knows of no crowds");
  parts_->congestion_weight = weight;
  return {};
}

void NavQuery::seed(std::uint64_t seed) { parts_->random = Random(seed); }

namespace {

Status no_open_ground() {
  return Status::error(StatusCode::off_ground, "the filter allows none of the ground, or none is loaded");
}

}  // namespace

Result<Vec3> NavQuery::random_point() {
  const FloatMode mode;
  const Regions& regions = parts_->view().regions();
  if (regions.total_size() == 0) return no_open_ground();
  return parts_->point_in(regions.random_poly(parts_->view().graph(), parts_->random));
}

Result<Vec3> NavQuery::random_point_in_largest_part() {
  const FloatMode mode;
  const Regions& regions = parts_->view().regions();
  if (regions.total_size() == 0) return no_open_ground();
  const std::uint32_t largest[] = {regions.largest()};
  return parts_->point_in(regions.random_poly(parts_->view().graph(), largest, parts_->random));
}

Result<std::size_t> NavQuery::wander(Vec3 from, const WanderDef& def, std::span<Vec3> out,
                                     const std::function<bool(Vec3)>& accept) {
  const FloatMode mode;
  Result<Wanderer> wanderer = parts_->wanderer(from, def);
  THRONG_TRY(wanderer.status());
  constexpr int kMostMisses = 16;  // In a row: among many points, one miss is mere chance.
  std::size_t count = 0;
  for (int misses = 0; count < out.size() && misses < kMostMisses;) {
    const NavLocation location = wanderer->pick(parts_->random, accept ? &accept : nullptr);
    misses = location.found() ? 0 : misses + 1;
    if (location.found()) out[count++] = location.at;
  }
  return count;
}

Result<Path> NavQuery::wander_path(Vec3 from, const WanderDef& def) {
  const FloatMode mode;
  Result<Wanderer> wanderer =
      parts_->wanderer(from, {WanderMethod::random_path, def.range, def.spread, def.away});
  THRONG_TRY(wanderer.status());
  const Random before = parts_->random;
  const NavLocation end = wanderer->pick(parts_->random);
  if (!end.found()) return Path{};
  const bool traced = heap_suffices([&] {
    parts_->begin_path(RouteStatus::complete, parts_->start(from)->at);
    parts_->add_leg(wanderer->chain(), end.at);
  });
  if (traced) return parts_->finish_path();
  parts_->random = before;
  return heap_exhausted();
}

}  // namespace throng
