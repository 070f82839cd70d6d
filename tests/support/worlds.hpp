// Small helpers for tests that drive a World.
#pragma once

#include <cmath>
#include <vector>

#include "base/math.hpp"
#include "base/random.hpp"
#include "tests/support/checks.hpp"
#include "throng/world.hpp"

namespace throng::test {

inline constexpr float kTick = 1.0F / 30;

inline World open_world(std::uint32_t max_agents = 64) {
  return must(World::create({.max_agents = max_agents}));
}

inline Vec3 position_of(const World& world, AgentId agent) { return must(world.agent(agent)).position; }
inline AgentStatus status_of(const World& world, AgentId agent) { return must(world.agent(agent)).status; }
inline float flat_distance(Vec3 a, Vec3 b) { return length(flat(a - b)); }

inline AgentId add_walker(World& world, Vec3 from, Vec3 to, const Body& body = {}) {
  const AgentId agent = must(world.add_agent({.position = from, .body = body}));
  EXPECT_OK(world.move_to(agent, to));
  return agent;
}

/// Steps for `seconds`, calling `after_step` each time; returns all the events.
template <typename AfterStep>
std::vector<Event> run_for(World& world, float seconds, float dt, const AfterStep& after_step) {
  std::vector<Event> events;
  for (long left = std::lround(seconds / dt); left > 0; --left) {
    EXPECT_OK(world.step(dt));
    events.insert(events.end(), world.events().begin(), world.events().end());
    after_step();
  }
  return events;
}
inline std::vector<Event> run_for(World& world, float seconds, float dt = kTick) {
  return run_for(world, seconds, dt, [] {});
}

inline std::size_t count_of(const std::vector<Event>& events, EventKind kind) {
  std::size_t count = 0;
  for (const Event& event : events) count += event.kind == kind ? 1 : 0;
  return count;
}

/// A dense, varied crowd in open space, with every kind of mover, order and size in it.
inline void add_mixed_crowd(World& world, std::uint32_t count, std::uint64_t seed) {
  Random random(seed);
  const float half = std::sqrt(static_cast<float>(count)) * 0.7F;
  const auto point = [&] { return Vec3{random.uniform(-half, half), 0, random.uniform(-half, half)}; };
  for (std::uint32_t index = 0; index < count; ++index) {
    AgentDef def{.position = index % 29 == 0 ? Vec3{} : point()};
    def.position.y = index % 13 == 0 ? 3.0F : 0.0F;
    def.body.radius = index % 50 == 7 ? 1.5F : random.uniform(0.2F, 0.4F);
    def.body.speed = random.uniform(0.8F, 3);
    def.body.priority = random.uniform(0.5F, 2);
    def.body.avoids = index % 17 == 0 ? 2 : 0xFFFF;
    def.body.mover = index % 41 == 5 ? Mover::immovable : Mover::crowd;
    const AgentId agent = must(world.add_agent(def));
    if (def.body.mover != Mover::crowd || index % 7 == 0) continue;
    if (index % 11 == 0) {
      EXPECT_OK(world.steer(agent, point()));
    } else {
      EXPECT_OK(world.move_to(agent, index % 5 == 0 ? Vec3{3, 0, 3} : point()));
    }
  }
}

}  // namespace throng::test
