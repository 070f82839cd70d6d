#pragma once

#include "core/core.hpp"
#include "throng/minds.hpp"

namespace throng {

/// Each agent's last state changes. Like a trace, they are no part of the world's state.
class StateHistory {
 public:
  bool is_kept() const { return length_ != 0; }
  Status resize(Core& core, std::uint32_t length);

  /// For the task that has the agent's block.
  void add(AgentId agent, const StateChange& change);
  std::span<const StateChange> of(AgentId agent) const;
  void forget(Slot slot) {
    if (is_kept()) heads_[slot] = {};
  }
  void forget_after(double time);

 private:
  struct Head {
    AgentId agent;  ///< A rollback may bring back an earlier agent of the slot.
    std::uint32_t count;
  };
  std::span<StateChange> row(Slot slot) const {
    return changes_.subspan(std::size_t{slot} * length_, length_);
  }

  std::span<Head> heads_;
  std::span<StateChange> changes_;
  std::uint32_t length_ = 0;
};

}  // namespace throng
