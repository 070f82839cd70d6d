// Where each agent stands on its mesh, and its route.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "agents/byte_scan.hpp"
#include "agents/corridors.hpp"
#include "agents/follow_kernels.hpp"
#include "base/prefetch.hpp"
#include "core/core.hpp"
#include "dynamic/dynamic_navmesh.hpp"

namespace throng {

/// What is at the end of a corridor.
enum class CorridorEnd : std::uint8_t {
  none,  ///< There is no route.
  goal,
  cut,   ///< More of the route, which is planned again before the agent gets there.
  link,  ///< The rest is planned from the link's far end.
};

/// What an agent waits for from the planner. The values are bits, so that many can be tested at once.
enum class SearchNeed : std::uint8_t { none = 0, quick_search = 1, slot = 2, in_slot = 4 };

enum class LinkStage : std::uint8_t { none, approaching, queueing, admitted, crossing };

/// Where an agent is with a passage that has room for one. A later stage goes before an earlier.
enum class PassageStage : std::uint8_t { none, ahead, near, waiting, admitted, inside };

/// One cache line.
struct alignas(64) Route {
  PolyId poly =
      kNoPoly;  ///< That the agent stands on. None if it is on a link, trapped, dormant or host-moved.
  Corridor corridor{};
  NavLocation end;
  Vec3 goal;        ///< That `end` was worked out for.
  float drift = 0;  ///< Metres that the goal has moved since the search, weighted by cost.
  DirectedLinkId directed_link = kNoDirectedLink;  ///< That it heads for or is on.
  DirectedLinkId banned = kNoDirectedLink;         ///< The way back over the link just crossed.
  std::uint32_t ticket = 0;                        ///< The tick at which it came to the link.
  std::uint8_t mesh = 0;
  AreaFilterId filter = AreaFilterId::standard;
  CorridorEnd ending = CorridorEnd::none;
  RouteStatus answer = RouteStatus::none;
  bool end_in_sight = false;
};

/// Calls for one agent touch only that agent and its block's pool.
class Routes {
 public:
  Routes(Core& core, NavigatorView view, const DynamicNavMesh& navmesh, const NavigationDef& def);

  Route& operator[](Slot slot) { return routes_[slot]; }
  const Route& operator[](Slot slot) const { return routes_[slot]; }
  const FilteredView& view(Slot slot) const {
    return navmesh_.view(routes_[slot].mesh, routes_[slot].filter);
  }
  const NavGraph& graph(Slot slot) const { return navmesh_.graph(routes_[slot].mesh); }
  NavLocation location(Slot slot) const { return {agents_.position(slot), routes_[slot].poly}; }
  /// Its place, or for one that has no polygon the ground near it, if any.
  NavLocation location_or_nearest(Slot slot) const {
    return routes_[slot].poly != kNoPoly ? location(slot) : ground_near(slot);
  }
  /// Few agents need their route on any one step, so it is seldom in the cache.
  void prefetch(Slot slot) const { prefetch_line(&routes_[slot]); }
  void prefetch_corridor(Slot slot) const { corridors.prefetch(routes_[slot].corridor); }

  /// `kWhat` is one of NavGraph's prefetches, for the agent's polygon.
  template <void (NavGraph::*kWhat)(PolyId) const>
  void prefetch_graph(Slot slot) const {
    if (routes_[slot].poly != kNoPoly) (graph(slot).*kWhat)(routes_[slot].poly);
  }

  /// The same for the next polygons of its corridor too.
  template <void (NavGraph::*kWhat)(PolyId) const>
  void prefetch_chain(Slot slot, std::uint32_t count) const {
    prefetch_graph<kWhat>(slot);
    corridors.walk(routes_[slot].corridor, [&, &own = graph(slot)](PolyId poly) {
      (own.*kWhat)(poly);
      return --count > 0;
    });
  }

  void prefetch_next_polygon(Slot slot) const {
    const Corridor& corridor = routes_[slot].corridor;
    if (corridor.length > 0) graph(slot).prefetch_polygon(corridors.next(corridor));
  }
  void prefetch_end_polygon(Slot slot) const {
    if (routes_[slot].ending == CorridorEnd::goal) graph(slot).prefetch_polygon(routes_[slot].end.poly);
  }

  /// Sets the position and polygon. It leaves the corridor alone.
  void put(Slot slot, const NavLocation& location);
  /// The same for a place on another mesh, whose ground may have gone since. If so, the agent is moved off it
  /// or trapped there, and the game is told.
  void put_or_displace(Slot slot, const Mesh& before, const NavLocation& location);
  /// For one that has just been put somewhere: it goes dormant if its ground is unloaded, and else wakes.
  /// Returns whether it is dormant.
  bool update_dormancy(Slot slot);
  /// Sets the position to a point of the agent's polygon.
  void stand_at(Slot slot, Vec2 point);
  /// The same for a point of a facet, which is `offset` places on from the agent's own.
  void step_to_facet(Slot slot, int offset, Vec3 point) {
    facets[slot] += offset;
    set_outline(slot, outlines[slot][offset]);
    writes.position.set_position(slot, point);
  }
  /// For after the polygon or its tile data has changed.
  void cache_outline(Slot slot);
  void forget_outline(Slot slot);

  /// Makes a chain that starts with the agent's polygon its corridor. False if it had to be cut.
  bool set_corridor(Slot slot, std::span<const PolyId> chain, const NavLocation& end, CorridorEnd ending);
  void set_end(Slot slot, const NavLocation& end) {
    // Field by field: copying a whole that was just put together would stall.
    NavLocation& own = routes_[slot].end;
    own.at.x = end.at.x;
    own.at.y = end.at.y;
    own.at.z = end.at.z;
    own.poly = end.poly;
    writes.guidance.end_y[slot] = end.at.y;
  }
  /// Keeps the chain, and ends the route in its last polygon until the rest is planned.
  void cut_corridor(Slot slot, std::span<const PolyId> chain);
  /// Puts chain[1] onwards in place of the next `count` polygons. False if the end of the chain proved
  /// needless.
  bool replace_front(Slot slot, std::uint32_t count, std::span<const PolyId> chain, std::uint32_t worker);
  /// Fills an empty chain with the agent's polygon and up to `count` more. True if that is all.
  bool read_chain(Slot slot, std::uint32_t count, PolyList& chain) const;

  /// Notes that the route has a polygon in this one's tile.
  void cover(Slot slot, PolyId poly) { tiles[slot].add(TileBox::of(graph(slot).mesh(), tile_of(poly))); }
  /// Shrinks its box of tiles to where it stands.
  void cover_place(Slot slot);

  /// Forgets the route and any search for one. An agent on a link stays on it.
  void drop(Slot slot);
  void leave_link_queue(Slot slot);
  /// Has the route planned again, while the agent goes on along the old one.
  void ask(Slot slot) { needs[slot] = std::max(needs[slot], SearchNeed::quick_search); }
  /// Has the next follow phase work these out anew.
  void expire_steer_target(Slot slot) { steering_cache.target_radius_squared[slot] = kAlwaysNear; }
  void expire_walls(Slot slot) { steering_cache.wall_slack_squared[slot] = -1; }
  /// It holds wherever the agent goes, until it is made to expire.
  void keep_steer_target(Slot slot) {
    steering_cache.left_x[slot] = steering_cache.left_z[slot] = steering_cache.right_x[slot] =
        steering_cache.right_z[slot] = steering_cache.target_radius_squared[slot] = 0;
  }
  void clear_steer_target(Slot slot);
  void set_lane(Slot slot, Lane lane, Vec2 pivot = {}, float clearance = 0) {
    writes.guidance.lane[slot] = lane;
    writes.guidance.pivot_x[slot] = pivot.x;
    writes.guidance.pivot_z[slot] = pivot.z;
    writes.guidance.clearance[slot] = clearance;
  }
  void clear_walls(Slot slot);
  /// As an empty slot.
  void reset(Slot slot);
  /// The same for all slots, whatever they hold.
  void forget_all();

  NavigatorView writes;
  CorridorPool corridors;
  std::span<SearchNeed> needs;
  std::span<LinkStage> link_stages;
  std::span<PassageStage> passage_stages;
  std::span<std::uint32_t> passage_tickets;  ///< The tick at which it came to its passage.
  /// Holds the agent and its corridor, so that a change visits only the routes that may cross it. How much
  /// more it holds depends on history, so no result may.
  std::span<TileBox> tiles;
  SteeringCache steering_cache;
  std::span<std::uint16_t> facets;  ///< Which of its polygon's the agent stands on.
  /// Of that facet, or of a level polygon. A cache: it holds pointers, so it is no part of the state.
  std::span<const Outline*> outlines;

 private:
  static constexpr float kAlwaysNear = 1e30F;

  NavLocation ground_near(Slot slot) const;
  void cover(Slot slot, std::span<const PolyId> chain);
  /// Atomic, because the task of the block before reads ahead into this one.
  void set_outline(Slot slot, const Outline& outline) {
    std::atomic_ref(outlines[slot]).store(&outline, std::memory_order_relaxed);
  }

  Core& core_;
  const AgentTable& agents_;
  const DynamicNavMesh& navmesh_;
  std::span<Route> routes_;
};

}  // namespace throng
