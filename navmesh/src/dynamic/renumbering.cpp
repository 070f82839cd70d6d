#include "dynamic/renumbering.hpp"

#include <algorithm>

namespace throng {

static bool same_shape(const Poly& a, const Poly& b) {
  return std::equal(a.corners, a.corners + a.corner_count, b.corners, b.corners + b.corner_count);
}

Renumbering::Renumbering(Mesh before, const NavGraph& after, std::span<const std::uint32_t> rebuilt,
                         std::span<const std::uint32_t> refreshed)
    : before_(std::move(before)), tiles_(after.tile_count(), kUntouched) {
  for (const std::uint32_t tile : refreshed) tiles_[tile] = kSamePolygons;
  for (const std::uint32_t tile : rebuilt) {
    tiles_[tile] = ids_.size();
    for (const Poly& old : before_.tiles[tile]->polys) {
      const Vec2 inside = flat(old.corners[0] + old.corners[1] + old.corners[2]) * (1.0F / 3);
      PolyId& id = ids_.emplace_back(kNoPoly);
      after.for_each_poly_near(inside, inside, [&](PolyId poly) {
        if (tile_of(poly) == tile && same_shape(old, after.mesh().poly(poly))) id = poly;
      });
    }
  }
}

}  // namespace throng
