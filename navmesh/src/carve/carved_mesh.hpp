// One world's view of a baked mesh, with its obstacles cut out.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "base/stream.hpp"
#include "carve/obstacle_shape.hpp"
#include "jobs/jobs.hpp"
#include "mesh/mesh.hpp"
#include "throng/obstacle.hpp"

namespace throng {

/// Tile indices in rising order. The spans last until the next call that changes the mesh.
struct TileChanges {
  std::span<const std::uint32_t> rebuilt;   ///< Their polygons changed, so their PolyIds mean others now.
  std::span<const std::uint32_t> relinked;  ///< The same polygons, with new portals and walls.
  /// Pieces of ground left out because a tile would have had over 4,096 polygons: use smaller tiles.
  std::uint32_t pieces_lost = 0;

  bool empty() const { return rebuilt.empty(); }
};

Status check_obstacle(const ObstacleDef& def);

/// Obstacles are clipped out of the baked polygons, so a carved polygon lies inside a baked one and
/// keeps its area, and carving only ever takes ground away. A tile depends on nothing but the baked tile
/// and the obstacles that it was last built with; with none, it is the baked tile again.
///
/// Making one allocates nothing. It allocates from the first obstacle on, outside the arena. A call that
/// returns TileChanges may raise a failure of the heap half way, and undo() then mends that.
class CarvedMesh {
 public:
  /// `baked` must outlive it. Obstacle slots are the caller's to give out, below `max_obstacles`.
  CarvedMesh(const Mesh& baked, std::uint32_t max_obstacles);
  CarvedMesh(CarvedMesh&&) noexcept;
  ~CarvedMesh();

  /// The reference may differ after any call that returns TileChanges.
  const Mesh& mesh() const { return *current_; }
  const Mesh& baked() const { return *baked_; }
  /// Whether the tile has the baked polygons. Its portals may still differ, beside a carved one.
  bool has_baked_polygons(std::uint32_t tile) const;
  /// The place in its tile of the baked polygon that this one lies in.
  std::uint32_t parent_of(PolyId poly) const;
  /// How many tiles do not have the baked polygons.
  std::uint32_t carved_count() const;

  /// Allocates all that the next call to set, move or remove an obstacle can need.
  void make_room();
  /// Fills or replaces a slot with what check_obstacle() accepts. These only queue tiles for rebuild().
  void set_obstacle(std::uint32_t slot, const ObstacleDef& def);
  /// Fails for a position or yaw out of range. The slot is in use.
  Status move_obstacle(std::uint32_t slot, Vec3 position, float yaw);
  void remove_obstacle(std::uint32_t slot);
  bool has_obstacle(std::uint32_t slot) const;
  /// The slot is in use.
  const Obstacle& obstacle(std::uint32_t slot) const;

  /// Tiles that wait for rebuild().
  std::uint32_t pending() const;
  /// Rebuilds up to `max_tiles` of them, longest waiting first. With none pending it does nothing.
  TileChanges rebuild(Jobs& jobs, std::uint32_t max_tiles);
  /// Cuts the obstacles out of baked tiles that have been replaced. make_room() must come before that change,
  /// as it must where load() or restore_rollback() is told of one.
  TileChanges follow(const TileChanges& baked, Jobs& jobs);

  /// Values only: the caller opens the section. A hashing writer allocates nothing.
  void save(Writer& writer) const;
  /// Checks every value and rebuilds the tiles that differ. On failure nothing has changed.
  /// If the save was made on another mesh, only its obstacles are taken, and all are cut out at once.
  Result<TileChanges> load(Reader& reader, Jobs& jobs, bool other_mesh = false,
                           const TileChanges& baked = {});

  std::size_t rollback_size() const;
  /// Both use the first rollback_size() bytes, and restore_rollback() takes them off the front of `image`.
  /// Restoring what it holds already allocates nothing.
  void take_rollback(std::span<std::byte> image) const;
  TileChanges restore_rollback(std::span<const std::byte>& image, Jobs& jobs, const TileChanges& baked = {});

  /// Takes back the last call that returns TileChanges, finished or not. It allocates nothing.
  void undo();
  /// Frees what undo() would need.
  void keep();

  /// Without the tiles of mesh().
  std::size_t bytes() const;

 private:
  class State;

  State& state();
  TileChanges adopt(const TileChanges& changes);

  const Mesh* baked_;
  const Mesh* current_;
  std::uint32_t max_obstacles_;
  std::unique_ptr<State> state_;
};

}  // namespace throng
