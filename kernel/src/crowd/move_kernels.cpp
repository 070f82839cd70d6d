// Brings avoidance's results back to slot order, before and after the ground constrains them.
#include "crowd/turning.hpp"

namespace throng::THRONG_LANES {
namespace {

THRONG_ALWAYS_INLINE Mask is_simulated(const AgentTable& agents, LaneSet slot, Mask selected) {
  return selected & is(agents.mover, slot, Mover::crowd) & !is(agents.link_use, slot, LinkUse::crossing) &
         !is(agents.status, slot, AgentStatus::dormant);
}

/// Stores the velocity. One that has all but died away is made zero, so that the agent can sleep.
void note_rest(const CrowdFrame& frame, const MoveView& writes, LaneSet slot, Vectors velocity, Mask selected,
               Mask simulated) {
  const AgentTable& agents = *frame.agents;
  const Floats least = keep(simulated, load(agents.speed, slot) * kStillSpeedShare);
  const Mask still = (dot(velocity, velocity) <= least * least) & is(agents.order, slot, Order::none);
  const Floats before = load(agents.still_for, slot);
  const Floats still_for = select(selected, keep(still, min(before + frame.dt, kAsleepAfter)), before);
  store(&writes.position.still_for[slot], still_for);
  store(writes.motion.velocity_x, writes.motion.velocity_z, slot,
        keep((still_for < kAsleepAfter) | !selected, velocity));
}

/// Up to kWholeOverlap.
Ints overlap_in(Ints contacts) { return (contacts >> kOverlapShift) & 0xFF; }

THRONG_ALWAYS_INLINE void note_dodge(const CrowdFrame& frame, LaneSet slot, const Findings<Floats>& found,
                                     Mask selected, Mask simulated) {
  const Mask squeezed =
      overlap_in(as_ints(found.contacts)) > static_cast<int>(kSqueezedAbove * kWholeOverlap);
  const Ints held = load(frame.columns.dodge, slot);
  const Ints dodge = select(has(found.contacts, dodged), as_ints(found.dodge), keep(held > kNoDodge, held));
  // One on a link may come off it among others.
  const Ints next = select(is(frame.agents->mover, slot.again(), Mover::crowd),
                           select(squeezed | !simulated, kNoDodge, dodge), Ints(kClearBit));
  store(&frame.columns.dodge[slot], select(selected, next, held));
}

void note_contacts(const CrowdFrame& frame, LaneSet slot, Ints contacts, Mask simulated) {
  store(&frame.columns.opposition[slot],
        keep(simulated, to_floats(contacts >> kOppositionShift) * (1 / kWholeOpposition)));
  const Floats pressure = load(frame.columns.pressure, slot);
  const Floats overlap = to_floats(overlap_in(contacts)) * (1 / kWholeOverlap);
  store(&frame.columns.pressure[slot],
        keep(simulated, pressure + (overlap - pressure) * min(Floats(frame.dt * kPressureRate), 1.0F)));
}

}  // namespace

void propose_moves(const CrowdFrame& frame, MotionColumns& motion, const Selection& who,
                   BlockResults& results) {
  const AgentTable& agents = *frame.agents;
  for (const LaneSet slot : LaneSets(who)) {
    prefetch_line(frame.ranks + slot.ahead);
    const auto result_of = [&](std::uint32_t lane) { return frame.results + frame.ranks[slot + lane]; };
    const auto chosen = load_records<Move>([&](std::uint32_t lane) { return &result_of(lane)->move; });
    const auto found =
        load_records<Findings>([&](std::uint32_t lane) { return result_of(lane)->findings(); });
    store(results.contacts + slot % kBlockSize, as_ints(found.contacts));
    const Mask selected = lanes_of(who.mask, slot);
    const Mask simulated = is_simulated(agents, slot, selected);
    note_dodge(frame, slot, found, selected, simulated);
    const Vectors move = keep(simulated, Vectors{chosen.x, chosen.z});
    const Vectors position = load(agents.x, agents.z, slot);
    store(results.targets.x + slot % kBlockSize, clamp(position.x + move.x, -kMaxCoordinate, kMaxCoordinate));
    store(results.targets.z + slot % kBlockSize, clamp(position.z + move.z, -kMaxCoordinate, kMaxCoordinate));
    Vectors wanted = keep(simulated, Vectors{chosen.wanted_x, chosen.wanted_z});
    if (!all(selected)) wanted = select(selected, wanted, load(agents.wanted_x, agents.wanted_z, slot));
    store(motion.wanted_x, motion.wanted_z, slot, wanted);
    const Vectors velocity = load(agents.velocity_x, agents.velocity_z, slot);
    store(motion.velocity_x, motion.velocity_z, slot,
          select(is(agents.mover, slot, Mover::host) | !selected, velocity, move * (1 / frame.dt)));
  }
}

std::uint32_t finish_moves(const CrowdFrame& frame, const MoveView& writes, const Selection& who,
                           const BlockResults& results, Slot* to_review) {
  const AgentTable& agents = *frame.agents;
  std::uint32_t review_count = 0;
  Floats distances[kBlockSize / kLanes];
  for (const LaneSet slot : LaneSets(who)) {
    // Only what the ground took away comes from positions, which are coarse far from the origin.
    const Vectors position = load(agents.x, agents.z, slot.again());
    const Vectors denied =
        Vectors{load(results.targets.x + slot % kBlockSize), load(results.targets.z + slot % kBlockSize)} -
        position;
    const Vectors moved = load(agents.velocity_x, agents.velocity_z, slot.again()) - denied * (1 / frame.dt);
    const Vectors velocity = {clamp(moved.x, -kMaxCoordinate, kMaxCoordinate),
                              clamp(moved.z, -kMaxCoordinate, kMaxCoordinate)};
    const Mask selected = lanes_of(who.mask, slot);
    const Mask simulated = is_simulated(agents, slot.again(), selected);
    note_rest(frame, writes, slot, velocity, selected, simulated);
    note_contacts(frame, slot, load(results.contacts + slot % kBlockSize), simulated);
    const Vectors to_corner = load(agents.corner_x, agents.corner_z, slot) - position;
    distances[slot % kBlockSize / kLanes] = length(to_corner);
  }
  for (const LaneSet slot : LaneSets(who)) {
    const Vectors position = load(agents.x, agents.z, slot.again());
    const Vectors velocity = load(agents.velocity_x, agents.velocity_z, slot.again());
    const Mask selected = lanes_of(who.mask, slot);
    const Mask under_way = selected & is_moving(agents, slot);
    const Vectors to_corner = load(agents.corner_x, agents.corner_z, slot.again()) - position;
    const Floats distance = distances[slot % kBlockSize / kLanes];
    const Floats cruise = load(agents.speed, slot.again()) * load(agents.speed_share, slot);
    const Ints bearing = load(agents.bearing, slot);
    const Vectors way = select(bearing == 0, to_corner, unpack_unit(as_floats(bearing)) * distance);
    const Floats headway = max(dot(velocity, way) / (distance * cruise * kHeadwayShare + kTiny), -1.0F);
    // Walking freely clears even a long stall within a second or two.
    const Floats owed = load(frame.columns.stall, slot);
    const Floats paid =
        headway + keep(headway > 0.6F / kHeadwayShare, headway * owed * (kStallRelief * kHeadwayShare));
    const Floats stall = keep(under_way, clamp(owed + (1.0F - paid) * frame.dt, 0.0F, kLongestStall));
    store(&frame.columns.stall[slot], select(selected, stall, owed));
    const Floats gained =
        dot(velocity, to_corner) * frame.dt / (distance * load(agents.radius, slot) + kTiny);
    store(&frame.columns.setback[slot],
          keep(under_way, clamp(load(frame.columns.setback, slot) - gained, 0.0F, kMostSetback)));
  }
  for (const LaneSet slot : LaneSets(who)) {
    const Mask selected = lanes_of(who.mask, slot);
    const Mask under_way = selected & is_moving(agents, slot.again());
    const Ints contacts = load(results.contacts + slot % kBlockSize);
    const Vectors position = load(agents.x, agents.z, slot.again());
    const Floats distance = distances[slot % kBlockSize / kLanes],
                 stall = load(frame.columns.stall, slot.again());
    const Mask eventful = (!(under_way & is(agents.status, slot, AgentStatus::walking))) |
                          may_have_arrived(agents, slot, position, distance) | (stall > kQueueingAfter) |
                          ((contacts & touches_stander) > 0) |
                          is(agents.route, slot, RouteStatus::unreachable);
    const Mask piled = ((contacts & buried) > 0) | !(load(frame.columns.spread, slot) == 0);
    for (const std::uint32_t lane :
         SetBits(bits(selected & ((is(agents.order, slot.again(), Order::move) & eventful) | piled |
                                  is(agents.report, slot, Report::now))))) {
      to_review[review_count++] = slot + lane;
      prefetch_each(slot + lane, frame.columns.host_move, agents.end_y, agents.goal_x, agents.goal_z,
                    agents.id);
    }
  }
  // Turning waits on roots and divisions. In short loops more of them overlap, and the next block's results
  // arrive meanwhile.
  Floats halves[kBlockSize / kLanes];
  Mask turns[kBlockSize / kLanes];
  for (const LaneSet slot : LaneSets(who)) {
    const Vectors velocity = select(is_simulated(agents, slot.again(), lanes_of(who.mask, slot)),
                                    load(agents.wanted_x, agents.wanted_z, slot.again()),
                                    load(agents.velocity_x, agents.velocity_z, slot.again()));
    halves[slot % kBlockSize / kLanes] =
        turn_of(agents, slot, velocity, frame.dt, turns[slot % kBlockSize / kLanes]);
  }
  for (const LaneSet slot : LaneSets(who)) {
    if (who.runs_on()) prefetch_by_rank(frame, frame.results, slot + kBlockSize);
    turn(writes.motion, slot, halves[slot % kBlockSize / kLanes],
         turns[slot % kBlockSize / kLanes] & lanes_of(who.mask, slot));
  }
  return review_count;
}

}  // namespace throng::THRONG_LANES
