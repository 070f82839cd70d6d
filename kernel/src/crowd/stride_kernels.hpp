// The SIMD kernels of distant agents, in the order of a step. See distant_crowd.hpp.
#pragma once

#include "crowd/kernels.hpp"
#include "crowd/occupancy.hpp"

namespace throng {

/// Of StrideFrame::now, which wraps.
inline constexpr float kTimeUnitsPerSecond = 4096;

/// Those of one block who stride in this step. Until it is made, a stride is kept in place of the velocity.
struct alignas(64) BlockStrides {
  Selection who;
  BlockMask needs_place;  ///< Not those who stay in the place that they have, or walk through their own kind.
  BlockMask may_step_aside, may_wait;
  BlockMask is_late, is_at_goal;  ///< The first are as far behind as a stride can make up.
  BlockMask has_no_place;
  BlockMask finds_goal_taken;  ///< Those at their goal who meet somebody, while another stands on it.
};

struct StrideFrame {
  const AgentTable* agents;
  const TierTable* tiers;
  CrowdColumns columns;
  OccupancyGrid occupancy;
  std::span<std::int32_t> walked_until;  ///< The time at which it would have been where it is.
  std::int32_t now;
  float dt;
  float largest_radius;
  Vec2 any_way;  ///< Changes with each step. Those who stand on others look for a place from there on.
};

/// Works out where each would like its stride to end, and its wanted velocity.
THRONG_DECLARE_KERNEL(void plan_strides(const StrideFrame& frame, MotionColumns& motion,
                                        BlockStrides& block));
/// Moves the end of each stride to a free place, and takes that. It changes the table, so one block goes at a
/// time.
THRONG_DECLARE_KERNEL(void take_places(const StrideFrame& frame, MotionColumns& motion, BlockStrides& block));
THRONG_DECLARE_KERNEL(void propose_strides(const StrideFrame& frame, const BlockStrides& block,
                                           Targets& targets));
/// As finish_moves, and it fills in the contacts.
THRONG_DECLARE_KERNEL(std::uint32_t finish_strides(const StrideFrame& frame, const MoveView& writes,
                                                   const BlockStrides& block, BlockResults& results,
                                                   Slot* to_review));

}  // namespace throng
