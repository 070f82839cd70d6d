#include "crowd/settled.hpp"

#include "crowd/crowd.hpp"

namespace throng {
namespace {

/// There is a gap unless somebody is within this many contacts, and in a cone with this cosine. Where the
/// ground ahead is hollow the cone is narrower, or a ring round a hole would hold like an arch.
constexpr float kGapBeyond = 1.7F;
constexpr float kAheadCosine = 0.5F, kAheadCosineAtHollow = 0.8F;
constexpr float kHollowBelow = 0.4F;
/// Radii beyond its stopping distance.
constexpr float kWellOff = 3;

bool has_gap_ahead(const Crowd& crowd, Slot slot, Vec2 way, float cosine) {
  Crowd::Nearby nearby[kMaxNeighbors];
  bool is_blocked = false;
  for (const auto& [offset, contact] : std::span(nearby, crowd.nearby_of(slot, nearby))) {
    const float squared = dot(offset, offset), ahead = dot(offset, way);
    is_blocked |= (squared < contact * contact * (kGapBeyond * kGapBeyond)) &
                  (ahead * std::abs(ahead) > squared * cosine * cosine);
  }
  return !is_blocked;
}

}  // namespace

void review_settled(const Crowd& crowd, const Core& core, MoveView& writes, Slot slot) {
  const AgentTable& agents = core.agents;
  const CongestionMap& map = core.congestion;
  const Vec2 here = flat(agents.position(slot));
  const float radius = agents.radius[slot];
  if (agents.status[slot] == AgentStatus::arrived && agents.hold[slot] != 0 &&
      length(flat(agents.goal(slot)) - here) > agents.arrive_within[slot] + kWellOff * radius) {
    writes.orders.resume(slot);
  }
  if (agents.status[slot] != AgentStatus::crowded_out) return;

  // A short straight step needs no route.
  const bool sees_goal = agents.beyond_corner[slot] == 0;
  const Vec2 offset = (sees_goal ? flat(agents.goal(slot)) : agents.corner(slot)) - here;
  const Vec2 way = normalized(offset);
  std::int32_t& bearing = writes.motion.bearing[slot];
  const Vec2 ahead = here + way * std::min(map.cell(), length(offset));
  const bool is_hollow = map.at({ahead.x, agents.y[slot], ahead.z}).density < kHollowBelow;
  if (!crowd.chose_dodge(slot)) {
    // Nothing else wakes a sleeper when those ahead of it are removed.
    if (is_hollow) writes.position.still_for[slot] = 0;
  } else if (!has_gap_ahead(
                 crowd, slot, way,
                 is_hollow && length(offset) > 2 * map.cell() ? kAheadCosineAtHollow : kAheadCosine)) {
    bearing = 0;
  } else if (length(offset) < agents.arrive_within[slot] + 2 * radius || crowd.is_alone(slot)) {
    writes.orders.resume(slot);
  } else {
    bearing = packed_unit(way);
  }
}

}  // namespace throng
