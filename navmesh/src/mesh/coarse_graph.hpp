// What stays known of a level whose tiles are unloaded: which parts of each tile lead into which parts of the
// next. It is the abstract graph of HPA* (Botea, Mueller and Schaeffer, "Near optimal hierarchical
// path-finding", 2004), with one entrance for each pair of parts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/mesh.hpp"

namespace throng {

struct CoarseGraph {
  static constexpr std::uint32_t kSide = 8;

  /// A connected component of one tile, which leads out of it.
  struct Node {
    std::uint32_t tile;
    std::uint32_t first_edge, edge_count;
    float bottom, top;
    std::uint64_t cells;  ///< A bit for each square of a kSide by kSide grid over the tile that it covers.
  };
  /// The widest portal between two nodes.
  struct Edge {
    std::uint32_t to;
    Vec3 a, b;
  };

  std::span<const Edge> edges_of(const Node& node) const {
    return {edges.data() + node.first_edge, node.edge_count};
  }

  std::vector<Node> nodes;  ///< By tile.
  std::vector<Edge> edges;
};

}  // namespace throng
