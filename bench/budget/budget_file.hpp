// A budget file as plain data. docs/budget.md describes each key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/budget/times.hpp"
#include "bench/step/detour_crowd.hpp"
#include "scene/scene.hpp"

namespace throng::bench {

/// A scene, and what steps it.
struct Run {
  std::string name;
  samples::Scene scene;
  std::uint32_t threads = 1;
  Isa isa = Isa::best;
  std::optional<CrowdClass> program;  ///< If it is run as a program for dtCrowd, and not as a World.
  bool estimates_scaling = false;
  std::string missing;  ///< The outside data that it needs, if this machine lacks that.

  bool by_dtcrowd() const { return program && program != CrowdClass::stand_in; }
};

enum class Measure : std::uint8_t {
  ms,
  // Ratios of times.
  times_dtcrowd,
  times_faster,
  cost_per_agent,
  estimated_speedup,
  worst_over_median,
  // The same on any machine.
  bytes_per_agent,
  mean_speed,
  overlap_share,
  route_wait_ticks,
  sense_gap_ms,
  slow_move_share,
  query_wait_ticks,
};

const char* name_of(Measure measure);
inline bool is_timed(Measure measure) { return measure <= Measure::worst_over_median; }
/// Whether it takes a watched run, and not a timed one.
inline bool is_audited(Measure measure) { return measure >= Measure::mean_speed; }
inline bool more_is_better(Measure measure) {
  return measure == Measure::times_dtcrowd || measure == Measure::times_faster ||
         measure == Measure::estimated_speedup || measure == Measure::mean_speed;
}

/// One budget on one run. Runs are indices into Budgets::runs.
struct Row {
  std::string name;
  std::size_t run = 0;
  std::optional<std::size_t> against;  ///< The other side of a ratio.
  Measure measure = Measure::ms;
  Statistic statistic = Statistic::median;
  Phases phases;
  double target = 0;
  std::optional<double> documented;
  std::string hardware;  ///< Empty for any.
};

struct Curve {
  std::string name;
  std::vector<std::size_t> runs;
};

struct Budgets {
  std::uint32_t repeats = 3;
  std::uint32_t retries = 3;  ///< The most further repeats that CI spends on a miss.
  double slack = 1.5;         ///< The factor on a documented cost that CI allows.
  std::vector<Run> runs;
  std::vector<Row> rows;
  std::vector<Curve> curves;
  std::optional<double> chart_line_ms;
};

/// Reads the scenes too. Errors name the file, the line and the key.
Result<Budgets> read_budgets(const std::string& path);

}  // namespace throng::bench
