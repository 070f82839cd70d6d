// The suite's results as tables for a terminal, and as a chart.
#pragma once

#include <string>

#include "bench/budget/suite.hpp"

namespace throng::bench {

/// The median, 99th percentile and worst tick of each run that was timed.
std::string runs_table(const Budgets& budgets, const Results& results);
/// Where the time goes: each phase's median, and its part of the worst tick.
std::string phase_tables(const Budgets& budgets, const Results& results);
/// For the runs that ask for it: the speed-up that more workers would give.
std::string scaling_table(const Budgets& budgets, const Results& results);
std::string verdicts_table(const Results& results);
/// A line for each failure, which names its scene and phase, and then the count of each outcome.
std::string conclusion(const Budgets& budgets, const Results& results);

/// The median tick against the count of agents, for the runs of Budgets::curves that were timed.
Status draw_chart(const Budgets& budgets, const Results& results, const std::string& path);

}  // namespace throng::bench
