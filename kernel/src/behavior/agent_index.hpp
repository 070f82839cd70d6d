#pragma once

#include "core/core.hpp"
#include "perception/target_index.hpp"

namespace throng {

/// All agents by place, for LeafCall::find_agents. It is built for each decide phase.
class AgentIndex {
 public:
  AgentIndex() = default;
  AgentIndex(Arena& arena, std::uint32_t capacity) : index_(arena, capacity) {}

  bool allocated() const { return index_.allocated(); }
  void build(const Core& core);
  /// After the phase agents come, go and move.
  void expire() { layer_.count = 0; }
  /// The query is valid.
  std::size_t find(const Core& core, const AgentQuery& query, std::span<AgentId> out) const;

 private:
  TargetIndex index_;
  Layer layer_{};
};

}  // namespace throng
