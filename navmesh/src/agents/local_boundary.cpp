// The local boundary: the walls that avoidance is told of. Detour's dtLocalBoundary searches the mesh for
// eight. We pick two from a list that was made for the polygon beforehand (see query/near_walls.hpp).
#include "agents/path_following.hpp"

namespace throng {
namespace {

/// The walls are looked for again before one that was left out can come this near, in metres, but not
/// within this much walking.
constexpr float kTouchingSoon = 0.6F;
constexpr float kLeastSlack = 0.25F;
/// Metres within which a wall on another side counts for more than the rest of the nearest one.
constexpr float kOtherSideWithin = 1.2F;

constexpr std::uint32_t kCandidates = 4;
constexpr std::uint32_t kIndexMask = 0x1FFF;
constexpr std::uint32_t kNoKey = 0x7E000000;

/// The squared distance, with the wall's index in its lowest bits. Keys sort as their distances do.
std::uint32_t key_of(float distance_squared, std::uint32_t index) {
  return (std::bit_cast<std::uint32_t>(distance_squared) & ~kIndexMask) | index;
}
float distance_squared_of(std::uint32_t key) { return std::bit_cast<float>(key & ~kIndexMask); }

/// The keys of the nearest walls that face a point.
class Shortlist {
 public:
  explicit Shortlist(Vec2 point) : point_(point) {}

  void offer(const Wall& wall, std::uint32_t index) {
    const float distance = distance_squared(closest_on_segment(wall.from, wall.to, point_), point_);
    const Vec2 along = wall.to - wall.from;
    const float behind = cross(along, point_ - wall.from);
    const bool faces = (behind <= 0) | (behind * behind < 1e-4F * dot(along, along));
    const std::uint32_t own = key_of(distance, index);
    std::uint32_t key = faces ? own : kNoKey;
    for (std::uint32_t& kept : keys) {
      const std::uint32_t further = std::max(kept, key);
      kept = std::min(kept, key);
      key = further;
    }
    nearest_other = std::min(nearest_other, faces ? key : own);
  }

  std::uint32_t keys[kCandidates] = {kNoKey, kNoKey, kNoKey, kNoKey};
  std::uint32_t nearest_other = kNoKey;

 private:
  Vec2 point_;
};

}  // namespace

void update_local_boundary(const AgentTable& agents, Routes& routes, Slot slot) {
  const PolyId poly = routes[slot].poly;
  const FilteredView& view = routes.view(slot);
  const NavGraph& graph = view.graph();
  const Vec2 at = flat(agents.position(slot));
  const std::span<const Wall> walls = graph.walls_near(poly);
  const auto wall_of = [&](std::uint32_t key) {
    const std::uint32_t index = key & kIndexMask;
    if (key == kNoKey) return Wall{};
    if (index < walls.size()) return walls[index];
    const Portal& closed = graph.portals(poly)[index - walls.size()];
    return Wall{closed.right(), closed.left()};
  };

  Shortlist list(at);
  std::uint32_t index = 0;
  for (const Wall& wall : walls) list.offer(wall, index++);
  if (!view.access().is_total()) {
    for (const Portal& portal : graph.portals(poly)) {
      if (index <= kIndexMask && !view.access().passes(graph, poly, portal.to))
        list.offer({portal.right(), portal.left()}, index);
      ++index;
    }
  }

  // The second is on another side if one is near, as in a door; failing that, simply the next.
  const Wall first = wall_of(list.keys[0]);
  for (std::uint32_t rank = 1; rank < kCandidates; ++rank) {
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
