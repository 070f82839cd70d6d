#include "throng/nav_query.hpp"

#include <optional>
#include <vector>

#include "agents/mesh_navigator.hpp"
#include "base/heap_guard.hpp"
#include "jobs/float_mode.hpp"
#include "query/funnel.hpp"
#include "query/wander.hpp"

namespace throng {

struct NavQuery::Parts {
  const Chart& chart() const { return atlas != nullptr ? atlas->chart(mesh_index, filter) : *own_chart; }
  Result<Place> start(Vec3 from) const;
  Result<Wanderer> wanderer(Vec3 from, const WanderDef& def);
  void begin_path(RouteStatus status, Vec3 start);
  void add_corner(Vec3 corner);
  void add_leg(PolyList& chain, Vec3 end);
  Path finish_path();
  Result<Path> find_path(const Place& from, const Place& end, RouteStatus status);
  Result<Vec3> point_in(PolyId poly) { return random_place_in(chart().ground(), poly, random).at; }

  // Of a world.
  const Atlas* atlas = nullptr;
  std::uint32_t mesh_index = 0;
  AreaFilterId filter = AreaFilterId::standard;

  // Of a bare mesh.
  std::optional<NavMesh> mesh;
  std::optional<Chart> own_chart;

  float placing_distance = NavigationDef{}.placing_distance;
  Arena arena{default_allocator()};
  Search search;
  Random random{1};
  Path path;
  std::vector<Vec3> corners;
  std::vector<std::uint32_t> links;
};

Result<Place> NavQuery::Parts::start(Vec3 from) const {
  THRONG_TRY(validate(from, "from"));
  const Place place = place_for(chart(), from, placing_distance);
  if (!place.found()) return no_ground("the start", from, placing_distance);
  return place;
}

Result<Wanderer> NavQuery::Parts::wanderer(Vec3 from, const WanderDef& def) {
  THRONG_TRY(validate_wander(def));
  const Result<Place> place = start(from);
  THRONG_TRY(place.status());
  THRONG_TRY(search.resize(arena, SearchSize::of(chart())));
  return Wanderer(chart(), search, *place, def);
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
  const GroundMap& ground = chart().ground();
  const Vec3 from = corners.back();
  const float length_before = path.length;
  for_each_corner(
      ground, chain.all(), flat(from), flat(end), [&](const Corner& corner, std::uint32_t /*first*/) {
        const Vec3 at = corner.side == Hand::none ? end : place_in(ground, chain[corner.gate], corner.at).at;
        if (at != corners.back()) add_corner(at);
        return true;
      });
  path.cost += chart().has_even_costs() ? (path.length - length_before) * chart().least_cost()
                                        : walk_along(chart(), chain, from, end, 1e30F).cost;
}

Path NavQuery::Parts::finish_path() {
  path.corners = corners;
  path.links = links;
  return path;
}

Result<Path> NavQuery::Parts::find_path(const Place& from, const Place& end, RouteStatus status) {
  THRONG_TRY(search.resize(arena, SearchSize::of(chart())));

  begin_path(status, from.at);
  PolyList chain = search.empty_chain();
  if (trace_straight(chart(), from, end, chain)) {
    add_leg(chain, end.at);
    return finish_path();
  }
  search.begin(chart(), end);
  search.seek(from);
  if (search.run() != Search::Outcome::found) return Path{};
  Search::NodeId node = search.first_node();
  for (PolyId poly = from.poly;;) {
    chain.resize(0);
    chain.step_to(poly);
    const Search::Leg leg = search.trace(node, chain);
    if (!leg.whole) return Status::error(StatusCode::capacity, "the path has more polygons than the mesh");
    const Vec3 leg_end = leg.hop != nullptr ? leg.hop->entry.at : end.at;
    tighten(chart(), chain, flat(corners.back()), flat(leg_end));
    add_leg(chain, leg_end);
    if (leg.hop == nullptr) return finish_path();
    links.push_back(corners.size() - 1);
    add_corner(leg.hop->exit.at);
    path.cost += leg.hop->cost;
    poly = leg.hop->exit.poly;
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
    const RouteTables& tables = *data_of(mesh).routes;
    std::vector<PlacedLink> links;
    for (const MeshLink& link : mesh.links()) {
      links.push_back(
          place_link(tables.ground, tables.ground, links.size(), link_def(link), parts->placing_distance));
    }
    const Access access = access_for(tables.ground, filter.allowed);
    parts->own_chart.emplace(
        tables.ground, access.is_total() ? tables.regions : std::make_shared<Regions>(tables.ground, access),
        filter, links);
    return NavQuery(std::move(parts));
  });
}

Result<NavQuery> NavQuery::create(const World& world, float radius, AreaFilterId filter) {
  const auto* navigator = static_cast<const MeshNavigator*>(navigation(world));
  if (navigator == nullptr)
    return Status::error(StatusCode::unsupported, "a world of open space has no navmesh to ask");
  if (!(radius >= 0)) return Status::error(StatusCode::invalid_argument, "radius must be 0 or more");
  THRONG_TRY(navigator->atlas.check(filter));
  std::unique_ptr<Parts> parts;
  if (!heap_suffices([&] { parts = std::make_unique<Parts>(); })) return heap_exhausted();
  parts->atlas = &navigator->atlas;
  parts->mesh_index = navigator->atlas.mesh_for(radius);
  parts->filter = filter;
  parts->placing_distance = navigator->atlas.placing_distance();
  return NavQuery(std::move(parts));
}

Result<NavQuery> NavQuery::create_for(const World& world, const Body& body, AreaFilterId filter) {
  THRONG_TRY(validate(body));
  Result<NavQuery> query = create(world, body.radius, filter);
  if (query) query->parts_->mesh_index = query->parts_->atlas->mesh_for(body.radius, body.height);
  return query;
}

Result<Vec3> NavQuery::nearest(Vec3 point, float within) const {
  const FloatMode mode;
  THRONG_TRY(validate(point, "point"));
  if (!(within >= 0)) return Status::error(StatusCode::invalid_argument, "within must be 0 or more");
  const Chart& chart = parts_->chart();
  const float reach = std::min(within, 4 * kMaxCoordinate);
  const Place place = nearest_place(chart.ground(), point, {reach, reach}, chart.access());
  if (!place.found()) return no_ground("the point", point, within);
  return place.at;
}

Result<RayHit> NavQuery::ray(Vec3 from, Vec3 to) const {
  const FloatMode mode;
  THRONG_TRY(validate(to, "to"));
  const Result<Place> start = parts_->start(from);
  THRONG_TRY(start.status());
  const GroundMap& ground = parts_->chart().ground();
  // A start at a corner, as on a path, is in several polygons: take the one that the ray heads into.
  const Vec2 nudge = normalized(flat(to - start->at)) * (8 * ground.tolerance());
  const Place ahead = nearest_place(ground, start->at + Vec3{nudge.x, 0, nudge.z},
                                    {ground.tolerance(), ground.mesh().climb}, parts_->chart().access());
  const RayEnd end = cast_ray(ground, parts_->chart().access(), ahead.found() ? ahead.poly : start->poly,
                              flat(start->at), flat(to));
  if (arrives(ground, end, flat(to))) return RayHit{false, place_in(ground, end.poly, flat(to)).at, {}};
  const WallHit hit = wall_hit(ground, end.poly, flat(start->at), flat(to));
  return RayHit{true, place_in(ground, end.poly, hit.at).at, {hit.normal.x, 0, hit.normal.z}};
}

Result<bool> NavQuery::reachable(Vec3 from, Vec3 to) const {
  const FloatMode mode;
  THRONG_TRY(validate(to, "to"));
  const Result<Place> start = parts_->start(from);
  THRONG_TRY(start.status());
  return parts_->chart().destination(*start, to, 0, false).status == RouteStatus::complete;
}

Result<Path> NavQuery::path(Vec3 from, Vec3 to, bool accept_nearest) {
  const FloatMode mode;
  THRONG_TRY(validate(to, "to"));
  const Result<Place> start = parts_->start(from);
  THRONG_TRY(start.status());
  const Destination end = parts_->chart().destination(*start, to, 0, accept_nearest);
  if (end.status == RouteStatus::unreachable) return Path{};
  return guard_heap([&] { return parts_->find_path(*start, end.place, end.status); });
}

void NavQuery::seed(std::uint64_t seed) { parts_->random = Random(seed); }

namespace {

Status no_open_ground() {
  return Status::error(StatusCode::off_ground, "the filter allows none of the ground");
}

}  // namespace

Result<Vec3> NavQuery::random_point() {
  const FloatMode mode;
  const Regions& regions = parts_->chart().regions();
  if (regions.total_size() == 0) return no_open_ground();
  return parts_->point_in(regions.poly_at(fine_uniform(parts_->random)));
}

Result<Vec3> NavQuery::random_point_in_largest_part() {
  const FloatMode mode;
  const Regions& regions = parts_->chart().regions();
  if (regions.total_size() == 0) return no_open_ground();
  return parts_->point_in(regions.poly_at(regions.largest(), fine_uniform(parts_->random)));
}

Result<std::size_t> NavQuery::wander(Vec3 from, const WanderDef& def, std::span<Vec3> out,
                                     const std::function<bool(Vec3)>& accept) {
  const FloatMode mode;
  Result<Wanderer> wanderer = parts_->wanderer(from, def);
  THRONG_TRY(wanderer.status());
  constexpr int kMostMisses = 16;  // In a row: among many points, one miss is mere chance.
  std::size_t count = 0;
  for (int misses = 0; count < out.size() && misses < kMostMisses;) {
    const Place place = wanderer->pick(parts_->random, accept ? &accept : nullptr);
    misses = place.found() ? 0 : misses + 1;
    if (place.found()) out[count++] = place.at;
  }
  return count;
}

Result<Path> NavQuery::wander_path(Vec3 from, const WanderDef& def) {
  const FloatMode mode;
  Result<Wanderer> wanderer =
      parts_->wanderer(from, {WanderMethod::random_path, def.range, def.spread, def.away});
  THRONG_TRY(wanderer.status());
  const Random before = parts_->random;
  const Place end = wanderer->pick(parts_->random);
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
