// Finds floors and ceilings on the level's own triangles.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/math.hpp"
#include "report/bvh.hpp"

namespace throng::reporting {

/// A rectangle in the ground plane. It is a voxel column that can lie anywhere and at any angle.
struct Footprint {
  Vec2 centre;
  Vec2 axis;  ///< A unit vector.
  float length, width;
};

/// The top of something solid within a footprint.
struct Foothold {
  Vec3 position;
  float ceiling;   ///< The height of the next thing above.
  float gradient;  ///< Rise over run of the face on top.
};

/// The gradient of a wall.
inline constexpr float kUpright = 100;

class LevelProbe {
 public:
  /// The part of one triangle within a footprint.
  struct Span {
    float bottom, top;
    std::uint32_t face;
  };

  /// The geometry has been checked, and must outlive the probe.
  LevelProbe(const Geometry& geometry, const BakeDef& def);

  /// The foothold nearest in height to `from`, at most `step` higher or lower, that leaves an opening of
  /// `headroom` on the way from there. Ceilings higher than the agent may be missed. `spans` is work space.
  std::optional<Foothold> foothold(const Footprint& footprint, const Foothold& from, float step,
                                   float headroom, std::vector<Span>& spans) const;

  /// Square metres of floor that face down, and are neither a ceiling nor the underside of a solid.
  /// Faces above `highest` are left out.
  double lone_downward_area(float highest) const;

 private:
  struct Face {
    std::array<Vec3, 3> corners;
    float gradient;
    bool faces_down, unwalkable;
  };

  std::optional<Span> clip(std::uint32_t face, const Footprint& footprint) const;
  std::optional<float> top_gradient(std::span<const Span> solid, float top) const;
  bool is_in_unwalkable_volume(Vec3 point) const;
  bool is_underside_or_ceiling(Vec3 point) const;

  std::vector<Face> faces_;
  const std::vector<AreaVolume>& volumes_;
  Bvh face_tree_, volume_tree_;
  float height_, floor_gradient_;
};

}  // namespace throng::reporting
