#pragma once

namespace throng {

/// A point or direction in metres. Y is up.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend constexpr bool operator==(Vec3, Vec3) = default;
  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(Vec3 a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
};

/// No coordinate may be further from the origin than this, in metres. At the limit a float resolves
/// 2 mm, about a twentieth of a walker's step. Shift a larger world's origin.
inline constexpr float kMaxCoordinate = 32000;

}  // namespace throng
