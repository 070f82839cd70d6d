// What a leaf in C can ask about the world. See throng/leaf.hpp, throng/leaf_queries.hpp and
// throng/position_query.hpp. With an `i` out of range or a null pointer, these do nothing and give zero.
#pragma once

#include "throng/c/minds.h"
#include "throng/c/senses.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { THRONG_ORDER_NONE, THRONG_ORDER_MOVE, THRONG_ORDER_STEER };

/// One of the call's own agents: what throng_call_read does not give.
typedef struct ThrongCallAgent {
  uint32_t size;
  ThrongVec3 goal;       ///< Of its last move order.
  float arrives_within;  ///< Metres from that goal.
  float speed, stopping_distance;
  ThrongMover mover;
  uint8_t order;  ///< A THRONG_ORDER_ constant.
  bool obeys_the_game;
  bool stands_still;
} ThrongCallAgent;
/// Set `size` in `agent`.
bool throng_call_self(const ThrongCall* call, size_t i, ThrongCallAgent* agent);

/// Fails the agent, and counts a node error.
void throng_call_fail_on_bad_value(ThrongCall* call, size_t i);
uint64_t throng_call_tick(const ThrongCall* call);
/// How many steps this tick stands for.
uint32_t throng_call_steps(const ThrongCall* call);
bool throng_call_has_navmesh(const ThrongCall* call);

// Knowledge.

/// As throng_agent_knowledge.
size_t throng_call_knowledge(const ThrongCall* call, size_t i, ThrongKnownThing* out, size_t capacity);
/// These take effect in the next step, but an agent that itself forgets does so at once.
bool throng_call_emit_stimulus(ThrongCall* call, size_t i, const ThrongStimulusDef* def);
bool throng_call_tell(ThrongCall* call, size_t i, ThrongAgent listener, const ThrongKnownThing* thing);
bool throng_call_tell_nearby(ThrongCall* call, size_t i, const ThrongKnownThing* thing, float range,
                             uint32_t factions);
/// With a null `thing` it forgets everything.
bool throng_call_forget(ThrongCall* call, size_t i, ThrongAgent agent, const ThrongKnownThing* thing);

// Other agents.

typedef struct ThrongAgentQuery {
  uint32_t size;
  ThrongVec3 position;
  float radius;
  ThrongVec3 direction;  ///< Of the cone.
  float cone_degrees;
  float max_height_difference;
  uint32_t factions;
  ThrongAgent except;
} ThrongAgentQuery;
void throng_agent_query_init(ThrongAgentQuery* query, size_t size);

/// Writes up to 64 of the nearest that match, and returns how many. It needs ThrongLeafDef::finds_agents.
size_t throng_call_find_agents(const ThrongCall* call, const ThrongAgentQuery* query, ThrongAgent* out,
                               size_t capacity);

// The ground. Each call answers a batch in place: the fields from `answer` on are results.

typedef uint8_t ThrongAnswer;
enum {
  THRONG_ANSWER_LATER,
  THRONG_ANSWER_YES,
  THRONG_ANSWER_NO,
  THRONG_ANSWER_TOO_FAR,
  THRONG_ANSWER_INVALID
};

typedef struct ThrongNearestQuery {
  uint32_t i;
  ThrongVec3 point;
  float within;
  ThrongAnswer answer;
  ThrongVec3 nearest;
} ThrongNearestQuery;
void throng_call_ask_nearest(const ThrongCall* call, ThrongNearestQuery* queries, size_t count);

/// Whether the agent could walk there in a straight line.
typedef struct ThrongRayQuery {
  uint32_t i;
  ThrongVec3 from, to;
  ThrongAnswer answer;
  ThrongVec3 end, normal;
} ThrongRayQuery;
void throng_call_ask_rays(const ThrongCall* call, ThrongRayQuery* queries, size_t count);

typedef struct ThrongSightQuery {
  uint32_t i;
  ThrongVec3 from, to;
  float from_height, to_height;  ///< Metres above those points.
  ThrongAnswer answer;
} ThrongSightQuery;
void throng_call_ask_sight(const ThrongCall* call, ThrongSightQuery* queries, size_t count);

typedef struct ThrongReachQuery {
  uint32_t i;
  ThrongVec3 from, to;
  ThrongAnswer answer;
} ThrongReachQuery;
void throng_call_ask_reach(const ThrongCall* call, ThrongReachQuery* queries, size_t count);

/// This and the next draw on ThrongLeafDef::search_budget, and may be answered THRONG_ANSWER_LATER.
typedef struct ThrongPathQuery {
  uint32_t i;
  ThrongVec3 from, to;
  uint32_t capacity;
  ThrongVec3* corners;  ///< Gets the first `capacity` corners.
  ThrongAnswer answer;
  uint32_t corner_count;
  float length, cost;
} ThrongPathQuery;
void throng_call_ask_paths(ThrongCall* call, ThrongPathQuery* queries, size_t count);

typedef struct ThrongRandomPointQuery {
  uint32_t i;
  ThrongVec3 centre;
  uint8_t method;  ///< This and the next three are as in ThrongWanderDef. 0 is within a circle.
  float range, spread;
  ThrongVec3 away;
  uint32_t draw;
  ThrongAnswer answer;
  ThrongVec3 point;
} ThrongRandomPointQuery;
void throng_call_ask_random_points(ThrongCall* call, ThrongRandomPointQuery* queries, size_t count);

// Position queries.

enum { THRONG_PATTERN_RING, THRONG_PATTERN_GRID, THRONG_PATTERN_COVER };

typedef struct ThrongPositionQuery {
  uint32_t size;
  uint8_t pattern;  ///< A THRONG_PATTERN_ constant.
  bool tests_hidden, tests_in_sight;
  ThrongVec3 centre;
  float radius, spacing;
  float min_path_cost, max_path_cost, path_cost_weight;
  ThrongVec3 distance_to;
  float min_distance, max_distance, distance_weight;
  ThrongVec3 angle_at, angle_from;
  float min_angle, max_angle, angle_weight;
  ThrongVec3 hidden_from;
  float hidden_from_height, hidden_height;  ///< Metres above that place, and above the point.
  ThrongVec3 in_sight_of;
  float in_sight_of_height, sight_height;
  float random_weight;
  float reserve;
} ThrongPositionQuery;
void throng_position_query_init(ThrongPositionQuery* query, size_t size);

/// It needs ThrongLeafDef::finds_positions.
bool throng_call_start_query(ThrongCall* call, size_t i, const ThrongPositionQuery* query);
/// Later, yes or no; invalid for an `i` out of range. `position` and `score` may be null.
ThrongAnswer throng_call_take_answer(ThrongCall* call, size_t i, ThrongVec3* position, float* score);

enum {
  THRONG_POINT_PASSED,
  THRONG_POINT_PATH_COST,
  THRONG_POINT_DISTANCE,
  THRONG_POINT_ANGLE,
  THRONG_POINT_RESERVED,
  THRONG_POINT_EXPOSED,
  THRONG_POINT_OUT_OF_SIGHT
};

typedef struct ThrongScoredPoint {
  ThrongVec3 position;
  float score;
  uint8_t verdict;  ///< A THRONG_POINT_ constant: the first test that it failed.
} ThrongScoredPoint;

/// Between steps: the points of the agent's last query, best first. Returns how many it wrote.
size_t throng_agent_scored_points(const ThrongWorld* world, ThrongAgent agent, ThrongScoredPoint* out,
                                  size_t capacity);
/// Between steps: false if the agent holds no reservation.
bool throng_agent_reserved_position(const ThrongWorld* world, ThrongAgent agent, ThrongVec3* position);

#ifdef __cplusplus
}
#endif
