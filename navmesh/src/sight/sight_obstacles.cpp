#include "sight/sight_obstacles.hpp"

#include <algorithm>

#include "simd/dispatch.hpp"

namespace throng {
namespace {

constexpr float kMiss = 2;
/// It sorts again after this many changes, and one more for each 16 obstacles.
constexpr std::uint32_t kLeastChanges = 32;

/// The part of a ray that is inside all the half-spaces so far (Cyrus and Beck 1978).
struct Interval {
  float enters = 0, leaves = 1;

  /// Keeps where outside + rate * t <= 0.
  void clip(float outside, float rate) {
    if (rate < 0) enters = std::max(enters, -outside / rate);
    if (rate > 0) leaves = std::min(leaves, -outside / rate);
    if (rate == 0 && outside > 0) enters = kMiss;
  }
};

float entry_into(const Obstacle& shape, Vec2 turn, const LevelRay& ray) {
  const Vec3 start = ray.from - shape.position;
  const Vec3 step = ray.to - ray.from;
  Interval inside;
  inside.clip(-start.y, -step.y);
  inside.clip(start.y - shape.height, step.y);
  const auto unturned = [&](Vec3 v) {
    return Vec2{v.x * turn.x - v.z * turn.z, v.z * turn.x + v.x * turn.z};
  };
  const Vec2 from = unturned(start), along = unturned(step);
  for (std::uint32_t k = 0; k < shape.corner_count; ++k) {
    const Vec2 edge = shape.corners[k + 1 < shape.corner_count ? k + 1 : 0] - shape.corners[k];
    inside.clip(cross(edge, from - shape.corners[k]), cross(edge, along));
  }
  if (shape.corner_count == 0) {
    const float squared = std::max(dot(along, along), 1e-20F);
    const float nearest = -dot(from, along) / squared;
    const Vec2 gap = from + along * nearest;
    const float depth = shape.radius * shape.radius - dot(gap, gap);
    if (depth < 0) return kMiss;
    const float half = std::sqrt(depth / squared);
    inside.clip(nearest - half, -1);
    inside.clip(-nearest - half, 1);
  }
  return inside.enters <= inside.leaves && inside.enters < 1 && inside.leaves > 0 ? inside.enters : kMiss;
}

/// Of a position in whole metres.
std::uint32_t morton_code(Vec3 position) {
  const auto spread = [](float metres) {
    auto bits = static_cast<std::uint32_t>(std::min(metres + kMaxCoordinate, 65535.0F));
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
  };
  return spread(position.x) | spread(position.z) << 1;
}

}  // namespace

SightObstacles::SightObstacles(Arena& arena, std::uint32_t capacity) {
  if (capacity == 0) return;
  for (std::uint32_t count = capacity; level_count_ == 0 || count > 1; ++level_count_) {
    count = round_up(count, kBranches) / kBranches;
    level_start_[level_count_ + 1] = level_start_[level_count_] + count;
  }
  tally_ = arena.state<Tally>(1);
  solids_ = arena.state<Solid>(capacity);
  slot_at_ = arena.state<std::uint32_t>(capacity);
  boxes_ = arena.state<Boxes>(level_start_[level_count_]);
  keys_ = arena.scratch<std::uint64_t>(capacity);
  clear();
}

void SightObstacles::clear() {
  std::ranges::fill(tally_, Tally{});
  std::ranges::fill(solids_, Solid{});
  for (Boxes& node : boxes_) {
    for (std::uint32_t branch = 0; branch < kBranches; ++branch) node.set(branch, kNoBounds);
  }
}

void SightObstacles::add(std::uint32_t slot, const Obstacle& obstacle, bool see_through) {
  set(slot, obstacle, see_through ? State::see_through : State::opaque);
}
void SightObstacles::move(std::uint32_t slot, const Obstacle& obstacle) {
  add(slot, obstacle, !solids_.empty() && solids_[slot].state == State::see_through);
}
void SightObstacles::remove(std::uint32_t slot) { set(slot, {}, State::absent); }

void SightObstacles::set(std::uint32_t slot, const Obstacle& obstacle, State state) {
  if (solids_.empty()) return;
  Tally& tally = tally_[0];
  for (; tally.end <= slot; ++tally.end) solids_[tally.end].place = slot_at_[tally.end] = tally.end;
  Solid& solid = solids_[slot];
  tally.opaque += (state == State::opaque ? 1 : 0) - (solid.state == State::opaque ? 1 : 0);
  solid = {obstacle, direction_of(obstacle.yaw), state, solid.place};
  refit(solid);
  if (++tally.changes >= kLeastChanges + tally.end / 16) sort();
}

void SightObstacles::refit(const Solid& solid) {
  Bounds box = kNoBounds;
  if (solid.state == State::opaque) {
    const auto [low, high] = reach_of(solid.shape, 0);
    const float base = solid.shape.position.y;
    box = padded({{low.x, base, low.z}, {high.x, base + solid.shape.height, high.z}});
  }
  for (std::uint32_t level = 0, place = solid.place; level < level_count_; ++level, place /= kBranches) {
    Boxes& node = boxes_[level_start_[level] + place / kBranches];
    node.set(place % kBranches, box);
    for (std::uint32_t branch = 0; branch < kBranches; ++branch) box = merged(box, node[branch]);
  }
}

void SightObstacles::sort() {
  const std::span<std::uint64_t> keys = keys_.first(tally_[0].end);
  for (std::uint32_t slot = 0; slot < keys.size(); ++slot) {
    const Solid& solid = solids_[slot];
    keys[slot] =
        std::uint64_t{solid.state == State::opaque ? morton_code(solid.shape.position) : ~0U} << 32 | slot;
  }
  std::ranges::sort(keys);
  for (std::uint32_t place = 0; place < keys.size(); ++place) {
    slot_at_[place] = static_cast<std::uint32_t>(keys[place]);
    solids_[slot_at_[place]].place = place;
    refit(solids_[slot_at_[place]]);
  }
  tally_[0].changes = 0;
}

std::uint32_t SightObstacles::top_level() const {
  std::uint32_t level = 0;
  for (std::uint32_t held = kBranches; held < tally_[0].end; held *= kBranches) ++level;
  return level;
}

bool SightObstacles::blocks(std::uint32_t place, const LevelRay& ray) const {
  const Solid& solid = solids_[slot_at_[place]];
  return entry_into(solid.shape, solid.turn, ray) != kMiss;
}

SightObstacles::Hit SightObstacles::first_hit(const LevelRay& ray) const {
  Hit first = {0, kMiss};
  for (std::uint32_t slot = 0; any() && slot < tally_[0].end; ++slot) {
    if (solids_[slot].state != State::opaque) continue;
    const float share = entry_into(solids_[slot].shape, solids_[slot].turn, ray);
    if (share < first.share) first = {slot, share};
  }
  return first;
}

void SightObstacles::save(Writer& writer) const {
  if (solids_.empty()) return;
  const auto count = std::ranges::count(solids_.first(tally_[0].end), State::see_through, &Solid::state);
  if (count == 0) return;
  writer.section("THRU");
  writer.put(static_cast<std::uint32_t>(count));
  for (std::uint32_t slot = 0; slot < tally_[0].end; ++slot) {
    if (solids_[slot].state == State::see_through) writer.put(slot);
  }
}

Status SightObstacles::load(const Container& file) {
  clear();
  if (solids_.empty() || !file.has("THRU")) return {};
  Reader reader = file.section("THRU");
  for (std::uint32_t left = reader.get_count(sizeof(std::uint32_t)); left > 0; --left) {
    const auto slot = reader.get<std::uint32_t>();
    if (reader.require(slot < solids_.size(), "a see-through obstacle does not exist")) add(slot, {}, true);
  }
  return reader.status();
}

}  // namespace throng
