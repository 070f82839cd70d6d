// The navigator in save files and rollback images.
#include <vector>

#include "agents/mesh_navigator.hpp"
#include "base/heap_guard.hpp"

namespace throng {
namespace {

/// Calls visit for each plain field, in the order of the save file.
template <typename AnyRoute, typename Visit>
void for_each_field(AnyRoute& route, std::uint16_t& facet, const Visit& visit) {
  const auto each = [&](auto&... fields) { (visit(fields), ...); };
  each(route.poly, route.end.at, route.end.poly, route.goal, route.drift, route.directed_link, route.banned,
       route.ticket, facet, route.mesh, route.ending, route.answer);
}

/// Whether a polygon is near enough to hold a point that the file says it does.
bool holds(const NavGraph& graph, const NavLocation& location) {
  return graph.mesh().contains(location.poly) && in_range(location.at) &&
         length(closest_in_polygon(graph, location.poly, flat(location.at)) - flat(location.at)) <= 1;
}

bool is_sound(const MeshNavigator& navigator, Slot slot) {
  const Route& route = navigator.routes[slot];
  const SearchNeed need = navigator.routes.needs[slot];
  const LinkStage stage = navigator.routes.link_stages[slot];
  if (route.mesh >= navigator.navmesh.meshes().size() || route.ending > CorridorEnd::link ||
      !(route.answer <= RouteStatus::pending || is_answer(route.answer)) || stage > LinkStage::crossing ||
      !in_range(route.goal) || !in_range(route.end.at) || !(route.drift >= 0) || need > SearchNeed::in_slot ||
      static_cast<int>(need) == 3) {
    return false;
  }
  if (navigator.core.agents.is_dormant(slot) &&
      (route.poly != kNoPoly || stage != LinkStage::none || need != SearchNeed::none)) {
    return false;
  }
  const NavGraph& graph = navigator.routes.graph(slot);
  const bool has_link = navigator.navmesh.links().has(link_of(route.directed_link));
  const bool queues = stage != LinkStage::none && stage != LinkStage::crossing;
  if ((stage != LinkStage::none || route.ending == CorridorEnd::link) && !has_link) return false;
  if (queues && route.ending != CorridorEnd::link) return false;
  if (route.poly == kNoPoly) return route.ending == CorridorEnd::none && need <= SearchNeed::quick_search;
  return stage != LinkStage::crossing && holds(graph, navigator.routes.location(slot)) &&
         (route.ending == CorridorEnd::none || holds(graph, route.end));
}

/// The nearest ground, however far. It keeps to open areas and the point's storey where it can.
NavLocation nearest_on_storey(const FilteredView& view, Vec3 point) {
  const NavGraph& graph = view.graph();
  const Mesh& mesh = graph.mesh();
  // Whoever stood in a closed area stays there.
  NavLocation location = nearest_location(graph, point, {mesh.cell, mesh.climb + mesh.cell});
  for (float reach = 2; !location.found() && reach < 100; reach *= 3)
    location = nearest_location(graph, point, {reach, mesh.agent_height / 2}, view.access());
  if (!location.found())
    location = nearest_location_anywhere(graph, point, [](PolyId /*poly*/) { return true; });
  return location.found() ? location : NavLocation{point};
}

bool is_chain(const NavGraph& graph, std::span<const PolyId> chain) {
  for (std::size_t index = 1; index < chain.size(); ++index) {
    if (graph.portal(chain[index - 1], chain[index]) == nullptr) return false;
  }
  return true;
}

}  // namespace

void MeshNavigator::save(Writer& writer) const {
  const AgentTable& agents = core.agents;
  writer.section("NAVI");
  writer.put(navmesh.fingerprint());
  for (Slot slot = 0; slot < agents.slot_count(); ++slot) writer.put(routes[slot].filter);
  navmesh.save(writer);

  writer.section("NAVR");
  SteeringCache steering_cache = routes.steering_cache;
  steering_cache.for_each(
      [&](std::span<float> column) { writer.put_all(column.first(agents.slot_count())); });
  for (Slot slot = 0; slot < agents.slot_count(); ++slot) {
    if (!agents.alive(slot)) continue;
    const Route& route = routes[slot];
    for_each_field(route, routes.facets[slot], [&](auto field) { writer.put(field); });
    writer.put(route.end_in_sight, routes.needs[slot], routes.link_stages[slot], route.corridor.length);
    routes.corridors.walk(route.corridor, [&](PolyId poly) {
      writer.put(poly);
      return true;
    });
  }
  planner.save(writer);

  writer.section("PASS");
  writer.put_all(routes.passage_stages.first(agents.slot_count()));
  writer.put_all(routes.passage_tickets.first(agents.slot_count()));
  writer.put_all(planner.review_debts());
  planner.tolls.save(writer);
  planner.save_field(writer);
  planner.save_backlog(writer);
}

Status MeshNavigator::load(const Container& file, LoadReport& report) {
  const AgentTable& agents = core.agents;
  routes.forget_all();
  planner.reset();
  const bool had_mesh = file.has("NAVI");
  Reader reader = file.section("NAVI");
  const bool same_level = had_mesh && reader.get<std::uint64_t>() == navmesh.fingerprint();
  if (had_mesh) {
    THRONG_TRY(loading_.emplace(navmesh, core.clock().tick).load(file, same_level));
    THRONG_TRY(planner.fit_navmesh());
    for (Slot slot = 0; slot < agents.slot_count(); ++slot) {
      const auto filter = reader.get<AreaFilterId>();
      reader.require(navmesh.filters().check(filter).ok(), "an agent's area filter is missing");
      if (agents.alive(slot)) routes[slot].filter = filter;
    }
    THRONG_TRY(reader.status());
  }
  if (!same_level) {
    report.level_changed = true;
    place_again();
    return {};
  }
  reader = file.section("NAVR");
  THRONG_TRY(guard_heap([&] { return load_routes(reader); }));
  THRONG_TRY(planner.load(reader));
  THRONG_TRY(planner.load_field(file));
  THRONG_TRY(planner.load_backlog(file));
  return file.has("PASS") ? load_passages(file.section("PASS")) : Status();
}

Status MeshNavigator::load_passages(Reader reader) {
  const AgentTable& agents = core.agents;
  reader.get_all(routes.passage_stages.first(agents.slot_count()));
  reader.get_all(routes.passage_tickets.first(agents.slot_count()));
  reader.get_all(planner.review_debts());
  planner.tolls.load(reader);
  for (const std::int32_t debt : planner.review_debts())
    reader.require(debt >= 0 && debt < 1 << 30, "the planner's turns are out of range");
  for (Slot slot = 0; slot < agents.slot_count(); ++slot) {
    const PassageStage stage = routes.passage_stages[slot];
    reader.require(stage == PassageStage::none ||
                       (stage <= PassageStage::inside && routes[slot].ending != CorridorEnd::none),
                   "an agent with no route is at a passage");
  }
  return reader.status();
}

void MeshNavigator::end_load(const Status& outcome) {
  // load() has made the planner's room, so only the outcome can fail.
  if (loading_) static_cast<void>(finish(*loading_, outcome));
  loading_.reset();
}

Status MeshNavigator::load_routes(Reader& reader) {
  const AgentTable& agents = core.agents;
  routes.steering_cache.for_each([&](std::span<float> column) {
    reader.get_all(column.first(agents.slot_count()));
    for (const float value : column)
      reader.require(std::abs(value) <= 1e30F, "an agent's guidance is out of range");
  });
  std::vector<PolyId> chain;
  for (Slot slot = 0; slot < agents.slot_count(); ++slot) {
    if (!agents.alive(slot)) {
      routes.steering_cache.for_each([&](std::span<float> column) { column[slot] = 0; });
      continue;
    }
    Route& route = routes[slot];
    for_each_field(route, routes.facets[slot],
                   [&]<typename Field>(Field& field) { field = reader.get<Field>(); });
    route.end_in_sight = reader.get_flag();
    reader.get_each(routes.needs[slot], routes.link_stages[slot]);
    chain.assign(std::size_t{1} + reader.get_count(sizeof(PolyId)), route.poly);
    reader.get_all(std::span(chain).subspan(1));
    if (!reader.require(is_sound(*this, slot), "an agent's route is out of range")) break;
    routes.cache_outline(slot);
    routes.cover_place(slot);
    routes.set_end(slot, route.end);
    if (route.ending == CorridorEnd::none) continue;
    if (!reader.require(is_chain(routes.graph(slot), chain) && chain.back() == route.end.poly,
                        "a corridor is broken"))
      break;
    routes.set_corridor(slot, chain, route.end, route.ending);
  }
  return reader.status();
}

void MeshNavigator::place_again() {
  const AgentTable& agents = core.agents;
  for (Slot slot = 0; slot < agents.slot_count(); ++slot) {
    if (!agents.alive(slot)) continue;
    routes[slot].mesh = navmesh.mesh_for(agents.radius[slot], agents.height[slot]);
    routes.drop(slot);
    if (agents.mover[slot] == Mover::host ||
        is_unloaded(routes.graph(slot).mesh(), flat(agents.position(slot)))) {
      routes.put(slot, {agents.position(slot)});
    } else {
      routes.put(slot, nearest_on_storey(routes.view(slot), agents.position(slot)));
    }
    if (routes.update_dormancy(slot) || agents.order[slot] != Order::move) continue;
    routes.writes.progress.route[slot] = RouteStatus::pending;
    routes.writes.progress.status[slot] = AgentStatus::waiting_for_path;
    routes.ask(slot);
  }
}

Status MeshNavigator::restore_ground(const std::byte* state, std::span<const std::byte> own) {
  NavMeshTransaction transaction(navmesh, core.clock().tick);
  THRONG_TRY(finish(transaction, transaction.restore_rollback(core.arena, state, own)));
  core.agents.for_each_alive([&](Slot slot) { routes.forget_outline(slot); });
  return {};
}

void MeshNavigator::restore_rollback(std::span<const std::byte> /*image*/) {
  // restore_ground() has made the room, so this only drops the paused searches.
  static_cast<void>(planner.fit_navmesh());
  core.agents.for_each_alive([&](Slot slot) { routes.cache_outline(slot); });
}

}  // namespace throng
