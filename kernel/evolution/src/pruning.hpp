// Branches that do nothing. Both functions return what they cut, and leave a tree that still compiles.
#pragma once

#include <vector>

#include "gene_pool.hpp"

namespace throng::evolution {

/// Cuts what follows a child that never lets its sequence or fallback go on.
std::vector<DeadBranch> prune_unreachable(TreeNode& tree, const GenePool& pool);

/// Cuts what never ran; `ran` is as in Scores. A branch that its parent needs becomes AlwaysFailure.
std::vector<DeadBranch> prune_unused(TreeNode& tree, std::span<const std::uint8_t> ran, const GenePool& pool);

}  // namespace throng::evolution
