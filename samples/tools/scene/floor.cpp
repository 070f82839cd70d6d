#include "scene/floor.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/bounds.hpp"

namespace throng::samples {
namespace {

constexpr double kEdgeTolerance = 0.01;  // Square metres: the distance outside times the edge's length.
constexpr double kCellMargin = 0.05;     // Metres.

/// Positive on the inner side of an edge of an upward face.
double side_of(Vec3 a, Vec3 b, double x, double z) {
  return (double{b.z} - a.z) * (x - a.x) - (double{b.x} - a.x) * (z - a.z);
}

}  // namespace

Floor::Floor(const Geometry& geometry, double height_tolerance, double widest_crack)
    : height_tolerance_(height_tolerance), widest_crack_(widest_crack) {
  for (std::size_t at = 0; at + 2 < geometry.indices.size(); at += 3) {
    const auto corner = [&](std::size_t offset) { return geometry.vertices[geometry.indices[at + offset]]; };
    const Face face{corner(0), corner(1), corner(2)};
    const double upward = side_of(face[0], face[1], face[2].x, face[2].z);
    if (upward > 0) faces_.push_back(face);
    if (upward < 0 && geometry.is_two_sided(at / 3)) faces_.push_back({face[0], face[2], face[1]});
  }
  const Bounds bounds = bounds_of(geometry.vertices);
  low_ = bounds.low;
  side_ = std::clamp<std::size_t>(static_cast<std::size_t>(std::sqrt(faces_.size())), 1, 256);
  cell_ = std::max({bounds.high.x - low_.x, bounds.high.z - low_.z, 1.0F}) / static_cast<double>(side_);
  cells_.resize(side_ * side_);
  for (std::uint32_t index = 0; index < faces_.size(); ++index) {
    const auto [low, high] = bounds_of(faces_[index]);
    for (std::size_t row = row_of(low.z - kCellMargin); row <= row_of(high.z + kCellMargin); ++row) {
      const std::size_t last = column_of(high.x + kCellMargin);
      for (std::size_t column = column_of(low.x - kCellMargin); column <= last; ++column) {
        cells_[row * side_ + column].push_back(index);
      }
    }
  }
}

std::size_t Floor::column_of(double x) const {
  return static_cast<std::size_t>(std::clamp((x - low_.x) / cell_, 0.0, static_cast<double>(side_ - 1)));
}

std::size_t Floor::row_of(double z) const { return column_of(z - low_.z + low_.x); }

bool Floor::holds(double x, double y, double z) const {
  return is_on_face(x, y, z) || (widest_crack_ > 0 && is_in_crack(x, y, z));
}

/// A crack has floor on opposite sides, which the edge of a drop has not.
bool Floor::is_in_crack(double x, double y, double z) const {
  constexpr int kDirections = 8, kSteps = 16;
  for (int direction = 0; direction < kDirections; ++direction) {
    const double angle = std::numbers::pi * direction / kDirections;
    const double step_x = std::cos(angle) * widest_crack_ / kSteps;
    const double step_z = std::sin(angle) * widest_crack_ / kSteps;
    const auto steps_to_floor = [&](int sign) {
      int steps = 1;
      while (steps < kSteps && !is_on_face(x + sign * steps * step_x, y, z + sign * steps * step_z)) ++steps;
      return steps;
    };
    if (steps_to_floor(1) + steps_to_floor(-1) <= kSteps) return true;
  }
  return false;
}

bool Floor::is_on_face(double x, double y, double z) const {
  return std::ranges::any_of(cells_[row_of(z) * side_ + column_of(x)], [&](std::uint32_t index) {
    const auto& [a, b, c] = faces_[index];
    const double of_a = side_of(b, c, x, z), of_b = side_of(c, a, x, z), of_c = side_of(a, b, x, z);
    if (std::min({of_a, of_b, of_c}) < -kEdgeTolerance) return false;
    const double height = (of_a * a.y + of_b * b.y + of_c * c.y) / (of_a + of_b + of_c);
    return std::abs(y - height) < height_tolerance_;
  });
}

}  // namespace throng::samples
