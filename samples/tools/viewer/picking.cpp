#include "viewer/picking.hpp"

#include <algorithm>
#include <cmath>

namespace throng::samples {
namespace {

constexpr float kReachInPixels = 12;

/// Agents are drawn as balls that rest on the ground.
template <typename Visit>
void visit_sightings(const World& world, const Camera& camera, const Visit& visit) {
  const AgentColumns agents = world.columns();
  for (std::size_t at = 0; at < agents.ids.size(); ++at) {
    if (!agents.ids[at]) continue;
    const auto seen = camera.project({agents.x[at], agents.y[at] + agents.radius[at], agents.z[at]});
    if (seen) visit(agents.ids[at], seen->at, seen->pixels_per_metre * agents.radius[at]);
  }
}

/// How many times `way` it is from the origin to a triangle that looks up and at the origin.
std::optional<float> reach_of(Vec3 way, Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 normal = cross(b - a, c - a);
  const float approach = dot(way, normal);
  if (normal.y <= 0 || approach >= 0) return std::nullopt;
  const float reach = dot(a, normal) / approach;
  const Vec3 hit = way * reach;
  const auto is_within = [&](Vec3 from, Vec3 to) { return cross(to - from, hit - from).y >= 0; };
  if (reach > 0 && is_within(a, b) && is_within(b, c) && is_within(c, a)) return reach;
  return std::nullopt;
}

}  // namespace

AgentId pick_agent(const World& world, const Camera& camera, Pixel at) {
  AgentId nearest;
  float least = kUnlimited;
  visit_sightings(world, camera, [&](AgentId agent, Pixel middle, float radius) {
    const float distance = std::hypot(middle.x - at.x, middle.y - at.y);
    if (distance >= least || distance > std::max(radius, kReachInPixels)) return;
    least = distance;
    nearest = agent;
  });
  return nearest;
}

std::vector<AgentId> pick_agents(const World& world, const Camera& camera, const Area& box) {
  std::vector<AgentId> inside;
  visit_sightings(world, camera, [&](AgentId agent, Pixel middle, float /*radius*/) {
    if (box.contains(middle)) inside.push_back(agent);
  });
  return inside;
}

std::optional<Vec3> pick_ground(const Level& level, const Camera& camera, Pixel at) {
  const Geometry& geometry = level.geometry;
  const Vec3 eye = camera.eye(), way = camera.ray(at);
  float least = kUnlimited;
  for (std::size_t first = 0; first + 2 < geometry.indices.size(); first += 3) {
    const auto corner = [&](std::size_t index) { return geometry.vertices[geometry.indices[index]] - eye; };
    least =
        std::min(least, reach_of(way, corner(first), corner(first + 1), corner(first + 2)).value_or(least));
  }
  return least < kUnlimited ? eye + way * least : camera.on_plane(at);
}

}  // namespace throng::samples
