#include "crowd/progress.hpp"

#include <algorithm>
#include <cassert>

#include "crowd/crowd.hpp"

namespace throng {
namespace {

// Seconds of stall. A queue of walkers will move sooner or later, so it gets more patience.
constexpr float kBlockedAfter = 2;
constexpr float kBlockedInQueueAfter = 12;
/// An agent that moves at this share of its speed, whichever way, is not blocked.
constexpr float kWalkingShare = 0.6F;
/// A share of its speed: more than the pushes in a pile can take from an agent.
constexpr float kWallDenial = kPushInPile * kPushedSpeedShare * 1.1F;

Vec2 to_corner(const AgentTable& agents, Slot slot) {
  return {agents.corner_x[slot] - agents.x[slot], agents.corner_z[slot] - agents.z[slot]};
}

/// In a straight line from `from`, which is at the agent's height.
float distance_to_goal(const AgentTable& agents, Slot slot, Vec2 from) {
  return length(
      Vec3{agents.goal_x[slot] - from.x, agents.end_y[slot] - agents.y[slot], agents.goal_z[slot] - from.z});
}

bool is_direct(const AgentTable& agents, Slot slot) {
  return agents.guidance[slot] == Guidance::direct || agents.beyond_corner[slot] == 0;
}

bool has_arrived(const AgentTable& agents, Slot slot) {
  if (!is_direct(agents, slot)) return false;
  const float within = agents.arrive_within[slot];
  if (distance_to_goal(agents, slot, flat(agents.position(slot))) <= within) return true;
  if (agents.beyond_corner[slot] != 0) return false;
  // Where the ground does not come that near to the goal, the end of the route has to do.
  const bool ends_near =
      distance_to_goal(agents, slot, {agents.corner_x[slot], agents.corner_z[slot]}) < within;
  const float slack = ends_near ? 0 : std::min(within, kArrivalOvershoot);
  return length(to_corner(agents, slot)) <= std::max(slack, kLeastArrivalRadius);
}

/// Pushes between neighbours take minutes to thin out a large pile. So each agent in one walks off at a
/// velocity drawn evenly from a disc, and the pile grows as a disc of even density.
std::int32_t way_out_of_pile(const Core& core, Slot slot, std::int32_t spread) {
  if (spread == 0) {
    Random random = core.lifelong_random(slot, Stream::crowd);
    const Vec2 direction = direction_of(random.uniform(-kPi, kPi));
    return packed_unit(direction * (0.99F * std::sqrt(1 - random.uniform())));
  }
  // It bounces off walls, or the pile would form again in the corners.
  const AgentTable& agents = core.agents;
  const Vec2 denied = Vec2{agents.wanted_x[slot], agents.wanted_z[slot]} - agents.velocity(slot);
  if (length(denied) <= agents.speed[slot] * kWallDenial) return spread;
  const Vec2 way = unpacked_unit(spread);
  const Vec2 into_wall = normalized(denied);
  const Vec2 bounced = way - into_wall * (2 * std::max(dot(way, into_wall), 0.0F));
  return packed_unit({std::clamp(bounced.x, -1.0F, 1.0F), std::clamp(bounced.z, -1.0F, 1.0F)});
}

void review_pile(const Core& core, const CrowdColumns& columns, Slot slot, bool is_buried) {
  std::int32_t& spread = columns.spread[slot];
  spread = is_buried ? way_out_of_pile(core, slot, spread) : 0;
}

void review_stall(Core& core, MoveView& writes, const CrowdFrame& frame, Slot slot, bool in_queue,
                  Vec2 host_move) {
  const float stall = frame.columns.stall[slot];
  AgentStatus& status = writes.progress.status[slot];
  if (stall <= kQueueingAfter) {
    status = AgentStatus::walking;
    return;
  }
  const AgentTable& agents = core.agents;
  const float speed = length(agents.velocity(slot) + host_move * (1 / frame.dt));
  if (speed > agents.speed[slot] * agents.speed_share[slot] * kWalkingShare) {
    // Back to the start of its patience, so that it is not blocked again at its next halt.
    if (status == AgentStatus::blocked) frame.columns.stall[slot] = kQueueingAfter;
    if (status != AgentStatus::queueing) status = AgentStatus::walking;
    return;
  }
  if (status == AgentStatus::blocked) return;
  // Most stalls are a brush with another walker, which a new route would do nothing for.
  const bool is_alone = status != AgentStatus::queueing && !in_queue;
  if (is_alone) writes.progress.request_route(slot, RouteRequest::replan);
  status = AgentStatus::queueing;
  if (stall > (in_queue ? kBlockedInQueueAfter : kBlockedAfter)) {
    status = AgentStatus::blocked;
    if (!in_queue) writes.progress.request_route(slot, RouteRequest::replan);
    core.events.push({.kind = EventKind::blocked, .agent = core.agents.id[slot]});
  }
}

}  // namespace

void end_move(Core& core, Orders orders, Slot slot, AgentStatus how) {
  assert(core.agents.order[slot] == Order::move);
  const bool reported = core.agents.report[slot] == Report::never;
  orders.finish_move(slot, how);
  if (!reported || how == AgentStatus::unreachable) report_end(core, slot);
}

void report_end(Core& core, Slot slot) {
  const AgentStatus how = core.agents.status[slot];
  core.events.push({.kind = how == AgentStatus::unreachable ? EventKind::unreachable : EventKind::arrived,
                    .agent = core.agents.id[slot],
                    .detail = static_cast<std::uint32_t>(how)});
}

Review review(Core& core, MoveView& writes, const CrowdFrame& frame, Slot slot, std::int32_t contacts,
              Vec2 host_move) {
  const AgentTable& agents = core.agents;
  if (agents.is_dormant(slot)) return Review::done;
  review_pile(core, frame.columns, slot, (contacts & buried) != 0);
  if (agents.report[slot] == Report::now) {
    writes.orders.note_reported(slot);
    report_end(core, slot);
  }
  if (agents.order[slot] != Order::move) return Review::done;

  const RouteStatus route = agents.route[slot];
  const bool answered = route == RouteStatus::complete || route == RouteStatus::partial;
  if (agents.link_use[slot] != LinkUse::none) {
    const bool waiting = agents.link_use[slot] == LinkUse::waiting;
    writes.progress.status[slot] = waiting ? AgentStatus::waiting_at_link : AgentStatus::crossing_link;
  } else if (route == RouteStatus::unreachable) {
    end_move(core, writes.orders, slot, AgentStatus::unreachable);
  } else if (!agents.is_guided(slot)) {
    if (route == RouteStatus::unloaded) {
      writes.progress.status[slot] = AgentStatus::waiting_for_ground;
    } else if (agents.status[slot] != AgentStatus::blocked) {
      writes.progress.status[slot] = AgentStatus::waiting_for_path;
    }
  } else if (agents.guidance[slot] == Guidance::wait) {
    writes.progress.status[slot] = AgentStatus::queueing;
  } else if (answered && ((contacts & goal_is_taken) != 0 || has_arrived(agents, slot))) {
    const AgentStatus there =
        (contacts & goal_is_taken) != 0 ? AgentStatus::crowded_out : AgentStatus::arrived;
    end_move(core, writes.orders, slot, route == RouteStatus::complete ? there : AgentStatus::stopped_short);
  } else {
    review_stall(core, writes, frame, slot, (contacts & behind_walker) != 0, host_move);
    // Those who have settled do not look like standers while they close a gap.
    const bool stalls_in_sight =
        frame.columns.stall[slot] > kQueueingAfter && agents.beyond_corner[slot] == 0;
    if (answered && ((contacts & touches_stander) != 0 || stalls_in_sight)) return Review::may_be_crowded_out;
  }
  return Review::done;
}

void credit_headway(const CrowdFrame& frame, Slot slot, Vec2 offset) {
  const AgentTable& agents = *frame.agents;
  const float least_speed = agents.speed[slot] * agents.speed_share[slot] * kHeadwayShare;
  if (!agents.is_guided(slot) || least_speed <= 0) return;
  const float seconds = dot(offset, normalized(to_corner(agents, slot))) / least_speed;
  // Being put back also undoes the relief that the step gave for walking freely.
  float& stall = frame.columns.stall[slot];
  const float relief = seconds < 0 ? stall * kStallRelief * kHeadwayShare : 0;
  stall = std::clamp(stall - seconds * (1 + relief), 0.0F, kLongestStall);
}

}  // namespace throng
