// The agents' columns, grouped by the phase that owns them. phase_views.hpp says who may write which.
#pragma once

#include <algorithm>
#include <cassert>
#include <span>

#include "throng/agent.hpp"
#include "throng/portability.hpp"

namespace throng {

/// An agent's index in every column: AgentId::index.
using Slot = std::uint32_t;

/// A value for each slot. Unlike a span, it is read-only through a const reference.
template <typename T>
class Column {
 public:
  Column() = default;
  explicit Column(std::span<T> values) : values_(values) {}

  THRONG_ALWAYS_INLINE T& operator[](Slot slot) { return *at(slot); }
  THRONG_ALWAYS_INLINE const T& operator[](Slot slot) const { return *at(slot); }
  THRONG_ALWAYS_INLINE const T* data() const { return values_.data(); }
  std::span<T> first(std::size_t count) { return values_.first(count); }
  std::span<const T> first(std::size_t count) const { return values_.first(count); }

 private:
  THRONG_ALWAYS_INLINE T* at(Slot slot) const {
    assert(slot < values_.size());
    return values_.data() + slot;
  }

  std::span<T> values_;
};

enum class Order : std::uint8_t { none, move, steer };

/// What the navigator has yet to hear about an agent's order. A higher value replaces a lower one.
enum class RouteRequest : std::uint8_t {
  none,
  /// The order or its goal changed. Mend the old route where that is cheap; drop it if the order is no longer
  /// a move.
  update,
  replan,  ///< The old route is no good: the agent was teleported, or makes no headway.
};

/// Braking aims this many metres inside the stopping distance, so that the agent is sure to enter it. With a
/// stopping distance no longer than this, it therefore aims at the route's end.
inline constexpr float kArrivalOvershoot = 0.1F;

enum class Guidance : std::uint8_t {
  none,
  corner,  ///< The corner is valid; also during a pending re-plan.
  /// The same, and the rest of the route is direct enough for the stopping distance to end the order before
  /// the corner. A corner that ends the route always is.
  direct,
  /// It waits for its turn at a passage, and the corner is where it should stand meanwhile.
  wait,
};

/// How an agent leaves the straight line to its corner, for the sake of others.
enum class Lane : std::uint8_t {
  none,
  round_corner,  ///< It passes the pivot, which is a wall's corner, with its clearance to spare.
  keep_right,    ///< The same for a pivot on open ground ahead.
  round_goal,    ///< The same for its goal, round the crowd that stands there.
  bypass,        ///< It heads for the pivot, on its way round bodies that stand.
};

/// When a move order's `arrived` event is given.
enum class Report : std::uint8_t {
  at_end,
  now,    ///< The order was repeated to an agent that has settled, and so has ended already.
  never,  ///< It has been given, and the agent has set off again by itself.
};

enum class LinkUse : std::uint8_t {
  none,
  waiting,   ///< The crowd holds it still.
  crossing,  ///< The crowd ignores it, and the navigator or the host moves it.
};

/// Owned by the host, between steps.
struct BodyColumns {
  Column<AgentId> id;  ///< Null in an empty slot.
  Column<std::uint8_t> faction;
  Column<float> radius, height, speed, acceleration, turn_rate, stopping_distance, priority;
  Column<std::uint32_t> layer_bits;  ///< Body::layers in the low half, Body::avoids in the high.
  Column<Mover> mover;
  Column<float> congestion_weight;
};

/// Owned by the decide phase, and written only through Orders.
struct OrderColumns {
  Column<Order> order;
  Column<float> goal_x, goal_y, goal_z;
  Column<float> steer_x, steer_z;
  Column<float> speed_share, arrive_within;
  Column<std::uint8_t> accept_nearest, hold;
  Column<Report> report;
  Column<float> look_x, look_z;  ///< A unit vector, or zero to face the way it walks.
  /// The behavior node that gave the order and the look, plus one; zero for the game.
  Column<std::uint16_t> order_owner, look_owner;
};

/// How far an order has got. Decide starts it, plan answers it and move ends it, so all three write these.
struct ProgressColumns {
  Column<RouteRequest> route_request;
  Column<RouteStatus> route;
  Column<LinkUse> link_use;
  Column<AgentStatus> status;

  bool is_dormant(Slot slot) const { return status[slot] == AgentStatus::dormant; }
  /// A dormant agent stays so.
  void set_status(Slot slot, AgentStatus to) {
    if (!is_dormant(slot)) status[slot] = to;
  }
  void request_route(Slot slot, RouteRequest request) {
    route_request[slot] = std::max(route_request[slot], request);
  }
};

/// A wall near an agent: the edge of where its centre may go. One of no length counts as none.
struct WallColumns {
  Column<float> from_x, from_z, to_x, to_z;  ///< Walkable where cross(to - from, p - from) <= 0.
};
inline constexpr std::uint32_t kWallsPerAgent = 2;

/// Owned by the follow phase: the navigator's answer to a move order.
struct GuidanceColumns {
  Column<Guidance> guidance;
  Column<float> corner_x, corner_z;  ///< Where to head now, in a straight line.
  /// 0 if the corner ends the route, else above 0: the distance left from it, or a lower bound on that.
  Column<float> beyond_corner;
  /// The unit direction after the corner; zero if there is no turn there.
  Column<float> onward_x, onward_z;
  /// The height of the route's end, which stands in for the goal's: that may be in the air or under a hill.
  /// It is not saved, and the navigator restores it.
  Column<float> end_y;
  WallColumns walls[kWallsPerAgent];
  Column<Lane> lane;
  Column<float> pivot_x, pivot_z;
  Column<float> clearance;  ///< Metres. It passes to the right of the pivot if this is positive.
  /// Set for a body that the crowd does not move, once agents have found that they cannot get round it.
  Column<std::uint8_t> is_barrier;

  void clear_walls(Slot slot) {
    for (WallColumns& wall : walls)
      wall.from_x[slot] = wall.from_z[slot] = wall.to_x[slot] = wall.to_z[slot] = 0;
  }
};

/// Owned by the move phase. The plan phase also moves those on links, and those whose ground has gone.
struct PositionColumns {
  Column<float> x, y, z;
  Column<float> still_for;  ///< Seconds, as far as they count towards sleep. Any disturbance clears it.

  Vec3 position(Slot slot) const { return {x[slot], y[slot], z[slot]}; }
  void set_position(Slot slot, Vec3 to) {
    if (to != position(slot)) still_for[slot] = 0;
    x[slot] = to.x;
    y[slot] = to.y;
    z[slot] = to.z;
  }
};

/// Owned by the move phase.
struct MotionColumns {
  Column<float> velocity_x, velocity_z;
  Column<float> wanted_x, wanted_z;
  Column<float> facing_x, facing_z;
  /// The way to walk until it is next chosen, as a packed vector whose length is its share of its speed. Zero
  /// is straight for the corner, or for one who has settled, nowhere.
  Column<std::int32_t> bearing;
  /// Whether it goes on the congestion map at its next turn: not zero if it stands, or is in company.
  Column<std::uint8_t> is_mapped;
  static constexpr std::uint8_t kStands = 1, kInCompany = 2;
};

}  // namespace throng
