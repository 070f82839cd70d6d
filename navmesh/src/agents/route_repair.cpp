// A corridor is mended where it broke, by a small search from the last sound polygon to the next: path
// splicing (Stout, "Smart moves", 1996). dtCrowd plans such a route again from the start.
#include "agents/route_repair.hpp"

#include "agents/path_following.hpp"
#include "query/funnel.hpp"
#include "query/way_out.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kLongestSplice = 64;
constexpr std::uint32_t kMostSpliceWork = 150;
constexpr std::uint32_t kWorkPerSplice = 4;
/// Metres that a splice may add besides kMostDirectDetour. After a longer one, another route may be better.
constexpr float kSpliceDetour = 4;
/// Metres of open ground towards its goal for which one who stopped short goes on.
constexpr float kWorthGoingOn = 2;

void await_route(const AgentTable& agents, Routes& routes, Slot slot) {
  if (agents.order[slot] != Order::move || agents.is_dormant(slot)) return;
  routes.ask(slot);
  routes[slot].answer = RouteStatus::none;
  routes.writes.progress.route[slot] = RouteStatus::pending;
}

bool is_near_rebuilt(const NavGraph& graph, PolyId poly, const GroundChange& change) {
  const Vec2 reach{kWallReach, kWallReach};
  bool found = false;
  graph.for_each_tile_near(flat(graph.box(poly).low) - reach, flat(graph.box(poly).high) + reach,
                           [&](std::uint32_t tile) { found |= change.rebuilt(tile); });
  return found;
}

bool steers_well_short_of_end(const AgentTable& agents, const Route& route, Slot slot) {
  const Vec2 from = flat(agents.position(slot));
  return !route.end_in_sight && route.corridor.length > kExtendWithin &&
         4 * distance_squared(from, agents.corner(slot)) < distance_squared(from, flat(route.end.at));
}

}  // namespace

NavLocation way_out(const Mesh& before, const NavLocation& from, const DynamicNavMesh& navmesh,
                    std::uint32_t mesh, AreaFilterId filter) {
  // Not the view's, which knows only the kinds of ground that are left.
  AreaMask access = access_of(navmesh.filters().all()[static_cast<std::size_t>(filter)]);
  access.open &= ~navmesh.filters().closed_areas();
  return way_out(before, from, navmesh.graph(mesh), access);
}

void release_if_on_ground(const AgentTable& agents, Routes& routes, Slot slot, Vec3 position) {
  const NavLocation location = ground_under(routes.graph(slot), position);
  routes.put(slot, location.found() ? location : NavLocation{position});
  routes.update_dormancy(slot);
  if (location.found()) await_route(agents, routes, slot);
}

void RouteRepair::revise_groundless(Slot slot) {
  const Mesh& mesh = routes_.graph(slot).mesh();
  const Vec3 position = agents_.position(slot);
  if (!change_.rebuilt(tile_at(mesh, flat(position)))) return;
  if (!agents_.is_dormant(slot)) return release_if_on_ground(agents_, routes_, slot, position);
  if (routes_.update_dormancy(slot)) return;
  // The ground may not be what it was, and one who was added here has never had any.
  const NavLocation location = routes_.location_or_nearest(slot);
  const float moved = location.found() ? length(flat(location.at - position)) : 0;
  routes_.put(slot, location.found() ? location : NavLocation{position});
  if (!location.found() || moved > mesh.cell) {
    core_.events.push({.kind = location.found() ? EventKind::displaced : EventKind::trapped,
                       .agent = agents_.id[slot],
                       .value = moved});
  }
  await_route(agents_, routes_, slot);
}

bool RouteRepair::find_ground(Slot slot) {
  Route& route = routes_[slot];
  if (const PolyId poly = change_(route.poly); poly != kNoPoly) {
    route.poly = poly;
    if (change_.refreshed(tile_of(poly))) routes_.cache_outline(slot);
    return route.ending != CorridorEnd::none;
  }
  routes_.put_or_displace(slot, change_.before(), routes_.location(slot));
  if (route.poly != kNoPoly && route.ending != CorridorEnd::none) {
    routes_.cover(slot, route.poly);
    return true;
  }
  routes_.drop(slot);
  await_route(agents_, routes_, slot);
  return false;
}

/// Both have their new ids.
bool RouteRepair::can_pass(const FilteredView& view, PolyId from, PolyId to) const {
  if (to == kNoPoly) return false;
  if (change_.rebuilt(tile_of(from)) || change_.rebuilt(tile_of(to)))
    return view.graph().portal(from, to) != nullptr && view.access().passes(view.graph(), from, to);
  return !change_.changes_access() || !change_.refreshed(tile_of(to)) ||
         view.access().passes(view.graph(), from, to);
}

/// Gives `end` its new polygon, and returns whether the route can still end there.
bool RouteRepair::keeps_end(Slot slot, NavLocation& end) const {
  const Route& route = routes_[slot];
  const FilteredView& view = routes_.view(slot);
  const bool is_touched = change_.refreshed(tile_of(end.poly));
  end.poly = change_(end.poly);
  if (route.ending == CorridorEnd::link) {
    const DirectedLink* link = view.directed_link(route.directed_link);
    if (link == nullptr || (end.poly != kNoPoly ? link->entry.poly != end.poly : !(link->entry.at == end.at)))
      return false;
    end.poly = link->entry.poly;
    return true;
  }
  if (end.poly == kNoPoly) {
    const NavLocation same = ground_under(view.graph(), end.at);
    if (same.found()) end = same;
  }
  return end.poly != kNoPoly &&
         (route.ending == CorridorEnd::cut || !is_touched || view.access().allows(view.graph(), end.poly));
}

/// Whether all that the corridor needs is new ids.
bool RouteRepair::is_sound(Slot slot) const {
  const Route& route = routes_[slot];
  const FilteredView& view = routes_.view(slot);
  PolyId last = route.poly;
  bool sound = true;
  routes_.corridors.walk(route.corridor, [&](PolyId poly) {
    sound = can_pass(view, last, change_(poly));
    last = change_(poly);
    return sound;
  });
  NavLocation end = route.end;
  return sound && keeps_end(slot, end) && end.poly == last && change_(route.end.poly) == last;
}

std::uint32_t RouteRepair::bridge(Slot slot, PolyList& chain, std::uint32_t first, std::uint32_t last,
                                  Vec3 end) {
  const FilteredView& view = routes_.view(slot);
  const NavGraph& graph = view.graph();
  if ((first > kExtendWithin && work_ >= credit_) || !view.leads_to(view.region(chain[first]), chain[last]))
    return 0;
  const auto nearest_in = [&](PolyId poly, Vec2 point) {
    // Not on the outline, where a ray could start outside.
    const Vec2 centre = graph.outline(poly).centre;
    return location_in(graph, poly, centre + (closest_in_polygon(graph, poly, point) - centre) * 0.9F);
  };
  const bool is_end = last + 1 == chain.size();
  const NavLocation from =
      first == 0 ? routes_.location(slot)
                 : nearest_in(chain[first], is_end ? flat(end) : graph.outline(chain[last]).centre);
  const NavLocation to = is_end ? NavLocation{end, chain[last]} : nearest_in(chain[last], flat(from.at));

  PolyId room[kLongestSplice];
  PolyList splice(room);
  work_ += kWorkPerSplice;
  if (!trace_straight(view, from, to, splice)) {
    search_.begin(view, to);
    search_.seek(from);
    const bool found = search_.run(kMostSpliceWork) == AStarSearch::Outcome::found;
    work_ += search_.work();
    if (!found) return 0;
    splice.step_to(from.poly);
    const AStarSearch::Leg leg = search_.trace(search_.first_node(), splice);
    if (!leg.whole || leg.directed_link != nullptr || splice.back() != to.poly) return 0;
    const float most = (kMostDirectDetour * length(to.at - from.at) + kSpliceDetour) *
                       std::max(view.cost(from.poly), view.cost(to.poly));
    if (walk_along(view, splice, from.at, to.at, kUnlimited).cost > most) return 0;
  }

  // It may run back along the corridor at either end, and a corridor must have no loop.
  std::span<const PolyId> middle = splice.all();
  const auto place_in_middle = [&](PolyId poly) -> std::size_t {
    return std::ranges::find(middle, poly) - middle.begin();
  };
  for (std::uint32_t index = first - std::min<std::uint32_t>(first, middle.size()); index < first; ++index) {
    if (place_in_middle(chain[index]) == middle.size()) continue;
    middle = middle.subspan(place_in_middle(chain[index]));
    first = index;
  }
  for (std::uint32_t index = std::min<std::uint32_t>(last + middle.size(), chain.size() - 1); index > last;
       --index) {
    if (place_in_middle(chain[index]) == middle.size()) continue;
    middle = middle.first(place_in_middle(chain[index]) + 1);
    last = index;
  }
  return chain.replace(first, last + 1, middle) ? first + middle.size() : 0;
}

void RouteRepair::repair_corridor(Slot slot) {
  Route& route = routes_[slot];
  const FilteredView& view = routes_.view(slot);
  PolyList chain = search_.empty_chain();
  NavLocation end = route.end;
  bool whole =
      routes_.read_chain(slot, route.corridor.length, chain) && !chain.full() && keeps_end(slot, end);
  for (PolyId& poly : chain.all().subspan(1)) poly = change_(poly);
  if (whole && chain.back() != end.poly) chain.replace(chain.size(), chain.size(), {&end.poly, 1});

  std::uint32_t sound = 1;
  while (sound < chain.size()) {
    const auto is_open = [&](PolyId poly) {
      return poly != kNoPoly && view.access().allows(view.graph(), poly);
    };
    // One that was moved may be anywhere near, and in a tile that has not changed.
    if (can_pass(view, chain[sound - 1], chain[sound]) &&
        (sound > 1 || view.graph().portal(chain[0], chain[1]) != nullptr) &&
        (sound + 1 < chain.size() || view.graph().portal(chain[sound - 1], chain[sound]) != nullptr)) {
      ++sound;
      continue;
    }
    const std::uint32_t next = std::ranges::find_if(chain.all().subspan(sound), is_open) -
                               chain.all().subspan(sound).begin() + sound;
    if (next == chain.size()) break;
    const Vec3 last = whole ? end.at : view.graph().outline(chain[next]).middle();
    const std::uint32_t mended = bridge(slot, chain, sound - 1, next, last);
    if (mended == 0) break;
    sound = mended;
  }

  if (whole && sound == chain.size()) {
    if (!routes_.set_corridor(slot, chain.all(), end, route.ending)) await_route(agents_, routes_, slot);
    routes_.expire_steer_target(slot);
    return;
  }
  const float target_radius_squared = routes_.steering_cache.target_radius_squared[slot];
  routes_.cut_corridor(slot, chain.all().first(sound));
  // One obstacle can cut thousands of routes, nearly all of them far beyond the next corner.
  if (steers_well_short_of_end(agents_, route, slot))
    routes_.steering_cache.target_radius_squared[slot] = target_radius_squared;
  await_route(agents_, routes_, slot);
}

void RouteRepair::revise(Slot slot) {
  Route& route = routes_[slot];
  if (agents_.mover[slot] == Mover::host || routes_.link_stages[slot] == LinkStage::crossing) return;
  if (route.poly == kNoPoly) return revise_groundless(slot);
  const bool keeps_polygon = change_(route.poly) != kNoPoly;
  const bool has_route = find_ground(slot);
  if (route.poly == kNoPoly) return;
  const FilteredView& view = routes_.view(slot);
  const bool near_change = change_.refreshed(tile_of(route.poly)) &&
                           (change_.changes_access() || is_near_rebuilt(view.graph(), route.poly, change_));
  if (near_change) routes_.expire_walls(slot);
  if (!has_route) return;

  if (keeps_polygon && is_sound(slot)) {
    routes_.corridors.walk(route.corridor, [&](PolyId& poly) {
      poly = change_(poly);
      return true;
    });
    route.end.poly = change_(route.end.poly);
  } else {
    repair_corridor(slot);
  }
  // The line to its steer target can leave the corridor, and so cross what has changed.
  if (near_change &&
      !cast_ray(view.graph(), view.access(), route.poly, flat(agents_.position(slot)), agents_.corner(slot))
           .reached) {
    routes_.expire_steer_target(slot);
  }
}

/// For one who is bound for unloaded ground: whether that now leads nowhere, or has come where it waits.
bool RouteRepair::has_waited_enough(Slot slot) const {
  const FilteredView& view = routes_.view(slot);
  if (!view.may_lead_over_frontier(routes_.location(slot), agents_.goal(slot), agents_.arrive_within[slot]))
    return true;
  if (routes_[slot].ending != CorridorEnd::none) return false;
  const Vec2 at = flat(agents_.position(slot)),
             reach = Vec2{1, 1} * (kNearFrontier + agents_.arrive_within[slot]);
  bool found = false;
  view.graph().for_each_tile_near(at - reach, at + reach,
                                  [&](std::uint32_t tile) { found |= change_.refreshed(tile); });
  return found;
}

void RouteRepair::review_goal(Slot slot) {
  const Route& route = routes_[slot];
  if (route.poly == kNoPoly) return;
  const FilteredView& view = routes_.view(slot);
  const Vec3 goal = agents_.goal(slot);
  const NavLocation here = routes_.location(slot);
  const bool is_open =
      !is_unloaded(view.graph().mesh(), flat(goal)) && view.reaches(here, goal, agents_.arrive_within[slot]);
  const PolyId end = route.ending != CorridorEnd::none ? route.end.poly : route.poly;
  const bool may_lead_on = change_.changes_access() || change_.refreshed(tile_of(end)) ||
                           change_.refreshed(tile_at(view.graph().mesh(), flat(goal)));
  if (agents_.order[slot] == Order::move) {
    if (is_open || may_lead_on || (agents_.route[slot] == RouteStatus::unloaded && has_waited_enough(slot)))
      routes_.ask(slot);
    return;
  }
  // It has stopped short. An outer wall that falls may let it get nearer, though not there yet.
  const bool is_at_change = agents_.status[slot] == AgentStatus::stopped_short && !change_.changes_access() &&
                            change_.refreshed(tile_of(here.poly));
  const Vec2 ahead = flat(here.at) + normalized(flat(goal - here.at)) * kWorthGoingOn;
  const auto is_clear_ahead = [&] {
    return cast_ray(view.graph(), view.access(), here.poly, flat(here.at), ahead).reached;
  };
  if (is_open || (is_at_change && is_clear_ahead())) routes_.writes.orders.resume(slot);
}

}  // namespace throng
