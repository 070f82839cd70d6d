// The navmesh as the step reads it: Detour's polygons, with adjacency flat and in a canonical order.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/lists.hpp"
#include "base/math.hpp"

namespace throng {

/// A tile's index and the polygon's place in it. Unlike a dtPolyRef it does not depend on the history
/// of rebuilds: equal tiles give equal ids.
using PolyId = std::uint32_t;
inline constexpr PolyId kNoPoly = 0xFFFFFFFF;
inline constexpr std::uint32_t kPolyBits = 12;
inline constexpr std::uint32_t kMaxCorners = 6;
inline constexpr std::uint32_t kAreaCount = 64;
/// Of ground that did not come from Detour.
inline constexpr std::uint16_t kPlainFlags = 1;

constexpr PolyId poly_id(std::uint32_t tile, std::uint32_t index) { return tile << kPolyBits | index; }
constexpr std::uint32_t tile_of(PolyId id) { return id >> kPolyBits; }
constexpr std::uint32_t index_of(PolyId id) { return id & ((1U << kPolyBits) - 1); }

/// Convex, and wound as in Detour: a point is inside where cross(b - a, p - a) <= 0 for each edge a, b.
struct Poly {
  Vec3 corners[kMaxCorners];
  std::uint8_t corner_count;
  std::uint8_t area;  ///< Below kAreaCount; 0 is plain ground.
  std::uint16_t portal_count, wall_count;
  std::uint16_t triangle_count;  ///< 0 where the plane of the corners gives the height.
  std::uint32_t first_portal, first_wall, first_triangle;
  std::uint16_t flags = kPlainFlags;
};

/// The part of an edge that leads into another polygon, from `a` to `b` along the edge. The other
/// polygon has the same portal back, with the same two points swapped.
struct Portal {
  Vec3 a, b;
  PolyId to;
  std::uint8_t edge;  ///< From corners[edge] to the next corner.

  /// Its ends from above, as seen on the way out.
  Vec2 right() const { return flat(a); }
  Vec2 left() const { return flat(b); }
};

/// The part of an edge that leads nowhere, seen from above. The ground is to the left of from -> to.
struct Wall {
  Vec2 from, to;
};

/// Of the detail mesh, which gives a polygon's heights.
struct Triangle {
  Vec3 a, b, c;
};

struct SightTile;

/// One square of the grid, with all its storeys. A polygon's portals and walls are each sorted by edge
/// and then along it, and together they cover its outline.
struct Tile {
  std::vector<Poly> polys;
  std::vector<Portal> portals;
  std::vector<Wall> walls;
  std::shared_ptr<const SightTile>
      sight;  ///< Null if nothing blocks sight here. All versions of a tile share it.
  std::vector<Triangle> triangles;
  bool is_unloaded = false;  ///< It has no polygons now, but there may be ground here.

  std::size_t bytes() const { return sizeof *this + bytes_of(polys, portals, walls, triangles); }
};

inline std::span<const Vec3> corners_of(const Poly& poly) { return {poly.corners, poly.corner_count}; }
inline std::span<const Portal> portals_of(const Tile& tile, const Poly& poly) {
  return {tile.portals.data() + poly.first_portal, poly.portal_count};
}
inline std::span<const Triangle> triangles_of(const Tile& tile, const Poly& poly) {
  return {tile.triangles.data() + poly.first_triangle, poly.triangle_count};
}

/// A grid of tiles. Tiles never change, so a copy of a mesh shares them until it replaces one.
struct Mesh {
  Vec2 origin;  ///< The low corner of tile 0.
  float tile_size = 0;
  std::uint32_t columns = 0, rows = 0;  ///< Tile index = row * columns + column; rows run along z.
  float agent_radius = 0, agent_height = 0, climb = 0, cell = 0;
  bool has_sight = false;                          ///< BakeDef::level_sight.
  std::vector<std::shared_ptr<const Tile>> tiles;  ///< None is null, though some have no polygons.

  const Tile& tile(PolyId id) const { return *tiles[tile_of(id)]; }
  const Poly& poly(PolyId id) const { return tile(id).polys[index_of(id)]; }
  bool contains(PolyId id) const {
    return tile_of(id) < tiles.size() && index_of(id) < tile(id).polys.size();
  }

  std::span<const Portal> portals(PolyId id) const { return portals_of(tile(id), poly(id)); }
  std::span<const Wall> walls(PolyId id) const {
    return {tile(id).walls.data() + poly(id).first_wall, poly(id).wall_count};
  }
  std::span<const Triangle> triangles(PolyId id) const { return triangles_of(tile(id), poly(id)); }
};

}  // namespace throng
