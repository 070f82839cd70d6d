#pragma once

#include <functional>
#include <memory>
#include <string>

#include "scene/figures.hpp"
#include "scene/simulation.hpp"

namespace throng::samples {

/// Measures a run of a scene, by Throng or by anything else that gives positions.
class Judge {
 public:
  Judge(const Scene& scene, const Level& level);

  /// Every agent in the scene's order, for each tick from 0.
  void add_frame(std::span<const Vec3> positions) { meter_.add_frame(positions); }
  /// The same for a simulation. Agents that its rules add are judged too, after the scene's own.
  void add_frame(const Simulation& simulation);
  /// Adds a frame now and after each step, to the scene's end.
  Status run(Simulation& simulation, const std::function<void()>& after_step);
  /// Whom a Reading of such frames names.
  AgentId agent(std::uint32_t number) const { return agents_[number]; }
  Figures figures() const { return meter_.figures(); }

 private:
  std::unique_ptr<Floor> floor_;
  FigureMeter meter_;
  std::vector<AgentId> agents_;
  std::vector<AgentId> by_slot_;  ///< Who was last seen in each.
};

/// Runs a simulation, or a scene, to its end.
Result<Figures> measure(Simulation& simulation);
Result<Figures> measure(const Scene& scene);

/// One line: "ok" or "MISSED" and which, then each limited figure beside its limit.
std::string verdict(const Figures& figures, std::span<const Limit> limits);

}  // namespace throng::samples
