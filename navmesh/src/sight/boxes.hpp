// The node of an 8-wide bounding volume hierarchy.
#pragma once

#include <cstdint>

#include "mesh/bounds.hpp"

namespace throng {

/// The same on every instruction set, so that all make the same tests.
inline constexpr std::uint32_t kBranches = 8;

/// Holds nothing, and merges with anything.
inline constexpr Bounds kNoBounds = {{1e9F, 1e9F, 1e9F}, {-1e9F, -1e9F, -1e9F}};

/// Grown by more than rounding can move a ray.
inline Bounds padded(const Bounds& box) {
  const auto margin = [](float low, float high) { return 1e-3F + 3e-7F * std::max(-low, high); };
  const Vec3 grown = {margin(box.low.x, box.high.x), margin(box.low.y, box.high.y),
                      margin(box.low.z, box.high.z)};
  return {box.low - grown, box.high + grown};
}

struct Boxes {
  /// Low x, high x, low y and so on, each for all branches.
  float planes[6 * kBranches];

  Bounds operator[](std::uint32_t branch) const {
    const auto at = [&](std::uint32_t plane) { return planes[plane * kBranches + branch]; };
    return {{at(0), at(2), at(4)}, {at(1), at(3), at(5)}};
  }
  void set(std::uint32_t branch, const Bounds& box) {
    for (const float value : {box.low.x, box.high.x, box.low.y, box.high.y, box.low.z, box.high.z}) {
      planes[branch] = value;
      branch += kBranches;
    }
  }
};

}  // namespace throng
