// Ground that comes and goes while a world runs.
#pragma once

#include "throng/navmesh.hpp"

namespace throng {

/// A rectangle of one level's tiles, for one size of agent, ready for Navigation::add_chunk. Like a NavMesh
/// it never changes, copies share their data, and any thread may make or use one while worlds step.
///
/// A `level` is the NavMesh that the worlds were made with, with or without its tiles. A `region` stands for
/// all the tiles that it overlaps, seen from above.
class NavChunk {
 public:
  /// Bakes the region's tiles. `geometry` needs every object that comes within 5 m of them, or five radii if
  /// that is more. The agent's size, the cell and the tile size are the level's, whatever `def` says.
  static Result<NavChunk> bake(const NavMesh& level, const Bounds& region, const Geometry& geometry,
                               const BakeDef& def = {});
  /// Copies the tiles from a level that has them, with what the planner has worked out for them.
  static Result<NavChunk> cut(const NavMesh& level, const Bounds& region);

  /// Reads a .navchunk file, and checks it in full.
  static Result<NavChunk> load(const char* path);
  static Result<NavChunk> from_bytes(std::span<const std::byte> bytes);
  /// A failed write leaves the old file.
  Status save(const char* path) const;
  std::vector<std::byte> to_bytes() const;

  Bounds region() const;  ///< Its tiles' outline, at height 0.
  std::uint32_t polygon_count() const;
  /// Equal for chunks with equal content. Save files name chunks by it.
  std::uint64_t hash() const;

 private:
  friend struct NavChunkAccess;
  struct Data;
  explicit NavChunk(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

/// A chunk that a save file needs.
struct ChunkName {
  std::uint64_t hash = 0;
  std::uint32_t mesh = 0;  ///< Its index in Navigation::meshes.
  Bounds region;
};

}  // namespace throng
