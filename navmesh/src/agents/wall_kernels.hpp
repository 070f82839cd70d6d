// Distances from a point to the walls near its polygon. A lane is a wall.
#pragma once

#include "mesh/mesh.hpp"
#include "simd/dispatch.hpp"

namespace throng {

/// The nearest walls that face a point. A key is a squared distance with the wall's index in its lowest bits,
/// so keys sort as their distances do.
struct WallShortlist {
  static constexpr std::uint32_t kSize = 4;
  static constexpr std::int32_t kIndexMask = 0x1FFF;
  static constexpr std::int32_t kNoKey = 0x7E000000;

  std::int32_t keys[kSize] = {kNoKey, kNoKey, kNoKey, kNoKey};
  std::int32_t nearest_other = kNoKey;
};

/// `first_index` is that of the first wall.
THRONG_DECLARE_KERNEL(void shortlist_walls(const Wall* walls, std::uint32_t count, std::uint32_t first_index,
                                           Vec2 point, WallShortlist& list));

/// Metres from a corner to the nearest wall that is more than `least_across` out from it, and within a cone.
THRONG_DECLARE_KERNEL(float nearest_in_cone(const Wall* walls, std::uint32_t count, Vec2 corner, Vec2 outward,
                                            float least_cosine, float least_across));

}  // namespace throng
