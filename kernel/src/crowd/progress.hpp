// The rare, branchy part of the move phase: arriving, queueing, being blocked and leaving a pile.
#pragma once

#include "core/core.hpp"
#include "crowd/kernels.hpp"

namespace throng {

enum class Review : std::uint8_t { done, may_be_crowded_out };

/// Updates the status of an agent that a move has listed. Touches no other agent.
Review review(Core& core, MoveView& writes, const CrowdFrame& frame, Slot slot, std::int32_t contacts,
              Vec2 host_move);

/// Ends a move order with its event.
void end_move(Core& core, Orders orders, Slot slot, AgentStatus how);
/// Gives the event for the status with which an order ended.
void report_end(Core& core, Slot slot);

/// Counts a move that the host made towards, or against, the agent's headway.
void credit_headway(const CrowdFrame& frame, Slot slot, Vec2 offset);

}  // namespace throng
