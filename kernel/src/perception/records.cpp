// Records of knowledge, to and from their public form and save files.

#include <algorithm>

#include "perception/knowledge.hpp"

namespace throng {

KnownThing to_known_thing(const Record& record, const Profile& profile, Millis now) {
  const std::int32_t age = std::max(since(record.time, now), 0);
  const bool lost = record.stage == Record::Stage::lost;
  const bool suspected = record.stage == Record::Stage::glimpsed;
  float confidence = suspected ? 0 : static_cast<float>(record.strength) / 255;
  if (lost) confidence *= age < profile.memory_ms ? 1 - to_seconds(age) / to_seconds(profile.memory_ms) : 0;
  return {.kind = record.kind,
          .source = record.source,
          .faction = record.faction,
          .position = record.position,
          .age = to_seconds(age),
          .confidence = confidence,
          .lost = lost || record.senses == 0,
          .seen = !suspected && (record.senses & kSeen) != 0,
          .heard = (record.senses & kHeard) != 0,
          .felt = (record.senses & kFelt) != 0,
          .told = (record.senses & kTold) != 0,
          .suspected = suspected,
          .awareness = static_cast<float>(record.awareness) / Record::kAware};
}

Record to_hearsay(const KnownThing& thing, const AgentTable& agents, Millis now) {
  const bool is_alive = !thing.kind && agents.contains(thing.source);
  const float confidence = thing.confidence > 0 ? thing.confidence : 1;
  return Record{.position = thing.position,
                .kind = thing.kind,
                .source = thing.source,
                .time = now - to_millis(thing.age),
                .strength = static_cast<std::uint8_t>(std::max(std::lround(confidence * 255), 1L)),
                .faction = is_alive ? agents.faction[thing.source.index] : thing.faction,
                .stage = Record::Stage::lost,
                .senses = kTold,
                .awareness = Record::kAware};
}

void write_record(const Record& record, Writer& writer) {
  writer.put(record.position, record.kind, record.source, record.time, record.strength,
             static_cast<std::uint8_t>(record.faction), static_cast<std::uint8_t>(record.senses),
             static_cast<Record::Stage>(record.stage));
}

Record read_record(Reader& reader) {
  Record record{};
  std::uint8_t faction = 0, senses = 0;
  Record::Stage stage{};
  reader.get_each(record.position, record.kind, record.source, record.time, record.strength, faction, senses,
                  stage);
  const bool has_senses = senses == kTold ? stage == Record::Stage::lost
                          : senses == 0   ? stage == Record::Stage::glimpsed
                                          : senses <= kAnySense;
  if (!reader.require(
          in_range(record.position) && faction < kFactionCount && has_senses && stage <= Record::Stage::lost,
          "an agent's knowledge is out of range")) {
    return {};
  }
  record.faction = faction;
  record.senses = senses;
  record.stage = stage;
  record.awareness = stage == Record::Stage::glimpsed ? 0 : Record::kAware;
  return record;
}

void KnowledgeTable::save(Slot slot, Writer& writer) const {
  writer.put(static_cast<std::uint8_t>(count(slot)));
  for (const Record& record : records(slot)) write_record(record, writer);
}

void KnowledgeTable::load(Slot slot, Reader& reader) {
  clear(slot);
  for (auto left = reader.get<std::uint8_t>(); left > 0; --left) {
    const Record record = read_record(reader);
    if (!reader.ok()) return;
    if (count(slot) < records_each_) append(slot, record);
  }
}

void KnowledgeTable::save_awareness(Slot slot, Writer& writer) const {
  writer.put(static_cast<std::uint8_t>(count(slot)));
  for (const Record& record : records(slot)) writer.put(static_cast<std::uint16_t>(record.awareness));
}

void KnowledgeTable::load_awareness(Slot slot, Reader& reader) {
  const auto stored = reader.get<std::uint8_t>();
  for (std::uint32_t place = 0; place < stored; ++place) {
    const auto awareness = reader.get<std::uint16_t>();
    if (!reader.require(awareness <= Record::kAware, "an awareness is out of range")) return;
    if (place < count(slot)) records_[slot + place * summary_.size()].awareness = awareness;
  }
}

}  // namespace throng
