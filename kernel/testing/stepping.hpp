// What the harnesses and monitors share.
#pragma once

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "base/math.hpp"
#include "throng/testing/watch.hpp"

namespace throng::testing {

/// Steps for `seconds`, or until go_on(), which is called after each step, gives false.
template <typename GoOn>
Status step_while(World& world, float seconds, float dt, const Game& game, const GoOn& go_on) {
  if (!(dt > 0) || !(seconds > 0) || !std::isfinite(seconds / dt)) {
    return Status::error(StatusCode::invalid_argument, "seconds and dt must be above 0, not %g and %g",
                         seconds, dt);
  }
  for (long long left = std::llround(seconds / dt); left > 0; --left) {
    if (game) THRONG_TRY(game(world));
    THRONG_TRY(world.step(dt));
    if (!go_on()) break;
  }
  return {};
}

inline Vec3 position_of(const AgentColumns& agents, AgentId agent) {
  return {agents.x[agent.index], agents.y[agent.index], agents.z[agent.index]};
}

inline float flat_distance(Vec3 a, Vec3 b) { return length(flat(a - b)); }

inline std::string text_of(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%.4g", number);
  return text;
}

inline std::string text_of(Vec3 point) {
  char text[64];
  std::snprintf(text, sizeof text, "(%.2f, %.2f, %.2f)", point.x, point.y, point.z);
  return text;
}

/// A monitor's notes on each agent. One that takes over a removed agent's index starts afresh.
template <typename Notes>
class PerAgent {
 public:
  Notes& operator[](AgentId agent) {
    if (agent.index >= entries_.size()) entries_.resize(agent.index + 1);
    Entry& entry = entries_[agent.index];
    if (entry.agent != agent) entry = {agent, {}};
    return entry.notes;
  }

 private:
  struct Entry {
    AgentId agent;
    Notes notes;
  };
  std::vector<Entry> entries_;
};

/// How long something has been true without a break.
class HoldTimer {
 public:
  double update(bool holds, double now) {
    if (!holds || !held_) since_ = now;
    held_ = holds;
    return now - since_;
  }

 private:
  double since_ = 0;
  bool held_ = false;
};

}  // namespace throng::testing
