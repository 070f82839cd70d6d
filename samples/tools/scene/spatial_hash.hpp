// A hierarchical spatial hash (Teschner et al. 2003; Ericson, "Real-Time Collision Detection", 7.2). Each
// size of disc has a grid of its own, so one giant does not coarsen the grid of all the others.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

namespace throng::samples {

/// Finds which of the discs added so far may overlap another, in the ground plane.
class SpatialHash {
 public:
  /// Discs are numbered below `capacity`.
  explicit SpatialHash(std::size_t capacity)
      : heads_(std::bit_ceil(4 * capacity + kRowStride * 4), kNone), next_(capacity) {}

  void add(std::uint32_t index, double x, double z, double radius) {
    const int size = std::ilogb(radius) + 1;
    Level& level = levels_.try_emplace(size, std::ldexp(1.0, size + 1)).first->second;
    level.discs.push_back(index);
    level.radius = std::max(level.radius, radius);
    std::uint32_t& head = heads_[bucket(level.cell_at(x), level.cell_at(z))];
    next_[index] = head;
    head = index;
  }

  /// Visits every disc that overlaps this one, maybe twice, and some that are further off.
  template <typename Visit>
  void for_each_near(double x, double z, double radius, const Visit& visit) const {
    for (const auto& [size, level] : levels_) {
      const double reach = radius + level.radius, across = 2 * reach / level.cell;
      if (across * across > static_cast<double>(level.discs.size())) {
        for (const std::uint32_t disc : level.discs) visit(disc);
        continue;
      }
      for (std::int64_t row = level.cell_at(z - reach); row <= level.cell_at(z + reach); ++row) {
        for (std::int64_t column = level.cell_at(x - reach); column <= level.cell_at(x + reach); ++column) {
          for (std::uint32_t at = heads_[bucket(column, row)]; at != kNone; at = next_[at]) visit(at);
        }
      }
    }
  }

 private:
  static constexpr std::uint32_t kNone = 0xFFFFFFFF;
  static constexpr std::int64_t kRowStride = 1237;

  struct Level {
    explicit Level(double side) : cell(side) {}
    std::int64_t cell_at(double value) const { return static_cast<std::int64_t>(std::floor(value / cell)); }

    double cell, radius = 0;
    std::vector<std::uint32_t> discs;
  };

  std::size_t bucket(std::int64_t column, std::int64_t row) const {
    return static_cast<std::size_t>(column + row * kRowStride) & (heads_.size() - 1);
  }

  std::map<int, Level> levels_;
  std::vector<std::uint32_t> heads_, next_;
};

}  // namespace throng::samples
