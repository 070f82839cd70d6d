#pragma once

#include <algorithm>
#include <cstdint>

namespace throng {

/// During a step these already include it: the first step has tick 1 and time dt.
struct Clock {
  std::uint64_t seed;
  std::uint64_t tick;
  double time;
  float dt;  ///< Of the current substep, or the last one.
};

/// Staggers work: `count` turns come round once in `period` seconds, whatever the length of a step. Calls
/// visit(turn) for those that fall in this step.
template <typename Visit>
void for_each_due(const Clock& clock, double period, std::uint32_t count, const Visit& visit) {
  // The offset keeps the usual rates off the boundaries, where rounding would repeat a turn or skip one.
  const auto turns_by = [&](double time) { return static_cast<std::uint64_t>(time / period * count + 1.01); };
  const std::uint64_t end = turns_by(clock.time);
  const std::uint64_t due =
      std::min<std::uint64_t>(end - turns_by(std::max(clock.time - clock.dt, 0.0)), count);
  for (std::uint64_t turn = end - due; turn < end; ++turn) visit(static_cast<std::uint32_t>(turn % count));
}

}  // namespace throng
