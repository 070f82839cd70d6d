// What a bake connected, and why it kept the rest apart. See docs/bake-report.md.
#pragma once

#include <cstdint>
#include <vector>

#include "throng/navmesh.hpp"

namespace throng {

/// Polygons that are connected over the ground. Links do not count.
struct MeshPart {
  float area = 0;  ///< Square metres, seen from above.
  Vec3 point;      ///< On its largest polygon.
};

enum class GapCause : std::uint8_t {
  too_narrow,      ///< Measured as a width in metres. Lower BakeDef::radius.
  too_steep,       ///< Measured as an angle in degrees. Raise BakeDef::slope.
  step_too_high,   ///< Measured as a rise in metres. Raise BakeDef::climb.
  ceiling_too_low  ///< Measured as the headroom in metres. Lower BakeDef::height.
};

const char* name_of(GapCause cause);
/// The field of BakeDef to change: "radius", "slope", "climb" or "height".
const char* setting_of(GapCause cause);

/// A place where one setting keeps two parts from meeting.
struct MeshGap {
  Vec3 position;                                    ///< On the level's floor, in metres with Y up.
  std::uint32_t larger_part = 0, smaller_part = 0;  ///< Indices into BakeReport::parts.
  GapCause cause = GapCause::too_narrow;
  float measured = 0;    ///< On the level's triangles.
  float suggestion = 0;  ///< A value for the setting, with room to spare for the voxels.
};

struct BakeReport {
  std::vector<MeshPart> parts;               ///< The largest first.
  std::vector<std::uint32_t> polygon_parts;  ///< The part of each NavMesh::polygon.
  /// By smaller part, larger part and cause. Two parts have at most one for each cause.
  std::vector<MeshGap> gaps;
  /// More floor faces downwards than was baked, so BakeDef::winding is probably wrong.
  bool floor_faces_down = false;
};

/// Explains a mesh that was baked from `geometry` with `def`, on def.scheduler. The radius, height and climb
/// are the mesh's own. With no triangles, as for a mesh from a file, it gives only the parts.
Result<BakeReport> explain_bake(const NavMesh& mesh, const Geometry& geometry = {}, const BakeDef& def = {});

}  // namespace throng
