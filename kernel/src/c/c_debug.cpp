// Debug drawing, and traces of trees.
#include "c_boundary/host_draw.hpp"
#include "c_boundary/objects.hpp"

using namespace throng;
using namespace throng::c;

static_assert(same_values({Outcome::running, Outcome::success, Outcome::failure, Outcome::skipped,
                           Outcome::halted},
                          THRONG_OUTCOME_HALTED));
static_assert(same_values({NodeKind::action, NodeKind::condition, NodeKind::control, NodeKind::decorator,
                           NodeKind::subtree, NodeKind::state, NodeKind::transition},
                          THRONG_NODE_TRANSITION));
static_assert(sizeof(TraceRow) == sizeof(ThrongTraceRow) &&
              offsetof(TraceRow, outcome) == offsetof(ThrongTraceRow, outcome));

static ThrongText c_text(std::string_view text) { return {text.data(), text.size()}; }

void throng_debug_draw_init(ThrongDebugDraw* draw, size_t size) { init_sized<Zeros>(draw, size); }

ThrongStatus throng_draw_agents(const ThrongDebugDraw* draw, const ThrongWorld* world,
                                const ThrongColor* colors, size_t color_count, ThrongError* error) {
  return drawing(draw, error, THRONG_NEEDS(draw, world), [&](DebugDraw& out) {
    THRONG_TRY(check_array("colors", colors, color_count));
    draw_agents(out, native(world), {reinterpret_cast<const Color*>(colors), color_count});
    return Status();
  });
}

ThrongStatus throng_draw_congestion(const ThrongDebugDraw* draw, const ThrongWorld* world,
                                    ThrongError* error) {
  return drawing(draw, error, THRONG_NEEDS(draw, world), [&](DebugDraw& out) {
    draw_congestion(out, native(world));
    return Status();
  });
}

ThrongStatus throng_draw_agent_details(const ThrongDebugDraw* draw, const ThrongWorld* world,
                                       ThrongAgent agent, uint32_t details, ThrongError* error) {
  return drawing(draw, error, THRONG_NEEDS(draw, world), [&](DebugDraw& out) {
    THRONG_TRY(check_choice("details", details, 2 * THRONG_DETAIL_SCORED_POINTS - 1));
    if ((details & THRONG_DETAIL_NEIGHBORS) != 0) draw_neighbors(out, native(world), from_c(agent));
    if ((details & THRONG_DETAIL_SENSES) != 0) draw_senses(out, native(world), from_c(agent));
    if ((details & THRONG_DETAIL_KNOWLEDGE) != 0) draw_knowledge(out, native(world), from_c(agent));
    if ((details & THRONG_DETAIL_SCORED_POINTS) != 0) draw_scored_points(out, native(world), from_c(agent));
    return Status();
  });
}

ThrongStatus throng_world_set_traced(ThrongWorld* world, ThrongAgent agent, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(world), [&] { return native(world).minds().set_traced(from_c(agent)); });
}

const ThrongTraceRow* throng_world_trace(const ThrongWorld* world, size_t* count) {
  const auto rows = world != nullptr ? native(world).minds().trace() : std::span<const TraceRow>();
  if (count != nullptr) *count = rows.size();
  return reinterpret_cast<const ThrongTraceRow*>(rows.data());
}

size_t throng_agent_active_nodes(const ThrongWorld* world, ThrongAgent agent, uint32_t* out,
                                 size_t capacity) {
  if (world == nullptr || out == nullptr) return 0;
  return native(world).minds().active_nodes(from_c(agent), {out, capacity});
}

ThrongText throng_world_text_of(const ThrongWorld* world, ThrongName name) {
  return world != nullptr ? c_text(native(world).minds().text_of(Name::from_hash(name))) : ThrongText{};
}

uint32_t throng_behavior_node_count(const ThrongBehavior* behavior) {
  return behavior != nullptr ? behavior->behavior.node_count() : 0;
}

ThrongStatus throng_behavior_node(const ThrongBehavior* behavior, uint32_t index, ThrongNodeInfo* node,
                                  ThrongError* error) {
  return guarded(error, THRONG_NEEDS(behavior, node), [&] {
    THRONG_TRY(check_choice("index", index, behavior->behavior.node_count() - 1));
    const NodeInfo info = behavior->behavior.node(index);
    const ThrongNodeInfo whole{.kind = static_cast<ThrongNodeKind>(info.kind),
                               .type = c_text(info.type),
                               .name = c_text(info.name),
                               .file = c_text(info.file),
                               .line = info.line,
                               .parent = info.parent,
                               .end = info.end,
                               .target = info.target};
    return write_sized("ThrongNodeInfo", whole, node);
  });
}
