// Agents and their orders.
#include "c_boundary/objects.hpp"

namespace throng::c {

static_assert(same_values({Mover::crowd, Mover::immovable, Mover::host}, THRONG_MOVER_HOST));
static_assert(same_values({AgentStatus::absent, AgentStatus::idle, AgentStatus::waiting_for_path,
                           AgentStatus::walking, AgentStatus::steered, AgentStatus::queueing,
                           AgentStatus::blocked, AgentStatus::waiting_at_link, AgentStatus::crossing_link,
                           AgentStatus::arrived, AgentStatus::crowded_out, AgentStatus::stopped_short,
                           AgentStatus::unreachable, AgentStatus::immovable, AgentStatus::moved_by_host,
                           AgentStatus::waiting_for_ground, AgentStatus::dormant},
                          THRONG_AGENT_DORMANT));
static_assert(same_values({RouteStatus::none, RouteStatus::pending, RouteStatus::complete,
                           RouteStatus::partial, RouteStatus::unreachable, RouteStatus::unloaded},
                          THRONG_ROUTE_UNLOADED));

static_assert(same_values({HoldupKind::none, HoldupKind::agent, HoldupKind::obstacle, HoldupKind::passage,
                           HoldupKind::link, HoldupKind::unloaded},
                          THRONG_HOLDUP_UNLOADED));

void pair_fields(Copier& copy, ThrongBody& fields, Body& body) {
  copy(fields.radius, body.radius);
  copy(fields.height, body.height);
  copy(fields.speed, body.speed);
  copy(fields.acceleration, body.acceleration);
  copy(fields.turn_rate, body.turn_rate);
  copy(fields.stopping_distance, body.stopping_distance);
  copy(fields.priority, body.priority);
  copy(fields.layers, body.layers);
  copy(fields.avoids, body.avoids);
  copy.choice("mover", fields.mover, body.mover, Mover::host);
}

void pair_fields(Copier& copy, ThrongAgentDef& fields, AgentDef& def) {
  copy(fields.position, def.position);
  copy(fields.facing, def.facing);
  copy(fields.faction, def.faction);
  copy(fields.filter, def.filter);
  copy(fields.senses, def.senses);
  copy(fields.behavior, def.behavior);
}

void pair_fields(Copier& copy, ThrongAgentState& fields, AgentState& state) {
  copy(fields.position, state.position);
  copy(fields.velocity, state.velocity);
  copy(fields.wanted_velocity, state.wanted_velocity);
  copy(fields.facing, state.facing);
  copy(fields.goal, state.goal);
  copy(fields.faction, state.faction);
  copy(fields.status, state.status);
  copy(fields.route, state.route);
  copy(fields.tier, state.tier);
  copy(fields.is_distant, state.is_distant);
}

void pair_fields(Copier& copy, ThrongMoveOptions& fields, MoveOptions& options) {
  copy(fields.speed_share, options.speed_share);
  copy(fields.stopping_distance, options.stopping_distance);
  copy(fields.accept_nearest, options.accept_nearest);
  std::uint32_t hold = options.hold ? 1 : 0;
  copy(fields.hold, hold);
  options.hold = hold != 0;
}

void pair_fields(Copier& copy, ThrongHoldup& fields, Holdup& holdup) {
  copy(fields.position, holdup.position);
  copy(fields.agent, holdup.agent);
  copy(fields.obstacle_index, holdup.obstacle.index);
  copy(fields.obstacle_generation, holdup.obstacle.generation);
  copy(fields.kind, holdup.kind);
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

void throng_body_init(ThrongBody* body, size_t size) { init_sized<Body>(body, size); }
void throng_agent_def_init(ThrongAgentDef* def, size_t size) { init_sized<AgentDef>(def, size); }
void throng_move_options_init(ThrongMoveOptions* options, size_t size) {
  init_sized<MoveOptions>(options, size);
}

ThrongStatus throng_agent_add(ThrongWorld* world, const ThrongAgentDef* def, ThrongAgent* agent,
                              ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, def, agent), [&] {
    AgentDef wanted;
    ThrongAgentDef fields;
    THRONG_TRY(read_sized("ThrongAgentDef", def, wanted, fields));
    THRONG_TRY(read_sized("ThrongBody", fields.body, wanted.body));
    return give(native(world).add_agent(wanted), agent);
  });
}

ThrongStatus throng_agent_remove(ThrongWorld* world, ThrongAgent agent, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] { return native(world).remove_agent(from_c(agent)); });
}

bool throng_agent_exists(const ThrongWorld* world, ThrongAgent agent) {
  return world != nullptr && native(world).contains(from_c(agent));
}

ThrongStatus throng_agent_body(const ThrongWorld* world, ThrongAgent agent, ThrongBody* body,
                               ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, body), [&] {
    const Result<AgentState> found = native(world).agent(from_c(agent));
    return found ? write_sized("ThrongBody", as_c_struct<ThrongBody>(found->body), body) : found.status();
  });
}

ThrongStatus throng_agent_set_body(ThrongWorld* world, ThrongAgent agent, const ThrongBody* body,
                                   ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, body), [&] {
    Body wanted;
    THRONG_TRY(read_sized("ThrongBody", body, wanted));
    return native(world).set_body(from_c(agent), wanted);
  });
}

ThrongStatus throng_agent_set_faction(ThrongWorld* world, ThrongAgent agent, uint8_t faction,
                                      ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).set_faction(from_c(agent), faction); });
}

ThrongStatus throng_agent_state(const ThrongWorld* world, ThrongAgent agent, ThrongAgentState* state,
                                ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, state), [&] {
    const Result<AgentState> found = native(world).agent(from_c(agent));
    THRONG_TRY(found.status());
    return write_sized("ThrongAgentState", as_c_struct<ThrongAgentState>(*found), state);
  });
}

ThrongStatus throng_agent_set_congestion_weight(ThrongWorld* world, ThrongAgent agent, float weight,
                                                ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).set_congestion_weight(from_c(agent), weight); });
}

ThrongStatus throng_agent_holdup(const ThrongWorld* world, ThrongAgent agent, ThrongHoldup* holdup,
                                 ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, holdup), [&] {
    const Result<Holdup> found = native(world).holdup(from_c(agent));
    THRONG_TRY(found.status());
    return write_sized("ThrongHoldup", as_c_struct<ThrongHoldup>(*found), holdup);
  });
}

ThrongStatus throng_world_crowd_at(const ThrongWorld* world, ThrongVec3 point, float* density,
                                   ThrongVec3* flow, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world, density, flow), [&] {
    const CrowdSample sample = native(world).crowd_at(from_c(point));
    *density = sample.density;
    *flow = {sample.flow.x, sample.flow.y, sample.flow.z};
    return Status();
  });
}

ThrongStatus throng_agent_move_to(ThrongWorld* world, ThrongAgent agent, ThrongVec3 goal,
                                  const ThrongMoveOptions* options, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] {
    MoveOptions wanted;
    THRONG_TRY(read_sized("ThrongMoveOptions", options, wanted));
    return native(world).move_to(from_c(agent), from_c(goal), wanted);
  });
}

ThrongStatus throng_agent_steer(ThrongWorld* world, ThrongAgent agent, ThrongVec3 velocity,
                                ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).steer(from_c(agent), from_c(velocity)); });
}

ThrongStatus throng_agent_stop(ThrongWorld* world, ThrongAgent agent, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] { return native(world).stop(from_c(agent)); });
}

ThrongStatus throng_agent_face(ThrongWorld* world, ThrongAgent agent, ThrongVec3 direction,
                               ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).face(from_c(agent), from_c(direction)); });
}

ThrongStatus throng_agent_teleport(ThrongWorld* world, ThrongAgent agent, ThrongVec3 position,
                                   ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).teleport(from_c(agent), from_c(position)); });
}

ThrongStatus throng_agent_write_position(ThrongWorld* world, ThrongAgent agent, ThrongVec3 position,
                                         ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world),
                 [&] { return native(world).write_position(from_c(agent), from_c(position)); });
}
