// Behaviors, the blackboard and the game's own leaves in C. See throng/minds.hpp and throng/leaf.hpp.
#pragma once

#include "throng/c/world.h"

#ifdef __cplusplus
extern "C" {
#endif

// Behaviors. throng/authoring.h compiles them.

/// Bytecode. It never changes, and worlds keep what they need of it, so destroy it when you like.
typedef struct ThrongBehavior ThrongBehavior;

ThrongStatus throng_behavior_from_bytes(const void* bytes, size_t size, ThrongBehavior** behavior,
                                        ThrongError* error);
ThrongStatus throng_behavior_to_bytes(const ThrongBehavior* behavior, ThrongBuffer** bytes,
                                      ThrongError* error);
void throng_behavior_destroy(ThrongBehavior* behavior);

ThrongStatus throng_world_add_behavior(ThrongWorld* world, const ThrongBehavior* behavior, uint16_t* id,
                                       ThrongError* error);
/// Its agents start the new one in the next step; their blackboards stay. If the two act alike, they carry on
/// undisturbed.
ThrongStatus throng_world_replace_behavior(ThrongWorld* world, uint16_t id, const ThrongBehavior* behavior,
                                           ThrongError* error);
/// Halts what the agent was doing. `id` may be 0, for none.
ThrongStatus throng_agent_set_behavior(ThrongWorld* world, ThrongAgent agent, uint16_t id,
                                       ThrongError* error);

/// Offers `event` to the transitions of the agent's state machine in the next step.
ThrongStatus throng_agent_post(ThrongWorld* world, ThrongAgent agent, ThrongName event, ThrongError* error);
/// The state of its outermost running state machine, or 0.
ThrongName throng_agent_machine_state(const ThrongWorld* world, ThrongAgent agent);

typedef struct ThrongStateChange {
  double time;
  ThrongName from, to;  ///< `from` is 0 if the machine has just started.
  uint32_t transition;  ///< The node that was taken.
  uint16_t behavior;
} ThrongStateChange;

/// Starts keeping every agent's last `count` state changes, up to 64; 0 stops it.
ThrongStatus throng_world_keep_state_changes(ThrongWorld* world, uint32_t count, ThrongError* error);
/// Writes them, the latest first, and returns how many.
size_t throng_agent_state_changes(const ThrongWorld* world, ThrongAgent agent, ThrongStateChange* out,
                                  size_t capacity);

// The blackboard.

typedef uint8_t ThrongValueType;
enum {
  THRONG_TYPE_BOOLEAN,
  THRONG_TYPE_INTEGER,
  THRONG_TYPE_REAL,
  THRONG_TYPE_VECTOR,
  THRONG_TYPE_AGENT,
  THRONG_TYPE_NAME,
  THRONG_TYPE_POINTS  ///< Only for input ports.
};

typedef struct ThrongValue {
  ThrongValueType type;
  union {
    bool boolean;
    int32_t integer;
    float real;
    ThrongVec3 vector;
    ThrongAgent agent;
    ThrongName name;
  } as;
} ThrongValue;

/// Gives every agent an entry, which starts at zero. Adding a behavior declares those that it uses.
ThrongStatus throng_blackboard_declare(ThrongWorld* world, const char* name, ThrongValueType type,
                                       ThrongError* error);
ThrongStatus throng_blackboard_set(ThrongWorld* world, ThrongAgent agent, ThrongName entry, ThrongValue value,
                                   ThrongError* error);
ThrongStatus throng_blackboard_get(const ThrongWorld* world, ThrongAgent agent, ThrongName entry,
                                   ThrongValue* value, ThrongError* error);
/// An entry of all agents, to read or write between steps: max_agents values of the member of
/// ThrongValue::as that `type` names, by agent index. It stays put for the world's life.
ThrongStatus throng_blackboard_column(ThrongWorld* world, ThrongName entry, ThrongValueType type,
                                      void** values, ThrongError* error);
/// Names a list of points, such as a patrol route, or replaces it.
ThrongStatus throng_blackboard_set_points(ThrongWorld* world, ThrongName name, const ThrongVec3* points,
                                          size_t count, ThrongError* error);

// Host actions. `ticket` is the `detail` of the THRONG_EVENT_ACTION_STARTED event.

ThrongStatus throng_action_input(const ThrongWorld* world, ThrongAgent agent, uint32_t ticket,
                                 ThrongName port, ThrongValue* value, ThrongError* error);
ThrongStatus throng_action_set_output(ThrongWorld* world, ThrongAgent agent, uint32_t ticket, ThrongName port,
                                      ThrongValue value, ThrongError* error);
ThrongStatus throng_action_finish(ThrongWorld* world, ThrongAgent agent, uint32_t ticket, bool success,
                                  ThrongError* error);

// The game's own leaves.

typedef uint8_t ThrongPortDirection;
enum { THRONG_PORT_IN, THRONG_PORT_OUT, THRONG_PORT_IN_OUT };

typedef struct ThrongPort {
  uint32_t size;  ///< Set it yourself, the same in all of a leaf's ports. Later fields will default to zero.
  const char* name;
  ThrongValueType type;
  ThrongPortDirection direction;
  /// The literal or "{entry}" that stands in when a tree leaves an input out. Null: it must be given. Empty:
  /// zero.
  const char* fallback;
  const char* description;  ///< May be null.
} ThrongPort;

typedef uint8_t ThrongLeafKind;
enum { THRONG_LEAF_CONDITION, THRONG_LEAF_INSTANT_ACTION, THRONG_LEAF_ACTION, THRONG_LEAF_HOST_ACTION };

/// One leaf node, ticked or halted for up to 64 agents.
typedef struct ThrongCall ThrongCall;

/// Called from worker threads, several at once. Write only what belongs to the call's agents, read only
/// what no other leaf writes, and do not call the world.
typedef void (*ThrongLeafFunction)(ThrongCall* call, void* user);

typedef struct ThrongLeafDef {
  uint32_t size;
  ThrongLeafKind kind;
  bool restarts;            ///< See throng::LeafDef.
  const char* name;         ///< The XML element.
  const char* description;  ///< May be null.
  const ThrongPort* ports;  ///< A call knows them by their place here.
  uint32_t port_count;      ///< At most 32.
  uint32_t state_size;      ///< Bytes kept for each agent while it runs; at most 256.
  ThrongLeafFunction tick;  ///< Null only for a host action.
  ThrongLeafFunction halt;  ///< May be null.
  void* user;
  uint32_t search_budget;  ///< These three are as in throng::LeafDef.
  bool finds_agents, finds_positions;
} ThrongLeafDef;
void throng_leaf_def_init(ThrongLeafDef* def, size_t size);

/// Add a leaf before the behaviors that use it. All of `def` is copied.
ThrongStatus throng_world_add_leaf(ThrongWorld* world, const ThrongLeafDef* def, ThrongError* error);

// Inside a leaf. `i` counts the call's agents from 0. With an `i` or a `port` out of range, these do
// nothing and give zero. throng/c/leaf_queries.h has what a leaf can ask about the world.

size_t throng_call_count(const ThrongCall* call);
ThrongAgent throng_call_agent(const ThrongCall* call, size_t i);
/// Whether the agent enters the leaf in this tick. Its state is then all zero.
bool throng_call_starting(const ThrongCall* call, size_t i);
/// Without it, an action keeps running, an instant action succeeds and a condition fails.
void throng_call_finish(ThrongCall* call, size_t i, bool success);

/// False for a port that the tree left out and that has no fallback.
bool throng_call_has(const ThrongCall* call, size_t port);
/// In the type that the port was declared with.
ThrongValue throng_call_get(const ThrongCall* call, size_t port, size_t i);
const ThrongVec3* throng_call_points(const ThrongCall* call, size_t port, size_t i, size_t* count);
/// Does nothing unless the port is bound to an entry.
void throng_call_set(ThrongCall* call, size_t port, size_t i, ThrongValue value);

/// Copy the leaf's state_size bytes. They are hashed and saved, so have no padding and no pointers in
/// them; and a damaged save file can put any bytes there.
void throng_call_state(const ThrongCall* call, size_t i, void* state);
void throng_call_set_state(ThrongCall* call, size_t i, const void* state);

/// One value of any agent; false if the handle is stale. Others' status and route change during a call.
bool throng_call_read(const ThrongCall* call, ThrongColumn column, ThrongAgent agent, void* out);

/// Orders; false if refused. `options` may be null. A halt takes them back.
bool throng_call_move_to(ThrongCall* call, size_t i, ThrongVec3 goal, const ThrongMoveOptions* options);
bool throng_call_steer(ThrongCall* call, size_t i, ThrongVec3 velocity);
bool throng_call_face(ThrongCall* call, size_t i, ThrongVec3 direction);
void throng_call_stop(ThrongCall* call, size_t i);
/// Whether the agent's last movement order came from this node.
bool throng_call_owns_movement(const ThrongCall* call, size_t i);

/// Sends the game a THRONG_EVENT_EMITTED.
void throng_call_emit(ThrongCall* call, size_t i, ThrongName name, ThrongAgent other, float value);
/// In [0, 1). The same for one seed, agent, node, tick and `draw`.
float throng_call_random(const ThrongCall* call, size_t i, uint32_t draw);
double throng_call_time(const ThrongCall* call);
float throng_call_dt(const ThrongCall* call);
/// Below the scheduler's worker count; for choosing work space.
uint32_t throng_call_worker(const ThrongCall* call);

#ifdef __cplusplus
}
#endif
