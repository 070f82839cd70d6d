#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include "mesh/mesh.hpp"

namespace throng {

/// A Portal from above. One that leads to kNoPoly is a wall.
struct FlatPortal {
  Vec2 right, left;
  PolyId to;
};

inline FlatPortal flat(const Portal& portal) { return {portal.right(), portal.left(), portal.to}; }

/// A polygon's edges and what lies beyond each, as rays and the funnel read them. Its size is fixed, so they
/// cross a polygon with no loop to mispredict. Where it has no answer, they search the list of portals.
struct alignas(16) EdgeRing {
  /// Beyond every edge of a polygon that has a portal which is not one whole edge.
  static constexpr PolyId kMixed = kNoPoly - 1;
  static constexpr std::uint32_t kNoEdge = kMaxCorners;

  float x[kMaxCorners + 1], z[kMaxCorners + 1];  ///< The corners, and then the first again to the end.
  PolyId beyond[kMaxCorners];

  /// `portals` has just one for each neighbour.
  EdgeRing(const Poly& poly, std::span<const Portal> portals);

  bool is_mixed() const { return beyond[0] == kMixed; }
  FlatPortal edge(std::uint32_t index) const {
    return {{x[index], z[index]}, {x[index + 1], z[index + 1]}, beyond[index]};
  }

  std::uint32_t edge_to(PolyId neighbor) const {
    std::uint32_t edges = 1U << kNoEdge;
    for (std::uint32_t index = 0; index < kMaxCorners; ++index)
      edges |= static_cast<std::uint32_t>(beyond[index] == neighbor) << index;
    return std::countr_zero(edges);
  }

  /// The edge by which a ray leaves before its end, unless that is mixed or within `tolerance` of doubt.
  /// `slack` is that times the ray's length.
  std::uint32_t clear_exit(Vec2 from, Vec2 to, float tolerance, float slack) const {
    float sides[kMaxCorners + 1];
    std::uint32_t on_left = 0;
    for (std::uint32_t index = 0; index < kMaxCorners; ++index) {
      sides[index] = cross(to - from, Vec2{x[index], z[index]} - from);
      on_left |= std::bit_cast<std::uint32_t>(sides[index]) >> 31 << index;
    }
    sides[kMaxCorners] = sides[0];
    const std::uint32_t exits = ~on_left & (on_left | on_left << kMaxCorners) >> 1;
    const std::uint32_t index = std::countr_zero(exits | 1U << (kMaxCorners - 1));
    const FlatPortal exit = edge(index);
    const Vec2 along = exit.left - exit.right;
    const bool is_clear = (std::min(sides[index], -sides[index + 1]) > slack) & (exit.to != kMixed) &
                          (cross(along, to - exit.right) > tolerance * (std::abs(along.x) + std::abs(along.z)));
    return is_clear ? index : kNoEdge;
  }
};

}  // namespace throng
