// The places that distant agents have taken, so that they stay apart without avoidance. It is a spatial hash
// (Teschner et al., "Optimized spatial hashing for collision detection of deformable objects", 2003) that
// lasts from step to step, since only a few of them move in each. Cells wrap round a square of buckets. A
// bucket is a cache line of 16 entries, and an entry is a body in 32 bits, whose coordinates wrap after 16
// cells. The square's side is odd, so the two together tell apart all cells within 16 such sides.
#pragma once

#include <cstdint>
#include <span>

#include "core/core.hpp"

namespace throng {

/// What the kernels see.
struct OccupancyGrid {
  // An entry, from the top bit down: x, z, y and the radius, which is odd. For one who stands, that last bit
  // is clear. Zero is none.
  static constexpr int kXShift = 21, kZShift = 10, kYShift = 5;
  static constexpr std::int32_t kFlatMask = 2047, kSmallMask = 31;
  /// A cell is 128 units across, and a body of the mean size has a radius of 15 and a height of 2.
  static constexpr int kCellShift = 7;
  static constexpr float kUnitsPerRadius = 15, kUnitsPerHeight = 2;
  static constexpr std::uint32_t kBucketSize = 16;

  std::int32_t* table;
  std::uint32_t side;  ///< In buckets.
  float per_unit, per_y_unit;
  // By slot: its entry, and where in the table that is.
  std::span<std::int32_t> entries;
  std::span<std::uint32_t> indices;
};

class Occupancy {
 public:
  explicit Occupancy(Core& core);

  /// Before the grid is used in a step. If bodies have grown or shrunk a lot, all places are given up.
  void fit(float mean_radius, float mean_height);
  const OccupancyGrid& grid() const { return grid_; }
  /// Tasks may call it for the agents of their own block.
  void give_up(Slot slot);
  /// The table is no part of the state. Call this when that has been replaced.
  void forget_table() { is_stale_ = true; }

  void clear();
  /// Whether fit() has been called since it was clear.
  bool is_fitted() const { return scale_[0].radius > 0; }

  void save(Writer& writer) const;
  /// It must be clear.
  Status load(Reader& reader);

 private:
  struct Scale {
    float radius, height;
  };

  const AgentTable& agents_;
  std::span<Scale> scale_;
  std::span<std::int32_t> table_;
  OccupancyGrid grid_;
  bool is_stale_ = false;
};

}  // namespace throng
