// Tiles before they have portals. Baking, loading and adopting all end here, so every mesh is checked
// and linked by the same code.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "jobs/jobs.hpp"
#include "mesh/mesh.hpp"
#include "throng/status.hpp"

namespace throng {

inline constexpr std::uint32_t kMaxTiles = 1U << 18;
inline constexpr std::uint32_t kMaxTilePolys = 1U << kPolyBits;
/// Detour's limit.
inline constexpr std::uint32_t kMaxPolyTriangles = 255;

struct PolyDraft {
  std::uint8_t area = 0;
  std::uint8_t corner_count = 0;
  std::uint8_t open_edges = 0;  ///< A bit for each edge that may lead into another polygon.
  Vec3 corners[kMaxCorners];
  std::vector<Triangle> triangles;
  std::uint16_t flags = kPlainFlags;

  /// `open` is of the edge that starts here.
  void add_corner(Vec3 corner, bool open) {
    if (open) open_edges |= 1U << corner_count;
    corners[corner_count++] = corner;
  }
};

struct TileDraft {
  Tile tile;
  std::vector<std::uint8_t> open_edges;  ///< By polygon.

  /// Leaves out repeated corners, and triangles with no area. Returns false, and adds nothing, if the
  /// polygon has none.
  bool add(const PolyDraft& draft);
};

struct OpenEdge {
  Vec3 a, b;
  PolyId poly;
  std::uint8_t edge;
};

/// A tile that can be linked to any neighbours. Its portals into other tiles, if it has any, do not count.
struct OpenTile {
  std::shared_ptr<const Tile> tile;
  std::vector<OpenEdge> loose;  ///< Open edges along x or z with no twin in the tile.
};

/// A tile with no polygons that stands for unknown ground.
std::shared_ptr<const Tile> make_unloaded_tile();
inline void unload_all(Mesh& mesh) {
  mesh.tiles.assign(std::size_t{mesh.columns} * mesh.rows, make_unloaded_tile());
}

/// Checks every polygon, and links those of the tile to each other. Only the grid of `mesh` is read.
Result<OpenTile> link_within(const Mesh& mesh, std::uint32_t index, const TileDraft& draft);
/// Of a tile that has been linked: the edges by which it leads into others are open.
OpenTile reopen(std::shared_ptr<const Tile> tile, std::uint32_t index);
/// The draft that gives this tile again.
TileDraft draft_of(const OpenTile& open);
/// The tile with portals into those beside it. Some of those may be null.
Result<std::shared_ptr<const Tile>> link_across(const Mesh& mesh, std::uint32_t index, const OpenTile& own,
                                                const std::array<const OpenTile*, 4>& beside);

/// Checks the mesh's grid and sizes.
Status check_grid(const Mesh& mesh);

/// Checks every polygon, and gives `mesh`, whose other fields are set, the drafts as its tiles. Open
/// edges are linked where they have the same ends, or where they overlap on a line along x or z.
Status link_tiles(const std::vector<TileDraft>& drafts, Jobs& jobs, Mesh& mesh);

}  // namespace throng
