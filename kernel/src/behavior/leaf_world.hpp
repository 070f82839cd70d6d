#pragma once

#include "behavior/agent_index.hpp"
#include "behavior/leaf_access.hpp"
#include "behavior/position_queries.hpp"

namespace throng {

/// What a world keeps to answer its leaves. The index and the queries are allocated once a leaf needs them.
struct LeafWorld {
  explicit LeafWorld(const AgentTable& table);

  LeafAccess::Columns columns;
  AgentIndex agents;
  PositionQueries positions;
};

}  // namespace throng
