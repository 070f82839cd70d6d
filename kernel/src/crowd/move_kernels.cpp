// Brings avoidance's results back to slot order, before and after the ground constrains them.
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

/// Below this share of its speed an agent is shuffling, and keeps its facing.
constexpr float kTurningSpeedShare = 0.25F;
/// Facing trails the walking direction by about this many seconds, which hides small dodges.
constexpr float kFacingLag = 0.1F;

THRONG_ALWAYS_INLINE Mask is_simulated(const AgentTable& agents, Slot slot) {
  return is(agents.mover, slot, Mover::crowd) & !is(agents.status, slot, AgentStatus::absent) &
         !is(agents.link_use, slot, LinkUse::crossing) & !is(agents.status, slot, AgentStatus::dormant);
}

/// Those who have come to rest round their goal, and not on it.
Mask is_gathered(const AgentTable& agents, Slot slot) {
  return is(agents.status, slot, AgentStatus::crowded_out) |
         (is(agents.status, slot, AgentStatus::arrived) &
          (load(agents.arrive_within, slot) > load(agents.radius, slot)));
}

/// The tangent of half the angle by which each turns, which needs no trigonometry.
THRONG_ALWAYS_INLINE Floats turn_of(const AgentTable& agents, Slot slot, Vectors velocity, float dt,
                                    Mask& turns) {
  const Vectors facing = load(agents.facing_x, agents.facing_z, slot);
  Vectors look = load(agents.look_x, agents.look_z, slot);
  if (const Mask gathers = is_gathered(agents, slot) & (dot(look, look) == 0.0F); any(gathers))
    look = select(gathers, load(agents.goal_x, agents.goal_z, slot) - load(agents.x, agents.z, slot), look);
  const Mask looking = dot(look, look) > 0.0F;
  const Floats least = load(agents.speed, slot) * kTurningSpeedShare;
  const Mask walking = dot(velocity, velocity) > least * least + 1e-6F;
  const Vectors target = select(looking, look, velocity);

  const Floats size = length(target);
  const Floats across = cross(facing, target);
  const Floats towards = max(size + dot(facing, target), 0.0F);
  const Floats needed =
      select(towards > size * 1e-3F, across / (towards + kTiny), select(across < 0.0F, -1e3F, Floats(1e3F)));
  const Floats eased = select(looking, needed, needed * (dt < kFacingLag ? dt / kFacingLag : 1));
  const Floats limit = load(agents.turn_rate, slot) * (dt / 2);
  turns = looking | walking;
  return clamp(eased, -limit, limit);
}

THRONG_ALWAYS_INLINE void turn(MotionColumns& motion, Slot slot, Floats half, Mask turns) {
  const Vectors facing{load(&motion.facing_x[slot]), load(&motion.facing_z[slot])};
  const Vectors turned = facing * (1.0F - half * half) + right_of(facing) * (half * 2.0F);
  const Vectors unit = turned * (1.0F / sqrt(dot(turned, turned) + kTiny));
  store(motion.facing_x, motion.facing_z, slot, select(turns, unit, facing));
}

/// Stores the velocity. One that has all but died away is made zero, so that the agent can sleep.
void note_rest(const CrowdFrame& frame, const MoveView& writes, Slot slot, Vectors velocity, Mask simulated) {
  const AgentTable& agents = *frame.agents;
  const Floats least = keep(simulated, load(agents.speed, slot) * kStillSpeedShare);
  const Mask still = (dot(velocity, velocity) <= least * least) & is(agents.order, slot, Order::none);
  const Mask present = load(agents.radius, slot) > 0.0F;  // An empty slot stays all zeros.
  const Floats still_for = keep(still & present, min(load(agents.still_for, slot) + frame.dt, kAsleepAfter));
  store(&writes.position.still_for[slot], still_for);
  store(writes.motion.velocity_x, writes.motion.velocity_z, slot, keep(still_for < kAsleepAfter, velocity));
}

}  // namespace

void propose_moves(const CrowdFrame& frame, MotionColumns& motion, SlotRange slots, BlockResults& results) {
  const AgentTable& agents = *frame.agents;
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    const auto result_of = [&](std::uint32_t lane) { return frame.results + frame.ranks[slot + lane]; };
    const auto chosen = load_records<Move>([&](std::uint32_t lane) { return &result_of(lane)->move; });
    store(results.contacts + slot % kBlockSize,
          load_lanes([&](std::uint32_t lane) { return result_of(lane)->contacts; }));
    const Mask simulated = is_simulated(agents, slot);
    const Vectors move = keep(simulated, Vectors{chosen.x, chosen.z});
    const Vectors position = load(agents.x, agents.z, slot);
    store(results.targets.x + slot % kBlockSize, clamp(position.x + move.x, -kMaxCoordinate, kMaxCoordinate));
    store(results.targets.z + slot % kBlockSize, clamp(position.z + move.z, -kMaxCoordinate, kMaxCoordinate));
    store(motion.wanted_x, motion.wanted_z, slot, keep(simulated, Vectors{chosen.wanted_x, chosen.wanted_z}));
    const Vectors velocity = load(agents.velocity_x, agents.velocity_z, slot);
    store(motion.velocity_x, motion.velocity_z, slot,
          select(is(agents.mover, slot, Mover::host), velocity, move * (1 / frame.dt)));
  }
}

std::uint32_t finish_moves(const CrowdFrame& frame, const MoveView& writes, SlotRange slots,
                           const BlockResults& results, Slot* to_review) {
  const AgentTable& agents = *frame.agents;
  std::uint32_t review_count = 0;
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    // Only what the ground took away comes from positions, which are coarse far from the origin.
    const Vectors position = load(agents.x, agents.z, slot);
    const Vectors denied =
        Vectors{load(results.targets.x + slot % kBlockSize), load(results.targets.z + slot % kBlockSize)} -
        position;
    const Vectors moved = load(agents.velocity_x, agents.velocity_z, slot) - denied * (1 / frame.dt);
    const Vectors velocity = {clamp(moved.x, -kMaxCoordinate, kMaxCoordinate),
                              clamp(moved.z, -kMaxCoordinate, kMaxCoordinate)};
    const Mask simulated = is_simulated(agents, slot);
    note_rest(frame, writes, slot, velocity, simulated);

    const Mask ordered = is(agents.order, slot, Order::move);
    const Mask under_way = is_moving(agents, slot);
    const Vectors to_corner = load(agents.corner_x, agents.corner_z, slot) - position;
    const Floats distance = length(to_corner);
    const Floats cruise = load(agents.speed, slot) * load(agents.speed_share, slot);
    const Ints bearing = load(agents.bearing, slot);
    const Vectors way = select(bearing == 0, to_corner, unpack_unit(as_floats(bearing)) * distance);
    const Floats headway = max(dot(velocity, way) / (distance * cruise * kHeadwayShare + kTiny), -1.0F);
    // Walking freely clears even a long stall within a second or two.
    const Floats owed = load(frame.columns.stall, slot);
    const Floats paid =
        headway + keep(headway > 0.6F / kHeadwayShare, headway * owed * (kStallRelief * kHeadwayShare));
    const Floats stall = keep(under_way, clamp(owed + (1.0F - paid) * frame.dt, 0.0F, kLongestStall));
    store(&frame.columns.stall[slot], stall);
    const Floats gained =
        dot(velocity, to_corner) * frame.dt / (distance * load(agents.radius, slot) + kTiny);
    store(&frame.columns.setback[slot],
          keep(under_way, clamp(load(frame.columns.setback, slot) - gained, 0.0F, kMostSetback)));

    const Ints contacts = load(results.contacts + slot % kBlockSize);
    store(&frame.columns.opposition[slot],
          keep(simulated, to_floats(contacts >> kOppositionShift) * (1 / kWholeOpposition)));
    const Floats pressure = load(frame.columns.pressure, slot);
    const Floats overlap = to_floats((contacts >> kOverlapShift) & 0xFF) * (1 / kWholeOverlap);
    store(&frame.columns.pressure[slot],
          keep(simulated, pressure + (overlap - pressure) * min(Floats(frame.dt * kPressureRate), 1.0F)));
    if (frame.may_coast != nullptr) {
      const Ints dodge =
          load_lanes([&](std::uint32_t lane) { return frame.dodges[frame.ranks[slot + lane]]; });
      store(&frame.columns.dodge[slot], select(simulated, dodge, Ints(0)));
    }
    const Floats within = load(agents.arrive_within, slot);
    Mask at_end = distance <= min(within, kArrivalOvershoot) + kLeastArrivalRadius;
    if (any(within > kArrivalOvershoot)) {
      at_end = at_end | (stops_early(agents, slot, within) &
                         (distance_to_goal(agents, slot, position) <= within + kLeastArrivalRadius));
    }
    const Mask eventful = (!(under_way & is(agents.status, slot, AgentStatus::walking))) | at_end |
                          (stall > kQueueingAfter) | ((contacts & touches_stander) > 0) |
                          is(agents.route, slot, RouteStatus::unreachable);
    const Mask piled = (simulated & ((contacts & buried) > 0)) | !(load(frame.columns.spread, slot) == 0);
    for (const std::uint32_t lane :
         SetBits(bits((ordered & eventful) | piled | is(agents.report, slot, Report::now))))
      to_review[review_count++] = slot + lane;
  }
  // Turning waits on roots and divisions. In short loops more of them overlap, and the next block's results
  // arrive meanwhile.
  Floats halves[kBlockSize / kLanes];
  Mask turns[kBlockSize / kLanes];
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    const Vectors velocity = select(is_simulated(agents, slot), load(agents.wanted_x, agents.wanted_z, slot),
                                    load(agents.velocity_x, agents.velocity_z, slot));
    halves[slot % kBlockSize / kLanes] =
        turn_of(agents, slot, velocity, frame.dt, turns[slot % kBlockSize / kLanes]);
  }
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    prefetch_by_rank(frame, frame.results, slot + kBlockSize);
    turn(writes.motion, slot, halves[slot % kBlockSize / kLanes], turns[slot % kBlockSize / kLanes]);
  }
  return review_count;
}

}  // namespace throng::THRONG_LANES
