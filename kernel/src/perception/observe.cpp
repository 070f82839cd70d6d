#include "perception/observe.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace throng {
namespace {

// Knowledge holds one stimulus of a kind. A second is tried in case a wall hides the first.
constexpr std::uint32_t kStimuliOfAKind = 2;
constexpr std::uint32_t kMostHits = kStimuliOfAKind * kMaxKnownThings;

}  // namespace

/// One call of observe().
class PerceptionIndex::Search {
 public:
  Search(const PerceptionIndex& world, const Observer& observer, Observation* out, ObservationCounts& counts)
      : world_(world),
        agents_(world.core_.agents),
        observer_(observer),
        profile_(observer.profile),
        out_(out),
        counts_(counts),
        sight_{.position = agents_.position(observer.slot),
               .range = profile_.sight_range,
               .facing = agents_.facing(observer.slot),
               .cone = profile_.cone,
               .max_height_difference = profile_.max_height_difference,
               .except = make_tag(observer.slot, agents_.faction[observer.slot])} {}

  void run() {
    const std::uint32_t factions = profile_.factions & world_.present_factions_;
    const bool is_full = keep_in_sight() == world_.limits_.nearest;
    for (const std::uint32_t faction : SetBits(factions & ~world_.mixed_factions_)) {
      const Layer& layer = world_.agent_layers_[faction];
      if (const float limit = is_full ? limit_for(faction) : 0; limit > 0) {
        look_for_nearer(layer, limit);
        if (profile_.proximity_range > 0) feel_agents(layer);
      } else {
        sense_agents(layer, kAllFactions);
      }
    }
    if ((factions & world_.mixed_factions_) != 0)
      sense_agents(world_.mixed_agents_, factions & world_.mixed_factions_);
    for (const StimulusLayer& layer :
         std::span(world_.stimulus_layers_).first(world_.stimulus_layer_count_)) {
      if ((profile_.stimulus_factions & layer.factions) != 0) sense_stimuli(layer);
    }
    if (counts_.count > 0) count_rays();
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
    if (world_.limits_.rays == 0) walls = Walls::ignored;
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
    if (!world_.visibility_.in_use() && profile_.vertical_cone == kAllRound) return true;
    range *= world_.visibility_.of(slot);
    return range > 0 && distance_squared <= range * range &&
           in_vertical_view(agents_.position(slot), agents_.height[slot]);
  }

  void add_agent(Slot slot, float distance_squared, std::uint8_t rank, std::uint8_t sense) {
    Observation* added = add({}, slot, distance_squared, rank, sense,
                             sense == kSeen && profile_.line_of_sight ? Walls::block : Walls::ignored);
    if (added == nullptr) return;
    added->position = agents_.position(slot);
    added->source = agents_.id[slot];
    added->faction = agents_.faction[slot];
  }
  /// Returns their factions.
  std::uint32_t add_agents(std::span<const Hit> hits, std::uint8_t first_rank, std::uint8_t sense) {
    std::uint32_t factions = 0;
    std::uint8_t rank = first_rank;
    for (const Hit& hit : hits) {
      const Slot slot = index_in_tag(hit.tag);
      if (sense == kSeen && !shows(slot, hit.distance_squared, profile_.sight_range)) {
        ++counts_.unseen;
        continue;
      }
      const std::uint32_t faction = 1U << hit.tag % kFactionCount;
      add_agent(slot, hit.distance_squared, (factions & faction) == 0 ? first_rank : ++rank, sense);
      factions |= faction;
    }
    return factions;
  }

  /// In a mixed layer, the nearest of other factions than those `found`, until it has as many as it can know.
  void add_other_factions(const Layer& layer, Probe probe, std::uint32_t found, std::uint8_t sense) {
    const std::uint32_t most = world_.limits_.nearest;
    if (&layer != &world_.mixed_agents_) return;
    for (auto count = static_cast<std::uint32_t>(std::popcount(found)); count < most;) {
      probe.factions &= ~found;
      const std::uint32_t wanted = most - count;
      const std::span<const Hit> hits = find(layer, probe, wanted);
      for (const Hit& hit : hits) {
        if ((found >> hit.tag % kFactionCount & 1) != 0) continue;
        found |= 1U << hit.tag % kFactionCount;
        ++count;
        add_agents({&hit, 1}, 1, sense);
      }
      if (hits.size() < wanted) return;
    }
  }

  /// Graded senses watch for all whom they know of, since awareness fills only while a thing stays in view.
  bool is_watched(const Record& record) const {
    return profile_.is_graded() || (record.stage != Record::Stage::lost && (record.senses & kSeen) != 0);
  }

  /// Those in sight stay so out to the longer range, even when others come nearer. Returns how many.
  std::uint32_t keep_in_sight() {
    std::uint32_t count = 0;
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
        count += is_seen ? 1 : 0;
      }
    }
    return count;
  }

  /// For one whose knowledge is full of agents that it keeps in sight: the squared distance of the furthest
  /// whom a newcomer of this faction could displace, or zero if it could at any distance. Nobody displaces
  /// the only one of another faction.
  float limit_for(std::uint32_t faction) const {
    const std::span<const Observation> kept(out_, world_.limits_.nearest);
    std::uint32_t once = 0, twice = 0;
    for (const Observation& observation : kept) {
      twice |= once & 1U << observation.faction;
      once |= 1U << observation.faction;
    }
    if ((once >> faction & 1) == 0) return 0;
    float limit = 0;
    for (const Observation& observation : kept) {
      const bool can_go = ((twice | 1U << faction) >> observation.faction & 1) != 0;
      limit = std::max(limit, observation.distance_squared * static_cast<float>(can_go));
    }
    return limit;
  }

  /// Finds only those who would win a place. If a wall then hides one of the others, its place stays empty
  /// for a turn.
  void look_for_nearer(const Layer& layer, float limit) {
    Probe probe = sight_;
    probe.range = std::min(probe.range, std::sqrt(limit));
    const std::span<const Hit> hits = find(layer, probe, world_.limits_.nearest);
    std::size_t count = std::min<std::size_t>(hits.size(), 1);
    for (const Hit& hit : hits.subspan(count))
      count += hit.distance_squared <= limit * kIncumbentShare ? 1 : 0;
    add_agents(hits.first(count), 1, kSeen);
  }

  THRONG_ALWAYS_INLINE void sense_agents(const Layer& layer, std::uint32_t factions) {
    sight_.factions = factions;
    if (profile_.sight_range > 0) {
      const std::span<const Hit> hits = find(layer, sight_, world_.limits_.nearest);
      if (!hits.empty()) add_seen(layer, hits);
    }
    if (profile_.proximity_range > 0) feel_agents(layer);
  }

  void feel_agents(const Layer& layer) {
    Probe probe = sight_;
    probe.range = profile_.proximity_range;
    probe.cone = kAllRound;
    const std::span<const Hit> hits = find(layer, probe, world_.limits_.nearest);
    const std::uint32_t found = add_agents(hits, 1, kFelt);
    if (hits.size() == world_.limits_.nearest) add_other_factions(layer, probe, found, kFelt);
  }

  void add_seen(const Layer& layer, std::span<const Hit> hits) {
    const std::uint32_t most = world_.limits_.nearest;
    const std::uint32_t found = add_agents(hits, 1, kSeen);
    if (hits.size() < most) return;
    float last = hits.back().distance_squared;
    add_other_factions(layer, sight_, found, kSeen);
    if (observer_.look_beyond > 0) {
      Probe further = sight_;
      further.beyond_squared = std::max(observer_.look_beyond, last);
      hits = find(layer, further, most);
      add_agents(hits, 1 + kMaxKnownThings, kSeen);
      if (hits.size() < most) return;
      last = hits.back().distance_squared;
    }
    counts_.unsearched = counts_.unsearched > 0 ? std::min(counts_.unsearched, last) : last;
  }

  void sense_stimuli(const StimulusLayer& layer) {
    const std::uint32_t factions = layer.is_mixed ? profile_.stimulus_factions : kAllFactions;
    Probe probe = sight_;
    probe.except = kNoTag;
    probe.factions = factions;
    probe.range = std::min(profile_.sight_range, layer.sight_range);
    if (probe.range > 0) add_stimuli(layer, probe, kSeen, profile_.line_of_sight);
    probe = {.position = sight_.position,
             .range = std::min(profile_.hearing_range, layer.sound_range),
             .factions = factions};
    if (probe.range > 0)
      add_stimuli(layer, probe, kHeard, profile_.muffling > 0 || profile_.muffled_confidence < 1);
  }

  void add_stimuli(const StimulusLayer& layer, const Probe& probe, std::uint8_t sense, bool walls_count) {
    const StimulusFilter filter = {world_.stimuli_.all().data(), agents_.id[observer_.slot],
                                   observer_.last_turn, sense};
    if (layer.is_mixed) return add_mixed_stimuli(layer, probe, filter, walls_count);
    std::uint8_t rank = 1;
    for (const Hit& hit : find(layer.layer, probe, walls_count ? kStimuliOfAKind : 1, &filter)) {
      if (add_stimulus(hit, rank++, filter.sense, walls_count)) return;
    }
  }

  /// Finds the few that could win a place in its knowledge: the nearest sorts, and news.
  void add_mixed_stimuli(const StimulusLayer& layer, const Probe& probe, StimulusFilter filter,
                         bool walls_count) {
    const auto add_nearest = [&](std::uint32_t most) {
      const std::span<const Hit> hits = find(layer.layer, probe, most, &filter);
      for (const Hit& hit : hits) add_stimulus(hit, 1, filter.sense, walls_count);
      return hits.size() == most;
    };
    filter.one_of_each = true;
    const bool may_be_more =
        add_nearest(walls_count && world_.limits_.rays > 0 ? kMostHits : world_.limits_.nearest);
    filter.only_news = true;
    if (may_be_more && layer.is_recent) add_nearest(world_.limits_.nearest);
  }

  /// Returns whether it is sensed whatever a ray may say.
  bool add_stimulus(Hit hit, std::uint8_t rank, std::uint8_t sense, bool walls_count) {
    const Stimulus& stimulus = world_.stimuli_.all()[index_in_tag(hit.tag)];
    if (sense == kSeen && !in_vertical_view(stimulus.position, 0)) return false;
    const float distance = std::sqrt(hit.distance_squared);
    const float through_walls =
        sense == kHeard ? std::min(profile_.hearing_range, stimulus.range) * (1 - profile_.muffling) : 0;
    const Walls walls = walls_count && distance > through_walls              ? Walls::block
                        : sense == kHeard && profile_.muffled_confidence < 1 ? Walls::muffle
                                                                             : Walls::ignored;
    if (Observation* added =
            add(stimulus.kind, index_in_tag(hit.tag), hit.distance_squared, rank, sense, walls)) {
      added->position = stimulus.position;
      added->source = stimulus.source;
      added->faction = stimulus.faction;
      added->loudness =
          static_cast<std::uint8_t>(std::clamp(256 * (1 - distance / stimulus.range), 1.0F, 255.0F));
      added->is_news = since(observer_.last_turn, stimulus.first_tick) > 0;
    }
    return walls != Walls::block;
  }

  /// A turn never needs more rays than a step has, or it would wait for ever.
  void count_rays() {
    const std::span<Observation> all(out_, counts_.count);
    const std::uint32_t points = std::min(profile_.target_points, world_.limits_.points);
    if (all.size() * points > world_.limits_.rays && world_.limits_.rays > 0)
      std::sort(all.begin(), all.end(), comes_before);
    for (Observation& observation : all) {
      const std::uint32_t wanted = observation.senses_if_clear == 0 ? 0 : observation.kind ? 1 : points;
      observation.rays = static_cast<std::uint8_t>(std::min(wanted, world_.limits_.rays - counts_.rays));
      counts_.rays += observation.rays;
    }
  }

  const PerceptionIndex& world_;
  const AgentTable& agents_;
  const Observer& observer_;
  const Profile& profile_;
  Observation* out_;
  ObservationCounts& counts_;
  Probe sight_;
  Hit hits_[kMostHits];
};

void PerceptionIndex::observe(const Observer& observer, Observation* out, ObservationCounts& counts) const {
  Search(*this, observer, out, counts).run();
}

}  // namespace throng
