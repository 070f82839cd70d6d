#include "agents/phase_views.hpp"

namespace throng {

void Orders::move_to(Slot slot, Vec3 target, const MoveOptions& options, std::uint16_t owner) {
  assert(agents_.alive(slot) && in_range(target) && validate(options).ok());
  if (agents_.mover[slot] != Mover::crowd) return;
  agents_.order_owner[slot] = owner;
  agents_.speed_share[slot] = options.speed_share;
  const float within =
      options.stopping_distance < 0 ? agents_.stopping_distance[slot] : options.stopping_distance;
  const bool under_way = agents_.order[slot] == Order::move;
  if (under_way && agents_.goal(slot) == target && agents_.arrive_within[slot] == within &&
      (agents_.accept_nearest[slot] != 0) == options.accept_nearest) {
    return;
  }

  agents_.arrive_within[slot] = within;
  agents_.order[slot] = Order::move;
  agents_.goal_x[slot] = target.x;
  agents_.goal_y[slot] = target.y;
  agents_.goal_z[slot] = target.z;
  agents_.accept_nearest[slot] = options.accept_nearest ? 1 : 0;
  // Pending until the navigator has seen it, so that the old route's end never reads as arrival.
  agents_.route[slot] = RouteStatus::pending;
  agents_.request_route(slot, RouteRequest::update);
  if (!under_way) agents_.status[slot] = AgentStatus::waiting_for_path;
}

void Orders::stop(Slot slot) {
  if (agents_.order[slot] == Order::move) agents_.request_route(slot, RouteRequest::update);
  agents_.order[slot] = Order::none;
  agents_.order_owner[slot] = 0;
  agents_.route[slot] = RouteStatus::none;
  agents_.guidance[slot] = Guidance::none;
  agents_.status[slot] = agents_.resting_status(slot);
}

void Orders::steer(Slot slot, Vec2 wanted, std::uint16_t owner) {
  if (agents_.mover[slot] != Mover::crowd) return;
  stop(slot);
  agents_.order[slot] = Order::steer;
  agents_.order_owner[slot] = owner;
  agents_.steer_x[slot] = wanted.x;
  agents_.steer_z[slot] = wanted.z;
  agents_.status[slot] = AgentStatus::steered;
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
