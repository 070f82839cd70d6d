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

void separate_lanes(const CrowdFrame& frame, std::uint32_t group, std::uint32_t first_lane,
                    std::uint32_t pass) {
  const std::uint32_t first = group * kGroupSize + first_lane;
  const Spot* before = frame.spots[pass % 2];
  const auto [x, z, radius, give] = load_records([&](std::uint32_t lane) { return before + first + lane; });

  Vectors push = {0.0F, 0.0F};
  Mask pushed = mask_from_bits(0);
  for (std::uint32_t row = 0; row < frame.touching_rows[group]; ++row) {
    const NeighborRow neighbor(frame.neighbors[group].ranks[row] + first_lane, first);
    const Quad other = load_records([&](std::uint32_t lane) { return before + neighbor.ranks[lane]; });
    Vectors away = {x - other.a, z - other.b};
    const Floats contact = radius + other.c;
    const Mask overlapping = neighbor.present & (dot(away, away) < contact * contact);
    if (!any(overlapping)) continue;
    const Mask coincident = overlapping & (dot(away, away) == 0.0F);
    if (any(coincident)) {
      away = select(coincident, tie_break(lane_numbers() + static_cast<int>(first), neighbor.rank), away);
    }
    const Floats depth = contact / sqrt(dot(away, away) + kTiny * kTiny) - 1.0F;
    const Floats share = share_of(give, other.d, neighbor.one_sided);
    push = select(overlapping, push + away * (depth * share), push);
    pushed = pushed | overlapping;
  }

  Vectors spot = {x, z};
  if (any(pushed)) {
    const Walker* own = frame.walkers + first;
    const Quad limits = load_records([&](std::uint32_t lane) { return &own[lane].limits; });
    const Quad walls = load_records([&](std::uint32_t lane) { return &own[lane].walls; });
    const auto stride_of = [&](std::uint32_t lane) { return frame.strides + first + lane; };
    const Quad stride = load_records(stride_of);
    const Vectors old_move = {stride.a, stride.b};
    const Floats longest = limits.a * (kPushedSpeedShare * frame.dt);

    // Inside a pile the pushes are noise, and would drown the way out.
    push = limited(push * kPushGain, longest * select(limits.d > 0.0F, kPushInPile, Floats(2.0F)));
    Vectors move =
        clipped(clipped(old_move + push, unpack_wall(walls.a, walls.b)), unpack_wall(walls.c, walls.d));
    move = select(pushed, limited(move, longest), old_move);
    store_records(stride_of, {move.x, move.z, stride.c, stride.d});
    spot = select(pushed, spot + (move - old_move), spot);
  }
  store_records([&](std::uint32_t lane) { return frame.spots[1 - pass % 2] + first + lane; },
                {spot.x, spot.z, radius, give});
}

}  // namespace

void separate(const CrowdFrame& frame, GroupRange groups, std::uint32_t pass) {
  for (std::uint32_t group = groups.begin; group < groups.end; ++group) {
    if (frame.touching_rows[group] == 0) continue;
    for (std::uint32_t lane = 0; lane < kGroupSize; lane += kLanes) separate_lanes(frame, group, lane, pass);
  }
}

}  // namespace throng::THRONG_LANES
