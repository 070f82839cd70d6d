// A level's triangles, and how to bake them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "throng/host.hpp"
#include "throng/vec3.hpp"

namespace throng {

/// Areas tell kinds of ground apart, for costs and filters. 0 is plain ground, and a bake takes areas
/// up to this one. Where two surfaces meet within a step's height, the higher area wins.
inline constexpr std::uint8_t kMaxBakedArea = 61;
/// Solid, but never stood on.
inline constexpr std::uint8_t kUnwalkable = 255;

/// Gives an area to the ground inside an upright prism. A later volume overrides an earlier one.
/// Volumes are in metres with Y up, whatever BakeDef::up and BakeDef::scale say.
struct AreaVolume {
  std::vector<Vec3> outline;       ///< At least 3 corners, in either order; it may be concave. Y is ignored.
  float bottom = -kMaxCoordinate;  ///< Metres.
  float top = kMaxCoordinate;      ///< Metres; at least `bottom`.
  /// Up to kMaxBakedArea, or kUnwalkable, which agents keep their radius from.
  std::uint8_t area = 0;
};

inline constexpr std::size_t kMaxTriangles = 20'000'000;

struct Geometry {
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> indices;  ///< Three for each triangle, from 0.
  std::vector<std::uint8_t> areas;     ///< Empty, or for each triangle an area or kUnwalkable.
  std::vector<AreaVolume> volumes;
  /// Empty, or for each triangle 1 if it can be floor from either side, whatever BakeDef::winding says.
  std::vector<std::uint8_t> two_sided;
  /// Empty, or for each triangle 1 if it does not block sight, as glass or a fence.
  std::vector<std::uint8_t> see_through;
  /// Three corners for each triangle that blocks sight but not walking, as a curtain or foliage.
  std::vector<Vec3> occluders;

  bool is_two_sided(std::size_t triangle) const {
    return triangle < two_sided.size() && two_sided[triangle] != 0;
  }
};

/// With `z`, a vertex (x, y, z) becomes (x, z, -y): a turn, not a mirror.
enum class UpAxis : std::uint8_t { y, z };

/// The order of a floor's corners, seen from above.
enum class Winding : std::uint8_t { counter_clockwise, clockwise, either };

struct BakeDef {
  float radius = 0.3F;  ///< Metres that the mesh keeps from walls and drops; 0 to 100.
  float height = 1.8F;  ///< Metres of headroom needed; 0.01 to 100.
  float climb = 0.4F;   ///< Metres: the highest step; 0 to 100.
  float slope = 45;     ///< Degrees: the steepest floor; 0 to 85.
  /// Metres: the side of a voxel, 0.005 to 10. Half the size finds tighter gaps and takes four times as
  /// long. 0 is 0.1 m, or half the radius if that is less.
  float cell = 0;
  /// Metres, rounded to 16 to 1,024 cells; 0 is about 50 m. Larger tiles cut fewer polygons, and smaller
  /// ones are rebuilt sooner round an obstacle.
  float tile_size = 0;

  UpAxis up = UpAxis::y;
  float scale = 1;  ///< Metres for each unit of the vertices: 0.01 for centimetres. Above 0.
  Winding winding = Winding::counter_clockwise;

  Scheduler* scheduler = nullptr;  ///< Bakes tiles in parallel. The result does not depend on it.
  /// Told the tiles done so far, always on the thread that bakes. The last call has done == total.
  std::function<void(std::uint32_t done, std::uint32_t total)> progress;

  /// Keeps the triangles with the mesh, so that they block sight instead of its edges. See docs/sight.md.
  bool level_sight = false;
};

}  // namespace throng
