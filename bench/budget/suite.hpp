// Decides what to run, how often and in which order.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "bench/budget/verdict.hpp"

namespace throng::bench {

struct Plan {
  std::vector<const Row*> rows;
  std::set<std::size_t> more_runs;  ///< To be timed though no row needs them.
  bool for_ci = false;
};

struct Results {
  std::vector<Verdict> verdicts;   ///< One for each row of the plan.
  std::vector<Findings> findings;  ///< By run.
  /// Of runs that ended in another state than an earlier one of the same scene and length.
  std::set<std::string> divergences;

  bool passed() const;
};

/// Fails only if a scene cannot run.
Result<Results> run_suite(const Budgets& budgets, const Plan& plan, Machine& machine);

}  // namespace throng::bench
