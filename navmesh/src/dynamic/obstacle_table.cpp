#include "dynamic/obstacle_table.hpp"

#include "base/heap_guard.hpp"
#include "dynamic/errors.hpp"

namespace throng {

Status ObstacleTable::make_room() {
  return guard_heap([&] {
    for (DynamicTiles& mesh : meshes_) mesh.carved.make_room();
    return Status();
  });
}

Result<ObstacleId> ObstacleTable::add(const ObstacleDef& def) {
  THRONG_TRY(check_obstacle(def));
  Tally& tally = tally_[0];
  if (tally.count == generations_.size()) return full("obstacles", generations_.size());
  THRONG_TRY(make_room());
  std::uint32_t index = tally.count == tally.end ? tally.end : 0;
  while (index < tally.end && meshes_[0].carved.has_obstacle(index)) ++index;
  for (DynamicTiles& mesh : meshes_) mesh.carved.set_obstacle(index, def);
  sight_.add(index, meshes_[0].carved.obstacle(index), def.see_through);
  ++tally.count;
  tally.end = std::max(tally.end, index + 1);
  std::uint32_t& generation = generations_[index];
  generation = std::max(generation + 1, 1U);
  return ObstacleId{index, generation};
}

Status ObstacleTable::check(ObstacleId id) const {
  const bool live = id.index < tally_[0].end && generations_[id.index] == id.generation &&
                    meshes_[0].carved.has_obstacle(id.index);
  return live ? Status() : stale("obstacle", id.index);
}

Status ObstacleTable::move(ObstacleId id, Vec3 position, float yaw) {
  THRONG_TRY(check(id));
  THRONG_TRY(make_room());
  for (DynamicTiles& mesh : meshes_) THRONG_TRY(mesh.carved.move_obstacle(id.index, position, yaw));
  sight_.move(id.index, meshes_[0].carved.obstacle(id.index));
  return {};
}

Status ObstacleTable::remove(ObstacleId id) {
  THRONG_TRY(check(id));
  THRONG_TRY(make_room());
  for (DynamicTiles& mesh : meshes_) mesh.carved.remove_obstacle(id.index);
  sight_.remove(id.index);
  --tally_[0].count;
  return {};
}

Holdup ObstacleTable::holdup_at(Vec3 point, float margin) const {
  const CarvedMesh& carved = meshes_[0].carved;
  Holdup nearest;
  // The corners of a grown outline stand out further than its sides.
  float least = 1.5F * margin;
  for (std::uint32_t index = 0; index < tally_[0].end; ++index) {
    if (!carved.has_obstacle(index)) continue;
    const Obstacle& obstacle = carved.obstacle(index);
    const float rise = point.y - obstacle.position.y;
    const float distance = distance_to(obstacle, flat(point));
    if (distance > least || rise > obstacle.height || -rise > carved.mesh().agent_height) continue;
    least = distance;
    nearest = {HoldupKind::obstacle, obstacle.position, {}, {index, generations_[index]}};
  }
  return nearest;
}

void ObstacleTable::save(Writer& writer) const {
  writer.put(tally_[0].end);
  writer.put_all(generations_.first(tally_[0].end));
}

Status ObstacleTable::load(Reader& reader) {
  const std::uint32_t end = reader.get_count(sizeof(std::uint32_t));
  if (end > generations_.size()) return needs_more("obstacles", end);
  tally_[0] = {end, 0};
  std::ranges::fill(generations_, 0);
  reader.get_all(generations_.first(end));
  return reader.status();
}

Status ObstacleTable::count_loaded(Reader& reader) {
  for (std::uint32_t index = 0; index < generations_.size(); ++index) {
    const bool used = meshes_[0].carved.has_obstacle(index);
    tally_[0].count += used ? 1 : 0;
    reader.require(!used || generations_[index] != 0, "an obstacle has no handle");
    for (const DynamicTiles& mesh : meshes_) {
      reader.require(mesh.carved.has_obstacle(index) == used, "the meshes have different obstacles");
    }
  }
  return reader.status();
}

Status ObstacleTable::load_sight(const Container& file) {
  THRONG_TRY(sight_.load(file));
  const CarvedMesh& carved = meshes_[0].carved;
  for (std::uint32_t index = 0; index < tally_[0].end; ++index) {
    if (carved.has_obstacle(index)) sight_.move(index, carved.obstacle(index));
  }
  return {};
}

}  // namespace throng
