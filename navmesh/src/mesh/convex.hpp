// Cutting convex outlines with straight lines.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/mesh.hpp"

namespace throng {

/// The points where normal . p > offset are in front of it.
struct Line {
  double normal_x, normal_z, offset;

  double distance(double x, double z) const { return normal_x * x + normal_z * z - offset; }
};

struct CutCorner {
  double x, y, z;
  std::uint32_t label;  ///< The caller's name for the edge that starts here.

  Vec3 point() const { return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}; }
};

/// Wound like a Poly.
using Convex = std::vector<CutCorner>;

/// Each edge is labelled with its index.
Convex convex_of(std::span<const Vec3> corners);
double area_of(const Convex& outline);

enum class Side : std::uint8_t { front, back, both };

/// Corners within `slack` metres of the line count for neither side, so that no cut leaves a sliver.
Side side_of(const Convex& outline, const Line& line, double slack);

/// Splits an outline that is on both sides. The new edge is labelled `label` in `front` and
/// `label + 1` in `back`. Two outlines that share an edge get the same point on it.
void cut(const Convex& outline, const Line& line, double slack, std::uint32_t label, Convex& front,
         Convex& back);

/// Splits an outline of over three corners along its best diagonal, labelled likewise.
void halve(const Convex& outline, std::uint32_t label, Convex& first, Convex& second);

/// Those triangles that the outline may overlap.
void append_overlapping(std::span<const Triangle> triangles, const Convex& outline,
                        std::vector<Triangle>& out);

}  // namespace throng
