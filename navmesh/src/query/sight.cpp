#include "query/sight.hpp"

#include <cmath>
#include <utility>

namespace throng {
namespace {

/// As cast_ray for each. The rays take turns, a polygon at a time, so that their cache misses overlap.
void cast_together(std::span<const Sight> sights, RayEnd* ends) {
  std::uint8_t going[kMaxSights];
  float slack[kMaxSights];
  std::size_t count = 0;
  for (std::size_t index = 0; index < sights.size(); ++index) {
    const auto& [ground, from, to] = sights[index];
    ends[index] = {from.poly, false};
    if (!from.found()) continue;
    ground->prefetch_head(from.poly);
    slack[index] = ground->tolerance() * length(flat(to) - flat(from.at));
    going[count++] = static_cast<std::uint8_t>(index);
  }
  for (std::uint32_t entered = 1; count > 0; ++entered) {
    for (const std::uint8_t index : std::span(going, std::exchange(count, 0))) {
      const auto& [ground, from, to] = sights[index];
      ends[index].reached = ground->outline(ends[index].poly).contains(flat(to));
      going[count] = index;
      count += ends[index].reached ? 0 : 1;
    }
    for (const std::uint8_t index : std::span(going, count))
      sights[index].ground->prefetch_gates(ends[index].poly);
    for (const std::uint8_t index : std::span(going, std::exchange(count, 0))) {
      const auto& [ground, from, to] = sights[index];
      const Gate* gate = exit_gate(*ground, ends[index].poly, flat(from.at), flat(to), slack[index]);
      if (gate == nullptr) {
        prefetch_line(&ground->box(ends[index].poly));
        continue;
      }
      ends[index].poly = gate->to;
      ground->prefetch_head(gate->to);
      going[count] = index;
      count += entered < ground->poly_count() ? 1 : 0;
    }
  }
}

/// For a point that a ray stopped short of. The player may stand nearer to a wall than the mesh goes, but
/// behind a thin one other ground is nearer than `last` is.
bool is_on_this_side(const GroundMap& ground, const Place& last, Vec3 to) {
  const float distance = length(flat(to - last.at));
  if (distance > edge_margin(ground.mesh())) return false;
  const Place nearest =
      nearest_place(ground, {to.x, last.at.y, to.z}, {distance, ground.mesh().agent_height / 2});
  const Vec2 there = flat(nearest.at);
  return !nearest.found() || arrives(ground, cast_ray(ground, {}, last.poly, flat(last.at), there), there);
}

bool is_seen(const GroundMap& ground, RayEnd end, Vec3 to) {
  const float height = ground.mesh().agent_height;
  if (end.reached) return std::abs(place_in(ground, end.poly, flat(to)).at.y - to.y) <= height;
  const auto& [low, high] = ground.box(end.poly);
  if (std::max(gap(to.x, low.x, high.x), gap(to.z, low.z, high.z)) > edge_margin(ground.mesh())) return false;
  const Place last = place_in(ground, end.poly, closest_in_polygon(ground, end.poly, flat(to)));
  return std::abs(last.at.y - to.y) <= height && is_on_this_side(ground, last, to);
}

}  // namespace

void test_sights(std::span<const Sight> sights, std::uint8_t* clear) {
  RayEnd ends[kMaxSights];
  cast_together(sights, ends);
  for (std::size_t index = 0; index < sights.size(); ++index) {
    const auto& [ground, from, to] = sights[index];
    clear[index] = !from.found() || is_seen(*ground, ends[index], to) ? 1 : 0;
  }
}

}  // namespace throng
