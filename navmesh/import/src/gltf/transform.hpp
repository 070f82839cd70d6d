#pragma once

#include <array>

namespace throng::gltf {

/// An affine transform.
struct Transform {
  std::array<std::array<double, 4>, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

  /// From 16 numbers, column by column.
  template <typename Number>
  static Transform of_matrix(const Number* numbers) {
    Transform m;
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 4; ++column) m.rows[row][column] = numbers[4 * column + row];
    }
    return m;
  }

  /// Scales, turns by a quaternion of any length, and then moves.
  template <typename Number>
  static Transform of_parts(const Number* translation, const Number* rotation, const Number* scale) {
    const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    const double s = 2 / (x * x + y * y + z * z + w * w);
    Transform m{{{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), translation[0]},
                  {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), translation[1]},
                  {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), translation[2]}}}};
    for (auto& row : m.rows) {
      for (int column = 0; column < 3; ++column) row[column] *= scale[column];
    }
    return m;
  }

  Transform operator*(const Transform& inner) const {
    Transform result;
    for (int row = 0; row < 3; ++row) {
      const auto& r = rows[row];
      for (int column = 0; column < 4; ++column)
        result.rows[row][column] =
            r[0] * inner.rows[0][column] + r[1] * inner.rows[1][column] + r[2] * inner.rows[2][column];
      result.rows[row][3] += r[3];
    }
    return result;
  }

  double apply(int axis, const float* point) const {
    const auto& r = rows[axis];
    return r[0] * point[0] + r[1] * point[1] + r[2] * point[2] + r[3];
  }

  bool mirrors() const {
    const auto& [a, b, c] = rows;
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
  }
};

}  // namespace throng::gltf
