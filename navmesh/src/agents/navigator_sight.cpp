// The navigator's rays through the air, and what blocks a line of sight.
#include "agents/mesh_navigator.hpp"
#include "query/surface.hpp"
#include "sight/level_sight.hpp"

namespace throng {

void MeshNavigator::test_level_rays(std::span<const LevelRay> rays, std::span<std::uint8_t> clear) const {
  throng::test_level_rays(*navmesh.sight_mesh(), &navmesh.obstacles().sight(), core.isa, rays, clear);
}

Blocking MeshNavigator::find_blocker(const LevelRay& ray) const {
  const auto point_at = [&](float share) { return ray.from + (ray.to - ray.from) * share; };
  const float level = share_to_level(*navmesh.sight_mesh(), core.isa, ray);
  const SightObstacles::Hit obstacle = navmesh.obstacles().sight().first_hit(ray);
  if (obstacle.share < level)
    return {SightBlocker::obstacle, point_at(obstacle.share), navmesh.obstacles().id_at(obstacle.slot)};
  return level <= 1 ? Blocking{SightBlocker::level, point_at(level)} : Blocking{SightBlocker::none, ray.to};
}

Vec3 MeshNavigator::end_of_sight(const SightLine& line) {
  const NavGraph& graph = routes.graph(line.from);
  const NavLocation from = routes.location_or_nearest(line.from);
  if (!from.found()) return line.to;
  const RayEnd end = cast_ray(graph, {}, from.poly, flat(from.at), flat(line.to));
  return location_in(graph, end.poly,
                     end.reached ? flat(line.to) : wall_hit(graph, end.poly, flat(from.at), flat(line.to)).at)
      .at;
}

}  // namespace throng
