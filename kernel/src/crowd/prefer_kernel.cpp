// The preferred velocity: what each agent would do if it were alone. It is the "arrive" behaviour of Reynolds
// ("Steering behaviors for autonomous characters", 1999), with braking worked out for whole steps so that the
// agent stops on its goal at any step length. The result is packed for avoidance, in cell order.
// An agent that holds its dodge gets its new velocity here.
#include "crowd/lane_helpers.hpp"
#include "simd/cache_lines.hpp"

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

THRONG_ALWAYS_INLINE AvoidanceState state_of(const CrowdFrame& frame, LaneSet slot, Vectors heading,
                                             Mask moving) {
  const AgentTable& agents = *frame.agents;
  const Vectors onward = load(agents.onward_x, agents.onward_z, slot);
  const Vectors to_corner =
      load(agents.corner_x, agents.corner_z, slot.again()) - load(agents.x, agents.z, slot.again());
  const Floats near = load(agents.radius, slot) * kNearCorner;
  const Mask nears_corner = moving & (dot(onward, onward) > 0.0F) & (dot(to_corner, to_corner) < near * near);
  return {.course = course_of(select(nears_corner, onward, heading)),
          .opposition = load(frame.columns.opposition, slot),
          .nears_corner = nears_corner | is(agents.guidance, slot.again(), Guidance::wait),
          .arrives = is_near_goal(agents, slot, to_corner)};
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

THRONG_ALWAYS_INLINE Vectors preferred_velocity(const CrowdFrame& frame, LaneSet slot) {
  const AgentTable& agents = *frame.agents;
  const Floats speed = load(agents.speed, slot.again());
  const Vectors position = load(agents.x, agents.z, slot);
  const Mask moving = is_moving(agents, slot);
  Mask heads = moving;
  if (const Mask waits = is(agents.guidance, slot.again(), Guidance::wait); any(waits)) {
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
  if (const Mask steered = is(agents.order, slot.again(), Order::steer); any(steered))
    preferred = select(steered, limited(load(agents.steer_x, agents.steer_z, slot), speed), preferred);
  const Ints spread = load(frame.columns.spread, slot);
  return all(spread == 0) ? preferred
                          : select(spread == 0, preferred, unpack_unit(as_floats(spread)) * speed);
}

/// An AvoidanceAgent in the making.
struct Draft {
  Vectors heading, velocity;
  Floats preferred_speed, inverse_mass, pace, state;
  Floats first_normal, second_normal, wall_distances;
  Mask free, holds, settled;
};

THRONG_ALWAYS_INLINE void add_walls(const AgentTable& agents, LaneSet slot, Draft& draft) {
  const Vectors position = load(agents.x, agents.z, slot.again());
  Floats first, second;
  pack_wall(agents.walls[0], slot, position, draft.first_normal, first);
  pack_wall(agents.walls[1], slot, position, draft.second_normal, second);
  draft.wall_distances = pack_distances(first, second);
}

/// The large, the important, the squeezed, the driven back and those with somewhere to go yield less. Returns
/// who is held up.
THRONG_ALWAYS_INLINE Mask weigh(const CrowdFrame& frame, LaneSet slot, const AvoidanceState& state,
                                Floats pressure, Mask has_way, Mask spreading, Draft& draft) {
  const Floats firmness = max(pressure - kLeastPressure, 0.0F) *
                              select(state.nears_corner, kPressureWeightAtDoor, Floats(kPressureWeight)) +
                          1.0F;
  Floats weight = load(frame.agents->priority, slot) * load(frame.agents->radius, slot.again()) * firmness *
                  select(has_way, 1.0F, Floats(kIdleWeight));
  Floats setback = max(load(frame.columns.setback, slot) - kToleratedSetback, 0.0F);
  Floats yielding = 1.0F;
  draft.pace = draft.preferred_speed;
  const Floats stall = load(frame.columns.stall, slot);
  const Mask is_held_up = stall > kHeldUpAfter;
  if (any(is_held_up)) {
    const Floats held_up = clamp((stall - kHeldUpAfter) * kHeldUpRate, 0.0F, 1.0F);
    const Floats right_of_way = right_of_way_of(frame, state, held_up, draft.heading);
    const Floats long_stall = clamp((stall - kLongStall) * kLongStallRate, 0.0F, 1.0F);
    const Floats slowing = long_stall * kLongLoserSlowing + kLoserSlowing;
    draft.pace = draft.pace * (1.0F + keep(!spreading, min(right_of_way, 0.0F)) * slowing);
    // One who has long lost a stand-off must let itself be driven back, or the two would push to and fro.
    setback = setback * (1.0F - keep(right_of_way < 0.0F, long_stall));
    weight = weight * (1.0F + right_of_way);
    yielding = 1.0F - right_of_way;
  }
  draft.inverse_mass = keep(draft.free, yielding / (weight * (setback * setback + 1.0F) + kTiny));
  return is_held_up;
}

/// Also decides how much of avoidance each needs.
THRONG_ALWAYS_INLINE void add_state(const CrowdFrame& frame, const Selection& who,
                                    const AvoidanceTurns& turns, LaneSet slot, Draft& draft,
                                    IdleTally& tally) {
  const AgentTable& agents = *frame.agents;
  const Mask moving = is_moving(agents, slot.again());
  const Mask spreading = !(load(frame.columns.spread, slot.again()) == 0);
  const Floats pressure = load(frame.columns.pressure, slot);
  AvoidanceState state = state_of(frame, slot, draft.heading, moving);
  draft.settled = draft.settled & (pressure < kRestsBelow) & (draft.preferred_speed == 0.0F);
  state.opposition = keep(!draft.settled, state.opposition);
  const Mask has_way = moving | is(agents.order, slot.again(), Order::steer);
  const Mask is_held_up = weigh(frame, slot, state, pressure, has_way, spreading, draft);

  const Ints dodge = load(frame.columns.dodge, slot);
  const Mask pressed = is_held_up | spreading | (dodge == kNoDodge);
  const Mask dodges = pressed | lanes_of(turns.dodging, slot);
  const Mask holds = lanes_of(who.mask, slot) & !dodges;
  const Mask coasts = holds & lanes_of(turns.coasting, slot);
  const Mask seeks_contacts = holds & !(coasts | has(as_floats(dodge), kClearBit));
  tally.coasting += count_lanes(bits(coasts & !draft.settled));
  tally.asleep += count_lanes(bits(holds & draft.settled & !seeks_contacts));
  draft.holds = holds & draft.free;
  draft.state = as_floats(pack_state(state) | keep(draft.settled, Ints(kSettledBit)) |
                          keep(dodges, Ints(kDodgesBit)) | keep(pressed, Ints(kPressedBit)) |
                          keep(spreading, Ints(kInPileBit)) | keep(seeks_contacts, Ints(kSeeksContactsBit)) |
                          keep(!is(agents.lane, slot, Lane::none), Ints(kInLaneBit)));
}

THRONG_ALWAYS_INLINE void add_momentum(const CrowdFrame& frame, LaneSet slot, Draft& draft) {
  const AgentTable& agents = *frame.agents;
  const Vectors moved = load(agents.velocity_x, agents.velocity_z, slot);
  draft.free = is(agents.mover, slot, Mover::crowd) & (load(agents.speed, slot.again()) > 0.0F);
  draft.settled = (load(agents.still_for, slot) >= kAsleepAfter) & (dot(moved, moved) == 0.0F);
  assign(
      draft.velocity,
      select(draft.free, momentum_of(load(agents.wanted_x, agents.wanted_z, slot), moved, frame.dt), moved));
}

/// Accelerates those who hold their dodge. That of an agent with nowhere to go dies away.
THRONG_ALWAYS_INLINE void hold_dodge(const CrowdFrame& frame, Slot slot, Draft& draft) {
  const Floats speed = load(frame.agents->speed, slot);
  const Ints held = load(frame.columns.dodge, slot);
  Vectors dodge = unpack_unit(as_floats(held & ~kClearBit));
  if (const Mask fades = draft.holds & (draft.preferred_speed == 0.0F); any(fades)) {
    dodge = select(fades, dodge * kIdleDamping, dodge);
    store(&frame.columns.dodge[slot],
          select(fades, (as_ints(pack_unit(dodge)) & ~kClearBit) | (held & kClearBit), held));
  }
  // Rounded as avoidance sees it, so that a walk alone does not depend on whose turn it is.
  const Vectors change =
      unpack_unit(pack_unit(draft.heading)) * draft.preferred_speed + dodge * (speed * 2.0F) - draft.velocity;
  const Vectors velocity =
      draft.velocity + limited(change, load(frame.agents->acceleration, slot) * frame.dt);
  assign(draft.velocity, select(draft.holds, velocity, draft.velocity));
}

THRONG_ALWAYS_INLINE void keep_within_limits(const CrowdFrame& frame, Slot slot, Draft& draft) {
  Vectors velocity = limited(draft.velocity, load(frame.agents->speed, slot));
  for (const HalfPlane& wall : {first_wall(draft.first_normal, draft.wall_distances),
                                second_wall(draft.second_normal, draft.wall_distances)})
    velocity = clipped(velocity, {{wall.normal.x, wall.normal.z}, wall.offset * (1 / frame.dt)});
  assign(draft.velocity, select(draft.holds, velocity, draft.velocity));
}

THRONG_ALWAYS_INLINE void store_draft(const CrowdFrame& frame, LaneSet slot, const Draft& draft,
                                      bool streams) {
  const AgentTable& agents = *frame.agents;
  const Vectors position = load(agents.x, agents.z, slot.again()),
                velocity = keep(!draft.settled, draft.velocity);
  const Floats y = load(agents.y, slot), top = y + load(agents.height, slot);
  const Floats speed = load(agents.speed, slot.again()), radius = load(agents.radius, slot.again());
  const Floats max_change = load(agents.acceleration, slot.again()) * frame.dt;
  const Quad words[] = {
      {y, top, position.x, position.z},
      {velocity.x, velocity.z, radius, draft.inverse_mass},
      {pack_unit(draft.heading), draft.state, draft.pace, max_change},
      {select(draft.free, speed, -speed), draft.first_normal, draft.second_normal, draft.wall_distances}};
  const auto line_of = [all = frame.avoidance_agents, ranks = frame.ranks + slot](std::uint32_t lane) {
    return all[ranks[lane]].words;
  };
  streams ? stream_lines(line_of, words) : store_lines(line_of, words);
}

}  // namespace

IdleTally prefer_velocities(const CrowdFrame& frame, const Selection& who, const AvoidanceTurns& turns) {
  const bool streams = frame.count >= kStreamFrom;
  IdleTally tally{};
  Draft drafts[kBlockSize / kLanes];
  // Each loop waits on roots and divisions. Short ones keep more of those in flight.
  const auto for_each_draft = [&](const auto& visit) THRONG_INLINE_LAMBDA {
    Draft* draft = drafts;
    for (const LaneSet slot : LaneSets(who)) visit(slot, *draft++);
  };
  for_each_draft([&](LaneSet slot, Draft& draft) THRONG_INLINE_LAMBDA {
    prefetch_line(frame.ranks + slot.ahead);
    assign(draft.heading, preferred_velocity(frame, slot));
  });
  for_each_draft([&](LaneSet slot, Draft& draft)
                     THRONG_INLINE_LAMBDA { add_walls(*frame.agents, slot, draft); });
  for_each_draft([&](LaneSet slot, Draft& draft) THRONG_INLINE_LAMBDA {
    draft.preferred_speed = length(draft.heading);
    assign(draft.heading, draft.heading * (1.0F / (draft.preferred_speed + kTiny)));
    add_momentum(frame, slot, draft);
  });
  for_each_draft([&](LaneSet slot, Draft& draft)
                     THRONG_INLINE_LAMBDA { add_state(frame, who, turns, slot, draft, tally); });
  for_each_draft([&](LaneSet slot, Draft& draft) THRONG_INLINE_LAMBDA {
    if (!streams) prefetch_by_rank(frame, frame.avoidance_agents, slot);
    if (any(draft.holds)) hold_dodge(frame, slot, draft);
  });
  for_each_draft([&](LaneSet slot, Draft& draft) THRONG_INLINE_LAMBDA {
    if (any(draft.holds)) keep_within_limits(frame, slot, draft);
    store_draft(frame, slot, draft, streams);
  });
  if (streams) end_streaming();
  return tally;
}

}  // namespace throng::THRONG_LANES
