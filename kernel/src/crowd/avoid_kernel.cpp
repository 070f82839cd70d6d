// The avoid phase: velocities that keep clear of neighbours and walls, by ORCA (see orca.hpp). Plain ORCA
// deadlocks in symmetric meetings and dense crowds, so we add three things round it. The preferred velocity
// is first turned to the right of oncoming agents, which forms lanes. The answer keeps a share of the
// preferred velocity, so a crowd presses on. The change of velocity is then limited by the agent's
// acceleration.
//
// An agent chooses its dodge, which is what all this adds to its preferred velocity, once in kDodgePeriod,
// and holds it in between. One that is hard pressed chooses in every step.
#include <cstring>

#include "crowd/orca.hpp"

namespace throng::THRONG_LANES {
namespace {

/// What one set of lanes carries from stage to stage.
struct AvoidanceLanes {
  Ints rank;
  std::uint32_t rows;  ///< The most neighbours that any has.
  Vectors position, velocity, heading;
  Floats radius, max_change, preferred_speed, opposition, state;
  HalfPlane walls[kWallsPerAgent];
  NeighborSummary summary;
  Vectors wanted;
  Floats dodge;
};

/// The predicted positions of both passes start alike. result_of(lane) and predicted_of(pass, lane) point to
/// where they go.
template <typename ResultOf, typename PredictedOf>
THRONG_ALWAYS_INLINE void store_results(const ResultOf& result_of, const PredictedOf& predicted_of,
                                        Vectors move, const Findings<Floats>& findings, Vectors next,
                                        Floats radius) {
  store_records<Move>([&](std::uint32_t lane) { return &result_of(lane)->move; },
                      {move.x, move.z, findings.wanted_x, findings.wanted_z});
  store_records([&](std::uint32_t lane) { return result_of(lane)->findings(); }, findings);
  for (const int pass : {0, 1})
    store_records<PredictedPosition>([&](std::uint32_t lane) { return predicted_of(pass, lane); },
                                     {next.x, next.z, radius, 0.0F});
}

THRONG_ALWAYS_INLINE void load_neighbors(const CrowdFrame& frame, const SearchResults& results,
                                         const AvoidanceLanes& lanes, const AgentLanes& self,
                                         Neighbor* others) {
  NeighborRows found;
  found.load_from(ByRank(results.neighbors, place_in_chunk(lanes.rank)), lanes.rows);
  const AvoidanceAgent* all = frame.avoidance_agents;
  for (std::uint32_t row = 0; row < lanes.rows; ++row)
    load_neighbor(self, load_agent(ByRank(all, load(found.rows[row]) & Neighbors::kRankMask)), others[row]);
  // In a loop of its own, so that the next row's loads need not wait for a division.
  for (std::uint32_t row = 0; row < lanes.rows; ++row)
    share_out(self.inverse_mass, load(found.rows[row]), others[row]);
}

/// A half-plane for each wall and neighbour, and a summary of the neighbours.
THRONG_ALWAYS_INLINE void build_constraints(const CrowdFrame& frame, const SearchResults& found,
                                            AvoidanceLanes& lanes, LinearProgram& program) {
  const ByRank own(frame.avoidance_agents, lanes.rank);
  const AgentLanes self = load_agent(own);
  assign(lanes.position, self.position);
  assign(lanes.velocity, self.velocity);
  assign(lanes.heading, self.heading);
  lanes.radius = self.radius;
  lanes.opposition = self.state.opposition;
  const Effort<Floats> effort = effort_of(own);
  lanes.state = effort.state;
  lanes.max_change = effort.max_velocity_change;
  lanes.preferred_speed = effort.preferred_speed;
  const MotionLimits<Floats> limits = limits_of(own);
  program.speed = max(limits.speed, 0.0F);
  lanes.walls[0] = first_wall(limits.first_normal, limits.wall_distances);
  lanes.walls[1] = second_wall(limits.second_normal, limits.wall_distances);
  for (std::uint32_t wall = 0; wall < kWallsPerAgent; ++wall) {
    assign(program.planes[wall].normal, lanes.walls[wall].normal);
    program.planes[wall].offset = lanes.walls[wall].offset * kPerWallHorizon;
  }

  Neighbor others[kMaxNeighbors];
  load_neighbors(frame, found, lanes, self, others);
  const std::uint32_t count = lanes.rows;
  program.count = kWallsPerAgent + count;
  for (std::uint32_t row = 0; row < count; ++row)
    program.planes[kWallsPerAgent + row] = orca_half_plane(self.velocity, others[row]);
  summarize_neighbors(others, count, self, program.speed, lanes.preferred_speed, lanes.summary);
}

/// Aims to the right of oncoming agents.
THRONG_ALWAYS_INLINE void swerve(const CrowdFrame& frame, AvoidanceLanes& lanes, LinearProgram& program) {
  const Floats called_for = min(lanes.summary.opposition / (lanes.preferred_speed + kTiny), 1.0F);
  const Mask pressed = has(lanes.state, kPressedBit);
  const Floats elapsed = max(keep(!pressed, Floats(float{kDodgePeriod})), frame.dt);
  const Floats rise =
      select(has(lanes.state, kInLaneBit) & !pressed, kOppositionRiseInLane, Floats(kOppositionRise));
  const Floats rate = min(select(called_for > lanes.opposition, rise, kOppositionFall) * elapsed, 1.0F);
  lanes.opposition = lanes.opposition + (called_for - lanes.opposition) * rate;
  const Floats sine = select(has(lanes.state, kNearsCornerBit), kOpposedSineAtDoor, Floats(kOpposedSine));
  const Vectors optimum = veered(lanes.heading * lanes.preferred_speed, lanes.opposition * sine);
  assign(program.optimum, optimum);
  assign(program.best, optimum);
}

THRONG_ALWAYS_INLINE void accelerate(AvoidanceLanes& lanes, const LinearProgram& program) {
  const Vectors preferred = lanes.heading * lanes.preferred_speed;
  const Floats pressing = select(has(lanes.state, kArrivesBit), kPressingNearGoal, Floats(kPressing));
  const Vectors pressed = (program.best + (program.optimum - program.best) * pressing) *
                          select(lanes.preferred_speed > 0.0F, 1.0F, Floats(kIdleDamping));
  const Vectors chosen = select(has(lanes.state, kInPileBit), preferred, pressed);
  const Vectors share = keep(program.speed > 0.0F, (chosen - preferred) * (0.5F / (program.speed + kTiny)));
  const Ints dodge = as_ints(pack_unit({clamp(share.x, -1.0F, 1.0F), clamp(share.z, -1.0F, 1.0F)}));
  lanes.dodge = as_floats((dodge & ~kClearBit) | keep(!lanes.summary.may_touch, Ints(kClearBit)));
  lanes.wanted = lanes.velocity + limited(chosen - lanes.velocity, lanes.max_change);
}

/// Returns for whom: those who may be gathering round a goal, and so will be asked in the move phase.
THRONG_ALWAYS_INLINE Mask keep_neighbors(const CrowdFrame& frame, const SearchResults& found,
                                         const AvoidanceLanes& lanes) {
  const Mask kept = has(lanes.state, kPressedBit) | (lanes.preferred_speed == 0.0F) |
                    ((lanes.summary.contacts & touches_stander) > 0);
  std::uint32_t ranks[kLanes];
  store(ranks, lanes.rank);
  for (const std::uint32_t lane : SetBits(bits(kept)))
    std::memcpy(frame.neighbors + ranks[lane], found.neighbors + ranks[lane] % kRanksPerChunk,
                sizeof(KeptNeighbors));
  return kept;
}

THRONG_ALWAYS_INLINE void store_choices(const CrowdFrame& frame, const SearchResults& found,
                                        const AvoidanceLanes& lanes, Mask free) {
  const Vectors move = clipped(clipped(lanes.wanted * frame.dt, lanes.walls[0]), lanes.walls[1]);
  const Ints contacts = lanes.summary.contacts | static_cast<int>(dodged) |
                        keep(keep_neighbors(frame, found, lanes), Ints(kept_neighbors)) |
                        (to_ints(lanes.opposition * kWholeOpposition) << kOppositionShift);
  const ByRank<PredictedPosition<float>> predicted[] = {{frame.predicted[0], lanes.rank},
                                                        {frame.predicted[1], lanes.rank}};
  store_results(
      ByRank(frame.results, lanes.rank), [&](int pass, std::uint32_t lane) { return predicted[pass](lane); },
      move, {lanes.wanted.x, lanes.wanted.z, as_floats(contacts), lanes.dodge},
      lanes.position + select(free, move, lanes.velocity * frame.dt), lanes.radius);
}

/// Each stage ends in roots and divisions. Taking it for the whole batch keeps more of those in flight.
void avoid_batch(const CrowdFrame& frame, SearchResults& found, AvoidanceLanes* batch, std::uint32_t count) {
  LinearProgram programs[kBatchSize];
  const auto is_free = [&](std::uint32_t i) { return programs[i].speed > 0.0F; };
  const auto stage = [&](const auto& visit) THRONG_INLINE_LAMBDA {
    for (std::uint32_t i = 0; i < count; ++i) {
      found.ahead.advance(frame);
      visit(i);
    }
  };
  stage([&](std::uint32_t i)
            THRONG_INLINE_LAMBDA { build_constraints(frame, found, batch[i], programs[i]); });
  stage([&](std::uint32_t i) THRONG_INLINE_LAMBDA { swerve(frame, batch[i], programs[i]); });
  solve_linear_programs(programs, count);
  stage([&](std::uint32_t i) THRONG_INLINE_LAMBDA { accelerate(batch[i], programs[i]); });
  for (std::uint32_t i = 0; i < count; ++i)
    batch[i].wanted = keep(is_free(i), limited(batch[i].wanted, programs[i].speed));
  stage([&](std::uint32_t i) THRONG_INLINE_LAMBDA { store_choices(frame, found, batch[i], is_free(i)); });
}

}  // namespace

void hold_dodges(const CrowdFrame& frame, std::uint32_t chunk, RankList& dodging, RankList& holding) {
  const std::uint32_t begin = chunk * kRanksPerChunk;
  const std::uint32_t end = begin + kRanksPerChunk < frame.count ? begin + kRanksPerChunk : frame.count;
  const AvoidanceAgent* const agents = frame.avoidance_agents;
  AvoidanceResult* const results = frame.results;
  PredictedPosition<float>* const predicted[] = {frame.predicted[0], frame.predicted[1]};
  const Floats dt = frame.dt;
  for (std::size_t first = begin; first < end; first += kLanes) {
    const auto own = [&](std::uint32_t lane) { return agents + first + lane; };
    const Motion<Floats> motion = motion_of(own);
    const Intent<Floats> intent = intent_of(own);
    const Vectors velocity{motion.velocity_x, motion.velocity_z};
    const Mask free = intent.inverse_mass > 0.0F;
    const Vectors wanted = keep(free, velocity);
    const Ints contacts = (as_ints(intent.state) & kOppositionBits) << kOppositionShift;
    store_results([&](std::uint32_t lane) { return results + first + lane; },
                  [&](int pass, std::uint32_t lane) { return predicted[pass] + first + lane; }, wanted * dt,
                  {wanted.x, wanted.z, as_floats(contacts), 0.0F},
                  Vectors{motion.x, motion.z} + velocity * dt, intent.radius);

    const Ints rank = lane_numbers() + static_cast<int>(first);
    const Mask exists = rank < static_cast<int>(end);
    append(dodging, exists & has(intent.state, kDodgesBit), rank);
    append(holding, exists & has(intent.state, kSeeksContactsBit), rank);
  }
  dodging.pad();
  holding.pad();
}

void choose_dodges(const CrowdFrame& frame, const RankList& who, SearchResults& found) {
  for (std::uint32_t index = 0; index < who.count;) {
    AvoidanceLanes batch[kBatchSize];
    std::uint32_t size = 0;
    for (; size < kBatchSize && index < who.count; ++size, index += kLanes) {
      batch[size].rank = ranks_at(who, index);
      batch[size].rows = who.neighbors_at(index + kLanes - 1);
    }
    avoid_batch(frame, found, batch, size);
  }
}

}  // namespace throng::THRONG_LANES
