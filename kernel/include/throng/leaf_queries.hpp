// What a leaf can ask about the world: the arguments of LeafCall::recall and LeafCall::ask.
#pragma once

#include <cstdint>
#include <optional>

#include "throng/senses.hpp"
#include "throng/wander.hpp"

namespace throng {

enum class SensedBy : std::uint8_t { anything, sight, hearing, proximity };

/// Picks among the things that an agent knows of.
struct KnownFilter {
  Name kind;                  ///< A kind of stimulus. Null takes agents.
  bool any_stimulus = false;  ///< Takes stimuli of every kind, in place of `kind`.
  /// A sense takes only what it sensed on the agent's last turn. `anything` also takes what is remembered.
  SensedBy sensed_by = SensedBy::anything;
  std::uint32_t factions = kAllFactions;
  std::optional<AgentId> source;  ///< Only this agent, or stimuli that it caused.
  float within = kUnlimited;      ///< Metres to the last known position.
  float max_age = kUnlimited;     ///< Seconds, for a thing that is no longer sensed.
  /// Above 0, it takes only things with at least this awareness, and among them agents that it only suspects.
  float min_awareness = 0;
};

/// The part of a KnownThing that most leaves need.
struct KnownPlace {
  Vec3 position;
  Name kind;
  AgentId source;
  bool lost = false;
};

enum class Answer : std::uint8_t {
  later,  ///< The budget is spent: ask again in the next tick.
  yes,
  no,
  too_far,  ///< The search outgrew NavigationDef::quick_search_nodes.
  invalid,  ///< An input is out of range. It is counted in Counter::node_errors.
};

// In each query, `i` is one of the call's agents. Its size and area filter choose the ground, which is as it
// is now, with obstacles, links and closed areas. A `from` is moved onto the ground within
// NavigationDef::placing_distance; if there is none, the answer is no. The fields from `answer` on are
// results.

/// The nearest point of the ground.
struct NearestQuery {
  std::uint32_t i = 0;
  Vec3 point;
  float within = 2;  ///< Metres, sideways and up or down; 0 to 100.
  Answer answer = Answer::later;
  Vec3 nearest;
};

/// Whether the agent could walk there in a straight line. The height of `to` is ignored.
struct RayQuery {
  std::uint32_t i = 0;
  Vec3 from, to;
  Answer answer = Answer::later;
  Vec3 end;     ///< On the ground: where the ray met a wall, or else its end.
  Vec3 normal;  ///< Of that wall, pointing back into the ground.
};

/// Whether one place can be seen from another, whatever the range and the cone. The host's SightTester is not
/// asked. As for senses on a navmesh, a `from` with no ground sees everything.
struct SightQuery {
  std::uint32_t i = 0;
  Vec3 from, to;
  /// Metres above those points, 0 to 1,000. They count where the level's triangles block sight.
  float from_height = 1.6F, to_height = 0.9F;
  Answer answer = Answer::later;
};

/// Whether a route leads there. It needs no search.
struct ReachQuery {
  std::uint32_t i = 0;
  Vec3 from, to;
  Answer answer = Answer::later;
};

/// The route that leads there. It draws on LeafDef::search_budget.
struct PathQuery {
  std::uint32_t i = 0;
  Vec3 from, to;
  std::uint32_t capacity = 0;
  Vec3* corners = nullptr;  ///< Gets the first `capacity` corners, from the start on.
  Answer answer = Answer::later;
  std::uint32_t corner_count = 0;  ///< With both ends. It may be more than `capacity`.
  float length = 0;                ///< Metres.
  float cost = 0;                  ///< With the costs of areas and links.
};

/// A random point that the agent can reach. It draws on LeafDef::search_budget.
struct RandomPointQuery {
  std::uint32_t i = 0;
  Vec3 centre;  ///< What WanderDef::range is measured from.
  WanderDef def;
  std::uint32_t draw = 0;  ///< Tells apart the points of one agent in one tick.
  Answer answer = Answer::later;
  Vec3 point;
};

}  // namespace throng
