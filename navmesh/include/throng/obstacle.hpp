#pragma once

#include <cstdint>
#include <span>

#include "throng/vec3.hpp"

namespace throng {

enum class ObstacleShape : std::uint8_t { cylinder, box, prism };

inline constexpr std::uint32_t kMaxPrismCorners = 12;

/// An upright solid that is cut out of the navmesh, grown by the mesh's agent radius. It blocks the
/// ground that it stands on or hangs over by less than an agent's height.
struct ObstacleDef {
  ObstacleShape shape = ObstacleShape::cylinder;
  Vec3 position;        ///< The middle of its base.
  float yaw = 0;        ///< Radians about Y, right-handed: a quarter turn takes +Z to +X. Within +-1,000.
  float height = 2;     ///< Metres above the base; 0 to kMaxCoordinate.
  float radius = 0.5F;  ///< Of a cylinder, in metres; above 0.
  float width = 1;      ///< Of a box, in metres along its own X; above 0.
  float depth = 1;      ///< Of a box, in metres along its own Z; above 0.
  /// Of a prism: 3 to kMaxPrismCorners corners of a convex outline, in either order, relative to
  /// `position`. Y is ignored. They are copied.
  std::span<const Vec3> corners;
  bool see_through = false;  ///< For a mesh with BakeDef::level_sight.
};

}  // namespace throng
