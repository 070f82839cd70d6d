// Stock dtCrowd on one of our scenes: the baseline for speed and for how a crowd looks.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "scene/simulation.hpp"

namespace throng::bench {

/// It has the Recast demo's default settings. Paths are found for it outside the timed update, since
/// its own queue would leave most of a large crowd standing, which flatters its times.
class DetourCrowd {
 public:
  /// Above this, dtCrowd's 16-bit proximity grid can lose agents or loop for ever.
  static constexpr std::uint32_t kMaxAgents = 16383;

  /// Takes the first mesh, and the agents and goals as they are now. Senses, behaviors and rules do not run.
  static Result<DetourCrowd> create(const samples::Simulation& simulation);

  DetourCrowd(DetourCrowd&& other) noexcept;
  ~DetourCrowd();

  /// Returns the milliseconds that dtCrowd::update took.
  double step();
  std::vector<Vec3> positions() const;

 private:
  struct Parts;
  explicit DetourCrowd(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

/// Runs dtCrowd to the scene's end.
Result<samples::Metrics> measure_baseline_figures(const samples::Simulation& simulation);

}  // namespace throng::bench
