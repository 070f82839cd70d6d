// The heights of uneven polygons, as planes that lanes can read.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "mesh/mesh.hpp"
#include "query/outline.hpp"

namespace throng {

/// The facets of one tile. Those of a polygon cover it and stay inside it; a level one has none.
struct TileFacets {
  std::vector<Outline> facets;
  std::vector<std::uint32_t> starts;  ///< For each polygon, and then the total.
};

TileFacets make_facets(const Tile& tile);

/// The edge of a facet that a point is furthest towards.
struct FacetEdge {
  std::uint32_t index;
  float reach;  ///< 0 at the centre and 1 on the edge.
};

inline FacetEdge furthest_edge(const Outline& facet, Vec2 point) {
  const Vec2 offset = point - facet.centre;
  FacetEdge furthest{0, dot(facet.edges[0], offset)};
  for (std::uint32_t edge = 1; edge < Outline::kFacetEdges; ++edge) {
    const float reach = dot(facet.edges[edge], offset);
    furthest = {reach > furthest.reach ? edge : furthest.index, std::max(reach, furthest.reach)};
  }
  return furthest;
}

/// How many places on the facet beyond the edge is stored; 0 if none is known.
inline int neighbor_offset(const Outline& facet, std::uint32_t edge) {
  return facet.neighbors[edge] - Outline::kNoNeighbor;
}

/// A point outside the facet has the height of its border.
inline float height_on(const Outline& facet, Vec2 point, float reach) {
  const float rise = dot(facet.slope(), point - facet.centre);
  return facet.y + (reach <= 1 ? rise : rise / reach);
}

struct FacetHeight {
  std::uint32_t facet;
  float y;
};

/// Finds a point of a polygon among its facets, from facets[first] on.
FacetHeight locate(std::span<const Outline> facets, Vec2 point, std::uint32_t first);

}  // namespace throng
