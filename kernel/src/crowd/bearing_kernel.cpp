// Which way an agent walks through a crowd. It starts from its lane, and scores a fan of directions round
// that by the congestion a few strides on and by the headway that each would lose. This is one step of the
// search that continuum crowds make over the whole level.
#include "congestion/congestion_lanes.hpp"
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

/// Of the angles to the right.
constexpr std::uint32_t kFanSize = 6;
constexpr float kSines[kSlotsPerGroup] = {0.3F, -0.3F, 0.6F, -0.6F, 0.85F, -0.85F};
constexpr float kSampleShares[] = {0.25F, 0.5F, 0.75F, 1.0F};
/// So a barrier is not something to slide along for ever.
constexpr float kMostDelay = 16;
/// It looks this many cells ahead, or this share of the way to its corner.
constexpr float kReach = 5, kReachShare = 0.7F;
// Costs of a metre: the least delay that is worth a look round, then those of losing all headway, of changing
// its sine by 1, and of a sine of 1 to the left of an oncoming flow of 1.
constexpr float kLeastDelay = 0.6F;
constexpr float kHeadwayCost = 5;
constexpr float kTurningCost = 0.1F;
constexpr float kLeftCost = 15;
/// The share of the way to the best direction that it turns at once, so that a crowd does not weave.
constexpr float kEasing = 0.416F;
/// The mean cosine between its heading and those of a queue that it is in.
constexpr float kQueueAlignment = 0.6F;
/// In a queue it loses this much of its speed for each unit of density ahead above this, down to this share.
constexpr float kSlowing = 2, kSlowingAbove = 0.3F, kLeastPace = 0.42F;
constexpr float kLeastPassingPace = 0.9F;
/// Cells from its corner. Those at the head of a queue keep their speed, which keeps its door full.
constexpr float kFullPaceWithin = 3.3F;
constexpr float kLeastSine = 0.05F;
/// The setback, in radii, at which a lane has narrowed to nothing.
constexpr float kLaneLostAt = 3;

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
Vectors lane_heading(const CrowdFrame& frame, Slot slot, Vectors position, Vectors aim, Mask& in_lane) {
  const AgentTable& agents = *frame.agents;
  const Vectors to_pivot = load(agents.pivot_x, agents.pivot_z, slot) - position;
  const Floats per_distance = 1.0F / sqrt(dot(to_pivot, to_pivot) + kTiny);
  // A lane that leads it backwards narrows, or it would walk round the whole stream.
  const Floats setback = keep(is(agents.lane, slot, Lane::round_corner), load(frame.columns.setback, slot));
  const Floats clearance = load(agents.clearance, slot) * max(1.0F - setback * (1 / kLaneLostAt), 0.0F);
  const Vectors tangent = veered(to_pivot * per_distance, clamp(clearance * per_distance, -1.0F, 1.0F));
  const Mask cuts = (cross(aim, tangent) * clearance > 0.0F) & (dot(to_pivot, aim) > 0.0F);
  in_lane = is(agents.lane, slot, Lane::bypass) | (cuts & !is(agents.lane, slot, Lane::none));
  return select(in_lane, tangent, aim);
}

/// What the agents of one set of lanes see straight ahead.
struct Outlooks {
  float heading_x[kLanes], heading_z[kLanes];
  float reach[kLanes], weight[kLanes];
  float before[kLanes];  ///< The sine that it holds now.
  float oncoming[kLanes], cost_ahead[kLanes];
};

/// The best of the fan for the agent in `lane`. Few of a set need one, so here a lane is a direction.
float best_sine(const CrowdFrame& frame, Slot first, std::uint32_t lane, const Outlooks& outlooks) {
  const AgentTable& agents = *frame.agents;
  const Slot slot = first + lane;
  const Vectors position{agents.x[slot], agents.z[slot]};
  const Vectors heading{outlooks.heading_x[lane], outlooks.heading_z[lane]};
  const Ints storey = storey_of(frame.congestion, agents.y[slot]);
  const Floats reach = outlooks.reach[lane], weight = outlooks.weight[lane];
  float costs[kSlotsPerGroup];
  for (std::uint32_t index = 0; index < kFanSize; index += kLanes) {
    const Floats sine = load(kSines + index);
    const Vectors direction = veered(heading, sine);
    Floats free = 1.0F;
    for (const WallColumns& wall : agents.walls) {
      const Vectors from{wall.from_x[slot], wall.from_z[slot]}, to{wall.to_x[slot], wall.to_z[slot]};
      free = min(free, share_before(from - position, to - from, direction * reach));
    }
    Floats delay = 0.0F;
    for (const float share : kSampleShares) {
      const Vectors point = position + direction * (min(free, share) * reach);
      delay = delay + min(congestion_at(frame.congestion, point, storey, direction).delay(), kMostDelay);
    }
    const Floats lost = 1.0F - free * dot(direction, heading);
    store(costs + index, delay * weight + lost * kHeadwayCost +
                             abs(sine - outlooks.before[lane]) * kTurningCost -
                             weight * outlooks.oncoming[lane] * (sine * kLeftCost));
  }
  float best = 0, least = outlooks.cost_ahead[lane];
  for (std::uint32_t index = 0; index < kFanSize; ++index) {
    best = costs[index] < least ? kSines[index] : best;
    least = costs[index] < least ? costs[index] : least;
  }
  return best;
}

Ints choose_bearing(const CrowdFrame& frame, Slot slot, Mask looks) {
  const AgentTable& agents = *frame.agents;
  const CongestionGrid& grid = frame.congestion;
  const Vectors position = load(agents.x, agents.z, slot);
  const Vectors to_corner = load(agents.corner_x, agents.corner_z, slot) - position;
  const Floats distance = sqrt(dot(to_corner, to_corner) + kTiny);
  Mask in_lane;
  const Vectors heading = lane_heading(frame, slot, position, to_corner * (1.0F / distance), in_lane);
  const Floats reach = min(distance * kReachShare, grid.cell * kReach);
  const Ints storey = storey_of(grid, load(agents.y, slot));
  const Ints layers = load(agents.layer_bits, slot);
  const Floats weight = keep((layers >> 16 & layers & 0xFFFF) > 0, load(agents.congestion_weight, slot)) *
                        (1.0F / static_cast<float>(std::size(kSampleShares)));
  const Floats before =
      clamp(cross(heading, unpack_unit(as_floats(load(agents.bearing, slot)))), -0.9F, 0.9F);

  Floats ahead = 0.0F, oncoming = 0.0F, alike = 0.0F, density = 0.0F;
  for (const float share : kSampleShares) {
    const Congestion crowd =
        congestion_at(grid, position + heading * (reach * share), storey, heading, looks);
    ahead = ahead + min(crowd.delay(), kMostDelay);
    density = density + crowd.density;
    alike = alike + crowd.flow - crowd.density * kQueueAlignment;
    oncoming = oncoming + max(-crowd.flow, 0.0F);
  }
  // A bearing is held for some steps, in which the agent must not overshoot its corner.
  const Floats stride = load(agents.speed, slot) * static_cast<float>(2 * CongestionMap::kPeriod);
  const Mask has_room = distance > max(stride, grid.cell);
  // To pass those who queue for the same corner would gain nothing.
  const Mask in_queue = (alike > 0.0F) & (load(agents.beyond_corner, slot) > 0.0F);
  const Mask queues = in_queue & (distance < load(agents.radius, slot) * kNearCorner);
  // Pressing on would only spread the queue over the way of those who come out of its door.
  const Mask follows = in_queue & (distance > grid.cell * kFullPaceWithin);
  const Floats excess = density * (1.0F / static_cast<float>(std::size(kSampleShares))) - kSlowingAbove;
  const Floats pace = select(follows, clamp(1.0F - excess * kSlowing, kLeastPace, 1.0F), 1.0F);
  Mask chooses = has_room & (!(queues | (pace < kLeastPassingPace))) & looks & (ahead * weight > kLeastDelay);
  // To go round a stream that runs over its goal would only have it circle that. A gathering is another
  // matter.
  const Mask arrives = chooses & (alike < 0.0F) & is_near_goal(agents, slot, to_corner);
  if (any(arrives)) {
    const Ints standing = storey + static_cast<int>(CongestionLayer::standing);
    const Floats settled = congestion_at(grid, position + to_corner, standing, heading, arrives).density;
    chooses = chooses & !(arrives & (settled < kSettledAbove));
  }
  float sines[kLanes] = {};
  if (any(chooses)) {
    Outlooks outlooks;
    store(outlooks.heading_x, heading.x);
    store(outlooks.heading_z, heading.z);
    store(outlooks.reach, reach);
    store(outlooks.weight, weight);
    store(outlooks.before, before);
    store(outlooks.oncoming, oncoming);
    store(outlooks.cost_ahead, ahead * weight + abs(before) * kTurningCost);
    for (const std::uint32_t lane : SetBits(bits(chooses)))
      sines[lane] = best_sine(frame, slot, lane, outlooks);
  }
  const Floats eased = before + (load(sines) - before) * kEasing;
  const Mask veers = (has_room | is(agents.lane, slot, Lane::bypass)) & (in_lane | (abs(eased) > kLeastSine));
  return as_ints(keep(veers | (has_room & (pace < 1.0F)), pack_unit(veered(heading, eased) * pace)));
}

/// One who walks alone and straight leaves what comes to avoidance.
Mask looks_ahead(const AgentTable& agents, Slot slot) {
  return is_moving(agents, slot) & ((load_bytes(&agents.is_mapped[slot]) > 0) |
                                    !(load(agents.bearing, slot) == 0) | !is(agents.lane, slot, Lane::none));
}

}  // namespace

void prefetch_bearings(const CrowdFrame& frame, Slot first, Slot later) {
  const AgentTable& agents = *frame.agents;
  const CongestionGrid& grid = frame.congestion;
  prefetch_each(later, agents.is_mapped, agents.lane, agents.pivot_x, agents.pivot_z, agents.clearance,
                agents.layer_bits, agents.congestion_weight);
  for (Slot slot = first; slot < first + kSlotsPerGroup; slot += kLanes) {
    const Mask looks = looks_ahead(agents, slot);
    if (!any(looks)) continue;
    for (const WallColumns& wall : agents.walls)
      prefetch_each(slot, wall.from_x, wall.from_z, wall.to_x, wall.to_z);
    // One in a lane faces along it.
    const Vectors position = load(agents.x, agents.z, slot),
                  corner = load(agents.corner_x, agents.corner_z, slot);
    const Floats distance = length(corner - position);
    const Vectors way = select(is(agents.lane, slot, Lane::none), corner - position,
                               load(agents.facing_x, agents.facing_z, slot) * distance);
    const Vectors reach = way * min(grid.cell * kReach / (distance + kTiny), kReachShare);
    const Ints storey = storey_of(grid, load(agents.y, slot));
    for (const float share : kSampleShares)
      prefetch_congestion(grid, position + reach * share, storey, looks);
    // For review_approach too.
    if (const Mask sees_goal = looks & (load(agents.beyond_corner, slot) == 0.0F); any(sees_goal)) {
      prefetch_line(&agents.end_y[slot]);
      prefetch_congestion(grid, corner, storey + static_cast<int>(CongestionLayer::standing), sees_goal);
    }
  }
}

void choose_bearings(const CrowdFrame& frame, MotionColumns& motion, Slot first) {
  const AgentTable& agents = *frame.agents;
  for (Slot slot = first; slot < first + kSlotsPerGroup; slot += kLanes) {
    const Mask ordered = is(agents.order, slot, Order::move);
    if (!any(ordered)) continue;
    const Mask looks = looks_ahead(agents, slot);
    const Ints chosen = any(looks) ? select(looks, choose_bearing(frame, slot, looks), Ints(0)) : Ints(0);
    store(&motion.bearing[slot], select(ordered, chosen, load(agents.bearing, slot)));
  }
}

}  // namespace throng::THRONG_LANES
