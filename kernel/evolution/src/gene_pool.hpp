// What trees may be made of.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "throng/evolution.hpp"

namespace throng::evolution {

/// The search never gives a node more children than this.
inline constexpr std::size_t kMostChildren = 10;

std::uint32_t count_nodes(const TreeNode& tree);
std::uint32_t depth_of(const TreeNode& tree);

/// A number that may vary, and how it is rounded.
class NumericGene {
 public:
  NumericGene(const Range& range, bool whole);

  const Range& range() const { return range_; }
  double rounded(double value) const;
  double random(Random& rng) const;
  /// Mostly a small step, and sometimes a large one.
  double nudged(double value, Random& rng) const;

 private:
  Range range_;
  double steps_per_unit_ = 1;
};

/// A gene, with what the compiler says about it.
struct NodeGene {
  Gene gene;
  std::vector<NumericGene> parameters;
  std::bitset<kMostChildren + 1> child_counts;

  bool takes(std::size_t children) const { return children <= kMostChildren && child_counts[children]; }
  bool describes(const TreeNode& node) const;
  /// With random parameters and no children.
  TreeNode make(Random& rng) const;
  void nudge(TreeNode& node, Random& rng) const;
};

class GenePool {
 public:
  /// Refuses a start that does not compile, and a gene that would not.
  static Result<GenePool> create(const Problem& problem);

  const TreeNode& start() const { return frame_.trees[main_].root; }
  /// The start's document, with `tree` as its main one.
  TreeDocument document(const TreeNode& tree) const;
  Result<Behavior> compile(const TreeNode& tree) const;

  bool empty() const { return genes_.empty(); }
  /// The first that describes it, or null.
  const NodeGene* find(const TreeNode& node) const;
  /// Any that takes this many children, or null.
  const NodeGene* pick(std::size_t children, Random& rng) const;
  /// Whether the node could have this many children. It says yes for a node that is not in the pool.
  bool allows(const TreeNode& node, std::size_t children) const;

 private:
  Status add(const Gene& gene);
  Status find_child_counts(NodeGene& node_gene) const;

  NodeCatalog catalog_;
  TreeDocument frame_;
  std::size_t main_ = 0;
  std::vector<NodeGene> genes_;
};

}  // namespace throng::evolution
