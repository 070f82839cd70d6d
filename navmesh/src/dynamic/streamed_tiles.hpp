#pragma once

#include "carve/carved_mesh.hpp"
#include "chunk/chunk.hpp"
#include "query/baked_graph.hpp"

namespace throng {

/// The baked tiles that one mesh has in a world: its own, those of chunks, and none. The graph follows from
/// which tile comes from where, whatever the order in which they came.
class StreamedTiles {
 public:
  /// A tile that is not the mesh's own.
  struct Source {
    std::uint32_t tile;
    std::shared_ptr<const Chunk> chunk;  ///< Null if it is unloaded.
  };
  struct Edit : Source {
    bool takes_own = false;
  };
  /// Each list is sorted.
  struct Changes {
    std::vector<std::uint32_t> replaced, relinked, refreshed;

    TileChanges for_carving() const { return {replaced, relinked}; }
  };

  explicit StreamedTiles(const NavMesh& mesh);

  const NavGraph& graph() const { return graph_; }
  const BakedGraph& own() const { return *own_; }
  std::span<const Source> sources() const { return sources_; }
  /// Null for one of the mesh's own.
  const Source* source_of(std::uint32_t tile) const;

  /// What it takes to fill the box from the chunk, or with null to unload it.
  std::vector<Edit> edits_for(TileBox box, const std::shared_ptr<const Chunk>& chunk) const;
  /// What it takes to have just these sources, which are sorted.
  std::vector<Edit> edits_for(std::span<const Source> wanted) const;
  Result<Changes> apply(std::span<const Edit> edits, Jobs& jobs, UndoLog& log);

  std::size_t table_bytes() const { return graph_.table_bytes() + bytes_of(sources_); }

 private:
  void set_source(const Edit& edit, UndoLog& log);
  OpenTile open_tile(std::uint32_t tile) const;
  Status link(std::uint32_t tile, UndoLog& log);
  TileData make_data(std::uint32_t tile, std::span<const std::uint32_t> replaced) const;
  bool lacks_landmarks(std::uint32_t tile) const;
  void repair_landmarks(std::vector<std::uint32_t>& refreshed, UndoLog& log);

  const BakedGraph* own_;
  NavGraph graph_;
  std::vector<Source> sources_;  ///< By tile.
  std::shared_ptr<const Tile> unloaded_;
};

/// Change the graph, and note in the log how to change it back.
void set_tile(NavGraph& graph, std::uint32_t tile, std::shared_ptr<const Tile> polygons, UndoLog& log);
void set_tile_data(NavGraph& graph, std::uint32_t tile, std::shared_ptr<const TileData> data, UndoLog& log);

}  // namespace throng
