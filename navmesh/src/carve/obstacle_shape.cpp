#include "carve/obstacle_shape.hpp"

#include <algorithm>
#include <cmath>

#include "carve/carved_mesh.hpp"
#include "jobs/float_mode.hpp"

namespace throng {
namespace {

constexpr float kMaxYaw = 1000;
/// Metres. Corners nearer than this are one.
constexpr float kLeastEdge = 1e-4F;

bool is_size(float metres) { return metres > 0 && metres <= kMaxCoordinate; }

Status refuse(const char* cause) {
  return Status::error(StatusCode::invalid_argument, "an obstacle's %s", cause);
}

/// Whether every corner is on or inside every edge, and some corner is strictly inside.
bool is_convex(std::span<const Vec2> corners) {
  if (corners.size() < 3) return false;
  Vec2 a = corners.back();
  for (const Vec2 b : corners) {
    if (!in_range({b.x, 0, b.z}) || !(length(b - a) >= kLeastEdge)) return false;
    bool has_depth = false;
    for (const Vec2 corner : corners) {
      const float outside = cross(normalized(b - a), corner - a);
      if (outside > 1e-3F) return false;
      has_depth = has_depth || outside < 0;
    }
    if (!has_depth) return false;
    a = b;
  }
  return true;
}

void set_corners(Obstacle& obstacle, std::span<const Vec3> corners) {
  std::uint32_t& count = obstacle.corner_count;
  float winding = 0;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const Vec2 here = flat(corners[k]);
    const Vec2 next = flat(corners[(k + 1) % corners.size()]);
    winding += cross(here - flat(corners[0]), next - flat(corners[0]));
    if (!(length(next - here) < kLeastEdge)) obstacle.corners[count++] = here;
  }
  if (winding > 0) std::reverse(obstacle.corners.begin(), obstacle.corners.begin() + count);
}

/// Turns by the angle whose cosine and sine are `yaw`.
Vec2 turned(Vec2 v, Vec2 yaw) { return {v.x * yaw.x + v.z * yaw.z, v.z * yaw.x - v.x * yaw.z}; }

Line line_facing(Vec2 normal, const Obstacle& obstacle, double distance) {
  return {normal.x, normal.z,
          double{normal.x} * obstacle.position.x + double{normal.z} * obstacle.position.z + distance};
}

}  // namespace

Status check_placement(Vec3 position, float yaw) {
  if (!in_range(position)) return refuse("position must be finite and within 32 km of the origin");
  return std::abs(yaw) <= kMaxYaw ? Status{} : refuse("yaw must be within 1,000 radians of 0");
}

Status check_obstacle(const ObstacleDef& def) {
  const FloatMode mode;
  THRONG_TRY(check_placement(def.position, def.yaw));
  if (def.height != 0 && !is_size(def.height)) return refuse("height must be from 0 to 32 km");
  switch (def.shape) {
    case ObstacleShape::cylinder:
      return is_size(def.radius) ? Status{} : refuse("radius must be above 0 and at most 32 km");
    case ObstacleShape::box:
      return is_size(def.width) && is_size(def.depth)
                 ? Status{}
                 : refuse("width and depth must be above 0 and at most 32 km");
    case ObstacleShape::prism:
      if (def.corners.size() < 3 || def.corners.size() > kMaxPrismCorners)
        return refuse("outline needs 3 to 12 corners");
      if (const Obstacle made = make_obstacle(def); made.corner_count > 0 && is_valid(made)) return {};
      return refuse(
          "outline must be finite and convex, with some area; make a concave one of several obstacles");
  }
  return refuse("shape is unknown");
}

Obstacle make_obstacle(const ObstacleDef& def) {
  const FloatMode mode;
  Obstacle obstacle{.position = def.position, .yaw = def.yaw, .height = def.height};
  if (def.shape == ObstacleShape::cylinder) {
    obstacle.radius = def.radius;
  } else if (def.shape == ObstacleShape::prism) {
    set_corners(obstacle, def.corners);
  } else {
    const float x = std::max(def.width / 2, kLeastEdge);
    const float z = std::max(def.depth / 2, kLeastEdge);
    const Vec3 corners[] = {{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}};
    set_corners(obstacle, corners);
  }
  return obstacle;
}

bool is_valid(const Obstacle& obstacle) {
  if (!check_placement(obstacle.position, obstacle.yaw) ||
      (obstacle.height != 0 && !is_size(obstacle.height)) || obstacle.corner_count > kMaxPrismCorners) {
    return false;
  }
  const std::span<const Vec2> corners = obstacle.corners;
  if (!std::ranges::all_of(corners.subspan(obstacle.corner_count), [](Vec2 v) { return v == Vec2{}; }))
    return false;
  if (obstacle.corner_count == 0) return is_size(obstacle.radius);
  return obstacle.radius == 0 && is_convex(corners.first(obstacle.corner_count));
}

Rectangle reach_of(const Obstacle& obstacle, float margin) {
  // The corners of a grown outline stand out by these factors at most.
  const float grown = obstacle.corner_count == 0 ? 1.09F * (obstacle.radius + margin) : 1.45F * margin;
  const Vec2 yaw = direction_of(obstacle.yaw);
  Rectangle reach{};
  for (std::uint32_t k = 0; k < obstacle.corner_count; ++k) {
    const Vec2 corner = turned(obstacle.corners[k], yaw);
    if (k == 0) reach = {corner, corner};
    reach = {{std::min(reach.low.x, corner.x), std::min(reach.low.z, corner.z)},
             {std::max(reach.high.x, corner.x), std::max(reach.high.z, corner.z)}};
  }
  const Vec2 spare{grown + 0.05F, grown + 0.05F};
  return {flat(obstacle.position) + reach.low - spare, flat(obstacle.position) + reach.high + spare};
}

float distance_to(const Obstacle& obstacle, Vec2 point) {
  const Vec2 offset = point - flat(obstacle.position);
  if (obstacle.corner_count == 0) return std::max(length(offset) - obstacle.radius, 0.0F);
  const Vec2 local = turned(offset, direction_of(-obstacle.yaw));
  float distance = 0;
  Vec2 from = obstacle.corners[obstacle.corner_count - 1];
  for (const Vec2 to : std::span(obstacle.corners).first(obstacle.corner_count)) {
    const Vec2 along = to - from;
    const float share = std::clamp(dot(local - from, along) / dot(along, along), 0.0F, 1.0F);
    const float to_edge = length(from + along * share - local);
    if (cross(along, local - from) > 0 && (distance == 0 || to_edge < distance)) distance = to_edge;
    from = to;
  }
  return distance;
}

std::vector<Line> outline_of(const Obstacle& obstacle, float margin) {
  std::vector<Line> lines;
  if (obstacle.corner_count == 0) {
    const float radius = obstacle.radius + margin;
    const int sides = radius < 2 ? 8 : radius < 8 ? 16 : 32;
    for (int side = 0; side < sides; ++side) {
      lines.push_back(line_facing(normalized(direction_of(2 * kPi * side / sides)), obstacle, radius));
    }
    return lines;
  }
  const Vec2 yaw = normalized(direction_of(obstacle.yaw));
  const auto corner = [&](std::uint32_t k) { return obstacle.corners[k % obstacle.corner_count]; };
  for (std::uint32_t k = 0; k < obstacle.corner_count; ++k) {
    const Vec2 tip = turned(corner(k + 1), yaw);
    const Vec2 in = turned(normalized(corner(k + 1) - corner(k)), yaw);
    const Vec2 out = turned(normalized(corner(k + 2) - corner(k + 1)), yaw);
    const auto add = [&](Vec2 normal) {
      lines.push_back(line_facing(normal, obstacle, dot(normal, tip) + margin));
    };
    add({-in.z, in.x});
    // A corner sharper than a right angle would grow into a long spike.
    if (dot(in, out) < -0.01F) add(normalized(in - out));
  }
  return lines;
}

}  // namespace throng
