// Tiles before they have portals. Baking, loading and adopting all end here, so every mesh is checked
// and linked by the same code.
#pragma once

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

/// Checks the mesh's grid and sizes.
Status check_grid(const Mesh& mesh);

/// Checks every polygon, and gives `mesh`, whose other fields are set, the drafts as its tiles. Open
/// edges are linked where they have the same ends, or where they overlap on a line along x or z.
Status link_tiles(const std::vector<TileDraft>& drafts, Jobs& jobs, Mesh& mesh);

}  // namespace throng
