// The connected components of one tile: the lower of the two levels at which reachability is kept.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/mesh.hpp"
#include "query/area_mask.hpp"

namespace throng {

struct TileData;

/// Square millimetres. Sums of whole numbers do not depend on the order in which tiles came.
using GroundSize = std::uint64_t;
/// Never 0, so that all open ground counts.
inline GroundSize ground_size(float square_metres) {
  return static_cast<GroundSize>(std::max(square_metres * 1e6, 1.0));
}

/// Polygons that can be walked between both ways: open ones, or closed ones of one kind.
struct Component {
  static constexpr GroundKind kOpen{0xFF, 0};

  GroundSize size = 0;  ///< A closed one has none.
  std::uint32_t first_neighbor = 0, neighbor_count = 0;
  GroundKind closed_kind = kOpen;
  bool has_frontier = false;  ///< Whether it is open and borders on an unloaded tile.
};

struct TileComponents {
  std::vector<std::uint16_t> of_poly;
  std::vector<Component> components;
  std::vector<PolyId> neighbors;  ///< Polygons in other tiles; and of a closed component, in this one too.
  GroundSize size = 0;
  bool has_closed = false;

  std::span<const PolyId> neighbors_of(const Component& component) const {
    return {neighbors.data() + component.first_neighbor, component.neighbor_count};
  }
  std::size_t bytes() const { return sizeof *this + bytes_of(of_poly, components, neighbors); }
};

TileComponents find_components(const TileData& data, std::uint32_t tile, AreaMask access);

}  // namespace throng
