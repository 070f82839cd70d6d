// The avoid phase: velocities that keep clear of neighbours and walls, by ORCA (see orca.hpp). Plain ORCA
// deadlocks in symmetric meetings and dense crowds, so we add three things round it. The preferred velocity
// is first turned to the right of oncoming agents, which forms lanes. The answer keeps a share of the
// preferred velocity, so a crowd presses on. The change of velocity is then limited by the agent's
// acceleration.
#include <bit>

#include "crowd/orca.hpp"

namespace throng::THRONG_LANES {
namespace {

/// What one set of lanes carries from stage to stage.
struct AvoidanceLanes {
  std::uint32_t first;  ///< Its first rank.
  Vectors position, velocity, heading;
  Floats radius, max_change, signed_preferred_speed, opposition;
  HalfPlane walls[kWallsPerAgent];
  NeighborSummary summary;
  Vectors wanted;
};

void note_dodge(std::int32_t* dodges, Vectors dodge, Floats speed, Floats overlaps) {
  const Ints packed = as_ints(pack_unit(limited(keep(speed > 0.0F, dodge * (0.5F / (speed + kTiny))), 1.0F)));
  store(dodges, select(overlaps < kRestsBelow, packed, Ints(kNoDodge)));
}

/// That of an agent with nowhere to go dies away.
Vectors hold_dodge(std::int32_t* dodges, Floats speed, Floats preferred_speed) {
  const Floats held = as_floats(load(dodges));
  store(dodges, as_ints(select(preferred_speed > 0.0F, held, pack_unit(unpack_unit(held) * kIdleDamping))));
  return unpack_unit(held) * (speed * 2.0F);
}

THRONG_ALWAYS_INLINE void store_avoidance_results(const CrowdFrame& frame, std::uint32_t first,
                                                  const Move<Floats>& move, Ints contacts, Vectors next,
                                                  Floats radius) {
  store_records([&](std::uint32_t lane) { return &frame.results[first + lane].move; }, move);
  std::int32_t each[kLanes];
  store(each, contacts);
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) frame.results[first + lane].contacts = each[lane];
  for (PredictedPosition<float>* predicted : frame.predicted)
    store_records<PredictedPosition>([&](std::uint32_t lane) { return predicted + first + lane; },
                                     {next.x, next.z, radius, 0.0F});
}

void keep_still(const CrowdFrame& frame, std::uint32_t first) {
  const AgentLanes self =
      load_agent([&](std::uint32_t lane) { return frame.avoidance_agents + first + lane; });
  store_avoidance_results(frame, first, {0.0F, 0.0F, 0.0F, 0.0F}, 0, self.position, self.radius);
  if (frame.may_coast != nullptr) store(frame.dodges + first, Ints(0));
}

AvoidanceLevel avoidance_level_of(const CrowdFrame& frame, std::uint32_t rank) {
  return frame.avoidance_levels[rank / kRanksPerGroup];
}

/// Returns how many of `others` it filled.
THRONG_ALWAYS_INLINE std::uint32_t load_neighbors(const CrowdFrame& frame, std::uint32_t first,
                                                  const AgentLanes& self, Neighbor* others) {
  NeighborGroup& neighbors = frame.neighbors[first / kRanksPerGroup];
  const std::uint32_t rows = frame.neighbor_rows[first / kRanksPerGroup];
  // Bytes from the first record: one instruction for all lanes, instead of two for each.
  std::uint32_t offsets[kMaxNeighbors][kLanes];
  for (std::uint32_t row = 0; row < kMaxNeighbors; ++row) {
    const Ints ranks = load(neighbors.ranks[row] + first % kRanksPerGroup) & NeighborGroup::kRankMask;
    store(offsets[row], ranks << std::countr_zero(sizeof(AvoidanceAgent)));
  }
  const auto* avoidance_agents = reinterpret_cast<const char*>(frame.avoidance_agents);
  std::uint32_t row = 0;
  for (; row < rows; ++row) {
    std::int32_t* entries = neighbors.ranks[row] + first % kRanksPerGroup;
    if (kLanes < kRanksPerGroup && !any(load(entries) < NeighborGroup::kAbsent)) break;
    const auto agent_of = [&](std::uint32_t lane) {
      return reinterpret_cast<const AvoidanceAgent*>(avoidance_agents + offsets[row][lane]);
    };
    load_neighbor(self, load_agent(agent_of), entries, others[row]);
  }
  return row;
}

/// A half-plane for each wall and neighbour, and a summary of the neighbours.
THRONG_ALWAYS_INLINE void build_constraints(const CrowdFrame& frame, AvoidanceLanes& lanes,
                                            LinearProgram& program) {
  const AvoidanceAgent* own = frame.avoidance_agents + lanes.first;
  const AgentLanes self = load_agent([&](std::uint32_t lane) { return own + lane; });
  assign(lanes.position, self.position);
  assign(lanes.velocity, self.velocity);
  assign(lanes.heading, self.heading);
  lanes.radius = self.radius;
  lanes.opposition = self.state.opposition;
  const auto limits = load_records<MotionLimits>([&](std::uint32_t lane) { return &own[lane].limits; });
  program.speed = max(limits.speed, 0.0F);
  lanes.max_change = limits.max_velocity_change;
  lanes.signed_preferred_speed = limits.preferred_speed;
  const auto walls = load_records<WallPair>([&](std::uint32_t lane) { return &own[lane].walls; });
  lanes.walls[0] = unpack_wall(walls.first_normal, walls.first_distance);
  lanes.walls[1] = unpack_wall(walls.second_normal, walls.second_distance);
  for (std::uint32_t wall = 0; wall < kWallsPerAgent; ++wall) {
    assign(program.planes[wall].normal, lanes.walls[wall].normal);
    program.planes[wall].offset = lanes.walls[wall].offset * kPerWallHorizon;
  }

  Neighbor others[kMaxNeighbors];
  const std::uint32_t count = load_neighbors(frame, lanes.first, self, others);
  program.count = kWallsPerAgent + count;
  for (std::uint32_t row = 0; row < count; ++row)
    program.planes[kWallsPerAgent + row] = orca_half_plane(self.velocity, others[row]);
  summarize_neighbors(others, count, self.heading, abs(lanes.signed_preferred_speed),
                      program.speed * (kTouchMargin * frame.dt), lanes.summary);
}

/// Aims to the right of oncoming agents.
THRONG_ALWAYS_INLINE void swerve(const CrowdFrame& frame, AvoidanceLanes& lanes, LinearProgram& program) {
  const Floats preferred_speed = abs(lanes.signed_preferred_speed);
  const Vectors preferred = lanes.heading * preferred_speed;
  const Floats per_preferred_speed = 1.0F / (preferred_speed + kTiny);
  const Floats called_for = avoidance_level_of(frame, lanes.first) == AvoidanceLevel::coasting
                                ? lanes.opposition
                                : min(lanes.summary.opposition * per_preferred_speed, 1.0F);
  const Floats rate =
      min(select(called_for > lanes.opposition, kOppositionRise, Floats(kOppositionFall)) * frame.dt, 1.0F);
  lanes.opposition = lanes.opposition + (called_for - lanes.opposition) * rate;
  const Vectors optimum = veered(preferred, lanes.opposition * kOpposedSine);
  assign(program.optimum, optimum);
  assign(program.best, optimum);
}

THRONG_ALWAYS_INLINE void accelerate(const CrowdFrame& frame, AvoidanceLanes& lanes,
                                     const LinearProgram& program) {
  const Floats preferred_speed = abs(lanes.signed_preferred_speed);
  const Vectors preferred = lanes.heading * preferred_speed;
  const Vectors pressed = (program.best + (program.optimum - program.best) * kPressing) *
                          select(preferred_speed > 0.0F, 1.0F, Floats(kIdleDamping));
  const Mask in_pile = lanes.signed_preferred_speed < 0.0F;
  Vectors chosen = select(in_pile, preferred, pressed);
  if (avoidance_level_of(frame, lanes.first) == AvoidanceLevel::coasting) {
    chosen = preferred + hold_dodge(frame.dodges + lanes.first, program.speed, preferred_speed);
  } else if (frame.may_coast != nullptr) {
    note_dodge(frame.dodges + lanes.first, chosen - preferred, program.speed, lanes.summary.overlaps);
  }
  lanes.wanted = lanes.velocity + limited(chosen - lanes.velocity, lanes.max_change);
}

THRONG_ALWAYS_INLINE void store_results(const CrowdFrame& frame, const AvoidanceLanes& lanes, Mask free) {
  const Vectors move = clipped(clipped(lanes.wanted * frame.dt, lanes.walls[0]), lanes.walls[1]);
  const Vectors next = lanes.position + select(free, move, lanes.velocity * frame.dt);
  const NeighborSummary& summary = lanes.summary;
  const Mask in_pile = lanes.signed_preferred_speed < 0.0F;
  const Mask is_buried = free & (summary.overlaps > select(in_pile, kUnburiedBelow, Floats(kBuriedAbove)));
  const Ints contacts = summary.contacts | select(is_buried, Ints(buried), Ints(0)) |
                        (to_ints(min(summary.overlaps, 1.0F) * kWholeOverlap) << kOverlapShift) |
                        (to_ints(lanes.opposition * kWholeOpposition) << kOppositionShift);
  store_avoidance_results(frame, lanes.first, {move.x, move.z, lanes.wanted.x, lanes.wanted.z}, contacts,
                          next, lanes.radius);
}

/// Returns the end of the list.
THRONG_ALWAYS_INLINE ContactCandidate* list_contact_candidates(const AvoidanceLanes& lanes, Mask free,
                                                               ContactCandidate* candidates) {
  const Ints near = lanes.summary.within_touch;
  std::uint32_t all[kLanes];
  store(all, (lane_numbers() + static_cast<int>(lanes.first)) | (near << ContactCandidate::kNeighborsShift));
  const std::uint32_t touching = bits(free & (near > 0));
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    *candidates = {all[lane]};
    candidates += touching >> lane & 1;
  }
  return candidates;
}

/// Each stage ends in roots and divisions. Taking it for the whole batch keeps more of those in flight.
ContactCandidate* avoid_batch(const CrowdFrame& frame, AvoidanceLanes* batch, std::uint32_t count,
                              ContactCandidate* candidates) {
  LinearProgram programs[kBatchSize];
  const auto is_free = [&](std::uint32_t i) { return programs[i].speed > 0.0F; };
  for (std::uint32_t i = 0; i < count; ++i) build_constraints(frame, batch[i], programs[i]);
  for (std::uint32_t i = 0; i < count; ++i) swerve(frame, batch[i], programs[i]);
  solve_linear_programs(programs, count);
  for (std::uint32_t i = 0; i < count; ++i) accelerate(frame, batch[i], programs[i]);
  for (std::uint32_t i = 0; i < count; ++i)
    batch[i].wanted = keep(is_free(i), limited(batch[i].wanted, programs[i].speed));
  for (std::uint32_t i = 0; i < count; ++i) store_results(frame, batch[i], is_free(i));
  for (std::uint32_t i = 0; i < count; ++i)
    candidates = list_contact_candidates(batch[i], is_free(i), candidates);
  return candidates;
}

}  // namespace

std::uint32_t avoid(const CrowdFrame& frame, GroupRange groups, ContactCandidate* candidates) {
  ContactCandidate* end = candidates;
  const std::uint32_t end_rank = groups.end * kRanksPerGroup;
  for (std::uint32_t first = groups.begin * kRanksPerGroup; first < end_rank;) {
    AvoidanceLanes batch[kBatchSize];
    std::uint32_t count = 0;
    for (; count < kBatchSize && first < end_rank; first += kLanes) {
      if (avoidance_level_of(frame, first) == AvoidanceLevel::asleep) {
        keep_still(frame, first);
      } else {
        batch[count++].first = first;
      }
    }
    end = avoid_batch(frame, batch, count, end);
  }
  return static_cast<std::uint32_t>(end - candidates);
}

}  // namespace throng::THRONG_LANES
