// Compiled as pedantic C99, with every C header.
#include "guard_leaves.h"

#include "throng/import.h"

static void count_to(ThrongCall* call, void* user) {
  (void)user;
  for (size_t i = 0; i < throng_call_count(call); ++i) {
    ThrongValue count = {THRONG_TYPE_INTEGER, {0}};
    throng_call_state(call, i, &count.as.integer);
    ++count.as.integer;
    throng_call_set_state(call, i, &count.as.integer);
    throng_call_set(call, 1, i, count);
    if (count.as.integer == throng_call_get(call, 0, i).as.integer) throng_call_finish(call, i, true);
  }
}

static void count_halts(ThrongCall* call, void* user) { *(int*)user += (int)throng_call_count(call); }

ThrongLeafDef count_to_leaf(int* halts) {
  static const ThrongPort ports[] = {
      {sizeof(ThrongPort), "limit", THRONG_TYPE_INTEGER, THRONG_PORT_IN, "3", NULL},
      {sizeof(ThrongPort), "count", THRONG_TYPE_INTEGER, THRONG_PORT_OUT, NULL, NULL}};
  ThrongLeafDef def;
  throng_leaf_def_init(&def, sizeof def);
  def.name = "CountTo";
  def.ports = ports;
  def.port_count = 2;
  def.state_size = sizeof(int32_t);
  def.tick = count_to;
  def.halt = count_halts;
  def.user = halts;
  return def;
}

static void visit_last(ThrongCall* call, void* user) {
  (void)user;
  for (size_t i = 0; i < throng_call_count(call); ++i) {
    const ThrongAgent self = throng_call_agent(call, i);
    size_t count = 0;
    const ThrongVec3* points = throng_call_points(call, 0, i, &count);
    ThrongAgentStatus status = THRONG_AGENT_ABSENT;
    ThrongVec3 position = {0, 0, 0};
    throng_call_read(call, THRONG_COLUMN_STATUS, self, &status);
    throng_call_read(call, THRONG_COLUMN_POSITION, self, &position);
    if (throng_call_starting(call, i)) {
      if (count == 0 || !throng_call_move_to(call, i, points[count - 1], NULL))
        throng_call_finish(call, i, false);
    } else if (status == THRONG_AGENT_ARRIVED) {
      throng_call_emit(call, i, throng_name("visited"), self, position.x);
      throng_call_finish(call, i, true);
    }
  }
}

ThrongLeafDef visit_last_leaf(void) {
  static const ThrongPort ports[] = {
      {sizeof(ThrongPort), "points", THRONG_TYPE_POINTS, THRONG_PORT_IN, NULL, NULL}};
  ThrongLeafDef def;
  throng_leaf_def_init(&def, sizeof def);
  def.name = "VisitLast";
  def.ports = ports;
  def.port_count = 1;
  def.tick = visit_last;
  return def;
}
