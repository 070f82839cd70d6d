// A spatial hash (Teschner et al. 2003). A bucket is a cell's column plus a multiple of its row, and not a
// mix of primes, so the nine cells round a point never share one.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace throng::samples {

/// Finds which of the points added so far lie near a place, in the ground plane.
class SpatialHash {
 public:
  /// Points are numbered below `capacity`.
  SpatialHash(double reach, std::size_t capacity)
      : cell_(reach), heads_(std::bit_ceil(4 * capacity + kRowStride * 4), kNone), next_(capacity) {}

  void add(std::uint32_t index, double x, double z) {
    std::uint32_t& head = heads_[bucket(x, z, 0, 0)];
    next_[index] = head;
    head = index;
  }

  /// Visits every point within `reach` once, and some that are further off.
  template <typename Visit>
  void for_each_near(double x, double z, const Visit& visit) const {
    for (int dz = -1; dz <= 1; ++dz) {
      for (int dx = -1; dx <= 1; ++dx) {
        for (std::uint32_t at = heads_[bucket(x, z, dx, dz)]; at != kNone; at = next_[at]) visit(at);
      }
    }
  }

 private:
  static constexpr std::uint32_t kNone = 0xFFFFFFFF;
  static constexpr std::int64_t kRowStride = 1237;

  std::size_t bucket(double x, double z, int dx, int dz) const {
    const auto cell = [&](double value) { return static_cast<std::int64_t>(std::floor(value / cell_)); };
    return static_cast<std::size_t>(cell(x) + dx + (cell(z) + dz) * kRowStride) & (heads_.size() - 1);
  }

  double cell_;
  std::vector<std::uint32_t> heads_, next_;
};

}  // namespace throng::samples
