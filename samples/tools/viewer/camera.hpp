#pragma once

#include <optional>

#include "throng/navmesh.hpp"

namespace throng::samples {

/// In the window's units, from its top left.
struct Pixel {
  float x = 0, y = 0;
};

struct Area {
  float left = 0, top = 0, width = 1, height = 1;

  bool contains(Pixel at) const {
    return at.x >= left && at.x < left + width && at.y >= top && at.y < top + height;
  }
};

inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A perspective view that orbits a point.
class Camera {
 public:
  struct Sighting {
    Pixel at;
    float pixels_per_metre;
  };

  Camera() { orbit({}); }

  Area area;  ///< The part of the window that it fills.
  Vec3 target;

  /// Shows all of `bounds`.
  void frame(const Bounds& bounds);
  void orbit(Pixel drag);
  /// Keeps the ground that was under `from` under `to`.
  void pan(Pixel from, Pixel to);
  /// Multiplies the distance, and keeps the ground under `towards` in place.
  void zoom(float factor, Pixel towards);

  /// Absent for a point behind the eye.
  std::optional<Sighting> project(Vec3 point) const;
  /// From the eye through a pixel; one metre deep.
  Vec3 ray(Pixel through) const;
  /// Where that ray meets the level plane of the target; absent above the horizon.
  std::optional<Vec3> on_plane(Pixel through) const;

  Vec3 eye() const { return target - forward_ * distance_; }
  Vec3 right() const { return right_; }
  Vec3 up() const { return up_; }
  Vec3 forward() const { return forward_; }
  float distance() const { return distance_; }
  /// The pixels that a metre covers, one metre from the eye.
  float focal_length() const;

 private:
  void shift(std::optional<Vec3> held, Pixel under);

  float yaw_ = 0, pitch_ = 0.95F, distance_ = 50;
  Vec3 right_, up_, forward_;
};

}  // namespace throng::samples
