// Rectangles of a mesh's grid.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "mesh/mesh.hpp"

namespace throng {

/// Which of `count` unit steps from 0 holds `value`; the outermost hold all beyond them.
inline std::uint32_t step_at(float value, std::uint32_t count) {
  return static_cast<std::uint32_t>(std::clamp(value, 0.0F, static_cast<float>(count - 1)));
}

/// A point in tiles from the mesh's origin.
inline Vec2 in_tiles(const Mesh& mesh, Vec2 point) { return (point - mesh.origin) * (1 / mesh.tile_size); }

/// The nearest tile, for a point outside the grid.
inline std::uint32_t tile_at(const Mesh& mesh, Vec2 point) {
  const Vec2 place = in_tiles(mesh, point);
  return step_at(place.z, mesh.rows) * mesh.columns + step_at(place.x, mesh.columns);
}

/// The tile's low corner, in metres.
inline Vec2 corner_of(const Mesh& mesh, std::uint32_t tile) {
  const std::uint32_t row = tile / mesh.columns;
  return mesh.origin +
         Vec2{static_cast<float>(tile % mesh.columns), static_cast<float>(row)} * mesh.tile_size;
}

/// Metres from a point to the tile's square.
inline float distance_to_tile(const Mesh& mesh, std::uint32_t tile, Vec2 point) {
  const Vec2 offset = point - corner_of(mesh, tile);
  return length(Vec2{std::max({-offset.x, offset.x - mesh.tile_size, 0.0F}),
                     std::max({-offset.z, offset.z - mesh.tile_size, 0.0F})});
}

inline bool is_unloaded(const Mesh& mesh, Vec2 point) {
  const std::uint32_t tile = tile_at(mesh, point);
  return mesh.tiles[tile]->is_unloaded && distance_to_tile(mesh, tile, point) <= mesh.cell;
}

/// Visits the up to four tiles that share a side with this one.
template <typename Visit>
void for_each_tile_beside(const Mesh& mesh, std::uint32_t tile, const Visit& visit) {
  if (tile % mesh.columns > 0) visit(tile - 1);
  if (tile % mesh.columns + 1 < mesh.columns) visit(tile + 1);
  if (tile >= mesh.columns) visit(tile - mesh.columns);
  if (tile / mesh.columns + 1 < mesh.rows) visit(tile + mesh.columns);
}

/// Both ends are included, and it starts empty. Each route has one, hence 16 bits: the greatest value stands
/// for all beyond it too.
struct TileBox {
  static constexpr std::uint32_t kLast = 0xFFFF;
  std::uint16_t first_column = kLast, first_row = kLast, last_column = 0, last_row = 0;

  static TileBox of(const Mesh& mesh, std::uint32_t tile) {
    const auto column = static_cast<std::uint16_t>(std::min(tile % mesh.columns, kLast));
    const auto row = static_cast<std::uint16_t>(std::min(tile / mesh.columns, kLast));
    return {column, row, column, row};
  }
  static TileBox round(const Mesh& mesh, Vec2 point, float reach) {
    TileBox box = of(mesh, tile_at(mesh, point - Vec2{reach, reach}));
    box.add(of(mesh, tile_at(mesh, point + Vec2{reach, reach})));
    return box;
  }

  bool empty() const { return first_column > last_column; }
  void add(TileBox other) {
    *this = {std::min(first_column, other.first_column), std::min(first_row, other.first_row),
             std::max(last_column, other.last_column), std::max(last_row, other.last_row)};
  }
  /// Neither is empty.
  bool overlaps(TileBox other) const {
    return (first_column <= other.last_column) & (other.first_column <= last_column) &
           (first_row <= other.last_row) & (other.first_row <= last_row);
  }

  /// In rising order, with `margin` more tiles on each side.
  template <typename Visit>
  void for_each(const Mesh& mesh, std::uint32_t margin, const Visit& visit) const {
    if (empty()) return;
    const auto first = [&](std::uint32_t low) { return low - std::min(low, margin); };
    for (std::uint32_t row = first(first_row); row < end(last_row, mesh.rows, margin); ++row) {
      for (std::uint32_t column = first(first_column); column < end(last_column, mesh.columns, margin);
           ++column)
        visit(row * mesh.columns + column);
    }
  }

  /// Ring by ring from the point's tile, so that their order does not depend on the box. It ends at a ring
  /// that is no nearer than within(), which may shrink meanwhile.
  template <typename Within, typename Visit>
  void for_each_outwards(const Mesh& mesh, Vec2 point, const Within& within, const Visit& visit) const {
    if (empty()) return;
    const std::uint32_t centre = tile_at(mesh, point);
    const auto x = static_cast<int>(centre % mesh.columns), z = static_cast<int>(centre / mesh.columns);
    // From that tile.
    const int west = first_column - x, east = static_cast<int>(end(last_column, mesh.columns)) - 1 - x;
    const int north = first_row - z, south = static_cast<int>(end(last_row, mesh.rows)) - 1 - z;
    const auto offer = [&](int right, int down) { visit((z + down) * mesh.columns + x + right); };
    const int last_ring = std::max({-west, east, -north, south});
    for (int ring = std::max({0, west, -east, north, -south});
         ring <= last_ring && static_cast<float>(ring - 1) * mesh.tile_size < within(); ++ring) {
      for (int down = std::max(-ring, north); down <= std::min(ring, south); ++down) {
        if (std::abs(down) == ring) {
          for (int right = std::max(-ring, west); right <= std::min(ring, east); ++right) offer(right, down);
          continue;
        }
        if (west <= -ring) offer(-ring, down);
        if (east >= ring) offer(ring, down);
      }
    }
  }

 private:
  static std::uint32_t end(std::uint32_t last, std::uint32_t count, std::uint32_t margin = 0) {
    return last == kLast ? count : std::min(last + margin + 1, count);
  }
};

/// The tiles and all within `margin` of them, in rising order.
inline std::vector<std::uint32_t> tiles_round(const Mesh& mesh, std::span<const std::uint32_t> tiles,
                                              std::uint32_t margin) {
  std::vector<std::uint32_t> round;
  for (const std::uint32_t tile : tiles)
    TileBox::of(mesh, tile).for_each(mesh, margin, [&](std::uint32_t near) { round.push_back(near); });
  sort_unique(round);
  return round;
}

}  // namespace throng
