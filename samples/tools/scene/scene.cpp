#include "scene/scene.hpp"

#include <algorithm>
#include <cmath>

#include "scene/bounds.hpp"
#include "scene/level.hpp"

namespace throng::samples {
namespace {

Vec3 turned(Vec3 point, float radians) {
  const float cosine = std::cos(radians), sine = std::sin(radians);
  return {point.x * cosine + point.z * sine, point.y, point.z * cosine - point.x * sine};
}

void move(std::span<Vec3> points, const Transform& transform) {
  for (Vec3& point : points) {
    if (transform.mirror) point.z = -point.z;
    point = turned(point * transform.scale, transform.turn) + transform.shift;
  }
}

void move(Group& group, const Transform& transform) {
  move(group.at, transform);
  move(group.goals, transform);
  if (group.facing) move({&*group.facing, 1}, {.turn = transform.turn, .mirror = transform.mirror});
  if (!group.region) return;
  const auto [low, high] = *group.region;
  Vec3 corners[] = {low, high, {low.x, low.y, high.z}, {high.x, low.y, low.z}};
  move(corners, transform);
  group.region = bounds_of(corners);
}

void resize(Body& body, float scale) {
  for (float* value :
       {&body.radius, &body.height, &body.speed, &body.acceleration, &body.stopping_distance}) {
    *value *= scale;
  }
}

}  // namespace

std::uint32_t Scene::agent_count() const {
  std::uint32_t count = 0;
  for (const Group& group : groups) count += group.size();
  return count;
}

std::uint64_t Scene::tick_count() const {
  return static_cast<std::uint64_t>(std::ceil(seconds * rate - 1e-6));
}

std::vector<Limit> Scene::limits() const {
  std::vector<Limit> limits = expect;
  for (const Limit always : {Limit{Metric::off_floor, 0}, Limit{Metric::top_speed, 1.25}}) {
    if (std::ranges::count(expect, always.metric, &Limit::metric) == 0) limits.insert(limits.begin(), always);
  }
  return limits;
}

std::optional<double> Scene::event_after_end() const {
  const double last = rules ? rules()->last_event_time() : 0;
  if (last == 0 || std::round(last * rate) < static_cast<double>(tick_count())) return std::nullopt;
  return last;
}

std::vector<std::string> Scene::files() const {
  std::vector<std::string> paths = {path, level};
  for (const Profile& profile : profiles) paths.push_back(profile.behavior);
  return paths;
}

Scene roaming_scene(const std::string& level, std::uint32_t count, const Body& body) {
  return {.path = level,
          .level = level,
          .profiles = {{.name = "walker", .body = body}},
          .groups = {{.count = count, .roams = true}}};
}

Result<Scene> transformed(Scene scene, const Transform& transform) {
  if (scene.has_level()) {
    auto geometry = geometry_of(scene);
    THRONG_TRY(geometry);
    move(geometry->vertices, transform);
    move(geometry->occluders, transform);
    for (std::size_t first = 0; transform.mirror && first + 2 < geometry->indices.size(); first += 3)
      std::swap(geometry->indices[first], geometry->indices[first + 1]);
    for (AreaVolume& volume : geometry->volumes) {
      move(volume.outline, transform);
      volume.bottom = volume.bottom * transform.scale + transform.shift.y;
      volume.top = volume.top * transform.scale + transform.shift.y;
    }
    scene.geometry = *std::move(geometry);
    scene.bake = for_upright_geometry(scene.bake);
  }
  scene.bake.cell *= transform.body_scale;
  for (Profile& profile : scene.profiles) resize(profile.body, transform.body_scale);
  for (PatrolCheck& patrol : scene.monitors.patrols) move(patrol.def.waypoints, transform);
  move(scene.points_of_interest, transform);
  for (Tier& tier : scene.tiers) tier.beyond *= transform.scale;
  for (Group& group : scene.groups) move(group, transform);
  return scene;
}

}  // namespace throng::samples
