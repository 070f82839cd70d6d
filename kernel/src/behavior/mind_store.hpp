#pragma once

#include <cstring>

#include "base/prefetch.hpp"
#include "behavior/linked.hpp"
#include "behavior/state_history.hpp"

namespace throng {

/// One agent's outcomes in the last tick.
struct Trace {
  AgentId agent;
  std::span<TraceRow> rows;
  std::span<std::uint8_t> started;  ///< For each node, whether it started in this tick.
  std::size_t count = 0;
  std::size_t early_halts = 0;
};

/// Where each agent is in its behavior, and the machine's work space. An agent has one behavior at a
/// time, so all small behaviors share this memory, and it is as large as the largest of them needs.
class MindStore {
 public:
  MindStore(Core& core, const MindsDef& def) : pages(core), core_(core), inbox_size_(def.posted_events) {}

  /// Grows to fit `linked`. On failure it frees all that was allocated since `mark`.
  Status fit(const LinkedProgram& linked, std::uint64_t mark);
  /// Makes the agent idle in every node, with nothing remembered or posted.
  void clear(Footprint used, Slot slot);

  /// Of the slot's group. A large behavior needs TreePages::make_room first.
  GroupMemory memory(Footprint used, Slot slot) const {
    if (used.is_large()) return pages[slot];
    const std::size_t group = slot / kGroupSize;
    return {marks_.data() + group * small_.node_count, rows_.data() + group * kGroupSize * small_.row_size,
            small_};
  }

  /// Of small behaviors, and only the first few lines: in a larger one, most nodes are idle.
  void prefetch_marks(Slot base, PrefetchQueue& queue) const {
    queue.add(marks_.data() + base / kGroupSize * small_.node_count,
              std::min<std::size_t>(small_.node_count, 8));
  }
  void prefetch_rows(Slot first, std::uint32_t count, PrefetchQueue& queue) const {
    if (small_.row_size <= 32)
      queue.add(rows_.data() + std::size_t{first} * small_.row_size, std::size_t{count} * small_.row_size);
  }

  /// Posted events, oldest first, and then null names. Empty if no behavior listens.
  std::span<Name> inbox(Slot slot) const {
    return inbox_.empty() ? inbox_ : inbox_.subspan(std::size_t{slot} * inbox_size_, inbox_size_);
  }
  /// False if the inbox is full.
  bool post(Slot slot, Name event);
  /// Those of the slot's group whose inbox may hold something.
  Bits& posted(Slot slot) const { return posted_[slot / kGroupSize]; }
  bool has_inboxes() const { return !posted_.empty(); }
  void clear_inbox(Slot slot);

  double* numbers(std::uint32_t worker) const { return numbers_.data() + worker * per_worker(numbers_); }
  std::span<Event> held_events(std::uint32_t worker) const {
    return held_.subspan(worker * per_worker(held_), per_worker(held_));
  }

  std::span<std::int32_t> behavior;  ///< A BehaviorId, as wide as a lane. Empty until there is a behavior.
  std::span<std::uint32_t> tickets;  ///< Of each agent's last host action. Empty until there is one.
  TreePages pages;
  StateHistory history;
  Trace trace;
  bool traces = false;

 private:
  template <typename T>
  std::size_t per_worker(std::span<T> shared) const {
    return shared.size() / core_.jobs.max_workers();
  }

  Core& core_;
  std::uint32_t inbox_size_;
  Footprint small_;
  std::span<NodeMarks> marks_;
  std::span<std::byte> rows_;
  std::span<Name> inbox_;
  std::span<Bits> posted_;
  std::span<double> numbers_;
  std::span<Event> held_;
};

/// Rows are packed, so their values are copied in and out.
template <typename T>
T peek(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}
template <typename T>
void poke(std::byte* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

}  // namespace throng
