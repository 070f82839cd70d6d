#include "perception/knowledge.hpp"

#include <algorithm>
#include <bit>

namespace throng {
namespace {

using Stage = Record::Stage;

void push_event(Core& core, Slot slot, EventKind kind, const Record& record) {
  core.events.push({kind, core.agents.id[slot], record.source, record.kind, record.faction});
}

/// One turn's changes to one agent's records.
class Revision {
 public:
  Revision(Core& core, const Turn& turn, Records records)
      : core_(core), turn_(turn), slot_(turn.slot), profile_(turn.profile), now_(turn.now) {
    for (const Record& record : records) entries_[count_++] = {record, record.stage};
  }

  void take_in(const Observation& observation);
  /// In place of a turn. Returns whether it was news.
  bool take_in(const Record& hearsay);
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
      } else if (entry.record.stage == Stage::lost && entry.stage_before == Stage::glimpsed) {
        announce(EventKind::told, entry.record);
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
    bool is_unknown;  ///< It had no record.
  };

  template <typename Thing>
  Entry* find(const Thing& thing) {
    for (Entry& entry : std::span(entries_, count_)) {
      if (entry.record.is_of(thing)) return &entry;
    }
    return nullptr;
  }
  /// The record's awareness, after that much more or less.
  std::uint16_t awareness_after(const Record& record, float change) const;
  /// For an agent that is in view, and not noticed.
  void grow_aware(Entry& entry, const Observation& observation) const;
  Random random(const Observation& observation, std::uint32_t use) const {
    return core_.random(slot_, Stream::senses)
        .fork((std::uint64_t{observation.kind.hash} << 32) + observation.target * 2 + use);
  }
  Vec3 misplace(const Observation& observation) const;
  void announce(EventKind kind, const Record& record) const { push_event(core_, slot_, kind, record); }
  /// By stage; then the lost by age, and the others by weigh(entry).
  template <typename Weigh>
  void sort(const Weigh& weigh);
  std::uint32_t least_relevant() const;
  void erase(std::uint32_t place) {
    std::copy(entries_ + place + 1, entries_ + count_, entries_ + place);
    --count_;
  }

  Core& core_;
  const Turn& turn_;
  Slot slot_;
  const Profile& profile_;
  Millis now_;
  std::uint32_t count_ = 0;
  union {  // Left uninitialised: most turns use one entry or two.
    Entry entries_[kMaxKnownThings + kMaxObservations];
  };
};

std::uint16_t Revision::awareness_after(const Record& record, float change) const {
  // Rounding at random keeps the rate true, however short the turns.
  const float rounding = core_.random(slot_, Stream::senses).fork(~1ULL).uniform();
  return static_cast<std::uint16_t>(
      std::clamp<float>(static_cast<float>(record.awareness) + std::floor(change * Record::kAware + rounding),
                        0, Record::kAware));
}

void Revision::grow_aware(Entry& entry, const Observation& observation) const {
  const AgentTable& agents = core_.agents;
  const float exposure =
      observation.rays > 0 ? static_cast<float>(observation.clear_rays) / static_cast<float>(observation.rays)
                           : 1;
  const float rate =
      awareness_rate(profile_, agents.facing(slot_), observation.position - agents.position(slot_),
                     turn_.visibility.of(observation.target));
  // On average, a thing comes into view half way between two turns.
  const float seconds = entry.is_unknown ? turn_.seconds / 2 : turn_.seconds;
  entry.record.awareness =
      std::max<std::uint16_t>(awareness_after(entry.record, rate * exposure * seconds), 1);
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
    // Field by field: copying a whole that was just put together would stall.
    *entry = {};
    entry->record.time = now_;
    entry->record.stage = entry->stage_before = Stage::glimpsed;
    entry->is_unknown = true;
  }
  entry->is_news |= observation.is_news;
  if (entry->refreshed && entry->distance_squared <= observation.distance_squared) return;
  bool too_soon = only_seen && entry->record.stage != Stage::sensed;
  const bool by_awareness = profile_.is_graded() && !observation.kind;
  if (too_soon && by_awareness) {
    grow_aware(*entry, observation);
    too_soon = entry->record.awareness < Record::kAware;
  } else if (too_soon) {
    too_soon = entry->record.stage == Stage::glimpsed && since(entry->record.time, now_) < profile_.notice_ms;
    entry->record.awareness = 0;
  }
  entry->record = Record{.position = misplace(observation),
                         .kind = observation.kind,
                         .source = observation.source,
                         .time = too_soon && !by_awareness ? entry->record.time : now_,
                         .strength = observation.senses == kHeard ? observation.loudness : std::uint8_t{255},
                         .faction = observation.faction,
                         .stage = too_soon ? entry->record.stage : Stage::sensed,
                         .senses = observation.senses,
                         .awareness = too_soon ? entry->record.awareness : Record::kAware};
  entry->distance_squared = observation.distance_squared;
  entry->refreshed = true;
  entry->is_nearest = observation.rank == 1;
}

bool Revision::take_in(const Record& hearsay) {
  for (Entry& entry : std::span(entries_, count_)) entry.refreshed = true;
  Entry* entry = find(hearsay);
  if (entry == nullptr) {
    entry = &entries_[count_++];
    *entry = {hearsay, Stage::glimpsed};
  } else if (entry->record.stage != Stage::sensed && since(entry->record.time, hearsay.time) > 0) {
    entry->record = hearsay;
  } else if (entry->record.stage == Stage::glimpsed) {
    // Its own glimpse is the later, and now it knows what that was.
    entry->record.stage = Stage::lost;
    entry->record.senses = kTold;
    entry->record.awareness = Record::kAware;
  } else {
    return false;
  }
  return true;
}

void Revision::age() {
  for (std::uint32_t place = 0; place < count_;) {
    Record& record = entries_[place].record;
    bool stays = entries_[place].refreshed;
    if (!stays && profile_.is_graded()) {
      record.awareness = awareness_after(record, -profile_.awareness_drain * turn_.seconds);
    }
    if (!stays && record.stage == Stage::glimpsed) {
      record.senses = 0;
      entries_[place].distance_squared = kUnlimited;
      stays = profile_.is_graded() && record.awareness > 0 && since(record.time, now_) < profile_.memory_ms;
    } else if (!stays) {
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
    : records_(arena.slot_rows<Record>(capacity, records_each)),
      summary_(arena.slot_state<std::uint8_t>(capacity)),
      records_each_(records_each) {}

void KnowledgeTable::append(Slot slot, const Record& record) {
  records_[slot + count(slot) * summary_.size()] = record;
  summary_[slot] =
      (summary_[slot] + (1 << kCountShift)) | (record.stage == Stage::sensed ? record.senses : 0);
}

void KnowledgeTable::update(Core& core, const Turn& turn, std::span<const Observation> observations) {
  Revision revision(core, turn, records(turn.slot));
  for (const Observation& observation : observations) revision.take_in(observation);
  revision.age();
  revision.trim_to(records_each_);
  clear(turn.slot);
  revision.finish([&](const Record& record) { append(turn.slot, record); });
}

void KnowledgeTable::tell(Core& core, const Turn& turn, const Record& hearsay) {
  if (hearsay.source == core.agents.id[turn.slot] || since(hearsay.time, turn.now) >= turn.profile.memory_ms)
    return;
  Revision revision(core, turn, records(turn.slot));
  if (!revision.take_in(hearsay)) return;
  revision.trim_to(records_each_);
  clear(turn.slot);
  revision.finish([&](const Record& record) { append(turn.slot, record); });
}

void KnowledgeTable::forget(Core& core, Slot slot, const Record* thing) {
  const Records before = records(slot);
  clear(slot);
  for (const Record& record : before) {
    if (thing != nullptr && !record.is_of(*thing)) {
      append(slot, record);
      continue;
    }
    if (record.stage == Stage::sensed) push_event(core, slot, EventKind::lost, record);
    if (record.stage != Stage::glimpsed) push_event(core, slot, EventKind::forgotten, record);
  }
}

}  // namespace throng
