// Pushes apart those whose strides would end in an overlap. Each pass reads only the pass before.
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

/// A tiny offset, opposite for the two of a pair, so that agents on one point have a way to part.
Vectors tie_break(Ints rank, Ints other_rank) {
  const Ints scrambled = (rank + other_rank) * 0x2F0B4C47;
  const Vectors offset = {to_floats(scrambled >> 16), to_floats((scrambled << 16) >> 16) + 0.5F};
  return offset * select(rank < other_rank, 1e-9F, Floats(-1e-9F));
}

/// One toucher a lane. Past the end of the list the last one is repeated, which does no harm.
struct Batch {
  Batch(const CrowdFrame& frame, const Toucher* touchers, std::uint32_t count) {
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      const Toucher toucher = touchers[lane < count ? lane : count - 1];
      ranks[lane] = toucher.rank;
      neighbor_counts[lane] = toucher.neighbors;
      entries[lane] = &frame.neighbors[toucher.rank / kRanksPerGroup].ranks[0][toucher.rank % kRanksPerGroup];
      rows = toucher.neighbors > rows ? toucher.neighbors : rows;
    }
  }

  std::uint32_t ranks[kLanes];
  std::uint32_t neighbor_counts[kLanes];
  const std::int32_t* entries[kLanes];
  std::uint32_t rows = 0;
};

Vectors total_push(const Batch& batch, const Spot* spots, const Quad& self) {
  const Ints neighbor_count = load_lanes([&](std::uint32_t lane) { return batch.neighbor_counts[lane]; });
  Vectors push = {0.0F, 0.0F};
  for (std::uint32_t row = 0; row < batch.rows; ++row) {
    const auto entry_of = [&](std::uint32_t lane) { return batch.entries[lane][row * kRanksPerGroup]; };
    const Quad other =
        load_records([&](std::uint32_t lane) { return spots + (entry_of(lane) & NeighborGroup::kRankMask); });
    const Ints entry = load_lanes(entry_of);
    Vectors away = {self.a - other.a, self.b - other.b};
    const Floats contact = self.c + other.c;
    const Mask overlapping = (neighbor_count > static_cast<int>(row)) & (dot(away, away) < contact * contact);
    const Mask coincident = overlapping & (dot(away, away) == 0.0F);
    if (any(coincident))
      away = select(coincident, tie_break(load(batch.ranks), entry & NeighborGroup::kRankMask), away);
    const Floats distance = sqrt(dot(away, away) + kTiny * kTiny);
    const Floats share = to_floats(entry >> NeighborGroup::kShareShift) * (1 / NeighborGroup::kWholeShare);
    // A deep overlap means that the one who should yield cannot, so then the other backs off too.
    const Floats backing =
        max(contact * (1 - kToleratedOverlap) - distance, 0.0F) * (1.0F - share) * kBackingOff;
    push = push + keep(overlapping, away * (((contact - distance) * share + backing) / distance));
  }
  return push;
}

}  // namespace

void separate(const CrowdFrame& frame, const Toucher* touchers, std::uint32_t count, std::uint32_t pass) {
  const Spot* before = frame.spots[pass % 2];
  Spot* after = frame.spots[1 - pass % 2];
  const Walker* walkers = frame.walkers;
  Stride* strides = frame.strides;
  for (std::uint32_t first = 0; first < count; first += kLanes) {
    const Batch batch(frame, touchers + first, count - first);
    const Quad self = load_records([&](std::uint32_t lane) { return before + batch.ranks[lane]; });
    const Quad limits = load_records([&](std::uint32_t lane) { return &walkers[batch.ranks[lane]].limits; });
    const Quad walls = load_records([&](std::uint32_t lane) { return &walkers[batch.ranks[lane]].walls; });
    const auto stride_of = [&](std::uint32_t lane) { return strides + batch.ranks[lane]; };
    const Quad stride = load_records(stride_of);
    const Vectors old_move = {stride.a, stride.b};
    const Floats longest = limits.a * (kPushedSpeedShare * frame.dt);

    // Inside a pile the pushes are noise, and would drown the way out.
    const Vectors push = limited(total_push(batch, before, self) * kPushGain,
                                 longest * select(limits.d < 0.0F, kPushInPile, Floats(2.0F)));
    const Vectors move = limited(
        clipped(clipped(old_move + push, unpack_wall(walls.a, walls.b)), unpack_wall(walls.c, walls.d)),
        longest);
    const Vectors spot = Vectors{self.a, self.b} + (move - old_move);
    store_records(stride_of, {move.x, move.z, stride.c, stride.d});
    store_records([&](std::uint32_t lane) { return after + batch.ranks[lane]; },
                  {spot.x, spot.z, self.c, self.d});
  }
}

}  // namespace throng::THRONG_LANES
