#include "validate.hpp"

#include <algorithm>

#include "base/range.hpp"
#include "gene_pool.hpp"

namespace throng::evolution {
namespace {

constexpr double kLargest = 1e9;

Status within(const std::string& name, double value, double low, double high) {
  return throng::check_range(value, low, high, name.c_str());
}

Status require(bool holds, const char* message) {
  return holds ? Status{} : Status::error(StatusCode::invalid_argument, "%s", message);
}

}  // namespace

Status check_range(const Range& range) {
  THRONG_TRY(within(range.name + ": the high end", range.high, -kLargest, kLargest));
  return within(range.name + ": the low end", range.low, -kLargest, range.high);
}

Status check_search(const SearchDef& def) {
  THRONG_TRY(require(def.method <= SearchMethod::random, "method: there is no such method"));
  const struct {
    const char* name;
    double value, low, high;
  } limits[] = {
      {"population", 1.0 * def.population, 2, 10000},
      {"elites", 1.0 * def.elites, 0, def.population - 1.0},
      {"tournament", 1.0 * def.tournament, 1, 1.0 * def.population},
      {"crossover", def.crossover, 0, 1},
      {"mutation", def.mutation, 0, 1},
      {"max_depth", 1.0 * def.max_depth, 1, 64},
      {"max_nodes", 1.0 * def.max_nodes, 1, 10000},
      {"size_penalty", def.size_penalty, 0, 1},
      {"spacing", def.spacing, 0, 1},
      {"seeds", 1.0 * def.seeds, 1, 100000},
      {"finalists", 1.0 * def.finalists, 1, 10000},
      {"final_seeds", 1.0 * def.final_seeds, 1, 100000},
      {"levels", 1.0 * def.levels, 1, 1000},
      {"promote_at", def.promote_at, 0, 1},
      {"threads", 1.0 * def.threads, 0, 1024},
  };
  for (const auto& limit : limits) THRONG_TRY(within(limit.name, limit.value, limit.low, limit.high));
  return {};
}

Status check_problem(const Problem& problem, const SearchDef& def) {
  THRONG_TRY(require(static_cast<bool>(problem.evaluate), "evaluate: there is no function"));
  THRONG_TRY(require(!problem.nodes.empty() || !problem.attributes.empty(),
                     "nodes: with no nodes and no attributes there is nothing to search"));
  THRONG_TRY(require(def.spacing == 0 || !problem.attributes.empty(), "spacing: it needs attributes"));
  THRONG_TRY(require(
      problem.start_attributes.empty() || problem.start_attributes.size() == problem.attributes.size(),
      "start_attributes: there must be one for each attribute"));
  for (const Range& range : problem.attributes) THRONG_TRY(check_range(range).at("attributes"));
  for (const double value : problem.start_attributes) {
    THRONG_TRY(within("start_attributes", value, -kLargest, kLargest));
  }
  for (const Objective& objective : problem.objectives) {
    THRONG_TRY(within("objectives: the weight of " + objective.name, objective.weight, 0, kLargest));
  }
  return require(std::ranges::any_of(problem.objectives, [](const Objective& one) { return one.weight > 0; }),
                 "objectives: at least one must have a weight above 0");
}

Status check_start(const TreeNode& start, const SearchDef& def) {
  if (depth_of(start) > def.max_depth) {
    return Status::error(StatusCode::invalid_argument, "max_depth: is %u, but the starting tree is %u deep",
                         def.max_depth, depth_of(start));
  }
  if (count_nodes(start) <= def.max_nodes) return {};
  return Status::error(StatusCode::invalid_argument, "max_nodes: is %u, but the starting tree has %u",
                       def.max_nodes, count_nodes(start));
}

}  // namespace throng::evolution
