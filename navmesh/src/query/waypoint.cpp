#include "query/waypoint.hpp"

#include "base/bits.hpp"
#include "query/heap.hpp"

namespace throng {
namespace {

/// The waypoint moves on whenever the agent nears it, so this is how far ahead a route is exact.
constexpr std::uint32_t kTilesAhead = 5;
constexpr std::uint32_t kMostNodes = 1024;
constexpr float kComponentHeuristicWeight = 1.1F;

class ComponentSearch {
 public:
  ComponentSearch(const NavGraph& graph, const NavLocation& end) : graph_(graph), end_(end) {}

  NavLocation waypoint_from(const NavLocation& start, std::uint32_t& work) {
    reach({start.poly, flat(start.at), 0, 0, 0, false});
    while (heap_size_ > 0) {
      const auto index = static_cast<std::uint16_t>(item_of(heap_pop(heap_, heap_size_--)));
      Node& node = nodes_[index];
      if (std::exchange(node.is_closed, true)) continue;
      if (component_of(node.poly) == component_of(end_.poly)) return waypoint_before(node);
      const TileComponents& parts = *graph_.tile_data(tile_of(node.poly)).components;
      const Vec2 ahead = flat(end_.at) - node.entry;
      const Vec2 aim = node.entry + normalized(ahead) * std::min(length(ahead), graph_.mesh().tile_size);
      for (const PolyId poly : parts.neighbors_of(parts.components[parts.of_poly[index_of(node.poly)]])) {
        const auto& [low, high] = graph_.box(poly);
        const Vec2 entry{std::clamp(aim.x, low.x, high.x), std::clamp(aim.z, low.z, high.z)};
        const auto depth = static_cast<std::uint16_t>(node.depth + 1);
        ++work;
        if (!reach({poly, entry, node.cost + length(entry - node.entry), index, depth, false})) return {};
      }
    }
    return {};
  }

 private:
  /// A component, and the best way into it so far.
  struct Node {
    PolyId poly;
    Vec2 entry;
    float cost;
    std::uint16_t parent, depth;
    bool is_closed;
  };

  std::uint32_t component_of(PolyId poly) const {
    return poly_id(tile_of(poly), graph_.tile_data(tile_of(poly)).components->of_poly[index_of(poly)]);
  }
  float total_of(const Node& node) const {
    return node.cost + kComponentHeuristicWeight * length(flat(end_.at) - node.entry);
  }

  /// False if it is out of room.
  bool reach(const Node& node) {
    const std::uint32_t component = component_of(node.poly);
    std::uint32_t bucket = fibonacci_hash(component) % std::size(buckets_);
    while (buckets_[bucket] != 0 && component_of(nodes_[buckets_[bucket] - 1].poly) != component)
      bucket = (bucket + 1) % std::size(buckets_);
    if (node_count_ == kMostNodes || heap_size_ == kMostNodes) return false;
    const bool is_new = buckets_[bucket] == 0;
    if (is_new) buckets_[bucket] = ++node_count_;
    Node& known = nodes_[buckets_[bucket] - 1];
    if (!is_new && (known.is_closed || total_of(known) <= total_of(node))) return true;
    known = node;
    heap_push(heap_, heap_size_++, heap_key(total_of(node), buckets_[bucket] - 1));
    return true;
  }

  NavLocation waypoint_before(Node node) const {
    if (node.depth <= kTilesAhead + 1) return {};
    while (node.depth > kTilesAhead) node = nodes_[node.parent];
    return location_in(graph_, node.poly, closest_in_polygon(graph_, node.poly, node.entry));
  }

  const NavGraph& graph_;
  NavLocation end_;
  union {
    Node nodes_[kMostNodes];
  };
  HeapKey heap_[kMostNodes + 1];
  std::uint16_t buckets_[2 * kMostNodes] = {};  ///< One more than a node's index.
  std::uint16_t node_count_ = 0, heap_size_ = 0;
};

}  // namespace

NavLocation find_waypoint(const FilteredView& view, const NavLocation& start, const NavLocation& end,
                          std::uint32_t& work) {
  const NavGraph& graph = view.graph();
  const float tile_size = graph.mesh().tile_size;
  if (graph.portal_nodes(start.poly).empty() ||
      view.landmark_bound(*graph.landmark_distances(start.poly), {}) > tile_size ||
      !view.access().is_total() || !view.has_even_costs() ||
      view.region(start.poly) != view.region(end.poly)) {
    return {};
  }
  const NavLocation waypoint = ComponentSearch(graph, end).waypoint_from(start, work);
  const auto is_long = [&](const DirectedLink& link) {
    return length(link.exit.at - link.entry.at) > tile_size;
  };
  return waypoint.found() && std::ranges::none_of(view.directed_links(), is_long) ? waypoint : NavLocation{};
}

}  // namespace throng
