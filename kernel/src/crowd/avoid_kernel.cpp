// Velocities that keep clear of neighbours and walls.
#include "crowd/orca.hpp"

namespace throng::THRONG_LANES {
namespace {

/// What one set of lanes carries from stage to stage.
struct Choice {
  std::uint32_t first;  ///< Its first rank.
  Vectors position, velocity, heading;
  Floats radius, max_change, signed_pace, opposition, held_up;
  HalfPlane walls[kWallsPerAgent];
  Outlook outlook;
  Vectors wanted;
};

void note_dodge(std::int32_t* dodges, Vectors dodge, Floats speed, Floats overlaps) {
  const Ints packed = as_ints(pack_unit(limited(keep(speed > 0.0F, dodge * (0.5F / (speed + kTiny))), 1.0F)));
  store(dodges, select(overlaps < kRestsBelow, packed, Ints(kNoDodge)));
}

/// That of an agent with nowhere to go dies away.
Vectors hold_dodge(std::int32_t* dodges, Floats speed, Floats pace) {
  const Floats held = as_floats(load(dodges));
  store(dodges, as_ints(select(pace > 0.0F, held, pack_unit(unpack_unit(held) * kIdleDamping))));
  return unpack_unit(held) * (speed * 2.0F);
}

[[gnu::always_inline]] inline void store_strides(const CrowdFrame& frame, std::uint32_t first,
                                                 const Quad& stride, Ints contacts, Vectors next,
                                                 Floats radius) {
  store_records([&](std::uint32_t lane) { return frame.strides + first + lane; }, stride);
  std::int32_t each[kLanes];
  store(each, contacts);
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) frame.strides[first + lane].contacts = each[lane];
  for (Spot* spots : frame.spots)
    store_records([&](std::uint32_t lane) { return spots + first + lane; }, {next.x, next.z, radius, 0.0F});
}

void keep_still(const CrowdFrame& frame, std::uint32_t first) {
  const Agent self = load_agent([&](std::uint32_t lane) { return frame.walkers + first + lane; });
  store_strides(frame, first, {0.0F, 0.0F, 0.0F, 0.0F}, 0, self.position, self.radius);
  if (frame.may_coast != nullptr) store(frame.dodges + first, Ints(0));
}

Attention attention_of(const CrowdFrame& frame, std::uint32_t rank) {
  return frame.attention[rank / kRanksPerGroup];
}

/// Returns how many encounters it filled.
[[gnu::always_inline]] inline std::uint32_t meet_neighbors(const CrowdFrame& frame, std::uint32_t first,
                                                           const Agent& self, Encounter* others) {
  NeighborGroup& neighbors = frame.neighbors[first / kRanksPerGroup];
  const std::uint32_t rows = frame.neighbor_rows[first / kRanksPerGroup];
  // Bytes from the first walker: one instruction for all lanes, instead of two for each.
  std::uint32_t offsets[kMaxNeighbors][kLanes];
  for (std::uint32_t row = 0; row < kMaxNeighbors; ++row) {
    const Ints ranks = load(neighbors.ranks[row] + first % kRanksPerGroup) & NeighborGroup::kRankMask;
    store(offsets[row], ranks << __builtin_ctz(sizeof(Walker)));
  }
  const auto* walkers = reinterpret_cast<const char*>(frame.walkers);
  std::uint32_t row = 0;
  for (; row < rows; ++row) {
    std::int32_t* entries = neighbors.ranks[row] + first % kRanksPerGroup;
    if (kLanes < kRanksPerGroup && !any(load(entries) < NeighborGroup::kAbsent)) break;
    const auto walker = [&](std::uint32_t lane) {
      return reinterpret_cast<const Walker*>(walkers + offsets[row][lane]);
    };
    meet(self, load_agent(walker), entries, others[row]);
  }
  return row;
}

/// Walkers and their neighbours -> planes and an outlook.
[[gnu::always_inline]] inline void survey(const CrowdFrame& frame, Choice& choice, Program& program) {
  const Walker* own = frame.walkers + choice.first;
  const Agent self = load_agent([&](std::uint32_t lane) { return own + lane; });
  assign(choice.position, self.position);
  assign(choice.velocity, self.velocity);
  assign(choice.heading, self.heading);
  choice.radius = self.radius;
  choice.opposition = self.mood.opposition;
  choice.held_up = self.mood.held_up;
  const Quad limits = load_records([&](std::uint32_t lane) { return &own[lane].limits; });
  program.speed = max(limits.a, 0.0F);
  choice.max_change = limits.b;
  choice.signed_pace = limits.d;
  const Quad walls = load_records([&](std::uint32_t lane) { return &own[lane].walls; });
  choice.walls[0] = unpack_wall(walls.a, walls.b);
  choice.walls[1] = unpack_wall(walls.c, walls.d);
  for (std::uint32_t wall = 0; wall < kWallsPerAgent; ++wall) {
    assign(program.planes[wall].normal, choice.walls[wall].normal);
    program.planes[wall].offset = choice.walls[wall].offset * kPerWallHorizon;
  }

  Encounter others[kMaxNeighbors];
  const std::uint32_t count = meet_neighbors(frame, choice.first, self, others);
  program.count = kWallsPerAgent + count;
  for (std::uint32_t row = 0; row < count; ++row)
    program.planes[kWallsPerAgent + row] = keep_clear(self.velocity, others[row]);
  look_round(others, count, self.heading, abs(choice.signed_pace), program.speed * (kTouchMargin * frame.dt),
             choice.outlook);
}

/// Aims to the right of those in the way.
[[gnu::always_inline]] inline void swerve(const CrowdFrame& frame, Choice& choice, Program& program) {
  const Floats pace = abs(choice.signed_pace);
  const Vectors preferred = choice.heading * pace;
  const Floats per_pace = 1.0F / (pace + kTiny);
  const Floats called_for = attention_of(frame, choice.first) == Attention::coasting
                                ? choice.opposition
                                : min(choice.outlook.opposition * per_pace, 1.0F);
  const Floats rate =
      min(select(called_for > choice.opposition, kOppositionRise, Floats(kOppositionFall)) * frame.dt, 1.0F);
  choice.opposition = choice.opposition + (called_for - choice.opposition) * rate;
  const Floats calm_sine =
      max(choice.opposition * kOpposedSine, choice.outlook.passing * per_pace * kPassingSine);
  const Floats sine = min(calm_sine * (choice.held_up * kHeldUpSwerve + 1.0F), 0.98F);
  const Vectors aim = preferred * sqrt(1.0F - sine * sine) + right_of(preferred) * sine;
  assign(program.aim, aim);
  assign(program.best, aim);
}

[[gnu::always_inline]] inline void accelerate(const CrowdFrame& frame, Choice& choice,
                                              const Program& program) {
  const Floats pace = abs(choice.signed_pace);
  const Vectors preferred = choice.heading * pace;
  const Vectors pressed = (program.best + (program.aim - program.best) * kPressing) *
                          select(pace > 0.0F, 1.0F, Floats(kIdleDamping));
  const Mask in_pile = choice.signed_pace < 0.0F;
  Vectors chosen = select(in_pile, preferred, pressed);
  if (attention_of(frame, choice.first) == Attention::coasting) {
    chosen = preferred + hold_dodge(frame.dodges + choice.first, program.speed, pace);
  } else if (frame.may_coast != nullptr) {
    note_dodge(frame.dodges + choice.first, chosen - preferred, program.speed, choice.outlook.overlaps);
  }
  choice.wanted = choice.velocity + limited(chosen - choice.velocity, choice.max_change);
}

[[gnu::always_inline]] inline void store_results(const CrowdFrame& frame, const Choice& choice, Mask free) {
  const Vectors move = clipped(clipped(choice.wanted * frame.dt, choice.walls[0]), choice.walls[1]);
  const Vectors next = choice.position + select(free, move, choice.velocity * frame.dt);
  const Outlook& outlook = choice.outlook;
  const Mask in_pile = choice.signed_pace < 0.0F;
  const Mask is_buried = free & (outlook.overlaps > select(in_pile, kUnburiedBelow, Floats(kBuriedAbove)));
  const Ints contacts = outlook.contacts | select(is_buried, Ints(buried), Ints(0)) |
                        (to_ints(min(outlook.overlaps, 1.0F) * kWholeOverlap) << kOverlapShift) |
                        (to_ints(choice.opposition * kWholeOpposition) << kOppositionShift);
  store_strides(frame, choice.first, {move.x, move.z, choice.wanted.x, choice.wanted.z}, contacts, next,
                choice.radius);
}

/// Returns the end of the list.
[[gnu::always_inline]] inline Toucher* list_touchers(const Choice& choice, Mask free, Toucher* touchers) {
  const Ints near = choice.outlook.within_touch;
  std::uint32_t all[kLanes];
  store(all, (lane_numbers() + static_cast<int>(choice.first)) | (near << Toucher::kNeighborsShift));
  const std::uint32_t touching = bits(free & (near > 0));
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    *touchers = {all[lane]};
    touchers += touching >> lane & 1;
  }
  return touchers;
}

/// Each stage ends in roots and divisions. Taking it for the whole batch keeps more of those in flight.
Toucher* choose(const CrowdFrame& frame, Choice* choices, std::uint32_t count, Toucher* touchers) {
  Program programs[kBatchSize];
  const auto is_free = [&](std::uint32_t i) { return programs[i].speed > 0.0F; };
  for (std::uint32_t i = 0; i < count; ++i) survey(frame, choices[i], programs[i]);
  for (std::uint32_t i = 0; i < count; ++i) swerve(frame, choices[i], programs[i]);
  solve(programs, count);
  for (std::uint32_t i = 0; i < count; ++i) accelerate(frame, choices[i], programs[i]);
  for (std::uint32_t i = 0; i < count; ++i)
    choices[i].wanted = keep(is_free(i), limited(choices[i].wanted, programs[i].speed));
  for (std::uint32_t i = 0; i < count; ++i) store_results(frame, choices[i], is_free(i));
  for (std::uint32_t i = 0; i < count; ++i) touchers = list_touchers(choices[i], is_free(i), touchers);
  return touchers;
}

}  // namespace

std::uint32_t avoid(const CrowdFrame& frame, GroupRange groups, Toucher* touchers) {
  Toucher* end = touchers;
  const std::uint32_t end_rank = groups.end * kRanksPerGroup;
  for (std::uint32_t first = groups.begin * kRanksPerGroup; first < end_rank;) {
    Choice choices[kBatchSize];
    std::uint32_t count = 0;
    for (; count < kBatchSize && first < end_rank; first += kLanes) {
      if (attention_of(frame, first) == Attention::asleep) {
        keep_still(frame, first);
      } else {
        choices[count++].first = first;
      }
    }
    end = choose(frame, choices, count, end);
  }
  return static_cast<std::uint32_t>(end - touchers);
}

}  // namespace throng::THRONG_LANES
