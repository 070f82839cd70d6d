// The navigator on ground that changes.
#include "agents/mesh_navigator.hpp"
#include "agents/route_repair.hpp"

namespace throng {
namespace {

/// Metres from the end of its route at which such an agent waits, unless others hold it up.
constexpr float kAtFrontier = 1;

/// Compilers make vector code of this.
bool is_any_short_of_goal(const AgentTable& agents) {
  std::uint8_t found = 0;
  for (const RouteStatus route : agents.route.first(agents.slot_count()))
    found |= (route == RouteStatus::partial) | (route == RouteStatus::unloaded);
  return found != 0;
}

/// Visits those whose route is partial or unloaded.
template <typename Visit>
void for_each_short_of_goal(const AgentTable& agents, SlotRange slots, const Visit& visit) {
  static_assert(static_cast<int>(RouteStatus::partial) == 3 && static_cast<int>(RouteStatus::unloaded) == 5);
  for (Slot first = slots.begin; first < slots.end; first += 8) {
    // The only odd values above 1.
    const std::uint64_t word = eight_from(agents.route, first);
    for (const std::uint32_t bit : SetBits(word & (word >> 1 | word >> 2) & in_each_byte(1)))
      visit(first + bit / 8);
  }
}

}  // namespace

void MeshNavigator::rebuild_tiles() {
  for (std::uint32_t mesh = 0; mesh < navmesh.meshes().size(); ++mesh) {
    if (navmesh.pending_tiles(mesh) == 0) continue;
    NavMeshTransaction transaction(navmesh, core.clock().tick);
    const Result<NavMeshTransaction::Rebuilt> rebuilt = transaction.rebuild(mesh, tiles_per_step_);
    const Status status = finish(transaction, rebuilt.status());
    if (!status) core.step_status = status.at("tiles stay pending");
    core.count(Counter::tiles_pending, navmesh.pending_tiles(mesh), 0);
    if (!status || rebuilt->tiles == 0) continue;
    core.count(Counter::pieces_lost, rebuilt->pieces_lost, 0);
    ground_changed(transaction);
  }
}

Status MeshNavigator::finish(NavMeshTransaction& transaction, const Status& outcome) {
  const bool refit = transaction.has_replaced_views();
  const Status status = outcome && refit ? planner.fit_navmesh() : outcome;
  transaction.end(status.ok());
  // The planner had room for the old views, and never gives room up.
  if (refit && !status) static_cast<void>(planner.fit_navmesh());
  return status;
}

void MeshNavigator::ground_changed(const NavMeshTransaction& transaction) {
  for (std::uint32_t mesh = 0; mesh < navmesh.meshes().size(); ++mesh) {
    const GroundChange* change = transaction.change(mesh);
    if (change == nullptr) continue;
    core.count(Counter::tiles_rebuilt, change->rebuilt_count(), 0);
    planner.navmesh_changed(change->touches_any());
    revise_routes(mesh, *change);
    if (!change->changes_access()) bypasses.forget_barriers();
  }
}

void MeshNavigator::revise_routes(std::uint32_t mesh, const GroundChange& change) {
  const AgentTable& agents = core.agents;
  if (!change.touches_any() && !is_any_short_of_goal(agents)) return;
  // The half of the budget that the planner goes without in such a step.
  const std::int64_t credit = planner.budget() / 2 / std::max(agents.block_count(), 1U) + 1;
  core.for_each_block("revise routes", [&](SlotRange slots, std::uint32_t worker) {
    RouteRepair repair(core, routes, change, planner.work_space(worker), credit);
    planner.stagger(slots);
    Slot touched[kBlockSize];
    std::uint32_t count = 0;
    if (change.touches_any()) {
      // Compilers make vector code of this. Nearly all are far from the change.
      std::uint8_t is_near[kBlockSize];
      std::ranges::transform(routes.tiles.subspan(slots.begin, slots.end - slots.begin), is_near,
                             [&](const TileBox& box) { return change.is_near(box); });
      for_each_set(std::span<std::uint8_t>(is_near), {0, slots.end - slots.begin}, [&](std::uint32_t place) {
        const Slot slot = slots.begin + place;
        if (agents.alive(slot) && change.may_touch(routes.tiles[slot])) touched[count++] = slot;
      });
    }
    for (const Slot slot : std::span(touched, count)) routes.prefetch(slot);
    for (const Slot slot : std::span(touched, count)) routes.prefetch_corridor(slot);
    for (const Slot slot : std::span(touched, count)) {
      if (routes[slot].mesh == mesh) repair.revise(slot);
    }
    for_each_short_of_goal(agents, slots, [&](Slot slot) {
      if (routes[slot].mesh == mesh) repair.review_goal(slot);
    });
  });
}

void MeshNavigator::filter_changed(Slot slot) {
  const GroundChange change;
  RouteRepair repair(core, routes, change, planner.work_space(0), 0);
  repair.revise(slot);
  const RouteStatus route = core.agents.route[slot];
  if (route == RouteStatus::partial || route == RouteStatus::unloaded) repair.review_goal(slot);
  if (routes[slot].ending != CorridorEnd::none) routes.ask(slot);
}

void MeshNavigator::halt_at_frontier(SlotRange slots) {
  const AgentTable& agents = core.agents;
  for_each_short_of_goal(agents, slots, [&](Slot slot) {
    const Route& route = routes[slot];
    if (agents.route[slot] != RouteStatus::unloaded || route.ending != CorridorEnd::goal ||
        routes.needs[slot] != SearchNeed::none) {
      return;
    }
    const bool is_held_up =
        agents.status[slot] == AgentStatus::queueing || agents.status[slot] == AgentStatus::blocked;
    const float left = length(route.end.at - agents.position(slot));
    if (route.end_in_sight && left <= (is_held_up ? kNearFrontier : kAtFrontier + agents.arrive_within[slot]))
      routes.drop(slot);
  });
}

}  // namespace throng
