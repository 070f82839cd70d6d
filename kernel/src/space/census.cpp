#include "space/census.hpp"

#include <algorithm>

namespace throng {
namespace {

constexpr float kRadiusRatioPerLevel = 3;

}  // namespace

Census::Census(Core& core)
    : core_(core), blocks_(core.arena.scratch<Tally>(core.agents.capacity / kBlockSize + 1)) {
  radius_limits_[GridLayout::kMaxLevels - 1] = kMaxCoordinate;
  all_changed();
}

void Census::all_changed() {
  is_stale_ = true;
  for (Tally& tally : blocks_) tally.is_stale = true;
}

void Census::update(std::uint32_t block) {
  if (blocks_[block].is_stale) count(block);
}

void Census::count(std::uint32_t block) {
  const AgentTable& agents = core_.agents;
  Tally tally;
  const SlotRange slots = agents.block(block);
  for (Slot slot = slots.begin; slot < slots.end; ++slot) {
    if (!agents.alive(slot)) continue;
    const float radius = agents.radius[slot], height = agents.height[slot];
    tally.least_radius = std::min(tally.least_radius, radius);
    tally.least_height = std::min(tally.least_height, height);
    tally.common_layer_bits &= agents.layer_bits[slot];
    tally.has_host_moved |= agents.mover[slot] == Mover::host;
    if (agents.mover[slot] == Mover::crowd) {
      tally.walker_radii += radius;
      tally.walker_heights += height;
      ++tally.walkers;
    }
    std::uint32_t index = 0;
    while (radius > radius_limits_[index]) ++index;
    Level& level = tally.levels[index];
    level = {std::max(level.max_radius, radius), std::max(level.max_height, height), level.agents + 1};
  }
  blocks_[block] = tally;
}

void Census::Tally::add(const Tally& other) {
  least_radius = std::min(least_radius, other.least_radius);
  least_height = std::min(least_height, other.least_height);
  common_layer_bits &= other.common_layer_bits;
  walkers += other.walkers;
  walker_radii += other.walker_radii;
  walker_heights += other.walker_heights;
  for (std::uint32_t index = 0; index < GridLayout::kMaxLevels; ++index) {
    Level& own = levels[index];
    const Level& more = other.levels[index];
    own = {std::max(own.max_radius, more.max_radius), std::max(own.max_height, more.max_height),
           own.agents + more.agents};
  }
}

Census::Tally Census::total() const {
  Tally all;
  for (const Tally& tally : blocks_.first(core_.agents.block_count())) all.add(tally);
  return all;
}

void Census::fill_in(GridLayout& layout) {
  if (!is_stale_) return;
  is_stale_ = false;
  Tally all = total();
  if (float limit = all.least_radius; limit * kRadiusRatioPerLevel != radius_limits_[0]) {
    for (float& each : std::span(radius_limits_, GridLayout::kMaxLevels - 1))
      each = limit *= kRadiusRatioPerLevel;
    core_.jobs.for_each("census", core_.agents.block_count(),
                        [&](std::uint32_t block, std::uint32_t) { count(block); });
    all = total();
  }

  layout.least_height = all.least_height;
  layout.mean_radius = static_cast<float>(all.walker_radii / std::max(all.walkers, 1U));
  layout.mean_height = static_cast<float>(all.walker_heights / std::max(all.walkers, 1U));
  // Unless some layer is one that all are in and all avoid.
  layout.layers_differ = (all.common_layer_bits & (all.common_layer_bits >> 16)) == 0;
  layout.level_count = 0;
  for (std::uint32_t index = 0; index < GridLayout::kMaxLevels; ++index) {
    const Level& level = all.levels[index];
    if (level.agents == 0) continue;
    layout.levels[layout.level_count++] = {.radius_limit = radius_limits_[index],
                                           .max_radius = level.max_radius,
                                           .max_height = level.max_height,
                                           .agents = level.agents};
  }
}

}  // namespace throng
