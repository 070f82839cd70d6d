#include "perception/perception.hpp"

#include <algorithm>

namespace throng {

Perception::Perception(Core& core, const SensesDef& def)
    : core_(core),
      def_(def),
      stimuli_(core, def.max_stimuli != 0 ? def.max_stimuli : std::max(core.agents.max_agents / 8, 32U)),
      index_(core, stimuli_, visibility_) {}

Perception::RayBudget Perception::allocate_ray_budget() const {
  if (!ray_budget_.queue.empty()) return ray_budget_;
  Arena& arena = core_.arena;
  const std::uint32_t capacity = core_.agents.capacity;
  return {arena.scratch<std::uint8_t>(capacity), arena.scratch<std::uint64_t>(capacity),
          arena.scratch<std::uint32_t>(capacity / kBlockSize + 1)};
}

Status Perception::allocate_for_profile() {
  if (profile_count_ < profiles_.size()) return {};
  Arena& arena = core_.arena;
  const std::uint64_t mark = arena.mark();
  const std::span<Profile> profiles = arena.scratch<Profile>(std::max(2 * profile_count_, 4U));
  if (profile_count_ > 0) {
    THRONG_TRY(arena.settle(mark));
    std::copy(profiles_.begin(), profiles_.end(), profiles.begin());
    arena.release(profiles_.data());
    profiles_ = profiles;
    return {};
  }
  const std::uint32_t capacity = core_.agents.capacity;
  const Columns columns = {arena.slot_state<SenseProfileId>(capacity), arena.slot_state<Millis>(capacity),
                           arena.slot_state<std::uint32_t>(capacity), arena.slot_state<float>(capacity),
                           arena.state<std::uint32_t>(1)};
  const KnowledgeTable known(arena, capacity, def_.known_things);
  const VisibilityTable visibility(arena, capacity);
  const MessageQueue messages(arena, core_.agents.max_agents, stimuli_.capacity());
  const StimulusTable::Queues queues = stimuli_.allocate_queues();
  const TargetIndex& agents = index_.memory().agents;  // A query may have made it.
  const PerceptionIndex::Memory memory = {agents.allocated() ? agents : TargetIndex(arena, capacity),
                                          TargetIndex(arena, stimuli_.capacity())};
  const RayBudget ray_budget = def_.rays_per_step != 0 ? allocate_ray_budget() : ray_budget_;
  THRONG_TRY(arena.settle(mark));
  profiles_ = profiles;
  columns_ = columns;
  known_ = known;
  visibility_ = visibility;
  messages_ = messages;
  stimuli_.use_queues(queues);
  index_.memory() = memory;
  ray_budget_ = ray_budget;
  return {};
}

Status Perception::check_profile(SenseProfileId id) const {
  if (static_cast<std::uint32_t>(id) <= profile_count_) return {};
  return Status::error(StatusCode::invalid_argument, "sense profile %u was never added to this world",
                       static_cast<unsigned>(id));
}

Status Perception::check(const AgentDef& def) const { return check_profile(def.senses); }
void Perception::add(Slot slot, const AgentDef& def) { assign(slot, def.senses); }

void Perception::remove(Slot slot) {
  assign(slot, SenseProfileId::none);
  visibility_.set(slot, 1);
}

void Perception::assign(Slot slot, SenseProfileId id) {
  if (profile_count_ == 0 || columns_.profile[slot] == id) return;
  const bool had_senses = columns_.profile[slot] != SenseProfileId::none;
  columns_.profile[slot] = id;
  if (id == SenseProfileId::none) {
    --columns_.watcher_count[0];
    columns_.next_turn[slot] = 0;
    known_.clear(slot);
    return;
  }
  // Anywhere within one interval, so that agents added together take their turns apart.
  const Profile& profile = profile_at(slot);
  const Millis first =
      now() + 1 +
      core_.random(slot, Stream::senses).below(profile.least_interval + profile.interval_spread / 2);
  if (had_senses) {
    if (since(first, columns_.next_turn[slot]) > 0) schedule(slot, first);
    return;
  }
  ++columns_.watcher_count[0];
  schedule(slot, first);
  columns_.last_turn[slot] = static_cast<std::uint32_t>(core_.clock().tick);
  columns_.look_beyond[slot] = 0;
}

bool Perception::emit_from_task(const StimulusDef& def, std::uint32_t worker) {
  if (stimuli_.enqueue(def)) return true;
  core_.count(Counter::stimuli_dropped, 1, worker);
  return false;
}

void Perception::step() {
  if (messages_.count() > 0) deliver_messages();
  const bool any_ended = stimuli_.advance();
  const bool any_watchers = profile_count_ > 0 && columns_.watcher_count[0] > 0;
  if (any_watchers) take_turns();
  if (any_ended) stimuli_.free_ended(any_watchers ? longest_wait() : 0);
}

std::int32_t Perception::longest_wait() const {
  return THRONG_KERNEL(core_.isa, longest_wait)(
      columns_.next_turn.first(round_up(core_.agents.slot_count(), kSlotsPerGroup)),
      columns_.last_turn.data(), static_cast<std::uint32_t>(core_.clock().tick));
}

void Perception::save(Writer& writer) const {
  stimuli_.save(writer);
  writer.section("KNOW");
  writer.put(profile_count_ > 0 ? columns_.watcher_count[0] : 0);
  for (Slot slot = 0; profile_count_ > 0 && slot < core_.agents.slot_count(); ++slot) {
    if (columns_.profile[slot] == SenseProfileId::none) continue;
    writer.put(slot, columns_.profile[slot], columns_.next_turn[slot], columns_.last_turn[slot],
               columns_.look_beyond[slot]);
    known_.save(slot, writer);
  }
  save_awareness(writer);
  visibility_.save(writer);
  messages_.save(writer);
}

void Perception::save_awareness(Writer& writer) const {
  if (std::ranges::none_of(profiles_.first(profile_count_), &Profile::is_graded)) return;
  writer.section("AWAR");
  for (Slot slot = 0; slot < core_.agents.slot_count(); ++slot) {
    if (columns_.profile[slot] != SenseProfileId::none) known_.save_awareness(slot, writer);
  }
}

Status Perception::load_awareness(const Container& file) {
  if (!file.has("AWAR") || std::ranges::none_of(profiles_.first(profile_count_), &Profile::is_graded))
    return {};
  Reader reader = file.section("AWAR");
  for (Slot slot = 0; slot < core_.agents.slot_count(); ++slot) {
    if (columns_.profile[slot] != SenseProfileId::none) known_.load_awareness(slot, reader);
  }
  return reader.status();
}

Status Perception::load(const Container& file, LoadReport& /*report*/) {
  THRONG_TRY(stimuli_.load(file));
  for (Slot slot = 0; slot < columns_.profile.size(); ++slot) remove(slot);
  Reader reader = file.section("KNOW");
  Slot least = 0;
  for (std::uint32_t left = reader.get_count(19); left > 0; --left) {
    const auto slot = reader.get<Slot>();
    const auto profile = reader.get<SenseProfileId>();
    if (!reader.require(slot >= least && slot < core_.agents.slot_count() && core_.agents.alive(slot) &&
                            profile != SenseProfileId::none,
                        "senses belong to no agent")) {
      break;
    }
    if (!check_profile(profile)) {
      return Status::error(StatusCode::mismatch, "the file uses sense profile %u, and this world has %u",
                           static_cast<unsigned>(profile), profile_count_);
    }
    least = slot + 1;
    assign(slot, profile);
    schedule(slot, reader.get<Millis>());
    reader.get_each(columns_.last_turn[slot], columns_.look_beyond[slot]);
    reader.require(columns_.look_beyond[slot] >= 0, "a distance is out of range");
    known_.load(slot, reader);
  }
  THRONG_TRY(reader.status());
  THRONG_TRY(load_awareness(file));
  THRONG_TRY(visibility_.load(file, core_.agents));
  return messages_.load(file);
}

Result<Subsystem*> make_perception(Core& core, const SensesDef& def) {
  THRONG_TRY(validate(def));
  return core.arena.make<Perception>(core, def);
}

Senses& World::senses() { return Perception::of(WorldAccess::core(*this)); }
const Senses& World::senses() const { return Perception::of(WorldAccess::core(*this)); }

}  // namespace throng
