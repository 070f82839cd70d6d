#pragma once

#include <map>

#include "dynamic/dynamic_tiles.hpp"
#include "dynamic/filter_table.hpp"
#include "dynamic/link_table.hpp"

namespace throng {

/// One mesh as each filter sees it. They follow from the tiles, filters and links, whatever their history.
struct FilteredViews {
  FilteredViews() = default;
  /// Takes over the regions of `earlier` and brings them up to date, given the tiles whose data changed
  /// since.
  FilteredViews(const DynamicTiles& tiles, const FilterTable& filters, const LinkTable& link_table,
                float placing_distance, const FilteredViews& earlier,
                std::span<const std::uint32_t> refreshed, UndoLog& log);

  /// The tiles in which a link began that some filter no longer has there.
  std::vector<std::uint32_t> tiles_of_links_lost(const FilteredViews& earlier) const;
  std::size_t bytes() const;

  std::uint64_t closed_areas = 0;
  std::map<AreaMask, std::shared_ptr<Regions>> regions;  ///< By what a filter allows with all areas open.
  std::vector<PlacedLink> links;
  std::vector<FilteredView> by_filter;
};

}  // namespace throng
