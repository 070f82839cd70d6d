// The host's calls on single agents. Each checks everything before it changes anything.
#include "base/range.hpp"
#include "jobs/float_mode.hpp"
#include "world/parts.hpp"

namespace throng {
namespace {

Status check_faction(std::uint8_t faction) { return check_range(faction, 0, 31, "faction"); }

Status check_takes_orders(const AgentTable& agents, AgentId agent) {
  THRONG_TRY(agents.check(agent));
  if (agents.mover[agent.index] == Mover::crowd) return {};
  return Status::error(StatusCode::invalid_argument, "agent %u is %s, so it takes no orders to move",
                       agent.index, name_of(agents.status[agent.index]));
}

void plan_again(AgentTable& agents, Slot slot) {
  if (agents.order[slot] != Order::move) return;
  agents.request_route(slot, RouteRequest::replan);
  agents.route[slot] = RouteStatus::pending;
  agents.guidance[slot] = Guidance::none;
  agents.set_status(slot, AgentStatus::waiting_for_path);
}

}  // namespace

Result<AgentId> World::add_agent(const AgentDef& def) {
  const FloatMode mode;
  AgentTable& agents = parts_->agents;
  THRONG_TRY(validate(def.position, "position"));
  THRONG_TRY(validate(def.facing, "facing"));
  THRONG_TRY(validate(def.body));
  THRONG_TRY(check_faction(def.faction));
  if (agents.count() == agents.max_agents) {
    return Status::error(StatusCode::capacity, "the world is full at %u agents: raise WorldDef::max_agents",
                         agents.max_agents);
  }
  for (const Subsystem* subsystem : parts_->subsystems()) THRONG_TRY(subsystem->check(def));

  const AgentId agent = agents.add(def);
  parts_->core.tiers.reset(agent.index);
  parts_->crowd.reset(agent.index);
  for (Subsystem* subsystem : parts_->subsystems()) subsystem->add(agent.index, def);
  return agent;
}

Status World::remove_agent(AgentId agent) {
  const FloatMode mode;
  THRONG_TRY(parts_->agents.check(agent));
  const auto subsystems = parts_->subsystems();
  for (auto each = subsystems.rbegin(); each != subsystems.rend(); ++each) (*each)->remove(agent.index);
  parts_->agents.remove(agent.index);
  parts_->crowd.reset(agent.index);
  return {};
}

Status World::set_body(AgentId agent, const Body& body) {
  const FloatMode mode;
  AgentTable& agents = parts_->agents;
  THRONG_TRY(agents.check(agent));
  THRONG_TRY(validate(body));
  const Slot slot = agent.index;
  const Body old = agents.body(slot);
  if (body.radius != old.radius || body.mover != old.mover ||
      !parts_->core.navigator->keeps_ground(slot, body)) {
    // The navigator finds ground for the new size; it may have none.
    agents.radius[slot] = body.radius;
    agents.height[slot] = body.height;
    agents.mover[slot] = body.mover;
    const Status placed = parts_->core.navigator->teleport(slot, agents.position(slot));
    agents.radius[slot] = old.radius;
    agents.height[slot] = old.height;
    agents.mover[slot] = old.mover;
    THRONG_TRY(placed);
    plan_again(agents, slot);
    parts_->crowd.reset(slot);
  }
  agents.set_body(slot, body);
  parts_->crowd.body_changed(slot);
  return {};
}

Status World::set_faction(AgentId agent, std::uint8_t faction) {
  THRONG_TRY(parts_->agents.check(agent));
  THRONG_TRY(check_faction(faction));
  parts_->agents.faction[agent.index] = faction;
  return {};
}

Status World::set_congestion_weight(AgentId agent, float weight) {
  AgentTable& agents = parts_->agents;
  THRONG_TRY(agents.check(agent));
  THRONG_TRY(validate_congestion_weight(weight));
  agents.congestion_weight[agent.index] = weight;
  if (weight == 0) agents.lane[agent.index] = Lane::none;
  return {};
}

Status World::pin_tier(AgentId agent, std::uint32_t tier) {
  THRONG_TRY(parts_->agents.check(agent));
  return parts_->core.tiers.pin(agent.index, tier);
}

Status World::move_to(AgentId agent, Vec3 goal, const MoveOptions& options) {
  THRONG_TRY(check_takes_orders(parts_->agents, agent));
  THRONG_TRY(validate(goal, "goal"));
  THRONG_TRY(validate(options));
  parts_->orders.move_to(agent.index, goal, options);
  return {};
}

Status World::steer(AgentId agent, Vec3 velocity) {
  THRONG_TRY(check_takes_orders(parts_->agents, agent));
  THRONG_TRY(validate(velocity, "velocity"));
  parts_->orders.steer(agent.index, flat(velocity));
  return {};
}

Status World::stop(AgentId agent) {
  THRONG_TRY(parts_->agents.check(agent));
  parts_->orders.stop(agent.index);
  return {};
}

Status World::face(AgentId agent, Vec3 direction) {
  const FloatMode mode;
  THRONG_TRY(parts_->agents.check(agent));
  THRONG_TRY(validate(direction, "direction"));
  parts_->orders.face(agent.index, flat(direction));
  return {};
}

Status World::teleport(AgentId agent, Vec3 position) {
  const FloatMode mode;
  AgentTable& agents = parts_->agents;
  THRONG_TRY(agents.check(agent));
  THRONG_TRY(validate(position, "position"));
  const Slot slot = agent.index;
  THRONG_TRY(parts_->core.navigator->teleport(slot, position));
  agents.velocity_x[slot] = agents.velocity_z[slot] = agents.wanted_x[slot] = agents.wanted_z[slot] = 0;
  if (agents.order[slot] == Order::none) parts_->orders.stop(slot);  // It is no longer where it arrived.
  plan_again(agents, slot);
  parts_->crowd.reset(slot);
  return {};
}

Status World::write_position(AgentId agent, Vec3 position) {
  const FloatMode mode;
  AgentTable& agents = parts_->agents;
  THRONG_TRY(agents.check(agent));
  THRONG_TRY(validate(position, "position"));
  const Vec3 before = agents.position(agent.index);
  parts_->core.navigator->write_position(agent.index, position);
  parts_->crowd.note_host_move(agent.index, flat(agents.position(agent.index) - before));
  return {};
}

bool World::contains(AgentId agent) const { return parts_->agents.contains(agent); }
std::uint32_t World::agent_count() const { return parts_->agents.count(); }

Result<AgentState> World::agent(AgentId agent) const {
  const AgentTable& agents = parts_->agents;
  THRONG_TRY(agents.check(agent));
  const Slot slot = agent.index;
  return AgentState{.position = agents.position(slot),
                    .velocity = {agents.velocity_x[slot], 0, agents.velocity_z[slot]},
                    .wanted_velocity = {agents.wanted_x[slot], 0, agents.wanted_z[slot]},
                    .facing = {agents.facing_x[slot], 0, agents.facing_z[slot]},
                    .goal = agents.goal(slot),
                    .body = agents.body(slot),
                    .faction = agents.faction[slot],
                    .status = agents.status[slot],
                    .route = agents.route[slot],
                    .tier = static_cast<std::uint8_t>(parts_->core.tiers.tier_of(slot)),
                    .is_distant = parts_->core.tiers.is_distant(slot)};
}

Result<Holdup> World::holdup(AgentId agent) const {
  const FloatMode mode;
  THRONG_TRY(parts_->agents.check(agent));
  return parts_->crowd.holdup_of(agent.index);
}

CrowdSample World::crowd_at(Vec3 point) const {
  if (!in_range(point)) return {};
  const auto [density, flow] = parts_->core.congestion.at(point);
  return {density, {flow.x, 0, flow.z}};
}

AgentColumns World::columns() const { return parts_->agents.columns(); }

std::size_t World::neighbors(AgentId agent, std::span<AgentId> out) const {
  if (!contains(agent)) return 0;
  const AgentTable& agents = parts_->agents;
  Slot slots[kMaxNeighbors];
  std::size_t count = 0;
  for (const Slot slot : std::span(slots, parts_->crowd.neighbors_of(agent.index, slots))) {
    if (count < out.size() && agents.alive(slot)) out[count++] = agents.id[slot];
  }
  return count;
}

}  // namespace throng
