#include "agents/follow_kernels.hpp"

#include <atomic>

#include "agents/column_lanes.hpp"
#include "base/prefetch.hpp"

namespace throng::THRONG_LANES {
namespace {

// An Outline's four records: one of these, and three of those.
template <typename Number>
struct OutlineHead {
  Number centre_x, centre_z, y, neighbors;
};
template <typename Number>
struct EdgePair {
  Number first_x, first_z, second_x, second_z;
};

}  // namespace

Expired find_expired(const AgentTable& agents, const SteeringCache& steering_cache, const Selection& who) {
  Expired expired{};
  for (const LaneSet slot : LaneSets(who)) {
    const Vectors position = load(agents.x, agents.z, slot);
    const Vectors offset = position - load(agents.corner_x, agents.corner_z, slot);
    mark(expired.steer_targets, slot,
         (cross(load(steering_cache.left_x, steering_cache.left_z, slot), offset) < 0.0F) |
             (cross(load(steering_cache.right_x, steering_cache.right_z, slot), offset) > 0.0F) |
             (dot(offset, offset) < load(steering_cache.target_radius_squared, slot)));
    const Vectors moved = position - load(steering_cache.walls_x, steering_cache.walls_z, slot);
    mark(expired.walls, slot, dot(moved, moved) > load(steering_cache.wall_slack_squared, slot));
  }
  return {expired.steer_targets & who.mask, expired.walls & who.mask};
}

BlockMask move_within_polygons(const AgentTable& agents, PositionColumns& out, const Outline** outlines,
                               const Selection& who, const Targets& targets) {
  BlockMask others{};
  const bool is_whole = who.runs_on();  // Then each block asks for the next one's outlines.
  if (!is_whole) who.for_each([&](Slot slot) { prefetch_line(outlines[slot]); });
  for (const LaneSet slot : LaneSets(who)) {
    prefetch_all(outlines + (is_whole ? slot.ahead + kBlockSize : slot.ahead), kLanes);
    if (is_whole && slot + kBlockSize + kLanes <= agents.capacity) {
      // The next block's task may be writing these. Either value will do.
      for (std::uint32_t lane = 0; lane < kLanes; ++lane)
        prefetch_line(std::atomic_ref(outlines[slot + kBlockSize + lane]).load(std::memory_order_relaxed));
    }
    const Vectors position = load(agents.x, agents.z, slot);
    const Vectors target{load(targets.x + slot % kBlockSize), load(targets.z + slot % kBlockSize)};
    const Mask moves = !((target.x == position.x) & (target.z == position.z));
    if (!any(moves)) continue;

    // Those who stay borrow the outline of one who moves, since their own may be far from the cache.
    const Outline* const* own = outlines + slot.slot;
    const Outline* borrowed[kLanes];
    if (!is_whole && !all(moves)) {
      const std::uint32_t moving = bits(moves);
      for (std::uint32_t lane = 0; lane < kLanes; ++lane)
        borrowed[lane] = own[(moving >> lane & 1) != 0 ? lane : *SetBits(moving)];
      own = borrowed;
    }
    const auto head = load_records<OutlineHead>([&](std::uint32_t lane) { return own[lane]; });
    const Vectors offset = target - Vectors{head.centre_x, head.centre_z};
    const auto edges = [&](std::uint32_t first) {
      return load_records<EdgePair>([&](std::uint32_t lane) { return own[lane]->edges + first; });
    };
    const auto within = [&](const EdgePair<Floats>& two) {
      return (dot({two.first_x, two.first_z}, offset) <= 1.0F) &
             (dot({two.second_x, two.second_z}, offset) <= 1.0F);
    };
    const Mask sloped = !(as_ints(head.neighbors) == 0);
    const EdgePair<Floats> last = edges(Outline::kFacetEdges);
    const Mask stays = within(edges(0)) & within(edges(2)) & (sloped | within(last));
    store(out.x, out.z, slot, select(stays, target, position));
    if (any(sloped)) {
      const Floats y = head.y + dot({last.first_x, last.first_z}, offset);
      store(&out.y[slot], select(moves & stays & sloped, y, load(agents.y, slot)));
    }
    mark(others, slot, moves & !stays);
  }
  return others;
}

}  // namespace throng::THRONG_LANES
