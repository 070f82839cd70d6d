// Sorts what can be noticed into the layers of a PerceptionIndex.

#include <algorithm>
#include <bit>
#include <utility>

#include "base/bits.hpp"
#include "perception/observe.hpp"

namespace throng {
namespace {

/// Fewer agents than this cost little in any number of layers.
constexpr std::size_t kLeastMixedAgents = 256;
/// Fewer agents than this are indexed sooner than another thread would wake.
constexpr std::size_t kLeastInParallel = 2048;
/// Stimuli are mixed only with those of a like range, or a loud one would widen the search for all.
constexpr float kRangeClasses[] = {4, 16, 64};
/// Recent and not, for each class of range.
constexpr std::uint32_t kMixedClasses = 2 * (std::size(kRangeClasses) + 1);

/// Sorts that share one are counted as one, which at worst leaves a small sort unmixed.
std::uint8_t bucket_of(const Stimulus& stimulus) {
  return (stimulus.kind.hash + stimulus.faction) * 0x9E3779B1U >> 24;
}

}  // namespace

void PerceptionIndex::serve(const Profile& profile) {
  const float agent_reach = std::max(profile.sight_range, profile.proximity_range);
  for (std::uint32_t faction = 0; faction < kFactionCount; ++faction) {
    if ((profile.factions >> faction & 1) != 0) reach_[faction] = std::max(reach_[faction], agent_reach);
  }
  if (agent_reach > 0) noticed_factions_ |= profile.factions;
  const float stimulus_reach = std::max(profile.sight_range, profile.hearing_range);
  if (stimulus_reach > 0) noticed_stimulus_factions_ |= profile.stimulus_factions;
  stimulus_reach_ = std::max(stimulus_reach_, stimulus_reach);
}

void PerceptionIndex::rebuild(std::span<const Profile> profiles, const Limits& limits,
                              std::int32_t longest_wait) {
  limits_ = limits;
  index_agents(profiles);
  index_stimuli(longest_wait);
}

std::span<const Tag> list_agents(const Core& core, std::uint32_t factions, TargetIndex& index) {
  return index.unsorted().first(
      THRONG_KERNEL(core.isa, list_agents)(core.agents, factions, index.unsorted().data()));
}

std::uint32_t PerceptionIndex::factions_to_mix(std::span<const Profile> profiles, const FactionCounts& counts,
                                               std::size_t total) {
  const auto are_many = [](std::uint32_t factions) {
    return std::popcount(factions) > static_cast<int>(kMostUnmixed / 2);
  };
  if (!are_many(present_factions_) || total < kLeastMixedAgents) return 0;
  std::uint32_t mixed = 0;
  for (const std::uint32_t faction : SetBits(present_factions_)) {
    if (std::size_t{counts[faction]} * kMostUnmixed <= total) mixed |= 1U << faction;
  }
  // Who looks for few factions should not have to scan the others.
  for (const Profile& profile : profiles) {
    if (!are_many(profile.factions & present_factions_)) mixed &= ~profile.factions;
  }
  return std::popcount(mixed) > 1 ? mixed : 0;
}

void PerceptionIndex::index_agents(std::span<const Profile> profiles) {
  TargetIndex& index = memory_.agents;
  index.clear();
  present_factions_ = mixed_factions_ = 0;
  if (noticed_factions_ == 0) return;
  const std::span<const Tag> all = list_agents(core_, noticed_factions_, index);
  FactionCounts counts{};
  for (std::size_t first = 0, next = 0; first < all.size(); first = next) {  // Armies come in runs.
    const std::uint32_t faction = all[first] % kFactionCount;
    while (next < all.size() && all[next] % kFactionCount == faction) ++next;
    counts[faction] += next - first;
    present_factions_ |= 1U << faction;
  }
  mixed_factions_ = factions_to_mix(profiles, counts, all.size());

  struct Task {
    Layer* layer;
    std::uint32_t factions, first;
  } tasks[kFactionCount];
  std::uint32_t task_count = 0, first = 0;
  const auto add_task = [&](Layer& layer, std::uint32_t factions) {
    float reach = 0;
    std::uint32_t count = 0;
    for (const std::uint32_t faction : SetBits(factions)) {
      reach = std::max(reach, reach_[faction]);
      count += counts[faction];
    }
    layer = index.reserve(count, reach);
    tasks[task_count++] = {&layer, factions, std::exchange(first, first + count)};
  };
  for (const std::uint32_t faction : SetBits(present_factions_ & ~mixed_factions_))
    add_task(agent_layers_[faction], 1U << faction);
  if (mixed_factions_ != 0) add_task(mixed_agents_, mixed_factions_);
  const auto fill = [&](std::uint32_t number, std::uint32_t /*worker*/) {
    const Task& task = tasks[number];
    const std::span<Tag> tags = index.unsorted().subspan(task.first, task.layer->count);
    if (task_count > 1) THRONG_KERNEL(core_.isa, list_agents)(core_.agents, task.factions, tags.data());
    index.fill(*task.layer, tags, [&](Slot slot) { return core_.agents.position(slot); });
  };
  if (all.size() >= kLeastInParallel) return core_.jobs.for_each("index senses", task_count, fill);
  for (std::uint32_t number = 0; number < task_count; ++number) fill(number, 0);
}

void PerceptionIndex::index_stimuli(std::int32_t longest_wait) {
  TargetIndex& index = memory_.stimuli;
  index.clear();
  stimulus_layer_count_ = 0;
  if (stimuli_.empty()) return;
  const std::span<const Stimulus> all = stimuli_.all();
  std::uint32_t count = 0, sorts = 0;
  std::array<std::uint32_t, 256> counts{};
  for (std::uint32_t place = 0; place < all.size(); ++place) {
    if (all[place].stage != Stimulus::Stage::free &&
        (noticed_stimulus_factions_ >> all[place].faction & 1) != 0) {
      index.unsorted()[count++] = make_tag(place, all[place].faction);
      sorts += counts[bucket_of(all[place])]++ == 0 ? 1 : 0;
    }
  }
  // Once the room runs short, all that are left are mixed.
  const auto has_room = [&] { return stimulus_layer_count_ + kMixedClasses < kMaxStimulusLayers; };
  const auto is_mixed = [&](const Stimulus& stimulus) {
    return !has_room() || (sorts > kMostUnmixed && counts[bucket_of(stimulus)] * kMostUnmixed <= count);
  };
  const auto is_recent = [&](const Stimulus& stimulus) {
    return since(stimulus.first_tick, static_cast<std::uint32_t>(core_.clock().tick)) < longest_wait;
  };
  const auto class_of = [&](const Stimulus& stimulus) {
    int found = is_recent(stimulus) ? 1 : 0;
    for (const float range : kRangeClasses) found += stimulus.range > range ? 2 : 0;
    return found;
  };
  for (std::span<Tag> tags = index.unsorted().first(count); !tags.empty(); ++stimulus_layer_count_) {
    const Stimulus& first = all[index_in_tag(tags[0])];
    const int first_class = class_of(first);
    StimulusLayer layer = {.is_mixed = is_mixed(first), .is_recent = is_recent(first)};
    std::size_t alike = 0;
    for (Tag& tag : tags) {
      const Stimulus& stimulus = all[index_in_tag(tag)];
      const bool belongs = layer.is_mixed ? class_of(stimulus) == first_class && is_mixed(stimulus)
                                          : stimulus.kind == first.kind && stimulus.faction == first.faction;
      if (!belongs) continue;
      if ((stimulus.senses & kSeen) != 0) layer.sight_range = std::max(layer.sight_range, stimulus.range);
      if ((stimulus.senses & kHeard) != 0) layer.sound_range = std::max(layer.sound_range, stimulus.range);
      layer.factions |= 1U << stimulus.faction;
      std::swap(tag, tags[alike++]);
    }
    layer.layer = index.add_layer(tags.first(alike),
                                  std::min(stimulus_reach_, std::max(layer.sight_range, layer.sound_range)),
                                  [&](std::uint32_t place) { return all[place].position; });
    stimulus_layers_[stimulus_layer_count_] = layer;
    tags = tags.subspan(alike);
  }
}

}  // namespace throng
