#include "crowd/mapping.hpp"

#include "crowd/crowd.hpp"

namespace throng {
namespace {

/// The share of its speed that a walker may lose and not count as held up.
constexpr float kToleratedLoss = 0.3F;
// Weights, against 1 for a walker that is stopped dead. One with nowhere to go makes way; one that the crowd
// does not move never does; and a barrier closes its street.
constexpr float kIdleDelay = 0.57F;
constexpr float kFixedWeight = 8;
constexpr float kBarrierDelay = 2;

/// Writes one for each of its layers, and returns their end.
CongestionSource* list_sources(const AgentTable& agents, float cell, Slot slot, CongestionSource* out) {
  const Vec3 position = agents.position(slot);
  const float radius = agents.radius[slot];
  const Vec2 velocity = agents.velocity(slot);
  Vec2 heading;
  float delay = agents.is_barrier[slot] != 0 ? kBarrierDelay : kIdleDelay;
  if (agents.is_guided(slot) && agents.guidance[slot] != Guidance::wait) {
    const std::int32_t bearing = agents.bearing[slot];
    heading = normalized(bearing != 0 ? unpacked_unit(bearing) : agents.corner(slot) - flat(position));
    const float cruise = std::max(agents.speed[slot] * agents.speed_share[slot], 1e-6F);
    delay = std::min(1 - dot(velocity, heading) / (cruise * (1 - kToleratedLoss)), 1.0F);
  } else if (velocity != Vec2{} &&
             (agents.order[slot] == Order::steer || agents.mover[slot] == Mover::host)) {
    heading = normalized(velocity);
    delay = 0;
  } else if (agents.order[slot] == Order::none) {
    *out++ = {CongestionLayer::standing,
              position,
              radius,
              {},
              agents.mover[slot] == Mover::crowd ? 1 : kFixedWeight};
  }
  *out++ = {CongestionLayer::everyone, position, radius, heading, 1};
  // A barrier is made thick, so that no line's samples fall on both sides of it.
  const float reach = agents.is_barrier[slot] != 0 ? std::max(radius, cell) : radius;
  if (delay > 0) *out++ = {CongestionLayer::slow, position, reach, heading, delay};
  return out;
}

}  // namespace

void prefetch_for_map(const AgentTable& agents, Slot slot) {
  prefetch_each(slot, agents.is_mapped, agents.x, agents.y, agents.z, agents.radius, agents.velocity_x,
                agents.velocity_z, agents.is_barrier, agents.order, agents.guidance, agents.bearing,
                agents.corner_x, agents.corner_z, agents.speed, agents.speed_share);
}

void add_to_map(Isa isa, const AgentTable& agents, CongestionMap& map, std::span<const Slot> slots) {
  constexpr std::size_t kAgents = 32, kLayers = 3;
  union Room {  // Left uninitialised.
    Room() {}
    CongestionSource sources[kAgents * kLayers];
  } room;
  for (std::size_t first = 0; first < slots.size(); first += kAgents) {
    CongestionSource* end = room.sources;
    for (const Slot slot : slots.subspan(first, std::min(kAgents, slots.size() - first)))
      end = list_sources(agents, map.cell(), slot, end);
    map.add(isa, {room.sources, end});
  }
}

}  // namespace throng
