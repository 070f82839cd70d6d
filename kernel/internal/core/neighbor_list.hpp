// Each agent's neighbours in the last step, for a reader that wants it of all agents.
#pragma once

#include <cstdint>

#include "agents/columns.hpp"

namespace throng {

struct alignas(64) NeighborList {
  static constexpr std::uint32_t kMost = 6;
  struct Neighbor {
    std::int32_t label;
    float distance_squared;  ///< At the start of the step.
  };

  Neighbor nearest[kMost];
  std::int32_t count;
  std::int32_t owner;        ///< Its label.
  std::int32_t least_label;  ///< Negative if a neighbour's is.
};

}  // namespace throng
