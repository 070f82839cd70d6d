// Seeded 3D levels for the default BakeDef, with what must and must not be connected in them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "throng/geometry.hpp"

namespace throng::test {

/// A point on a floor, with room for the default agent.
struct Landmark {
  std::string name;
  Vec3 position;
  /// A person can walk between two landmarks exactly if this is equal. The ground is 0.
  std::uint32_t part = 0;
};

/// Triangles that bound one closed, convex solid.
struct ConvexSolid {
  std::size_t first_triangle = 0, triangle_count = 0;
};

/// A steep wall of courses, each set back too little to stand on. It lies within `radius` of `foot`.
struct LedgedCliff {
  Vec3 foot;
  float radius = 0;
};

struct GeneratedLevel {
  std::uint64_t seed = 0;
  Geometry geometry;
  std::vector<Landmark> landmarks;
  /// Points of the ground that a closed solid covers, with headroom inside it.
  std::vector<Vec3> buried;
  std::vector<ConvexSolid> solids;
  std::vector<LedgedCliff> cliffs;

  bool is_inside_solid(Vec3 point) const;
  /// The triangles, with the landmarks as comments.
  std::string to_obj() const;
};

/// Six plots of 22 m with buildings, a bridge or a mezzanine, hills and props, at any turn and offset.
GeneratedLevel generate_level(std::uint64_t seed);

}  // namespace throng::test
