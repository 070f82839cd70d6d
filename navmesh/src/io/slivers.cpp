// Recast sometimes makes a polygon whose corners are in one line, and Detour routes through it. Ours need an
// area, so its inner corners are moved aside by a hair, for every polygon that shares them.
#include <algorithm>
#include <cmath>
#include <utility>

#include "io/from_detour.hpp"
#include "mesh/surface.hpp"

namespace throng {
namespace {

/// Metres. Twice this is still on a tile's border.
constexpr float kWidth = 0.002F;
/// Widening one sliver can flatten the next of a fan.
constexpr int kRounds = 4;

class SliverWidener {
 public:
  explicit SliverWidener(DetourTile& tile) : vertices_(tile.vertices), users_(tile.vertices.size()) {
    for (const detour::Poly& poly : tile.polys) {
      if (poly.is_connection()) continue;
      const Corners& corners = polys_.emplace_back(poly.corners, poly.corner_count);
      for (const std::uint16_t vertex : corners) users_[vertex].push_back(corners);
    }
  }

  void run() {
    for (int round = 0; round < kRounds; ++round) {
      std::erase_if(polys_, [&](Corners poly) { return width_of(poly) > 2 * kRounds * hair(poly); });
      for (const Corners poly : polys_) {
        if (width_of(poly) < hair(poly) / 4) widen(poly);
      }
    }
  }

 private:
  using Corners = std::span<const std::uint16_t>;

  Vec3 at(Corners poly, std::size_t corner) const { return vertices_[poly[corner % poly.size()]]; }
  float hair(Corners poly) const {
    return std::max(kWidth, 2 * static_cast<float>(rounding_at(at(poly, 0))));
  }

  /// The two corners that are furthest apart.
  std::pair<std::size_t, std::size_t> ends_of(Corners poly) const {
    std::pair<std::size_t, std::size_t> ends{0, 1};
    const auto span = [&](std::size_t a, std::size_t b) { return length(flat(at(poly, a) - at(poly, b))); };
    for (std::size_t a = 0; a < poly.size(); ++a) {
      for (std::size_t b = a + 1; b < poly.size(); ++b) {
        if (span(a, b) > span(ends.first, ends.second)) ends = {a, b};
      }
    }
    return ends;
  }

  double width_of(Corners poly) const {
    double twice_area = 0;
    for (std::size_t k = 2; k < poly.size(); ++k)
      twice_area += wound_area(at(poly, 0), at(poly, k - 1), at(poly, k));
    const auto [first, second] = ends_of(poly);
    return twice_area / std::max(length(flat(at(poly, second) - at(poly, first))), kWidth);
  }

  bool is_dented(Corners poly) const {
    for (std::size_t k = 0; k < poly.size(); ++k) {
      const Vec3 a = at(poly, k), b = at(poly, k + 1);
      for (std::size_t other = 0; other < poly.size(); ++other) {
        if (wound_area(a, b, at(poly, other)) < -rounding_at(a) * length(flat(b - a))) return true;
      }
    }
    return false;
  }

  /// Each side bulges to an arc between the ends, which keeps it convex.
  void widen(Corners poly) {
    const auto [first, second] = ends_of(poly);
    for (std::size_t corner = 0; corner < poly.size(); ++corner) {
      if (corner == first || corner == second) continue;
      const bool on_first_side = first < corner && corner < second;
      const Vec2 from = flat(at(poly, on_first_side ? first : second));
      const Vec2 along = flat(at(poly, on_first_side ? second : first)) - from;
      if (length(along) < kWidth) return;
      const Vec3 old = at(poly, corner);
      const float share = std::clamp(dot(flat(old) - from, along) / dot(along, along), 0.0F, 1.0F);
      const float bulge = hair(poly) * (0.5F + 2 * share * (1 - share));
      const Vec2 moved = from + along * share + normalized({-along.z, along.x}) * bulge;
      try_move(poly[corner], {moved.x, old.y, moved.z});
    }
  }

  /// It stays where it is if the move would dent a polygon that has an area.
  void try_move(std::uint16_t vertex, Vec3 to) {
    constexpr std::size_t kMostUsers = 32;
    if (users_[vertex].size() > kMostUsers) return;
    const Vec3 old = std::exchange(vertices_[vertex], to);
    if (std::ranges::any_of(users_[vertex],
                            [&](Corners poly) { return width_of(poly) > 4 * hair(poly) && is_dented(poly); }))
      vertices_[vertex] = old;
  }

  std::vector<Vec3>& vertices_;
  std::vector<Corners> polys_;
  std::vector<std::vector<Corners>> users_;  ///< By vertex.
};

}  // namespace

void widen_slivers(DetourTile& tile) { SliverWidener(tile).run(); }

}  // namespace throng
