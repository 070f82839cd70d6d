#pragma once

#include "core/core.hpp"

namespace throng {

/// Adds each of these agents to the layers of the congestion map that it belongs in.
void add_to_map(Isa isa, const AgentTable& agents, CongestionMap& map, std::span<const Slot> slots);
/// The columns that add_to_map reads. Any slot will do.
void prefetch_for_map(const AgentTable& agents, Slot slot);

}  // namespace throng
