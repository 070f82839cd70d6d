#pragma once

#include "query/nav_graph.hpp"

namespace throng {

/// What one change did to one mesh, as far as agents and their routes must know.
class GroundChange {
 public:
  /// Of what an agent may enter, anywhere.
  GroundChange() = default;
  /// The polygons of `rebuilt` are new, and `refreshed` have new data. With none rebuilt, it is what may be
  /// entered there that has changed. Links have gone from `link_tiles`, or moved.
  GroundChange(const Mesh& before, const NavGraph& after, std::span<const std::uint32_t> rebuilt,
               std::span<const std::uint32_t> refreshed, std::span<const std::uint32_t> link_tiles);

  const Mesh& before() const { return *before_; }
  bool changes_access() const { return rebuilt_count_ == 0; }
  std::uint32_t rebuilt_count() const { return rebuilt_count_; }
  bool refreshed(std::uint32_t tile) const { return before_ == nullptr || mark_of(tile) != kUntouched; }
  bool rebuilt(std::uint32_t tile) const { return mark_of(tile) < kSamePolygons; }
  /// The id that a polygon has now; kNoPoly if its shape changed.
  PolyId operator()(PolyId old) const {
    const std::uint32_t mark = mark_of(tile_of(old));
    return mark < kSamePolygons ? ids_[mark + index_of(old)] : old;
  }

  /// False if no route is touched.
  bool touches_any() const { return !touched_.empty(); }
  /// Both are false if no route within the box is; the first is the quicker. Only while touches_any().
  bool is_near(TileBox box) const { return all_touched_.overlaps(box); }
  bool may_touch(TileBox box) const {
    return std::ranges::any_of(touched_, [&](TileBox tiles) { return tiles.overlaps(box); });
  }

 private:
  static constexpr std::uint32_t kUntouched = 0xFFFFFFFF;
  static constexpr std::uint32_t kSamePolygons = kUntouched - 1;

  std::uint32_t mark_of(std::uint32_t tile) const {
    return tile - first_tile_ < marks_.size() ? marks_[tile - first_tile_] : kUntouched;
  }

  const Mesh* before_ = nullptr;
  std::uint32_t rebuilt_count_ = 0;
  std::uint32_t first_tile_ = 0;
  std::vector<std::uint32_t>
      marks_;  ///< From that tile on: one of those two, or where the tile starts in ids_.
  std::vector<PolyId> ids_;
  std::vector<TileBox> touched_;
  TileBox all_touched_;
};

}  // namespace throng
