#include "agents/mesh_ground.hpp"

#include <optional>

#include "core/navigator.hpp"
#include "query/funnel.hpp"
#include "query/sight.hpp"
#include "query/wander.hpp"

namespace throng {
namespace {

/// The work of what goes with a search: finding its ends, and tracing or drawing from it.
constexpr std::uint32_t kLeastWork = 8;
/// Lines of sight that are tested together.
constexpr std::size_t kBatch = 16;
/// Metres. A point right on a wall might round to outside the ground.
constexpr float kOffTheWall = 0.05F;

Answer yes_if(bool holds) { return holds ? Answer::yes : Answer::no; }

/// Gathers the corners, length and cost of a path in its query.
class PathWriter {
 public:
  PathWriter(const FilteredView& view, PathQuery& query, Vec3 start)
      : view_(view), query_(query), last_(start) {
    query.corner_count = 0;
    query.length = query.cost = 0;
    add_corner(start);
  }

  void add_leg(PolyList& chain, Vec3 end) {
    const Vec3 from = last_;
    string_pull(view_, chain, flat(from), flat(end));
    for_each_corner(
        view_.graph(), chain.all(), flat(from), flat(end), [&](const Corner& corner, std::uint32_t) {
          const bool turns = corner.side != TurnSide::none;
          const Vec3 at = turns ? location_in(view_.graph(), chain[corner.portal], corner.at).at : end;
          if (at != last_) add_corner(at);
          return true;
        });
    query_.cost += walk_along(view_, chain, from, end, kUnlimited).cost;
  }
  void add_link(const DirectedLink& link) {
    add_corner(link.exit.at);
    query_.cost += link.cost;
  }

 private:
  void add_corner(Vec3 at) {
    if (query_.corner_count < query_.capacity) query_.corners[query_.corner_count] = at;
    ++query_.corner_count;
    query_.length += length(at - last_);
    last_ = at;
  }

  const FilteredView& view_;
  PathQuery& query_;
  Vec3 last_;
};

/// Calls visit(point) for evenly spaced points just inside the polygon's walls.
template <typename Visit>
void for_each_cover_point(const NavGraph& graph, PolyId poly, const PositionQuery& query,
                          const Visit& visit) {
  for (const Wall& wall : graph.mesh().walls(poly)) {
    const Vec2 along = wall.to - wall.from;
    const float size = length(along);
    // A rounded corner is many short walls, and hides nobody.
    if (size < std::min(query.spacing / 2, graph.mesh().agent_radius * 2) || size < kOffTheWall) continue;
    const Vec2 outward = right_of(along) * (1 / size);
    if (query.hidden_from.used && dot(outward, flat(query.hidden_from.place) - wall.from) <= 0) continue;
    // The points belong to the wall, so that all queries find the same ones.
    const float count = std::max(std::floor(size / query.spacing + 0.5F), 1.0F);
    const float middle = dot(flat(query.centre) - wall.from, along) / size;
    const auto place_at = [&](float metres) {
      return static_cast<int>(std::clamp(metres / size * count, 0.0F, count - 1));
    };
    for (int place = place_at(middle - query.radius); place <= place_at(middle + query.radius); ++place) {
      const Vec2 point =
          wall.from + along * ((static_cast<float>(place) + 0.5F) / count) - outward * kOffTheWall;
      if (length(point - flat(query.centre)) <= query.radius) visit(closest_in_polygon(graph, poly, point));
    }
  }
}

/// A flood's ways go by portal nodes, and so can be metres longer than the walk. Pulling one taut gives the
/// walk.
float taut_cost(const FilteredView& view, const AStarSearch& flood, const NavLocation& start,
                const NavLocation& end, AStarSearch::Way way) {
  if (way.node == 0) return kUnlimited;
  if (end.poly == start.poly) return way.cost;
  PolyList chain = flood.empty_chain();
  if (view.has_even_costs() && trace_straight(view, start, end, chain))
    return length(end.at - start.at) * view.least_cost();
  chain.step_to(end.poly);
  return flood.trace(way.node, chain).whole ? walk_along(view, chain, end.at, start.at, kUnlimited).cost
                                            : way.cost;
}

}  // namespace

NavLocation MeshGround::locate(Slot slot, Vec3 point) const {
  if (point == core_.agents.position(slot)) return routes_.location_or_nearest(slot);
  return location_for(routes_.view(slot), point, navmesh_.placing_distance());
}

void MeshGround::answer(std::span<const Slot> slots, std::span<NearestQuery> queries) {
  for (NearestQuery& query : queries) {
    if (query.answer != Answer::later) continue;
    const FilteredView& view = routes_.view(slots[query.i]);
    const NavLocation found =
        nearest_location(view.graph(), query.point, {query.within, query.within}, view.access());
    query.answer = yes_if(found.found());
    query.nearest = found.at;
  }
}

void MeshGround::answer(std::span<const Slot> slots, std::span<RayQuery> queries) {
  for (RayQuery& query : queries) {
    if (query.answer != Answer::later) continue;
    const NavLocation start = locate(slots[query.i], query.from);
    query = {query.i, query.from, query.to, Answer::no, query.from, {}};
    if (!start.found()) continue;
    const FilteredView& view = routes_.view(slots[query.i]);
    const NavGraph& graph = view.graph();
    const Vec2 to = flat(query.to);
    // A corner of a path is in several polygons: take the one that the ray heads into.
    const Vec2 step = normalized(to - flat(start.at)) * (8 * graph.tolerance());
    const NavLocation ahead = nearest_location(graph, start.at + Vec3{step.x, 0, step.z},
                                               {graph.tolerance(), graph.mesh().climb}, view.access());
    const RayEnd end =
        cast_ray(graph, view.access(), ahead.found() ? ahead.poly : start.poly, flat(start.at), to);
    query.answer = yes_if(arrives(graph, end, to));
    const WallHit hit =
        query.answer == Answer::yes ? WallHit{to, {}} : wall_hit(graph, end.poly, flat(start.at), to);
    query.end = location_in(graph, end.poly, hit.at).at;
    query.normal = {hit.normal.x, 0, hit.normal.z};
  }
}

void MeshGround::test_level_sight(std::span<SightQuery> queries) const {
  for (std::size_t next = 0; next < queries.size();) {
    LevelRay rays[kBatch];
    SightQuery* askers[kBatch];
    std::size_t count = 0;
    for (; next < queries.size() && count < kBatch; ++next) {
      SightQuery& query = queries[next];
      if (query.answer != Answer::later) continue;
      askers[count] = &query;
      rays[count++] = {query.from + Vec3{0, query.from_height, 0}, query.to + Vec3{0, query.to_height, 0}};
    }
    std::uint8_t clear[kBatch];
    core_.navigator->test_level_rays({rays, count}, {clear, count});
    for (std::size_t index = 0; index < count; ++index) askers[index]->answer = yes_if(clear[index] != 0);
  }
}

void MeshGround::answer(std::span<const Slot> slots, std::span<SightQuery> queries) {
  if (core_.navigator->has_level_sight()) return test_level_sight(queries);
  const SightQuery* last = nullptr;
  NavLocation from;
  for (std::size_t next = 0; next < queries.size();) {
    Sight sights[kBatch];
    SightQuery* askers[kBatch];
    std::size_t count = 0;
    for (; next < queries.size() && count < kBatch; ++next) {
      SightQuery& query = queries[next];
      if (query.answer != Answer::later) continue;
      if (last == nullptr || last->i != query.i || last->from != query.from)
        from = locate(slots[query.i], query.from);
      last = askers[count] = &query;
      sights[count++] = {&routes_.graph(slots[query.i]), from, query.to};
    }
    std::uint8_t clear[kBatch];
    test_sights({sights, count}, clear);
    for (std::size_t index = 0; index < count; ++index) askers[index]->answer = yes_if(clear[index] != 0);
  }
}

void MeshGround::answer(std::span<const Slot> slots, std::span<ReachQuery> queries) {
  for (ReachQuery& query : queries) {
    if (query.answer != Answer::later) continue;
    const NavLocation start = locate(slots[query.i], query.from);
    const FilteredView& view = routes_.view(slots[query.i]);
    query.answer =
        yes_if(start.found() && view.destination(start, query.to, 0, false).status == RouteStatus::complete);
  }
}

std::uint32_t MeshGround::find_path(Slot slot, PathQuery& query, std::uint32_t worker) {
  const FilteredView& view = routes_.view(slot);
  const NavLocation start = locate(slot, query.from);
  const Destination goal = start.found() ? view.destination(start, query.to, 0, false) : Destination{};
  query.answer = yes_if(goal.status == RouteStatus::complete);
  if (query.answer == Answer::no) return kLeastWork;

  AStarSearch& search = planner_.work_space(worker);
  PathWriter path(view, query, start.at);
  PolyList chain = search.empty_chain();
  if (trace_straight(view, start, goal.location, chain)) {
    path.add_leg(chain, goal.location.at);
    return kLeastWork;
  }
  search.begin(view, goal.location);
  search.seek(start);
  const AStarSearch::Outcome outcome = search.run();
  if (outcome != AStarSearch::Outcome::found)
    query.answer = outcome == AStarSearch::Outcome::exhausted ? Answer::no : Answer::too_far;
  AStarSearch::Leg leg{.next = search.first_node()};
  while (query.answer == Answer::yes) {
    chain.resize(0);
    chain.step_to(leg.directed_link != nullptr ? leg.directed_link->exit.poly : start.poly);
    leg = search.trace(leg.next, chain);
    if (!leg.whole) {
      query.answer = Answer::too_far;
    } else if (leg.directed_link == nullptr) {
      path.add_leg(chain, goal.location.at);
      break;
    } else {
      path.add_leg(chain, leg.directed_link->entry.at);
      path.add_link(*leg.directed_link);
    }
  }
  return kLeastWork + search.work();
}

NavLocation MeshGround::wander_start(const PointRequest& request) const {
  const NavLocation own = routes_.location_or_nearest(request.slot);
  if (!request.centre || !own.found()) return own;
  // These take only the region from the polygon, so their centre may be inside a building.
  if (request.def.method <= WanderMethod::anywhere) return {*request.centre, own.poly};
  return routes_.view(request.slot)
      .destination(own, *request.centre, navmesh_.placing_distance(), false)
      .location;
}

std::uint32_t MeshGround::pick_points(std::span<PointRequest> requests, std::uint32_t worker) {
  AStarSearch& search = planner_.work_space(worker);
  std::optional<Wanderer> wanderer;
  const PointRequest* last = nullptr;
  std::uint32_t work = 0;
  for (PointRequest& request : requests) {
    request.found = false;
    work += kLeastWork;
    if (!wanderer || request.slot != last->slot || request.centre != last->centre ||
        !wanderer->adopt(request.def)) {
      const NavLocation from = wander_start(request);
      if (!from.found()) continue;
      wanderer.emplace(routes_.view(request.slot), search, from, request.def);
      if (request.def.method > WanderMethod::anywhere) work += search.work() + search.reached_count();
      last = &request;
    }
    const NavLocation location = wanderer->pick(request.random);
    request.point = location.at;
    request.found = location.found();
    if (wanderer->was_cut()) core_.count(Counter::wanders_cut, 1, worker);
  }
  return work;
}

// One flood from the agent gives the polygons to put points on, on every storey, and each point's path cost.
GroundQueries::Spread MeshGround::spread_points(Slot slot, Vec3 from, const PositionQuery& query,
                                                std::span<GroundPoint> out, std::uint32_t worker) {
  const NavLocation start = locate(slot, from);
  if (!start.found()) return {};
  const FilteredView& view = routes_.view(slot);
  const NavGraph& graph = view.graph();
  AStarSearch& search = planner_.work_space(worker);
  Spread spread{.was_cut = !search.flood(view, start, query.path_cost.max)};
  for (std::uint32_t index = 0; index < search.reached_count(); ++index) {
    const PolyId poly = search.reached(index);
    const auto& [low, high] = graph.box(poly);
    const Vec2 aside = {gap(query.centre.x, low.x, high.x), gap(query.centre.z, low.z, high.z)};
    if (length(aside) > query.radius || !view.access().allows(graph, poly)) continue;
    const auto offer = [&](Vec2 point) {
      const NavLocation end = location_in(graph, poly, point);
      if (spread.was_cut && spread.count == out.size()) return;
      if (std::abs(end.at.y - query.centre.y) > query.radius) return;
      const float cost = taut_cost(view, search, start, end, search.way_to(index, end.at));
      if (!(cost <= query.path_cost.max && cost < kUnlimited)) return;
      spread.was_cut |= spread.count == out.size();
      if (spread.count < out.size()) out[spread.count++] = {end.at, cost};
    };
    if (query.pattern == PointPattern::cover) {
      for_each_cover_point(graph, poly, query, offer);
    } else {
      for_each_pattern_point(query, flat(low), flat(high), [&](Vec2 point) {
        if (graph.outline(poly).contains(point)) offer(point);
      });
    }
  }
  return spread;
}

}  // namespace throng
