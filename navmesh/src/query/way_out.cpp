// Dijkstra's search over the old polygons, each entered at the point nearest to where the last one was.
#include "query/way_out.hpp"

#include <algorithm>

#include "mesh/surface.hpp"
#include "query/convex_shape.hpp"

namespace throng {
namespace {

constexpr float kCutPrecision = 0.01F;
/// It stops at the first ground that is left, so these are hardly more than lie under the obstacle.
constexpr std::uint32_t kMostPolys = 512;
/// Square metres. Polygons that share less only touch.
constexpr float kLeastOverlap = 1e-4F;

class WayOut {
 public:
  WayOut(const Mesh& before, const NavGraph& graph, AreaMask access)
      : before_(before), graph_(graph), access_(access) {}

  NavLocation find(const NavLocation& from) {
    nodes_[count_++] = {from.poly, flat(from.at), 0};
    // Those before `closed` are done.
    for (std::uint32_t closed = 0; closed < count_; ++closed) {
      std::iter_swap(nodes_ + closed,
                     std::ranges::min_element(nodes_ + closed, nodes_ + count_, {}, &Node::cost));
      const Node node = nodes_[closed];
      if (node.cost >= best_cost_) break;
      look_for_ground(node);
      for (const Portal& portal : before_.portals(node.poly)) enter(node, portal, closed);
    }
    return best_;
  }

 private:
  struct Node {
    PolyId poly;
    Vec2 entry;
    float cost;
  };

  bool passes(const Poly& from, const Poly& to) const {
    return access_.allows({to.area, to.flags}) || (to.area == from.area && to.flags == from.flags);
  }

  void enter(const Node& from, const Portal& portal, std::uint32_t closed) {
    if (!passes(before_.poly(from.poly), before_.poly(portal.to))) return;
    const Vec2 entry = closest_on_segment(portal.right(), portal.left(), from.entry);
    const Node next{portal.to, entry, from.cost + length(entry - from.entry)};
    Node* known = std::ranges::find(nodes_, nodes_ + count_, portal.to, &Node::poly);
    if (known == nodes_ + count_) {
      if (count_ < kMostPolys) nodes_[count_++] = next;
    } else if (known > nodes_ + closed && next.cost < known->cost) {
      *known = next;
    }
  }

  void look_for_ground(const Node& node) {
    const Poly& old = before_.poly(node.poly);
    const ConvexShape outline({old.corners, old.corner_count}, node.entry);
    Vec2 low;
    Vec2 high;
    for (const Vec2 corner : outline.corners()) {
      low = {std::min(low.x, corner.x), std::min(low.z, corner.z)};
      high = {std::max(high.x, corner.x), std::max(high.z, corner.z)};
    }
    graph_.for_each_poly_near(node.entry + low, node.entry + high, [&](PolyId id) {
      const Poly& poly = graph_.mesh().poly(id);
      if (!passes(old, poly)) return;
      ConvexShape shared(corners_of(poly), node.entry);
      shared.intersect(outline, 0);
      if (shared.area() < kLeastOverlap) return;
      const Vec2 offset = shared.closest_to_origin();
      const float cost = node.cost + length(offset);
      if (cost >= best_cost_) return;
      const NavLocation location =
          location_in(graph_, id, closest_in_polygon(graph_, id, node.entry + offset));
      const float old_height = surface_height(before_.tile(node.poly), old, flat(location.at));
      if (std::abs(location.at.y - old_height) >
          std::min(before_.agent_height, graph_.mesh().agent_height) / 2)
        return;
      best_ = location;
      best_cost_ = cost;
    });
  }

  const Mesh& before_;
  const NavGraph& graph_;
  AreaMask access_;
  Node nodes_[kMostPolys];
  std::uint32_t count_ = 0;
  NavLocation best_;
  float best_cost_ = 1e30F;
};

}  // namespace

NavLocation ground_under(const NavGraph& graph, Vec3 point) {
  return nearest_location(graph, point, {kCutPrecision + graph.tolerance(), graph.mesh().agent_height / 2});
}

NavLocation way_out(const Mesh& before, const NavLocation& from, const NavGraph& graph, AreaMask access) {
  return WayOut(before, graph, access).find(from);
}

}  // namespace throng
