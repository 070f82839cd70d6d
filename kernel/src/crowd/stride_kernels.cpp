#include "crowd/occupancy_lanes.hpp"
#include "crowd/turning.hpp"

namespace throng::THRONG_LANES {
namespace {

/// Seconds that it may be behind, besides its longest stride. Any more are lost.
constexpr float kLongestDelay = 1;
/// Seconds of stall after which it no longer waits, and no longer steps aside. It then walks through others,
/// who could else hold it up for ever.
constexpr float kInsistsAfter = 1.5F, kKeepsCourseAfter = 4;
/// A step aside adds more stall than walking back takes off, so no round of the two goes on for ever.
constexpr float kStepAsideCost = 1.25F;
/// Radii from where it would stop, within which it does not press into a crowd.
constexpr float kAtGoalWithin = 16;

/// Seconds between its turns.
Floats period_of(const StrideFrame& frame, LaneSet slot) {
  const TierMembers& members = frame.tiers->members(slot / kBlockSize);
  Floats steps = 1.0F;
  for (std::uint32_t tier = 1; tier <= frame.tiers->count(); ++tier)
    steps = select(lanes_of(members.of_tier[tier], slot), static_cast<float>((*frame.tiers)[tier].move_every),
                   steps);
  return steps * frame.dt;
}

/// Seconds of walking that it has yet to do; below zero if it is ahead.
Floats delay_of(const StrideFrame& frame, LaneSet slot) {
  return to_floats(Ints(frame.now) - load(frame.walked_until, slot)) * (1 / kTimeUnitsPerSecond);
}

}  // namespace

void plan_strides(const StrideFrame& frame, MotionColumns& motion, BlockStrides& block) {
  const AgentTable& agents = *frame.agents;
  for (const LaneSet slot : LaneSets(block.who)) {
    const Mask selected = lanes_of(block.who.mask, slot);
    const Vectors position = load(agents.x, agents.z, slot);
    const Floats speed = load(agents.speed, slot);
    const Mask moving = is_moving(agents, slot);
    const Vectors to_corner = load(agents.corner_x, agents.corner_z, slot) - position;
    const Floats distance = sqrt(dot(to_corner, to_corner) + kTiny);
    const Floats cruise = speed * load(agents.speed_share, slot);
    const Floats period = period_of(frame, slot);
    const Floats delay = delay_of(frame, slot);
    const Floats longest = period * kMostTurnsInStride;
    const Floats seconds = clamp(delay, 0.0F, longest);
    // It goes a little past a corner, where it can see the next.
    const Floats past = min(load(agents.beyond_corner, slot), kLeastArrivalRadius);
    const Floats to_halt = max(distance_to_stop(agents, slot, position, distance + past), 0.0F);
    Vectors wanted = keep(moving, to_corner * (cruise / distance));
    Vectors stride = wanted * min(seconds, to_halt / (cruise + kTiny));

    const Mask steered = is(agents.order, slot, Order::steer);
    const Ints spread = load(frame.columns.spread, slot);
    if (const Mask drifts = steered | !(spread == 0); any(drifts)) {
      wanted = select(drifts,
                      select(steered, limited(load(agents.steer_x, agents.steer_z, slot), speed),
                             limited(signed_halves(spread) * speed, speed)),
                      wanted);
      stride = select(drifts, wanted * seconds, stride);
    }
    store(motion.wanted_x, motion.wanted_z, slot,
          select(selected, wanted, load(agents.wanted_x, agents.wanted_z, slot)));
    store_stride(motion, block.who, slot, stride);

    const Mask is_late = moving & (delay >= longest);
    const Mask is_at_goal = moving & (load(agents.beyond_corner, slot) == 0.0F) &
                            (to_halt < load(agents.radius, slot) * kAtGoalWithin);
    const Floats stall = load(frame.columns.stall, slot);
    const Mask insists = stall > kInsistsAfter;
    const Mask keeps_course = (stall > kKeepsCourseAfter) | (insists & (to_halt <= cruise * seconds));
    mark(block.is_late, slot, is_late);
    mark(block.is_at_goal, slot, is_at_goal);
    mark(block.may_wait, slot, (moving | steered) & (spread == 0) & !insists);
    mark(block.may_step_aside, slot, is(agents.mover, slot, Mover::crowd) & (speed > 0.0F) & !keeps_course);
    const BodyUnits here = units_of(frame.occupancy, agents, slot, position, agents.y);
    const Mask stays = (dot(stride, stride) == 0.0F) &
                       (entry_of(here.x, here.z, here.rest) == load(frame.occupancy.entries, slot));
    const Ints layers = load(agents.layer_bits, slot);
    mark(block.needs_place, slot, selected & !stays & ((layers >> 16 & layers & 0xFFFF) > 0));
  }
}

void propose_strides(const StrideFrame& frame, const BlockStrides& block, Targets& targets) {
  const AgentTable& agents = *frame.agents;
  for (const LaneSet slot : LaneSets(block.who)) {
    const Vectors end = load(agents.x, agents.z, slot) + load_stride(agents, block.who, slot);
    store(targets.x + slot % kBlockSize, clamp(end.x, -kMaxCoordinate, kMaxCoordinate));
    store(targets.z + slot % kBlockSize, clamp(end.z, -kMaxCoordinate, kMaxCoordinate));
  }
}

std::uint32_t finish_strides(const StrideFrame& frame, const MoveView& writes, const BlockStrides& block,
                             BlockResults& results, Slot* to_review) {
  const AgentTable& agents = *frame.agents;
  std::uint32_t review_count = 0;
  for (const LaneSet slot : LaneSets(block.who)) {
    const std::uint32_t index = slot % kBlockSize;
    const Mask selected = lanes_of(block.who.mask, slot);
    const Vectors position = load(agents.x, agents.z, slot);
    const Vectors denied =
        Vectors{load(results.targets.x + index), load(results.targets.z + index)} - position;
    const Vectors stride = load_stride(agents, block.who, slot), moved = stride - denied;
    const Floats period = period_of(frame, slot);
    const Vectors wanted = load(agents.wanted_x, agents.wanted_z, slot);
    const Vectors velocity = limited(moved * (1.0F / period), load(agents.speed, slot));
    store(writes.motion.velocity_x, writes.motion.velocity_z, slot,
          select(selected, velocity, load(agents.velocity_x, agents.velocity_z, slot)));
    const Mask ordered = is(agents.order, slot, Order::move);
    const Mask still = is(agents.order, slot, Order::none) & (dot(moved, moved) == 0.0F);
    const Floats still_for = load(agents.still_for, slot);
    store(&writes.position.still_for[slot],
          select(selected, keep(still, min(still_for + period, kAsleepAfter)), still_for));

    const Mask moving = is_moving(agents, slot);
    const Vectors offset = load(agents.corner_x, agents.corner_z, slot) - position;
    const Floats to_corner = length(offset);
    const Floats per_metre = 1.0F / (length(wanted) + 1e-6F);  // Seconds, as are the next few.
    const Floats gained = (length(offset + moved) - to_corner) * per_metre;
    const Floats most = period * kMostTurnsInStride + kLongestDelay;
    const Floats delay = keep(moving, clamp(delay_of(frame, slot) - gained, -most, most));
    store(&frame.walked_until[slot], select(selected, Ints(frame.now) - to_ints(delay * kTimeUnitsPerSecond),
                                            load(frame.walked_until, slot)));
    const Floats stalled = load(frame.columns.stall, slot);
    const Mask overlaps = lanes_of(block.has_no_place, slot);
    // Aside, or past its corner.
    const Floats aside =
        max(abs(cross(stride, wanted * per_metre)) * per_metre, length(stride) * per_metre - gained);
    const Floats waited = keep(lanes_of(block.is_late, slot) & (gained < period * kHeadwayShare), period);
    const Floats relief = keep(!(overlaps & (stalled > kKeepsCourseAfter)), max(gained, 0.0F));
    const Floats stall =
        keep(moving, clamp(stalled + waited + aside * kStepAsideCost - relief, 0.0F, kLongestStall));
    store(&frame.columns.stall[slot], select(selected, stall, stalled));

    Mask turns;
    const Floats half = turn_of(agents, slot, wanted, period, turns);
    turn(writes.motion, slot, half, turns & selected);

    // One who has no place, and no further to go, walks off as from a pile.
    const Mask gives_up =
        lanes_of(block.finds_goal_taken, slot) & (overlaps | (waited > 0.0F) | (stall > kInsistsAfter));
    const Mask spreads = !(load(frame.columns.spread, slot) == 0);
    const Mask leaves = overlaps & (gives_up | spreads | !(moving | is(agents.order, slot, Order::steer)));
    store(results.contacts + index,
          select(leaves, Ints(buried), Ints(0)) | select(gives_up, Ints(goal_is_taken), Ints(0)) |
              select(dot(denied, denied) > dot(moved, moved), Ints(0), Ints(behind_walker)));
    const Mask eventful = (!(moving & is(agents.status, slot, AgentStatus::walking))) |
                          (stall > kQueueingAfter) | gives_up |
                          may_have_arrived(agents, slot, position, to_corner) |
                          is(agents.route, slot, RouteStatus::unreachable);
    const Mask piled = leaves | spreads;
    for (const std::uint32_t lane :
         SetBits(bits(selected & ((ordered & eventful) | piled | is(agents.report, slot, Report::now)))))
      to_review[review_count++] = slot + lane;
  }
  return review_count;
}

}  // namespace throng::THRONG_LANES
