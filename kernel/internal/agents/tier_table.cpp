#include "agents/tier_table.hpp"

#include <algorithm>

#include "base/range.hpp"

namespace throng {
namespace {

/// Avoidance is skipped for agents who stand side by side or not at all, so they take turns by bands of
/// the ground this many metres wide.
constexpr float kBandWidth = 32;
constexpr std::uint32_t kBands = 32;

Status validate(const Tier& tier, const Tier* before) {
  THRONG_TRY(check_range(tier.think_every, 1, kSlowestTierRate, "Tier::think_every"));
  THRONG_TRY(check_range(tier.sense_every, 1, kSlowestTierRate, "Tier::sense_every"));
  THRONG_TRY(check_range(tier.avoid_every, 1, kSlowestTierRate, "Tier::avoid_every"));
  THRONG_TRY(check_range(tier.beyond, 0, kUnlimited, "Tier::beyond"));
  if (before == nullptr || tier.beyond > before->beyond || tier.beyond == kUnlimited) return {};
  return Status::error(StatusCode::invalid_argument,
                       "Tier::beyond is %g after %g, but must rise from tier to tier", tier.beyond,
                       before->beyond);
}

/// A bit for each band that is not due.
std::uint32_t coasting_bands(const Tier& tier, std::uint64_t tick) {
  std::uint32_t bands = ~0U;
  for (std::uint64_t band = tick % tier.avoid_every; band < kBands; band += tier.avoid_every)
    bands ^= 1U << band;
  return bands;
}

}  // namespace

TierTable::TierTable(Arena& arena, const AgentTable& agents)
    : agents_(agents),
      settings_(arena.state<Settings>(1)),
      pinned_(arena.state<std::uint8_t>(agents.capacity)),
      tier_(arena.state<std::uint8_t>(agents.capacity)),
      turns_to_skip_(arena.state<std::uint8_t>(agents.capacity)),
      may_coast_(arena.scratch<std::uint8_t>(agents.capacity)),
      members_(arena.scratch<Members>(agents.capacity / 64 + 1)) {
  if (!arena.failed()) settings_[0] = {};
}

Status TierTable::set_tiers(std::span<const Tier> tiers) {
  if (tiers.size() > kMaxTiers) {
    return Status::error(StatusCode::capacity, "there are %zu tiers, and kMaxTiers is %u", tiers.size(),
                         kMaxTiers);
  }
  for (const Tier& tier : tiers) THRONG_TRY(validate(tier, &tier == tiers.data() ? nullptr : &tier - 1));
  Settings& settings = settings_[0];
  settings.tier_count = static_cast<std::uint32_t>(tiers.size());
  std::ranges::copy(tiers, settings.tiers + 1);
  for (std::uint8_t& tier : tier_.first(agents_.slot_count())) tier = std::min<std::uint32_t>(tier, count());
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
  tier_[slot] = 0;
  turns_to_skip_[slot] = slot % kSlowestTierRate;  // So that those added together skip different turns.
}

void TierTable::measure_distances(SlotRange slots, float* squared) const {
  const Settings& settings = settings_[0];
  const std::uint32_t size = slots.end - slots.begin;
  std::fill_n(squared, size, settings.point_count > 0 ? kUnlimited : 0);
  const float *x = &agents_.x[slots.begin], *y = &agents_.y[slots.begin], *z = &agents_.z[slots.begin];
  for (const Vec3 point : std::span(settings.points, settings.point_count)) {
    for (std::size_t index = 0; index < size; ++index) {
      const Vec3 offset = Vec3{x[index], y[index], z[index]} - point;
      squared[index] = std::min(squared[index], dot(offset, offset));
    }
  }
}

void TierTable::assign(SlotRange slots, std::uint64_t tick) {
  const std::uint32_t size = slots.end - slots.begin;
  const std::uint32_t last = count();
  float squared[kBlockSize];
  measure_distances(slots, squared);
  std::uint32_t by_distance[kBlockSize] = {};
  std::uint32_t coasting[kMaxTiers + 1] = {};
  for (std::uint32_t tier = 1; tier <= last; ++tier) {
    const float beyond = (*this)[tier].beyond;
    for (std::size_t index = 0; index < size; ++index)
      by_distance[index] += squared[index] > beyond * beyond ? 1 : 0;
    coasting[tier] = coasting_bands((*this)[tier], tick);
  }
  for (Slot slot = slots.begin; slot < slots.end; ++slot) {
    if (slot % 64 == 0) members_[slot / 64] = {};
    const std::uint32_t pinned = pinned_[slot];
    const std::uint32_t tier =
        pinned == kTierByDistance ? by_distance[slot - slots.begin] : std::min(pinned, last);
    const auto band = static_cast<std::uint32_t>((agents_.z[slot] + kMaxCoordinate) * (1 / kBandWidth));
    members_[slot / 64][tier] |= std::uint64_t{1} << slot % 64;
    tier_[slot] = static_cast<std::uint8_t>(tier);
    may_coast_[slot] = coasting[tier] >> band % kBands & 1;
  }
}

bool TierTable::skips_turn(Slot slot) {
  std::uint8_t& left = turns_to_skip_[slot];
  left %= (*this)[tier_[slot]].sense_every;
  if (left == 0) return false;
  --left;
  return true;
}

void TierTable::save(Writer& writer) const {
  const Settings& settings = settings_[0];
  writer.section("TIER");
  writer.put(settings.tier_count);
  for (const Tier& tier : std::span(settings.tiers + 1, settings.tier_count)) {
    writer.put(tier.beyond);
    for (const std::uint32_t every : {tier.think_every, tier.sense_every, tier.avoid_every})
      writer.put(every);
  }
  writer.put(settings.point_count);
  writer.put_all(std::span(settings.points, settings.point_count));
  for (const auto column : {pinned_, tier_, turns_to_skip_})
    writer.put_all(column.first(agents_.slot_count()));
}

Status TierTable::load(const Container& file) {
  Reader reader = file.section("TIER");
  Settings read{.tier_count = reader.get<std::uint32_t>()};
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
  for (const auto column : {pinned_, tier_, turns_to_skip_}) {
    std::ranges::fill(column, 0);
    reader.get_all(column.first(agents_.slot_count()));
  }
  // Setting the tiers also brings each agent's own into range.
  reader.require(set_tiers(tiers).ok() && set_points(points).ok(),
                 "a tier or point of interest is out of range");
  return reader.status();
}

}  // namespace throng
