// Lines of sight along the ground.
#pragma once

#include <cstdint>
#include <span>

#include "query/surface.hpp"

namespace throng {

struct Sight {
  const NavGraph* graph;
  NavLocation from;  ///< One that is on no polygon sees everything.
  Vec3 to;
  PolyId to_poly = kNoPoly;  ///< That `to` is on, if that is known. It spares most of the work.
};

inline constexpr std::uint32_t kMaxSights = 64;

/// Sets clear[i] to whether sights[i] gets to its end, on the same storey. Areas do not block sight.
/// There are at most kMaxSights.
void test_sights(std::span<const Sight> sights, std::uint8_t* clear);

}  // namespace throng
