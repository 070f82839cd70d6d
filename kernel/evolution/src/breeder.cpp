// Tree-based genetic programming (Koza 1992): trees made by the grow method, subtree crossover, and
// mutations. Koza's nodes fit together in any way. Ours do not, so an edit is tried again until its tree
// compiles.
#include "breeder.hpp"

#include <algorithm>
#include <utility>

namespace throng::evolution {
namespace {

constexpr int kTries = 24;
constexpr float kEarlyLeafChance = 0.55F;
constexpr std::uint32_t kDeepestNewTree = 4;
/// How far beyond either parent a blended attribute can lie, as a share of the gap between them.
constexpr float kBlendReach = 0.25F;

std::uint32_t index_below(std::size_t count, Random& rng) {
  return rng.below(static_cast<std::uint32_t>(count));
}

template <typename Node>
Node& any_node(Node& tree, Random& rng) {
  Node* node = &tree;
  for (std::uint32_t skip = rng.below(count_nodes(tree)); skip-- > 0;) {
    node = node->children.data();
    while (skip >= count_nodes(*node)) skip -= count_nodes(*node++);
  }
  return *node;
}

void swap_order(TreeNode& node, Random& rng) {
  if (node.children.size() < 2) return;
  const std::uint32_t first = index_below(node.children.size(), rng);
  const std::uint32_t offset = 1 + index_below(node.children.size() - 1, rng);
  std::swap(node.children[first], node.children[(first + offset) % node.children.size()]);
}

}  // namespace

Breeder::Breeder(const GenePool& pool, const std::vector<Range>& attributes, const SearchDef& def)
    : pool_(pool), max_depth_(def.max_depth), max_nodes_(def.max_nodes) {
  for (const Range& range : attributes) attributes_.emplace_back(range, false);
}

bool Breeder::is_valid(const TreeNode& tree) const {
  return depth_of(tree) <= max_depth_ && count_nodes(tree) <= max_nodes_ && pool_.compile(tree).ok();
}

// The compiler has the last word, since a start may hold scripts, entries and states with rules of their own.
template <typename Edit>
bool Breeder::try_edit(TreeNode& tree, Random& rng, const Edit& edit) const {
  for (int tries = 0; tries < kTries && !pool_.empty(); ++tries) {
    TreeNode edited = tree;
    edit(any_node(edited, rng));
    if (edited == tree || !is_valid(edited)) continue;
    tree = std::move(edited);
    return true;
  }
  return false;
}

TreeNode Breeder::grow(std::uint32_t depth, Random& rng) const {
  const std::size_t children = depth > 1 ? 1 + rng.below(5) : 0;
  const NodeGene* node_gene = pool_.pick(children, rng);
  if (node_gene == nullptr) return random_leaf(rng);
  TreeNode node = node_gene->make(rng);
  while (node.children.size() < children) {
    const std::uint32_t below = rng.uniform() < kEarlyLeafChance ? 1 : depth - 1;
    node.children.push_back(grow(below, rng));
  }
  return node;
}

Candidate Breeder::random(Random& rng) const {
  Candidate candidate{pool_.start()};
  for (int tries = 0; tries < kTries && !pool_.empty(); ++tries) {
    TreeNode tree = grow(std::min(2 + rng.below(kDeepestNewTree - 1), max_depth_), rng);
    if (!is_valid(tree)) continue;
    candidate.tree = std::move(tree);
    break;
  }
  for (const NumericGene& parameter : attributes_) candidate.attributes.push_back(parameter.random(rng));
  return candidate;
}

Candidate Breeder::crossed(const Candidate& first, const Candidate& second, Random& rng) const {
  Candidate child = first;
  try_edit(child.tree, rng, [&](TreeNode& node) { node = any_node(second.tree, rng); });
  for (std::size_t index = 0; index < attributes_.size(); ++index) {
    const double from = first.attributes[index], to = second.attributes[index];
    const double share = rng.uniform(-kBlendReach, 1 + kBlendReach);
    child.attributes[index] = attributes_[index].rounded(from + (to - from) * share);
  }
  return child;
}

Candidate Breeder::mutated(Candidate candidate, Random& rng) const {
  const bool of_tree = attributes_.empty() || (!pool_.empty() && rng.below(2) == 0);
  for (int tries = 0; of_tree && tries < kTries; ++tries) {
    if (mutate(candidate.tree, static_cast<Mutation>(rng.below(kMutationCount)), rng)) return candidate;
  }
  const std::uint32_t surely = index_below(attributes_.size(), rng);
  for (std::size_t index = 0; index < attributes_.size(); ++index) {
    double& value = candidate.attributes[index];
    if (index == surely || rng.below(2) == 0) value = attributes_[index].nudged(value, rng);
  }
  return candidate;
}

bool Breeder::mutate(TreeNode& tree, Mutation mutation, Random& rng) const {
  return try_edit(tree, rng, [&](TreeNode& node) { apply(mutation, node, rng); });
}

void Breeder::apply(Mutation mutation, TreeNode& node, Random& rng) const {
  switch (mutation) {
    case Mutation::replace_type:
      if (const NodeGene* other = pool_.pick(node.children.size(), rng); other && !other->describes(node)) {
        TreeNode replacement = other->make(rng);
        replacement.children = std::move(node.children);
        node = std::move(replacement);
      }
      return;
    case Mutation::insert_leaf:
      return insert_leaf(node, rng);
    case Mutation::prune_branch:
      return prune_branch(node, rng);
    case Mutation::swap_order:
      return swap_order(node, rng);
    case Mutation::nudge_parameter:
      if (const NodeGene* own = pool_.find(node); own && !own->parameters.empty()) own->nudge(node, rng);
      return;
    case Mutation::regrow_branch:
      node = grow(2, rng);
      return;
    case Mutation::wrap_branch:
      return wrap_branch(node, rng);
  }
}

void Breeder::insert_leaf(TreeNode& node, Random& rng) const {
  if (node.children.empty() || !pool_.allows(node, node.children.size() + 1)) return;
  const std::uint32_t place = index_below(node.children.size() + 1, rng);
  node.children.insert(node.children.begin() + place, random_leaf(rng));
}

void Breeder::prune_branch(TreeNode& node, Random& rng) const {
  const std::size_t count = node.children.size();
  if (count == 0) return;
  const std::uint32_t place = index_below(count, rng);
  if (count > 2 && pool_.allows(node, count - 1)) {
    node.children.erase(node.children.begin() + place);
  } else {
    TreeNode kept = std::move(node.children[place]);
    node = std::move(kept);
  }
}

void Breeder::wrap_branch(TreeNode& node, Random& rng) const {
  const std::size_t children = rng.below(3) == 0 ? 1 : 2;
  const NodeGene* node_gene = pool_.pick(children, rng);
  if (node_gene == nullptr) return;
  TreeNode parent = node_gene->make(rng);
  parent.children.push_back(std::move(node));
  if (children == 2) {
    const std::uint32_t place = rng.below(2);
    parent.children.insert(parent.children.begin() + place, random_leaf(rng));
  }
  node = std::move(parent);
}

}  // namespace throng::evolution
