#include "agents/column_lanes.hpp"
#include "agents/tier_table.hpp"

namespace throng::THRONG_LANES {
namespace {

/// Agents stay in the crowd this many metres into a distant tier, and their longest stride further. So no
/// stride ends in a nearer tier, and one who comes back has that far to find its place among the others.
constexpr float kMargin = 3;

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

void assign_tiers(const AgentTable& agents, const TierSettings& settings, const std::uint8_t* pinned,
                  SlotRange slots, float dt, TierMembers& members) {
  Floats squared[kBlockSize / kLanes];
  BlockMask can_stride{}, is_free{};
  for (Slot first = slots.begin; first < slots.end; first += kLanes) {
    const LaneSet slot(first, first + kBlockSize);
    squared[first % kBlockSize / kLanes] = distance_squared(agents, settings, slot);
    prefetch_line(pinned + slot.ahead);
    prefetch_line(agents.speed.data() + slot.ahead);
    mark(is_free, slot, load_bytes(pinned + first) == static_cast<int>(kTierByDistance));
    mark(can_stride, slot, (!is(agents.mover, slot, Mover::host)) & is(agents.link_use, slot, LinkUse::none));
  }
  const auto further_than = [&](const auto& metres) {
    BlockMask found{};
    for (Slot word = slots.begin; word < slots.end; word += 64) {
      std::uint64_t set = 0;
      THRONG_UNROLL(8)
      for (std::uint32_t lane = 0; lane < 64; lane += kLanes) {
        if (word + lane == slots.end) break;
        const Floats least = metres(word + lane);
        set |= std::uint64_t{bits(squared[(word + lane) % kBlockSize / kLanes] > least * least)} << lane;
      }
      found.word_of(word) = set;
    }
    return found & is_free;
  };

  members = {};
  const BlockMask present = agents.alive_in(slots.begin / kBlockSize);
  const std::uint32_t last = settings.tier_count;
  BlockMask left = present & is_free;
  for (std::uint32_t index = last; index > 0; --index) {
    members.of_tier[index] = left & further_than([&](Slot) { return Floats(settings.tiers[index].beyond); });
    left = left & ~members.of_tier[index];
  }
  members.of_tier[0] = left;
  (present & ~is_free).for_each(slots.begin, [&](Slot slot) {
    members.of_tier[pinned[slot] < last ? pinned[slot] : last].set(slot);
  });

  BlockMask past_margin{};
  float margin_end = 0;
  for (std::uint32_t index = 1; index <= last; ++index) {
    const Tier &tier = settings.tiers[index], &nearer = settings.tiers[index - 1];
    if (nearer.move_every == 1) margin_end = tier.beyond + kMargin;  // Distant tiers in a row share one.
    if (tier.move_every > 1 && tier.move_every != nearer.move_every) {
      const float seconds = static_cast<float>(tier.move_every) * dt * kMostTurnsInStride;
      past_margin = further_than([&](Slot slot) { return load(&agents.speed[slot]) * seconds + margin_end; });
    }
    const BlockMask& own = members.of_tier[index];
    if (tier.move_every > 1)
      members.distant = members.distant | (own & can_stride & (past_margin | ~is_free));
  }
}

}  // namespace throng::THRONG_LANES
