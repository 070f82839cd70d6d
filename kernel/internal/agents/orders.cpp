#include "agents/phase_views.hpp"

namespace throng {
namespace {

/// Whether an agent that has come to rest would do no better if it set off again. A horde that restarted with
/// every repeated order would never settle.
bool stays_settled(const AgentTable& agents, Slot slot, Vec3 target) {
  const float moved = length(target - agents.goal(slot));
  if (agents.status[slot] == AgentStatus::arrived)
    return moved == 0 && length(target - agents.position(slot)) <= agents.arrive_within[slot];
  if (agents.status[slot] != AgentStatus::crowded_out) return false;
  return moved == 0 || (moved <= 2 * agents.radius[slot] && agents.bearing[slot] == 0);
}

}  // namespace

void Orders::move_to(Slot slot, Vec3 target, const MoveOptions& options, std::uint16_t owner) {
  assert(agents_.alive(slot) && in_range(target) && validate(options).ok());
  if (agents_.mover[slot] != Mover::crowd) return;
  agents_.order_owner[slot] = owner;
  agents_.speed_share[slot] = options.speed_share;
  const float within =
      options.stopping_distance < 0 ? agents_.stopping_distance[slot] : options.stopping_distance;
  agents_.hold[slot] = options.hold ? 1 : 0;
  agents_.report[slot] = Report::at_end;
  const bool under_way = agents_.order[slot] == Order::move;
  const bool same_options =
      agents_.arrive_within[slot] == within && (agents_.accept_nearest[slot] != 0) == options.accept_nearest;
  if (under_way && same_options && agents_.goal(slot) == target) return;
  const bool stays = same_options && stays_settled(agents_, slot, target);
  if (!stays && !(under_way && length(target - agents_.goal(slot)) <= 2 * agents_.radius[slot]))
    leave_lane(slot);
  agents_.goal_x[slot] = target.x;
  agents_.goal_y[slot] = target.y;
  agents_.goal_z[slot] = target.z;
  if (stays) {
    agents_.report[slot] = Report::now;
    return;
  }

  agents_.arrive_within[slot] = within;
  agents_.order[slot] = Order::move;
  agents_.accept_nearest[slot] = options.accept_nearest ? 1 : 0;
  // Pending until the navigator has seen it, so that the old route's end never reads as arrival.
  agents_.route[slot] = RouteStatus::pending;
  agents_.request_route(slot, RouteRequest::update);
  if (!under_way) agents_.set_status(slot, AgentStatus::waiting_for_path);
}

void Orders::resume(Slot slot) {
  assert(agents_.order[slot] == Order::none);
  leave_lane(slot);
  agents_.order[slot] = Order::move;
  agents_.report[slot] = Report::never;
  agents_.route[slot] = RouteStatus::pending;
  agents_.request_route(slot, RouteRequest::update);
  agents_.set_status(slot, AgentStatus::waiting_for_path);
}

void Orders::suspend(Slot slot) {
  leave_lane(slot);
  agents_.velocity_x[slot] = agents_.velocity_z[slot] = agents_.wanted_x[slot] = agents_.wanted_z[slot] = 0;
  agents_.is_mapped[slot] = 0;
  agents_.status[slot] = AgentStatus::dormant;
  agents_.set_awake(slot, false);
}

void Orders::wake(Slot slot) {
  const Order order = agents_.order[slot];
  const RouteStatus ended = agents_.route[slot];
  agents_.status[slot] = order == Order::move                ? AgentStatus::waiting_for_path
                         : order == Order::steer             ? AgentStatus::steered
                         : ended == RouteStatus::complete    ? AgentStatus::arrived
                         : ended == RouteStatus::partial     ? AgentStatus::stopped_short
                         : ended == RouteStatus::unreachable ? AgentStatus::unreachable
                                                             : agents_.resting_status(slot);
  agents_.still_for[slot] = 0;
  agents_.set_awake(slot, true);
}

void Orders::go_round_goal(Slot slot, float clearance) {
  agents_.lane[slot] = clearance != 0 ? Lane::round_goal : Lane::none;
  agents_.pivot_x[slot] = agents_.corner_x[slot];
  agents_.pivot_z[slot] = agents_.corner_z[slot];
  agents_.clearance[slot] = clearance;
}

void Orders::leave_lane(Slot slot) {
  agents_.lane[slot] = Lane::none;
  agents_.bearing[slot] = 0;
}

void Orders::stop(Slot slot) {
  leave_lane(slot);
  agents_.report[slot] = Report::at_end;
  if (agents_.order[slot] == Order::move) agents_.request_route(slot, RouteRequest::update);
  agents_.order[slot] = Order::none;
  agents_.order_owner[slot] = 0;
  agents_.route[slot] = RouteStatus::none;
  agents_.guidance[slot] = Guidance::none;
  agents_.set_status(slot, agents_.resting_status(slot));
}

void Orders::steer(Slot slot, Vec2 wanted, std::uint16_t owner) {
  if (agents_.mover[slot] != Mover::crowd) return;
  stop(slot);
  agents_.order[slot] = Order::steer;
  agents_.order_owner[slot] = owner;
  agents_.steer_x[slot] = wanted.x;
  agents_.steer_z[slot] = wanted.z;
  agents_.set_status(slot, AgentStatus::steered);
}

void Orders::face(Slot slot, Vec2 direction, std::uint16_t owner) {
  const Vec2 unit = normalized(direction);
  agents_.look_x[slot] = unit.x;
  agents_.look_z[slot] = unit.z;
  agents_.look_owner[slot] = owner;
}

void Orders::finish_move(Slot slot, AgentStatus how) {
  assert(agents_.order[slot] == Order::move);
  const RouteStatus ended = agents_.route[slot];
  const std::uint16_t owner = agents_.order_owner[slot];
  stop(slot);
  agents_.order_owner[slot] = owner;
  agents_.route[slot] = ended;
  agents_.status[slot] = how;
}

}  // namespace throng
