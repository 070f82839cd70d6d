#include "bench/budget/waits.hpp"

#include <algorithm>

#include "behavior/mind_system.hpp"
#include "core/core.hpp"
#include "perception/perception.hpp"

namespace throng::bench {
namespace {

void keep_longer(std::optional<Wait>& longest, const Wait& wait) {
  if (!longest || wait.length > longest->length) longest = wait;
}

}  // namespace

void Waits::look(const samples::Simulation& simulation) {
  const World& world = simulation.world();
  const Perception& perception = Perception::of(WorldAccess::core(world));
  const PositionQueries& queries = static_cast<const MindSystem&>(world.minds()).leaf_world.positions;
  const AgentColumns agents = world.columns();
  const std::uint64_t tick = simulation.tick();
  const auto substep = static_cast<std::uint32_t>(world.tick());
  const double substeps_a_second = simulation.scene().rate * substep / static_cast<double>(tick);
  watched_.resize(agents.ids.size());
  for (std::uint32_t slot = 0; slot < agents.ids.size(); ++slot) {
    Watched& watched = watched_[slot];
    if (watched.agent != agents.ids[slot]) watched = {agents.ids[slot]};
    if (!watched.agent) continue;

    const bool waits =
        agents.route[slot] == RouteStatus::pending && agents.status[slot] != AgentStatus::dormant;
    watched.pending_ticks = waits ? watched.pending_ticks + 1 : 0;
    if (agents.route[slot] != RouteStatus::none)
      keep_longer(route_ticks_, {watched.pending_ticks > 0 ? watched.pending_ticks + 1.0 : 0, slot, tick});

    watched.queued_ticks = queries.is_waiting(slot) ? watched.queued_ticks + 1 : 0;
    if (queries.has_query(slot)) keep_longer(query_ticks_, {watched.queued_ticks + 1.0, slot, tick});

    if (world.senses().profile_of(watched.agent) == SenseProfileId::none) {
      watched.last_turn.reset();
      continue;
    }
    const std::uint32_t turn = perception.last_turn(slot);
    const std::uint32_t gap = std::max(turn - watched.last_turn.value_or(turn), substep + 1 - turn);
    watched.last_turn = turn;
    keep_longer(sense_ms_, {1000.0 * gap / substeps_a_second, slot, tick});
  }
}

}  // namespace throng::bench
