#include "follow/kernels.hpp"

#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {
namespace {

Vectors load_pair(std::span<float> x, std::span<float> z, Slot slot) {
  return {load(x.data() + slot), load(z.data() + slot)};
}

void mark(BlockMask& mask, Slot slot, Mask lanes) {
  mask.words[slot % kBlockSize / 64] |= std::uint64_t{bits(lanes)} << slot % 64;
}

}  // namespace

Expired find_expired(const AgentTable& agents, const Cues& cues, SlotRange slots) {
  Expired expired{};
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    const Vectors position = load_pair(agents.x, agents.z, slot);
    const Vectors offset = position - load_pair(agents.corner_x, agents.corner_z, slot);
    mark(expired.aims, slot,
         (cross(load_pair(cues.left_x, cues.left_z, slot), offset) < 0.0F) |
             (cross(load_pair(cues.right_x, cues.right_z, slot), offset) > 0.0F) |
             (dot(offset, offset) < load(cues.aim_radius_squared.data() + slot)));
    const Vectors moved = position - load_pair(cues.walls_x, cues.walls_z, slot);
    mark(expired.walls, slot, dot(moved, moved) > load(cues.wall_slack_squared.data() + slot));
  }
  return expired;
}

BlockMask move_within_polygons(const AgentTable& agents, const Outline* const* outlines, SlotRange slots,
                               const float* target_x, const float* target_z) {
  BlockMask others{};
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    const Vectors position = load_pair(agents.x, agents.z, slot);
    const Vectors target{load(target_x + slot), load(target_z + slot)};
    const Mask moves = !((target.x == position.x) & (target.z == position.z));
    if (!any(moves)) continue;

    const Quad head = load_records([&](std::uint32_t lane) { return outlines[slot + lane]; });
    const Vectors offset = target - Vectors{head.a, head.b};
    Mask stays = head.d == 0.0F;
    for (std::uint32_t edge = 0; edge < 6; edge += 2) {
      const Quad two = load_records([&](std::uint32_t lane) { return outlines[slot + lane]->edges + edge; });
      stays = stays & (dot({two.a, two.b}, offset) <= 1.0F) & (dot({two.c, two.d}, offset) <= 1.0F);
    }
    const Vectors next = select(stays, target, position);
    store(agents.x.data() + slot, next.x);
    store(agents.z.data() + slot, next.z);
    mark(others, slot, moves & !stays);
  }
  return others;
}

}  // namespace throng::THRONG_LANES
