#pragma once

#include <cstdint>
#include <span>

#include "base/prefetch.hpp"
#include "core/core.hpp"
#include "perception/profile.hpp"

namespace throng {

/// One thing in an agent's knowledge: the stored form of KnownThing.
struct Record {
  enum class Stage : std::uint8_t {
    sensed,
    glimpsed,  ///< In sight, but not yet for time_to_notice. Only perception knows of it.
    lost,
  };

  Vec3 position;
  Name kind;
  AgentId source;
  Millis time;            ///< When it was last sensed, or first glimpsed.
  std::uint8_t strength;  ///< The confidence then, in 255ths.
  std::uint8_t faction;
  std::uint8_t senses;  ///< How it was last sensed.
  Stage stage;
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
};
inline constexpr std::uint32_t kMaxObservations = 24;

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

  void clear(Slot slot) { summary_[slot] = 0; }
  /// Takes in what the agent sensed on its turn, and pushes the events that follow from it.
  void update(Core& core, Slot slot, const Profile& profile, std::span<const Observation> observations,
              Millis now);

  void save(Slot slot, Writer& writer) const;
  /// Keeps the most relevant records if there are too many.
  void load(Slot slot, Reader& reader);

 private:
  static constexpr int kCountShift = 4;
  static constexpr std::uint32_t kPrefetchedRecords = 4;
  void append(Slot slot, const Record& record);

  std::span<Record> records_;
  std::span<std::uint8_t> summary_;  ///< The count of records, above senses_now.
  std::uint32_t records_each_ = 0;
};

/// For a record that is not merely glimpsed.
KnownThing to_known_thing(const Record& record, const Profile& profile, Millis now);

}  // namespace throng
