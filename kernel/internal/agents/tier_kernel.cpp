#include "agents/column_lanes.hpp"
#include "agents/tier_table.hpp"

namespace throng::THRONG_LANES {
namespace {

/// Avoidance is skipped for agents who stand side by side or not at all, so they take turns by bands of
/// the ground this many metres wide.
constexpr float kBandWidth = 32;
constexpr std::uint32_t kBands = 32;
/// Agents stay in the crowd this many metres into a distant tier, and their longest stride further. So no
/// stride ends in a nearer tier, and one who comes back has that far to find its place among the others.
constexpr float kMargin = 3;

/// A bit for each band that is not due.
std::int32_t coasting_bands(const Tier& tier, std::uint64_t tick) {
  std::uint32_t bands = ~0U;
  for (std::uint64_t band = tick % tier.avoid_every; band < kBands; band += tier.avoid_every)
    bands ^= 1U << band;
  return static_cast<std::int32_t>(bands);
}

Floats distance_squared(const AgentTable& agents, const TierSettings& settings, LaneSet slot) {
  const Vectors position = load(agents.x, agents.z, slot);
  const Floats y = load(agents.y, slot);
  Floats least = settings.point_count > 0 ? kUnlimited : 0;
  for (const Vec3* point = settings.points; point < settings.points + settings.point_count; ++point) {
    const Vectors offset = position - Vectors{point->x, point->z};
    const Floats rise = y - point->y;
    least = min(least, offset.x * offset.x + rise * rise + offset.z * offset.z);
  }
  return least;
}

}  // namespace

BlockMask assign_tiers(const AgentTable& agents, const TierSettings& settings, const std::uint8_t* pinned,
                       SlotRange slots, std::uint64_t tick, float dt, TierMembers& members) {
  const std::uint32_t last = settings.tier_count;
  Floats squared[kBlockSize / kLanes];
  Ints tiers[kBlockSize / kLanes];
  BlockMask walkers{};
  for (Slot slot = slots.begin; slot < slots.end; slot += kLanes) {
    const LaneSet lanes(slot, slot + kBlockSize);
    const Floats own = distance_squared(agents, settings, lanes);
    Ints tier = 0;
    for (std::uint32_t index = 1; index <= last; ++index) {
      const float beyond = settings.tiers[index].beyond;
      tier = select(own > beyond * beyond, static_cast<int>(index), tier);
    }
    prefetch_line(pinned + slot + kBlockSize);
    const Ints pin = load_bytes(pinned + slot);
    const Mask is_free = pin == static_cast<int>(kTierByDistance);
    tiers[slot % kBlockSize / kLanes] = select(is_free, tier, min(pin, Ints(static_cast<int>(last))));
    squared[slot % kBlockSize / kLanes] = select(is_free, own, kUnlimited);
    mark(walkers, slot, (!is(agents.mover, lanes, Mover::host)) & is(agents.link_use, lanes, LinkUse::none));
  }

  members = {};
  BlockMask may_coast{};
  float distant_beyond = 0;
  for (std::uint32_t index = 0; index <= last; ++index) {
    const Tier& tier = settings.tiers[index];
    BlockMask& own = members.of_tier[index];
    for (Slot slot = slots.begin; slot < slots.end; slot += kLanes)
      mark(own, slot, tiers[slot % kBlockSize / kLanes] == static_cast<int>(index));
    if (tier.move_every > 1) {
      if (settings.tiers[index - 1].move_every == 1) distant_beyond = tier.beyond + kMargin;
      const float stride_seconds = static_cast<float>(tier.move_every) * dt * kMostTurnsInStride;
      BlockMask beyond{};
      for (const LaneSet slot : LaneSets({slots.begin / kBlockSize, own})) {
        const Floats least =
            load(agents.speed, LaneSet(slot, slot + kBlockSize)) * stride_seconds + distant_beyond;
        mark(beyond, slot, squared[slot % kBlockSize / kLanes] >= least * least);
      }
      members.distant = members.distant | (own & beyond & walkers);
    }
    if (tier.avoid_every == 1) continue;
    const Ints bands = coasting_bands(tier, tick);
    for (const LaneSet slot : LaneSets({slots.begin / kBlockSize, own & ~members.distant})) {
      const Ints band = to_ints((load(agents.z, slot) + kMaxCoordinate) * (1 / kBandWidth));
      mark(may_coast, slot,
           lanes_of(own, slot) & !((bit_at(band & static_cast<int>(kBands - 1)) & bands) == 0));
    }
  }
  return may_coast;
}

}  // namespace throng::THRONG_LANES
