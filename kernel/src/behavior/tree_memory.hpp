// Where agents keep their place in a behavior: four bits for each node, and a row of bytes.
#pragma once

#include "behavior/bits.hpp"
#include "core/core.hpp"

namespace throng {

/// One node for one group. A node with none of the first three bits is idle.
struct NodeMarks {
  Bits running, succeeded, failed;
  Bits flag;  ///< For the node's parent to use.
};

/// What a behavior needs for each agent, or what some memory offers.
struct Footprint {
  std::uint32_t node_count = 0;
  std::uint32_t row_size = 0;

  /// Room for a small behavior is kept for every agent, and for a large one only where it is used.
  bool is_large() const { return node_count * sizeof(NodeMarks) / kGroupSize + row_size > 128; }
  Footprint joined(Footprint other) const {
    return {std::max(node_count, other.node_count), std::max(row_size, other.row_size)};
  }
  friend bool operator==(Footprint, Footprint) = default;
};

/// The marks and rows of one group. Whatever no agent uses is zero.
struct GroupMemory {
  NodeMarks* marks = nullptr;
  std::byte* rows = nullptr;
  Footprint footprint;

  std::byte* row(Slot slot) const { return rows + std::size_t{slot % kGroupSize} * footprint.row_size; }
};

/// The memory of large behaviors: a page for each group in which an agent has had one, as large as the
/// largest of those needed. Pages never shrink, so a world can always roll back to an image of its own.
///
/// Their number differs from one image to the next, so they are not in Arena::state.
class TreePages {
 public:
  explicit TreePages(Core& core) : core_(core), lanes_(std::min(kGroupSize, core.agents.capacity)) {}

  const GroupMemory& operator[](Slot slot) const { return pages_[slot / kGroupSize]; }
  /// For the slot's group. Nothing that can be seen changes.
  Status make_room(Footprint wanted, Slot slot);

  std::size_t rollback_size() const;
  void take_rollback(std::span<std::byte> image) const;
  Status prepare_rollback(std::span<const std::byte> image);
  void restore_rollback(std::span<const std::byte> image);

 private:
  std::size_t bytes_for(Footprint footprint) const {
    return footprint.node_count * sizeof(NodeMarks) + std::size_t{lanes_} * footprint.row_size;
  }
  /// Into a page that is at least as large.
  void copy(const std::byte* from, Footprint footprint, const GroupMemory& to) const;

  Core& core_;
  std::uint32_t lanes_;
  std::span<GroupMemory> pages_;  ///< Empty until there is one.
};

}  // namespace throng
