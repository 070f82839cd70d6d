// The local boundary: the walls that avoidance is told of. Detour's dtLocalBoundary searches the mesh for
// eight. We pick two from a list that was made for the polygon beforehand (see query/near_walls.hpp).
#include "agents/path_following.hpp"
#include "agents/wall_kernels.hpp"

namespace throng {
namespace {

/// The walls are looked for again before one that was left out can come this near, in metres, but not
/// within this much walking.
constexpr float kTouchingSoon = 0.6F;
constexpr float kLeastSlack = 0.25F;
/// Metres within which a wall on another side counts for more than the rest of the nearest one.
constexpr float kOtherSideWithin = 1.2F;

constexpr std::int32_t kIndexMask = WallShortlist::kIndexMask;

float distance_squared_of(std::int32_t key) { return std::bit_cast<float>(key & ~kIndexMask); }

}  // namespace

void update_local_boundary(const Core& core, Routes& routes, Slot slot) {
  const AgentTable& agents = core.agents;
  const PolyId poly = routes[slot].poly;
  const FilteredView& view = routes.view(slot);
  const NavGraph& graph = view.graph();
  const Vec2 at = flat(agents.position(slot));
  const std::span<const Wall> walls = graph.walls_near(poly);
  const auto wall_of = [&](std::int32_t key) {
    const std::uint32_t index = key & kIndexMask;
    if (key == WallShortlist::kNoKey) return Wall{};
    if (index < walls.size()) return walls[index];
    const Portal& closed = graph.portals(poly)[index - walls.size()];
    return Wall{closed.right(), closed.left()};
  };

  WallShortlist list;
  std::uint32_t index = walls.size();
  THRONG_KERNEL(core.isa, shortlist_walls)(walls.data(), index, 0, at, list);
  if (!view.access().is_total()) {
    for (const Portal& portal : graph.portals(poly)) {
      const Wall closed{portal.right(), portal.left()};
      if (index <= kIndexMask && !view.access().passes(graph, poly, portal.to))
        scalar::shortlist_walls(&closed, 1, index, at, list);
      ++index;
    }
  }

  // The second is on another side if one is near, as in a door; failing that, simply the next.
  const Wall first = wall_of(list.keys[0]);
  for (std::uint32_t rank = 1; rank < WallShortlist::kSize; ++rank) {
    if (distance_squared_of(list.keys[rank]) > kOtherSideWithin * kOtherSideWithin) break;
    const Wall other = wall_of(list.keys[rank]);
    if (dot(normalized(first.to - first.from), normalized(other.to - other.from)) < 0.7F &&
        distance_squared(closest_on_segment(first.from, first.to, at),
                         closest_on_segment(other.from, other.to, at)) > 1e-6F) {
      std::swap(list.keys[1], list.keys[rank]);
      break;
    }
  }
  for (std::uint32_t rank = 0; rank < kWallsPerAgent; ++rank) {
    const Wall wall = wall_of(list.keys[rank]);
    WallColumns& columns = routes.writes.guidance.walls[rank];
    columns.from_x[slot] = wall.from.x;
    columns.from_z[slot] = wall.from.z;
    columns.to_x[slot] = wall.to.x;
    columns.to_z[slot] = wall.to.z;
  }

  const float left_out =
      std::sqrt(distance_squared_of(std::min({list.keys[2], list.keys[3], list.nearest_other})));
  const float slack = std::clamp(left_out - kTouchingSoon, kLeastSlack, 1e6F);
  routes.steering_cache.walls_x[slot] = at.x;
  routes.steering_cache.walls_z[slot] = at.z;
  routes.steering_cache.wall_slack_squared[slot] = slack * slack;
}

}  // namespace throng
