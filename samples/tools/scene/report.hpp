#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scene/simulation.hpp"

namespace throng::samples {

/// The value that `share` of the values do not exceed, by nearest rank; 0 if there are none.
double percentile(std::vector<double> values, double share);

/// The ticks of the first 2 s, which medians and means leave out of a longer run.
std::uint64_t warm_up_ticks(const Scene& scene);

/// Times cover World::step only. All but `max_ms` and the totals leave out the first 2 s of a longer run.
struct Report {
  std::uint32_t agents = 0;
  std::uint64_t ticks = 0;
  std::uint32_t threads = 1;
  Isa isa = Isa::scalar;
  std::uint64_t state_hash = 0;
  double mean_speed = 0;                         ///< Metres a second, over agents and ticks.
  std::optional<std::uint64_t> all_routed_tick;  ///< When no agent still waited for its first path.
  std::uint64_t unreachable_orders = 0;
  double bytes_per_agent = 0;
  double p50_ms = 0, p99_ms = 0, max_ms = 0;
  std::array<double, kPhaseCount> phase_ms{};         ///< Medians.
  std::array<std::uint64_t, kCounterCount> totals{};  ///< Each counter, summed over the steps.

  std::string json() const;
  /// For a terminal: the step against a 60 Hz frame, its phases, and any capacity that was hit.
  std::string summary() const;
};

/// Collects a run's report. The simulation must outlive it.
class Reporter {
 public:
  explicit Reporter(const Simulation& simulation) : simulation_(simulation) {}

  /// Call it after each step.
  void record();
  Report report() const;

 private:
  struct Step {
    StepStats stats;
    double mean_speed;
  };

  void watch_routes(const AgentColumns& agents);

  const Simulation& simulation_;
  std::vector<Step> steps_;
  std::size_t warm_up_steps_ = 0;
  std::uint64_t unreachable_orders_ = 0;
  std::vector<bool> routed_;
  std::optional<std::uint64_t> all_routed_tick_;
};

}  // namespace throng::samples
