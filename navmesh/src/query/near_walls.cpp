#include "query/near_walls.hpp"

#include <algorithm>

#include "mesh/surface.hpp"

namespace throng {
namespace {

/// Bounds the work where a mesh is absurdly fine.
constexpr std::size_t kMaxPolysNear = 256;
/// Metres behind a wall at which ground is looked for, besides rounding.
constexpr float kJustBehind = 0.005F;

/// The shares of the segment's length between which it is inside the polygon; the wrong way round if nowhere.
std::pair<float, float> part_inside(const Poly& poly, Vec2 from, Vec2 along) {
  float enter = 0;
  float leave = 1;
  for (std::uint32_t edge = 0; edge < poly.corner_count && enter < leave; ++edge) {
    const Vec2 direction = flat(edge_end(poly, edge) - poly.corners[edge]);
    const float outside = cross(direction, from - flat(poly.corners[edge]));
    const float outwards = cross(direction, along);
    if (outwards > 0) leave = std::min(leave, -outside / outwards);
    if (outwards < 0) enter = std::max(enter, -outside / outwards);
    if (outwards == 0 && outside > 0) return {1, 0};
  }
  return {enter, leave};
}

}  // namespace

void WallGatherer::gather(PolyId id, const Bounds& box, std::vector<Wall>& out) {
  set_shape(mesh_.poly(id), box);
  const bool may_overlap = find_polys_near(id, box);
  const std::size_t limit = out.size() + kMaxPerPoly;
  for (const PolyId poly : polys_) {
    for (const Wall& wall : mesh_.walls(poly)) {
      if (out.size() >= limit || !may_be_near(wall) || !faces_polygon(wall)) continue;
      if (may_overlap && poly != id) {
        add_where_no_ground_is_behind(wall, out);
      } else {
        out.push_back(wall);
      }
    }
  }
  out.resize(std::min(out.size(), limit));
}

bool WallGatherer::find_polys_near(PolyId id, const Bounds& box) {
  // Without this, the search would climb a stairwell to the roof.
  const auto is_on_this_storey = [&](const Portal& portal) {
    return std::min(portal.a.y, portal.b.y) <= box.high.y + mesh_.agent_height &&
           std::max(portal.a.y, portal.b.y) >= box.low.y - mesh_.agent_height;
  };
  float lowest = box.low.y;
  float highest = box.high.y;
  polys_.assign(1, id);
  boxes_.clear();
  for (std::size_t next = 0; next < polys_.size(); ++next) {
    const Poly& poly = mesh_.poly(polys_[next]);
    const Bounds& own = boxes_.emplace_back(bounds_around(corners_of(poly)));
    lowest = std::min(lowest, own.low.y);
    highest = std::max(highest, own.high.y);
    for (const Portal& portal : mesh_.portals(polys_[next])) {
      if (polys_.size() < kMaxPolysNear && may_be_near({portal.right(), portal.left()}) &&
          is_on_this_storey(portal) && std::ranges::find(polys_, portal.to) == polys_.end()) {
        polys_.push_back(portal.to);
      }
    }
  }
  // Half, since corners only follow the heights between them roughly.
  return highest - lowest > mesh_.agent_height / 2;
}

/// Avoidance knows walls without their heights. One with ground behind it is on another storey than that
/// ground, and would bar the way there. Those who can really meet it have it from their own polygon.
void WallGatherer::add_where_no_ground_is_behind(const Wall& wall, std::vector<Wall>& out) {
  const Vec2 along = wall.to - wall.from;
  const float margin = kJustBehind + rounding_at({wall.from.x, 0, wall.from.z});
  const Vec2 behind = wall.from + normalized({-along.z, along.x}) * margin;
  covered_.clear();
  const Vec2 middle = behind + along * 0.5F, reach{std::abs(along.x) / 2, std::abs(along.z) / 2};
  for (std::size_t index = 0; index < polys_.size(); ++index) {
    const auto& [low, high] = boxes_[index];
    if (std::max(std::max(low.x - middle.x, middle.x - high.x) - reach.x,
                 std::max(low.z - middle.z, middle.z - high.z) - reach.z) > 0)
      continue;
    const auto part = part_inside(mesh_.poly(polys_[index]), behind, along);
    if (part.first < part.second) covered_.push_back(part);
  }
  if (covered_.empty()) return out.push_back(wall);

  covered_.emplace_back(1, 1);
  std::ranges::sort(covered_);
  float reached = 0;
  for (const auto& [enter, leave] : covered_) {
    if ((enter - reached) * length(along) > margin)
      out.push_back({wall.from + along * reached, wall.from + along * enter});
    reached = std::max(reached, leave);
  }
}

void WallGatherer::set_shape(const Poly& poly, const Bounds& box) {
  corners_ = corners_of(poly);
  low_ = flat(box.low) - Vec2{kWallReach, kWallReach};
  high_ = flat(box.high) + Vec2{kWallReach, kWallReach};
  for (std::size_t edge = 0; edge < corners_.size(); ++edge) {
    directions_[edge] = normalized(flat(corners_[(edge + 1) % corners_.size()] - corners_[edge]));
  }
}

bool WallGatherer::may_be_near(const Wall& segment) const {
  const auto& [from, to] = segment;
  if (std::max(from.x, to.x) < low_.x || std::min(from.x, to.x) > high_.x ||
      std::max(from.z, to.z) < low_.z || std::min(from.z, to.z) > high_.z) {
    return false;
  }
  for (std::size_t edge = 0; edge < corners_.size(); ++edge) {
    const Vec2 corner = flat(corners_[edge]);
    if (std::min(cross(directions_[edge], from - corner), cross(directions_[edge], to - corner)) >
        kWallReach) {
      return false;
    }
  }
  return true;
}

/// Whether some of the polygon lies in front of the wall's line, within reach of it.
bool WallGatherer::faces_polygon(const Wall& wall) const {
  const Vec2 along = normalized(wall.to - wall.from);
  float nearest = kMaxCoordinate;
  float furthest = -kMaxCoordinate;
  for (const Vec3 corner : corners_) {
    const float ahead = cross(flat(corner) - wall.from, along);
    nearest = std::min(nearest, ahead);
    furthest = std::max(furthest, ahead);
  }
  return furthest > 1e-3F && nearest <= kWallReach;
}

}  // namespace throng
