#pragma once

#include <cstdint>
#include <span>

#include "throng/handle.hpp"
#include "throng/vec3.hpp"

namespace throng {

/// Who decides where an agent is.
enum class Mover : std::uint8_t {
  crowd,      ///< It follows its orders, avoids others and can be pushed.
  immovable,  ///< It stays put and takes no orders to move; others go round it.
  host,       ///< Only World::write_position moves it (the player, a vehicle); others keep clear.
};

/// An agent's size and how it moves. All of it can change between steps.
struct Body {
  float radius = 0.3F;     ///< Metres, 0.01 to 100.
  float height = 1.8F;     ///< Metres, 0.01 to 1000. Agents avoid each other only where heights overlap.
  float speed = 1.4F;      ///< Metres a second, 0 to 1000. A push can add a fifth to it.
  float acceleration = 8;  ///< Metres a second squared, 0.001 to 1e6. It limits braking too.
  float turn_rate = 8;     ///< Radians a second, 0.001 to 1e6. It limits the facing, not the velocity.
  float stopping_distance = 0.1F;  ///< Metres from its goal at which it has arrived; 0 to 1e6.
  float priority = 1;              ///< 0.001 to 1000. Of two agents, the lower gives way more.
  std::uint16_t layers = 1;        ///< The avoidance layers that it is in, a bit each.
  std::uint16_t avoids = 0xFFFF;   ///< The layers whose agents it avoids and is pushed by.
  Mover mover = Mover::crowd;
};

struct AgentDef {
  Vec3 position;         ///< Moved onto the nearest ground, unless the host moves this agent.
  Vec3 facing{0, 0, 1};  ///< Only its direction in the ground plane counts.
  Body body;
  std::uint8_t faction = 0;  ///< 0 to 31. Senses choose whom to notice by a mask of these.
  SenseProfileId senses = SenseProfileId::none;
  BehaviorId behavior = BehaviorId::none;
  AreaFilterId filter = AreaFilterId::standard;
};

struct MoveOptions {
  float speed_share = 1;         ///< The share of Body::speed to walk at, 0.001 to 1.
  float stopping_distance = -1;  ///< Metres; negative takes Body::stopping_distance.
  bool accept_nearest = false;   ///< If the goal is unreachable, walk as near to it as possible.
  bool hold = false;  ///< Once it has arrived, go back whenever others have pushed it well off its place.
};

/// What an agent is doing and, if it stands, why.
enum class AgentStatus : std::uint8_t {
  absent,            ///< No agent has this index.
  idle,              ///< It has no order.
  waiting_for_path,  ///< Its route is still being planned.
  walking,
  steered,          ///< It follows a velocity from World::steer.
  queueing,         ///< Others hold it up; it goes on when they move.
  blocked,          ///< It has made no headway, even after planning again. It keeps trying.
  waiting_at_link,  ///< An off-mesh link ahead is full.
  crossing_link,
  arrived,        ///< It reached its goal.
  crowded_out,    ///< It stopped at the edge of the crowd that stands on its goal.
  stopped_short,  ///< It reached the nearest point to an unreachable goal.
  unreachable,    ///< No route leads to its goal.
  immovable,
  moved_by_host,
  waiting_for_ground,  ///< It stands at the edge of the loaded ground, and its way leads on from there.
  dormant,             ///< Its ground is unloaded. It keeps its place and its order, and does nothing.
};

enum class RouteStatus : std::uint8_t {
  none,         ///< No goal.
  pending,      ///< Asked for and not yet answered.
  complete,     ///< It leads to the goal.
  partial,      ///< It leads as near to an unreachable goal as possible (MoveOptions::accept_nearest).
  unreachable,  ///< There is none.
  unloaded,     ///< It leads to the edge of the loaded ground, on the way to the goal.
};

const char* name_of(AgentStatus status);
const char* name_of(RouteStatus status);

enum class HoldupKind : std::uint8_t {
  none,
  agent,     ///< Another agent is in its way.
  obstacle,  ///< An obstacle has trapped it, covers its goal, or is what it has stopped at.
  passage,   ///< It waits for its turn at a passage with room for one.
  link,      ///< It waits for room on an off-mesh link.
  unloaded,  ///< The ground under it, or next on its way, is not loaded.
};

/// What keeps an agent from its goal.
struct Holdup {
  HoldupKind kind = HoldupKind::none;
  Vec3 position;  ///< Of that agent or obstacle, or where the passage or link begins.
  AgentId agent;
  Handle<struct ObstacleTag> obstacle;  ///< An ObstacleId.
};

/// The crowd round a point, as a mean over the last second or so.
struct CrowdSample {
  float density = 0;  ///< The share of the ground that agents cover. A packed crowd has about 0.8.
  Vec3 flow;          ///< The density times the mean direction in which they are bound.
};

/// One agent, copied out.
struct AgentState {
  Vec3 position;
  Vec3 velocity;         ///< How it moved in the last step, in the ground plane.
  Vec3 wanted_velocity;  ///< What it chose after avoidance, before pushes and walls.
  Vec3 facing;           ///< A unit vector in the ground plane.
  Vec3 goal;             ///< Of its last move order.
  Body body;
  std::uint8_t faction = 0;
  AgentStatus status = AgentStatus::absent;
  RouteStatus route = RouteStatus::none;
  std::uint8_t tier = 0;    ///< Its level of detail in the last step.
  bool is_distant = false;  ///< Whether it moves in strides. See Tier::move_every.
};

/// Every agent, indexed by AgentId::index. Where `ids` is null there is no agent. The memory stays
/// put for the world's life; the length grows as agents are added.
struct AgentColumns {
  std::span<const AgentId> ids;
  std::span<const float> x, y, z;
  std::span<const float> velocity_x, velocity_z;
  std::span<const float> wanted_velocity_x, wanted_velocity_z;
  std::span<const float> facing_x, facing_z;
  std::span<const float> radius, height;
  std::span<const std::uint8_t> faction;
  std::span<const AgentStatus> status;
  std::span<const RouteStatus> route;
};

}  // namespace throng
