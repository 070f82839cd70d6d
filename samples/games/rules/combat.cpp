#include "rules/combat.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace throng::samples {

float length_of(Vec3 vector) {
  return std::sqrt(vector.x * vector.x + vector.y * vector.y + vector.z * vector.z);
}
float distance_between(Vec3 a, Vec3 b) { return length_of(a - b); }

Vec3 point_along(std::span<const Vec3> line, float metres) {
  Vec3 at = line[0];
  for (const Vec3 next : line) {
    const float leg = distance_between(at, next);
    if (metres < leg) return at + (next - at) * (metres / leg);
    metres -= leg;
    at = next;
  }
  return at;
}

Vec3 position_of(const World& world, AgentId agent) {
  const AgentColumns columns = world.columns();
  return {columns.x[agent.index], columns.y[agent.index], columns.z[agent.index]};
}

std::uint8_t faction_of(const World& world, AgentId agent) { return world.columns().faction[agent.index]; }

std::vector<AgentId> members_of(const World& world, std::uint32_t factions) {
  const AgentColumns columns = world.columns();
  std::vector<AgentId> members;
  for (const AgentId agent : columns.ids) {
    if (agent && std::bitset<32>(factions)[columns.faction[agent.index]]) members.push_back(agent);
  }
  return members;
}

Result<AgentId> nearest_agent(World& world, const AgentQuery& query) {
  AgentId nearest;
  std::uint32_t count = 0;
  THRONG_TRY(world.senses().find_nearest({&query, 1}, {&nearest, 1}, {&count, 1}));
  return nearest;
}

Result<std::vector<AgentId>> agents_with_profile(const Simulation& simulation, std::string_view profile) {
  const Result<std::size_t> wanted = simulation.find_profile(profile);
  THRONG_TRY(wanted);
  std::vector<AgentId> cast;
  for (std::size_t group = 0; group < simulation.scene().groups.size(); ++group) {
    if (simulation.scene().groups[group].profile != *wanted) continue;
    cast.insert(cast.end(), simulation.group(group).begin(), simulation.group(group).end());
  }
  return cast;
}

std::vector<Event> emitted(const World& world, Name name) {
  std::vector<Event> events;
  std::ranges::copy_if(world.events(), std::back_inserter(events), [&](const Event& event) {
    return event.kind == EventKind::emitted && event.name == name;
  });
  return events;
}

bool is_time(const Simulation& simulation, double seconds) {
  return std::llround(seconds * simulation.scene().rate) == static_cast<long long>(simulation.tick());
}

bool every(const Simulation& simulation, double seconds) {
  return simulation.tick() % std::max(std::llround(seconds * simulation.scene().rate), 1LL) == 0;
}

Status declare_all(Simulation& simulation, ValueType type, std::initializer_list<std::string_view> entries) {
  for (const std::string_view entry : entries) THRONG_TRY(simulation.declare(entry, type));
  return {};
}

float& health_of(World& world, AgentId agent) { return world.minds().column<float>("health")[agent.index]; }

Status make_corpse(World& world, AgentId agent) {
  const Result<AgentState> state = world.agent(agent);
  THRONG_TRY(state);
  Body body = state->body;
  body.mover = Mover::immovable;
  body.layers = body.avoids = 0;
  THRONG_TRY(world.set_body(agent, body));
  THRONG_TRY(world.set_faction(agent, kNeutral));
  return world.senses().set_profile(agent, SenseProfileId::none);
}

Result<Shot> shoot(const World& world, AgentId shooter, AgentId target) {
  const Vec3 from = position_of(world, shooter), to = position_of(world, target);
  const Result<Vec3> direction = world.senses().aim(shooter, to);
  THRONG_TRY(direction);
  const Vec3 lands = from + *direction * distance_between(from, to);
  return Shot{distance_between(lands, to) <= world.columns().radius[target.index], lands};
}

}  // namespace throng::samples
