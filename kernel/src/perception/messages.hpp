// What trees have told others, or made them forget, until the next step delivers it.
#pragma once

#include <cstdint>
#include <span>

#include "perception/knowledge.hpp"

namespace throng {

struct Message {
  enum class Kind : std::uint32_t { tell, tell_nearby, forget, forget_all };

  Kind kind;
  AgentId agent;  ///< The listener; for tell_nearby, the speaker.
  float range;    ///< This and `factions` are for tell_nearby.
  std::uint32_t factions;
  Record thing;
};

/// A queue for each block of senders, which keeps the order free of threads.
class MessageQueue {
 public:
  MessageQueue() = default;
  MessageQueue(Arena& arena, std::uint32_t max_agents, std::uint32_t capacity);

  /// For the task that has the sender's block. Returns false if there is no room.
  bool push(Slot sender, const Message& message);

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t block = 0; block < counts_.size(); ++block) {
      for (const Message& message : waiting_.subspan(block * each_, counts_[block])) visit(message);
    }
  }
  std::uint32_t count() const;
  void clear();

  void save(Writer& writer) const;
  Status load(const Container& file);

 private:
  std::uint32_t each_ = 0;
  std::span<Message> waiting_;
  std::span<std::uint32_t> counts_;
};

}  // namespace throng
