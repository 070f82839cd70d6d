// The preferred velocity: what each agent would do if it were alone. It is the "arrive" behaviour of Reynolds
// ("Steering behaviors for autonomous characters", 1999), with braking worked out for whole steps so that the
// agent stops on its goal at any step length. The result is packed for avoidance, in cell order.
#include "crowd/lane_helpers.hpp"
#include "simd/streaming.hpp"

namespace throng::THRONG_LANES {
namespace {

/// Braking with all of the acceleration would leave none to correct the course, and agents would orbit.
constexpr float kBrakingShare = 0.6F;
/// From this many agents on, their records would leave the cache before avoidance reads them anyway.
constexpr std::uint32_t kStreamFrom = 65536;
constexpr float kNoWall = 1000;
constexpr float kWallEnd = 0.02F;

Vectors towards_corner(const AgentTable& agents, LaneSet slot, Vectors position, float dt) {
  const Vectors offset = load(agents.corner_x, agents.corner_z, slot) - position;
  const Floats distance = sqrt(dot(offset, offset) + kTiny);
  const Floats left =
      max(distance_to_stop(agents, slot, position, distance + min(load(agents.beyond_corner, slot), 1e6F)),
          kLeastArrivalRadius);
  // The speed from which steps of dt, each slower than the last, cover just what is left.
  const Floats braking = load(agents.acceleration, slot) * kBrakingShare;
  const Floats half_step = braking * (dt / 2);
  const Floats stoppable =
      min(sqrt(half_step * half_step + braking * left * 2.0F) - half_step, left * (1 / dt));
  const Floats cruise = load(agents.speed, slot) * load(agents.speed_share, slot);
  return offset * (min(cruise, stoppable) / distance);
}

/// A wall counts only while the agent is beside it. At its ends the mesh itself stops the agent, and a
/// half-plane there would close off the way round a corner.
THRONG_ALWAYS_INLINE void pack_wall(const WallColumns& wall, LaneSet slot, Vectors position, Floats& normal,
                                    Floats& distance) {
  const Vectors from = load(wall.from_x, wall.from_z, slot);
  const Vectors along = load(wall.to_x, wall.to_z, slot) - from;
  const Vectors offset = position - from;
  const Floats size = sqrt(dot(along, along) + kTiny);
  const Vectors direction = along * (1.0F / size);
  const Floats place = dot(offset, direction);
  const Vectors inwards = {direction.z, -direction.x};
  const Floats clearance = dot(offset, inwards);
  normal = pack_unit(inwards);
  distance = select((place > kWallEnd) & (place < size - kWallEnd) & (clearance > -0.01F),
                    max(clearance, 0.0F), kNoWall);
}

/// Grows with the angle, if not quite evenly: the way round a diamond.
Ints course_of(Vectors direction) {
  const Floats quarters = direction.z / (abs(direction.x) + abs(direction.z) + kTiny);
  return to_ints(select(direction.x < 0.0F, 2.0F - quarters, quarters) * 16384.0F) << 16;
}

AvoidanceState state_of(const CrowdFrame& frame, LaneSet slot, Vectors position, Vectors heading,
                        Mask moving) {
  const AgentTable& agents = *frame.agents;
  const Vectors onward = load(agents.onward_x, agents.onward_z, slot);
  const Vectors to_corner = load(agents.corner_x, agents.corner_z, slot) - position;
  const Floats near = load(agents.radius, slot) * kNearCorner;
  const Floats last_steps = load(agents.radius, slot) * kNearGoal;
  const Mask nears_corner = moving & (dot(onward, onward) > 0.0F) & (dot(to_corner, to_corner) < near * near);
  return {.course = course_of(select(nears_corner, onward, heading)),
          .opposition = load(frame.columns.opposition, slot),
          .nears_corner = nears_corner | is(agents.guidance, slot, Guidance::wait),
          .arrives = (load(agents.beyond_corner, slot) == 0.0F) &
                     (dot(to_corner, to_corner) < last_steps * last_steps)};
}

/// Positive for one that is held up and has the right of way, negative for one that is held up without.
Floats right_of_way_of(const CrowdFrame& frame, const AvoidanceState& state, Floats held_up,
                       Vectors heading) {
  const Mask opposed = state.opposition > kLeastOpposition;
  const Vectors way = select(opposed, Vectors{frame.traffic_way.x, frame.traffic_way.z},
                             Vectors{frame.queue_way.x, frame.queue_way.z});
  const Floats side = clamp(dot(heading, way) * kRightOfWayGain, -1.0F, 1.0F);
  return side * held_up * select(opposed, kTrafficRightOfWay, Floats(kQueueRightOfWay));
}

/// Its chosen velocity, less some of what did not come about. A push is not its own doing and gives no
/// momentum.
Vectors momentum_of(Vectors wanted, Vectors moved, float dt) {
  const Floats denied = clamp(1.0F - dot(moved, wanted) / (dot(wanted, wanted) + kTiny), 0.0F, kMostDenied);
  return wanted * max(1.0F - denied * (dt * kMomentumLossRate), 0.0F);
}

/// The velocity for this step of those who hold their dodge. That of an agent with nowhere to go dies away.
THRONG_ALWAYS_INLINE Vectors with_held_dodge(const CrowdFrame& frame, LaneSet slot, Mask holds,
                                             Vectors velocity, Vectors heading, Floats preferred_speed,
                                             Floats max_change) {
  const Floats speed = load(frame.agents->speed, slot);
  const Ints held = load(frame.columns.dodge, slot);
  Vectors dodge = unpack_unit(as_floats(held & ~kClearBit));
  if (const Mask fades = holds & (preferred_speed == 0.0F); any(fades)) {
    dodge = select(fades, dodge * kIdleDamping, dodge);
    store(&frame.columns.dodge[slot],
          select(fades, (as_ints(pack_unit(dodge)) & ~kClearBit) | (held & kClearBit), held));
  }
  const Vectors chosen = heading * preferred_speed + dodge * (speed * 2.0F);
  return select(holds, limited(velocity + limited(chosen - velocity, max_change), speed), velocity);
}

THRONG_ALWAYS_INLINE Vectors preferred_velocity(const CrowdFrame& frame, LaneSet slot) {
  const AgentTable& agents = *frame.agents;
  const Floats speed = load(agents.speed, slot);
  const Vectors position = load(agents.x, agents.z, slot);
  const Mask moving = is_moving(agents, slot);
  Mask heads = moving;
  if (const Mask waits = is(agents.guidance, slot, Guidance::wait); any(waits)) {
    const Vectors offset = load(agents.corner_x, agents.corner_z, slot) - position;
    const Floats radius = load(agents.radius, slot);
    heads = heads | (waits & (dot(offset, offset) > radius * radius));
  }
  Vectors preferred = keep(heads, towards_corner(agents, slot, position, frame.dt));
  if (const Ints bearing = load(agents.bearing, slot); !all(bearing == 0)) {
    const Floats closing =
        keep(is(agents.status, slot, AgentStatus::crowded_out), speed * kClosingSpeedShare);
    preferred = select((bearing == 0) | (heads & !moving), preferred,
                       unpack_unit(as_floats(bearing)) * select(moving, length(preferred), closing));
  }
  if (const Mask steered = is(agents.order, slot, Order::steer); any(steered))
    preferred = select(steered, limited(load(agents.steer_x, agents.steer_z, slot), speed), preferred);
  const Ints spread = load(frame.columns.spread, slot);
  return all(spread == 0) ? preferred
                          : select(spread == 0, preferred, unpack_unit(as_floats(spread)) * speed);
}

/// What the first loops of prefer_velocities() leave for the last.
struct PreferredVelocity {
  Vectors heading;
  Floats preferred_speed;
  Floats first_normal, second_normal, wall_distances;
};

}  // namespace

IdleTally prefer_velocities(const CrowdFrame& frame, const Selection& who, const AvoidanceTurns& turns) {
  const AgentTable& agents = *frame.agents;
  const bool streams = frame.count >= kStreamFrom;
  // Each loop waits on roots and divisions. Short ones keep more of those in flight.
  IdleTally tally{};
  PreferredVelocity preferences[kBlockSize / kLanes];
  const auto preference_at = [&](Slot slot) -> PreferredVelocity& {
    return preferences[slot % kBlockSize / kLanes];
  };
  for (const LaneSet slot : LaneSets(who)) {
    prefetch_line(frame.ranks + slot.ahead);
    assign(preference_at(slot).heading, preferred_velocity(frame, slot));
  }
  for (const LaneSet slot : LaneSets(who)) {
    if (!streams) prefetch_by_rank(frame, frame.avoidance_agents, slot);
    PreferredVelocity& preference = preference_at(slot);
    preference.preferred_speed = length(preference.heading);
    preference.heading = preference.heading * (1.0F / (preference.preferred_speed + kTiny));
    const Vectors position = load(agents.x, agents.z, slot);
    Floats first, second;
    pack_wall(agents.walls[0], slot, position, preference.first_normal, first);
    pack_wall(agents.walls[1], slot, position, preference.second_normal, second);
    preference.wall_distances = pack_distances(first, second);
  }
  for (const LaneSet slot : LaneSets(who)) {
    const Vectors position = load(agents.x, agents.z, slot);
    const Floats radius = load(agents.radius, slot);
    const Floats speed = load(agents.speed, slot);
    const Mask moving = is_moving(agents, slot);
    const Mask steered = is(agents.order, slot, Order::steer);
    const Mask spreading = !(load(frame.columns.spread, slot) == 0);
    const PreferredVelocity& preference = preference_at(slot);
    const Floats preferred_speed = preference.preferred_speed;
    const Vectors heading = {preference.heading.x, preference.heading.z};

    // The large, the important, the squeezed, the driven back and those with somewhere to go yield less.
    const Mask free = is(agents.mover, slot, Mover::crowd) & (speed > 0.0F);
    AvoidanceState state = state_of(frame, slot, position, heading, moving);
    const Vectors moved = load(agents.velocity_x, agents.velocity_z, slot);
    const Mask settled = (load(frame.columns.pressure, slot) < kRestsBelow) & (preferred_speed == 0.0F) &
                         (load(agents.still_for, slot) >= kAsleepAfter) & (dot(moved, moved) == 0.0F);
    state.opposition = keep(!settled, state.opposition);
    const Floats held_up = clamp((load(frame.columns.stall, slot) - kHeldUpAfter) * kHeldUpRate, 0.0F, 1.0F);
    const Floats right_of_way = right_of_way_of(frame, state, held_up, heading);
    const Floats long_stall =
        clamp((load(frame.columns.stall, slot) - kLongStall) * kLongStallRate, 0.0F, 1.0F);
    const Floats slowing = long_stall * kLongLoserSlowing + kLoserSlowing;
    const Floats firmness = max(load(frame.columns.pressure, slot) - kLeastPressure, 0.0F) *
                                select(state.nears_corner, kPressureWeightAtDoor, Floats(kPressureWeight)) +
                            1.0F;
    // One who has long lost a stand-off must let itself be driven back, or the two would push to and fro.
    const Floats setback = max(load(frame.columns.setback, slot) - kToleratedSetback, 0.0F) *
                           (1.0F - keep(right_of_way < 0.0F, long_stall));
    const Floats weight = load(agents.priority, slot) * radius * firmness * (setback * setback + 1.0F) *
                          select(moving | steered, 1.0F, Floats(kIdleWeight));
    const Floats inverse_mass = keep(free, (1.0F - right_of_way) / (weight * (1.0F + right_of_way) + kTiny));

    const Mask pressed = (held_up > 0.0F) | spreading | (load(frame.columns.dodge, slot) == kNoDodge);
    const Mask dodges = pressed | lanes_of(turns.dodging, slot);
    const Mask holds = lanes_of(who.mask, slot) & !dodges;
    const Mask coasts = holds & lanes_of(turns.coasting, slot);
    const Mask feels = holds & !(coasts | has(as_floats(load(frame.columns.dodge, slot)), kClearBit));
    tally.coasting += std::popcount(bits(coasts & !settled));
    tally.asleep += std::popcount(bits(holds & settled & !feels));
    const Ints flags = keep(settled, Ints(kSettledBit)) | keep(dodges, Ints(kDodgesBit)) |
                       keep(pressed, Ints(kPressedBit)) | keep(spreading, Ints(kInPileBit)) |
                       keep(feels, Ints(kFeelsBit));
    const Floats pace = preferred_speed * (1.0F + keep(!spreading, min(right_of_way, 0.0F)) * slowing);
    const Floats max_change = load(agents.acceleration, slot) * frame.dt;
    Vectors velocity =
        select(free, momentum_of(load(agents.wanted_x, agents.wanted_z, slot), moved, frame.dt), moved);
    if (any(holds))
      velocity = with_held_dodge(frame, slot, holds & free, velocity, heading, preferred_speed, max_change);
    velocity = keep(!settled, velocity);

    AvoidanceAgent staged[kLanes];
    AvoidanceAgent* avoidance_agents[kLanes];
    for (std::uint32_t lane = 0; lane < kLanes; ++lane)
      avoidance_agents[lane] = streams ? staged + lane : frame.avoidance_agents + frame.ranks[slot + lane];
    const auto store_words = [&](std::uint32_t first, const Quad& words) THRONG_INLINE_LAMBDA {
      store_quads([&](std::uint32_t lane) { return avoidance_agents[lane]->words + first; }, words);
    };
    const Floats y = load(agents.y, slot);
    store_words(0, {y, y + load(agents.height, slot), position.x, position.z});
    store_words(4, {velocity.x, velocity.z, radius, inverse_mass});
    store_words(8, {pack_unit(heading), as_floats(pack_state(state) | flags), pace, max_change});
    store_words(12, {select(free, speed, -speed), preference.first_normal, preference.second_normal,
                     preference.wall_distances});
    for (std::uint32_t lane = 0; streams && lane < kLanes; ++lane)
      stream_line(frame.avoidance_agents + frame.ranks[slot + lane], staged[lane]);
  }
  if (streams) end_streaming();
  return tally;
}

}  // namespace throng::THRONG_LANES
