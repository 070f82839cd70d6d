#include "dynamic/ground_change.hpp"

#include <algorithm>

namespace throng {
namespace {

/// Beyond this many, testing a route against each costs more than walking it.
constexpr std::size_t kMostBoxes = 32;

bool same_ground(const Poly& a, const Poly& b) {
  return a.area == b.area && a.flags == b.flags && std::ranges::equal(corners_of(a), corners_of(b));
}

}  // namespace

GroundChange::GroundChange(const Mesh& before, const NavGraph& after, std::span<const std::uint32_t> rebuilt,
                           std::span<const std::uint32_t> refreshed,
                           std::span<const std::uint32_t> link_tiles)
    : before_(&before), rebuilt_count_(rebuilt.size()) {
  if (!refreshed.empty()) {
    first_tile_ = refreshed.front();
    marks_.assign(refreshed.back() - first_tile_ + 1, kUntouched);
  }
  for (const std::uint32_t tile : refreshed) marks_[tile - first_tile_] = kSamePolygons;
  for (const std::uint32_t tile : rebuilt) {
    marks_[tile - first_tile_] = ids_.size();
    for (const Poly& old : before.tiles[tile]->polys) {
      const Vec2 inside = flat(old.corners[0] + old.corners[1] + old.corners[2]) * (1.0F / 3);
      PolyId& id = ids_.emplace_back(kNoPoly);
      after.for_each_poly_near(inside, inside, [&](PolyId poly) {
        if (tile_of(poly) == tile && same_ground(old, after.mesh().poly(poly))) id = poly;
      });
    }
  }
  for (const auto tiles : {refreshed, link_tiles}) {
    for (const std::uint32_t tile : tiles) all_touched_.add(touched_.emplace_back(TileBox::of(before, tile)));
  }
  if (touched_.size() > kMostBoxes) touched_.assign(1, all_touched_);
}

}  // namespace throng
