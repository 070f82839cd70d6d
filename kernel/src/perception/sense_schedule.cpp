// Gives each agent whose time has come its turn: observe, cast rays, update knowledge.

#include <algorithm>

#include "core/navigator.hpp"
#include "perception/perception.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kBatchSize = 128;  // Observations or rays; one turn can add to them.
// Metres that a ray stops short of a stimulus, which may lie on the ground or on a wall.
constexpr float kStimulusClearance = 0.1F;
constexpr int kSlotBits = 32;
constexpr std::size_t kTurnsAhead = 6;

}  // namespace

class Perception::SenseSchedule {
 public:
  explicit SenseSchedule(Perception& perception)
      : self_(perception),
        core_(perception.core_),
        columns_(perception.columns_),
        ray_budget_(perception.ray_budget_),
        now_(perception.now()),
        tick_(static_cast<std::uint32_t>(core_.clock().tick)),
        step_ms_(static_cast<std::int32_t>(to_millis(core_.clock().dt)) + 1),
        jitter_(Random(core_.clock().seed).fork(core_.clock().tick).bits()),
        by_level_(core_.navigator->has_level_sight()) {}

  void run() {
    if (!any_due()) return;
    const bool by_host = self_.host_.tester != nullptr;
    const auto budget =
        static_cast<std::uint32_t>(by_host ? self_.host_.rays.size() : self_.def_.rays_per_step);
    const bool has_walls = by_host || core_.navigator->has_mesh();
    const std::uint32_t most_rays = budget != 0 ? std::min(budget, kMaxTurnRays) : kMaxTurnRays;
    self_.index_.rebuild(
        self_.profiles_.first(self_.profile_count_),
        {self_.def_.known_things, has_walls ? most_rays : 0, by_host || by_level_ ? kMaxTargetPoints : 1},
        self_.index_.may_mix_stimuli() ? self_.longest_wait() : 0);
    if (!has_walls || budget == 0) {
      for_each_list("sense", &SenseSchedule::list_due, &SenseSchedule::take_with_own_rays);
      return;
    }
    // Observing again costs less than keeping every agent's observations until the rays are shared out.
    std::fill_n(ray_budget_.rays_wanted.begin(), round_up(core_.agents.slot_count(), kSlotsPerGroup), 0);
    for_each_list("count rays", &SenseSchedule::list_due, &SenseSchedule::take_or_wait);
    const std::uint32_t rays = admit(budget);
    if (rays == 0) return;
    if (!by_host) {
      for_each_list("sense", &SenseSchedule::list_waiting, &SenseSchedule::take_with_own_rays);
      return;
    }
    for_each_list("aim rays", &SenseSchedule::list_waiting, &SenseSchedule::write_host_rays);
    std::fill_n(self_.host_.clear.begin(), rays, 0);
    self_.host_.tester->test(self_.host_.rays.first(rays), self_.host_.clear.first(rays));
    for_each_list("sense", &SenseSchedule::list_waiting, &SenseSchedule::take_with_host_rays);
  }

 private:
  using List = std::uint32_t (SenseSchedule::*)(SlotRange, Slot*);
  using Work = void (SenseSchedule::*)(std::span<const Slot>, std::uint32_t);

  /// Observations on the stack, left uninitialised.
  template <std::uint32_t Size>
  union Room {
    Room() {}
    Observation all[Size];
  };

  /// Turns that wait until there are enough rays for a call to the navigator.
  struct Batch {
    Batch() {}
    static constexpr std::uint32_t kRoom = kBatchSize + kMaxObservations;
    static constexpr std::uint32_t kRayRoom = kBatchSize + kMaxTurnRays;
    struct Waiting {
      Slot slot;
      ObservationCounts counts;
    };
    Room<kRoom> observations;
    union {
      Waiting turns[kRoom];
    };
    union {
      SightLine lines[kRayRoom];
      LevelRay rays[kRayRoom];
    };
    std::uint32_t turn_count = 0, observation_count = 0, ray_count = 0;
  };

  void for_each_list(const char* name, List list, Work work) {
    core_.for_each_block(name, [&](SlotRange block, std::uint32_t worker) {
      Slot slots[kBlockSize];
      const std::uint32_t count = (this->*list)(block, slots);
      if (count > 0) (this->*work)({slots, count}, worker);
    });
  }

  /// Those who are due lie too far apart for the CPU to foresee.
  template <typename Visit>
  THRONG_ALWAYS_INLINE void for_each_prefetched(std::span<const Slot> slots, const Visit& visit) const {
    const AgentTable& agents = core_.agents;
    for (std::size_t ahead = 0; ahead < slots.size() + kTurnsAhead; ++ahead) {
      if (ahead < slots.size()) {
        const Slot slot = slots[ahead];
        self_.known_.prefetch(slot);
        prefetch_each(slot, agents.x, agents.y, agents.z, agents.facing_x, agents.facing_z, agents.faction,
                      agents.id, columns_.profile, columns_.last_turn, columns_.look_beyond);
      }
      if (ahead >= kTurnsAhead) visit(slots[ahead - kTurnsAhead]);
    }
  }

  BlockMask find_due(std::uint32_t block) const {
    const Selection who(block, core_.agents.alive_in(block) & ~core_.tiers.turns(block).resting);
    return THRONG_KERNEL(core_.isa, find_due)(columns_.next_turn.data(), who, now_);
  }

  std::uint32_t list_due(SlotRange range, Slot* slots) {
    const std::uint32_t block = range.begin / kBlockSize;
    core_.tiers.turns(block).returned.for_each(range.begin, [&](Slot slot) { bring_turn_forward(slot); });
    const BlockMask due = find_due(block);
    const bool may_skip = core_.tiers.in_use() || (due & ~core_.agents.awake_in(block)).any();
    std::uint32_t count = 0;
    due.for_each(range.begin, [&](Slot slot) {
      slots[count] = slot;
      count += may_skip && skips_turn(slot) ? 0 : 1;
    });
    return count;
  }

  std::uint32_t list_waiting(SlotRange block, Slot* slots) {
    std::uint32_t count = 0;
    for (Slot slot = block.begin; slot < block.end; ++slot) {
      slots[count] = slot;
      count += ray_budget_.rays_wanted[slot] != 0 ? 1 : 0;
    }
    return count;
  }

  bool any_due() const {
    for (std::uint32_t block = 0; block < core_.agents.block_count(); ++block) {
      if ((find_due(block) | core_.tiers.turns(block).returned).any()) return true;
    }
    return false;
  }

  ObservationCounts observe(Slot slot, Observation* out) const {
    ObservationCounts counts;
    self_.index_.observe({slot, self_.profile_at(slot), self_.known_.records(slot), columns_.last_turn[slot],
                          columns_.look_beyond[slot]},
                         out, counts);
    return counts;
  }

  /// `clear` has an answer for each of the turn's rays.
  void learn(Slot slot, const ObservationCounts& counts, Observation* observations, const std::uint8_t* clear,
             std::uint32_t worker) {
    const Profile& profile = self_.profile_at(slot);
    std::uint32_t hidden = counts.unseen;
    std::uint32_t seen = 0;
    for (Observation& observation : std::span(observations, counts.count)) {
      if (observation.rays == 0) continue;
      observation.clear_rays = 0;
      for (std::uint32_t ray = 0; ray < observation.rays; ++ray)
        observation.clear_rays += *clear++ != 0 ? 1 : 0;
      const bool is_clear = observation.clear_rays > 0;
      if (is_clear) {
        observation.senses |= observation.senses_if_clear;
      } else if (observation.kind) {
        observation.loudness = static_cast<std::uint8_t>(
            std::ceil(static_cast<float>(observation.loudness) * profile.muffled_confidence));
      }
      if (!observation.kind) ++(is_clear ? seen : hidden);
    }
    columns_.look_beyond[slot] = hidden > 0 && seen < self_.def_.known_things ? counts.unsearched : 0;
    const float seconds = static_cast<float>(tick_ - columns_.last_turn[slot]) * core_.clock().dt;
    self_.known_.update(core_, {slot, profile, self_.visibility_, now_, seconds},
                        {observations, counts.count});
    core_.count(Counter::sight_rays, counts.rays, worker);
  }

  /// Ends a turn. Most have nothing to learn.
  THRONG_ALWAYS_INLINE void finish(Slot slot, const ObservationCounts& counts, Observation* observations,
                                   const std::uint8_t* clear, std::uint32_t worker) {
    if (counts.count > 0 || counts.unseen > 0 || self_.known_.count(slot) > 0) {
      learn(slot, counts, observations, clear, worker);
    }
    if (counts.sampled) core_.count(Counter::neighbors_sampled, 1, worker);
    core_.count(Counter::agents_sensed, 1, worker);
    columns_.last_turn[slot] = tick_;
    if (core_.tiers.in_use()) core_.tiers.took_turn(slot);
    schedule_next(slot, 1 + (core_.tiers.is_distant(slot) ? core_.tiers.skip_all_turns(slot) : 0));
  }

  /// So many turns on.
  void schedule_next(Slot slot, std::uint32_t turns) {
    const Profile& profile = self_.profile_at(slot);
    const TierTable& tiers = core_.tiers;
    const auto steps =
        static_cast<std::int32_t>(tiers.is_distant(slot) ? tiers[tiers.tier_of(slot)].think_every : 1);
    // Counting from when it was due keeps the mean interval free of the step's length.
    const Millis due = columns_.next_turn[slot];
    const Millis interval =
        profile.least_interval + scale_to_range(mix(jitter_ + slot), profile.interval_spread + 1);
    self_.schedule(slot, (since(due, now_) > step_ms_ * steps ? now_ : due) + interval * turns);
  }

  /// A slower tier skips turns rather than stretching them, so that leaving it takes effect at the next. So
  /// do the dormant, who then do not all sense in the step in which they wake. The distant skip all at once.
  bool skips_turn(Slot slot) {
    TierTable& tiers = core_.tiers;
    const bool is_dormant = core_.agents.is_dormant(slot);
    if (is_dormant) columns_.last_turn[slot] = tick_;
    const std::uint32_t turns = is_dormant                                 ? 1
                                : tiers.is_distant(slot)                   ? tiers.skip_all_turns(slot)
                                : tiers.in_use() && tiers.skips_turn(slot) ? 1
                                                                           : 0;
    if (turns == 0) return false;
    schedule_next(slot, turns);
    if (since(columns_.next_turn[slot], now_) >= 0) self_.schedule(slot, now_ + 1);
    return true;
  }

  /// One who is no longer distant does not wait out the turns that it has skipped.
  void bring_turn_forward(Slot slot) {
    if (columns_.profile[slot] == SenseProfileId::none) return;
    const Millis soon = now_ + scale_to_range(mix(jitter_ + slot), self_.profile_at(slot).least_interval + 1);
    if (since(soon, columns_.next_turn[slot]) > 0) self_.schedule(slot, soon);
  }

  void flush(Batch& batch, std::uint32_t worker) {
    std::uint8_t clear[Batch::kRayRoom];
    if (by_level_) {
      core_.navigator->test_level_rays({batch.rays, batch.ray_count}, {clear, batch.ray_count});
    } else {
      core_.navigator->test_sight({batch.lines, batch.ray_count}, {clear, batch.ray_count}, worker);
    }
    Observation* observations = batch.observations.all;
    const std::uint8_t* answers = clear;
    for (const auto& [slot, counts] : std::span(batch.turns, batch.turn_count)) {
      finish(slot, counts, observations, answers, worker);
      observations += counts.count;
      answers += counts.rays;
    }
    batch.turn_count = batch.observation_count = batch.ray_count = 0;
  }

  /// Calls visit(observation, from, to, whether that is on a body) for each ray of a turn.
  template <typename Visit>
  void for_each_ray(Slot slot, std::span<const Observation> observations, const Visit& visit) const {
    const AgentTable& agents = core_.agents;
    const Vec3 eyes = eyes_of(agents, slot, self_.profile_at(slot));
    for (const Observation& observation : observations) {
      const bool is_body =
          !observation.kind || (self_.stimuli_.all()[observation.target].follows_source != 0 &&
                                agents.contains(observation.source));
      for (std::uint32_t point = 0; point < observation.rays; ++point) {
        visit(observation, eyes,
              is_body ? point_on_body(agents, observation.source.index, observation.position, eyes, point)
                      : observation.position,
              is_body);
      }
    }
  }

  THRONG_NOINLINE void add_rays(Batch& batch, Slot slot, std::span<const Observation> observations) const {
    if (!by_level_) {
      for (const Observation& observation : observations) {
        if (observation.rays != 0)
          batch.lines[batch.ray_count++] = {slot, observation.position,
                                            observation.kind ? SightLine::kNobody : observation.target};
      }
      return;
    }
    for_each_ray(slot, observations,
                 [&](const Observation& /*observation*/, Vec3 from, Vec3 to, bool is_body) {
                   const auto nearer = [](float end, float start) {
                     return end + std::clamp(start - end, -kStimulusClearance, kStimulusClearance);
                   };
                   if (!is_body) to = {nearer(to.x, from.x), nearer(to.y, from.y), nearer(to.z, from.z)};
                   batch.rays[batch.ray_count++] = {from, to};
                 });
  }

  void take_with_own_rays(std::span<const Slot> slots, std::uint32_t worker) {
    Batch batch;
    core_.events.prefetch(slots[0]);
    for_each_prefetched(slots, [&](Slot slot) {
      Observation* observations = batch.observations.all + batch.observation_count;
      const ObservationCounts counts = observe(slot, observations);
      if (counts.rays == 0) {
        finish(slot, counts, observations, nullptr, worker);
        return;
      }
      add_rays(batch, slot, {observations, counts.count});
      batch.turns[batch.turn_count++] = {slot, counts};
      batch.observation_count += counts.count;
      if (batch.observation_count > kBatchSize || batch.ray_count > kBatchSize) flush(batch, worker);
    });
    if (batch.turn_count > 0) flush(batch, worker);
  }

  void take_or_wait(std::span<const Slot> slots, std::uint32_t worker) {
    Room<kMaxObservations> room;
    for_each_prefetched(slots, [&](Slot slot) {
      const ObservationCounts counts = observe(slot, room.all);
      ray_budget_.rays_wanted[slot] = static_cast<std::uint8_t>(counts.rays);
      if (counts.rays == 0) finish(slot, counts, room.all, nullptr, worker);
    });
  }

  /// Leaves in rays_wanted those whose rays fit the budget, taking first who has waited longest. Returns
  /// how many rays that makes.
  std::uint32_t admit(std::uint32_t budget) {
    std::size_t count = 0;
    std::uint32_t rays = 0;
    for (Slot slot = 0; slot < core_.agents.slot_count(); ++slot) {
      if (ray_budget_.rays_wanted[slot] == 0) continue;
      const std::int32_t wait = since(columns_.next_turn[slot], now_);
      ray_budget_.queue[count++] = std::uint64_t{~static_cast<std::uint32_t>(wait)} << kSlotBits | slot;
      rays += ray_budget_.rays_wanted[slot];
    }
    if (rays > budget) defer_excess(ray_budget_.queue.first(count), budget);
    rays = 0;
    for (std::uint32_t block = 0; block < core_.agents.block_count(); ++block) {
      ray_budget_.first_ray[block] = rays;
      const SlotRange slots = core_.agents.block(block);
      for (Slot slot = slots.begin; slot < slots.end; ++slot) rays += ray_budget_.rays_wanted[slot];
    }
    return rays;
  }

  void defer_excess(std::span<std::uint64_t> queue, std::uint32_t budget) {
    // Each wants a ray at least, so no more than `budget` of them need to be in order.
    const auto sorted_end = queue.begin() + std::min<std::ptrdiff_t>(budget, std::ssize(queue));
    std::nth_element(queue.begin(), sorted_end, queue.end());
    std::sort(queue.begin(), sorted_end);
    std::size_t admitted = 0;
    for (; admitted < queue.size(); ++admitted) {
      const std::uint32_t wanted = ray_budget_.rays_wanted[static_cast<Slot>(queue[admitted])];
      if (wanted > budget) break;
      budget -= wanted;
    }
    for (const std::uint64_t key : queue.subspan(admitted))
      ray_budget_.rays_wanted[static_cast<Slot>(key)] = 0;
    core_.count(Counter::senses_deferred, static_cast<std::uint32_t>(queue.size() - admitted), 0);
  }

  void write_host_rays(std::span<const Slot> slots, std::uint32_t /*worker*/) {
    const AgentTable& agents = core_.agents;
    std::uint32_t ray = ray_budget_.first_ray[slots[0] / kBlockSize];
    Room<kMaxObservations> room;
    for (const Slot slot : slots) {
      for_each_ray(slot, {room.all, observe(slot, room.all).count},
                   [&](const Observation& observation, Vec3 from, Vec3 to, bool /*is_body*/) {
                     self_.host_.rays[ray++] = {from, to, agents.id[slot], observation.source};
                   });
    }
  }

  void take_with_host_rays(std::span<const Slot> slots, std::uint32_t worker) {
    const std::uint8_t* clear = &self_.host_.clear[ray_budget_.first_ray[slots[0] / kBlockSize]];
    Room<kMaxObservations> room;
    for_each_prefetched(slots, [&](Slot slot) {
      const ObservationCounts counts = observe(slot, room.all);
      finish(slot, counts, room.all, clear, worker);
      clear += counts.rays;
    });
  }

  Perception& self_;
  Core& core_;
  const Columns& columns_;
  const RayBudget& ray_budget_;
  Millis now_;
  std::uint32_t tick_;
  std::int32_t step_ms_;
  std::uint64_t jitter_;
  bool by_level_;
};

void Perception::take_turns() { SenseSchedule(*this).run(); }

}  // namespace throng
