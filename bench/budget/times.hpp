// What each tick of a run cost, and the arithmetic on it.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "scene/scene.hpp"
#include "throng/stats.hpp"

namespace throng::bench {

/// A tick is the host's calls into the library, and then the step's phases.
inline constexpr std::size_t kTickPhaseCount = 1 + kPhaseCount;
const char* tick_phase_name(std::size_t phase);
/// None stands for the whole tick.
using Phases = std::bitset<kTickPhaseCount>;

/// Only `worst` includes the warm-up.
enum class Statistic : std::uint8_t { median, p99, worst };
const char* name_of(Statistic statistic);

/// Milliseconds.
struct TickTime {
  double whole = 0;
  std::array<double, kTickPhaseCount> phases{};

  double of(Phases chosen) const;
};

TickTime tick_time(double host_ms, const StepStats& step);

/// Where the time of the ticks that are over a budget goes.
struct Blame {
  std::size_t phase = 0;  ///< The one that takes most of them.
  double share = 0;
  std::size_t ticks = 0;
  std::size_t worst_tick = 0;  ///< From 1.
};

struct Times {
  std::vector<TickTime> ticks;  ///< At least one. Each is the least over the repeats.
  std::size_t warm_up = 0;      ///< Fewer than there are ticks.

  std::vector<std::vector<TickTime>> repeats;  ///< Each whole, if there are several.

  void add_repeat(const Times& repeat);
  /// The median and the 99th percentile are those of the best whole repeat, which a game could really have.
  /// The worst is that of `ticks`: each repeat does the same work, so a spike that all have is the library's
  /// own.
  double ms(Statistic statistic, Phases phases = {}) const;
  /// Of the ticks that the statistic covers and that take `allowed_ms` or more.
  Blame blame(Statistic statistic, Phases phases, double allowed_ms) const;
  /// From 1.
  std::size_t worst_tick() const;
};

Times no_times_yet(const samples::Scene& scene);

}  // namespace throng::bench
