// Which way an agent walks through a crowd. It starts from its lane, and scores a fan of directions round
// that by the congestion a few strides on and by the headway that each would lose. This is one step of the
// search that continuum crowds make over the whole level.
#include "congestion/congestion_lanes.hpp"
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

/// Of the angles to the right.
constexpr float kSines[] = {0.3F, -0.3F, 0.6F, -0.6F, 0.85F, -0.85F};
constexpr float kSampleShares[] = {0.25F, 0.5F, 0.75F, 1.0F};
/// So a barrier is not something to slide along for ever.
constexpr float kMostDelay = 16;
/// It looks this many cells ahead, or this share of the way to its corner.
constexpr float kReach = 5, kReachShare = 0.7F;
// Costs of a metre: the least delay that is worth a look round, then those of losing all headway, of changing
// its sine by 1, and of a sine of 1 to the left of an oncoming flow of 1.
constexpr float kLeastDelay = 0.6F;
constexpr float kHeadwayCost = 3;
constexpr float kTurningCost = 0.1F;
constexpr float kLeftCost = 15;
/// The share of the way to the best direction that it turns at once, so that a crowd does not weave.
constexpr float kEasing = 0.35F;
/// The mean cosine between its heading and those of a queue that it is in.
constexpr float kQueueAlignment = 0.6F;
constexpr float kLeastSine = 0.05F;

/// The share of `ray` that comes before a wall, which starts at `from` as seen from the ray's origin.
Floats share_before(Vectors from, Vectors along, Vectors ray) {
  const Floats closing = cross(along, ray);
  const Floats per_closing = 1.0F / max(closing, kTiny);
  const Floats share = cross(along, from) * per_closing;
  const Floats place = cross(ray, from) * per_closing;
  const Mask hits = (closing > 0.0F) & (share > -0.01F) & (place >= 0.0F) & (place <= 1.0F);
  return select(hits, max(share, 0.0F), 1.0F);
}

/// The tangent to the circle round its pivot, for as long as the way to its corner would cut that circle.
Vectors lane_heading(const AgentTable& agents, Slot slot, Vectors position, Vectors aim, Mask& in_lane) {
  const Vectors to_pivot = load(agents.pivot_x, agents.pivot_z, slot) - position;
  const Floats per_distance = 1.0F / sqrt(dot(to_pivot, to_pivot) + kTiny);
  const Floats clearance = load(agents.clearance, slot);
  const Vectors tangent = veered(to_pivot * per_distance, clamp(clearance * per_distance, -1.0F, 1.0F));
  const Mask cuts = (cross(aim, tangent) * clearance > 0.0F) & (dot(to_pivot, aim) > 0.0F);
  in_lane = is(agents.lane, slot, Lane::bypass) | (cuts & !is(agents.lane, slot, Lane::none));
  return select(in_lane, tangent, aim);
}

Ints choose_bearing(const CrowdFrame& frame, Slot slot, Mask looks) {
  const AgentTable& agents = *frame.agents;
  const CongestionGrid& grid = frame.congestion;
  const Vectors position = load(agents.x, agents.z, slot);
  const Vectors to_corner = load(agents.corner_x, agents.corner_z, slot) - position;
  const Floats distance = sqrt(dot(to_corner, to_corner) + kTiny);
  Mask in_lane;
  const Vectors heading = lane_heading(agents, slot, position, to_corner * (1.0F / distance), in_lane);
  const Floats reach = min(distance * kReachShare, grid.cell * kReach);
  const Ints storey = storey_of(grid, load(agents.y, slot));
  const Ints layers = load(agents.layer_bits, slot);
  const Floats weight = keep((layers >> 16 & layers & 0xFFFF) > 0, load(agents.congestion_weight, slot)) *
                        (1.0F / static_cast<float>(std::size(kSampleShares)));
  const Floats before =
      clamp(cross(heading, unpack_unit(as_floats(load(agents.bearing, slot)))), -0.9F, 0.9F);

  Floats ahead = 0.0F, oncoming = 0.0F, alike = 0.0F;
  for (const float share : kSampleShares) {
    const Congestion crowd = congestion_at(grid, position + heading * (reach * share), storey, heading);
    ahead = ahead + min(crowd.delay(), kMostDelay);
    alike = alike + crowd.flow - crowd.density * kQueueAlignment;
    oncoming = oncoming + max(-crowd.flow, 0.0F);
  }
  // A bearing is held for some steps, in which the agent must not overshoot its corner.
  const Floats stride = load(agents.speed, slot) * static_cast<float>(2 * CongestionMap::kPeriod);
  const Mask has_room = distance > max(stride, grid.cell);
  // To pass those who queue for the same corner would gain nothing.
  const Mask queues = (alike > 0.0F) & (load(agents.beyond_corner, slot) > 0.0F) &
                      (distance < load(agents.radius, slot) * kNearCorner);
  const Mask chooses = has_room & (!queues) & looks & (ahead * weight > kLeastDelay);
  Floats best = 0.0F;
  if (any(chooses)) {
    Floats least = ahead * weight + abs(before) * kTurningCost;
    for (const float sine : kSines) {
      const Vectors direction = veered(heading, sine);
      Floats free = 1.0F;
      for (const WallColumns& wall : agents.walls) {
        const Vectors from = load(wall.from_x, wall.from_z, slot);
        free = min(free,
                   share_before(from - position, load(wall.to_x, wall.to_z, slot) - from, direction * reach));
      }
      Floats delay = 0.0F;
      for (const float share : kSampleShares) {
        const Vectors point = position + direction * (min(free, share) * reach);
        delay = delay + min(congestion_at(grid, point, storey, direction).delay(), kMostDelay);
      }
      const Floats lost = 1.0F - free * dot(direction, heading);
      const Floats cost = delay * weight + lost * kHeadwayCost + abs(before - sine) * kTurningCost -
                          oncoming * weight * (sine * kLeftCost);
      best = select(cost < least, sine, best);
      least = min(cost, least);
    }
  }
  const Floats eased = before + (keep(chooses, best) - before) * kEasing;
  const Mask veers = (has_room | is(agents.lane, slot, Lane::bypass)) & (in_lane | (abs(eased) > kLeastSine));
  return as_ints(keep(veers, pack_unit(veered(heading, eased))));
}

}  // namespace

void choose_bearings(const CrowdFrame& frame, MotionColumns& motion, Slot first) {
  const AgentTable& agents = *frame.agents;
  for (Slot slot = first; slot < first + kMaxLanes; slot += kLanes) {
    const Mask ordered = is(agents.order, slot, Order::move);
    if (!any(ordered)) continue;
    // One who walks alone and straight leaves what comes to avoidance.
    const Mask looks =
        is_moving(agents, slot) & ((load_bytes(&agents.is_mapped[slot]) > 0) |
                                   !(load(agents.bearing, slot) == 0) | !is(agents.lane, slot, Lane::none));
    const Ints chosen = any(looks) ? select(looks, choose_bearing(frame, slot, looks), Ints(0)) : Ints(0);
    store(&motion.bearing[slot], select(ordered, chosen, load(agents.bearing, slot)));
  }
}

}  // namespace throng::THRONG_LANES
