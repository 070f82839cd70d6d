#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "throng/geometry.hpp"
#include "throng/status.hpp"

namespace throng {

struct Bounds {
  Vec3 low, high;
};

/// A convex piece of walkable ground.
struct NavPolygon {
  std::span<const Vec3> corners;  ///< 3 to 6, counter-clockwise from above.
  std::uint8_t area = 0;          ///< 0 to 63.
};

/// An off-mesh connection that came with a Detour mesh.
struct MeshLink {
  Vec3 start, end;
  float radius = 0;  ///< Metres from each end within which Detour looks for ground.
  bool two_way = false;
  std::uint8_t area = 0;  ///< 0 to 63.
  std::uint32_t user_id = 0;
  std::uint16_t flags = 1;
};

/// The ground that agents of one radius can stand on. It never changes, copies share their data, and
/// any number of worlds and threads may use it at once.
class NavMesh {
 public:
  /// If nothing is walkable, the error names the likely cause and the setting that mends it.
  static Result<NavMesh> bake(const Geometry& geometry, const BakeDef& def = {});

  /// A level whose tiles are all unloaded, for worlds that get their ground as chunks (see nav_chunk.hpp).
  /// Its grid covers `extent`, and has a corner at the origin.
  static Result<NavMesh> unloaded(const Bounds& extent, const BakeDef& def = {});
  /// This level with all its tiles unloaded. It keeps a coarse graph of them, by which agents head for far
  /// goals.
  Result<NavMesh> without_tiles() const;

  /// Reads a .navmesh file or a RecastDemo tile set (MSET), told apart by content and checked in full.
  /// The scheduler speeds up the planner's preprocessing.
  static Result<NavMesh> load(const char* path, Scheduler* scheduler = nullptr);
  static Result<NavMesh> from_bytes(std::span<const std::byte> bytes, Scheduler* scheduler = nullptr);

  /// Writes a .navmesh file. A failed write leaves the old one.
  Status save(const char* path) const;
  std::vector<std::byte> to_bytes() const;

  Bounds bounds() const;         ///< Of the polygons' corners, loaded or not.
  float agent_radius() const;    ///< Metres.
  float agent_height() const;    ///< Metres.
  float cell() const;            ///< Metres: the voxel size of the bake.
  float tile_size() const;       ///< Metres.
  Bounds grid() const;           ///< The outline of all tiles, at height 0. Ground can appear only within it.
  float walkable_area() const;   ///< Square metres, seen from above.
  bool has_level_sight() const;  ///< BakeDef::level_sight.
  std::uint32_t polygon_count() const;
  /// `index` is below polygon_count(). The corners live as long as the mesh.
  NavPolygon polygon(std::uint32_t index) const;
  /// Those that it had in Detour. A bake gives 1.
  std::uint16_t polygon_flags(std::uint32_t index) const;
  /// Empty unless the mesh came from Detour.
  std::span<const MeshLink> links() const;
  /// Equal for meshes with equal content, whatever their flags.
  std::uint64_t hash() const;

 private:
  friend struct NavMeshAccess;
  struct Data;
  explicit NavMesh(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

}  // namespace throng
