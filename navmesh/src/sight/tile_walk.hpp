// Which tiles a line passes over. Those at the grid's edge stand for all beyond it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "mesh/mesh.hpp"

namespace throng {

class TileWalk {
 public:
  struct Run {
    std::uint32_t first, last;
  };

  explicit TileWalk(const Mesh& mesh)
      : origin_(mesh.origin),
        size_(mesh.tile_size),
        per_metre_(1 / mesh.tile_size),
        last_{static_cast<float>(mesh.columns - 1), static_cast<float>(mesh.rows - 1)} {}

  Run columns(float a, float b) const { return run(a - origin_.x, b - origin_.x, last_.x); }
  Run rows(float a, float b) const { return run(a - origin_.z, b - origin_.z, last_.z); }

  /// Calls visit(column, row) for each of those tiles, and for a few beside them.
  template <typename Visit>
  void along(Vec2 from, Vec2 to, const Visit& visit) const {
    const Run all = columns(from.x, to.x);
    const auto [top, bottom] = rows(from.z, to.z);
    if (from.z > to.z) std::swap(from, to);
    const bool is_long = bottom - top > 1 && all.last - all.first > 1;
    for (std::uint32_t row = top; row <= bottom; ++row) {
      const auto x_at = [&](std::uint32_t border) {
        return from.x + (to.x - from.x) *
                            ((origin_.z + static_cast<float>(border) * size_ - from.z) / (to.z - from.z));
      };
      Run run = all;
      if (is_long) {
        // Rounding may shift a border, and a shallow line then crosses it far to one side.
        const float slack = kBorderError * (1 + std::abs((to.x - from.x) / (to.z - from.z)));
        const auto [left, right] =
            std::minmax({row == top ? from.x : x_at(row), row == bottom ? to.x : x_at(row + 1)});
        run = columns(left - slack, right + slack);
      }
      for (std::uint32_t column = run.first; column <= run.last; ++column) visit(column, row);
    }
  }

 private:
  static constexpr float kBorderError = 0.02F;  ///< Metres.

  Run run(float a, float b, float last) const {
    const auto step = [&](float metres) {
      return static_cast<std::uint32_t>(
          static_cast<std::int32_t>(std::min(last, std::max(0.0F, metres * per_metre_))));
    };
    return {step(std::min(a, b)), step(std::max(a, b))};
  }

  Vec2 origin_;
  float size_, per_metre_;
  Vec2 last_;
};

}  // namespace throng
