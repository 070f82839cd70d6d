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

/// For a block's agents, as if all headed straight to their corners. Compilers turn the loop into vector
/// code.
struct DesiredVelocities {
  DesiredVelocities(const AgentTable& agents, SlotRange slots) {
    const Slot first = slots.begin;
    const float *at_x = &agents.x[first], *at_z = &agents.z[first], *corner_x = &agents.corner_x[first],
                *corner_z = &agents.corner_z[first], *beyond = &agents.beyond_corner[first],
                *radius = &agents.radius[first], *speed = &agents.speed[first];
    for (std::size_t place = 0; place < slots.end - first; ++place) {
      const Vec2 offset{corner_x[place] - at_x[place], corner_z[place] - at_z[place]};
      // Like dtCrowd's, it slows down over the last two radii.
      const float least = static_cast<float>(beyond[place] == 0) * 2 * radius[place] + 1e-6F;
      const float scale = speed[place] / std::max(length(offset), least);
      x[place] = offset.x * scale;
      z[place] = offset.z * scale;
    }
  }

  float x[kBlockSize], z[kBlockSize];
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
  const DesiredVelocities desired(table, slots);
  const std::span<const int> indices = live->index_of_slot;
  dtCrowdAgent* const records = live->records.data();
  Agent* const agents = live->agents.data();
  Slot changed[kBlockSize];
  std::uint32_t changed_count = 0;
  for (Slot slot = slots.begin; slot < std::min<std::size_t>(slots.end, indices.size()); ++slot) {
    if (slot + kRecordsAhead < indices.size()) {
      const int next = std::max(indices[slot + kRecordsAhead], 0);
      prefetch_line(&records[next].corridor);
      prefetch_line(&records[next].desiredSpeed);
      prefetch_line(&records[next].vel[2]);
      prefetch_line(&agents[next]);
    }
    const int index = indices[slot];
    if (index < 0 || table.id[slot] != agents[index].id) continue;
    dtCrowdAgent& record = records[index];
    Agent& agent = agents[index];
    const Vec3 position = agent.position = table.position(slot);
    record.desiredSpeed = table.speed[slot];
    store(position, record.npos);
    store(position, const_cast<float*>(record.corridor.getPos()));  // Detour has no setter for it alone.
    store({desired.x[slot - slots.begin], 0, desired.z[slot - slots.begin]}, record.dvel);
    store({table.wanted_x[slot], 0, table.wanted_z[slot]}, record.nvel);
    store({table.velocity_x[slot], 0, table.velocity_z[slot]}, record.vel);
    changed[changed_count] = slot;
    changed_count += agent.is_stale | !table.is_guided(slot) | (agent.outline != routes.outlines[slot]) |
                     (agent.route != table.route[slot]) |
                     (std::bit_cast<std::uint64_t>(agent.steer_target) !=
                      std::bit_cast<std::uint64_t>(table.corner(slot)));
  }
  for (const Slot slot : std::span(changed, changed_count)) routes.prefetch(slot);
  for (const Slot slot : std::span(changed, changed_count)) write_changes(slot, indices[slot]);
}

/// In cell order, where neighbours are neighbours in memory too.
void DetourCrowd::Parts::write_neighbors() {
  static_assert(sizeof(NeighborList::nearest) == sizeof(dtCrowdAgent::neis));
  Core& core = navigator().core;
  core.jobs.for_each(
      "neighbours", core.agents.block_count(), [&](std::uint32_t chunk, std::uint32_t /*worker*/) {
        NeighborList lists[kBlockSize];
        const std::uint32_t count =
            WorldAccess::list_neighbors(*live->world, live->index_of_slot.data(), chunk * kBlockSize, lists);
        for (std::uint32_t place = 0; place < count; ++place) {
          if (const int next = lists[std::min(place + kRecordsAhead, count - 1)].owner; next >= 0) {
            prefetch_line(live->records[next].neis);
            prefetch_line(&live->records[next].nneis);
          }
          if (lists[place].owner < 0) continue;
          dtCrowdAgent& record = live->records[lists[place].owner];
          std::memcpy(record.neis, lists[place].nearest, sizeof record.neis);
          record.nneis = lists[place].count;
          if (lists[place].least_label >= 0) continue;
          // Those that the game added to the world itself have no index.
          const auto has_no_index = [](const dtCrowdNeighbour& neighbor) { return neighbor.idx < 0; };
          record.nneis = static_cast<int>(
              std::remove_if(record.neis, record.neis + record.nneis, has_no_index) - record.neis);
        }
      });
}

void DetourCrowd::Parts::write_records() {
  write_neighbors();
  navigator().core.for_each_block("records",
                                  [&](SlotRange slots, std::uint32_t /*worker*/) { write_block(slots); });
}

}  // namespace throng
