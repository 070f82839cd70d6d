// Writes the world's agents into Detour's records. Games keep pointers to those, so all are written in each
// update.
#include "parts.hpp"
#include "query/funnel.hpp"

namespace throng {
namespace {

/// Polygons ahead among which corners are looked for.
constexpr std::uint32_t kPolysAhead = 24;
constexpr std::uint32_t kRecordsAhead = 4;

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

void write_desired_velocity(const AgentTable& agents, Slot slot, dtCrowdAgent& record) {
  Vec2 desired;
  record.desiredSpeed = agents.speed[slot];
  if (agents.order[slot] == Order::steer) {
    desired = {agents.steer_x[slot], agents.steer_z[slot]};
    record.desiredSpeed = length(desired);
  } else if (agents.is_guided(slot)) {
    const Vec2 offset = agents.corner(slot) - flat(agents.position(slot));
    // Like dtCrowd's, it slows down over the last two radii.
    const float least = agents.beyond_corner[slot] == 0 ? 2 * agents.radius[slot] : 1e-6F;
    desired = offset * (agents.speed[slot] / std::max(length(offset), least));
  }
  store({desired.x, 0, desired.z}, record.dvel);
}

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

void DetourCrowd::Parts::write_record(Slot slot, int index) {
  const MeshNavigator& ground = navigator();
  const AgentTable& agents = ground.core.agents;
  const Route& route = ground.routes[slot];
  dtCrowdAgent& record = live->records[index];
  Agent& agent = live->agents[index];

  const Vec3 position = agent.position = agents.position(slot);
  store(position, record.npos);
  store({agents.velocity_x[slot], 0, agents.velocity_z[slot]}, record.vel);
  store({agents.wanted_x[slot], 0, agents.wanted_z[slot]}, record.nvel);
  write_desired_velocity(agents, slot, record);
  write_target_state(agents.route[slot], record);

  const bool is_on_link = agents.link_use[slot] == LinkUse::crossing;
  const dtPolyRef ref = route.poly != kNoPoly ? ref_of(route.poly)
                        : is_on_link          ? live->mirror.ref_of_link(link_of(route.directed_link))
                                              : 0;
  record.state = route.poly != kNoPoly ? DT_CROWDAGENT_STATE_WALKING
                 : is_on_link          ? DT_CROWDAGENT_STATE_OFFMESH
                                       : DT_CROWDAGENT_STATE_INVALID;
  record.corridor.reset(ref, record.npos);
  if (route.ending == CorridorEnd::none) {
    record.ncorners = 0;
  } else {
    record.corridor.setCorridor(route.ending == CorridorEnd::goal ? &route.end.at.x : record.targetPos, &ref,
                                1);
    // The steer target changes whenever a corner is passed, or the way to it is another.
    if (std::exchange(agent.steer_target, agents.corner(slot)) != agents.corner(slot) || record.ncorners == 0)
      write_corners(slot, record);
  }

  AgentId near[DT_CROWDAGENT_MAX_NEIGHBOURS];
  record.nneis = 0;
  for (const AgentId other : std::span(near, live->world->neighbors(agent.id, near))) {
    const dtCrowdNeighbour neighbour{live->index_of_slot[other.index],
                                     distance_squared(flat(agents.position(other.index)), flat(position))};
    if (neighbour.idx < 0) continue;
    int place = record.nneis++;
    for (; place > 0 && record.neis[place - 1].dist > neighbour.dist; --place)
      record.neis[place] = record.neis[place - 1];
    record.neis[place] = neighbour;
  }
}

void DetourCrowd::Parts::write_records() {
  Core& core = navigator().core;
  const std::span<const int> indices = live->index_of_slot;
  core.for_each_block("records", [&](SlotRange slots, std::uint32_t /*worker*/) {
    for (Slot slot = slots.begin; slot < std::min<std::size_t>(slots.end, indices.size()); ++slot) {
      if (slot + kRecordsAhead < indices.size() && indices[slot + kRecordsAhead] >= 0) {
        const dtCrowdAgent& next = live->records[indices[slot + kRecordsAhead]];
        for (const void* field :
             std::initializer_list<const void*>{&next, next.neis, next.npos, next.vel, &next.targetState})
          prefetch_line(field);
      }
      if (indices[slot] >= 0 && core.agents.id[slot] == live->agents[indices[slot]].id)
        write_record(slot, indices[slot]);
    }
  });
}

}  // namespace throng
