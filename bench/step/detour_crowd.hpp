// One of our scenes as a program written for dtCrowd: the baseline for speed and for how a crowd looks. The
// same program also runs on the stand-in.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "scene/simulation.hpp"
#include "throng/detour.hpp"

namespace throng::bench {

enum class CrowdClass : std::uint8_t {
  /// It has the Recast demo's default settings. Paths are found for it outside the timed update, since its
  /// own queue would leave most of a large crowd standing, which flatters its times.
  dtcrowd,
  /// The same, with the cheapest of the demo's four presets for avoidance.
  cheapest_dtcrowd,
  /// throng::DetourCrowd. It plans its own paths, and its time includes the orders and reading each position.
  stand_in,
};

class CrowdProgram {
 public:
  /// Above this, dtCrowd's 16-bit proximity grid can lose agents or loop for ever.
  static constexpr std::uint32_t kMaxAgents = 16383;

  /// Takes the agents and goals as they are now, and the first mesh unless it is given one. Senses, behaviors
  /// and rules do not run.
  static Result<std::unique_ptr<CrowdProgram>> create(CrowdClass which, const samples::Simulation& simulation,
                                                      DetourMesh mesh = {});
  virtual ~CrowdProgram() = default;

  /// Returns the milliseconds that count.
  virtual double step() = 0;
  virtual const std::vector<Vec3>& positions() const = 0;
};

/// Runs it to the scene's end.
Result<samples::Metrics> measure_through(CrowdClass which, const samples::Simulation& simulation,
                                         DetourMesh mesh = {});

}  // namespace throng::bench
