// Pushes apart those whose moves would end in an overlap, by position-based dynamics (Mueller et al. 2007;
// for crowds, Weiss et al., "Position-based multi-agent dynamics for real-time crowd simulation", 2017). The
// passes are Jacobi iterations: each reads only the one before, so the order of agents cannot matter. Unlike
// those papers, we limit a push to a little over the agent's speed, and it gives no momentum.
#include "crowd/neighbor_lanes.hpp"

namespace throng::THRONG_LANES {
namespace {

/// All that separation needs of a set of contact candidates, gathered once for all its passes.
struct ContactGroup {
  static constexpr std::int32_t kAbsent = 1 << 21;
  static constexpr int kShareShift = 22;
  static constexpr float kWholeShare = 511;

  std::int32_t ranks[kLanes];
  /// A rank, and above it the agent's share of a push; or kAbsent. The last lane has the most, and where it
  /// has none, rows end.
  std::int32_t neighbors[kMaxNeighbors][kLanes];
  float first_normal[kLanes], second_normal[kLanes], wall_distances[kLanes];
  float longest_move[kLanes];  ///< Negative in a pile.
  float move_x[kLanes], move_z[kLanes];
  float x[kLanes], z[kLanes], radius[kLanes];  ///< As predicted, without a gather.
};
static_assert(sizeof(ContactGroup) == kLanes * sizeof(ContactRecord));

/// A tiny offset, opposite for the two of a pair, so that agents on one point have a way to part.
Vectors tie_break(Ints rank, Ints other_rank) {
  constexpr std::int32_t kOddMultiplier = 0x2F0B4C47;  // A multiplicative hash of the pair.
  const Vectors halves = signed_halves((rank + other_rank) * kOddMultiplier);
  const Vectors offset = {halves.x, halves.z + 0.5F};
  return offset * select(rank < other_rank, 1e-9F, Floats(-1e-9F));
}

Vectors total_push(const ContactGroup& group, const PredictedPosition<float>* predicted) {
  const PredictedPosition<Floats> self{load(group.x), load(group.z), load(group.radius)};
  Vectors push = {0.0F, 0.0F};
  for (std::uint32_t row = 0; row < kMaxNeighbors; ++row) {
    if ((group.neighbors[row][kLanes - 1] & ContactGroup::kAbsent) != 0) break;
    const std::int32_t* entries = group.neighbors[row];
    const Ints entry = load(entries);
    const Mask present = (entry & ContactGroup::kAbsent) == 0;
    const auto other = load_records<PredictedPosition>(
        [&](std::uint32_t lane) { return predicted + (entries[lane] & Neighbors::kRankMask); });
    Vectors away = {self.x - other.x, self.z - other.z};
    const Floats contact = self.radius + other.radius;
    const Mask overlapping = present & (dot(away, away) < contact * contact);
    const Mask coincident = overlapping & (dot(away, away) == 0.0F);
    if (any(coincident))
      away = select(coincident, tie_break(load(group.ranks), entry & Neighbors::kRankMask), away);
    const Floats distance = sqrt(dot(away, away) + kTiny * kTiny);
    const Floats share = to_floats(entry >> ContactGroup::kShareShift) * (1 / ContactGroup::kWholeShare);
    // A deep overlap means that the one who should yield cannot, so then the other backs off too.
    const Floats backing =
        max(contact * (1 - kToleratedOverlap) - distance, 0.0F) * (1.0F - share) * kBackingOff;
    push = push + keep(overlapping, away * (((contact - distance) * share + backing) / distance));
  }
  return push;
}

/// Fills `rows` of the group, with shares. Returns its lanes' summed overlaps.
THRONG_ALWAYS_INLINE Floats pack_neighbors(const CrowdFrame& frame, const SearchResults& results, Ints rank,
                                           Ints near, const AgentLanes& self, std::uint32_t rows,
                                           ContactGroup& group) {
  NeighborRows found;
  found.load_from(ByRank(results.neighbors, place_in_chunk(rank)), rows);
  const AvoidanceAgent* all = frame.avoidance_agents;
  Floats overlaps = 0.0F;
  for (std::uint32_t row = 0; row < rows; ++row) {
    const Ints entry = select(near > static_cast<int>(row), load(found.rows[row]), rank | Neighbors::kAbsent);
    Neighbor other;
    load_neighbor(self, load_agent(ByRank(all, entry & Neighbors::kRankMask)), other);
    share_out(self.inverse_mass, entry, other);
    store(group.neighbors[row],
          (entry & Neighbors::kRankMask) | keep(!other.present, Ints(ContactGroup::kAbsent)) |
              to_ints(other.share * ContactGroup::kWholeShare + 0.5F) << ContactGroup::kShareShift);
    const Floats closeness = other.distance_squared / (other.contact * other.contact + kTiny);
    overlaps = overlaps + keep(other.present, max(1.0F - closeness, 0.0F));
  }
  if (rows < kMaxNeighbors) store(group.neighbors[rows], rank | ContactGroup::kAbsent);
  return overlaps;
}

/// Packs the contact candidates of the list from `index` on, as far as there are lanes.
THRONG_ALWAYS_INLINE void pack_lanes(const CrowdFrame& frame, const RankList& who, std::uint32_t index,
                                     const SearchResults& found, ContactGroup& group) {
  const Ints rank = ranks_at(who, index);
  const ByRank own(frame.avoidance_agents, rank);
  const ByRank result_of(frame.results, rank);
  const AgentLanes self = load_agent(own);
  const MotionLimits<Floats> limits = limits_of(own);
  const auto move = load_records<Move>([&](std::uint32_t lane) { return &result_of(lane)->move; });
  const Mask in_pile = has(intent_of(own).state, kInPileBit);
  const Floats longest = limits.speed * (kPushedSpeedShare * frame.dt);
  store(group.ranks, rank);
  store(group.longest_move, select(in_pile, -longest, longest));
  store(group.move_x, move.x);
  store(group.move_z, move.z);
  store(group.x, self.position.x + move.x);
  store(group.z, self.position.z + move.z);
  store(group.radius, self.radius);
  store(group.first_normal, limits.first_normal);
  store(group.second_normal, limits.second_normal);
  store(group.wall_distances, limits.wall_distances);

  const Floats overlaps =
      pack_neighbors(frame, found, rank, load(who.entries + index) >> RankList::kNeighborsShift, self,
                     who.neighbors_at(index + kLanes - 1), group);
  const Mask is_buried = overlaps > select(in_pile, kUnburiedBelow, Floats(kBuriedAbove));
  std::int32_t contacts[kLanes];
  store(contacts, keep(is_buried, Ints(buried)) | to_ints(min(overlaps, 1.0F) * kWholeOverlap)
                                                      << kOverlapShift);
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) result_of(lane)->contacts |= contacts[lane];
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
    const auto [group, move] = lanes_at(index);
    // The next chunk holds neighbours, and so has come already.
    prefetch_ahead(before_ + kRanksPerChunk, index);
    prefetch_next_group(group, 0);
    move = total_push(group, before_);
  }

  THRONG_ALWAYS_INLINE void keep_off_walls(std::uint32_t index) {
    const auto [group, move] = lanes_at(index);
    prefetch_next_group(group, 1);
    // Inside a pile the pushes are noise, and would drown the way out.
    const Floats longest = load(group.longest_move);
    const Vectors push = limited(move * kPushGain, max(longest * 2.0F, longest * -share_in_pile_));
    move = Vectors{load(group.move_x), load(group.move_z)} + push;
    const Floats distances = load(group.wall_distances);
    move = clipped(move, first_wall(load(group.first_normal), distances));
    move = clipped(move, second_wall(load(group.second_normal), distances));
  }

  THRONG_ALWAYS_INLINE void store_move(std::uint32_t index) {
    const auto [group, unlimited] = lanes_at(index);
    const std::int32_t* ranks = group.ranks;
    const Vectors move = limited(unlimited, abs(load(group.longest_move)));
    if (results_ != nullptr) {
      prefetch_ahead(results_, index);
      const auto move_of = [&](std::uint32_t lane) { return &results_[ranks[lane]].move; };
      const auto chosen = load_records<Move>(move_of);
      store_records<Move>(move_of, {move.x, move.z, chosen.wanted_x, chosen.wanted_z});
      return;
    }
    prefetch_ahead(after_, index);
    const Vectors position =
        Vectors{load(group.x), load(group.z)} + (move - Vectors{load(group.move_x), load(group.move_z)});
    store(group.move_x, move.x);
    store(group.move_z, move.z);
    store(group.x, position.x);
    store(group.z, position.z);
    store_records<PredictedPosition>([&](std::uint32_t lane) { return after_ + ranks[lane]; },
                                     {position.x, position.z, load(group.radius), 0.0F});
  }

 private:
  struct Lanes {
    ContactGroup& group;
    Vectors& move;
  };
  THRONG_ALWAYS_INLINE Lanes lanes_at(std::uint32_t index) {
    return {groups_[index / kLanes], moves_[index / kLanes]};
  }

  /// Asks for one half of the next chunk's group in the same place.
  THRONG_ALWAYS_INLINE static void prefetch_next_group(const ContactGroup& group, std::size_t half) {
    constexpr std::size_t kBytes = sizeof(ContactGroup) / 2;
    prefetch_all(reinterpret_cast<const char*>(&group + kRanksPerChunk / kLanes) + half * kBytes, kBytes);
  }
  /// Asks for a part of the next chunk's records: all of them in the end, if half of this one's agents touch.
  template <typename Record>
  THRONG_ALWAYS_INLINE void prefetch_ahead(const Record* by_rank, std::uint32_t index) const {
    prefetch_all(by_rank + next_chunk_ + 2 * index, 2 * kLanes);
  }

  ContactGroup* groups_;
  const PredictedPosition<float>* before_;
  PredictedPosition<float>* after_;
  AvoidanceResult* results_;  ///< Null before the last pass.
  std::uint32_t next_chunk_;
  float share_in_pile_;
  Vectors moves_[kRanksPerChunk / kLanes];
};

}  // namespace

void group_contact_candidates(const CrowdFrame& frame, const RankList& who, const SearchResults& found,
                              ContactRecord* records) {
  for (std::uint32_t index = 0; index < who.count; index += kLanes)
    pack_lanes(frame, who, index, found, *reinterpret_cast<ContactGroup*>(records + index));
}

void separate(const CrowdFrame& frame, ContactRecord* records, std::uint32_t count, std::uint32_t pass) {
  if (count == 0) return;
  Pass work(frame, reinterpret_cast<ContactGroup*>(records), pass);
  const auto for_each_lanes = [&](const auto& visit) {
    for (std::uint32_t index = 0; index < count; index += kLanes) visit(index);
  };
  // Each waits on roots and divisions. Short loops keep more of those in flight.
  for_each_lanes([&](std::uint32_t index) { work.add_pushes(index); });
  for_each_lanes([&](std::uint32_t index) { work.keep_off_walls(index); });
  for_each_lanes([&](std::uint32_t index) { work.store_move(index); });
}

}  // namespace throng::THRONG_LANES
