#pragma once

#include <bit>
#include <cstdint>

#include "base/math.hpp"

namespace throng {

/// A convex piece of ground as the SIMD move reads it: one cache line, in four 16-byte records. It is a
/// polygon, or a facet: a part of an uneven polygon that lies in one plane.
///
/// A point p is inside where dot(edge, p - centre) <= 1 for each edge. Measuring from the centre keeps
/// that exact far from the origin.
struct alignas(64) Outline {
  static constexpr std::uint32_t kFacetEdges = 4;
  static constexpr std::uint8_t kNoNeighbor = 128;

  Vec2 centre;
  float y;  ///< The height of the centre.
  /// All zero where the ground is level. In a facet: how many places on, plus kNoNeighbor, the facet beyond
  /// each edge is stored.
  std::uint8_t neighbors[kFacetEdges];
  /// A facet keeps the slope of its plane in place of the fifth.
  Vec2 edges[6];

  bool is_level() const { return std::bit_cast<std::uint32_t>(neighbors) == 0; }
  Vec2 slope() const { return edges[kFacetEdges]; }
  Vec3 middle() const { return {centre.x, y, centre.z}; }

  /// Of a polygon.
  bool contains(Vec2 point) const {
    const Vec2 offset = point - centre;
    bool inside = true;
    for (const Vec2 edge : edges) inside &= dot(edge, offset) <= 1;
    return inside;
  }

  /// Takes the ground to the left of the line as the inside. False if the centre is not clearly there.
  bool set_edge(std::uint32_t edge, Vec2 from_centre, Vec2 along) {
    const Vec2 outward{-along.z, along.x};
    const float reach = dot(outward, from_centre);
    if (reach < 1e-9F) return false;
    edges[edge] = outward * (1 / reach);
    return true;
  }

  /// For a sliver with no inside: it contains its centre alone.
  static constexpr Outline point(Vec2 centre, float y) {
    constexpr float kHuge = 1e12F;
    return {centre,
            y,
            {kNoNeighbor, kNoNeighbor, kNoNeighbor, kNoNeighbor},
            {{kHuge, 0}, {-kHuge, 0}, {0, kHuge}, {0, -kHuge}}};
  }
};

}  // namespace throng
