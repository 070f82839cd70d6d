#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include "mesh/mesh.hpp"
#include "simd/four.hpp"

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
    const auto leads_there = [&](int first) {
      return same_bits(Four::load(beyond + first), four_of(neighbor));
    };
    return first_of(bits_of(leads_there(0), leads_there(2)));
  }

  /// The edge by which a line leaves, if it meets the polygon.
  std::uint32_t exit_of_line(Vec2 from, Vec2 along) const {
    const std::uint32_t on_left = bits_of(sides(0, from, along), sides(2, from, along));
    return first_of(~on_left & (on_left | on_left << kMaxCorners) >> 1);
  }

  /// The edge by which a ray leaves before its end, unless that is mixed or within `tolerance` of doubt.
  /// `slack` is that times the ray's length.
  std::uint32_t clear_exit(Vec2 from, Vec2 to, float tolerance, float slack) const {
    const auto grazed = [&](int first) {
      return (abs(sides(first, from, to - from)) <= Four::all(slack)).signs();
    };
    const std::uint32_t index = exit_of_line(from, to - from);
    if (index == kNoEdge || (grazed(0) | grazed(2)) != 0) return kNoEdge;
    const FlatPortal exit = edge(index);
    const Vec2 along = exit.left - exit.right;
    const float least = tolerance * (std::abs(along.x) + std::abs(along.z));
    return cross(along, to - exit.right) > least && exit.to != kMixed ? index : kNoEdge;
  }

 private:
  static_assert(kMaxCorners == 6, "They are taken as the first four and the last four.");
  static std::uint32_t bits_of(Four first, Four last) { return first.signs() | last.signs() << 2; }
  static std::uint32_t first_of(std::uint32_t edges) { return std::countr_zero(edges | 1U << kNoEdge); }

  /// cross(along, corner - from)
  Four sides(int first, Vec2 from, Vec2 along) const {
    return Four::all(along.x) * (Four::load(z + first) - Four::all(from.z)) -
           Four::all(along.z) * (Four::load(x + first) - Four::all(from.x));
  }
};

}  // namespace throng
