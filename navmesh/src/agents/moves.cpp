// Keeps an agent's polygon and corridor true as it moves, and as the ground changes under it.
#include "agents/path_following.hpp"
#include "query/way_out.hpp"

namespace throng {
namespace {

/// A cut route is extended when this few polygons are left.
constexpr std::uint32_t kExtendWithin = 8;
/// An agent that is pushed past some of its corridor finds its place again among this many polygons.
constexpr std::uint32_t kRejoinWithin = 8;

void enter_polygon(Routes& routes, Slot slot, PolyId poly, std::uint32_t worker) {
  Route& route = routes[slot];
  const PolyId before = route.poly;
  route.poly = poly;
  if (route.ending == CorridorEnd::none) return;
  if (route.corridor.length > 0 && routes.corridors.next(route.corridor) == poly) {
    routes.corridors.pop(slot, route.corridor, 1);
  } else {
    PolyId ahead[kRejoinWithin];
    const std::uint32_t count = routes.corridors.read(route.corridor, ahead);
    const auto passed = static_cast<std::uint32_t>(std::find(ahead, ahead + count, poly) - ahead);
    if (passed < count) {
      routes.corridors.pop(slot, route.corridor, passed + 1);
    } else {
      const PolyId way_back[] = {poly, before};
      routes.replace_front(slot, 0, way_back, worker);
    }
    routes.expire_steer_target(slot);
  }
  if (route.ending == CorridorEnd::cut && route.corridor.length <= kExtendWithin) routes.ask(slot);
}

void await_route(const AgentTable& agents, Routes& routes, Slot slot) {
  if (agents.order[slot] != Order::move || routes.link_stages[slot] == LinkStage::crossing) return;
  routes.ask(slot);
  routes[slot].answer = RouteStatus::none;
  routes.writes.progress.route[slot] = RouteStatus::pending;
}

bool is_near_rebuilt(const NavGraph& graph, PolyId poly, const Renumbering& renumbering) {
  const Vec2 reach{kWallReach, kWallReach};
  bool found = false;
  graph.for_each_tile_near(flat(graph.box(poly).low) - reach, flat(graph.box(poly).high) + reach,
                           [&](std::uint32_t tile) { found |= renumbering.rebuilt(tile); });
  return found;
}

bool steers_well_short_of_end(const AgentTable& agents, const Route& route, Slot slot) {
  const Vec2 from = flat(agents.position(slot));
  const Vec2 target{agents.corner_x[slot], agents.corner_z[slot]};
  return !route.end_in_sight && route.corridor.length > kExtendWithin &&
         4 * distance_squared(from, target) < distance_squared(from, flat(route.end.at));
}

/// Renumbers the corridor, and returns how many of its polygons can still be walked.
std::uint32_t renumber_corridor(Routes& routes, Slot slot, const Renumbering& renumbering) {
  const FilteredView& view = routes.view(slot);
  const AreaMask access = view.access();
  PolyId last = routes[slot].poly;
  bool last_rebuilt = renumbering.rebuilt(tile_of(last));
  std::uint32_t sound = 0;
  routes.corridors.walk(routes[slot].corridor, [&](PolyId& poly) {
    const bool rebuilt = renumbering.rebuilt(tile_of(poly));
    if (rebuilt) poly = renumbering(poly);
    if ((rebuilt || last_rebuilt) && view.graph().portal(last, poly) == nullptr) return false;
    if (!access.passes(view.graph(), last, poly)) return false;
    last_rebuilt = rebuilt;
    last = poly;
    ++sound;
    return true;
  });
  return sound;
}

}  // namespace

bool move_agent(const AgentTable& agents, Routes& routes, Slot slot, Vec2 target, std::uint32_t worker) {
  Route& route = routes[slot];
  if (route.poly == kNoPoly) return true;
  const FilteredView& view = routes.view(slot);
  const NavGraph& graph = view.graph();
  PolyId room[32];
  PolyList trail(room);
  trail.step_to(route.poly);
  const Vec2 at = move_along_surface(graph, view.access(), flat(agents.position(slot)), target, trail);
  if (trail.size() > 1) {
    for (const PolyId poly : trail.all().subspan(1)) enter_polygon(routes, slot, poly, worker);
    routes.facets[slot] = 0;
    routes.expire_walls(slot);
  }
  routes.stand_at(slot, at);
  return !trail.full();
}

void release_if_on_ground(const AgentTable& agents, Routes& routes, Slot slot, Vec3 position) {
  const NavLocation location = ground_under(routes.graph(slot), position);
  routes.put(slot, location.found() ? location : NavLocation{position});
  if (location.found()) await_route(agents, routes, slot);
}

void revise_route(const AgentTable& agents, Routes& routes, Slot slot, const Renumbering& renumbering,
                  PolyList chain) {
  Route& route = routes[slot];
  if (agents.mover[slot] == Mover::host || routes.link_stages[slot] == LinkStage::crossing) return;
  if (route.poly == kNoPoly) return release_if_on_ground(agents, routes, slot, agents.position(slot));
  const PolyId poly = renumbering(route.poly);
  if (poly == kNoPoly) {
    routes.drop(slot);
    routes.put_or_displace(slot, renumbering.before(), routes.location(slot));
    await_route(agents, routes, slot);
    return;
  }
  const bool refreshed = renumbering.refreshed(tile_of(poly));
  const bool near_change =
      renumbering.empty() || (refreshed && is_near_rebuilt(routes.graph(slot), poly, renumbering));
  route.poly = poly;
  if (refreshed) routes.cache_outline(slot);
  if (near_change) routes.expire_walls(slot);
  if (route.ending == CorridorEnd::none) return;

  const FilteredView& view = routes.view(slot);
  const std::uint32_t sound = renumber_corridor(routes, slot, renumbering);
  route.end.poly = renumbering(route.end.poly);
  bool whole = sound == route.corridor.length &&
               (route.ending == CorridorEnd::cut || view.access().allows(view.graph(), route.end.poly));
  if (whole && route.ending == CorridorEnd::link) {
    const DirectedLink* directed_link = view.directed_link(route.directed_link);
    whole = directed_link != nullptr && directed_link->entry.poly == route.end.poly;
  }
  if (!whole) {
    routes.read_chain(slot, sound, chain);
    const float target_radius_squared = routes.steering_cache.target_radius_squared[slot];
    routes.cut_corridor(slot, chain.all());
    // One obstacle can cut thousands of routes, nearly all of them far beyond the next corner.
    if (steers_well_short_of_end(agents, route, slot))
      routes.steering_cache.target_radius_squared[slot] = target_radius_squared;
    await_route(agents, routes, slot);
  } else if (route.answer == RouteStatus::partial) {
    routes.ask(slot);  // The goal may be within reach now.
  }
  // The line to its steer target can leave the corridor, and so cross what has changed.
  if (near_change && !cast_ray(view.graph(), view.access(), poly, flat(agents.position(slot)),
                               {agents.corner_x[slot], agents.corner_z[slot]})
                          .reached) {
    routes.expire_steer_target(slot);
  }
}

}  // namespace throng
