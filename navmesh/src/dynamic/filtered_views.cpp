#include "dynamic/filtered_views.hpp"

namespace throng {

FilteredViews::FilteredViews(const DynamicTiles& tiles, const FilterTable& filters,
                             const LinkTable& link_table, float placing_distance,
                             const FilteredViews* earlier)
    : links(link_table.end()) {
  const NavGraph& graph = tiles.graph();
  for (std::uint32_t index = 0; index < links.size(); ++index) {
    if (link_table.has(index))
      links[index] = place_link(tiles.baked().graph, graph, index, link_table[index], placing_distance);
  }
  const auto regions_for = [&](AreaMask access) {
    if (&graph == &tiles.baked().graph && access.is_total()) return tiles.baked().regions;
    std::shared_ptr<const Regions>& own = regions[access.open];
    if (!own && earlier != nullptr && earlier->regions.contains(access.open))
      own = earlier->regions.at(access.open);
    if (!own) own = std::make_shared<Regions>(graph, access);
    return own;
  };
  by_filter.reserve(filters.all().size());
  for (AreaFilter filter : filters.all()) {
    filter.allowed &= ~filters.closed_areas();
    by_filter.emplace_back(graph, regions_for(access_for(graph, filter.allowed)), filter, links);
  }
}

std::size_t FilteredViews::bytes() const {
  std::size_t total = links.capacity() * sizeof(PlacedLink);
  for (const auto& [open, each] : regions) total += each->bytes();
  for (const FilteredView& view : by_filter) total += view.bytes();
  return total;
}

}  // namespace throng
