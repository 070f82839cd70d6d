// Writes the world's agents into Detour's records. Games keep pointers to those, so all are written in each
// update.
#include <cstring>

#include "core/neighbor_list.hpp"
#include "parts.hpp"
#include "query/funnel.hpp"

namespace throng {
namespace {

/// Polygons ahead among which corners are looked for.
constexpr std::uint32_t kPolysAhead = 24;
constexpr std::uint32_t kRecordsAhead = 16;

void write_target_state(RouteStatus route, dtCrowdAgent& record) {
  if (record.targetState == DT_CROWDAGENT_TARGET_NONE || record.targetState == DT_CROWDAGENT_TARGET_VELOCITY)
    return;
  if (route == RouteStatus::pending) {
    // One that is planned again stays valid.
    if (record.targetState != DT_CROWDAGENT_TARGET_VALID)
      record.targetState = DT_CROWDAGENT_TARGET_WAITING_FOR_PATH;
    return;
  }
  record.partial = route == RouteStatus::partial || route == RouteStatus::unloaded;
  record.targetState =
      route == RouteStatus::unreachable ? DT_CROWDAGENT_TARGET_FAILED : DT_CROWDAGENT_TARGET_VALID;
}

void write_list(const NeighborList& list, dtCrowdAgent& record) {
  std::memcpy(record.neis, list.nearest, sizeof record.neis);
  record.nneis = list.count;
  if (list.least_label >= 0) return;
  // Those that the game added to the world itself have no index.
  const auto has_no_index = [](const dtCrowdNeighbour& neighbor) { return neighbor.idx < 0; };
  record.nneis =
      static_cast<int>(std::remove_if(record.neis, record.neis + list.count, has_no_index) - record.neis);
}

/// What changes in each update, for a block's agents, as if all headed straight to their corners. It is laid
/// out as in a dtCrowdAgent, in quarters of a cache line, so that compilers make vector code of both filling
/// and copying it.
struct Movements {
  static_assert(offsetof(dtCrowdAgent, npos) == offsetof(dtCrowdAgent, desiredSpeed) + 4 &&
                offsetof(dtCrowdAgent, nvel) == offsetof(dtCrowdAgent, dvel) + 12 &&
                offsetof(dtCrowdAgent, vel) == offsetof(dtCrowdAgent, nvel) + 12);

  Movements(const AgentTable& agents, SlotRange slots) {
    const Slot first = slots.begin;
    const std::size_t count = slots.end - first;
    const float *x = &agents.x[first], *y = &agents.y[first], *z = &agents.z[first],
                *speed = &agents.speed[first];
    for (std::size_t at = 0; at < count; ++at) places[at] = {speed[at], x[at], y[at], z[at]};
    const float *corner_x = &agents.corner_x[first], *corner_z = &agents.corner_z[first],
                *beyond = &agents.beyond_corner[first], *radius = &agents.radius[first],
                *wanted_x = &agents.wanted_x[first];
    for (std::size_t at = 0; at < count; ++at) {
      const Vec2 offset{corner_x[at] - x[at], corner_z[at] - z[at]};
      // Like dtCrowd's, it slows down over the last two radii.
      const float least = static_cast<float>(beyond[at] == 0) * 2 * radius[at] + 1e-6F;
      const Vec2 desired = offset * (speed[at] / std::max(length(offset), least));
      velocities[0][at] = {desired.x, 0, desired.z, wanted_x[at]};
    }
    const float *wanted_z = &agents.wanted_z[first], *velocity_x = &agents.velocity_x[first],
                *velocity_z = &agents.velocity_z[first];
    for (std::size_t at = 0; at < count; ++at)
      velocities[1][at] = {wanted_z[at], velocity_x[at], 0, velocity_z[at]};
  }

  void copy(std::size_t at, dtCrowdAgent& record) const {
    auto* bytes = reinterpret_cast<std::byte*>(&record);
    std::memcpy(bytes + offsetof(dtCrowdAgent, desiredSpeed), &places[at], sizeof(Four));
    std::memcpy(bytes + offsetof(dtCrowdAgent, dvel), &velocities[0][at], sizeof(Four));
    record.nvel[1] = 0;
    std::memcpy(bytes + offsetof(dtCrowdAgent, nvel) + 8, &velocities[1][at], sizeof(Four));
    // Detour has no setter for it alone.
    std::memcpy(const_cast<float*>(record.corridor.getPos()), &places[at][1], sizeof record.npos);
  }

  using Four = std::array<float, 4>;
  Four places[kBlockSize], velocities[2][kBlockSize];
};

}  // namespace

dtPolyRef DetourCrowd::Parts::ref_of(PolyId poly) const {
  return live->mirror.ref_of(tile_of(poly), navigator().navmesh.parent_of(0, poly));
}

void DetourCrowd::Parts::write_corners(Slot slot, dtCrowdAgent& record) const {
  const Routes& routes = navigator().routes;
  const Route& route = routes[slot];
  const NavGraph& graph = routes.graph(slot);
  PolyId room[kPolysAhead + 1];
  PolyList chain(room);
  const bool whole = routes.read_chain(slot, kPolysAhead, chain);
  const Vec3 end = whole ? route.end.at : graph.outline(chain.back()).middle();
  record.ncorners = 0;
  for_each_corner(graph, chain.all(), flat(point_of(record.npos)), flat(end),
                  [&](const Corner& corner, std::uint32_t /*first*/) {
                    const bool is_last = corner.side == TurnSide::none;
                    const bool is_end = is_last && whole && route.ending != CorridorEnd::cut;
                    if (is_last && !is_end && record.ncorners > 0) return false;
                    const PolyId poly = is_last ? chain.back() : chain[corner.portal + 1];
                    const int place = record.ncorners++;
                    store(is_last ? end : location_in(graph, poly, corner.at).at,
                          &record.cornerVerts[std::size_t{3} * place]);
                    const bool is_link = is_end && route.ending == CorridorEnd::link;
                    record.cornerFlags[place] = is_link  ? DT_STRAIGHTPATH_OFFMESH_CONNECTION
                                                : is_end ? DT_STRAIGHTPATH_END
                                                         : 0;
                    record.cornerPolys[place] = is_link
                                                    ? live->mirror.ref_of_link(link_of(route.directed_link))
                                                : is_end ? 0
                                                         : ref_of(poly);
                    return record.ncorners < DT_CROWDAGENT_MAX_CORNERS;
                  });
}

void DetourCrowd::Parts::write_route(Slot slot, dtCrowdAgent& record) const {
  const AgentTable& agents = navigator().core.agents;
  const Route& route = navigator().routes[slot];
  write_target_state(agents.route[slot], record);
  const bool is_on_link = agents.link_use[slot] == LinkUse::crossing;
  const dtPolyRef ref = route.poly != kNoPoly ? ref_of(route.poly)
                        : is_on_link          ? live->mirror.ref_of_link(link_of(route.directed_link))
                                              : 0;
  record.state = route.poly != kNoPoly ? DT_CROWDAGENT_STATE_WALKING
                 : is_on_link          ? DT_CROWDAGENT_STATE_OFFMESH
                                       : DT_CROWDAGENT_STATE_INVALID;
  if (route.poly == kNoPoly) record.nneis = 0;
  record.corridor.reset(ref, record.npos);
  if (route.ending == CorridorEnd::none) {
    record.ncorners = 0;
  } else {
    record.corridor.setCorridor(route.ending == CorridorEnd::goal ? &route.end.at.x : record.targetPos, &ref,
                                1);
  }
}

/// For one that is not simply on its way to the same corner over the same polygon.
void DetourCrowd::Parts::write_changes(Slot slot, int index) {
  const AgentTable& agents = navigator().core.agents;
  const Routes& routes = navigator().routes;
  dtCrowdAgent& record = live->records[index];
  Agent& agent = live->agents[index];
  if (!agents.is_guided(slot)) {
    const bool is_steered = agents.order[slot] == Order::steer;
    const Vec2 desired = is_steered ? Vec2{agents.steer_x[slot], agents.steer_z[slot]} : Vec2{};
    if (is_steered) record.desiredSpeed = length(desired);
    store({desired.x, 0, desired.z}, record.dvel);
    agent.is_stale = true;
  }
  const Route& route = routes[slot];
  write_route(slot, record);
  // The steer target changes whenever a corner is passed, or the way to it is another.
  if ((agent.is_stale || agent.steer_target != agents.corner(slot)) && route.ending != CorridorEnd::none)
    write_corners(slot, record);
  agent.steer_target = agents.corner(slot);
  agent.outline = routes.outlines[slot];
  agent.route = agents.route[slot];
  agent.is_stale = !agents.is_guided(slot) || route.ending == CorridorEnd::none;
}

void DetourCrowd::Parts::write_block(SlotRange slots) {
  const AgentTable& table = navigator().core.agents;
  const Routes& routes = navigator().routes;
  const std::span<const int> indices = live->index_of_slot;
  dtCrowdAgent* const records = live->records.data();
  const Agent* const agents = live->agents.data();
  const Movements movements(table, slots);
  Slot changed[kBlockSize];
  std::uint32_t changed_count = 0;
  for (Slot slot = slots.begin; slot < slots.end; ++slot) {
    if (slot + kRecordsAhead < indices.size()) {
      const int next = std::max(indices[slot + kRecordsAhead], 0);
      prefetch_line(&records[next].corridor);
      prefetch_line(&records[next].desiredSpeed);
      prefetch_line(&records[next].vel[2]);
      prefetch_line(&agents[next]);
    }
    const int index = indices[slot];
    if (index < 0 || table.id[slot] != agents[index].id) continue;
    movements.copy(slot - slots.begin, records[index]);
    const Agent& agent = agents[index];
    if (!table.is_guided(slot) || agent.is_stale || agent.outline != routes.outlines[slot] ||
        agent.route != table.route[slot] || agent.steer_target != table.corner(slot))
      changed[changed_count++] = slot;
  }
  for (const Slot slot : std::span(changed, changed_count)) routes.prefetch(slot);
  for (const Slot slot : std::span(changed, changed_count)) write_changes(slot, indices[slot]);
}

/// In cell order, where neighbours are neighbours in memory too.
void DetourCrowd::Parts::write_neighbors(std::uint32_t chunk) {
  static_assert(sizeof(NeighborList::nearest) == sizeof(dtCrowdAgent::neis));
  NeighborList lists[kBlockSize];
  const std::uint32_t count =
      WorldAccess::list_neighbors(*live->world, live->index_of_slot.data(), chunk, lists);
  dtCrowdAgent* const records = live->records.data();
  for (std::uint32_t at = 0; at < count + kRecordsAhead; ++at) {
    if (at < count) {
      prefetch_line(records[std::max(lists[at].owner, 0)].neis);
      prefetch_line(&records[std::max(lists[at].owner, 0)].nneis);
    }
    if (at < kRecordsAhead) continue;
    if (const NeighborList& list = lists[at - kRecordsAhead]; list.owner >= 0)
      write_list(list, records[list.owner]);
  }
}

void DetourCrowd::Parts::write_records() {
  Core& core = navigator().core;
  core.jobs.for_each("neighbours", core.agents.block_count(),
                     [&](std::uint32_t chunk, std::uint32_t /*worker*/) { write_neighbors(chunk); });
  core.for_each_block("records", [&](SlotRange slots, std::uint32_t /*worker*/) { write_block(slots); });
  for (const int index : live->editable) live->agents[index].position = point_of(live->records[index].npos);
}

}  // namespace throng
