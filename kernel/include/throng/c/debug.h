// Debug drawing and traces of trees in C. See throng/debug_draw.hpp and throng/minds.hpp.
#pragma once

#include "throng/c/minds.h"

#ifdef __cplusplus
extern "C" {
#endif

/// sRGB. An alpha of 255 is opaque.
typedef struct ThrongColor {
  uint8_t red, green, blue, alpha;
} ThrongColor;

/// Your debug renderer, which must not call the world. Shapes whose function is null are left out.
typedef struct ThrongDebugDraw {
  uint32_t size;
  void* user;
  void (*line)(void* user, ThrongVec3 a, ThrongVec3 b, ThrongColor color);
  void (*triangle)(void* user, ThrongVec3 a, ThrongVec3 b, ThrongVec3 c, ThrongColor color);
  /// Filled and level. If it is null, discs come as triangles.
  void (*disc)(void* user, ThrongVec3 center, float radius, ThrongColor color);
} ThrongDebugDraw;
void throng_debug_draw_init(ThrongDebugDraw* draw, size_t size);

/// colors[i] is for the agent of index i. Agents from `color_count` on get their status's colour.
ThrongStatus throng_draw_agents(const ThrongDebugDraw* draw, const ThrongWorld* world,
                                const ThrongColor* colors, size_t color_count, ThrongError* error);
ThrongStatus throng_draw_congestion(const ThrongDebugDraw* draw, const ThrongWorld* world,
                                    ThrongError* error);

enum {
  THRONG_DETAIL_NEIGHBORS = 1,
  THRONG_DETAIL_SENSES = 2,
  THRONG_DETAIL_KNOWLEDGE = 4,
  THRONG_DETAIL_SCORED_POINTS = 8
};

/// `details` has some of the bits above. A stale handle draws nothing.
ThrongStatus throng_draw_agent_details(const ThrongDebugDraw* draw, const ThrongWorld* world,
                                       ThrongAgent agent, uint32_t details, ThrongError* error);

// Traces.

typedef uint8_t ThrongOutcome;
enum {
  THRONG_OUTCOME_RUNNING,
  THRONG_OUTCOME_SUCCESS,
  THRONG_OUTCOME_FAILURE,
  THRONG_OUTCOME_SKIPPED,
  THRONG_OUTCOME_HALTED
};

typedef struct ThrongTraceRow {
  uint32_t node;
  ThrongOutcome outcome;
} ThrongTraceRow;

/// Records what each node does for one agent; a null agent stops it. It does not change the simulation.
ThrongStatus throng_world_set_traced(ThrongWorld* world, ThrongAgent agent, ThrongError* error);
/// The last tick's record. It lasts until the world next steps.
const ThrongTraceRow* throng_world_trace(const ThrongWorld* world, size_t* count);
/// Writes the agent's running nodes, parents first, and returns how many it wrote.
size_t throng_agent_active_nodes(const ThrongWorld* world, ThrongAgent agent, uint32_t* out, size_t capacity);

/// UTF-8 that need not end with a zero byte. It lasts as long as the object that gave it.
typedef struct ThrongText {
  const char* bytes;
  size_t length;
} ThrongText;

/// The text of a name that an entry or a behavior uses, such as a state's; empty for any other.
ThrongText throng_world_text_of(const ThrongWorld* world, ThrongName name);

typedef uint8_t ThrongNodeKind;
enum {
  THRONG_NODE_ACTION,
  THRONG_NODE_CONDITION,
  THRONG_NODE_CONTROL,
  THRONG_NODE_DECORATOR,
  THRONG_NODE_SUBTREE,
  THRONG_NODE_STATE,
  THRONG_NODE_TRANSITION
};

/// See throng::NodeInfo.
typedef struct ThrongNodeInfo {
  uint32_t size;
  ThrongNodeKind kind;
  ThrongText type, name, file;
  uint32_t line, parent, end, target;
} ThrongNodeInfo;

uint32_t throng_behavior_node_count(const ThrongBehavior* behavior);
ThrongStatus throng_behavior_node(const ThrongBehavior* behavior, uint32_t index, ThrongNodeInfo* node,
                                  ThrongError* error);

#ifdef __cplusplus
}
#endif
