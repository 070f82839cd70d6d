// What a search leaves in its folder. docs/evolution.md lists the files.
#pragma once

#include <string>
#include <vector>

#include "survival/config.hpp"

namespace throng::samples::survival {

struct Results {
  std::vector<Finalist> finalists;  ///< The fittest first.
  /// Indices of the finalists that get files: the Pareto front, or the enemies asked for by a difficulty.
  std::vector<std::size_t> chosen;
  std::vector<Member> unseen;  ///< The chosen on unseen seeds.
  Member unseen_start;
  /// How many fewer than a difficulty asks for are within its tolerance, on unseen seeds.
  std::uint32_t shortfall = 0;
};

/// Holds the finals, and tries the chosen on unseen seeds. In a cluster, every process calls it.
Result<Results> conclude(const Experiment& experiment);

/// The checkpoint, the log and the best so far.
Status write_progress(const Experiment& experiment, const std::string& folder);
Status write_results(const Experiment& experiment, const Results& results, const std::string& folder);
std::string summary_of(const Experiment& experiment, const Results& results);

/// Fitness by generation, beside the last generation and the finalists in the two weightiest parts.
Status draw_chart(const Experiment& experiment, const Results& results, const std::string& path);

}  // namespace throng::samples::survival
