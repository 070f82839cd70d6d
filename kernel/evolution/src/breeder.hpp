// The genetic operators.
#pragma once

#include <cstdint>
#include <vector>

#include "gene_pool.hpp"

namespace throng::evolution {

enum class Mutation : std::uint8_t {
  replace_type,
  insert_leaf,
  prune_branch,
  swap_order,
  nudge_parameter,
  regrow_branch,
  wrap_branch,  ///< Puts it under a new decorator, or under a new control beside a new leaf.
};
inline constexpr std::uint32_t kMutationCount = 7;

/// Whatever it gives compiles and keeps to the limits. Where it finds no such change, it changes nothing.
class Breeder {
 public:
  /// The pool must outlive it.
  Breeder(const GenePool& pool, const std::vector<Range>& attributes, const SearchDef& def);

  Candidate random(Random& rng) const;
  /// One of the first parent's branches gives way to one of the second's, and attributes blend.
  Candidate crossed(const Candidate& first, const Candidate& second, Random& rng) const;
  /// One mutation of the tree, or else of the attributes.
  Candidate mutated(Candidate candidate, Random& rng) const;

  /// Returns whether the tree changed.
  bool mutate(TreeNode& tree, Mutation mutation, Random& rng) const;
  bool is_valid(const TreeNode& tree) const;

 private:
  template <typename Edit>
  bool try_edit(TreeNode& tree, Random& rng, const Edit& edit) const;
  void apply(Mutation mutation, TreeNode& node, Random& rng) const;
  TreeNode grow(std::uint32_t depth, Random& rng) const;
  TreeNode random_leaf(Random& rng) const { return pool_.pick(0, rng)->make(rng); }
  void insert_leaf(TreeNode& node, Random& rng) const;
  void prune_branch(TreeNode& node, Random& rng) const;
  void wrap_branch(TreeNode& node, Random& rng) const;

  const GenePool& pool_;
  std::vector<NumericGene> attributes_;
  std::uint32_t max_depth_, max_nodes_;
};

}  // namespace throng::evolution
