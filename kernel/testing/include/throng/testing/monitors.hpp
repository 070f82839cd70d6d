// Monitors for the faults that players notice in game AI. Add them to a Watch. Times are simulated.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "throng/testing/watch.hpp"

namespace throng::testing {

/// The level, for monitors to hold agents against: from your physics, or from ground_of() in
/// throng/testing/nav_ground.hpp. Without a function, all is open space.
struct Ground {
  std::function<bool(Vec3 point)> holds;
  std::function<bool(Vec3 from, Vec3 to)> wall_between;
};

struct StuckDef {
  float seconds = 20;   ///< How long an agent on its way somewhere may stay...
  float metres = 0.5F;  ///< ...within this distance of one place, or behind it on its route.
  /// Pressed among others who are on their way, it only waits its turn, as long as someone within this
  /// distance has moved on in that time. 0 excuses no queue. At the mouth of a passage it may wait three
  /// times as long.
  float queue_metres = 5;
};
std::unique_ptr<Monitor> stuck_monitor(const StuckDef& def = {});

/// Two agents of whom neither avoids the other's layers are meant to overlap, and do not count.
struct StackingDef {
  float overlap = 0.5F;  ///< The share of two radii that counts as stacked, 0 to 1.
  float seconds = 3;     ///< How long it may last.
};
std::unique_ptr<Monitor> stacking_monitor(const StackingDef& def = {});

/// An agent is off the ground. Those on a link and those that the host moves do not count.
std::unique_ptr<Monitor> off_ground_monitor(Ground ground);

struct FlipFlopDef {
  std::uint32_t entries = 4;  ///< It fires when an agent comes into one state this often...
  float seconds = 2;          ///< ...within this time.
};
std::unique_ptr<Monitor> flip_flop_monitor(const FlipFlopDef& def = {});

struct PatrolDef {
  std::vector<AgentId> agents;
  std::vector<Vec3> waypoints;
  float radius = 1;    ///< Metres from a waypoint that count as a visit.
  float seconds = 60;  ///< The longest that an agent may go without visiting each.
  Name state;          ///< If not null, only time in this state counts.
};
std::unique_ptr<Monitor> patrol_monitor(const PatrolDef& def);

/// An agent emits `event` with a wall between it and the event's `other`.
std::unique_ptr<Monitor> wall_attack_monitor(Name event, Ground ground);

/// An agent that sees an enemy stands still and emits no event.
struct IdleDef {
  std::uint32_t factions = kAllFactions;  ///< Whom to watch.
  std::uint32_t enemies = kAllFactions;   ///< Its own faction never counts.
  float seconds = 2;                      ///< How long that may last.
  std::vector<Name> excused;              ///< States in which standing is right, such as Aim or Dead.
};
std::unique_ptr<Monitor> idle_monitor(const IdleDef& def = {});

/// The clock starts when an enemy is truly in view, whatever the agent's senses make of it.
struct ReactionDef {
  std::uint32_t factions = kAllFactions;  ///< Whom to watch.
  std::uint32_t enemies = kAllFactions;   ///< Its own faction never counts.
  float seconds = 0.5F;                   ///< The budget.
  std::vector<Name> states;  ///< Being in one of these is the reaction. If empty, seeing an enemy is.
};
std::unique_ptr<Monitor> reaction_monitor(const ReactionDef& def, Ground ground = {});

}  // namespace throng::testing
