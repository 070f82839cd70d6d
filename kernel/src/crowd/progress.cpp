#include "crowd/progress.hpp"

#include <algorithm>

namespace throng {
namespace {

// Seconds of stall. A queue of walkers will move sooner or later, so it gets more patience.
constexpr float kBlockedAfter = 2;
constexpr float kBlockedInQueueAfter = 12;

Vec2 to_corner(const AgentTable& agents, Slot slot) {
  return {agents.corner_x[slot] - agents.x[slot], agents.corner_z[slot] - agents.z[slot]};
}

/// Pushes between neighbours take minutes to thin out a large pile. So each agent in one walks off at a
/// velocity drawn evenly from a disc, and the pile grows as a disc of even density.
void review_pile(Core& core, const CrowdFrame& frame, Slot slot, bool is_buried) {
  float& spread_x = frame.columns.spread_x[slot];
  float& spread_z = frame.columns.spread_z[slot];
  if (!is_buried) {
    spread_x = spread_z = 0;
  } else if (spread_x == 0 && spread_z == 0) {
    Random random = core.lifelong_random(slot, Stream::crowd);
    const Vec2 direction = direction_of(random.uniform(-kPi, kPi));
    const float share = 0.999F * std::sqrt(1 - random.uniform());
    spread_x = direction.x * share;
    spread_z = direction.z * share;
  }
}

void review_stall(Core& core, const CrowdFrame& frame, Slot slot, bool in_queue) {
  AgentTable& agents = core.agents;
  const float stall = frame.columns.stall[slot];
  AgentStatus& status = agents.status[slot];
  if (stall <= kQueueingAfter) {
    status = AgentStatus::walking;
    return;
  }
  if (status == AgentStatus::blocked) return;
  if (status != AgentStatus::queueing) agents.request_route(slot, RouteRequest::replan);
  status = AgentStatus::queueing;
  if (stall > (in_queue ? kBlockedInQueueAfter : kBlockedAfter)) {
    status = AgentStatus::blocked;
    core.events.push({.kind = EventKind::blocked, .agent = agents.id[slot]});
  }
}

}  // namespace

void end_move(Core& core, Slot slot, AgentStatus how) {
  core.agents.finish_move(slot, how);
  core.events.push({.kind = how == AgentStatus::unreachable ? EventKind::unreachable : EventKind::arrived,
                    .agent = core.agents.id[slot],
                    .detail = static_cast<std::uint32_t>(how)});
}

Review review(Core& core, const CrowdFrame& frame, Slot slot) {
  AgentTable& agents = core.agents;
  const std::uint32_t rank = frame.ranks[slot];
  const std::int32_t contacts = rank < frame.count ? frame.contacts[rank] : 0;
  review_pile(core, frame, slot, (contacts & buried) != 0);
  if (agents.order[slot] != Order::move) return Review::done;

  const RouteStatus route = agents.route[slot];
  const bool answered = route == RouteStatus::complete || route == RouteStatus::partial;
  if (agents.link_use[slot] != LinkUse::none) {
    const bool waiting = agents.link_use[slot] == LinkUse::waiting;
    agents.status[slot] = waiting ? AgentStatus::waiting_at_link : AgentStatus::crossing_link;
  } else if (route == RouteStatus::unreachable) {
    end_move(core, slot, AgentStatus::unreachable);
  } else if (agents.guided[slot] == 0) {
    if (agents.status[slot] != AgentStatus::blocked) agents.status[slot] = AgentStatus::waiting_for_path;
  } else if (answered && agents.beyond_corner[slot] == 0 &&
             length(to_corner(agents, slot)) <= std::max(agents.arrive_within[slot], kLeastArrivalRadius)) {
    end_move(core, slot, route == RouteStatus::complete ? AgentStatus::arrived : AgentStatus::stopped_short);
  } else {
    review_stall(core, frame, slot, (contacts & behind_walker) != 0);
    if (answered && (contacts & touches_stander) != 0) return Review::may_be_crowded_out;
  }
  return Review::done;
}

void credit_headway(const CrowdFrame& frame, Slot slot, Vec2 offset) {
  const AgentTable& agents = *frame.agents;
  const float least_speed = agents.speed[slot] * agents.speed_share[slot] * kHeadwayShare;
  if (agents.guided[slot] == 0 || least_speed <= 0) return;
  const float seconds = dot(offset, normalized(to_corner(agents, slot))) / least_speed;
  frame.columns.stall[slot] = std::clamp(frame.columns.stall[slot] - seconds, 0.0F, kMaxCoordinate);
}

}  // namespace throng
