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

std::uint32_t index_below(std::size_t count, Random& dice) {
  return dice.below(static_cast<std::uint32_t>(count));
}

template <typename Node>
Node& any_node(Node& tree, Random& dice) {
  Node* node = &tree;
  for (std::uint32_t skip = dice.below(count_nodes(tree)); skip-- > 0;) {
    node = node->children.data();
    while (skip >= count_nodes(*node)) skip -= count_nodes(*node++);
  }
  return *node;
}

void swap_order(TreeNode& node, Random& dice) {
  if (node.children.size() < 2) return;
  const std::uint32_t first = index_below(node.children.size(), dice);
  const std::uint32_t offset = 1 + index_below(node.children.size() - 1, dice);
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
bool Breeder::try_edit(TreeNode& tree, Random& dice, const Edit& edit) const {
  for (int tries = 0; tries < kTries && !pool_.empty(); ++tries) {
    TreeNode edited = tree;
    edit(any_node(edited, dice));
    if (edited == tree || !is_valid(edited)) continue;
    tree = std::move(edited);
    return true;
  }
  return false;
}

TreeNode Breeder::grow(std::uint32_t depth, Random& dice) const {
  const std::size_t children = depth > 1 ? 1 + dice.below(5) : 0;
  const Allele* allele = pool_.pick(children, dice);
  if (allele == nullptr) return random_leaf(dice);
  TreeNode node = allele->make(dice);
  while (node.children.size() < children) {
    const std::uint32_t below = dice.uniform() < kEarlyLeafChance ? 1 : depth - 1;
    node.children.push_back(grow(below, dice));
  }
  return node;
}

Candidate Breeder::random(Random& dice) const {
  Candidate candidate{pool_.start()};
  for (int tries = 0; tries < kTries && !pool_.empty(); ++tries) {
    TreeNode tree = grow(std::min(2 + dice.below(kDeepestNewTree - 1), max_depth_), dice);
    if (!is_valid(tree)) continue;
    candidate.tree = std::move(tree);
    break;
  }
  for (const Dial& dial : attributes_) candidate.attributes.push_back(dial.random(dice));
  return candidate;
}

Candidate Breeder::crossed(const Candidate& first, const Candidate& second, Random& dice) const {
  Candidate child = first;
  try_edit(child.tree, dice, [&](TreeNode& node) { node = any_node(second.tree, dice); });
  for (std::size_t index = 0; index < attributes_.size(); ++index) {
    const double from = first.attributes[index], to = second.attributes[index];
    const double share = dice.uniform(-kBlendReach, 1 + kBlendReach);
    child.attributes[index] = attributes_[index].rounded(from + (to - from) * share);
  }
  return child;
}

Candidate Breeder::mutated(Candidate candidate, Random& dice) const {
  const bool of_tree = attributes_.empty() || (!pool_.empty() && dice.below(2) == 0);
  for (int tries = 0; of_tree && tries < kTries; ++tries) {
    if (mutate(candidate.tree, static_cast<Mutation>(dice.below(kMutationCount)), dice)) return candidate;
  }
  const std::uint32_t surely = index_below(attributes_.size(), dice);
  for (std::size_t index = 0; index < attributes_.size(); ++index) {
    double& value = candidate.attributes[index];
    if (index == surely || dice.below(2) == 0) value = attributes_[index].nudged(value, dice);
  }
  return candidate;
}

bool Breeder::mutate(TreeNode& tree, Mutation mutation, Random& dice) const {
  return try_edit(tree, dice, [&](TreeNode& node) { apply(mutation, node, dice); });
}

void Breeder::apply(Mutation mutation, TreeNode& node, Random& dice) const {
  switch (mutation) {
    case Mutation::replace_type:
      if (const Allele* other = pool_.pick(node.children.size(), dice); other && !other->describes(node)) {
        TreeNode replacement = other->make(dice);
        replacement.children = std::move(node.children);
        node = std::move(replacement);
      }
      return;
    case Mutation::insert_leaf:
      return insert_leaf(node, dice);
    case Mutation::prune_branch:
      return prune_branch(node, dice);
    case Mutation::swap_order:
      return swap_order(node, dice);
    case Mutation::nudge_parameter:
      if (const Allele* own = pool_.find(node); own && !own->dials.empty()) own->nudge(node, dice);
      return;
    case Mutation::regrow_branch:
      node = grow(2, dice);
      return;
    case Mutation::wrap_branch:
      return wrap_branch(node, dice);
  }
}

void Breeder::insert_leaf(TreeNode& node, Random& dice) const {
  if (node.children.empty() || !pool_.allows(node, node.children.size() + 1)) return;
  const std::uint32_t place = index_below(node.children.size() + 1, dice);
  node.children.insert(node.children.begin() + place, random_leaf(dice));
}

void Breeder::prune_branch(TreeNode& node, Random& dice) const {
  const std::size_t count = node.children.size();
  if (count == 0) return;
  const std::uint32_t place = index_below(count, dice);
  if (count > 2 && pool_.allows(node, count - 1)) {
    node.children.erase(node.children.begin() + place);
  } else {
    TreeNode kept = std::move(node.children[place]);
    node = std::move(kept);
  }
}

void Breeder::wrap_branch(TreeNode& node, Random& dice) const {
  const std::size_t children = dice.below(3) == 0 ? 1 : 2;
  const Allele* allele = pool_.pick(children, dice);
  if (allele == nullptr) return;
  TreeNode parent = allele->make(dice);
  parent.children.push_back(std::move(node));
  if (children == 2) {
    const std::uint32_t place = dice.below(2);
    parent.children.insert(parent.children.begin() + place, random_leaf(dice));
  }
  node = std::move(parent);
}

}  // namespace throng::evolution
