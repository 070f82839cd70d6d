#include "agents/tier_table.hpp"

#include <algorithm>
#include <utility>

#include "base/range.hpp"

namespace throng {
namespace {

Status validate(const Tier& tier, const Tier* before) {
  THRONG_TRY(check_range(tier.think_every, 1, kSlowestTierRate, "Tier::think_every"));
  THRONG_TRY(check_range(tier.sense_every, 1, kSlowestTierRate, "Tier::sense_every"));
  THRONG_TRY(check_range(tier.avoid_every, 1, kSlowestTierRate, "Tier::avoid_every"));
  THRONG_TRY(check_range(tier.move_every, 1, kSlowestTierRate, "Tier::move_every"));
  THRONG_TRY(check_range(tier.beyond, 0, kUnlimited, "Tier::beyond"));
  if (before == nullptr || tier.beyond > before->beyond || tier.beyond == kUnlimited) return {};
  return Status::error(StatusCode::invalid_argument,
                       "Tier::beyond is %g after %g, but must rise from tier to tier", tier.beyond,
                       before->beyond);
}

}  // namespace

TierTable::TierTable(Arena& arena, const AgentTable& agents)
    : agents_(agents),
      settings_(arena.state<TierSettings>(1)),
      pinned_(arena.state<std::uint8_t>(agents.capacity)),
      turns_to_skip_(arena.state<std::uint8_t>(agents.capacity)),
      members_(arena.state<TierMembers>(round_up(agents.capacity, kBlockSize) / kBlockSize)),
      turns_(arena.scratch<Turns>(members_.size())) {
  if (!arena.failed()) settings_[0] = {};
}

Status TierTable::set_tiers(std::span<const Tier> tiers) {
  if (tiers.size() > kMaxTiers) {
    return Status::error(StatusCode::capacity, "there are %zu tiers, and kMaxTiers is %u", tiers.size(),
                         kMaxTiers);
  }
  for (const Tier& tier : tiers) THRONG_TRY(validate(tier, &tier == tiers.data() ? nullptr : &tier - 1));
  TierSettings& settings = settings_[0];
  settings.tier_count = static_cast<std::uint32_t>(tiers.size());
  std::ranges::copy(tiers, settings.tiers + 1);
  for (TierMembers& members : members_.first(agents_.block_count())) {
    BlockMask& last = members.of_tier[count()];
    for (BlockMask& gone : std::span(members.of_tier).subspan(count() + 1))
      last = last | std::exchange(gone, {});
  }
  return {};
}

Status TierTable::set_points(std::span<const Vec3> points) {
  if (points.size() > kMaxPointsOfInterest) {
    return Status::error(StatusCode::capacity,
                         "there are %zu points of interest, and kMaxPointsOfInterest is %u", points.size(),
                         kMaxPointsOfInterest);
  }
  for (const Vec3 point : points) THRONG_TRY(validate(point, "point of interest"));
  settings_[0].point_count = static_cast<std::uint32_t>(points.size());
  std::ranges::copy(points, settings_[0].points);
  return {};
}

Status TierTable::pin(Slot slot, std::uint32_t tier) {
  if (tier > count() && tier != kTierByDistance) {
    return Status::error(StatusCode::invalid_argument, "there is no tier %u: World::set_tiers gave %u", tier,
                         count());
  }
  pinned_[slot] = static_cast<std::uint8_t>(tier);
  return {};
}

void TierTable::reset(Slot slot) {
  pinned_[slot] = kTierByDistance;
  TierMembers& members = members_[slot / kBlockSize];
  members.distant.clear(slot);
  for (BlockMask& tier : members.of_tier) tier.clear(slot);
  turns_to_skip_[slot] = slot % kSlowestTierRate;  // So that those added together skip different turns.
}

std::uint32_t TierTable::tier_of(Slot slot) const {
  const TierMembers& members = members_[slot / kBlockSize];
  std::uint32_t tier = count();
  while (tier > 0 && !members.of_tier[tier].has(slot)) --tier;
  return tier;
}

bool TierTable::is_turn_to_think(std::uint32_t tier, Slot first, std::uint64_t tick) const {
  // Whole groups take turns, since a tree costs little more for many agents than for one. The distant go by
  // blocks, so that they sense, think and move in one step, while they are in the cache.
  const Tier& rates = (*this)[tier];
  return (tick + first / (rates.move_every > 1 ? kBlockSize : 64)) % rates.think_every == 0;
}

BlockMask TierTable::assign(SlotRange slots, std::uint64_t tick, float dt, Isa isa) {
  const std::uint32_t block = slots.begin / kBlockSize;
  TierMembers& members = members_[block];
  const BlockMask before = std::exchange(members.distant, {});
  Turns& turns = turns_[block] = {};
  if (!in_use()) return turns.returned = before;
  THRONG_KERNEL(isa, assign_tiers)(agents_, settings_[0], pinned_.data(), slots, dt, members);
  members.distant = members.distant & agents_.awake_in(block);
  for (std::uint32_t tier = 1; tier <= count(); ++tier) {
    const BlockMask distant = members.of_tier[tier] & members.distant;
    if (!distant.any()) continue;
    if ((tick + block) % (*this)[tier].move_every == 0) turns.striding = turns.striding | distant;
    if (!is_turn_to_think(tier, slots.begin, tick)) turns.resting = turns.resting | distant;
  }
  turns.returned = before & ~members.distant;
  return turns.returned | (members.distant & ~before);
}

bool TierTable::skips_turn(Slot slot) {
  std::uint8_t& left = turns_to_skip_[slot];
  left %= (*this)[tier_of(slot)].sense_every;
  if (left == 0) return false;
  --left;
  return true;
}

std::uint32_t TierTable::skip_all_turns(Slot slot) {
  const std::uint32_t left = std::exchange(turns_to_skip_[slot], 0),
                      every = (*this)[tier_of(slot)].sense_every;
  return left < every ? left : left % every;
}

void TierTable::save(Writer& writer) const {
  const TierSettings& settings = settings_[0];
  writer.section("TIER");
  writer.put(settings.tier_count);
  for (const Tier& tier : std::span(settings.tiers + 1, settings.tier_count)) {
    writer.put(tier.beyond);
    for (const std::uint32_t every : {tier.think_every, tier.sense_every, tier.avoid_every})
      writer.put(every);
  }
  writer.put(settings.point_count);
  writer.put_all(std::span(settings.points, settings.point_count));
  writer.put_all(pinned_.first(agents_.slot_count()));
  for (Slot slot = 0; slot < agents_.slot_count(); ++slot)
    writer.put(static_cast<std::uint8_t>(tier_of(slot)));
  writer.put_all(turns_to_skip_.first(agents_.slot_count()));
  save_distant(writer);
}

void TierTable::save_distant(Writer& writer) const {
  const std::span<const Tier> tiers(settings_[0].tiers + 1, count());
  const std::span<const TierMembers> blocks = members_.first(agents_.block_count());
  if (std::ranges::all_of(tiers, [](const Tier& tier) { return tier.move_every == 1; }) &&
      std::ranges::none_of(blocks, [](const TierMembers& members) { return members.distant.any(); })) {
    return;
  }
  writer.section("DIST");
  for (const Tier& tier : tiers) writer.put(tier.move_every);
  for (const TierMembers& members : blocks)
    writer.put_all(std::span(members.distant.words, BlockMask::kWords));
}

Status TierTable::load_distant(const Container& file, std::span<Tier> tiers) {
  if (!file.has("DIST")) return {};
  Reader reader = file.section("DIST");
  for (Tier& tier : tiers) tier.move_every = reader.get<std::uint32_t>();
  for (TierMembers& members : members_.first(agents_.block_count()))
    reader.get_all(std::span(members.distant.words, BlockMask::kWords));
  for (Slot slot = agents_.slot_count(); slot < agents_.block_count() * kBlockSize; ++slot)
    reader.require(!is_distant(slot), "a distant agent has no slot");
  return reader.status();
}

Status TierTable::load(const Container& file) {
  Reader reader = file.section("TIER");
  TierSettings read{.tier_count = reader.get<std::uint32_t>()};
  if (!reader.require(read.tier_count <= kMaxTiers, "there are too many tiers")) return reader.status();
  const std::span<Tier> tiers(read.tiers, read.tier_count);
  for (Tier& tier : tiers)
    tier = {reader.get<float>(), reader.get<std::uint32_t>(), reader.get<std::uint32_t>(),
            reader.get<std::uint32_t>()};
  read.point_count = reader.get<std::uint32_t>();
  if (!reader.require(read.point_count <= kMaxPointsOfInterest, "there are too many points of interest"))
    return reader.status();
  const std::span<Vec3> points(read.points, read.point_count);
  reader.get_all(points);
  for (const auto column : {pinned_, turns_to_skip_}) std::ranges::fill(column, 0);
  std::ranges::fill(members_, TierMembers{});
  reader.get_all(pinned_.first(agents_.slot_count()));
  for (Slot slot = 0; slot < agents_.slot_count(); ++slot)
    members_[slot / kBlockSize].of_tier[std::min<std::uint32_t>(reader.get<std::uint8_t>(), kMaxTiers)].set(
        slot);
  reader.get_all(turns_to_skip_.first(agents_.slot_count()));
  THRONG_TRY(reader.status());
  THRONG_TRY(load_distant(file, tiers));
  // Setting the tiers also brings each agent's own into range.
  reader.require(set_tiers(tiers).ok() && set_points(points).ok(),
                 "a tier or point of interest is out of range");
  return reader.status();
}

}  // namespace throng
