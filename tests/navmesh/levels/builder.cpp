#include "tests/navmesh/levels/builder.hpp"

#include <algorithm>

namespace throng::test {

Vec3 LevelBuilder::to_level(Vec3 point) const {
  const Vec2 axis = direction_of(radians_);
  return origin_ + Vec3{point.x * axis.x - point.z * axis.z, point.y, point.x * axis.z + point.z * axis.x};
}

LevelBuilder LevelBuilder::at(Vec3 origin, float radians) const {
  LevelBuilder moved = *this;
  moved.origin_ = to_level(origin);
  moved.radians_ += radians;
  return moved;
}

LevelBuilder LevelBuilder::named(const std::string& name) const {
  LevelBuilder renamed = *this;
  renamed.prefix_ += name + ": ";
  return renamed;
}

void LevelBuilder::face(const std::vector<Vec3>& corners) const {
  Geometry& geometry = level_->geometry;
  const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
  for (const Vec3 corner : corners) geometry.vertices.push_back(to_level(corner));
  for (std::uint32_t corner = 2; corner < corners.size(); ++corner) {
    geometry.indices.insert(geometry.indices.end(), {first, first + corner - 1, first + corner});
  }
}

void LevelBuilder::hull(const std::vector<Vec3>& bottom, const std::vector<Vec3>& top) const {
  face(top);
  face({bottom.rbegin(), bottom.rend()});
  for (std::size_t corner = 0; corner < top.size(); ++corner) {
    const std::size_t next = (corner + 1) % top.size();
    face({bottom[corner], bottom[next], top[next], top[corner]});
  }
}

void LevelBuilder::solid(std::vector<Vec3> bottom, std::vector<Vec3> top) const {
  if (cross(flat(top[1] - top[0]), flat(top[2] - top[0])) > 0) {
    std::ranges::reverse(bottom);
    std::ranges::reverse(top);
  }
  const std::size_t first = level_->geometry.indices.size() / 3;
  hull(bottom, top);
  level_->solids.push_back({first, level_->geometry.indices.size() / 3 - first});
}

void LevelBuilder::box(Vec3 low, Vec3 high) const {
  solid(rectangle(flat(low), flat(high), low.y), rectangle(flat(low), flat(high), high.y));
}

void LevelBuilder::room(Vec3 low, Vec3 high) const {
  hull(rectangle(flat(low), flat(high), high.y), rectangle(flat(low), flat(high), low.y));
}

void LevelBuilder::pillar(Vec3 foot, float radius, float height) const {
  constexpr int kSides = 8;
  std::vector<Vec3> outline;
  for (int side = 0; side < kSides; ++side) {
    const Vec2 spoke = direction_of(2 * kPi * static_cast<float>(side) / kSides) * radius;
    outline.push_back(foot + Vec3{spoke.x, 0, spoke.z});
  }
  solid(outline, raised(outline, height));
}

void LevelBuilder::wall_with_door(Vec3 high, Doorway door) const {
  const float jamb = uniform(0.3F, high.z - door.width - 0.3F);
  box({}, {high.x, high.y, jamb});
  box({0, 0, jamb + door.width}, high);
  box({0, door.height, jamb}, {high.x, high.y, jamb + door.width});
}

void LevelBuilder::enclosure(Vec3 low, Vec3 high, Doorway door) const {
  const float thickness = uniform(0.1F, 0.35F);
  const Vec3 outer_low = low - Vec3{thickness, 0, thickness};
  const Vec3 outer_high = high + Vec3{thickness, 0, thickness};
  at({outer_low.x, low.y, low.z}).wall_with_door({thickness, high.y - low.y, high.z - low.z}, door);
  box({high.x, low.y, low.z}, {outer_high.x, high.y, high.z});
  box(outer_low, {outer_high.x, high.y, low.z});
  box({outer_low.x, low.y, high.z}, outer_high);
}

Doorway LevelBuilder::passable_door() const {
  const float narrowest = 2 * BakeDef{}.radius + 0.2F;
  return {one_in(3) ? narrowest : uniform(narrowest, 1.4F), uniform(2, 2.3F)};
}

void LevelBuilder::connected(const std::string& name, Vec3 point) const {
  level_->landmarks.push_back({prefix_ + name, to_level(point), 0});
}

void LevelBuilder::apart(const std::string& name, Vec3 point) const {
  connected(name, point);
  level_->landmarks.back().part = static_cast<std::uint32_t>(level_->landmarks.size());
}

}  // namespace throng::test
