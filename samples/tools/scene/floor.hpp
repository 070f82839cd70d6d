#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "throng/geometry.hpp"

namespace throng::samples {

/// Tells whether a point is on a level's triangles. It asks no navmesh, so that it can judge one.
class Floor {
 public:
  static constexpr double kHeightTolerance = 0.5;

  /// `geometry` is in metres with Y up. Only faces that look upwards count.
  explicit Floor(const Geometry& geometry, double height_tolerance = kHeightTolerance,
                 double widest_crack = 0);

  /// Whether a face lies under or over the point by less than the tolerance, or the point is in a crack
  /// between two such faces.
  bool holds(double x, double y, double z) const;

 private:
  using Face = std::array<Vec3, 3>;

  bool is_on_face(double x, double y, double z) const;
  bool is_in_crack(double x, double y, double z) const;
  std::size_t column_of(double x) const;
  std::size_t row_of(double z) const;

  std::vector<Face> faces_;
  std::vector<std::vector<std::uint32_t>> cells_;
  double height_tolerance_, widest_crack_;
  Vec3 low_;
  double cell_ = 1;
  std::size_t side_ = 1;
};

}  // namespace throng::samples
