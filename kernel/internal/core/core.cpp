#include "core/core.hpp"

#include "simd/dispatch.hpp"

namespace throng {

Core::Core(Arena& memory, const WorldDef& def, const AgentTable& table)
    : arena(memory),
      jobs(def.scheduler),
      agents(table),
      tiers(memory, agents),
      events(memory, agents.capacity, def.events_per_agent),
      congestion(memory, agents.capacity),
      isa(resolve(def.isa)),
      clock_(memory.state<Clock>(1)),
      counters_(memory.scratch<Counters>(jobs.max_workers())) {
  if (!memory.failed()) clock().seed = def.seed;
}

std::array<std::uint32_t, kCounterCount> Core::take_counters() {
  std::array<std::uint32_t, kCounterCount> totals{};
  for (Counters& worker : counters_) {
    for (std::size_t index = 0; index < kCounterCount; ++index) totals[index] += worker.values[index];
    worker = {};
  }
  return totals;
}

}  // namespace throng
