#include "query/edge_ring.hpp"

#include <algorithm>

namespace throng {

EdgeRing::EdgeRing(const Poly& poly, std::span<const Portal> portals) {
  std::ranges::fill(x, poly.corners[0].x);
  std::ranges::fill(z, poly.corners[0].z);
  for (std::uint32_t index = 1; index < poly.corner_count; ++index) {
    x[index] = poly.corners[index].x;
    z[index] = poly.corners[index].z;
  }
  std::ranges::fill(beyond, kNoPoly);
  for (const Portal& portal : portals) {
    const FlatPortal own = edge(portal.edge);
    if (own.to != kNoPoly || own.right != portal.right() || own.left != portal.left()) {
      std::ranges::fill(beyond, kMixed);
      return;
    }
    beyond[portal.edge] = portal.to;
  }
}

}  // namespace throng
