#include "agents/routes.hpp"

#include <cassert>

#include "agents/route_repair.hpp"
#include "query/way_out.hpp"

namespace throng {
namespace {

/// Stands in for no polygon.
constexpr Outline kNowhere = Outline::point({4 * kMaxCoordinate, 0}, 0);

}  // namespace

Routes::Routes(Core& core, NavigatorView view, const DynamicNavMesh& navmesh, const NavigationDef& def)
    : writes(view),
      corridors(core.arena, core.agents.max_agents, def.corridor_polygons,
                navmesh.graph(0).has_unloaded_tiles() ? kMaxTilePolys : navmesh.graph(0).poly_count()),
      needs(core.arena.slot_state<SearchNeed>(core.agents.capacity)),
      link_stages(core.arena.slot_state<LinkStage>(core.agents.capacity)),
      passage_stages(core.arena.slot_state<PassageStage>(core.agents.capacity)),
      passage_tickets(core.arena.slot_state<std::uint32_t>(core.agents.capacity)),
      tiles(core.arena.slot_state<TileBox>(core.agents.capacity)),
      facets(core.arena.slot_state<std::uint16_t>(core.agents.capacity)),
      outlines(core.arena.scratch<const Outline*>(core.agents.capacity)),
      core_(core),
      agents_(core.agents),
      navmesh_(navmesh),
      routes_(core.arena.slot_state<Route>(core.agents.capacity)) {
  steering_cache.for_each(
      [&](std::span<float>& column) { column = core.arena.slot_state<float>(core.agents.capacity); });
  forget_all();
}

void Routes::forget_all() {
  const auto fill = [](auto column, const auto& value) { std::fill(column.begin(), column.end(), value); };
  corridors.reset();
  fill(needs, SearchNeed::none);
  fill(link_stages, LinkStage::none);
  fill(passage_stages, PassageStage::none);
  fill(passage_tickets, 0U);
  fill(facets, std::uint16_t{0});
  fill(outlines, &kNowhere);
  fill(routes_, Route{});
  steering_cache.for_each([&](std::span<float> column) { fill(column, 0.0F); });
}

NavLocation Routes::ground_near(Slot slot) const {
  const float distance = navmesh_.placing_distance();
  return nearest_location(graph(slot), agents_.position(slot), {distance, distance});
}

void Routes::put(Slot slot, const NavLocation& location) {
  writes.position.set_position(slot, location.at);
  routes_[slot].poly = location.poly;
  facets[slot] = 0;
  if (routes_[slot].ending == CorridorEnd::none) cover_place(slot);
  if (location.found()) {
    stand_at(slot, flat(location.at));
    expire_walls(slot);
  } else {
    cache_outline(slot);
    clear_walls(slot);
  }
}

void Routes::put_or_displace(Slot slot, const Mesh& before, const NavLocation& location) {
  if (const NavLocation same = ground_under(graph(slot), location.at); same.found()) return put(slot, same);
  if (is_unloaded(graph(slot).mesh(), flat(location.at))) {
    put(slot, {location.at});
    update_dormancy(slot);
    return;
  }
  const NavLocation moved =
      location.found() ? way_out(before, location, navmesh_, routes_[slot].mesh, routes_[slot].filter)
                       : NavLocation{};
  put(slot, moved.found() ? moved : NavLocation{location.at});
  core_.events.push({.kind = moved.found() ? EventKind::displaced : EventKind::trapped,
                     .agent = agents_.id[slot],
                     .value = length(agents_.position(slot) - location.at)});
}

bool Routes::update_dormancy(Slot slot) {
  const bool is_dormant = routes_[slot].poly == kNoPoly && agents_.mover[slot] != Mover::host &&
                          is_unloaded(graph(slot).mesh(), flat(agents_.position(slot)));
  if (is_dormant == agents_.is_dormant(slot)) return is_dormant;
  if (is_dormant) drop(slot);
  is_dormant ? writes.orders.suspend(slot) : writes.orders.wake(slot);
  core_.events.push(
      {.kind = is_dormant ? EventKind::went_dormant : EventKind::woke, .agent = agents_.id[slot]});
  return is_dormant;
}

void Routes::cover_place(Slot slot) {
  const Mesh& mesh = graph(slot).mesh();
  const PolyId poly = routes_[slot].poly;
  tiles[slot] =
      TileBox::of(mesh, poly != kNoPoly ? tile_of(poly) : tile_at(mesh, flat(agents_.position(slot))));
}

void Routes::cover(Slot slot, std::span<const PolyId> chain) {
  for (std::size_t index = 1; index < chain.size(); ++index) {
    if (tile_of(chain[index]) != tile_of(chain[index - 1])) cover(slot, chain[index]);
  }
}

void Routes::stand_at(Slot slot, Vec2 point) {
  const PolyId poly = routes_[slot].poly;
  const Outline* outline = &graph(slot).outline(poly);
  FacetHeight found{0, outline->y};
  if (!outline->is_level()) {
    const std::span<const Outline> all = graph(slot).facets(poly);
    found = locate(all, point, facets[slot]);
    outline = &all[found.facet];
  }
  facets[slot] = found.facet;
  set_outline(slot, *outline);
  writes.position.set_position(slot, {point.x, found.y, point.z});
}

void Routes::forget_outline(Slot slot) { set_outline(slot, kNowhere); }

void Routes::cache_outline(Slot slot) {
  const PolyId poly = routes_[slot].poly;
  const std::span<const Outline> all =
      poly != kNoPoly ? graph(slot).facets(poly) : std::span<const Outline>();
  if (facets[slot] >= all.size()) facets[slot] = 0;
  set_outline(slot, poly == kNoPoly ? kNowhere : all.empty() ? graph(slot).outline(poly) : all[facets[slot]]);
}

bool Routes::set_corridor(Slot slot, std::span<const PolyId> chain, const NavLocation& end,
                          CorridorEnd ending) {
  assert(!chain.empty() && chain.front() == routes_[slot].poly);
  Route& route = routes_[slot];
  corridors.pop(slot, route.corridor, route.corridor.length);
  const std::uint32_t room = corridors.room(slot, route.corridor);
  if (chain.size() - 1 > room) {
    constexpr std::uint32_t kRoomForPushes = 4;
    cut_corridor(slot, chain.first(room + 1 - kRoomForPushes));
    return false;
  }
  corridors.push(slot, route.corridor, chain.subspan(1));
  cover_place(slot);
  cover(slot, chain);
  set_end(slot, end);
  route.ending = ending;
  return true;
}

void Routes::cut_corridor(Slot slot, std::span<const PolyId> chain) {
  leave_link_queue(slot);
  set_corridor(slot, chain, {graph(slot).outline(chain.back()).middle(), chain.back()}, CorridorEnd::cut);
  expire_steer_target(slot);
}

bool Routes::replace_front(Slot slot, std::uint32_t count, std::span<const PolyId> chain,
                           std::uint32_t worker) {
  Corridor& corridor = routes_[slot].corridor;
  corridors.pop(slot, corridor, count);
  // The rest may double back along the new front, and the funnel would lead round the far end of that spur.
  const std::size_t size = chain.size();
  while (chain.size() >= 2 && corridor.length > 0 && corridors.next(corridor) == chain[chain.size() - 2]) {
    corridors.pop(slot, corridor, 1);
    chain = chain.first(chain.size() - 1);
  }
  if (corridor.length + chain.size() - 1 <= corridors.room(slot, corridor)) {
    corridors.push(slot, corridor, chain.subspan(1));
    cover(slot, chain);
    return chain.size() == size;
  }
  PolyId room[128];
  PolyList kept(room);
  kept.replace(0, 0, chain);
  kept.resize(kept.size() + corridors.read(corridor, kept.spare()));
  cut_corridor(slot, kept.all());
  core_.count(Counter::corridors_cut, 1, worker);
  return chain.size() == size;
}

bool Routes::read_chain(Slot slot, std::uint32_t count, PolyList& chain) const {
  assert(chain.empty());
  const Route& route = routes_[slot];
  chain.step_to(route.poly);
  const std::uint32_t read =
      corridors.read(route.corridor, chain.spare().first(std::min<std::size_t>(count, chain.spare().size())));
  chain.resize(1 + read);
  return read == route.corridor.length;
}

void Routes::drop(Slot slot) {
  Route& route = routes_[slot];
  corridors.pop(slot, route.corridor, route.corridor.length);
  set_end(slot, {});
  route.ending = CorridorEnd::none;
  route.answer = RouteStatus::none;
  needs[slot] = SearchNeed::none;
  cover_place(slot);
  leave_link_queue(slot);
  clear_steer_target(slot);
}

void Routes::leave_link_queue(Slot slot) {
  if (link_stages[slot] == LinkStage::crossing) return;
  link_stages[slot] = LinkStage::none;
  writes.progress.link_use[slot] = LinkUse::none;
  routes_[slot].directed_link = kNoDirectedLink;
}

void Routes::clear_steer_target(Slot slot) {
  writes.guidance.guidance[slot] = Guidance::none;
  routes_[slot].end_in_sight = false;
  set_lane(slot, Lane::none);
  passage_stages[slot] = PassageStage::none;
  passage_tickets[slot] = 0;
  keep_steer_target(slot);
}

void Routes::clear_walls(Slot slot) {
  writes.guidance.clear_walls(slot);
  steering_cache.wall_slack_squared[slot] = 1e30F;
}

void Routes::reset(Slot slot) {
  link_stages[slot] = LinkStage::none;
  drop(slot);
  routes_[slot] = {};
  cache_outline(slot);
  steering_cache.for_each([&](std::span<float> column) { column[slot] = 0; });
}

}  // namespace throng
