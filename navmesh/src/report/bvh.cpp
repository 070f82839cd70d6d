// A top-down build that splits the longest axis at the median. As in Detour's tree, each node says where its
// subtree ends; unlike there, the bounds are not quantised.
#include "report/bvh.hpp"

namespace throng::reporting {

Bvh::Bvh(std::span<const Bounds> boxes) {
  std::vector<Node> leaves(boxes.size());
  for (std::uint32_t item = 0; item < boxes.size(); ++item) leaves[item] = {boxes[item], item, 0};
  nodes_.reserve(2 * leaves.size());
  if (!leaves.empty()) add_subtree(leaves);
}

void Bvh::add_subtree(std::span<Node> leaves) {
  const auto twice_centre = [](const Node& node) { return node.bounds.low + node.bounds.high; };
  Node root = leaves[0];
  Bounds centres{twice_centre(root), twice_centre(root)};
  for (const Node& leaf : leaves) {
    root.bounds = merged(root.bounds, leaf.bounds);
    centres = merged(centres, {twice_centre(leaf), twice_centre(leaf)});
  }
  root.subtree_end = static_cast<std::uint32_t>(nodes_.size() + 2 * leaves.size() - 1);
  nodes_.push_back(root);
  if (leaves.size() == 1) return;

  const Vec3 extent = centres.high - centres.low;
  float Vec3::*axis = extent.x > extent.z ? &Vec3::x : &Vec3::z;
  if (extent.y > extent.*axis) axis = &Vec3::y;
  const auto half = static_cast<std::ptrdiff_t>(leaves.size() / 2);
  std::ranges::nth_element(leaves, leaves.begin() + half, {},
                           [&](const Node& leaf) { return twice_centre(leaf).*axis; });
  add_subtree(leaves.first(half));
  add_subtree(leaves.subspan(half));
}

}  // namespace throng::reporting
