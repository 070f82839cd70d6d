// Keeps a world's tiles and links the same as a dtNavMesh that the engine changes. Detour tells nobody of a
// change, so this compares: each tile's salt, and in turns each polygon's flags and area.
#pragma once

#include <DetourNavMesh.h>

#include <map>
#include <optional>
#include <set>

#include "mesh/tile_box.hpp"
#include "mesh/tile_draft.hpp"
#include "throng/navigation.hpp"

namespace throng {

class MeshMirror {
 public:
  explicit MeshMirror(const dtNavMesh& mesh) : detour_(mesh), sources_(mesh.getMaxTiles()) {}

  /// Takes note of the tiles that came or went, and of changes to about so many polygons.
  Status scan(std::uint32_t most_polys);
  /// Whether the polygon's tile is as the last scan found it.
  bool knows(dtPolyRef ref) const;
  std::size_t connection_count() const;

  /// False if there is ground beyond the grid, or no grid.
  bool fits_grid() const { return level_ && !is_outgrown_; }
  /// Lays a grid with room to spare, and returns the level for a new world. `radius` is for a mesh with no
  /// tiles.
  Result<NavMesh> lay_grid(const std::optional<Bounds>& extent, float radius);

  bool has_changes() const { return !stale_tiles_.empty() || !stale_links_.empty() || !dead_links_.empty(); }
  /// Makes those changes in a world of that level. What fails is left out, and the first failure is returned.
  Status apply(Navigation& ground);

  /// `baked` is the polygon's place in its tile, before any carving.
  dtPolyRef ref_of(std::uint32_t tile, std::uint32_t baked) const {
    return baked < refs_[tile].size() ? refs_[tile][baked] : 0;
  }
  /// 0 for a link that the game added.
  dtPolyRef ref_of_link(std::uint32_t index) const;

 private:
  struct Connection {
    std::optional<LinkDef> def;  ///< Absent while Detour has not attached both ends.
    LinkId link;
  };
  /// One of Detour's tiles, as it was last seen.
  struct Source {
    const dtMeshHeader* header = nullptr;
    unsigned salt = 0;
    int size = 0;
    dtPolyRef base = 0;
    std::vector<PolyDraft> polys;  ///< The ground, which comes before the connections.
    std::vector<Connection> connections;
    Bounds box;
  };

  bool is_current(std::uint32_t index) const;
  Status read(std::uint32_t index);
  void compare_polys(std::uint32_t index, std::uint32_t first, std::uint32_t end);
  void compare_connections(std::uint32_t index);
  TileBox tiles_under(const Bounds& box) const;
  void mark_stale(const Bounds& box);
  Status apply_tiles(Navigation& ground);
  Status apply_links(Navigation& ground);

  const dtNavMesh& detour_;
  std::vector<Source> sources_;  ///< By Detour's index.
  std::uint32_t next_source_ = 0, next_poly_ = 0;

  std::optional<NavMesh> level_;
  bool is_outgrown_ = false;
  std::vector<std::vector<dtPolyRef>> refs_;  ///< By our tile and polygon.
  std::map<std::uint32_t, dtPolyRef> link_refs_;
  std::set<std::uint32_t> stale_tiles_,
      stale_links_;  ///< Our tiles; and Detour's, whose connections changed.
  std::vector<LinkId> dead_links_;
};

}  // namespace throng
