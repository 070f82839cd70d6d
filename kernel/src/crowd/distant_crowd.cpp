#include "crowd/distant_crowd.hpp"

#include <algorithm>

#include "core/navigator.hpp"
#include "crowd/progress.hpp"

namespace throng {
namespace {

std::int32_t in_time_units(double seconds) {
  return static_cast<std::int32_t>(static_cast<std::int64_t>(seconds * kTimeUnitsPerSecond));
}

}  // namespace

DistantCrowd::DistantCrowd(Core& core, MoveView& writes, const CrowdFrame& crowd)
    : core_(core),
      writes_(writes),
      crowd_(crowd),
      occupancy_(core),
      blocks_(core.arena.scratch<BlockStrides>(core.agents.capacity / kBlockSize + 1)),
      frame_{.agents = &core.agents,
             .tiers = &core.tiers,
             .walked_until = core.arena.slot_state<std::int32_t>(core.agents.capacity)} {}

void DistantCrowd::change_detail(const Selection& who) {
  const CrowdColumns& columns = crowd_.columns;
  who.for_each([&](Slot slot) {
    occupancy_.give_up(slot);
    // Half a turn's lead makes up for the unfinished turn that it will lose when it comes back.
    const double steps = (core_.tiers[core_.tiers.tier_of(slot)].move_every + 1) / 2.0;
    frame_.walked_until[slot] = in_time_units(core_.clock().time - steps * core_.clock().dt);
    columns.opposition[slot] = columns.pressure[slot] = columns.stall[slot] = columns.setback[slot] = 0;
    columns.dodge[slot] = kNoDodge;
    writes_.motion.bearing[slot] = 0;
    writes_.motion.is_mapped[slot] = 0;
    writes_.position.still_for[slot] = 0;
  });
  core_.navigator->change_detail(who);
}

bool DistantCrowd::begin_step(const GridLayout& layout) {
  const TierTable& tiers = core_.tiers;
  bool is_needed = false;
  for (std::uint32_t tier = 1; tier <= tiers.count(); ++tier) is_needed |= tiers[tier].move_every > 1;
  if (!is_needed) return false;
  occupancy_.fit(layout.mean_radius, layout.mean_height);
  const Clock& clock = core_.clock();
  frame_.columns = crowd_.columns;
  frame_.occupancy = occupancy_.grid();
  frame_.now = in_time_units(clock.time);
  frame_.dt = clock.dt;
  frame_.largest_radius = layout.level_count > 0 ? layout.levels[layout.level_count - 1].max_radius : 0;
  frame_.any_way = direction_of(Random(clock.seed).fork(clock.tick).uniform(-kPi, kPi));
  return true;
}

void DistantCrowd::follow(std::uint32_t block, std::uint32_t worker) {
  const BlockMask& striding = core_.tiers.turns(block).striding;
  if (!striding.any()) return;
  BlockStrides& strides = blocks_[block];
  strides.who = {block, striding & core_.agents.awake_in(block)};
  strides.who.next_base = strides.who.base + core_.tiers[core_.tiers.count()].move_every * kBlockSize;
  strides.needs_place = strides.may_step_aside = strides.may_wait = strides.is_late = strides.is_at_goal =
      strides.has_no_place = strides.finds_goal_taken = {};
  if (strides.who.empty()) return;
  core_.navigator->follow_distant(strides.who, worker);
  THRONG_KERNEL(core_.isa, plan_strides)(frame_, writes_.motion, strides);
}

void DistantCrowd::take_places(std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t block = begin; block < end; ++block) {
    if (core_.tiers.turns(block).striding.any())
      THRONG_KERNEL(core_.isa, take_places)(frame_, writes_.motion, blocks_[block]);
  }
}

void DistantCrowd::move(std::uint32_t block, std::uint32_t worker) {
  const BlockStrides& strides = blocks_[block];
  if (!core_.tiers.turns(block).striding.any() || strides.who.empty()) return;
  BlockResults results;
  THRONG_KERNEL(core_.isa, propose_strides)(frame_, strides, results.targets);
  core_.navigator->constrain(strides.who, results.targets, worker);
  Slot to_review[kBlockSize];
  const std::uint32_t count =
      THRONG_KERNEL(core_.isa, finish_strides)(frame_, writes_, strides, results, to_review);
  for (const Slot slot : std::span(to_review, count))
    review(core_, writes_, crowd_, slot, results.contacts[slot % kBlockSize], {});
}

void DistantCrowd::save(Writer& writer) const {
  if (!occupancy_.is_fitted()) return;
  writer.section("STRD");
  for (Slot slot = 0; slot < core_.agents.slot_count(); ++slot)
    writer.put(core_.agents.alive(slot) && core_.tiers.is_distant(slot) ? frame_.walked_until[slot] : 0);
  occupancy_.save(writer);
}

Status DistantCrowd::load(const Container& file) {
  occupancy_.clear();
  std::ranges::fill(frame_.walked_until, 0);
  if (!file.has("STRD")) return {};
  Reader reader = file.section("STRD");
  reader.get_all(frame_.walked_until.first(core_.agents.slot_count()));
  return occupancy_.load(reader);
}

}  // namespace throng
