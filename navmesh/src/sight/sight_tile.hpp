// The triangles that block sight in one tile, in a bounding volume hierarchy.
#pragma once

#include <memory>
#include <vector>

#include "base/stream.hpp"
#include "sight/boxes.hpp"

namespace throng {

struct SightTile {
  /// No leaf has more nodes above it.
  static constexpr std::uint32_t kMaxDepth = 8;
  /// Set in the number of a child that is a leaf.
  static constexpr std::uint32_t kLeafBit = 0x80000000;

  /// Its first branches are nodes, and the others leaves. Either sort lie side by side.
  struct alignas(32) Node {
    Boxes boxes;
    std::uint32_t node_count;
    std::uint32_t first_node, leaf_base;  ///< Add a branch's place for the number of its child.
    std::uint32_t filled;                 ///< A bit for each branch.
  };
  struct alignas(32) Leaf {
    /// By corner, axis and triangle. A place with no triangle has zeros.
    float corners[3][3 * kBranches];
  };

  std::vector<Node> nodes;  ///< The root is the first.
  std::vector<Leaf> leaves;
  std::uint32_t triangle_count = 0;

  std::size_t bytes() const { return sizeof *this + bytes_of(nodes, leaves); }
};

/// Null if there are none. Their order does not matter.
std::shared_ptr<const SightTile> build_sight_tile(std::vector<Triangle> triangles);

/// Only the triangles are stored, so no file can hold a hierarchy that is unsound. `tile` may be null.
void write_sight_tile(const SightTile* tile, Writer& writer);
std::shared_ptr<const SightTile> read_sight_tile(Reader& reader);

}  // namespace throng
