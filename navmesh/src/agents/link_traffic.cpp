#include "agents/link_traffic.hpp"

#include "query/way_out.hpp"

namespace throng {
namespace {

/// The first in a queue stands this many of its radii from the link, clear of those who come off it.
constexpr float kQueueRadii = 4;

}  // namespace

LinkTraffic::LinkTraffic(Core& core, Routes& routes, const DynamicNavMesh& navmesh)
    : core_(core),
      agents_(core.agents),
      routes_(routes),
      navmesh_(navmesh),
      counts_(core.arena.scratch<Count>(navmesh.links().capacity())) {}

template <typename Visit>
void LinkTraffic::for_each_user(const Visit& visit) {
  for_each_set(routes_.link_stages, {0, agents_.slot_count()}, visit);
}

std::uint64_t LinkTraffic::rank_in_line(Slot slot) const {
  const std::uint32_t wait = static_cast<std::uint32_t>(core_.clock().tick) - routes_[slot].ticket;
  return std::uint64_t{wait} << 32 | ~slot;
}

void LinkTraffic::step() {
  if (navmesh_.links().end() == 0) return;
  std::fill_n(counts_.begin(), navmesh_.links().end(), Count{});
  for_each_user([&](Slot slot) {
    Count& count = counts_[link_of(routes_[slot].directed_link)];
    const LinkStage stage = routes_.link_stages[slot];
    if (stage >= LinkStage::admitted) ++count.admitted;
    if (stage != LinkStage::queueing) return;
    ++count.queueing;
    count.first_in_line = std::max(count.first_in_line, rank_in_line(slot));
  });
  for_each_user([&](Slot slot) { advance(slot); });
}

void LinkTraffic::advance(Slot slot) {
  Route& route = routes_[slot];
  const LinkDef& link = navmesh_.links()[link_of(route.directed_link)];
  Count& count = counts_[link_of(route.directed_link)];
  LinkStage& stage = routes_.link_stages[slot];
  if (stage == LinkStage::crossing) {
    if (!link.host_run && agents_.position(slot) == crossing(slot).to) finish(slot);
    return;
  }
  if (agents_.order[slot] != Order::move) return;

  const float distance = length(flat(route.end.at - agents_.position(slot)));
  const float radius = agents_.radius[slot];
  const float stride = agents_.speed[slot] * core_.clock().dt;
  const bool has_room = link.capacity == 0 || count.admitted < link.capacity;
  if (stage == LinkStage::approaching) {
    // A queue stands in a half disc, which grows with it.
    if (distance > stride + radius * (kQueueRadii + 2 * std::sqrt(static_cast<float>(count.queueing))))
      return;
    route.ticket = static_cast<std::uint32_t>(core_.clock().tick);
    stage = has_room && count.queueing == 0 ? LinkStage::admitted : LinkStage::queueing;
    ++(stage == LinkStage::admitted ? count.admitted : count.queueing);
  } else if (stage == LinkStage::queueing && has_room && rank_in_line(slot) == count.first_in_line) {
    stage = LinkStage::admitted;
    ++count.admitted;
  }
  routes_.writes.progress.link_use[slot] = stage == LinkStage::queueing ? LinkUse::waiting : LinkUse::none;
  if (stage == LinkStage::admitted && route.end_in_sight && distance <= std::max(radius, stride))
    get_on(slot);
}

void LinkTraffic::get_on(Slot slot) {
  routes_.link_stages[slot] = LinkStage::crossing;
  routes_.writes.progress.link_use[slot] = LinkUse::crossing;
  routes_.drop(slot);
  routes_.put(slot, {agents_.position(slot)});
  core_.events.push({.kind = EventKind::link_entered,
                     .agent = agents_.id[slot],
                     .detail = link_of(routes_[slot].directed_link)});
}

void LinkTraffic::carry(const Selection& who) {
  if (navmesh_.links().end() == 0) return;
  for_each_set(routes_.link_stages, who.range(), [&](Slot slot) {
    if (!is_crossing(slot) || !who.mask.has(slot) ||
        navmesh_.links()[link_of(routes_[slot].directed_link)].host_run)
      return;
    const Vec3 to = crossing(slot).to;
    const Vec3 offset = to - agents_.position(slot);
    const float stride = agents_.speed[slot] * agents_.speed_share[slot] * core_.clock().dt;
    const float distance = length(offset);
    routes_.writes.position.set_position(
        slot, distance <= stride ? to : agents_.position(slot) + offset * (stride / distance));
  });
}

LinkCrossing LinkTraffic::crossing(Slot slot) const {
  const Route& route = routes_[slot];
  return {navmesh_.links().id(link_of(route.directed_link)),
          navmesh_.entry_of(route.mesh, route.directed_link),
          navmesh_.entry_of(route.mesh, opposite(route.directed_link))};
}

void LinkTraffic::get_off(Slot slot, EventKind how) {
  core_.events.push({.kind = how, .agent = agents_.id[slot], .detail = link_of(routes_[slot].directed_link)});
  routes_.link_stages[slot] = LinkStage::none;
  routes_.leave_link_queue(slot);
}

void LinkTraffic::land(Slot slot, Vec3 at, EventKind how) {
  get_off(slot, how);
  // An obstacle may have landed on that end meanwhile.
  const NavGraph& baked = navmesh_.baked_graph(routes_[slot].mesh);
  const NavLocation location = loaded_ground_near(baked, at, navmesh_.placing_distance());
  routes_.put_or_displace(slot, baked.mesh(), location.found() ? location : NavLocation{at});
  if (agents_.order[slot] != Order::move || agents_.is_dormant(slot)) return;
  routes_.ask(slot);
  routes_.writes.progress.route[slot] = RouteStatus::pending;
}

void LinkTraffic::finish(Slot slot) {
  routes_[slot].banned = opposite(routes_[slot].directed_link);
  land(slot, crossing(slot).to, EventKind::link_exited);
}

void LinkTraffic::turn_back(Slot slot, Vec3 entry) { land(slot, entry, EventKind::link_aborted); }

}  // namespace throng
