#pragma once

#include "dynamic/streamed_tiles.hpp"

namespace throng {

/// The tiles of one mesh as a world's chunks and obstacles have left them, and the search graph that goes
/// with those.
class DynamicTiles {
 public:
  DynamicTiles(const NavMesh& mesh, std::uint32_t max_obstacles);

  const NavGraph& graph() const { return graph_; }
  /// The mesh as it was before the last update_graph().
  const Mesh& before() const { return before_; }
  std::size_t bytes() const;

  /// Brings the graph up to date with `carved`, and with the tiles whose baked data changed. Returns the
  /// tiles whose data it replaced, in rising order.
  std::span<const std::uint32_t> update_graph(const TileChanges& changes,
                                              std::span<const std::uint32_t> rebaked, Jobs& jobs,
                                              UndoLog& log);
  /// Follows that once it stands.
  void count_bytes();

  std::unique_ptr<StreamedTiles> streamed;  ///< On the heap, since `carved` points into it.
  CarvedMesh carved;

 private:
  std::shared_ptr<const TileData> make_data(std::uint32_t tile, std::span<const std::uint32_t> rebuilt) const;

  NavGraph graph_;
  Mesh before_;
  std::vector<std::uint32_t> refreshed_;
  std::vector<std::uint32_t> tile_bytes_;  ///< Of what each tile does not share with the baked mesh.
  std::size_t all_tile_bytes_ = 0;
};

}  // namespace throng
