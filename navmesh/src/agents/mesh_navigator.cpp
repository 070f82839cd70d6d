#include "agents/mesh_navigator.hpp"

#include <optional>
#include <utility>

#include "agents/lanes.hpp"
#include "agents/path_following.hpp"
#include "agents/route_repair.hpp"
#include "query/sight.hpp"
#include "query/way_out.hpp"

namespace throng {
namespace {

/// Seconds between an agent's reviews of its route.
constexpr double kRoutePeriod = 4.5;
/// Seconds between looks at those who head for the edge of the loaded ground.
constexpr double kFrontierPeriod = 0.25;

/// Those of a block who mind crowds and are on their way, each once in a period.
BlockMask due_walkers(const Core& core, const Selection& who, double period) {
  BlockMask due{};
  bool has_begun = false;
  for_each_due(core.clock(), period, kBlockSize, [&](std::uint32_t turn) {
    // In runs of four, which share cache lines. An odd factor scatters the runs over the period.
    const auto due_in = [&](Slot base) {
      return base + ((turn / 4 * 25 + base / kBlockSize) * 4 + turn % 4) % kBlockSize;
    };
    const AgentTable& agents = core.agents;
    if (!std::exchange(has_begun, true) || turn % 4 == 0)
      prefetch_each(due_in(who.next_base), agents.guidance, agents.lane, agents.congestion_weight,
                    agents.layer_bits, agents.is_mapped, agents.y);
    const Slot slot = due_in(who.base);
    if (who.mask.has(slot) && core.agents.is_guided(slot) && core.agents.crowd_weight(slot) > 0)
      due.set(slot);
  });
  return due;
}

}  // namespace

Result<NavLocation> MeshNavigator::ground_for(Vec3 position, const Body& body, AreaFilterId filter) const {
  if (body.mover == Mover::host) return NavLocation{position};
  const FilteredView& view = navmesh.view(mesh_for(body), filter);
  const float distance = navmesh.placing_distance();
  if (is_unloaded(view.graph().mesh(), flat(position)) && !ground_under(view.graph(), position).found())
    return NavLocation{position};
  const NavLocation location = location_for(view, position, distance);
  if (!location.found()) return no_ground("the position", position, distance);
  return location;
}

Status MeshNavigator::check(const AgentDef& def) const {
  THRONG_TRY(navmesh.filters().check(def.filter));
  return ground_for(def.position, def.body, def.filter).status();
}

void MeshNavigator::add(Slot slot, const AgentDef& def) {
  routes[slot] = {};  // After a rollback, an empty slot may hold zeros.
  routes[slot].mesh = mesh_for(def.body);
  routes[slot].filter = def.filter;
  routes.put(slot, *ground_for(def.position, def.body, def.filter));
  if (routes[slot].poly == kNoPoly && def.body.mover != Mover::host) routes.writes.orders.suspend(slot);
}

void MeshNavigator::remove(Slot slot) {
  if (traffic.is_crossing(slot)) traffic.abort(slot);
  bypasses.body_moved(slot);
  routes.reset(slot);
}

Status MeshNavigator::teleport(Slot slot, Vec3 position) {
  const Body body = core.agents.body(slot);
  Route& route = routes[slot];
  Result<NavLocation> location = ground_for(position, body, route.filter);
  THRONG_TRY(location.status());
  const std::uint32_t mesh = mesh_for(body);
  // The nearest ground for a new size may be behind a wall, or on the roof of a crawlspace.
  if (mesh != route.mesh && location->found() && route.poly != kNoPoly &&
      position == core.agents.position(slot)) {
    location = way_out(routes.graph(slot).mesh(), routes.location(slot), navmesh, mesh, route.filter);
    if (!location->found()) {
      return Status::error(StatusCode::off_ground,
                           "agent %u cannot walk to any ground that has room for that body", slot);
    }
  }
  if (traffic.is_crossing(slot)) traffic.abort(slot);
  routes.drop(slot);
  bypasses.body_moved(slot);
  route.mesh = mesh;
  routes.put(slot, *location);
  routes.update_dormancy(slot);
  return {};
}

bool MeshNavigator::keeps_ground(Slot slot, const Body& body) const {
  return body.height == core.agents.height[slot] || mesh_for(body) == routes[slot].mesh;
}

void MeshNavigator::write_position(Slot slot, Vec3 position) {
  if (position != core.agents.position(slot)) bypasses.body_moved(slot);
  if (core.agents.mover[slot] == Mover::host || traffic.is_crossing(slot))
    return routes.writes.position.set_position(slot, position);
  if (routes[slot].poly == kNoPoly) return release_if_on_ground(core.agents, routes, slot, position);
  constexpr int kMostStretches = 64;
  for (int stretch = 0; stretch < kMostStretches; ++stretch) {
    if (move_agent(core.agents, routes, slot, flat(position), 0)) break;
  }
}

void MeshNavigator::step() {
  navmesh.release_old_chunks(core.clock().tick);
  rebuild_tiles();
  traffic.step();
  planner.step();
  passages.step();
}

void MeshNavigator::search_bypass(std::uint32_t worker) {
  if (const std::optional<Slot> barred = bypasses.step(worker))
    planner.reconsider(*barred, worker, Planner::Occasion::barrier);
}

BlockMask MeshNavigator::review(const Selection& who, std::uint32_t worker) {
  const SlotRange slots = who.range();
  for_each_due(core.clock(), kFrontierPeriod, 1, [&](std::uint32_t) { halt_at_frontier(slots); });
  planner.fund_reviews(slots);
  const SlotList for_lanes(who.base, due_walkers(core, who, kLanePeriod));
  const SlotList for_routes(who.base,
                            core.congestion.has_jams() ? due_walkers(core, who, kRoutePeriod) : BlockMask{});
  // The congestion map is seldom in the cache, so all ask for their cells first.
  for (const Slot slot : for_routes) planner.prefetch_for_review(slot);
  for (const Slot slot : for_lanes) {
    if (core.congestion.has_standers()) bypasses.prefetch_for_review(slot);
    prefetch_for_lane_review(core, slot);
  }
  passages.approach(slots);
  for (const Slot slot : for_routes) planner.reconsider(slot, worker, Planner::Occasion::review);
  if (core.congestion.has_standers()) bypasses.pass_pivots(slots);
  BlockMask due{};
  for (const Slot slot : for_lanes) {
    if (core.congestion.has_standers()) {
      bypasses.review(slot);
    } else if (core.agents.lane[slot] == Lane::bypass) {
      routes.set_lane(slot, Lane::none);
    }
    if (!needs_lane_review(core, slot)) continue;
    due.set(slot);
    prefetch_for_steer_target(core, routes, slot);
  }
  return due;
}

Expired MeshNavigator::expired_among(const Selection& who) const {
  const Expired expired =
      THRONG_KERNEL(who.fitted(core.isa), find_expired)(core.agents, routes.steering_cache, who);
  expired.steer_targets.for_each(who.base, [&](Slot slot) { prefetch_for_steer_target(core, routes, slot); });
  return expired;
}

void MeshNavigator::follow(const Selection& who, std::uint32_t worker) {
  // First, so that their routes come during the reviews. What a review changes then waits a step.
  const Expired expired = expired_among(who);
  expired.walls.for_each(who.base, [&](Slot slot) { routes.prefetch(slot); });
  update_guidance(who.base, expired, review(who, worker), worker);
}

void MeshNavigator::follow_distant(const Selection& who, std::uint32_t worker) {
  halt_at_frontier(who.range());
  update_guidance(who.base, {expired_among(who).steer_targets, {}}, {}, worker);
}

void MeshNavigator::change_detail(const Selection& who) {
  who.for_each([&](Slot slot) {
    if (routes[slot].poly == kNoPoly) return;
    passages.set_stage(slot, PassageStage::none);
    routes.set_lane(slot, Lane::none);
    routes.expire_steer_target(slot);
  });
}

// A block has only a few of each kind, so all wait for memory together, and the walls fill the waits.
void MeshNavigator::update_guidance(Slot base, const Expired& expired, const BlockMask& lanes,
                                    std::uint32_t worker) {
  const SlotList walls(base, expired.walls), steering(base, expired.steer_targets | lanes);
  const auto update_walls = [&](std::span<const Slot> slots) {
    for (const Slot slot : slots) {
      if (routes[slot].poly != kNoPoly) update_local_boundary(core, routes, slot);
    }
  };
  const Slot* half = walls.begin() + (walls.end() - walls.begin()) / 2;
  for (const Slot slot : walls) routes.prefetch_graph<&NavGraph::prefetch_info>(slot);
  for (const Slot slot : steering) {
    routes.prefetch_corridor(slot);
    routes.prefetch_graph<&NavGraph::prefetch_ring>(slot);
  }
  for (const Slot slot : walls) routes.prefetch_graph<&NavGraph::prefetch_walls>(slot);
  update_walls({walls.begin(), half});
  for (const Slot slot : steering) routes.corridors.prefetch_further(routes[slot].corridor);
  for (const Slot slot : steering) {
    if (routes.graph(slot).is_large()) routes.prefetch_chain<&NavGraph::prefetch_polygon>(slot, kFirstWindow);
  }
  update_walls({half, walls.end()});
  for (const Slot slot : steering) {
    update_steer_target(core, routes, slot, worker,
                        {.has_expired = expired.steer_targets.has(slot), .is_review = lanes.has(slot)});
  }
}

void MeshNavigator::constrain(const Selection& who, const Targets& targets, std::uint32_t worker) {
  const Slot base = who.base;
  BlockMask others = THRONG_KERNEL(who.fitted(core.isa), move_within_polygons)(
      core.agents, routes.writes.position, routes.outlines.data(), who, targets);
  const auto target_of = [&](Slot slot) {
    return Vec2{targets.x[slot % kBlockSize], targets.z[slot % kBlockSize]};
  };

  // On uneven ground most have only come to the next facet, which takes nothing of their routes.
  struct Crossing {
    Slot slot;
    int offset;
  } crossings[kBlockSize];
  std::uint32_t crossing_count = 0;
  std::uint32_t count = 0;
  others.for_each(base, [&](Slot slot) {
    ++count;
    const Outline& outline = *routes.outlines[slot];
    const int offset =
        outline.is_level() ? 0 : neighbor_offset(outline, furthest_edge(outline, target_of(slot)).index);
    prefetch_line(offset != 0 ? static_cast<const void*>(&outline + offset) : &routes[slot]);
    crossings[crossing_count] = {slot, offset};
    crossing_count += offset != 0 ? 1 : 0;
  });
  for (const auto& [slot, offset] : std::span(crossings, crossing_count)) {
    const Outline& next = routes.outlines[slot][offset];
    const Vec2 target = target_of(slot);
    const float reach = furthest_edge(next, target).reach;
    if (reach > 1) continue;
    routes.step_to_facet(slot, offset, {target.x, height_on(next, target, reach), target.z});
    others.clear(slot);
  }

  const SlotList rest(base, others);
  for (const Slot slot : rest) {
    routes.prefetch_corridor(slot);
    routes.prefetch_graph<&NavGraph::prefetch_ring>(slot);
    prefetch_each(slot, routes.tiles, routes.facets);
  }
  for (const Slot slot : rest) routes.prefetch_next_polygon(slot);
  for (const Slot slot : rest) move_agent(core.agents, routes, slot, target_of(slot), worker);
  core.count(Counter::slow_moves, count, worker);
  traffic.carry(who);
}

Holdup MeshNavigator::holdup_of(Slot slot) const {
  const AgentTable& agents = core.agents;
  const AgentStatus status = agents.status[slot];
  if (agents.guidance[slot] == Guidance::wait && routes[slot].poly != kNoPoly)
    return {HoldupKind::passage, passages.mouth_of(slot)};
  if (status == AgentStatus::waiting_for_ground || status == AgentStatus::dormant)
    return {HoldupKind::unloaded, agents.position(slot)};
  if (status == AgentStatus::waiting_at_link) return {HoldupKind::link, routes[slot].end.at};
  const bool is_trapped =
      routes[slot].poly == kNoPoly && agents.mover[slot] != Mover::host && !traffic.is_crossing(slot);
  if (!is_trapped && status != AgentStatus::unreachable && status != AgentStatus::stopped_short &&
      status != AgentStatus::blocked)
    return {};
  const float margin = edge_margin(routes.graph(slot).mesh()) + agents.arrive_within[slot];
  const Holdup here = navmesh.obstacles().holdup_at(agents.position(slot), margin);
  return here.kind != HoldupKind::none ? here : navmesh.obstacles().holdup_at(agents.goal(slot), 0);
}

void MeshNavigator::test_sight(std::span<const SightLine> lines, std::span<std::uint8_t> clear,
                               std::uint32_t /*worker*/) {
  for (const SightLine& line : lines) {
    routes.prefetch(line.from);
    routes.prefetch(line.target != SightLine::kNobody ? line.target : line.from);
  }
  for (std::size_t first = 0; first < lines.size(); first += kMaxSights) {
    union Room {  // Left uninitialised.
      Room() {}
      Sight sights[kMaxSights];
    } room;
    std::size_t count = 0;
    for (const auto& [slot, to, target] :
         lines.subspan(first, std::min<std::size_t>(kMaxSights, lines.size() - first))) {
      // Field by field: copying a whole that was just put together would stall.
      Sight& sight = room.sights[count++];
      sight.graph = &routes.graph(slot);
      sight.from = routes.location_or_nearest(slot);
      sight.to = to;
      sight.to_poly = target != SightLine::kNobody && routes[target].mesh == routes[slot].mesh
                          ? routes[target].poly
                          : kNoPoly;
    }
    test_sights({room.sights, count}, &clear[first]);
  }
}

}  // namespace throng
