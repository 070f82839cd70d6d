#include "behavior/agent_index.hpp"

#include "perception/observe.hpp"

namespace throng {

void AgentIndex::build(const Core& core) {
  constexpr float kUsualReach = 4;  // Metres. A search widens until it has found enough.
  index_.clear();
  layer_ = index_.add_layer(list_agents(core, kAllFactions, index_), kUsualReach,
                            [&](Slot slot) { return core.agents.position(slot); });
}

std::size_t AgentIndex::find(const Core& core, const AgentQuery& query, std::span<AgentId> out) const {
  if (layer_.count == 0 || out.empty()) return 0;
  Hit hits[kMaxNearest];
  NearestSearch search = {{hits, std::min<std::size_t>(out.size(), kMaxNearest)}};
  Probe probe = {
      query.position, query.radius, {}, cone_limit(query.cone_degrees), query.max_height_difference};
  if (query.cone_degrees < 360) probe.facing = normalized(flat(query.direction));
  probe.factions = query.factions;
  if (core.agents.contains(query.except))
    probe.except = make_tag(query.except.index, core.agents.faction[query.except.index]);
  const std::uint32_t count = THRONG_KERNEL(core.isa, find_nearest)(layer_, probe, search);
  std::ranges::transform(hits, hits + count, out.begin(),
                         [&](Hit hit) { return core.agents.id[index_in_tag(hit.tag)]; });
  return count;
}

}  // namespace throng
