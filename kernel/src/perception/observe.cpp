#include "perception/observe.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace throng {
namespace {

// Knowledge holds one stimulus of a kind. A second is tried in case a wall hides the first.
constexpr std::uint32_t kStimuliOfAKind = 2;

}  // namespace

/// One call of observe().
class PerceptionIndex::Search {
 public:
  Search(const PerceptionIndex& world, const Observer& observer, Observation* out)
      : world_(world),
        agents_(world.core_.agents),
        observer_(observer),
        profile_(observer.profile),
        out_(out),
        sight_{.position = agents_.position(observer.slot),
               .range = profile_.sight_range,
               .facing = agents_.facing(observer.slot),
               .cone = profile_.cone,
               .max_height_difference = profile_.max_height_difference,
               .except = make_tag(observer.slot, agents_.faction[observer.slot])} {}

  ObservationCounts run() {
    const std::uint32_t factions = profile_.factions & world_.present_factions_;
    keep_in_sight();
    for (const std::uint32_t faction : SetBits(factions)) {
      const Layer& layer = world_.agent_layers_[faction];
      if (profile_.sight_range > 0) look_for_agents(layer);
      if (profile_.proximity_range > 0) feel_agents(layer);
    }
    for (const auto& layer : world_.memory_.stimulus_layers.first(world_.stimulus_layer_count_)) {
      if ((profile_.stimulus_factions >> layer.faction & 1) != 0) sense_stimuli(layer);
    }
    count_rays();
    return counts_;
  }

 private:
  enum class Walls : std::uint8_t { ignored, muffle, block };

  std::span<const Hit> find(const Layer& layer, const Probe& probe, std::uint32_t most,
                            const StimulusFilter* filter = nullptr) {
    NearestSearch search = {{hits_, most}, filter, true};
    const std::uint32_t count = THRONG_KERNEL(world_.core_.isa, find_nearest)(layer, probe, search);
    counts_.sampled |= search.sampled;
    return {hits_, count};
  }

  /// Adds `sense` to the observation of this target. Returns that if it is new, to be filled in.
  Observation* add(Name kind, std::uint32_t target, float distance_squared, std::uint8_t rank,
                   std::uint8_t sense, Walls walls) {
    if (world_.most_rays_ == 0) walls = Walls::ignored;
    const std::uint8_t anyway = walls != Walls::block ? sense : 0;
    const std::uint8_t if_clear = walls != Walls::ignored ? sense : 0;
    const std::span<Observation> all(out_, counts_.count);
    for (Observation& other : all) {
      if (other.target != target || other.kind != kind) continue;
      other.senses |= anyway;
      other.senses_if_clear |= if_clear;
      return nullptr;
    }
    Observation* added = out_ + counts_.count;
    if (counts_.count < kMaxObservations) {
      ++counts_.count;
    } else {
      added = std::max_element(out_, added, comes_before);
      if (std::tie(rank, distance_squared) >= std::tie(added->rank, added->distance_squared)) return nullptr;
    }
    added->kind = kind;
    added->target = target;
    added->distance_squared = distance_squared;
    added->rank = rank;
    added->senses = anyway;
    added->senses_if_clear = if_clear;
    added->is_news = false;
    return added;
  }
  static bool comes_before(const Observation& a, const Observation& b) {
    return std::tie(a.rank, a.distance_squared, a.kind.hash, a.target) <
           std::tie(b.rank, b.distance_squared, b.kind.hash, b.target);
  }

  bool in_vertical_view(Vec3 foot, float height) const {
    return in_vertical_cone(profile_, eyes_of(agents_, observer_.slot, profile_), foot, height);
  }
  /// The tests that the index does not make.
  bool shows(Slot slot, float distance_squared, float range) const {
    range *= world_.visibility_.of(slot);
    return range > 0 && distance_squared <= range * range &&
           (profile_.vertical_cone == kAllRound ||
            in_vertical_view(agents_.position(slot), agents_.height[slot]));
  }

  void add_agent(Slot slot, float distance_squared, std::uint8_t rank, std::uint8_t sense) {
    Observation* added = add({}, slot, distance_squared, rank, sense,
                             sense == kSeen && profile_.line_of_sight ? Walls::block : Walls::ignored);
    if (added == nullptr) return;
    added->position = agents_.position(slot);
    added->source = agents_.id[slot];
    added->faction = agents_.faction[slot];
  }
  void add_agents(std::span<const Hit> hits, std::uint8_t rank, std::uint8_t sense) {
    for (const Hit& hit : hits) {
      const Slot slot = index_in_tag(hit.tag);
      if (sense != kSeen || shows(slot, hit.distance_squared, profile_.sight_range)) {
        add_agent(slot, hit.distance_squared, rank++, sense);
      } else {
        ++counts_.unseen;
      }
    }
  }

  /// Graded senses watch for all whom they know of, since awareness fills only while a thing stays in view.
  bool is_watched(const Record& record) const {
    return profile_.is_graded() || (record.stage != Record::Stage::lost && (record.senses & kSeen) != 0);
  }

  /// Those in sight stay so out to the longer range, even when others come nearer.
  void keep_in_sight() {
    for (const Record& record : observer_.records) {
      if (record.kind || !is_watched(record)) continue;
      if (profile_.sight_range == 0 || !agents_.contains(record.source)) continue;
      const Slot slot = record.source.index;
      const Vec3 offset = agents_.position(slot) - sight_.position;
      const bool is_seen = record.stage == Record::Stage::sensed && (record.senses & kSeen) != 0;
      const float range = is_seen ? profile_.keep_range : profile_.sight_range;
      if ((profile_.factions >> agents_.faction[slot] & 1) != 0 && sight_.covers(offset, range) &&
          shows(slot, dot(offset, offset), range)) {
        add_agent(slot, dot(offset, offset), 0, kSeen);
      }
    }
  }

  void look_for_agents(const Layer& layer) {
    std::span<const Hit> hits = find(layer, sight_, world_.nearest_);
    add_agents(hits, 1, kSeen);
    if (hits.size() < world_.nearest_) return;
    if (observer_.look_beyond > 0) {
      Probe further = sight_;
      further.beyond_squared = std::max(observer_.look_beyond, hits.back().distance_squared);
      hits = find(layer, further, world_.nearest_);
      add_agents(hits, 1 + kMaxKnownThings, kSeen);
      if (hits.size() < world_.nearest_) return;
    }
    const float last = hits.back().distance_squared;
    counts_.unsearched = counts_.unsearched > 0 ? std::min(counts_.unsearched, last) : last;
  }

  void feel_agents(const Layer& layer) {
    Probe probe = sight_;
    probe.range = profile_.proximity_range;
    probe.cone = kAllRound;
    add_agents(find(layer, probe, world_.nearest_), 1, kFelt);
  }

  void sense_stimuli(const Memory::StimulusLayer& layer) {
    Probe probe = sight_;
    probe.except = kNoTag;
    probe.range = std::min(profile_.sight_range, layer.sight_range);
    if (probe.range > 0) add_stimuli(layer.layer, probe, kSeen, profile_.line_of_sight);
    probe = {.position = sight_.position, .range = std::min(profile_.hearing_range, layer.sound_range)};
    if (probe.range > 0)
      add_stimuli(layer.layer, probe, kHeard, profile_.muffling > 0 || profile_.muffled_confidence < 1);
  }

  void add_stimuli(const Layer& layer, const Probe& probe, std::uint8_t sense, bool walls_count) {
    const StimulusFilter filter = {world_.stimuli_.all().data(), agents_.id[observer_.slot],
                                   observer_.last_turn, sense};
    std::uint8_t rank = 1;
    for (const Hit& hit : find(layer, probe, walls_count ? kStimuliOfAKind : 1, &filter)) {
      const Stimulus& stimulus = filter.stimuli[index_in_tag(hit.tag)];
      if (sense == kSeen && !in_vertical_view(stimulus.position, 0)) continue;
      const float distance = std::sqrt(hit.distance_squared);
      const float through_walls =
          sense == kHeard ? std::min(profile_.hearing_range, stimulus.range) * (1 - profile_.muffling) : 0;
      const Walls walls = walls_count && distance > through_walls              ? Walls::block
                          : sense == kHeard && profile_.muffled_confidence < 1 ? Walls::muffle
                                                                               : Walls::ignored;
      if (Observation* added =
              add(stimulus.kind, index_in_tag(hit.tag), hit.distance_squared, rank++, sense, walls)) {
        added->position = stimulus.position;
        added->source = stimulus.source;
        added->faction = stimulus.faction;
        added->loudness =
            static_cast<std::uint8_t>(std::clamp(256 * (1 - distance / stimulus.range), 1.0F, 255.0F));
        added->is_news = since(observer_.last_turn, stimulus.first_tick) > 0;
      }
      if (walls != Walls::block) break;
    }
  }

  /// A turn never needs more rays than a step has, or it would wait for ever.
  void count_rays() {
    const std::span<Observation> all(out_, counts_.count);
    const std::uint32_t points = std::min(profile_.target_points, world_.most_points_);
    if (all.size() * points > world_.most_rays_ && world_.most_rays_ > 0)
      std::sort(all.begin(), all.end(), comes_before);
    for (Observation& observation : all) {
      const std::uint32_t wanted = observation.senses_if_clear == 0 ? 0 : observation.kind ? 1 : points;
      observation.rays = static_cast<std::uint8_t>(std::min(wanted, world_.most_rays_ - counts_.rays));
      counts_.rays += observation.rays;
    }
  }

  const PerceptionIndex& world_;
  const AgentTable& agents_;
  const Observer& observer_;
  const Profile& profile_;
  Observation* out_;
  Probe sight_;
  ObservationCounts counts_;
  Hit hits_[kMaxKnownThings];
};

ObservationCounts PerceptionIndex::observe(const Observer& observer, Observation* out) const {
  return Search(*this, observer, out).run();
}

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

void PerceptionIndex::rebuild(std::uint32_t nearest, std::uint32_t most_rays, std::uint32_t most_points) {
  most_points_ = most_points;
  nearest_ = nearest;
  most_rays_ = most_rays;
  index_agents();
  index_stimuli();
}

std::span<const Tag> list_agents(const Core& core, std::uint32_t factions, TargetIndex& index) {
  const AgentTable& agents = core.agents;
  const std::uint32_t count =
      THRONG_KERNEL(core.isa, list_agents)(agents.faction.first(round_up(agents.slot_count(), kMaxLanes)),
                                           agents.id.data(), factions, index.unsorted().data());
  return index.unsorted().first(count);
}

void PerceptionIndex::index_agents() {
  TargetIndex& index = memory_.agents;
  index.clear();
  present_factions_ = 0;
  if (noticed_factions_ == 0) return;
  std::span<const Tag> tags = list_agents(core_, noticed_factions_, index);
  for (const Tag tag : tags) present_factions_ |= 1U << tag % kFactionCount;
  for (const std::uint32_t faction : SetBits(present_factions_)) {
    if (!std::has_single_bit(present_factions_)) tags = list_agents(core_, 1U << faction, index);
    agent_layers_[faction] =
        index.add_layer(tags, reach_[faction], [&](Slot slot) { return core_.agents.position(slot); });
  }
}

void PerceptionIndex::index_stimuli() {
  TargetIndex& index = memory_.stimuli;
  index.clear();
  stimulus_layer_count_ = 0;
  if (stimuli_.empty()) return;
  const std::span<const Stimulus> all = stimuli_.all();
  std::size_t count = 0;
  for (std::uint32_t place = 0; place < all.size(); ++place) {
    if (all[place].stage != Stimulus::Stage::free &&
        (noticed_stimulus_factions_ >> all[place].faction & 1) != 0) {
      index.unsorted()[count++] = make_tag(place, all[place].faction);
    }
  }
  std::span<Tag> tags = index.unsorted().first(count);
  while (!tags.empty()) {
    const Stimulus& first = all[index_in_tag(tags[0])];
    Memory::StimulusLayer& layer = memory_.stimulus_layers[stimulus_layer_count_++];
    layer = {.faction = first.faction};
    std::size_t alike = 0;
    for (Tag& tag : tags) {
      const Stimulus& stimulus = all[index_in_tag(tag)];
      if (stimulus.kind != first.kind || stimulus.faction != first.faction) continue;
      if ((stimulus.senses & kSeen) != 0) layer.sight_range = std::max(layer.sight_range, stimulus.range);
      if ((stimulus.senses & kHeard) != 0) layer.sound_range = std::max(layer.sound_range, stimulus.range);
      std::swap(tag, tags[alike++]);
    }
    layer.layer = index.add_layer(tags.first(alike),
                                  std::min(stimulus_reach_, std::max(layer.sight_range, layer.sound_range)),
                                  [&](std::uint32_t place) { return all[place].position; });
    tags = tags.subspan(alike);
  }
}

}  // namespace throng
