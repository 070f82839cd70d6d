#pragma once

#include "core/core.hpp"

namespace throng {

/// Adds an agent to each layer of the congestion map that it belongs in.
void add_to_map(const AgentTable& agents, CongestionMap& map, Slot slot);

}  // namespace throng
