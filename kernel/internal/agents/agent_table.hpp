#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/arena.hpp"
#include "base/math.hpp"
#include "base/prefetch.hpp"
#include "base/stream.hpp"
#include "throng/agent.hpp"

namespace throng {

/// An agent's index in every column: AgentId::index.
using Slot = std::uint32_t;

/// Slots are worked on, and their events buffered, in fixed blocks whatever the thread count.
inline constexpr std::uint32_t kBlockSize = 256;

/// The used part of one block. `end` is a multiple of kMaxLanes; some slots may be empty.
struct SlotRange {
  Slot begin;
  Slot end;
};

/// Where the agents of one block would move to, by slot % kBlockSize.
struct alignas(64) Targets {
  float x[kBlockSize], z[kBlockSize];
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
};

enum class LinkUse : std::uint8_t {
  none,
  waiting,   ///< The crowd holds it still.
  crossing,  ///< The crowd ignores it, and the navigator or the host moves it.
};

/// A wall near an agent: the edge of where its centre may go.
struct WallColumns {
  std::span<float> from_x, from_z, to_x, to_z;  ///< Walkable where cross(to - from, p - from) <= 0.
};
inline constexpr std::uint32_t kWallsPerAgent = 2;

/// The columns that all phases share. Every column has `capacity` entries, a multiple of kMaxLanes.
/// An agent keeps its slot for life. An empty slot holds zeros, so that SIMD code can run over it.
struct AgentTable {
  AgentTable(Arena& arena, std::uint32_t limit);

  std::uint32_t max_agents;
  std::uint32_t capacity;

  std::span<AgentId> id;  ///< Null in an empty slot.
  std::span<std::uint8_t> faction;

  // The body.
  std::span<float> radius, height, speed, acceleration, turn_rate, stopping_distance, priority;
  std::span<std::uint32_t> layer_bits;  ///< Body::layers in the low half, Body::avoids in the high.
  std::span<Mover> mover;

  // Motion. The navigator writes the position, the crowd the rest.
  std::span<float> x, y, z;
  std::span<float> velocity_x, velocity_z;
  std::span<float> wanted_x, wanted_z;
  std::span<float> facing_x, facing_z;
  std::span<AgentStatus> status;
  std::span<float> still_for;  ///< Seconds, as far as they count towards sleep. Any disturbance clears it.

  // Orders. Change them only through the functions below.
  std::span<Order> order;
  std::span<float> goal_x, goal_y, goal_z;
  std::span<float> steer_x, steer_z;
  std::span<float> speed_share, arrive_within;
  std::span<std::uint8_t> accept_nearest;
  std::span<float> look_x, look_z;  ///< A unit vector, or zero to face the way it walks.
  std::span<RouteRequest> route_request;
  /// The behavior node that gave the order and the look, plus one. Each new order puts it back to zero.
  std::span<std::uint16_t> order_owner, look_owner;

  // Guidance: the navigator's answer to a move order. Zero-length walls count as none.
  std::span<RouteStatus> route;
  std::span<Guidance> guidance;
  std::span<float> corner_x, corner_z;  ///< Where to head now, in a straight line.
  /// 0 if the corner ends the route, else above 0: the distance left from it, or a lower bound on that.
  std::span<float> beyond_corner;
  /// The unit direction after the corner; zero if there is no turn there.
  std::span<float> onward_x, onward_z;
  /// The height of the route's end, which stands in for the goal's: that may be in the air or under a hill.
  /// It is not saved, and the navigator restores it.
  std::span<float> end_y;
  std::span<LinkUse> link_use;
  WallColumns walls[kWallsPerAgent];

  /// Slots from here on are empty. Not a multiple of anything.
  std::uint32_t slot_count() const { return tally_[0].slot_count; }
  std::uint32_t count() const { return tally_[0].count; }
  std::uint32_t block_count() const { return (slot_count() + kBlockSize - 1) / kBlockSize; }
  SlotRange block(std::uint32_t index) const {
    return {index * kBlockSize, std::min((index + 1) * kBlockSize, (slot_count() + 7) / 8 * 8)};
  }

  bool alive(Slot slot) const { return id[slot].generation != 0; }
  bool contains(AgentId agent) const { return agent && agent.index < max_agents && id[agent.index] == agent; }
  /// A stale_handle failure unless contains(agent).
  Status check(AgentId agent) const;

  Vec3 position(Slot slot) const { return {x[slot], y[slot], z[slot]}; }
  Vec3 goal(Slot slot) const { return {goal_x[slot], goal_y[slot], goal_z[slot]}; }
  bool is_guided(Slot slot) const { return guidance[slot] != Guidance::none; }
  void prefetch_goal(Slot slot) const { prefetch_each(slot, goal_x, goal_y, goal_z); }
  Vec2 velocity(Slot slot) const { return {velocity_x[slot], velocity_z[slot]}; }
  Vec2 facing(Slot slot) const { return {facing_x[slot], facing_z[slot]}; }
  AgentColumns columns() const;
  Body body(Slot slot) const;
  void set_body(Slot slot, const Body& body);
  void set_position(Slot slot, Vec3 to) {
    if (to != position(slot)) still_for[slot] = 0;
    x[slot] = to.x;
    y[slot] = to.y;
    z[slot] = to.z;
  }

  // These touch only their own slot, so a task may call them for the agents of its block. The values
  // must be finite and in range. When a move ends, `order` is none and `status` says how it ended.
  void move_to(Slot slot, Vec3 target, const MoveOptions& options);
  void steer(Slot slot, Vec2 wanted);
  void stop(Slot slot);
  void face(Slot slot, Vec2 direction);
  /// Ends a move order as arrived, crowded_out, stopped_short or unreachable.
  void finish_move(Slot slot, AgentStatus how);
  void request_route(Slot slot, RouteRequest request) {
    route_request[slot] = std::max(route_request[slot], request);
  }

  /// Into the lowest empty slot.
  AgentId add(const AgentDef& def);
  void remove(Slot slot);

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  struct Tally {
    std::uint32_t count, slot_count, first_empty;
  };
  template <typename Table, typename Visit>
  static void for_each_column(Table& table, const Visit& visit);
  AgentStatus resting_status(Slot slot) const;
  bool is_sound(Slot slot) const;

  std::span<Tally> tally_;
  std::span<std::uint32_t> generation_;  ///< Of the last agent in each slot.
};

/// Fails with the name of the first field that is out of its range.
Status validate(const Body& body);
Status validate(const MoveOptions& options);
/// `what` names the value in the message, such as "position".
Status validate(Vec3 point, const char* what);

}  // namespace throng
