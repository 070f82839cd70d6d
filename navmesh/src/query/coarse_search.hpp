// Finds where a route should leave the loaded ground, by A* over the coarse graph. It searches from the goal,
// and stops at the best entrance that the start can walk to.
#pragma once

#include "base/arena.hpp"
#include "mesh/coarse_graph.hpp"
#include "query/filtered_view.hpp"
#include "query/heap.hpp"

namespace throng {

CoarseGraph build_coarse_graph(const NavGraph& graph);

class CoarseSearch {
 public:
  /// Allocates if the graph is larger than any before.
  Status resize(Arena& arena, const CoarseGraph& graph);

  /// Not found() if the graph knows no way.
  NavLocation find_exit(const CoarseGraph& graph, const FilteredView& view, const NavLocation& from,
                        Vec3 goal);
  /// Of the last search.
  std::uint32_t work() const { return work_; }

 private:
  struct Visit {
    std::uint64_t search;  ///< The rest counts only if this is the current one.
    Vec3 entry;
    float cost;
    bool is_closed;
  };

  void reach(std::uint32_t node, Vec3 entry, float cost, Vec3 target);

  std::span<Visit> visits_;
  std::span<HeapKey> heap_;
  std::uint32_t heap_size_ = 0, work_ = 0;
  std::uint64_t search_ = 0;
};

}  // namespace throng
