#pragma once

#include <map>

#include "dynamic/dynamic_tiles.hpp"
#include "dynamic/filter_table.hpp"
#include "dynamic/link_table.hpp"

namespace throng {

/// One mesh as each filter sees it. They follow from the tiles, filters and links, whatever their history.
struct FilteredViews {
  FilteredViews() = default;
  /// It shares regions with `earlier`, if given, which must be of the same graph.
  FilteredViews(const DynamicTiles& tiles, const FilterTable& filters, const LinkTable& link_table,
                float placing_distance, const FilteredViews* earlier);

  std::size_t bytes() const;

  std::map<std::uint64_t, std::shared_ptr<const Regions>> regions;  ///< By AreaMask::open.
  std::vector<PlacedLink> links;
  std::vector<FilteredView> by_filter;
};

}  // namespace throng
