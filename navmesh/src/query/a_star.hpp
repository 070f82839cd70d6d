// A* (Hart, Nilsson and Raphael 1968) with a weighted heuristic (Pohl 1970). The heuristic is the greater of
// the straight line and the landmark bound of baked_graph.cpp.
//
// Where ours departs from Detour's findPath:
// - A portal has up to five nodes along it, where Detour has one node for a polygon. Paths are shorter for
//   it.
// - It searches from the goal to the start, so that one tree serves all who have that goal.
// - The open list holds only the best node of each polygon, and a stale entry is skipped when it comes up.
// - An expanded node is never opened again.
// - What crowds add to an edge is worked out only when the search is about to take it, as in lazy weighted A*
//   (Cohen, Phillips and Likhachev 2014). Costs only rise, so the heuristic holds. Such a search takes
//   only the best node of a portal, since a jam has it try all the ground round about.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/arena.hpp"
#include "base/bits.hpp"
#include "query/crowd_cost.hpp"
#include "query/filtered_view.hpp"
#include "query/heap.hpp"
#include "query/tolls.hpp"

namespace throng {

/// How much of a mesh a search may touch.
struct SearchSize {
  std::uint32_t nodes = 0;
  std::uint32_t polys = 0;

  /// Enough for any search on the view.
  static SearchSize of(const FilteredView& view) {
    return {view.graph().portal_node_count() + view.directed_link_count() + 2, view.graph().poly_count() + 1};
  }
};

/// Weighted A* over the portal nodes, in steps of bounded work and in memory of a fixed size.
///
/// A route is searched from its end, so the tree that grows serves everyone with that goal: seek() can be
/// called again for the next start. A node is a portal node, or a link's entry, as a way out of one polygon.
class AStarSearch {
 public:
  enum class Outcome : std::uint8_t { found, paused, exhausted, out_of_room };
  using NodeId = std::uint32_t;

  /// A stretch over the ground, up to the route's end or a link.
  struct Leg {
    const DirectedLink* directed_link = nullptr;  ///< The link that follows it.
    NodeId next = 0;                              ///< Where to trace on from the link's exit.
    bool whole = true;                            ///< False if the list filled up first.
  };

  /// Sets the limit, and allocates if it is beyond any before. On failure the limit stays as it was.
  Status resize(Arena& arena, SearchSize size);

  /// Starts a tree of the routes that lead to `end` without the directed link `banned`.
  /// A search with `crowds` or `tolls` must end within the step, since they change.
  void begin(const FilteredView& view, const NavLocation& end, DirectedLinkId banned = kNoDirectedLink,
             std::optional<CrowdCost> crowds = {}, TollCost tolls = {});
  /// The same for the ways over the ground that lead from `start`. seek() then names their end.
  void begin_outward(const FilteredView& view, const NavLocation& start, std::optional<CrowdCost> crowds = {},
                     TollCost tolls = {});
  /// Without seek(), run() grows the tree evenly: a flow field. This is the first node of the route from
  /// `start`, if that has grown far enough to be sure of it.
  std::optional<NodeId> settled_way(const NavLocation& start) const;
  /// Names the start that run() is to find.
  void seek(const NavLocation& start);
  /// Goes on until work() reaches `most_work`. Stopping and going on changes no result.
  Outcome run(std::uint32_t most_work = 0xFFFFFFFF);
  /// The first node of the route found.
  NodeId first_node() const { return nodes_[kFinish].parent; }
  /// Of the nodes that it has expanded, the one that seems nearest to what it seeks.
  NodeId nearest_node() const;
  /// Adds the polygons after chain.back(), which `node` leads into, in the direction of the tree's root.
  Leg trace(NodeId node, PolyList& chain) const;

  /// Finds the cheapest ways over the ground from `start`, to all within `most_cost`. False if out of room.
  bool flood(const FilteredView& view, const NavLocation& start, float most_cost);
  /// Lists the polygons at most `depth` portals from `start`, with no ways to them. False if out of room.
  bool spread(const FilteredView& view, PolyId start, std::uint32_t depth);
  std::uint32_t reached_count() const { return visit_count_; }
  PolyId reached(std::uint32_t index) const { return visits_[index].poly; }
  /// A number for the caller to keep with each polygon reached.
  float& note(std::uint32_t index) { return visits_[index].note; }

  struct Way {
    NodeId node;
    float cost;
  };
  /// The cheapest way known between the root and a point of reached(index).
  Way way_to(std::uint32_t index, Vec3 point) const;

  std::uint32_t work() const { return work_; }
  /// Room for the longest chain that trace() can give.
  PolyList empty_chain() const { return PolyList(chain_.first(std::size_t{limit_.polys} + kSparePolys)); }

 private:
  static constexpr NodeId kFinish = 0;
  static constexpr NodeId kRoot = 1;
  /// Set in the parent of a node whose cost has the crowds in it.
  static constexpr NodeId kWeighed = 0x80000000;
  static constexpr std::uint32_t kSparePolys = 128;

  struct Node {
    float cost;       ///< From the root. The sign is set once the node is expanded.
    float heuristic;  ///< Of the cost on to the target.
    NodeId parent;
    std::uint32_t visit;  ///< Of the polygon that it leads out of.
    NodeId next_entry;    ///< Another expanded node that leads into the same polygon, or 0.
  };
  /// A polygon that the search has entered. Its nodes are its portal nodes and then its directed links.
  struct Visit {
    const PortalNode* portal_nodes;
    HeapKey key;  ///< Of its best open node, which alone is in the heap.
    PolyId poly;
    NodeId first_node;
    std::uint32_t portal_node_count, node_count;
    NodeId last_entry;
    Vec3 cheapest_at;
    float cheapest_cost;
    std::uint32_t bucket;
    float note;
  };

  void clear(const FilteredView& view);
  std::uint32_t bucket_of(PolyId poly) const;
  Visit* enter(PolyId poly, bool with_nodes);
  const DirectedLink* directed_link_of(NodeId node) const;
  PortalNode portal_node_of(NodeId node) const;
  float heuristic(Vec3 at, const LandmarkDistances& landmark_distances) const;
  void apply_heuristic(const Visit& visit);
  HeapKey least_key(const Visit& visit) const;
  void push(HeapKey key);
  void rebuild_heap();
  void requeue(Visit& visit);
  float delay_between(Vec3 leafward, Vec3 rootward) const;
  bool weigh(NodeId node);
  void close_portal(NodeId node);
  bool expand(NodeId node);
  void relax(const Visit& visit, NodeId from, Vec3 at, float cost, PolyId behind);

  LandmarkDistances target_distances_{};
  const FilteredView* view_ = nullptr;
  std::optional<CrowdCost> crowds_;
  TollCost tolls_;
  NavLocation root_;
  NavLocation target_;
  DirectedLinkId banned_ = kNoDirectedLink;
  bool outward_ = false;  ///< The root is where the walk starts.
  float weight_ = 0;
  float most_cost_ = 0;
  std::uint32_t work_ = 0;

  SearchSize limit_;
  std::span<Node> nodes_;
  std::span<HeapKey> heap_;
  std::span<Visit> visits_;
  std::span<std::uint32_t> buckets_;  ///< A hash table of polygons: 1 more than the visit's index, or 0.
  std::span<PolyId> chain_;
  std::uint32_t node_count_ = 0, heap_size_ = 0, visit_count_ = 0;
};

/// Fills an empty chain if the straight line is clear and nothing can be cheaper.
bool trace_straight(const FilteredView& view, const NavLocation& start, const NavLocation& end,
                    PolyList& chain);

}  // namespace throng
