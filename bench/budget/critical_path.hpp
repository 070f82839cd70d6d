// Estimates how a step would scale on cores that this machine lacks, from the time of each task on one.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "scene/simulation.hpp"

namespace throng::bench {

inline constexpr std::array<std::uint32_t, 3> kEstimatedWorkers = {4, 8, 16};
/// Milliseconds, for each of those.
using Estimates = std::array<double, kEstimatedWorkers.size()>;

/// What it costs to start a parallel loop and to wait for its end.
inline constexpr double kBarrierMs = 0.005;

/// The length of one parallel loop, if each task goes to the worker that is free first (Graham 1966).
double loop_ms(std::span<const double> task_ms, std::uint32_t workers);

/// The median tick: its serial time, plus the length of each of its loops. The tasks are cut as for the most
/// workers. It knows nothing of caches or of the bandwidth of memory.
Result<Estimates> estimate_ticks(const samples::Scene& scene, Isa isa);

}  // namespace throng::bench
