// What can be reached from where, known without a search. A region is a connected part of the ground, and is
// kept as a label on the components of each tile. A change to some tiles labels only their components, unless
// it joins two regions, when the smaller is labelled again, or cuts one, when all sides but one are.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "mesh/undo_log.hpp"
#include "query/reachability.hpp"
#include "query/surface.hpp"

namespace throng {

/// The parts of the ground within which one can walk from anywhere to anywhere. Each patch of a closed
/// area is a region too, with passages that lead out only.
///
/// The numbers of regions depend on the history of changes. No result may depend on them.
class Regions {
 public:
  Regions(const NavGraph& graph, AreaMask access);

  /// Follows a change of the areas that are open, and of the graph at `tiles`. These are sorted, and include
  /// those beside each tile whose polygons changed.
  void update(const NavGraph& graph, AreaMask access, std::span<const std::uint32_t> tiles, UndoLog& log);

  std::uint32_t of(PolyId poly) const {
    const std::uint32_t sole = sole_labels_[tile_of(poly)];
    return sole != kNoRegion ? sole : label(node_of(poly));
  }
  void list_exits(std::vector<RegionEdge>& edges) const;

  /// Closed regions have none.
  GroundSize size(std::uint32_t region) const { return regions_[region].size; }
  GroundSize total_size() const { return total_size_; }
  bool has_frontier(std::uint32_t region) const { return regions_[region].frontiers > 0; }
  /// Only while there is open ground.
  std::uint32_t largest() const { return largest_; }

  /// It holds all their tiles, and may be larger than it need be.
  TileBox box_of(std::span<const std::uint32_t> regions) const {
    TileBox box;
    for (const std::uint32_t region : regions) box.add(regions_[region].box);
    return box;
  }
  /// Of the open ground that the sorted regions have in a tile.
  GroundSize size_in(std::uint32_t tile, std::span<const std::uint32_t> regions) const;
  /// Visits the tiles that hold open ground of the sorted regions, in rising order.
  template <typename Visit>
  void for_each_tile(const Mesh& mesh, std::span<const std::uint32_t> regions, const Visit& visit) const {
    box_of(regions).for_each(mesh, 0, [&](std::uint32_t tile) {
      if (size_in(tile, regions) > 0) visit(tile);
    });
  }

  /// Evenly by area, on all open ground or in the sorted regions. kNoPoly if there is none.
  PolyId random_poly(const NavGraph& graph, Random& random) const;
  PolyId random_poly(const NavGraph& graph, std::span<const std::uint32_t> regions, Random& random) const;

  std::size_t bytes() const;

 private:
  /// A component, numbered as a polygon would be.
  using Node = std::uint32_t;
  static constexpr std::uint32_t kNoRegion = 0xFFFFFFFF;

  struct Region {
    GroundSize size = 0;
    std::uint32_t components = 0, frontiers = 0;
    TileBox box;  ///< It only grows.
    bool is_listed_free = false;
  };
  struct TileLabels {
    std::shared_ptr<const TileComponents> parts;
    std::vector<std::uint32_t> labels;
  };
  class Partition;

  Node node_of(PolyId poly) const {
    return poly_id(tile_of(poly), tiles_[tile_of(poly)].parts->of_poly[index_of(poly)]);
  }
  const Component& component(Node node) const {
    return tiles_[tile_of(node)].parts->components[index_of(node)];
  }
  std::uint32_t label(Node node) const { return tiles_[tile_of(node)].labels[index_of(node)]; }
  template <typename Visit>
  void for_each_joined(Node node, const Visit& visit) const;

  TileLabels unlabelled(const NavGraph& graph, std::uint32_t tile) const;
  void find_sole_label(std::uint32_t tile);
  void swap_tile(std::uint32_t tile, TileLabels& other);
  void relabel(Node node, std::uint32_t region);
  void set_label(Node node, std::uint32_t region, UndoLog* log);
  void flood(Node seed, std::uint32_t region, UndoLog* log);
  std::uint32_t unused_region();
  void label_cut_off(Partition& before, Partition& after, UndoLog& log);
  void label_anew(std::span<const Node> nodes, UndoLog* log);
  void find_largest();

  AreaMask access_;
  std::vector<TileLabels> tiles_;
  /// By tile. With the mesh in their place, the undoing of each label would need memory from the heap.
  std::vector<TileBox> boxes_;
  /// By tile: its region, if it has just one. In a large mesh that spares three cache misses.
  std::vector<std::uint32_t> sole_labels_;
  std::vector<GroundSize> size_tree_;  ///< A Fenwick tree of the tiles' sizes.
  std::vector<Region> regions_;
  std::vector<std::uint32_t> free_;  ///< Regions that were empty when they were listed.
  std::vector<std::uint32_t> tiles_with_closed_;
  GroundSize total_size_ = 0;
  std::uint32_t largest_ = 0;
  std::size_t tile_bytes_ = 0;
};

}  // namespace throng
