#pragma once

#include <cstdint>
#include <span>

#include "base/prefetch.hpp"
#include "core/core.hpp"
#include "perception/detection.hpp"

namespace throng {

/// One thing in an agent's knowledge: the stored form of KnownThing.
struct Record {
  enum class Stage : std::uint8_t {
    sensed,
    glimpsed,  ///< Not noticed yet. With some awareness it is suspected; else only perception knows of it.
    lost,
  };

  static constexpr std::uint16_t kAware = 4095;

  /// Whether the game and leaves are shown it.
  bool is_reported() const { return stage != Stage::glimpsed || awareness > 0; }
  /// An agent is known by its handle, and a stimulus by its kind and faction.
  template <typename Thing>
  bool is_of(const Thing& thing) const {
    return kind == thing.kind && (kind ? faction == thing.faction : source == thing.source);
  }

  Vec3 position;
  Name kind;
  AgentId source;
  Millis time;            ///< When it was last sensed; while time_to_notice runs, when that began.
  std::uint8_t strength;  ///< The confidence then, in 255ths.
  std::uint8_t faction : 5;
  Stage stage : 3;
  std::uint16_t senses : 4;      ///< How it was last sensed; 0 for what is suspected but out of view.
  std::uint16_t awareness : 12;  ///< Up to kAware.
};
static_assert(sizeof(Record) == 32);

/// One agent's records. Leaves mostly read just the first, on every tick, so the table keeps all agents'
/// first records side by side, then all the second ones.
struct Records {
  const Record* first;
  std::size_t stride;
  std::uint32_t count;

  struct Iterator {
    const Record* first;
    std::size_t stride, offset;

    const Record& operator*() const { return first[offset]; }
    void operator++() { offset += stride; }
    bool operator==(const Iterator& other) const { return offset == other.offset; }
  };
  Iterator begin() const { return {first, stride, 0}; }
  Iterator end() const { return {first, stride, stride * count}; }
};

/// Something within reach of an agent's senses on its turn.
struct Observation {
  Vec3 position;
  Name kind;
  AgentId source;
  float distance_squared;
  std::uint32_t target;  ///< The agent's slot or the stimulus's index.
  std::uint8_t faction;
  std::uint8_t senses;           ///< Those that reach it, whatever lies between.
  std::uint8_t senses_if_clear;  ///< Those that wait for a ray.
  std::uint8_t loudness;         ///< In 255ths.
  std::uint8_t rank;             ///< 0 if it is in sight already, else its place among the nearest like it.
  bool is_news;                  ///< A stimulus that began since the agent's last turn.
  std::uint8_t rays;             ///< How many senses_if_clear waits for.
  std::uint8_t clear_rays;
};
inline constexpr std::uint32_t kMaxObservations = 24;
inline constexpr std::uint32_t kMaxTurnRays = kMaxObservations * kMaxTargetPoints;

/// A newcomer takes the place of something sensed only if it is within 70% of its distance, so that
/// knowledge does not churn in a crowd. The nearest of a sort always gets in, if there is room for two.
inline constexpr float kIncumbentShare = 0.5F;

/// What a turn needs to know besides its observations.
struct Turn {
  Slot slot;
  const Profile& profile;
  const VisibilityTable& visibility;
  Millis now;
  float seconds;  ///< Since the agent's last turn.
};

/// What every agent knows. Tasks may use it for the agents of their own block.
class KnowledgeTable {
 public:
  KnowledgeTable() = default;
  KnowledgeTable(Arena& arena, std::uint32_t capacity, std::uint32_t records_each);

  bool allocated() const { return !summary_.empty(); }

  /// By stage; the sensed nearest first, and the lost latest first.
  Records records(Slot slot) const { return {&records_[slot], summary_.size(), count(slot)}; }
  std::uint32_t count(Slot slot) const { return summary_[slot] >> kCountShift; }
  /// The senses of all its sensed records, to refuse a question without reading them.
  std::uint8_t senses_now(Slot slot) const { return summary_[slot] & kAnySense; }

  /// Records are read seldom enough to have left the cache.
  void prefetch(Slot slot) const {
    // Up to its last, with no branch.
    const std::uint32_t last = std::max(count(slot), 1U) - 1;
    for (std::uint32_t place = 0; place < kPrefetchedRecords; ++place)
      prefetch_line(&records_[slot + std::min(place, last) * summary_.size()]);
    prefetch_each(slot + kBlockSize, summary_);
  }

  /// The summaries and first records of `count` slots in a row, which are all that leaves mostly read. The
  /// slots may be past the last.
  void prefetch_first(Slot first, std::uint32_t count, PrefetchQueue& queue) const {
    queue.add_each(first, count, summary_, records_);
  }

  void clear(Slot slot) { summary_[slot] = 0; }
  /// Takes in what the agent sensed on its turn, and pushes the events that follow from it.
  void update(Core& core, const Turn& turn, std::span<const Observation> observations);
  /// Takes in a record from to_hearsay(), unless it knows better. It pushes events too, as forget() does.
  void tell(Core& core, const Turn& turn, const Record& hearsay);
  /// With null, everything.
  void forget(Core& core, Slot slot, const Record* thing);

  void save(Slot slot, Writer& writer) const;
  /// Keeps the most relevant records if there are too many.
  void load(Slot slot, Reader& reader);
  /// Apart from the rest, which older files have without it.
  void save_awareness(Slot slot, Writer& writer) const;
  void load_awareness(Slot slot, Reader& reader);

 private:
  static constexpr int kCountShift = 4;
  static constexpr std::uint32_t kPrefetchedRecords = 4;
  void append(Slot slot, const Record& record);

  std::span<Record> records_;
  std::span<std::uint8_t> summary_;  ///< The count of records, above senses_now.
  std::uint32_t records_each_ = 0;
};

/// For a record that is_reported().
KnownThing to_known_thing(const Record& record, const Profile& profile, Millis now);
/// What the listener is to know of a valid thing.
Record to_hearsay(const KnownThing& thing, const AgentTable& agents, Millis now);

void write_record(const Record& record, Writer& writer);
Record read_record(Reader& reader);

}  // namespace throng
