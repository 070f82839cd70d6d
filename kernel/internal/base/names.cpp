// The text of each public enumerator.
#include "throng/agent.hpp"
#include "throng/event.hpp"
#include "throng/host.hpp"
#include "throng/stats.hpp"

namespace throng {
namespace {

template <auto Last, std::size_t Count>
const char* pick(decltype(Last) value, const char* const (&names)[Count]) {
  static_assert(static_cast<std::size_t>(Last) + 1 == Count, "one name for each enumerator");
  return value <= Last ? names[static_cast<std::size_t>(value)] : "unknown";
}

}  // namespace

const char* name_of(Isa isa) {
  static constexpr const char* kNames[] = {"best", "scalar", "sse2", "avx2", "neon", "avx512"};
  return pick<Isa::avx512>(isa, kNames);
}

const char* name_of(AgentStatus status) {
  static constexpr const char* kNames[] = {
      "absent",        "idle",      "waiting_for_path", "walking",
      "steered",       "queueing",  "blocked",          "waiting_at_link",
      "crossing_link", "arrived",   "crowded_out",      "stopped_short",
      "unreachable",   "immovable", "moved_by_host",    "waiting_for_ground",
      "dormant"};
  return pick<AgentStatus::dormant>(status, kNames);
}

const char* name_of(RouteStatus status) {
  static constexpr const char* kNames[] = {"none",    "pending",     "complete",
                                           "partial", "unreachable", "unloaded"};
  return pick<RouteStatus::unloaded>(status, kNames);
}

const char* name_of(EventKind kind) {
  static constexpr const char* kNames[] = {"arrived",       "unreachable",   "blocked",      "link_entered",
                                           "link_exited",   "link_aborted",  "noticed",      "lost",
                                           "forgotten",     "state_entered", "state_exited", "action_started",
                                           "action_halted", "emitted",       "displaced",    "trapped",
                                           "told",          "went_dormant",  "woke"};
  return pick<EventKind::woke>(kind, kNames);
}

const char* name_of(Phase phase) {
  static constexpr const char* kNames[] = {"index",  "perceive", "decide", "plan",
                                           "follow", "avoid",    "move",   "publish"};
  return pick<Phase{kPhaseCount - 1}>(phase, kNames);
}

const char* name_of(Counter counter) {
  static constexpr const char* kNames[] = {
      "agents",        "events_dropped", "time_dropped",   "neighbors_sampled", "searches",
      "search_work",   "routes_pending", "corridors_cut",  "slow_moves",        "tiles_rebuilt",
      "tiles_pending", "agents_sensed",  "sight_rays",     "senses_deferred",   "stimuli_dropped",
      "node_errors",   "wanders_cut",    "agents_thought", "agents_coasting",   "agents_asleep",
      "pieces_lost",   "agents_distant"};
  return pick<Counter{kCounterCount - 1}>(counter, kNames);
}

}  // namespace throng
