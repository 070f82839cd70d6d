// How well one agent sees another: where its rays run, and how fast it grows aware.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "agents/agent_table.hpp"
#include "base/arena.hpp"
#include "base/stream.hpp"
#include "perception/profile.hpp"

namespace throng {

/// Senses::set_visibility, for every agent.
class VisibilityTable {
 public:
  VisibilityTable() = default;
  VisibilityTable(Arena& arena, std::uint32_t capacity)
      : dimming_(arena.state<std::uint8_t>(capacity)), dimmed_count_(arena.state<std::uint32_t>(1)) {}

  /// Most games dim nobody, and are spared the look-up.
  bool in_use() const { return !dimmed_count_.empty() && dimmed_count_[0] > 0; }
  float of(Slot slot) const { return in_use() ? static_cast<float>(kSteps - dimming_[slot]) / kSteps : 1; }
  void set(Slot slot, float visibility);

  void save(Writer& writer) const;
  Status load(const Container& file, const AgentTable& agents);

 private:
  static constexpr int kSteps = 100;
  void dim(Slot slot, std::uint8_t steps);

  std::span<std::uint8_t> dimming_;
  std::span<std::uint32_t> dimmed_count_;
};

inline Vec3 eyes_of(const AgentTable& agents, Slot slot, const Profile& profile) {
  return agents.position(slot) + Vec3{0, agents.height[slot] * profile.eye_height, 0};
}

inline constexpr std::uint32_t kHeadPoint = 1;
/// One of SenseProfile::target_points, on a body whose feet are at `feet`.
Vec3 point_on_body(const AgentTable& agents, Slot body, Vec3 feet, Vec3 eyes, std::uint32_t point);

/// Whether any part of something upright is in the vertical field of view.
inline bool in_vertical_cone(const Profile& profile, Vec3 eyes, Vec3 foot, float height) {
  const Vec3 offset = foot - eyes;
  const float rise = std::clamp(0.0F, offset.y, offset.y + height);
  const float flat_squared = dot(flat(offset), flat(offset));
  return flat_squared >= profile.vertical_cone * (flat_squared + rise * rise);
}

/// Awareness gained in a second of an agent at this offset, in full view. `visibility` is above 0.
float awareness_rate(const Profile& profile, Vec2 facing, Vec3 offset, float visibility);

}  // namespace throng
