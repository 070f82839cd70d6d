// Holds what was measured against one budget.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "bench/budget/machine.hpp"

namespace throng::bench {

/// What is known of one run.
struct Findings {
  std::optional<Timing> timing;
  std::uint32_t repeats = 0;
  std::optional<Audit> audit;
};

struct Verdict {
  enum class Outcome : std::uint8_t { ok, over, skipped };

  const Row* row = nullptr;
  Outcome outcome = Outcome::skipped;
  double value = 0, limit = 0;
  double ms = 0;     ///< The time behind the value, if there is one.
  std::string note;  ///< Why it was skipped, or where it is over.
};

const char* name_of(Verdict::Outcome outcome);

/// The target; but in CI, for a ratio of times, what was documented and the slack.
double limit_of(const Row& row, std::optional<double> ci_slack);

/// `findings` is by run, and has what the row needs.
Verdict judge(const Row& row, double limit, std::span<const Findings> findings);

}  // namespace throng::bench
