// By Little's law, a queue delays each agent by its length over its flow. The flow is in proportion to the
// width of the bottleneck, so each who is held up adds one over that width to the bottleneck's toll.
#include "agents/delays.hpp"

namespace throng {
namespace {

/// Seconds between two looks at an agent, and for which a toll remembers.
constexpr double kTollPeriod = 1;
constexpr float kMemory = 60;
/// Metres of toll for each agent in a lasting queue, where the bottleneck is a metre wide.
constexpr float kTollPerAgent = 3;
/// An agent that makes this share of its speed is not held up.
constexpr float kFreeShare = 0.8F;
/// Radii. A portal is measured between centres, and a tile's edge may split it.
constexpr float kExtraWidth = 4;
constexpr std::uint32_t kPolysAhead = 6;
/// A portal counts as wider by this share of its distance.
constexpr float kDistanceShare = 0.3F;

struct Bottleneck {
  PolyId from = kNoPoly, to = kNoPoly;
  float width = 0;
};

/// The portal that an agent most likely queues for: a narrow one, and near.
Bottleneck bottleneck_ahead(const Routes& routes, Slot slot) {
  PolyId room[kPolysAhead + 1];
  PolyList chain(room);
  routes.read_chain(slot, kPolysAhead, chain);
  const Vec2 here = flat(routes.location(slot).at);
  Bottleneck best;
  float least = kUnlimited;
  for (std::uint32_t index = 1; index < chain.size(); ++index) {
    const FlatPortal portal = routes.graph(slot).flat_portal(chain[index - 1], chain[index]);
    const float width = length(portal.left - portal.right);
    const float score = width + kDistanceShare * length(portal.left - here);
    if (score < least) best = {chain[index - 1], portal.to, width};
    least = std::min(least, score);
  }
  return best;
}

}  // namespace

void collect_tolls(const Core& core, const Routes& routes, Tolls& tolls) {
  const AgentTable& agents = core.agents;
  for_each_due(core.clock(), kTollPeriod, 1, [&](std::uint32_t) { tolls.fade(1 - 1 / kMemory); });
  if (!core.congestion.has_jams()) return;
  for_each_due(core.clock(), kTollPeriod, agents.block_count(), [&](std::uint32_t block) {
    struct Held {
      Slot slot;
      float share;
    } list[kBlockSize];
    std::uint32_t count = 0;
    for_each_set(agents.is_mapped, agents.block(block), [&](Slot slot) {
      const float cruise = agents.speed[slot] * agents.speed_share[slot] * kFreeShare;
      const float headway =
          dot(agents.velocity(slot), normalized(agents.corner(slot) - flat(agents.position(slot))));
      if (!agents.is_guided(slot) || headway >= cruise || cruise == 0) return;
      list[count++] = {slot, std::min(1 - headway / cruise, 1.0F)};
      routes.prefetch(slot);
    });
    for (const Held& held : std::span(list, count)) routes.prefetch_corridor(held.slot);
    for (const auto& [slot, share] : std::span(list, count)) {
      if (routes[slot].poly == kNoPoly) continue;
      const Bottleneck neck = bottleneck_ahead(routes, slot);
      if (neck.to == kNoPoly) continue;
      tolls.add(Tolls::key_of(routes[slot].mesh, neck.from, neck.to),
                share * (kTollPerAgent / kMemory) / (neck.width + kExtraWidth * agents.radius[slot]));
    }
  });
}

}  // namespace throng
