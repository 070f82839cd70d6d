#include "query/a_star.hpp"

#include <bit>
#include <cassert>
#include <cmath>
#include <utility>

namespace throng {
namespace {

/// Breaks the ties between routes of nearly equal length, for at most this factor on the cost.
constexpr float kHeuristicWeight = 1.08F;
/// A jam that no way misses would have the search try them all.
constexpr float kHeuristicWeightInCrowds = 1.6F;
/// A pass over this many nodes takes about as long as the rest of an expansion.
constexpr std::uint32_t kNodesPerWork = 16;
constexpr std::uint32_t kWorkPerWeighing = 2;
constexpr float kUnreached = 1e30F;
constexpr HeapKey kNothingOpen = ~HeapKey{0};

}  // namespace

Status AStarSearch::resize(Arena& arena, SearchSize size) {
  if (size.nodes > nodes_.size() || size.polys > visits_.size()) {
    // Once it has had to grow, it likely will again.
    const auto grown = [](std::size_t room, std::size_t needed) {
      return needed > room ? std::max(needed, room * 3 / 2) : room;
    };
    const std::size_t nodes = grown(nodes_.size(), size.nodes), polys = grown(visits_.size(), size.polys);
    const std::uint64_t mark = arena.mark();
    const auto new_nodes = arena.scratch<Node>(nodes);
    const auto new_heap = arena.scratch<HeapKey>(2 * polys + 4);
    const auto new_visits = arena.scratch<Visit>(polys);
    const auto new_buckets = arena.scratch<std::uint32_t>(std::bit_ceil(2 * polys));
    const auto new_chain = arena.scratch<PolyId>(polys + kSparePolys);
    THRONG_TRY(arena.settle(mark));
    const auto replace = [&](auto& old, auto fresh) {
      arena.release(old.data());
      old = fresh;
    };
    replace(nodes_, new_nodes);
    replace(heap_, new_heap);
    replace(visits_, new_visits);
    replace(buckets_, new_buckets);
    replace(chain_, new_chain);
    visit_count_ = 0;
  }
  limit_ = size;
  return {};
}

void AStarSearch::clear(const FilteredView& view) {
  for (const Visit& visit : visits_.first(visit_count_)) buckets_[visit.bucket] = 0;
  view_ = &view;
  visit_count_ = heap_size_ = work_ = 0;
  node_count_ = kRoot + 1;
  target_ = {};
}

void AStarSearch::begin(const FilteredView& view, const NavLocation& end, DirectedLinkId banned,
                        std::optional<CrowdCost> crowds, TollCost tolls) {
  assert(end.found());
  clear(view);
  root_ = end;
  banned_ = banned;
  crowds_ = crowds;
  tolls_ = tolls;
  outward_ = false;
  weight_ = (crowds || tolls.weight > 0 ? kHeuristicWeightInCrowds : kHeuristicWeight) * view.least_cost();
  most_cost_ = kUnreached;
  nodes_[kFinish] = {.cost = kUnreached};
  nodes_[kRoot] = {};
  push(heap_key(0, kRoot));
}

void AStarSearch::begin_outward(const FilteredView& view, const NavLocation& start,
                                std::optional<CrowdCost> crowds, TollCost tolls) {
  begin(view, start, kNoDirectedLink, crowds, tolls);
  outward_ = true;
}

std::optional<AStarSearch::NodeId> AStarSearch::settled_way(const NavLocation& start) const {
  const std::uint32_t known = buckets_[bucket_of(start.poly)];
  const Way way = known != 0 ? way_to(known - 1, start.at) : Way{0, kUnreached};
  if (way.node == 0 || (heap_size_ > 0 && way.cost > cost_of(heap_[0]))) return {};
  return way.node;
}

void AStarSearch::seek(const NavLocation& start) {
  assert(start.found());
  const NavGraph& graph = view_->graph();
  target_ = start;
  target_distances_ = landmark_distances_at(graph, start);
  nodes_[kFinish] = {.cost = kUnreached};
  work_ += 1 + graph.portal_nodes(start.poly).size() / kNodesPerWork;
  if (visit_count_ == 0) return;

  const std::uint32_t known = buckets_[bucket_of(start.poly)];
  const Way way = known != 0 ? way_to(known - 1, start.at) : Way{0, kUnreached};
  nodes_[kFinish] = {.cost = way.cost, .parent = way.node};
  if (way.cost <=
      heuristic(root_.at, landmark_distances_at(graph, root_))) {  // As good as a search promises.
    heap_size_ = 0;
    push(heap_key(0, kFinish));
    return;
  }
  for (Visit& visit : visits_.first(visit_count_)) {
    if (visit.key == kNothingOpen) continue;
    apply_heuristic(visit);
    visit.key = least_key(visit);
  }
  rebuild_heap();
}

AStarSearch::Outcome AStarSearch::run(std::uint32_t most_work) {
  while (heap_size_ > 0) {
    if (work_ >= most_work) return Outcome::paused;
    const HeapKey key = heap_pop(heap_.data(), heap_size_--);
    const NodeId node = item_of(key);
    if (node == kFinish) return Outcome::found;
    if (cost_of(key) > most_cost_) break;
    if (node != kRoot && visits_[nodes_[node].visit].key != key) continue;
    if (crowds_ && node != kRoot && !weigh(node)) continue;
    if (!expand(node)) return Outcome::out_of_room;
  }
  return Outcome::exhausted;
}

bool AStarSearch::flood(const FilteredView& view, const NavLocation& start, float most_cost) {
  begin_outward(view, start);
  most_cost_ = most_cost;
  return run() != Outcome::out_of_room;
}

bool AStarSearch::spread(const FilteredView& view, PolyId start, std::uint32_t depth) {
  clear(view);
  enter(start, false);
  for (std::uint32_t next = 0; depth > 0 && next < visit_count_; --depth) {
    for (const std::uint32_t ring_end = visit_count_; next < ring_end; ++next) {
      const PolyId poly = visits_[next].poly;
      for (const Portal& portal : view.graph().portals(poly)) {
        if (view.access().passes(view.graph(), poly, portal.to) && enter(portal.to, false) == nullptr)
          return false;
      }
    }
  }
  return true;
}

inline std::uint32_t AStarSearch::bucket_of(PolyId poly) const {
  const auto mask = static_cast<std::uint32_t>(buckets_.size() - 1);
  std::uint32_t bucket = fibonacci_hash(poly) & mask;
  while (buckets_[bucket] != 0 && visits_[buckets_[bucket] - 1].poly != poly) bucket = (bucket + 1) & mask;
  return bucket;
}

inline AStarSearch::Visit* AStarSearch::enter(PolyId poly, bool with_nodes) {
  const std::uint32_t bucket = bucket_of(poly);
  if (buckets_[bucket] != 0) return &visits_[buckets_[bucket] - 1];
  const std::span<const PortalNode> portal_nodes = view_->graph().portal_nodes(poly);
  const auto portal_node_count = static_cast<std::uint32_t>(portal_nodes.size());
  const std::uint32_t count = with_nodes ? portal_node_count + view_->links_into(poly).size() : 0;
  if (visit_count_ == limit_.polys || node_count_ + count > limit_.nodes) return nullptr;
  Visit& visit = visits_[visit_count_];
  visit = {portal_nodes.data(), kNothingOpen, poly, node_count_, portal_node_count, count, 0, {},
           kUnreached,          bucket,       0};
  for (Node& node : nodes_.subspan(node_count_, count)) {  // The rest is written before it is read.
    node.cost = kUnreached;
    node.heuristic = 0;
    node.visit = visit_count_;
  }
  node_count_ += count;
  buckets_[bucket] = ++visit_count_;
  if (with_nodes && target_.found()) apply_heuristic(visit);
  return &visit;
}

inline const DirectedLink* AStarSearch::directed_link_of(NodeId node) const {
  const Visit& visit = visits_[nodes_[node].visit];
  const std::uint32_t index = node - visit.first_node;
  return index < visit.portal_node_count ? nullptr
                                         : &view_->links_into(visit.poly)[index - visit.portal_node_count];
}

inline PortalNode AStarSearch::portal_node_of(NodeId node) const {
  if (node == kRoot) return {root_.at, root_.poly};
  if (const DirectedLink* directed_link = directed_link_of(node))
    return {directed_link->entry.at, directed_link->entry.poly};
  const Visit& visit = visits_[nodes_[node].visit];
  return visit.portal_nodes[node - visit.first_node];
}

inline float AStarSearch::heuristic(Vec3 at, const LandmarkDistances& landmark_distances) const {
  return weight_ *
         std::max(view_->landmark_bound(landmark_distances, target_distances_), length(target_.at - at));
}

inline void AStarSearch::apply_heuristic(const Visit& visit) {
  Node* node = &nodes_[visit.first_node];
  const LandmarkDistances* landmark_distances = view_->graph().landmark_distances(visit.poly);
  for (std::uint32_t index = 0; index < visit.portal_node_count; ++index) {
    node++->heuristic = heuristic(visit.portal_nodes[index].at, landmark_distances[index]);
  }
  for (const DirectedLink& directed_link : view_->links_into(visit.poly))
    node++->heuristic = heuristic(directed_link.entry.at, directed_link.entry_distances);
  work_ += 1 + visit.node_count / kNodesPerWork;
}

/// The sign of a closed node's cost survives the sum, and makes its key greater than any open one's.
inline HeapKey AStarSearch::least_key(const Visit& visit) const {
  HeapKey least = kNothingOpen;
  for (NodeId id = visit.first_node; id < visit.first_node + visit.node_count; ++id) {
    const Node& node = nodes_[id];
    least = std::min(least, heap_key(std::copysign(node.cost + node.heuristic, node.cost), id));
  }
  return least < heap_key(kUnreached, 0) ? least : kNothingOpen;
}

inline void AStarSearch::push(HeapKey key) {
  if (heap_size_ < heap_.size()) {
    heap_push(heap_.data(), heap_size_++, key);
  } else {
    rebuild_heap();  // It has filled with stale keys.
  }
}

void AStarSearch::rebuild_heap() {
  heap_size_ = 0;
  for (const Visit& visit : visits_.first(visit_count_)) {
    if (visit.key != kNothingOpen) heap_push(heap_.data(), heap_size_++, visit.key);
  }
  const float finish = nodes_[kFinish].cost;
  if (finish < kUnreached) heap_push(heap_.data(), heap_size_++, heap_key(finish, kFinish));
}

inline void AStarSearch::requeue(Visit& visit) {
  const HeapKey key = least_key(visit);
  if (std::exchange(visit.key, key) != key && key != kNothingOpen) push(key);
}

inline float AStarSearch::delay_between(Vec3 leafward, Vec3 rootward) const {
  return outward_ ? (*crowds_)(rootward, leafward) : (*crowds_)(leafward, rootward);
}

/// Gives an open node its true cost, by the best way into its polygon. Returns whether that is no higher.
bool AStarSearch::weigh(NodeId node) {
  Node& open = nodes_[node];
  if ((open.parent & kWeighed) != 0) {
    open.parent &= ~kWeighed;
    return true;
  }
  const DirectedLink* link = directed_link_of(node);
  const Vec3 from = link != nullptr ? link->exit.at : portal_node_of(node).at;
  const float delay = delay_between(from, portal_node_of(open.parent).at);
  work_ += kWorkPerWeighing;
  if (delay == 0) return true;
  Way best{open.parent, open.cost + delay};
  Visit& visit = visits_[open.visit];
  for (NodeId entry = visit.last_entry; entry != 0; entry = nodes_[entry].next_entry) {
    const Vec3 to = portal_node_of(entry).at;
    const float plain =
        view_->cost(visit.poly) * length(to - from) + (link != nullptr ? link->cost : 0) - nodes_[entry].cost;
    if (entry == open.parent || plain >= best.cost) continue;
    const float cost = plain + delay_between(from, to);
    if (cost < best.cost) best = {entry, cost};
    work_ += kWorkPerWeighing;
  }
  open.cost = best.cost;
  open.parent = best.node | kWeighed;
  visit.key = kNothingOpen;
  requeue(visit);
  return false;
}

/// Closes the other nodes of this one's portal, unexpanded.
inline void AStarSearch::close_portal(NodeId node) {
  const Visit& visit = visits_[nodes_[node].visit];
  const PolyId to = portal_node_of(node).to;
  for (std::uint32_t index = 0; index < visit.portal_node_count; ++index) {
    const NodeId other = visit.first_node + index;
    if (visit.portal_nodes[index].to == to && other != node) nodes_[other].cost = -kUnreached;
  }
}

inline bool AStarSearch::expand(NodeId node) {
  const NavGraph& graph = view_->graph();
  const PortalNode portal_node = portal_node_of(node);
  const float cost =
      nodes_[node].cost +
      (node != kRoot ? tolls_(visits_[nodes_[node].visit].poly, portal_node.to, flat(portal_node.at)) : 0);
  nodes_[node].cost = -cost;
  ++work_;

  PolyId behind = kNoPoly;
  const bool is_portal = node != kRoot && directed_link_of(node) == nullptr;
  if (crowds_ && is_portal) close_portal(node);
  if (node != kRoot) requeue(visits_[nodes_[node].visit]);
  if (is_portal) {
    behind = visits_[nodes_[node].visit].poly;
    const AreaMask access = view_->access();
    if (!(outward_ ? access.passes(graph, behind, portal_node.to)
                   : access.passes(graph, portal_node.to, behind)))
      return true;
  }
  Visit* visit = enter(portal_node.to, true);
  if (visit == nullptr) return false;

  // A polygon is convex: a way in that is hardly cheaper than coming straight from an earlier one adds
  // nothing that pulling the line taut would not.
  const float rate = view_->cost(portal_node.to);
  const float straight = visit->cheapest_cost + rate * length(portal_node.at - visit->cheapest_at);
  const float most = cost + 2 * graph.mesh().cell;
  if (straight <= most && (!crowds_ || straight + delay_between(portal_node.at, visit->cheapest_at) <= most))
    return true;
  if (cost < visit->cheapest_cost) {
    visit->cheapest_cost = cost;
    visit->cheapest_at = portal_node.at;
  }
  nodes_[node].next_entry = visit->last_entry;
  visit->last_entry = node;

  if (portal_node.to == target_.poly) {
    const float total = cost + rate * length(target_.at - portal_node.at) +
                        (crowds_ ? delay_between(target_.at, portal_node.at) : 0);
    if (total < nodes_[kFinish].cost) {
      nodes_[kFinish] = {.cost = total, .parent = node};
      push(heap_key(total, kFinish));
    }
  }
  relax(*visit, node, portal_node.at, cost, behind);
  requeue(*visit);
  return true;
}

inline void AStarSearch::relax(const Visit& visit, NodeId from, Vec3 at, float cost, PolyId behind) {
  const float rate = view_->cost(visit.poly);
  Node* node = &nodes_[visit.first_node];
  // Which nodes get cheaper is anyone's guess, so this has no branch.
  const auto offer = [&](float total, bool allowed) {
    const bool cheaper = (total < node->cost) & allowed;
    node->cost = select_without_branch(cheaper, total, node->cost);
    node->parent = select_without_branch(cheaper, from, node->parent);
    ++node;
  };
  for (const PortalNode& portal_node : std::span(visit.portal_nodes, visit.portal_node_count)) {
    offer(cost + rate * length(portal_node.at - at), portal_node.to != behind);
  }
  work_ += visit.node_count / kNodesPerWork;
  for (const DirectedLink& directed_link : view_->links_into(visit.poly)) {
    offer(cost + rate * length(directed_link.exit.at - at) + directed_link.cost,
          !outward_ && directed_link.id != banned_);
  }
}

AStarSearch::Way AStarSearch::way_to(std::uint32_t index, Vec3 point) const {
  const float rate = view_->cost(visits_[index].poly);
  Way best{0, kUnreached};
  for (NodeId node = visits_[index].last_entry; node != 0; node = nodes_[node].next_entry) {
    const float cost = rate * length(point - portal_node_of(node).at) - nodes_[node].cost;
    if (cost < best.cost) best = {node, cost};
  }
  return best;
}

AStarSearch::NodeId AStarSearch::nearest_node() const {
  NodeId best = kRoot;
  for (const Visit& visit : visits_.first(visit_count_)) {
    const NodeId node = visit.last_entry;
    if (node > kRoot && (best == kRoot || nodes_[node].heuristic < nodes_[best].heuristic)) best = node;
  }
  return best;
}

AStarSearch::Leg AStarSearch::trace(NodeId node, PolyList& chain) const {
  for (; node != kRoot; node = nodes_[node].parent) {
    if (const DirectedLink* directed_link = directed_link_of(node))
      return {directed_link, nodes_[node].parent};
    const PolyId poly = visits_[nodes_[node].visit].poly;
    // To miss a crowd, a way may leave a polygon and come back. A corridor cannot hold such a loop.
    const std::size_t known =
        crowds_ ? std::ranges::find(chain.all(), poly) - chain.all().begin() : chain.size();
    chain.resize(known);
    if (!chain.step_to(poly)) return {.whole = false};
  }
  return {};
}

bool trace_straight(const FilteredView& view, const NavLocation& start, const NavLocation& end,
                    PolyList& chain) {
  chain.step_to(start.poly);
  bool cheapest = view.is_cheapest(start.poly);
  if (cheapest && start.poly != end.poly) {
    cast_ray(view.graph(), view.access(), start.poly, flat(start.at), flat(end.at),
             [&](const FlatPortal& portal) {
               cheapest = view.is_cheapest(portal.to);
               return cheapest && chain.step_to(portal.to) && portal.to != end.poly;
             });
  }
  if (cheapest && chain.back() == end.poly) return true;
  chain.resize(0);
  return false;
}

}  // namespace throng
