// Levels made of flat or sloping quads.
#pragma once

#include <initializer_list>

#include "throng/geometry.hpp"

namespace throng::test {

/// Rises from `low_y` at `low_x` to `high_y` at `high_x`.
struct FloorQuad {
  float low_x, low_z, high_x, high_z;
  float low_y = 0, high_y = 0;
};

inline Geometry floors(std::initializer_list<FloorQuad> quads) {
  Geometry geometry;
  for (const FloorQuad& quad : quads) {
    const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
    geometry.vertices.insert(geometry.vertices.end(), {{quad.low_x, quad.low_y, quad.low_z},
                                                       {quad.low_x, quad.low_y, quad.high_z},
                                                       {quad.high_x, quad.high_y, quad.high_z},
                                                       {quad.high_x, quad.high_y, quad.low_z}});
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) geometry.indices.push_back(first + corner);
  }
  return geometry;
}

}  // namespace throng::test
