#include "agents/follow_kernels.hpp"

#include "agents/column_lanes.hpp"
#include "base/prefetch.hpp"

namespace throng::THRONG_LANES {
namespace {

void mark(BlockMask& mask, Slot slot, Mask lanes) {
  mask.words[slot % kBlockSize / 64] |= std::uint64_t{bits(lanes)} << slot % 64;
}

}  // namespace

Expired find_expired(const AgentTable& agents, const Cues& cues, SlotRange slots) {
  Expired expired{};
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    const Vectors position = load(agents.x, agents.z, slot);
    const Vectors offset = position - load(agents.corner_x, agents.corner_z, slot);
    mark(expired.aims, slot,
         (cross(load(cues.left_x, cues.left_z, slot), offset) < 0.0F) |
             (cross(load(cues.right_x, cues.right_z, slot), offset) > 0.0F) |
             (dot(offset, offset) < load(cues.aim_radius_squared, slot)));
    const Vectors moved = position - load(cues.walls_x, cues.walls_z, slot);
    mark(expired.walls, slot, dot(moved, moved) > load(cues.wall_slack_squared, slot));
  }
  return expired;
}

BlockMask move_within_polygons(const AgentTable& agents, const Outline* const* outlines, SlotRange slots,
                               const Targets& targets) {
  BlockMask others{};
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    if (slot + kBlockSize < agents.capacity) {
      prefetch_line(outlines + slot + kBlockSize + kReadAhead);
      // The next block's task may be writing these. Either value will do.
      for (std::uint32_t lane = 0; lane < kLanes; ++lane)
        prefetch_line(__atomic_load_n(outlines + slot + kBlockSize + lane, __ATOMIC_RELAXED));
    }
    const Vectors position = load(agents.x, agents.z, slot);
    const Vectors target{load(targets.x + slot % kBlockSize), load(targets.z + slot % kBlockSize)};
    const Mask moves = !((target.x == position.x) & (target.z == position.z));
    if (!any(moves)) continue;

    const Quad head = load_records([&](std::uint32_t lane) { return outlines[slot + lane]; });
    const Vectors offset = target - Vectors{head.a, head.b};
    const auto edges = [&](std::uint32_t first) {
      return load_records([&](std::uint32_t lane) { return outlines[slot + lane]->edges + first; });
    };
    const auto within = [&](const Quad& two) {
      return (dot({two.a, two.b}, offset) <= 1.0F) & (dot({two.c, two.d}, offset) <= 1.0F);
    };
    const Mask sloped = !(as_ints(head.d) == 0);
    const Quad last = edges(Outline::kFacetEdges);
    const Mask stays = within(edges(0)) & within(edges(2)) & (sloped | within(last));
    store(agents.x, agents.z, slot, select(stays, target, position));
    if (any(sloped)) {
      const Floats y = head.c + dot({last.a, last.b}, offset);
      store(&agents.y[slot], select(moves & stays & sloped, y, load(agents.y, slot)));
    }
    mark(others, slot, moves & !stays);
  }
  return others;
}

}  // namespace throng::THRONG_LANES
