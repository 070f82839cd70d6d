#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/bounds.hpp"

namespace throng::reporting {

inline bool overlap(const Bounds& a, const Bounds& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.z <= b.high.z && b.low.z <= a.high.z &&
         a.low.y <= b.high.y && b.low.y <= a.high.y;
}

/// A bounding volume hierarchy, split at medians and stored depth first, so that a query needs no stack.
class Bvh {
 public:
  Bvh() = default;
  explicit Bvh(std::span<const Bounds> boxes);

  /// Calls visit(index) for each box that overlaps `query`.
  template <typename Visit>
  void each_overlapping(const Bounds& query, const Visit& visit) const {
    for (std::uint32_t index = 0; index < nodes_.size();) {
      const Node& node = nodes_[index];
      const bool overlaps = overlap(node.bounds, query);
      if (overlaps && node.subtree_end == index + 1) visit(node.item);
      index = overlaps ? index + 1 : node.subtree_end;
    }
  }

 private:
  struct Node {
    Bounds bounds;
    std::uint32_t item;  ///< Of a leaf.
    std::uint32_t subtree_end;
  };

  void add_subtree(std::span<Node> leaves);

  std::vector<Node> nodes_;
};

}  // namespace throng::reporting
