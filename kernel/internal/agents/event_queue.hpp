#pragma once

#include <cassert>
#include <cstdint>
#include <span>
#include <utility>

#include "agents/agent_table.hpp"
#include "throng/event.hpp"

namespace throng {

/// Gathers events per block of slots, so that their order never depends on threads.
class EventQueue {
 public:
  EventQueue(Arena& arena, std::uint32_t capacity, std::uint32_t events_per_agent);

  /// Call it from the task that has the agent's block, or from serial code, between steps too.
  void push(const Event& event) {
    const std::uint32_t block = event.agent.index / kBlockSize;
    assert(block < pushed_.size());
    const std::uint32_t place = pushed_[block].count++;
    if (place < block_capacity_) {
      waiting_[block * std::size_t{block_capacity_} + place] = event;
    } else {
      squeeze_in(event, block);
    }
  }

  /// For a task that is likely to push some events for this agent's block.
  void prefetch(Slot slot) const {
    prefetch_each(slot / kBlockSize, pushed_);
    prefetch_each(slot / kBlockSize * std::size_t{block_capacity_}, waiting_);
  }

  /// Replaces the published events with those pushed since; returns how many found no room.
  std::uint32_t publish();
  void clear_published() { published_count_ = 0; }
  /// Work space for a step, which must call clear_published() before it writes there. It is the memory of the
  /// published events as far as that goes, since those last only until the next step.
  template <typename T>
  std::span<T> lend(Arena& arena, std::size_t count) {
    const std::size_t size = (count * sizeof(T) + 63) / 64 * (64 / sizeof(Event));
    if (size > published_.size() - lent_) return arena.scratch<T>(count);
    return {reinterpret_cast<T*>(published_.data() + std::exchange(lent_, lent_ + size)), count};
  }
  std::uint32_t block_capacity() const { return block_capacity_; }
  std::span<const Event> published() const { return published_.first(published_count_); }

  /// The events that wait between steps. Their buffer is large and nearly always empty, so it is
  /// kept out of the arena's state and copied by use.
  std::size_t rollback_size() const;
  void take_rollback(std::byte* image) const;
  void restore_rollback(const std::byte* image);
  void save(Writer& writer) const;
  Status load(const Container& file, std::uint32_t max_agents);

 private:
  struct alignas(64) Pushed {
    std::uint32_t count;
  };
  std::span<Event> waiting(std::size_t block) const;
  /// Into a full block, if the game must answer the event and need not answer one that is there.
  void squeeze_in(const Event& event, std::size_t block);

  std::uint32_t block_capacity_;
  std::span<Pushed> pushed_;
  std::span<Event> waiting_;
  std::span<Event> published_;
  std::size_t published_count_ = 0, lent_ = 0;
};

}  // namespace throng
