#include "perception/knowledge.hpp"

#include <algorithm>
#include <bit>

namespace throng {
namespace {

using Stage = Record::Stage;

// A newcomer takes the place of something sensed only if it is within 70% of its distance, so that
// knowledge does not churn in a crowd. The nearest of a sort always gets in, if there is room for two.
constexpr float kIncumbentShare = 0.5F;

/// One turn's changes to one agent's records.
class Revision {
 public:
  Revision(Core& core, Slot slot, const Profile& profile, Millis now, Records records)
      : core_(core), slot_(slot), profile_(profile), now_(now) {
    for (const Record& record : records) entries_[count_++] = {record, record.stage};
  }

  void take_in(const Observation& observation);
  /// Loses what was not sensed, and forgets what has been lost for too long.
  void age();
  void trim_to(std::uint32_t most);

  /// Calls keep(record) in the order of KnowledgeTable::records.
  template <typename Keep>
  void finish(const Keep& keep) {
    sort([](const Entry& entry) { return entry.distance_squared; });
    for (const Entry& entry : std::span(entries_, count_)) {
      const bool is_new = entry.stage_before != Stage::sensed || entry.is_news;
      if (entry.record.stage == Stage::sensed && is_new) {
        announce(EventKind::noticed, entry.record);
        if (core_.tiers.in_use()) core_.tiers.rouse(slot_);
      }
      keep(entry.record);
    }
  }

 private:
  struct Entry {
    Record record;
    Stage stage_before;  ///< Glimpsed, too, for what it did not know at all.
    float distance_squared;
    bool refreshed;
    bool is_news;
    bool is_nearest;
  };

  Entry* find(const Observation& observation);
  Random random(const Observation& observation, std::uint32_t use) const {
    return core_.random(slot_, Stream::senses)
        .fork((std::uint64_t{observation.kind.hash} << 32) + observation.target * 2 + use);
  }
  Vec3 misplace(const Observation& observation) const;
  void announce(EventKind kind, const Record& record) const {
    core_.events.push({kind, core_.agents.id[slot_], record.source, record.kind, record.faction});
  }
  /// By stage; then the lost by age, and the others by weigh(entry).
  template <typename Weigh>
  void sort(const Weigh& weigh);
  std::uint32_t least_relevant() const;
  void erase(std::uint32_t place) {
    std::copy(entries_ + place + 1, entries_ + count_, entries_ + place);
    --count_;
  }

  Core& core_;
  Slot slot_;
  const Profile& profile_;
  Millis now_;
  std::uint32_t count_ = 0;
  union {  // Left uninitialised: most turns use one entry or two.
    Entry entries_[kMaxKnownThings + kMaxObservations];
  };
};

Revision::Entry* Revision::find(const Observation& observation) {
  for (Entry& entry : std::span(entries_, count_)) {
    if (entry.record.kind != observation.kind) continue;
    if (observation.kind ? entry.record.faction == observation.faction
                         : entry.record.source == observation.source) {
      return &entry;
    }
  }
  return nullptr;
}

Vec3 Revision::misplace(const Observation& observation) const {
  if (profile_.position_error == 0) return observation.position;
  Random draw = random(observation, 0);
  const float size = profile_.position_error / 10 * std::sqrt(observation.distance_squared * draw.uniform());
  const Vec2 offset = direction_of(draw.uniform(-kPi, kPi)) * size;
  return {std::clamp(observation.position.x + offset.x, -kMaxCoordinate, kMaxCoordinate),
          observation.position.y,
          std::clamp(observation.position.z + offset.z, -kMaxCoordinate, kMaxCoordinate)};
}

void Revision::take_in(const Observation& observation) {
  if (observation.senses == 0) return;
  const bool only_seen = observation.senses == kSeen;
  Entry* entry = find(observation);
  if (entry == nullptr) {
    if (only_seen && profile_.overlook_chance > 0 &&
        random(observation, 1).uniform() < profile_.overlook_chance) {
      return;
    }
    entry = &entries_[count_++];
    *entry = {{.time = now_, .stage = Stage::glimpsed}, Stage::glimpsed};
  }
  entry->is_news |= observation.is_news;
  if (entry->refreshed && entry->distance_squared <= observation.distance_squared) return;
  const bool too_soon = entry->record.stage == Stage::glimpsed && only_seen &&
                        since(entry->record.time, now_) < profile_.notice_ms;
  entry->record = {.position = misplace(observation),
                   .kind = observation.kind,
                   .source = observation.source,
                   .time = too_soon ? entry->record.time : now_,
                   .strength = observation.senses == kHeard ? observation.loudness : std::uint8_t{255},
                   .faction = observation.faction,
                   .senses = observation.senses,
                   .stage = too_soon ? Stage::glimpsed : Stage::sensed};
  entry->distance_squared = observation.distance_squared;
  entry->refreshed = true;
  entry->is_nearest = observation.rank == 1;
}

void Revision::age() {
  for (std::uint32_t place = 0; place < count_;) {
    Record& record = entries_[place].record;
    bool stays = entries_[place].refreshed;
    if (!stays && record.stage != Stage::glimpsed) {
      if (record.stage == Stage::sensed) announce(EventKind::lost, record);
      record.stage = Stage::lost;
      stays = since(record.time, now_) < profile_.memory_ms;
      if (!stays) announce(EventKind::forgotten, record);
    }
    if (stays) {
      ++place;
    } else {
      erase(place);
    }
  }
}

template <typename Weigh>
void Revision::sort(const Weigh& weigh) {
  const auto key = [&](const Entry& entry) {
    const Record& record = entry.record;
    return std::uint64_t{static_cast<std::uint8_t>(record.stage)} << 32 |
           (record.stage == Stage::lost ? now_ - record.time : std::bit_cast<std::uint32_t>(weigh(entry)));
  };
  for (std::uint32_t next = 1; next < count_; ++next) {
    const std::uint64_t own = key(entries_[next]);
    if (key(entries_[next - 1]) <= own) continue;
    const Entry entry = entries_[next];
    std::uint32_t place = next;
    for (; place > 0 && key(entries_[place - 1]) > own; --place) entries_[place] = entries_[place - 1];
    entries_[place] = entry;
  }
}

// The last that has one like it before it, so that many of one sort never hide the only one of another.
std::uint32_t Revision::least_relevant() const {
  for (std::uint32_t place = count_ - 1; place > 0; --place) {
    const Record& record = entries_[place].record;
    for (const Entry& other : std::span(entries_, place)) {
      if (other.record.kind == record.kind && other.record.faction == record.faction &&
          (other.record.senses & kSeen) >= (record.senses & kSeen)) {
        return place;
      }
    }
  }
  return count_ - 1;
}

void Revision::trim_to(std::uint32_t most) {
  if (count_ <= most) return;
  sort([&](const Entry& entry) {
    const bool favoured = entry.stage_before == Stage::sensed || (entry.is_nearest && most > 1);
    return entry.is_news ? 0 : entry.distance_squared * (favoured ? kIncumbentShare : 1);
  });
  while (count_ > most) {
    const std::uint32_t place = least_relevant();
    const Entry& entry = entries_[place];
    if (entry.stage_before == Stage::sensed && entry.refreshed) announce(EventKind::lost, entry.record);
    if (entry.stage_before != Stage::glimpsed) announce(EventKind::forgotten, entry.record);
    erase(place);
  }
}

}  // namespace

KnowledgeTable::KnowledgeTable(Arena& arena, std::uint32_t capacity, std::uint32_t records_each)
    : records_(arena.state<Record>(std::size_t{capacity} * records_each)),
      summary_(arena.state<std::uint8_t>(capacity)),
      records_each_(records_each) {}

void KnowledgeTable::append(Slot slot, const Record& record) {
  records_[slot + count(slot) * summary_.size()] = record;
  summary_[slot] =
      (summary_[slot] + (1 << kCountShift)) | (record.stage == Stage::sensed ? record.senses : 0);
}

void KnowledgeTable::update(Core& core, Slot slot, const Profile& profile,
                            std::span<const Observation> observations, Millis now) {
  Revision revision(core, slot, profile, now, records(slot));
  for (const Observation& observation : observations) revision.take_in(observation);
  revision.age();
  revision.trim_to(records_each_);
  clear(slot);
  revision.finish([&](const Record& record) { append(slot, record); });
}

void KnowledgeTable::save(Slot slot, Writer& writer) const {
  writer.put(static_cast<std::uint8_t>(count(slot)));
  for (const Record& record : records(slot)) {
    writer.put(record.position, record.kind, record.source, record.time, record.strength, record.faction,
               record.senses, record.stage);
  }
}

void KnowledgeTable::load(Slot slot, Reader& reader) {
  clear(slot);
  for (auto left = reader.get<std::uint8_t>(); left > 0; --left) {
    // The values of a braced list are read in order.
    const Record record = {reader.get<Vec3>(),         reader.get<Name>(),         reader.get<AgentId>(),
                           reader.get<Millis>(),       reader.get<std::uint8_t>(), reader.get<std::uint8_t>(),
                           reader.get<std::uint8_t>(), reader.get<Stage>()};
    const bool sound = in_range(record.position) && record.faction < kFactionCount && record.senses != 0 &&
                       record.senses <= kAnySense && record.stage <= Stage::lost;
    if (!reader.require(sound, "an agent's knowledge is out of range")) return;
    if (count(slot) < records_each_) append(slot, record);
  }
}

KnownThing to_known_thing(const Record& record, const Profile& profile, Millis now) {
  const std::int32_t age = std::max(since(record.time, now), 0);
  const bool lost = record.stage == Stage::lost;
  float confidence = static_cast<float>(record.strength) / 255;
  if (lost) confidence *= age < profile.memory_ms ? 1 - to_seconds(age) / to_seconds(profile.memory_ms) : 0;
  return {.kind = record.kind,
          .source = record.source,
          .faction = record.faction,
          .position = record.position,
          .age = to_seconds(age),
          .confidence = confidence,
          .lost = lost,
          .seen = (record.senses & kSeen) != 0,
          .heard = (record.senses & kHeard) != 0,
          .felt = (record.senses & kFelt) != 0};
}

}  // namespace throng
