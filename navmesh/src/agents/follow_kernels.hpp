// The tests that spare most agents any further work on most steps.
#pragma once

#include <cstdint>
#include <span>

#include "agents/agent_table.hpp"
#include "query/outline.hpp"
#include "simd/dispatch.hpp"

namespace throng {

/// For each agent, where its guidance holds. All zero, as in an empty slot, holds at the origin.
struct SteeringCache {
  /// Its corner holds while it is in the wedge between these directions from that corner, and no nearer to
  /// it than this radius.
  std::span<float> left_x, left_z, right_x, right_z;
  std::span<float> target_radius_squared;
  /// Its walls hold while it is within the slack of this point.
  std::span<float> walls_x, walls_z;
  std::span<float> wall_slack_squared;

  /// The order is that of the save file.
  template <typename Visit>
  void for_each(const Visit& visit) {
    for (std::span<float>* column : {&left_x, &left_z, &right_x, &right_z, &target_radius_squared, &walls_x,
                                     &walls_z, &wall_slack_squared}) {
      visit(*column);
    }
  }
};

struct Expired {
  BlockMask steer_targets, walls;
};

THRONG_DECLARE_AVX512_KERNEL(Expired find_expired(const AgentTable& agents,
                                                  const SteeringCache& steering_cache, const Selection& who));

/// Moves the agents whose targets are inside their level polygons or their facets. Returns the others that
/// have to move.
THRONG_DECLARE_AVX512_KERNEL(BlockMask move_within_polygons(const AgentTable& agents, PositionColumns& out,
                                                            const Outline** outlines, const Selection& who,
                                                            const Targets& targets));

}  // namespace throng
