// Cuts obstacles out of one tile's baked polygons, and links the pieces.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "carve/obstacle_shape.hpp"

namespace throng {

/// Which line an edge of a piece lies on. Pieces are linked by this, not by comparing coordinates, so
/// that rounding can neither open a wall nor close a portal.
struct EdgeSource {
  std::uint16_t parent;  ///< The baked polygon.
  std::uint32_t
      label;  ///< Below kMaxCorners an edge of the parent; above, a cut, whose other side is label ^ 1.
  std::uint16_t piece;
  std::uint8_t edge;

  friend bool operator==(const EdgeSource&, const EdgeSource&) = default;
};

struct Carving {
  Tile pieces;                         ///< With no portals or walls.
  std::vector<EdgeSource> sources;     ///< Sorted by parent and label.
  std::vector<std::uint16_t> parents;  ///< The baked polygon that each piece lies in.
  std::uint32_t pieces_lost = 0;
};

/// Null if no obstacle takes anything from the tile.
std::unique_ptr<Carving> carve_tile(const Mesh& baked, std::uint32_t tile,
                                    std::span<const Obstacle> obstacles);

/// The tile with its portals and walls. `carvings` has an entry for every tile; null means as baked.
Tile link_carved_tile(const Mesh& baked, std::span<const std::unique_ptr<Carving>> carvings,
                      std::uint32_t tile);

}  // namespace throng
