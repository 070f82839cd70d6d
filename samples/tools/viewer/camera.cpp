#include "viewer/camera.hpp"

#include <algorithm>
#include <cmath>

namespace throng::samples {
namespace {

constexpr float kRadiansPerPixel = 0.006F;
constexpr float kLowestPitch = 0.15F, kHighestPitch = 1.57F;
constexpr float kNearest = 3, kFurthest = 6 * kMaxCoordinate;
constexpr float kFocalLengthInHeights = 1.4F;

}  // namespace

float Camera::focal_length() const { return area.height * kFocalLengthInHeights; }

void Camera::frame(const Bounds& bounds) {
  constexpr float kFilled = 0.46F;
  target = (bounds.low + bounds.high) * 0.5F;
  target.y = bounds.low.y;
  distance_ = kNearest;
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [&](int bit) { return (corner & bit) != 0 ? bounds.high : bounds.low; };
    const Vec3 offset = Vec3{side(1).x, side(2).y, side(4).z} - target;
    const float share =
        std::max(std::abs(dot(offset, right_)) / area.width, std::abs(dot(offset, up_)) / area.height);
    distance_ = std::max(distance_, share * focal_length() / kFilled - dot(offset, forward_));
  }
}

void Camera::orbit(Pixel drag) {
  yaw_ += drag.x * kRadiansPerPixel;
  pitch_ = std::clamp(pitch_ + drag.y * kRadiansPerPixel, kLowestPitch, kHighestPitch);
  right_ = {std::cos(yaw_), 0, std::sin(yaw_)};
  forward_ = {right_.z * std::cos(pitch_), -std::sin(pitch_), -right_.x * std::cos(pitch_)};
  up_ = cross(right_, forward_);
}

void Camera::shift(std::optional<Vec3> held, Pixel under) {
  if (const std::optional<Vec3> now = on_plane(under); held && now) target = target + *held - *now;
}

void Camera::pan(Pixel from, Pixel to) { shift(on_plane(from), to); }

void Camera::zoom(float factor, Pixel towards) {
  const std::optional<Vec3> held = on_plane(towards);
  distance_ = std::clamp(distance_ * factor, kNearest, kFurthest);
  shift(held, towards);
}

std::optional<Camera::Sighting> Camera::project(Vec3 point) const {
  const Vec3 offset = point - eye();
  const float depth = dot(offset, forward_);
  if (depth <= 0) return std::nullopt;
  const float scale = focal_length() / depth;
  return Sighting{{area.left + area.width / 2 + dot(offset, right_) * scale,
                   area.top + area.height / 2 - dot(offset, up_) * scale},
                  scale};
}

Vec3 Camera::ray(Pixel through) const {
  return forward_ + right_ * ((through.x - area.left - area.width / 2) / focal_length()) -
         up_ * ((through.y - area.top - area.height / 2) / focal_length());
}

std::optional<Vec3> Camera::on_plane(Pixel through) const {
  constexpr float kLeastDip = 0.03F;  // Nearer the horizon, a pixel would be miles.
  const Vec3 way = ray(through);
  if (way.y > -kLeastDip) return std::nullopt;
  Vec3 point = eye() + way * (forward_.y * distance_ / way.y);
  point.y = target.y;
  return point;
}

}  // namespace throng::samples
