#pragma once

#include "bench/budget/times.hpp"

namespace throng::bench {

inline constexpr std::size_t kHost = 0, kPlan = 1 + static_cast<std::size_t>(Phase::plan),
                             kAvoid = 1 + static_cast<std::size_t>(Phase::avoid);
inline constexpr std::size_t kWarmUp = 10;

inline void add(Times& times, std::size_t tick, std::size_t phase, double ms) {
  times.ticks[tick - 1].whole += ms;
  times.ticks[tick - 1].phases[phase] += ms;
}

/// The warm-up and 200 more ticks, all spent in `avoid`.
inline Times steady(double ms) {
  Times times{std::vector<TickTime>(kWarmUp + 200), kWarmUp};
  for (std::size_t tick = 1; tick <= times.ticks.size(); ++tick) add(times, tick, kAvoid, ms);
  return times;
}

}  // namespace throng::bench
