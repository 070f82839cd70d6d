#include "crowd/occupancy.hpp"

#include <algorithm>
#include <cmath>

namespace throng {
namespace {

constexpr std::uint32_t kAgentsPerBucket = 4, kLeastSide = 25;
constexpr float kRefitBeyond = 1.25F;

}  // namespace

Occupancy::Occupancy(Core& core) : agents_(core.agents), scale_(core.arena.state<Scale>(1)) {
  const auto root =
      static_cast<std::uint32_t>(std::sqrt(static_cast<double>(agents_.capacity) / kAgentsPerBucket));
  const std::uint32_t side = (std::max(root, kLeastSide) - 1) | 1;
  table_ = core.arena.scratch<std::int32_t>(std::size_t{side} * side * OccupancyGrid::kBucketSize);
  grid_ = {.table = table_.data(),
           .side = side,
           .entries = core.arena.slot_state<std::int32_t>(agents_.capacity),
           .indices = core.arena.slot_state<std::uint32_t>(agents_.capacity)};
}

void Occupancy::fit(float mean_radius, float mean_height) {
  const auto is_near = [](float a, float b) { return a < b * kRefitBeyond && b < a * kRefitBeyond; };
  // With no walkers there is no mean, and any size will do.
  const Scale wanted = mean_radius > 0 ? Scale{mean_radius, mean_height} : Scale{1, 1};
  Scale& scale = scale_[0];
  if (!is_near(scale.radius, wanted.radius) || !is_near(scale.height, wanted.height)) {
    clear();
    scale = wanted;
  }
  grid_.per_unit = OccupancyGrid::kUnitsPerRadius / scale.radius;
  grid_.per_y_unit = OccupancyGrid::kUnitsPerHeight / scale.height;
  if (!is_stale_) return;
  is_stale_ = false;
  std::ranges::fill(table_, 0);
  for (Slot slot = 0; slot < agents_.slot_count(); ++slot) {
    if (grid_.entries[slot] != 0) table_[grid_.indices[slot]] = grid_.entries[slot];
  }
}

void Occupancy::give_up(Slot slot) {
  if (grid_.entries[slot] != 0 && !is_stale_) table_[grid_.indices[slot]] = 0;
  grid_.entries[slot] = 0;
}

void Occupancy::save(Writer& writer) const {
  writer.put(scale_[0].radius, scale_[0].height, grid_.side);
  for (Slot slot = 0; slot < agents_.slot_count(); ++slot)
    writer.put(grid_.entries[slot], grid_.entries[slot] != 0 ? grid_.indices[slot] : 0);
}

void Occupancy::clear() {
  scale_[0] = {};
  std::ranges::fill(grid_.entries, 0);
  is_stale_ = true;
}

Status Occupancy::load(Reader& reader) {
  Scale& scale = scale_[0];
  reader.get_each(scale.radius, scale.height);
  reader.require(scale.radius >= 0 && scale.radius <= 1000 && scale.height >= 0 && scale.height <= 2000,
                 "the distant agents' size is out of range");
  // A world with another capacity has other buckets, so there they take their places again.
  const bool fits = reader.get<std::uint32_t>() == grid_.side;
  std::ranges::fill(table_, 0);
  for (Slot slot = 0; slot < agents_.slot_count(); ++slot) {
    const auto entry = reader.get<std::int32_t>();
    const auto index = reader.get<std::uint32_t>();
    if (!fits || entry == 0) continue;
    if (!reader.require(index < table_.size() && table_[index] == 0, "a distant agent's place is invalid"))
      break;
    grid_.entries[slot] = table_[index] = entry;
    grid_.indices[slot] = index;
  }
  return reader.status();
}

}  // namespace throng
