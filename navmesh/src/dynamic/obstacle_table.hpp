#pragma once

#include "base/arena.hpp"
#include "dynamic/dynamic_tiles.hpp"
#include "sight/sight_obstacles.hpp"
#include "throng/navigation.hpp"

namespace throng {

/// Gives out the handles of a world's obstacles, and tells every mesh of each. Its calls only queue tiles.
class ObstacleTable {
 public:
  ObstacleTable(Arena& arena, std::uint32_t capacity, std::span<DynamicTiles> meshes, bool block_sight)
      : tally_(arena.state<Tally>(1)),
        generations_(arena.state<std::uint32_t>(capacity)),
        meshes_(meshes),
        sight_(arena, block_sight ? capacity : 0) {}

  std::uint32_t count() const { return tally_[0].count; }
  ObstacleId id_at(std::uint32_t index) const { return {index, generations_[index]}; }
  const SightObstacles& sight() const { return sight_; }
  Result<ObstacleId> add(const ObstacleDef& def);
  Status move(ObstacleId id, Vec3 position, float yaw);
  Status remove(ObstacleId id);
  /// The nearest obstacle that comes within `margin` of the point, if any.
  Holdup holdup_at(Vec3 point, float margin) const;

  /// The handles only: each CarvedMesh stores its shapes.
  void save(Writer& writer) const;
  Status load(Reader& reader);
  /// Follows that once the meshes have loaded theirs.
  Status count_loaded(Reader& reader);
  Status load_sight(const Container& file);

 private:
  struct Tally {
    std::uint32_t end, count;
  };

  Status check(ObstacleId id) const;
  Status make_room();

  std::span<Tally> tally_;
  std::span<std::uint32_t> generations_;
  std::span<DynamicTiles> meshes_;
  SightObstacles sight_;
};

}  // namespace throng
