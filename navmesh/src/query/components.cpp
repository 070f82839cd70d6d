#include "query/components.hpp"

#include "query/surface.hpp"

namespace throng {

TileComponents find_components(const TileData& data, std::uint32_t tile, AreaMask access) {
  constexpr std::uint16_t kUnseen = 0xFFFF;
  const auto closed_kind = [&](std::uint32_t index) {
    return access.allows(data.kind(index)) ? Component::kOpen : data.kind(index);
  };
  TileComponents found{.of_poly = std::vector(data.infos.size(), kUnseen)};
  std::vector<std::uint32_t> stack;
  for (std::uint32_t seed = 0; seed < data.infos.size(); ++seed) {
    if (found.of_poly[seed] != kUnseen) continue;
    const auto number = static_cast<std::uint16_t>(found.components.size());
    Component component{.first_neighbor = static_cast<std::uint32_t>(found.neighbors.size()),
                        .closed_kind = closed_kind(seed)};
    const bool is_open = component.closed_kind == Component::kOpen;
    found.of_poly[seed] = number;
    for (stack.assign(1, seed); !stack.empty();) {
      const PolyInfo& info = data.infos[stack.back()];
      stack.pop_back();
      if (is_open) component.size += ground_size(info.size);
      for (const Portal& portal : std::span(data.portals).subspan(info.first_portal, info.portal_count)) {
        const std::uint32_t next = index_of(portal.to);
        if (tile_of(portal.to) != tile || closed_kind(next) != component.closed_kind) {
          if (tile_of(portal.to) != tile || !is_open) found.neighbors.push_back(portal.to);
        } else if (found.of_poly[next] == kUnseen) {
          found.of_poly[next] = number;
          stack.push_back(next);
        }
      }
    }
    component.neighbor_count = found.neighbors.size() - component.first_neighbor;
    found.components.push_back(component);
    found.size += component.size;
    found.has_closed |= !is_open;
  }
  for (const Frontier& frontier : data.frontiers)
    found.components[found.of_poly[frontier.poly]].has_frontier =
        closed_kind(frontier.poly) == Component::kOpen;
  return found;
}

}  // namespace throng
