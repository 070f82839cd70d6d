// Turns agents to face the way that they walk, or the way that they were told to look.
#pragma once

#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {

/// Below this share of its speed an agent is shuffling, and keeps its facing.
inline constexpr float kTurningSpeedShare = 0.25F;
/// Facing trails the walking direction by about this many seconds, which hides small dodges.
inline constexpr float kFacingLag = 0.1F;

/// Those who have come to rest round their goal, and not on it.
inline Mask is_gathered(const AgentTable& agents, LaneSet slot) {
  return is(agents.status, slot, AgentStatus::crowded_out) |
         (is(agents.status, slot, AgentStatus::arrived) &
          (load(agents.arrive_within, slot) > load(agents.radius, slot)));
}

/// The tangent of half the angle by which each turns, which needs no trigonometry.
THRONG_ALWAYS_INLINE Floats turn_of(const AgentTable& agents, LaneSet slot, Vectors velocity, Floats dt,
                                    Mask& turns) {
  const Vectors facing = load(agents.facing_x, agents.facing_z, slot);
  Vectors look = load(agents.look_x, agents.look_z, slot);
  if (const Mask gathers = is_gathered(agents, slot) & (dot(look, look) == 0.0F); any(gathers))
    look = select(gathers, load(agents.goal_x, agents.goal_z, slot) - load(agents.x, agents.z, slot), look);
  const Mask looking = dot(look, look) > 0.0F;
  const Floats least = load(agents.speed, slot) * kTurningSpeedShare;
  const Mask walking = dot(velocity, velocity) > least * least + 1e-6F;
  const Vectors target = select(looking, look, velocity);

  const Floats size = length(target);
  const Floats across = cross(facing, target);
  const Floats towards = max(size + dot(facing, target), 0.0F);
  const Floats needed =
      select(towards > size * 1e-3F, across / (towards + kTiny), select(across < 0.0F, -1e3F, Floats(1e3F)));
  const Floats eased = select(looking, needed, needed * min(dt * (1 / kFacingLag), 1.0F));
  const Floats limit = load(agents.turn_rate, slot) * (dt * 0.5F);
  turns = looking | walking;
  return clamp(eased, -limit, limit);
}

THRONG_ALWAYS_INLINE void turn(MotionColumns& motion, Slot slot, Floats half, Mask turns) {
  const Vectors facing{load(&motion.facing_x[slot]), load(&motion.facing_z[slot])};
  const Vectors turned = facing * (1.0F - half * half) + right_of(facing) * (half * 2.0F);
  const Vectors unit = turned * (1.0F / sqrt(dot(turned, turned) + kTiny));
  store(motion.facing_x, motion.facing_z, slot, select(turns, unit, facing));
}

}  // namespace throng::THRONG_LANES
