#pragma once

#include <functional>
#include <memory>
#include <string>

#include "scene/metrics.hpp"
#include "scene/simulation.hpp"

namespace throng::samples {

/// Measures a run of a scene, by Throng or by anything else that gives positions.
class MetricsRecorder {
 public:
  MetricsRecorder(const Scene& scene, const Level& level);

  /// Every agent in the scene's order, for each tick from 0.
  void add_frame(std::span<const Vec3> positions) { tracker_.add_frame(positions); }
  /// The same for a simulation. Agents that its rules add are measured too, after the scene's own.
  void add_frame(const Simulation& simulation);
  /// Adds a frame now and after each step, to the scene's end.
  Status run(Simulation& simulation, const std::function<void()>& after_step);
  /// Whom a Measurement of such frames names.
  AgentId agent(std::uint32_t number) const { return agents_[number]; }
  Metrics metrics() const { return tracker_.metrics(); }

 private:
  std::unique_ptr<Floor> floor_;
  MetricsTracker tracker_;
  std::vector<AgentId> agents_;
  std::vector<AgentId> by_slot_;  ///< Who was last seen in each.
};

/// Runs a simulation, or a scene, to its end.
Result<Metrics> measure(Simulation& simulation);
Result<Metrics> measure(const Scene& scene);

/// One line: "ok" or "MISSED" and which, then each limited metric beside its limit.
std::string verdict(const Metrics& metrics, std::span<const Limit> limits);

}  // namespace throng::samples
