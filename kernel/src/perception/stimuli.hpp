#pragma once

#include <cstdint>
#include <span>

#include "core/core.hpp"
#include "perception/stimulus.hpp"

namespace throng {

/// The world's stimuli, from when they are emitted until every agent has had a turn to sense them.
class StimulusTable {
 public:
  StimulusTable(Core& core, std::uint32_t capacity);

  std::uint32_t capacity() const { return static_cast<std::uint32_t>(table_.size()); }
  std::uint32_t count() const { return tally_[0].count; }
  bool empty() const { return count() == 0; }
  /// Free places are among them.
  std::span<const Stimulus> all() const { return table_.first(tally_[0].used); }

  /// The definition must be valid. Gives null if there is no room.
  StimulusId add(const StimulusDef& def) { return add(from_def(def)); }
  /// Null unless it is active.
  Stimulus* find(StimulusId id);
  void end(Stimulus& stimulus);
  static StimulusDef to_def(const Stimulus& stimulus);

  /// Tasks emit into a queue for each block of agents, which keeps the order free of threads.
  struct Queues {
    std::span<Stimulus> waiting;
    std::span<std::uint32_t> counts;
  };
  Queues allocate_queues() const;
  void use_queues(const Queues& queues) { queues_ = queues; }
  /// For the task that has the block of def.source. Returns false if there is no room.
  bool enqueue(const StimulusDef& def);

  /// Starts a step: takes in the queues, ends what has run out and moves what follows its source.
  /// Returns whether any stimulus has ended.
  bool advance();
  /// Frees those that ended at least `ticks` ago.
  void free_ended(std::int32_t ticks);

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  struct Tally {
    std::uint32_t count;
    std::uint32_t used;  ///< Places from here on have never held a stimulus.
    std::uint32_t first_free;
  };
  static Stimulus from_def(const StimulusDef& def);
  StimulusId add(const Stimulus& stimulus);
  void release(Stimulus& stimulus);
  std::span<Stimulus> queue(std::size_t block) const;
  Status load_queued(Reader& reader);

  Core& core_;
  std::span<Stimulus> table_;
  std::span<Tally> tally_;
  Queues queues_;
};

}  // namespace throng
