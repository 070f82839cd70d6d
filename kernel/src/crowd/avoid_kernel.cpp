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
  std::uint32_t ranks[kLanes];
  std::uint32_t rows;  ///< The most neighbours that any has.
  bool coasts;         ///< If so, its ranks follow each other.
  Vectors position, velocity, heading;
  Floats radius, max_change, signed_preferred_speed, opposition;
  HalfPlane walls[kWallsPerAgent];
  NeighborSummary summary;
  Vectors wanted;
  Mask arrives, nears_corner;
};

void note_dodge(const CrowdFrame& frame, const std::uint32_t* ranks, Vectors dodge, Floats speed,
                Floats overlaps) {
  const Ints packed = as_ints(pack_unit(limited(keep(speed > 0.0F, dodge * (0.5F / (speed + kTiny))), 1.0F)));
  std::int32_t each[kLanes];
  store(each, select(overlaps < kRestsBelow, packed, Ints(kNoDodge)));
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) frame.dodges[ranks[lane]] = each[lane];
}

/// That of an agent with nowhere to go dies away.
Vectors hold_dodge(std::int32_t* dodges, Floats speed, Floats preferred_speed) {
  const Floats held = as_floats(load(dodges));
  store(dodges, as_ints(select(preferred_speed > 0.0F, held, pack_unit(unpack_unit(held) * kIdleDamping))));
  return unpack_unit(held) * (speed * 2.0F);
}

/// rank_of(lane) says whose they are.
template <typename RankOf>
THRONG_ALWAYS_INLINE void store_avoidance_results(const CrowdFrame& frame, const RankOf& rank_of,
                                                  const Move<Floats>& move, Ints contacts, Vectors next,
                                                  Floats radius) {
  AvoidanceResult* const results = frame.results;
  PredictedPosition<float>* const both[] = {frame.predicted[0], frame.predicted[1]};
  std::size_t ranks[kLanes];
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) ranks[lane] = rank_of(lane);
  store_records([&](std::uint32_t lane) { return &results[ranks[lane]].move; }, move);
  std::int32_t each[kLanes];
  store(each, contacts);
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) results[ranks[lane]].contacts = each[lane];
  for (PredictedPosition<float>* predicted : both)
    store_records<PredictedPosition>([&](std::uint32_t lane) { return predicted + ranks[lane]; },
                                     {next.x, next.z, radius, 0.0F});
}

void keep_still(const CrowdFrame& frame, std::uint32_t first) {
  const AgentLanes self =
      load_agent([&](std::uint32_t lane) { return frame.avoidance_agents + first + lane; });
  store_avoidance_results(
      frame, [&](std::uint32_t lane) { return first + lane; }, {0.0F, 0.0F, 0.0F, 0.0F}, 0, self.position,
      self.radius);
  if (frame.tiers != nullptr) store(frame.dodges + first, Ints(0));
}

/// Bytes from the first AvoidanceAgent: one instruction for all lanes, instead of two for each.
THRONG_ALWAYS_INLINE void store_offsets(std::uint32_t* offsets, Ints ranks) {
  store(offsets, ranks << std::countr_zero(sizeof(AvoidanceAgent)));
}
THRONG_ALWAYS_INLINE const AvoidanceAgent* agent_at(const AvoidanceAgent* first, std::uint32_t offset) {
  return reinterpret_cast<const AvoidanceAgent*>(reinterpret_cast<const char*>(first) + offset);
}

THRONG_ALWAYS_INLINE void load_neighbors(const CrowdFrame& frame, const AvoidanceLanes& lanes,
                                         const AgentLanes& self, Neighbor* others) {
  const auto neighbors_of = [&, all = frame.neighbors](std::uint32_t lane) {
    return all + lanes.ranks[lane];
  };
  NeighborRows found;
  found.load_from(neighbors_of, lanes.rows);
  std::uint32_t offsets[kMaxNeighbors][kLanes];
  for (std::uint32_t row = 0; row < lanes.rows; ++row)
    store_offsets(offsets[row], load(found.rows[row]) & Neighbors::kRankMask);
  const AvoidanceAgent* all = frame.avoidance_agents;
  for (std::uint32_t row = 0; row < lanes.rows; ++row) {
    load_neighbor(self, load_agent([&](std::uint32_t lane) { return agent_at(all, offsets[row][lane]); }),
                  others[row]);
  }
  // In a loop of its own, so that the next row's loads need not wait for a division.
  for (std::uint32_t row = 0; row < lanes.rows; ++row)
    share_out(self.inverse_mass, found.rows[row], others[row]);
  found.store_to(neighbors_of, lanes.rows);
}

/// A half-plane for each wall and neighbour, and a summary of the neighbours.
THRONG_ALWAYS_INLINE void build_constraints(const CrowdFrame& frame, AvoidanceLanes& lanes,
                                            LinearProgram& program) {
  const AvoidanceAgent* own[kLanes];
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) own[lane] = frame.avoidance_agents + lanes.ranks[lane];
  const AgentLanes self = load_agent([&](std::uint32_t lane) { return own[lane]; });
  assign(lanes.position, self.position);
  assign(lanes.velocity, self.velocity);
  assign(lanes.heading, self.heading);
  lanes.radius = self.radius;
  lanes.arrives = self.state.arrives;
  lanes.nears_corner = self.state.nears_corner;
  lanes.opposition = self.state.opposition;
  const auto limits = load_records<MotionLimits>([&](std::uint32_t lane) { return &own[lane]->limits; });
  program.speed = max(limits.speed, 0.0F);
  lanes.max_change = limits.max_velocity_change;
  lanes.signed_preferred_speed = limits.preferred_speed;
  const auto walls = load_records<WallPair>([&](std::uint32_t lane) { return &own[lane]->walls; });
  lanes.walls[0] = unpack_wall(walls.first_normal, walls.first_distance);
  lanes.walls[1] = unpack_wall(walls.second_normal, walls.second_distance);
  for (std::uint32_t wall = 0; wall < kWallsPerAgent; ++wall) {
    assign(program.planes[wall].normal, lanes.walls[wall].normal);
    program.planes[wall].offset = lanes.walls[wall].offset * kPerWallHorizon;
  }

  Neighbor others[kMaxNeighbors];
  load_neighbors(frame, lanes, self, others);
  const std::uint32_t count = lanes.rows;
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
  const Floats called_for =
      lanes.coasts ? lanes.opposition : min(lanes.summary.opposition * per_preferred_speed, 1.0F);
  const Floats rate =
      min(select(called_for > lanes.opposition, kOppositionRise, Floats(kOppositionFall)) * frame.dt, 1.0F);
  lanes.opposition = lanes.opposition + (called_for - lanes.opposition) * rate;
  const Vectors optimum = veered(
      preferred, lanes.opposition * select(lanes.nears_corner, kOpposedSineAtDoor, Floats(kOpposedSine)));
  assign(program.optimum, optimum);
  assign(program.best, optimum);
}

THRONG_ALWAYS_INLINE void accelerate(const CrowdFrame& frame, AvoidanceLanes& lanes,
                                     const LinearProgram& program) {
  const Floats preferred_speed = abs(lanes.signed_preferred_speed);
  const Vectors preferred = lanes.heading * preferred_speed;
  const Vectors pressed = (program.best + (program.optimum - program.best) *
                                              select(lanes.arrives, kPressingNearGoal, Floats(kPressing))) *
                          select(preferred_speed > 0.0F, 1.0F, Floats(kIdleDamping));
  const Mask in_pile = lanes.signed_preferred_speed < 0.0F;
  Vectors chosen = select(in_pile, preferred, pressed);
  if (lanes.coasts) {
    chosen = preferred + hold_dodge(frame.dodges + lanes.ranks[0], program.speed, preferred_speed);
  } else if (frame.tiers != nullptr) {
    note_dodge(frame, lanes.ranks, chosen - preferred, program.speed, lanes.summary.overlaps);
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
  store_avoidance_results(
      frame, [&](std::uint32_t lane) { return lanes.ranks[lane]; },
      {move.x, move.z, lanes.wanted.x, lanes.wanted.z}, contacts, next, lanes.radius);
}

/// Returns the end of the list.
THRONG_ALWAYS_INLINE CountedRank* list_contact_candidates(const AvoidanceLanes& lanes, Mask free,
                                                          CountedRank* candidates) {
  const Ints near = lanes.summary.within_touch;
  std::uint32_t all[kLanes];
  store(all, load(lanes.ranks) | (near << CountedRank::kNeighborsShift));
  const std::uint32_t touching = bits(free & (near > 0));
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    *candidates = {all[lane]};
    candidates += touching >> lane & 1;
  }
  return candidates;
}

/// Each stage ends in roots and divisions. Taking it for the whole batch keeps more of those in flight.
CountedRank* avoid_batch(const CrowdFrame& frame, AvoidanceLanes* batch, std::uint32_t count,
                         CountedRank* candidates) {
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

/// `agents` are whole groups, with the fewest neighbours first.
CountedRank* avoid_all(const CrowdFrame& frame, const CountedRank* agents, std::uint32_t count, bool coast,
                       CountedRank* candidates) {
  for (const CountedRank* end = agents + count; agents < end;) {
    AvoidanceLanes batch[kBatchSize];
    std::uint32_t size = 0;
    for (; size < kBatchSize && agents < end; ++size, agents += kLanes) {
      store(batch[size].ranks, load(&agents->bits) & Neighbors::kRankMask);
      batch[size].rows = agents[kLanes - 1].neighbors();
      batch[size].coasts = coast;
    }
    candidates = avoid_batch(frame, batch, size, candidates);
  }
  return candidates;
}

}  // namespace

std::uint32_t avoid(const CrowdFrame& frame, GroupRange groups, CountedRank* candidates) {
  CountedRank searchers[kRanksPerChunk], coasters[kRanksPerChunk], sorted[kRanksPerChunk];
  std::uint32_t searcher_count = 0, coaster_count = 0;
  for (std::uint32_t first = groups.begin * kRanksPerGroup; first < groups.end * kRanksPerGroup;
       first += kLanes) {
    const Ints ranks = lane_numbers() + static_cast<int>(first);
    switch (frame.avoidance_levels[first / kRanksPerGroup]) {
      case AvoidanceLevel::asleep:
        keep_still(frame, first);
        break;
      case AvoidanceLevel::coasting:
        store(&coasters[coaster_count].bits, ranks);
        coaster_count += kLanes;
        break;
      case AvoidanceLevel::full:
        const Ints counts = counts_of(frame.neighbors + first);
        store(&searchers[searcher_count].bits, ranks | counts << CountedRank::kNeighborsShift);
        searcher_count += kLanes;
    }
  }
  if (coaster_count > 0) avoid_all(frame, coasters, coaster_count, true, candidates);  // They touch nobody.
  if (searcher_count == 0) return 0;
  sort_by_neighbors(searchers, searcher_count, sorted);
  return static_cast<std::uint32_t>(avoid_all(frame, sorted, searcher_count, false, candidates) - candidates);
}

}  // namespace throng::THRONG_LANES
