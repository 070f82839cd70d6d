// Worlds, agents, orders, events and snapshots in C. See throng/world.hpp and throng/agent.hpp.
#pragma once

#include "throng/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint8_t ThrongIsa;
enum {
  THRONG_ISA_BEST,
  THRONG_ISA_SCALAR,
  THRONG_ISA_SSE2,
  THRONG_ISA_AVX2,
  THRONG_ISA_NEON,
  THRONG_ISA_AVX512
};

typedef struct ThrongWorldDef {
  uint32_t size;
  uint32_t max_agents;
  uint64_t seed;
  uint32_t events_per_agent;
  float max_substep_seconds;  ///< A longer step is split into equal parts.
  uint32_t max_substeps;
  uint32_t known_things;
  uint32_t max_stimuli;
  uint32_t rays_per_step;
  uint32_t posted_events;
  ThrongIsa isa;
  const ThrongScheduler* scheduler;  ///< Copied. Null: the calling thread does all the work.
  const ThrongAllocator* allocator;  ///< Copied. Null: the C++ heap, and on Linux mmap.
  uint32_t queries_per_step;
} ThrongWorldDef;
void throng_world_def_init(ThrongWorldDef* def, size_t size);

/// A world of open space; see throng/navmesh.h for one on a navmesh. A null `def` takes the defaults.
ThrongStatus throng_world_create(const ThrongWorldDef* def, ThrongWorld** world, ThrongError* error);
void throng_world_destroy(ThrongWorld* world);

/// Advances by `dt` seconds, even if it gives THRONG_OUT_OF_MEMORY: then only tile rebuilds are put off.
ThrongStatus throng_world_step(ThrongWorld* world, float dt, ThrongError* error);
uint64_t throng_world_tick(const ThrongWorld* world);
double throng_world_time(const ThrongWorld* world);
uint32_t throng_world_agent_count(const ThrongWorld* world);
uint64_t throng_world_state_hash(const ThrongWorld* world);

/// A counter of the last step by its name in throng/stats.hpp, such as "events_dropped".
ThrongStatus throng_world_counter(const ThrongWorld* world, const char* name, uint32_t* value,
                                  ThrongError* error);
/// Milliseconds of the last step in a phase, such as "avoid", or in the whole "step".
ThrongStatus throng_world_milliseconds(const ThrongWorld* world, const char* name, float* value,
                                       ThrongError* error);

// Agents.

typedef uint8_t ThrongMover;
enum { THRONG_MOVER_CROWD, THRONG_MOVER_IMMOVABLE, THRONG_MOVER_HOST };

typedef struct ThrongBody {
  uint32_t size;
  float radius, height;     ///< Metres.
  float speed;              ///< Metres a second.
  float acceleration;       ///< Metres a second squared.
  float turn_rate;          ///< Radians a second.
  float stopping_distance;  ///< Metres from its goal at which it has arrived.
  float priority;           ///< Of two agents, the lower gives way more.
  uint16_t layers, avoids;  ///< The avoidance layers that it is in, and those that it avoids; a bit each.
  ThrongMover mover;
} ThrongBody;
void throng_body_init(ThrongBody* body, size_t size);

typedef struct ThrongAgentDef {
  uint32_t size;
  ThrongVec3 position;
  ThrongVec3 facing;
  uint8_t faction;         ///< 0 to 31.
  uint8_t filter;          ///< From throng_filter_add, or 0 for the standard one.
  uint16_t senses;         ///< From throng_sense_profile_add, or 0 for none.
  uint16_t behavior;       ///< From throng_world_add_behavior, or 0 for none.
  const ThrongBody* body;  ///< Copied. Null takes the defaults.
} ThrongAgentDef;
void throng_agent_def_init(ThrongAgentDef* def, size_t size);

ThrongStatus throng_agent_add(ThrongWorld* world, const ThrongAgentDef* def, ThrongAgent* agent,
                              ThrongError* error);
ThrongStatus throng_agent_remove(ThrongWorld* world, ThrongAgent agent, ThrongError* error);
bool throng_agent_exists(const ThrongWorld* world, ThrongAgent agent);
ThrongStatus throng_agent_body(const ThrongWorld* world, ThrongAgent agent, ThrongBody* body,
                               ThrongError* error);
ThrongStatus throng_agent_set_body(ThrongWorld* world, ThrongAgent agent, const ThrongBody* body,
                                   ThrongError* error);
ThrongStatus throng_agent_set_faction(ThrongWorld* world, ThrongAgent agent, uint8_t faction,
                                      ThrongError* error);

typedef uint8_t ThrongAgentStatus;
enum {
  THRONG_AGENT_ABSENT,
  THRONG_AGENT_IDLE,
  THRONG_AGENT_WAITING_FOR_PATH,
  THRONG_AGENT_WALKING,
  THRONG_AGENT_STEERED,
  THRONG_AGENT_QUEUEING,
  THRONG_AGENT_BLOCKED,
  THRONG_AGENT_WAITING_AT_LINK,
  THRONG_AGENT_CROSSING_LINK,
  THRONG_AGENT_ARRIVED,
  THRONG_AGENT_CROWDED_OUT,
  THRONG_AGENT_STOPPED_SHORT,
  THRONG_AGENT_UNREACHABLE,
  THRONG_AGENT_IMMOVABLE,
  THRONG_AGENT_MOVED_BY_HOST,
  THRONG_AGENT_WAITING_FOR_GROUND,
  THRONG_AGENT_DORMANT
};

typedef uint8_t ThrongRouteStatus;
enum {
  THRONG_ROUTE_NONE,
  THRONG_ROUTE_PENDING,
  THRONG_ROUTE_COMPLETE,
  THRONG_ROUTE_PARTIAL,
  THRONG_ROUTE_UNREACHABLE,
  THRONG_ROUTE_UNLOADED
};

typedef struct ThrongAgentState {
  uint32_t size;
  ThrongVec3 position, velocity, wanted_velocity, facing, goal;
  uint8_t faction;
  ThrongAgentStatus status;
  ThrongRouteStatus route;
  uint8_t tier;
  uint8_t is_distant;
} ThrongAgentState;

ThrongStatus throng_agent_state(const ThrongWorld* world, ThrongAgent agent, ThrongAgentState* state,
                                ThrongError* error);

// Traffic. See World::set_congestion_weight, holdup and crowd_at.

/// 0 to 10, and 1 at first. With 0 the agent keeps to the shortest path, whatever the crowds.
ThrongStatus throng_agent_set_congestion_weight(ThrongWorld* world, ThrongAgent agent, float weight,
                                                ThrongError* error);

typedef uint8_t ThrongHoldupKind;
enum {
  THRONG_HOLDUP_NONE,
  THRONG_HOLDUP_AGENT,
  THRONG_HOLDUP_OBSTACLE,
  THRONG_HOLDUP_PASSAGE,
  THRONG_HOLDUP_LINK,
  THRONG_HOLDUP_UNLOADED
};

typedef struct ThrongHoldup {
  uint32_t size;
  ThrongVec3 position;  ///< Of that agent or obstacle, or where the passage or link begins.
  ThrongAgent agent;
  uint32_t obstacle_index, obstacle_generation;  ///< The fields of a ThrongObstacle.
  ThrongHoldupKind kind;
} ThrongHoldup;

ThrongStatus throng_agent_holdup(const ThrongWorld* world, ThrongAgent agent, ThrongHoldup* holdup,
                                 ThrongError* error);
/// The share of the ground round a point that agents cover, and that times the way they are bound.
ThrongStatus throng_world_crowd_at(const ThrongWorld* world, ThrongVec3 point, float* density,
                                   ThrongVec3* flow, ThrongError* error);

// Orders.

typedef struct ThrongMoveOptions {
  uint32_t size;
  float speed_share;        ///< Of the body's speed, 0.001 to 1.
  float stopping_distance;  ///< Metres; negative takes the body's.
  bool accept_nearest;      ///< If the goal is unreachable, walk as near to it as possible.
  uint32_t hold;  ///< Not 0: once it has arrived, go back whenever others have pushed it well off its place.
} ThrongMoveOptions;
void throng_move_options_init(ThrongMoveOptions* options, size_t size);

/// `options` may be null.
ThrongStatus throng_agent_move_to(ThrongWorld* world, ThrongAgent agent, ThrongVec3 goal,
                                  const ThrongMoveOptions* options, ThrongError* error);
ThrongStatus throng_agent_steer(ThrongWorld* world, ThrongAgent agent, ThrongVec3 velocity,
                                ThrongError* error);
ThrongStatus throng_agent_stop(ThrongWorld* world, ThrongAgent agent, ThrongError* error);
ThrongStatus throng_agent_face(ThrongWorld* world, ThrongAgent agent, ThrongVec3 direction,
                               ThrongError* error);
ThrongStatus throng_agent_teleport(ThrongWorld* world, ThrongAgent agent, ThrongVec3 position,
                                   ThrongError* error);
/// Tells where the host's physics or root motion put the agent.
ThrongStatus throng_agent_write_position(ThrongWorld* world, ThrongAgent agent, ThrongVec3 position,
                                         ThrongError* error);

// Level of detail. See throng/tier.hpp.

typedef struct ThrongTier {
  uint32_t size;
  float beyond;  ///< Metres from the nearest point of interest; infinity for pinned agents alone.
  uint32_t think_every, sense_every, avoid_every, move_every;  ///< 1 to 32.
} ThrongTier;
void throng_tier_init(ThrongTier* tier, size_t size);

enum { THRONG_TIER_BY_DISTANCE = 255 };

/// tiers[0] becomes tier 1; tier 0 skips nothing. All have one `size`.
ThrongStatus throng_world_set_tiers(ThrongWorld* world, const ThrongTier* tiers, size_t count,
                                    ThrongError* error);
ThrongStatus throng_world_set_points_of_interest(ThrongWorld* world, const ThrongVec3* points, size_t count,
                                                 ThrongError* error);
ThrongStatus throng_agent_pin_tier(ThrongWorld* world, ThrongAgent agent, uint32_t tier, ThrongError* error);

// Bulk reads.

typedef uint8_t ThrongColumn;
enum {
  THRONG_COLUMN_AGENT,            ///< ThrongAgent; null where there is no agent.
  THRONG_COLUMN_POSITION,         ///< ThrongVec3
  THRONG_COLUMN_VELOCITY,         ///< ThrongVec3
  THRONG_COLUMN_WANTED_VELOCITY,  ///< ThrongVec3
  THRONG_COLUMN_FACING,           ///< ThrongVec3
  THRONG_COLUMN_RADIUS,           ///< float
  THRONG_COLUMN_HEIGHT,           ///< float
  THRONG_COLUMN_FACTION,          ///< uint8_t
  THRONG_COLUMN_STATUS,           ///< ThrongAgentStatus
  THRONG_COLUMN_ROUTE             ///< ThrongRouteStatus
};

/// The length of the columns: every agent's index is below it.
uint32_t throng_world_slot_count(const ThrongWorld* world);
/// Copies the values of `count` indices from `first` on, `stride` bytes apart, such as into a field of
/// an array of structs. A stride of 0 packs them. `out` needs no alignment.
ThrongStatus throng_world_read(const ThrongWorld* world, ThrongColumn column, uint32_t first, uint32_t count,
                               void* out, size_t stride, ThrongError* error);

// Events. throng/event.hpp says what each kind carries. Skip kinds that you do not know.

typedef uint8_t ThrongEventKind;
enum {
  THRONG_EVENT_ARRIVED,
  THRONG_EVENT_UNREACHABLE,
  THRONG_EVENT_BLOCKED,
  THRONG_EVENT_LINK_ENTERED,
  THRONG_EVENT_LINK_EXITED,
  THRONG_EVENT_LINK_ABORTED,
  THRONG_EVENT_NOTICED,
  THRONG_EVENT_LOST,
  THRONG_EVENT_FORGOTTEN,
  THRONG_EVENT_STATE_ENTERED,
  THRONG_EVENT_STATE_EXITED,
  THRONG_EVENT_ACTION_STARTED,
  THRONG_EVENT_ACTION_HALTED,
  THRONG_EVENT_EMITTED,
  THRONG_EVENT_DISPLACED,
  THRONG_EVENT_TRAPPED,
  THRONG_EVENT_TOLD,
  THRONG_EVENT_WENT_DORMANT,
  THRONG_EVENT_WOKE
};

typedef struct ThrongEvent {
  ThrongEventKind kind;
  ThrongAgent agent, other;
  ThrongName name;
  uint32_t detail;
  float value;
} ThrongEvent;

/// The last step's events, by agent index. They last until the world next steps, loads or is restored.
const ThrongEvent* throng_world_events(const ThrongWorld* world, size_t* count);

// Snapshots. Both kinds expect a world with the same set-up: profiles, leaves and behaviors.

/// A rollback image is a fast copy for the same build, not a stored format.
size_t throng_world_rollback_size(const ThrongWorld* world);
/// What an image takes with the agents that there are now. No more than this is written or read.
size_t throng_world_least_rollback_size(const ThrongWorld* world);
ThrongStatus throng_world_take_rollback(const ThrongWorld* world, void* image, size_t size,
                                        ThrongError* error);
ThrongStatus throng_world_restore_rollback(ThrongWorld* world, const void* image, size_t size,
                                           ThrongError* error);

enum { THRONG_LEVEL_CHANGED = 1, THRONG_BEHAVIOR_CHANGED = 2 };

ThrongStatus throng_world_save(const ThrongWorld* world, ThrongBuffer** file, ThrongError* error);
/// `changes` may be null; it gets the bits above for what differs from the world that was saved.
ThrongStatus throng_world_load(ThrongWorld* world, const void* bytes, size_t size, uint32_t* changes,
                               ThrongError* error);

#ifdef __cplusplus
}
#endif
