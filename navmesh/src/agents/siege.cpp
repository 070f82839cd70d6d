// The nearest point to a goal in a fort may be at its back wall. So this looks at the fort's walls from
// within: one with baked ground behind it is an obstacle's, and may fall. The agent goes to the outside of
// the nearest such wall.
#include "agents/siege.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kWallsPerWork = 4;
constexpr std::uint32_t kWorkPerTry = 20;

}  // namespace

NavLocation find_siege_point(const DynamicNavMesh& navmesh, std::uint32_t mesh, const FilteredView& view,
                             const NavLocation& from, Vec3 goal, std::uint32_t& work) {
  const NavGraph& graph = view.graph();
  const NavGraph& baked = navmesh.baked_graph(mesh);
  const NavLocation inside = nearest_location(graph, goal, goal_extent(graph.mesh(), 0), view.access());
  if (!inside.found()) return {};
  const std::uint32_t fort[] = {view.region(inside.poly)};
  const std::uint32_t outside = view.region(from.poly);
  // Otherwise it is the agent that is sealed in.
  if (view.regions().size(fort[0]) >= view.regions().size(outside)) return {};

  const LandmarkDistances start = landmark_distances_at(graph, from);
  const Extent same_place{graph.mesh().cell, graph.mesh().climb + graph.mesh().cell};
  NavLocation best;
  float least = 1e30F;
  const auto try_wall = [&](PolyId poly, const Wall& wall) {
    // Short of its ends, which may belong to other walls.
    const Vec2 inset = (wall.to - wall.from) * 0.05F;
    const NavLocation at =
        location_in(graph, poly, closest_on_segment(wall.from + inset, wall.to - inset, flat(from.at)));
    if (length(at.at - from.at) >= least) return;
    const float way = view.least_way(from, start, at);
    const Vec2 behind = flat(at.at) + normalized({-inset.z, inset.x}) * graph.mesh().cell;
    const NavLocation under = way < least ? nearest_location(baked, at.at, same_place) : NavLocation{};
    if (!under.found() || !cast_ray(baked, view.access(), under.poly, flat(under.at), behind).reached) return;
    work += kWorkPerTry;
    const NavLocation across = view.nearest_from(outside, at.at);
    const Vec2 to = flat(across.at);
    if (!across.found() ||
        !arrives(baked, cast_ray(baked, view.access(), under.poly, flat(under.at), to), to))
      return;
    least = way;
    best = across;
  };
  view.regions().for_each_tile(graph.mesh(), fort, [&](std::uint32_t tile) {
    if (!navmesh.is_carved(mesh, tile)) return;
    work += graph.mesh().tiles[tile]->walls.size() / kWallsPerWork;
    for (std::uint32_t index = 0; index < graph.tile_data(tile).infos.size(); ++index) {
      const PolyId poly = poly_id(tile, index);
      if (view.region(poly) != fort[0]) continue;
      for (const Wall& wall : graph.mesh().walls(poly)) try_wall(poly, wall);
    }
  });
  return best;
}

}  // namespace throng
