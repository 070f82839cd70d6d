#include "dynamic/filtered_views.hpp"

namespace throng {

constexpr std::uint32_t kNoLink = 0xFFFFFFFF;

FilteredViews::FilteredViews(const DynamicTiles& tiles, const FilterTable& filters,
                             const LinkTable& link_table, float placing_distance,
                             const FilteredViews& earlier, std::span<const std::uint32_t> refreshed,
                             UndoLog& log)
    : closed_areas(filters.closed_areas()), links(link_table.end(), PlacedLink{.index = kNoLink}) {
  const NavGraph& graph = tiles.graph();
  TileBox changed;
  for (const std::uint32_t tile : refreshed) changed.add(TileBox::of(graph.mesh(), tile));
  const auto is_changed = [&](Vec3 end) {
    const float reach = placing_distance + 2 * graph.mesh().cell;
    return !changed.empty() && changed.overlaps(TileBox::round(graph.mesh(), flat(end), reach));
  };
  const auto still_holds = [&](const PlacedLink& link, const LinkDef& def) {
    return link.index != kNoLink && link.def.start == def.start && link.def.end == def.end &&
           link.def.max_radius == def.max_radius && !is_changed(def.start) && !is_changed(def.end);
  };
  for (std::uint32_t index = 0; index < links.size(); ++index) {
    if (!link_table.has(index)) continue;
    const LinkDef& def = link_table[index];
    links[index] = index < earlier.links.size() && still_holds(earlier.links[index], def)
                       ? earlier.links[index]
                       : place_link(tiles.streamed->graph(), graph, index, def, placing_distance);
    links[index].def = def;
  }

  by_filter.reserve(filters.all().size());
  for (AreaFilter filter : filters.all()) {
    const AreaMask key = access_of(filter);
    filter.allowed &= ~closed_areas;
    std::shared_ptr<Regions>& own = regions[key];
    if (const auto known = earlier.regions.find(key); !own && known != earlier.regions.end()) {
      own = known->second;
      own->update(graph, access_of(filter), refreshed, log);
    }
    if (!own) own = std::make_shared<Regions>(graph, access_of(filter));
    by_filter.emplace_back(graph, own, filter, links);
  }
}

std::vector<std::uint32_t> FilteredViews::tiles_of_links_lost(const FilteredViews& earlier) const {
  std::vector<std::uint32_t> tiles;
  std::vector<PolyId> entries;
  for (std::size_t filter = 0; filter < std::min(by_filter.size(), earlier.by_filter.size()); ++filter) {
    entries.assign(2 * std::max(links.size(), earlier.links.size()), kNoPoly);
    for (const DirectedLink& link : by_filter[filter].directed_links()) entries[link.id] = link.entry.poly;
    for (const DirectedLink& link : earlier.by_filter[filter].directed_links()) {
      if (entries[link.id] != link.entry.poly) tiles.push_back(tile_of(link.entry.poly));
    }
  }
  sort_unique(tiles);
  return tiles;
}

std::size_t FilteredViews::bytes() const {
  std::size_t total = links.capacity() * sizeof(PlacedLink);
  for (const auto& [open, each] : regions) total += each->bytes();
  for (const FilteredView& view : by_filter) total += view.bytes();
  return total;
}

}  // namespace throng
