#pragma once

#include "carve/carved_mesh.hpp"
#include "query/baked_graph.hpp"

namespace throng {

/// The tiles of one mesh as a world's obstacles have left them, and the search graph that goes with those.
class DynamicTiles {
 public:
  /// What update_graph() replaced.
  struct Undo {
    const NavGraph* graph = nullptr;  ///< Null if nothing.
    std::vector<std::uint32_t> tiles;
    std::vector<std::shared_ptr<const TileData>> old_data;
  };

  DynamicTiles(const NavMesh& mesh, std::uint32_t max_obstacles)
      : carved(data_of(mesh).mesh, max_obstacles),
        baked_(data_of(mesh).baked.get()),
        graph_(&baked_->graph) {}

  const BakedGraph& baked() const { return *baked_; }
  const NavGraph& graph() const { return *graph_; }
  std::size_t bytes() const { return carved.bytes() + (own_graph_ ? own_graph_->bytes(&baked_->graph) : 0); }

  /// Brings the graph up to date with `carved`, unless the heap fails.
  Undo update_graph(const TileChanges& changes, Jobs& jobs);
  /// Takes that back, and the change to `carved` before it. It allocates nothing.
  void undo(const Undo& replaced);

  CarvedMesh carved;

 private:
  const BakedGraph* baked_;
  const NavGraph* graph_;
  std::unique_ptr<NavGraph> own_graph_;  ///< From the first rebuild on.
};

}  // namespace throng
