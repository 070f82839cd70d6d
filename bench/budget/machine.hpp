// Does one run once: against the clock, or watched for starvation.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bench/budget/budget_file.hpp"
#include "bench/budget/critical_path.hpp"
#include "bench/budget/waits.hpp"

namespace throng::bench {

struct Timing {
  Times times;
  std::uint64_t state_hash = 0;
  std::uint32_t agents = 0;             ///< The most at once.
  double bytes_per_agent = 0;           ///< The most bytes at once, over `agents`.
  std::optional<double> dtcrowd_speed;  ///< Its mean, which shows that the baseline really walks.
  std::optional<Estimates> estimates;
};

struct Audit {
  std::uint64_t state_hash = 0;
  double mean_speed = 0;
  double overlap_share = 0;
  std::optional<Wait> route_ticks;  ///< Absent if nobody has orders.
  std::optional<Wait> sense_ms;     ///< Absent if nobody has senses.
  double slow_move_share = 0;
  std::optional<Wait> query_ticks;  ///< Absent if nobody makes a position query.
};

/// Tests put made-up times in place of this machine's.
class Machine {
 public:
  virtual ~Machine() = default;

  /// What the run needs and this machine has not; empty if it can be timed here.
  virtual std::string lacks(const Run& run) const;
  /// Does nothing between ticks but note their times.
  virtual Result<Timing> time(const Run& run);
  /// Works on any machine, since threads and instruction set do not change what happens.
  virtual Result<Audit> audit(const Run& run);
};

}  // namespace throng::bench
