#pragma once

#include "query/nav_graph.hpp"

namespace throng {

/// What rebuilding did to one mesh's polygons.
class Renumbering {
 public:
  /// No change.
  Renumbering() = default;
  Renumbering(Mesh before, const NavGraph& after, std::span<const std::uint32_t> rebuilt,
              std::span<const std::uint32_t> refreshed);

  bool empty() const { return tiles_.empty(); }
  const Mesh& before() const { return before_; }
  /// Whether the tile's tile data was replaced.
  bool refreshed(std::uint32_t tile) const { return !empty() && tiles_[tile] != kUntouched; }
  bool rebuilt(std::uint32_t tile) const { return !empty() && tiles_[tile] < kSamePolygons; }
  /// The id that a polygon has now; kNoPoly if its shape changed.
  PolyId operator()(PolyId old) const {
    return rebuilt(tile_of(old)) ? ids_[tiles_[tile_of(old)] + index_of(old)] : old;
  }

 private:
  static constexpr std::uint32_t kUntouched = 0xFFFFFFFF;
  static constexpr std::uint32_t kSamePolygons = kUntouched - 1;
  Mesh before_;
  std::vector<std::uint32_t> tiles_;  ///< One of those two, or where the tile starts in ids_.
  std::vector<PolyId> ids_;
};

}  // namespace throng
