#pragma once

#include "core/core.hpp"

namespace throng {

/// Adds an agent to each layer of the congestion map that it belongs in.
void add_to_map(const AgentTable& agents, CongestionMap& map, Slot slot);
/// The columns that add_to_map reads. Any slot will do.
void prefetch_for_map(const AgentTable& agents, Slot slot);

}  // namespace throng
