#pragma once

#include <algorithm>

#include "congestion/congestion_map.hpp"

namespace throng {

/// What crowds add to the cost of a straight walk, in metres. It holds only until the world next steps.
struct CrowdCost {
  /// Times the delay of those who are held up, and the flow that comes the other way.
  static constexpr float kJamWeight = 11;
  static constexpr float kOncomingWeight = 80;
  /// Metres to the left of a line at which a metre's cost starts to rise, and over which it rises by so much.
  static constexpr float kLeftBeyond = 3, kLeftOver = 10, kLeftCost = 2;

  CrowdCost(const CongestionMap& map, Isa instructions, float weight)
      : everyone(map.grid()),
        isa(instructions),
        jams(weight * kJamWeight),
        oncoming(weight * kOncomingWeight) {}

  float operator()(Vec3 from, Vec3 to) const {
    const Vec2 offset = flat(to - from);
    const LineDelays delays = THRONG_KERNEL(isa, integrate_delays)(everyone, from, to, normalized(offset));
    const float left = (dot(flat(from + to) * 0.5F - origin, leftwards) - kLeftBeyond) / kLeftOver;
    return jams * delays.delay + oncoming * delays.oncoming +
           (left > 0 ? std::min(left, 1.0F) * kLeftCost * length(offset) : 0);
  }

  CongestionGrid everyone;
  Isa isa;
  float jams, oncoming;
  /// A line to keep to the right of: a point on it, and a unit vector to its left. Zero for none.
  Vec2 origin, leftwards;
};

}  // namespace throng
