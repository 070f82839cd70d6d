// Scalar maths that gives the same bits everywhere: only + - * / and the square root.
#pragma once

#include <cmath>

#include "throng/vec3.hpp"

namespace throng {

inline constexpr float kPi = 3.14159265F;

/// A point or direction in the ground plane.
struct Vec2 {
  float x = 0;
  float z = 0;

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.z + b.z}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.z - b.z}; }
  friend constexpr Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.z * scale}; }
};

constexpr Vec2 flat(Vec3 v) { return {v.x, v.z}; }
constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.z * b.z; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
/// Positive when b points to the right of a, seen from above with right-handed axes.
constexpr float cross(Vec2 a, Vec2 b) { return a.x * b.z - a.z * b.x; }
constexpr Vec2 right_of(Vec2 heading) { return {-heading.z, heading.x}; }
inline float length(Vec2 v) { return std::sqrt(dot(v, v)); }
inline float length(Vec3 v) { return std::sqrt(dot(v, v)); }

/// The unit vector along v, or `fallback` where v has no direction.
inline Vec2 normalized(Vec2 v, Vec2 fallback = {}) {
  const float size = length(v);
  return size > 1e-12F ? v * (1 / size) : fallback;
}

/// Whether an outline holds a point, seen from above, by the even-odd rule.
template <typename Points, typename Number>
bool encloses(const Points& outline, Number x, Number z) {
  bool inside = false;
  auto a = outline.back();
  for (const auto& b : outline) {
    if ((a.z > z) != (b.z > z) && x < a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z)) inside = !inside;
    a = b;
  }
  return inside;
}

/// Finite, and within kMaxCoordinate on every axis.
inline bool in_range(Vec3 v) {
  return std::abs(v.x) <= kMaxCoordinate && std::abs(v.y) <= kMaxCoordinate &&
         std::abs(v.z) <= kMaxCoordinate;
}

/// {cos, sin} of an angle, to about 1e-6. The C library's versions differ between platforms.
inline Vec2 direction_of(float radians) {
  const float half = (radians - 2 * kPi * std::floor(radians / (2 * kPi) + 0.5F)) / 2;
  const float h2 = half * half;
  const float sine = half * (1 - h2 / 6 * (1 - h2 / 20 * (1 - h2 / 42 * (1 - h2 / 72 * (1 - h2 / 110)))));
  const float cosine =
      1 - h2 / 2 * (1 - h2 / 12 * (1 - h2 / 30 * (1 - h2 / 56 * (1 - h2 / 90 * (1 - h2 / 132)))));
  return {cosine * cosine - sine * sine, 2 * sine * cosine};
}

}  // namespace throng
