// Removes introns, the dead code that bloats evolved trees, by working out how each branch could end.
#include "pruning.hpp"

#include <algorithm>
#include <utility>

namespace throng::evolution {
namespace {

/// How a node might end. It errs towards true.
struct Endings {
  bool success = true, failure = true, skipped = true;

  Endings swapped(bool swap) const { return swap ? Endings{failure, success, skipped} : *this; }
};

bool is_sequence(const std::string& type) {
  return type == "Sequence" || type == "ReactiveSequence" || type == "AsyncSequence" ||
         type == "SequenceWithMemory";
}
bool is_fallback(const std::string& type) {
  return type == "Fallback" || type == "ReactiveFallback" || type == "AsyncFallback";
}
bool is_chain(const std::string& type) { return is_sequence(type) || is_fallback(type); }

bool has_conditions(const TreeNode& node) {
  return std::ranges::any_of(node.attributes, [](const Attribute& one) { return one.name.starts_with('_'); });
}

class Pruner {
 public:
  explicit Pruner(const GenePool& pool) : pool_(pool) {}

  Endings cut_unreachable(TreeNode& node, const std::string& path) {
    const Endings endings = is_chain(node.type) ? cut_chain(node, path) : cut_below(node, path);
    return has_conditions(node) ? Endings{} : endings;
  }

  void cut_unused(TreeNode& node, const std::string& path, const Behavior& behavior, std::uint32_t at,
                  std::span<const std::uint8_t> ran) {
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t next = at + 1; numbers.size() < node.children.size(); next = behavior.node(next).end) {
      numbers.push_back(next);
    }
    // Only a chain's tail can go: a child before one that ran was skipped, and may not always be.
    std::size_t kept = numbers.size();
    while (is_chain(node.type) && kept > 1 && ran[numbers[kept - 1]] == 0) --kept;
    for (std::size_t index = 0; index < kept; ++index) {
      TreeNode& child = node.children[index];
      const NodeKind kind = behavior.node(numbers[index]).kind;
      const bool in_machine = behavior.node(at).kind == NodeKind::state || kind == NodeKind::state ||
                              kind == NodeKind::transition;
      if (ran[numbers[index]] != 0) {
        cut_unused(child, path_to(node, path, index), behavior, numbers[index], ran);
      } else if (!in_machine && !has_conditions(child) && child.type != "AlwaysFailure") {
        cuts_.push_back({path_to(node, path, index), count_nodes(child), false});
        child = {"AlwaysFailure"};
      }
    }
    cut_tail(node, path, kept, false);
  }

  /// Puts `pruned` in the tree's place, unless a dead branch was what gave an entry its type.
  std::vector<DeadBranch> commit(TreeNode& tree, TreeNode pruned) {
    flatten(pruned);
    if (pruned == tree || !pool_.compile(pruned)) return {};
    tree = std::move(pruned);
    return std::move(cuts_);
  }

 private:
  static std::string path_to(const TreeNode& parent, const std::string& path, std::size_t child) {
    return path + "/" + parent.children[child].type + "[" + std::to_string(child + 1) + "]";
  }

  /// A plain chain of one child is that child.
  static void flatten(TreeNode& node) {
    for (TreeNode& child : node.children) flatten(child);
    const bool plain = is_chain(node.type) && !node.type.starts_with("Async") && node.attributes.empty();
    if (!plain || node.children.size() != 1) return;
    TreeNode only = std::move(node.children[0]);
    node = std::move(only);
  }

  void cut_tail(TreeNode& node, const std::string& path, std::size_t kept, bool provable) {
    for (std::size_t index = kept; index < node.children.size(); ++index) {
      cuts_.push_back({path_to(node, path, index), count_nodes(node.children[index]), provable});
    }
    node.children.resize(kept);
  }

  // A fallback is a sequence with success and failure swapped.
  Endings cut_chain(TreeNode& node, const std::string& path) {
    const bool swap = is_fallback(node.type);
    Endings whole{true, false, true};
    std::size_t kept = 0;
    while (kept < node.children.size() && whole.success) {
      const Endings child = cut_unreachable(node.children[kept], path_to(node, path, kept)).swapped(swap);
      whole = {child.success || child.skipped, whole.failure || child.failure,
               whole.skipped && child.skipped};
      ++kept;
    }
    cut_tail(node, path, kept, true);
    return whole.swapped(swap);
  }

  Endings cut_below(TreeNode& node, const std::string& path) {
    Endings child;
    for (std::size_t index = 0; index < node.children.size(); ++index) {
      child = cut_unreachable(node.children[index], path_to(node, path, index));
    }
    const std::string& type = node.type;
    const bool ends = child.success || child.failure;
    if (type == "Inverter") return child.swapped(true);
    if (type == "ForceSuccess") return {ends, false, child.skipped};
    if (type == "ForceFailure") return {false, ends, child.skipped};
    if (type == "KeepRunningUntilFailure") return {false, child.failure, false};
    if (type == "Timeout" || type == "Cooldown" || type == "Chance")
      return {child.success, true, child.skipped};
    if (type == "AlwaysSuccess" || type == "Sleep") return {true, false, false};
    if (type == "AlwaysFailure") return {false, true, false};
    if (!node.children.empty() || type == "SubTree") return {};
    const NodeGene* node_gene = pool_.find(node);
    return {node_gene == nullptr || node_gene->gene.can_succeed,
            node_gene == nullptr || node_gene->gene.can_fail, false};
  }

  const GenePool& pool_;
  std::vector<DeadBranch> cuts_;
};

}  // namespace

std::vector<DeadBranch> prune_unreachable(TreeNode& tree, const GenePool& pool) {
  Pruner pruner(pool);
  TreeNode pruned = tree;
  pruner.cut_unreachable(pruned, tree.type);
  return pruner.commit(tree, std::move(pruned));
}

std::vector<DeadBranch> prune_unused(TreeNode& tree, std::span<const std::uint8_t> ran,
                                     const GenePool& pool) {
  const Result<Behavior> behavior = pool.compile(tree);
  if (!behavior || ran.size() != behavior->node_count() || ran[0] == 0) return {};
  Pruner pruner(pool);
  TreeNode pruned = tree;
  pruner.cut_unused(pruned, tree.type, *behavior, 0, ran);
  return pruner.commit(tree, std::move(pruned));
}

}  // namespace throng::evolution
