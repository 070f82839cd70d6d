#include "perception/stimuli.hpp"

#include <algorithm>

#include "perception/profile.hpp"

namespace throng {
namespace {

constexpr std::uint32_t kLeastQueue = 32;
// Steps that add up to a lifetime end it, whichever way their sum was rounded.
constexpr float kLifetimeSlack = 1e-4F;

void put(Writer& writer, const Stimulus& stimulus) {
  writer.put(stimulus.generation, stimulus.stage);
  if (stimulus.stage == Stimulus::Stage::free) return;
  writer.put(stimulus.position, stimulus.range, stimulus.time_left, stimulus.kind, stimulus.source,
             stimulus.first_tick, stimulus.last_tick, stimulus.faction, stimulus.senses,
             stimulus.follows_source);
}

Stimulus get(Reader& reader) {
  Stimulus stimulus{};
  reader.get_each(stimulus.generation, stimulus.stage);
  if (stimulus.stage == Stimulus::Stage::free) return stimulus;
  reader.get_each(stimulus.position, stimulus.range, stimulus.time_left, stimulus.kind, stimulus.source,
                  stimulus.first_tick, stimulus.last_tick, stimulus.faction, stimulus.senses);
  stimulus.follows_source = reader.get_flag() ? 1 : 0;
  reader.require(stimulus.stage <= Stimulus::Stage::ended && stimulus.senses <= (kSeen | kHeard) &&
                     validate(StimulusTable::to_def(stimulus)).ok(),
                 "a stimulus is out of range");
  return stimulus;
}

Status too_many() {
  return Status::error(StatusCode::capacity, "the file has more stimuli than SensesDef::max_stimuli allows");
}

}  // namespace

StimulusTable::StimulusTable(Core& core, std::uint32_t capacity)
    : core_(core), table_(core.arena.state<Stimulus>(capacity)), tally_(core.arena.state<Tally>(1)) {}

Stimulus StimulusTable::from_def(const StimulusDef& def) {
  return {.position = def.position,
          .range = def.range,
          .time_left = def.lifetime,
          .kind = def.kind,
          .source = def.source,
          .faction = def.faction,
          .senses = static_cast<std::uint8_t>((def.visible ? kSeen : 0) | (def.audible ? kHeard : 0)),
          .follows_source = static_cast<std::uint8_t>(def.follows_source ? 1 : 0),
          .stage = Stimulus::Stage::fresh};
}

StimulusDef StimulusTable::to_def(const Stimulus& stimulus) {
  return {.kind = stimulus.kind,
          .source = stimulus.source,
          .faction = stimulus.faction,
          .position = stimulus.position,
          .visible = (stimulus.senses & kSeen) != 0,
          .audible = (stimulus.senses & kHeard) != 0,
          .range = stimulus.range,
          .lifetime = stimulus.time_left,
          .follows_source = stimulus.follows_source != 0};
}

StimulusId StimulusTable::add(const Stimulus& stimulus) {
  Tally& tally = tally_[0];
  if (tally.count == capacity()) return {};
  while (table_[tally.first_free].stage != Stimulus::Stage::free) ++tally.first_free;
  const std::uint32_t index = tally.first_free++;
  const std::uint32_t generation = std::max(table_[index].generation + 1, 1U);
  table_[index] = stimulus;
  table_[index].generation = generation;
  ++tally.count;
  tally.used = std::max(tally.used, index + 1);
  return {index, generation};
}

Stimulus* StimulusTable::find(StimulusId id) {
  if (id.index >= capacity()) return nullptr;
  Stimulus& stimulus = table_[id.index];
  return stimulus.active() && stimulus.generation == id.generation ? &stimulus : nullptr;
}

void StimulusTable::end(Stimulus& stimulus) {
  if (stimulus.stage == Stimulus::Stage::fresh) {
    release(stimulus);
  } else {
    stimulus.stage = Stimulus::Stage::ended;
  }
}

void StimulusTable::release(Stimulus& stimulus) {
  stimulus = {.generation = stimulus.generation};
  Tally& tally = tally_[0];
  --tally.count;
  tally.first_free = std::min(tally.first_free, static_cast<std::uint32_t>(&stimulus - table_.data()));
}

StimulusTable::Queues StimulusTable::allocate_queues() const {
  const std::uint32_t blocks = (core_.agents.max_agents + kBlockSize - 1) / kBlockSize;
  const std::uint32_t each = std::max((capacity() + blocks - 1) / blocks, kLeastQueue);
  return {core_.arena.state<Stimulus>(std::size_t{each} * blocks), core_.arena.state<std::uint32_t>(blocks)};
}

std::span<Stimulus> StimulusTable::queue(std::size_t block) const {
  const std::size_t each = queues_.waiting.size() / queues_.counts.size();
  return queues_.waiting.subspan(block * each, each);
}

bool StimulusTable::enqueue(const StimulusDef& def) {
  if (queues_.counts.empty()) return true;  // The world has no senses.
  const std::uint32_t block = def.source.index / kBlockSize;
  if (queues_.counts[block] == queue(block).size()) return false;
  queue(block)[queues_.counts[block]++] = from_def(def);
  return true;
}

bool StimulusTable::advance() {
  for (std::size_t block = 0; block < queues_.counts.size(); ++block) {
    if (queues_.counts[block] == 0) continue;
    for (const Stimulus& stimulus : queue(block).first(queues_.counts[block])) {
      if (!add(stimulus)) core_.count(Counter::stimuli_dropped, 1, 0);
    }
    queues_.counts[block] = 0;
  }
  if (empty()) return false;
  const auto tick = static_cast<std::uint32_t>(core_.clock().tick);
  bool any_ended = false;
  for (Stimulus& stimulus : table_.first(tally_[0].used)) {
    const bool orphaned = stimulus.follows_source != 0 && !core_.agents.contains(stimulus.source);
    if (stimulus.stage == Stimulus::Stage::fresh) {
      stimulus.stage = Stimulus::Stage::live;
      stimulus.first_tick = tick;
    } else if (stimulus.stage == Stimulus::Stage::live && (orphaned || stimulus.time_left < kLifetimeSlack)) {
      stimulus.stage = Stimulus::Stage::ended;
    }
    any_ended |= stimulus.stage == Stimulus::Stage::ended;
    if (stimulus.stage != Stimulus::Stage::live) continue;
    stimulus.last_tick = tick;
    stimulus.time_left = std::max(stimulus.time_left - core_.clock().dt, 0.0F);
    if (stimulus.follows_source != 0 && !orphaned) {
      stimulus.position = core_.agents.position(stimulus.source.index);
    }
  }
  return any_ended;
}

void StimulusTable::free_ended(std::int32_t ticks) {
  const auto tick = static_cast<std::uint32_t>(core_.clock().tick);
  for (Stimulus& stimulus : table_.first(tally_[0].used)) {
    if (stimulus.stage == Stimulus::Stage::ended && since(stimulus.last_tick, tick) >= ticks)
      release(stimulus);
  }
}

void StimulusTable::save(Writer& writer) const {
  writer.section("STIM");
  writer.put(tally_[0].used);
  for (const Stimulus& stimulus : all()) put(writer, stimulus);
  std::uint32_t queued = 0;
  for (const std::uint32_t count : queues_.counts) queued += count;
  writer.put(queued);
  for (std::size_t block = 0; block < queues_.counts.size(); ++block) {
    for (const Stimulus& stimulus : queue(block).first(queues_.counts[block])) put(writer, stimulus);
  }
}

Status StimulusTable::load(const Container& file) {
  Reader reader = file.section("STIM");
  const std::uint32_t used = reader.get_count(5);
  if (used > capacity()) return too_many();
  std::fill(table_.begin(), table_.end(), Stimulus{});
  tally_[0] = {0, used, 0};
  for (Stimulus& stimulus : table_.first(used)) {
    stimulus = get(reader);
    if (stimulus.stage != Stimulus::Stage::free) ++tally_[0].count;
  }
  THRONG_TRY(load_queued(reader));
  return reader.status();
}

Status StimulusTable::load_queued(Reader& reader) {
  std::fill(queues_.counts.begin(), queues_.counts.end(), 0);
  for (std::uint32_t left = reader.get_count(5); left > 0; --left) {
    const Stimulus stimulus = get(reader);
    if (!reader.require(
            stimulus.stage == Stimulus::Stage::fresh && stimulus.source.index < core_.agents.max_agents,
            "a stimulus from a tree has no source")) {
      break;
    }
    if (!enqueue(to_def(stimulus))) return too_many();
  }
  return {};
}

}  // namespace throng
