// Offline search for behavior trees and attributes. It knows no game. See docs/evolution.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "throng/cluster.hpp"
#include "throng/compile.hpp"

namespace throng::evolution {

/// A number that may vary. Values are rounded to a hundredth of the range or finer, and are whole for
/// an integer port.
struct Range {
  std::string name;
  double low = 0;   ///< -1e9 to `high`.
  double high = 1;  ///< Up to 1e9.
};

/// A node that the search may put into trees: a leaf, a decorator or a control of the catalog.
struct Gene {
  std::string type;
  std::vector<Attribute> fixed;  ///< Ports that always have this text.
  std::vector<Range> ranges;     ///< Ports that vary.
  bool can_succeed = true;       ///< Clear one of these for a leaf, and more dead branches are found.
  bool can_fail = true;
};

struct Objective {
  std::string name;
  double weight = 1;  ///< 0 or more. With 0 the part is only recorded.
};

/// One candidate to be tried, once for each seed.
struct Trial {
  const Behavior& behavior;
  std::span<const double> attributes;  ///< As Problem::attributes lists them.
  /// The search's own seeds are 2^63 or more, so every smaller one is unseen.
  std::span<const std::uint64_t> seeds;
  std::uint32_t level;  ///< How hard the opponent is; below SearchDef::levels.
};

struct Scores {
  std::vector<double> parts;  ///< One for each objective. Higher is better; keep each from 0 to 1.
  double wins = 0;            ///< The share of seeds on which it beat the opponent.
  /// For each node of the behavior, whether it ever ran (Minds::coverage). May be empty.
  std::vector<std::uint8_t> ran;
};

struct Problem {
  TreeDocument start;  ///< Its main tree is what evolves. The others stay, for SubTree nodes to use.
  NodeCatalog catalog;
  std::vector<Gene> nodes;               ///< None: the tree stays as it is.
  std::vector<Range> attributes;         ///< Numbers outside the tree, such as health.
  std::vector<double> start_attributes;  ///< One for each; if empty, the middle of each range.
  std::vector<Objective> objectives;
  /// Called from many threads at once. It must give the same scores for the same trial.
  std::function<Result<Scores>(const Trial&)> evaluate;
  /// Any text that tells this game from another, so that its checkpoints are not mixed up.
  std::string fingerprint;
};

enum class SearchMethod : std::uint8_t {
  weighted,  ///< Tournaments and elites, by the weighted mean of the parts.
  pareto,    ///< NSGA-II over the parts that have a weight.
  climb,     ///< Hill climbing: each generation tries mutants of the best so far.
  random,    ///< A baseline: new random candidates in each generation, against the elites.
};

struct SearchDef {
  SearchMethod method = SearchMethod::weighted;
  std::uint64_t seed = 1;
  std::uint32_t population = 64;  ///< 2 to 10,000.
  std::uint32_t elites = 4;       ///< The best, kept unchanged; below `population`.
  std::uint32_t tournament = 4;   ///< Each parent is the best of this many; 1 to `population`.
  double crossover = 0.5;         ///< The chance that a child has two parents, 0 to 1.
  double mutation = 0.5;          ///< The chance that such a child mutates too, as all others do; 0 to 1.

  std::uint32_t max_depth = 5;   ///< Nodes from the root to a leaf, 1 to 64.
  std::uint32_t max_nodes = 30;  ///< 1 to 10,000. A SubTree counts as one.
  double size_penalty = 0.001;   ///< Taken off for each node, 0 to 1.
  /// Keeps attributes varied: one who is nearer than this to a better one goes to the back. It is the
  /// largest difference in any attribute, as a share of its range; 0 to 1.
  double spacing = 0;

  std::uint32_t seeds = 8;         ///< For each trial, 1 to 100,000.
  bool fresh_seeds = true;         ///< New seeds in each generation, so that luck does not last.
  std::uint32_t finalists = 8;     ///< How many Evolution::finals tries again; 1 to 10,000.
  std::uint32_t final_seeds = 64;  ///< 1 to 100,000.

  std::uint32_t levels = 1;  ///< Of the opponent, 1 to 1,000.
  double promote_at = 0.6;   ///< The level rises when the better half wins this share; 0 to 1.

  std::uint32_t threads = 0;  ///< Up to 1,024; 0 is one for each core. It changes no result.
};

struct Candidate {
  TreeNode tree;
  std::vector<double> attributes;

  friend bool operator==(const Candidate&, const Candidate&) = default;
};

struct Member {
  Candidate candidate;
  Scores scores;
  /// The opponent's level, plus the weighted mean of the parts, less the size penalty.
  double fitness = 0;
};

struct GenerationLog {
  std::uint32_t level = 0;
  double best = 0;  ///< Fitness.
  double mean = 0;
  double mean_nodes = 0;
  double wins = 0;            ///< Of the better half.
  std::uint64_t trials = 0;   ///< Since the start.
  std::uint32_t pruned = 0;   ///< Branches that could never run, cut from this generation's children.
  std::vector<double> parts;  ///< Of the best.

  friend bool operator==(const GenerationLog&, const GenerationLog&) = default;
};

struct DeadBranch {
  std::string path;  ///< Such as "Fallback/Sequence[2]/Attack[1]"; children count from 1.
  std::uint32_t nodes = 0;
  bool provable = false;  ///< It can never run. Otherwise it just never ran.
};

struct Finalist : Member {
  std::vector<DeadBranch> pruned;
  bool on_front = false;  ///< No other finalist is as good in every part and better in one.
};

/// A search in progress. Its results depend on the problem and the definition alone: not on threads,
/// processes, or a stop at a checkpoint. In a cluster, every process makes the same calls.
class Evolution {
 public:
  /// Checks everything and tries nothing. Errors name the field. The cluster must outlive it.
  static Result<Evolution> create(Problem problem, const SearchDef& def, const Cluster* cluster = nullptr);

  Evolution(Evolution&& other) noexcept;
  Evolution& operator=(Evolution&& other) noexcept;
  ~Evolution();

  /// Breeds and tries one generation.
  Status step();
  std::span<const GenerationLog> log() const;
  /// In the order in which tournaments prefer them. Empty before the first step.
  std::span<const Member> population() const;
  /// The opponent's level in the last generation.
  std::uint32_t level() const;
  const Candidate& start() const;

  /// Tries the leaders again on more seeds, and cuts out their dead branches. The fittest comes first.
  /// It needs one step before it, and leaves the search as it is.
  Result<std::vector<Finalist>> finals() const;
  /// Tries any candidates, such as on unseen seeds.
  Result<std::vector<Member>> score(std::span<const Candidate> candidates,
                                    std::span<const std::uint64_t> seeds, std::uint32_t level) const;

  /// The tree with the start's other trees and the catalog's node models: give it to to_xml or compile.
  TreeDocument document(const TreeNode& tree) const;

  std::vector<std::byte> checkpoint() const;
  /// Refuses a checkpoint of another problem or definition, and names what differs.
  Status resume(std::span<const std::byte> checkpoint);

 private:
  struct Parts;
  explicit Evolution(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace throng::evolution
