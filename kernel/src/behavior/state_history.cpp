#include "behavior/state_history.hpp"

#include "base/range.hpp"

namespace throng {

Status StateHistory::resize(Core& core, std::uint32_t length) {
  THRONG_TRY(check_range(length, 0, 64, "the count of state changes"));
  if (length == length_) return {};
  const std::size_t slots = length != 0 ? core.agents.capacity : 0;
  const std::uint64_t mark = core.arena.mark();
  const auto heads = core.arena.scratch<Head>(slots);
  const auto changes = core.arena.scratch<StateChange>(slots * length);
  THRONG_TRY(core.arena.settle(mark));
  core.arena.release(std::exchange(heads_, heads).data());
  core.arena.release(std::exchange(changes_, changes).data());
  length_ = length;
  return {};
}

void StateHistory::add(AgentId agent, const StateChange& change) {
  Head& head = heads_[agent.index];
  head = {agent, head.agent == agent ? std::min(head.count + 1, length_) : 1};
  const std::span<StateChange> kept = row(agent.index).first(head.count);
  std::shift_right(kept.begin(), kept.end(), 1);
  kept[0] = change;
}

std::span<const StateChange> StateHistory::of(AgentId agent) const {
  if (!is_kept() || heads_[agent.index].agent != agent) return {};
  return row(agent.index).first(heads_[agent.index].count);
}

void StateHistory::forget_after(double time) {
  for (Slot slot = 0; slot < heads_.size(); ++slot) {
    const std::span<StateChange> kept = row(slot).first(heads_[slot].count);
    const auto is_undone = [&](const StateChange& change) { return change.time > time; };
    heads_[slot].count = std::remove_if(kept.begin(), kept.end(), is_undone) - kept.begin();
  }
}

}  // namespace throng
