// Tests of one agent's way to a goal. See docs/testing.md.
#pragma once

#include <cstdint>
#include <vector>

#include "throng/testing/watch.hpp"

namespace throng::testing {

struct WalkDef {
  float seconds = 60;    ///< It gives up after this much simulated time; above 0.
  float dt = 1.0F / 30;  ///< Seconds; above 0.
  MoveOptions options;
  Game game;               ///< Drop an obstacle here, say, once World::time has passed 2 s.
  std::uint64_t seed = 1;  ///< The world's, for failures to name.
};

/// Sends an agent to a goal, steps the world until the order ends, and keeps what happened. If a call
/// to the world failed, so does every check, with that error.
class Walk {
 public:
  Walk(World& world, AgentId agent, Vec3 goal, const WalkDef& def = {});

  /// It reached the goal itself, and not just the nearest it could get.
  Verdict arrives_within(float seconds) const;
  /// Such as AgentStatus::unreachable or stopped_short, for a goal inside an obstacle.
  Verdict ends_as(AgentStatus status) const;
  /// Its centre never came within `radius` metres of `center`, in the ground plane.
  Verdict keeps_clear_of(Vec3 center, float radius) const;
  Verdict walks_at_most(float metres) const;

  AgentStatus status() const { return status_; }
  float seconds() const { return seconds_; }
  float metres() const;
  /// Where it stood at the start and after each step.
  const std::vector<Vec3>& trail() const { return trail_; }

 private:
  Status follow(World& world, Vec3 goal, const WalkDef& def);
  Verdict judge(const char* check, bool passed, const std::string& cause, std::size_t step) const;

  AgentId agent_;
  std::uint64_t seed_;
  Status error_;
  AgentStatus status_ = AgentStatus::absent;
  float seconds_ = 0;
  std::vector<Vec3> trail_;
  std::vector<std::uint64_t> ticks_;
};

}  // namespace throng::testing
