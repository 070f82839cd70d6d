// Pushes apart those whose moves would end in an overlap, by position-based dynamics (Mueller et al. 2007;
// for crowds, Weiss et al., "Position-based multi-agent dynamics for real-time crowd simulation", 2017). The
// passes are Jacobi iterations: each reads only the one before, so the order of agents cannot matter. Unlike
// those papers, we limit a push to a little over the agent's speed, and it gives no momentum.
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

/// A tiny offset, opposite for the two of a pair, so that agents on one point have a way to part.
Vectors tie_break(Ints rank, Ints other_rank) {
  constexpr std::int32_t kOddMultiplier = 0x2F0B4C47;  // A multiplicative hash of the pair.
  const Vectors halves = signed_halves((rank + other_rank) * kOddMultiplier);
  const Vectors offset = {halves.x, halves.z + 0.5F};
  return offset * select(rank < other_rank, 1e-9F, Floats(-1e-9F));
}

/// The lanes of `group` from `first` on.
Vectors total_push(const ContactGroup& group, std::uint32_t first, const PredictedPosition<float>* predicted,
                   const PredictedPosition<Floats>& self) {
  Vectors push = {0.0F, 0.0F};
  for (std::uint32_t row = 0; row < kMaxNeighbors; ++row) {
    if ((group.neighbors[row][kRanksPerGroup - 1] & Neighbors::kAbsent) != 0) break;
    const std::int32_t* entries = group.neighbors[row] + first;
    const Ints entry = load(entries);
    const Mask present = (entry & Neighbors::kAbsent) == 0;
    if (kLanes < kRanksPerGroup && !any(present)) break;
    const auto other = load_records<PredictedPosition>(
        [&](std::uint32_t lane) { return predicted + (entries[lane] & Neighbors::kRankMask); });
    Vectors away = {self.x - other.x, self.z - other.z};
    const Floats contact = self.radius + other.radius;
    const Mask overlapping = present & (dot(away, away) < contact * contact);
    const Mask coincident = overlapping & (dot(away, away) == 0.0F);
    if (any(coincident))
      away = select(coincident, tie_break(load(group.ranks + first), entry & Neighbors::kRankMask), away);
    const Floats distance = sqrt(dot(away, away) + kTiny * kTiny);
    const Floats share = to_floats(entry >> Neighbors::kShareShift) * (1 / Neighbors::kWholeShare);
    // A deep overlap means that the one who should yield cannot, so then the other backs off too.
    const Floats backing =
        max(contact * (1 - kToleratedOverlap) - distance, 0.0F) * (1.0F - share) * kBackingOff;
    push = push + keep(overlapping, away * (((contact - distance) * share + backing) / distance));
  }
  return push;
}

/// Packs candidates[lane] for each lane of `group` from `first` on.
void pack_lanes(const CrowdFrame& frame, const CountedRank* candidates, ContactGroup& group,
                std::uint32_t first, std::uint32_t rows) {
  const auto agent_of = [&](std::uint32_t lane) { return frame.avoidance_agents + candidates[lane].rank(); };
  const auto limits = load_records<MotionLimits>([&](std::uint32_t lane) { return &agent_of(lane)->limits; });
  const auto walls = load_records<WallPair>([&](std::uint32_t lane) { return &agent_of(lane)->walls; });
  const auto move =
      load_records<Move>([&](std::uint32_t lane) { return &frame.results[candidates[lane].rank()].move; });
  const Floats longest = limits.speed * (kPushedSpeedShare * frame.dt);
  store(group.longest_move + first, select(limits.preferred_speed < 0.0F, -longest, longest));
  store(group.move_x + first, move.x);
  store(group.move_z + first, move.z);
  store(group.walls.first_normal + first, walls.first_normal);
  store(group.walls.first_distance + first, walls.first_distance);
  store(group.walls.second_normal + first, walls.second_normal);
  store(group.walls.second_distance + first, walls.second_distance);

  const Ints rank = load_lanes([&](std::uint32_t lane) { return candidates[lane].rank(); });
  const Ints near = load_lanes([&](std::uint32_t lane) { return candidates[lane].neighbors(); });
  store(group.ranks + first, rank);
  NeighborRows found;
  found.load_from([&](std::uint32_t lane) { return frame.neighbors + candidates[lane].rank(); }, rows);
  for (std::uint32_t row = 0; row < rows; ++row) {
    store(group.neighbors[row] + first,
          select(near > static_cast<int>(row), load(found.rows[row]), rank | Neighbors::kAbsent));
  }
}

/// One pass over one chunk. Each function takes the index of the first contact candidate of some lanes.
class Pass {
 public:
  Pass(const CrowdFrame& frame, ContactGroup* groups, std::uint32_t pass)
      : groups_(groups),
        before_(frame.predicted[pass % 2]),
        after_(frame.predicted[1 - pass % 2]),
        results_(pass + 1 == frame.separation_passes ? frame.results : nullptr),
        next_chunk_((groups->ranks[0] / kRanksPerChunk + 1) * kRanksPerChunk),
        share_in_pile_(kPushInPile / static_cast<float>(frame.separation_passes)) {}

  THRONG_ALWAYS_INLINE void add_pushes(std::uint32_t index) {
    const auto [group, first, self, move] = lanes_at(index);
    // The next chunk holds neighbours, and so has come already.
    prefetch_ahead(before_ + kRanksPerChunk, index);
    const std::int32_t* ranks = group.ranks + first;
    self = load_records<PredictedPosition>([&](std::uint32_t lane) { return before_ + ranks[lane]; });
    move = total_push(group, first, before_, self);
  }

  THRONG_ALWAYS_INLINE void keep_off_walls(std::uint32_t index) {
    const auto [group, first, self, move] = lanes_at(index);
    if (first == 0) prefetch_all(&group + kGroupsPerChunk, 1);
    // Inside a pile the pushes are noise, and would drown the way out.
    const Floats longest = load(group.longest_move + first);
    const Vectors push = limited(move * kPushGain, max(longest * 2.0F, longest * -share_in_pile_));
    move = Vectors{load(group.move_x + first), load(group.move_z + first)} + push;
    const auto& walls = group.walls;
    move = clipped(move, unpack_wall(load(walls.first_normal + first), load(walls.first_distance + first)));
    move = clipped(move, unpack_wall(load(walls.second_normal + first), load(walls.second_distance + first)));
  }

  THRONG_ALWAYS_INLINE void store_move(std::uint32_t index) {
    const auto [group, first, self, unlimited] = lanes_at(index);
    const std::int32_t* ranks = group.ranks + first;
    const Vectors move = limited(unlimited, abs(load(group.longest_move + first)));
    if (results_ != nullptr) {
      prefetch_ahead(results_, index);
      const auto move_of = [&](std::uint32_t lane) { return &results_[ranks[lane]].move; };
      const auto chosen = load_records<Move>(move_of);
      store_records<Move>(move_of, {move.x, move.z, chosen.wanted_x, chosen.wanted_z});
      return;
    }
    prefetch_ahead(after_, index);
    const Vectors position =
        Vectors{self.x, self.z} + (move - Vectors{load(group.move_x + first), load(group.move_z + first)});
    store(group.move_x + first, move.x);
    store(group.move_z + first, move.z);
    store_records<PredictedPosition>([&](std::uint32_t lane) { return after_ + ranks[lane]; },
                                     {position.x, position.z, self.radius, self.unused});
  }

 private:
  struct Lanes {
    ContactGroup& group;
    std::uint32_t first;
    PredictedPosition<Floats>& self;
    Vectors& move;
  };
  THRONG_ALWAYS_INLINE Lanes lanes_at(std::uint32_t index) {
    return {groups_[index / kRanksPerGroup], index % kRanksPerGroup, selves_[index / kLanes],
            moves_[index / kLanes]};
  }

  /// Asks for a part of the next chunk's records: all of them in the end, if half of this one's agents touch.
  template <typename Record>
  THRONG_ALWAYS_INLINE void prefetch_ahead(const Record* by_rank, std::uint32_t index) const {
    if (index % kRanksPerGroup == 0) prefetch_all(by_rank + next_chunk_ + 2 * index, 2 * kRanksPerGroup);
  }

  ContactGroup* groups_;
  const PredictedPosition<float>* before_;
  PredictedPosition<float>* after_;
  AvoidanceResult* results_;  ///< Null before the last pass.
  std::uint32_t next_chunk_;
  float share_in_pile_;
  PredictedPosition<Floats> selves_[kRanksPerChunk / kLanes];
  Vectors moves_[kRanksPerChunk / kLanes];
};

}  // namespace

void group_contact_candidates(const CrowdFrame& frame, const CountedRank* candidates, std::uint32_t count,
                              ContactGroup* groups) {
  for (std::uint32_t begin = 0; begin < count; begin += kRanksPerGroup) {
    ContactGroup& group = groups[begin / kRanksPerGroup];
    CountedRank members[kRanksPerGroup];
    for (std::uint32_t lane = 0; lane < kRanksPerGroup; ++lane)
      members[lane] = candidates[begin + lane < count ? begin + lane : count - 1];
    const std::uint32_t most = members[kRanksPerGroup - 1].neighbors();
    for (std::uint32_t first = 0; first < kRanksPerGroup; first += kLanes)
      pack_lanes(frame, members + first, group, first, most < kMaxNeighbors ? most + 1 : most);
  }
}

void separate(const CrowdFrame& frame, ContactGroup* groups, std::uint32_t count, std::uint32_t pass) {
  if (count == 0) return;
  Pass work(frame, groups, pass);
  const auto for_each_lanes = [&](const auto& visit) {
    for (std::uint32_t index = 0; index < count; index += kLanes) visit(index);
  };
  // Each waits on roots and divisions. Short loops keep more of those in flight.
  for_each_lanes([&](std::uint32_t index) { work.add_pushes(index); });
  for_each_lanes([&](std::uint32_t index) { work.keep_off_walls(index); });
  for_each_lanes([&](std::uint32_t index) { work.store_move(index); });
}

}  // namespace throng::THRONG_LANES
