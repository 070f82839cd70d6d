// Landmark distances of points that were not there when the landmarks were placed.
#pragma once

#include "query/nav_graph.hpp"

namespace throng {

/// Points of one polygon whose distances are known.
struct LandmarkSamples {
  std::span<const PortalNode> nodes;
  const LandmarkDistances* distances;

  static LandmarkSamples of(const NavGraph& graph, PolyId poly) {
    return {graph.portal_nodes(poly), graph.landmark_distances(poly)};
  }
  /// By way of the best of them for each landmark.
  LandmarkDistances at(Vec3 point, float unit) const;
};

inline LandmarkDistances landmark_distances_at(const NavGraph& graph, const NavLocation& location) {
  return LandmarkSamples::of(graph, location.poly).at(location.at, graph.landmark_unit());
}

/// Gives each polygon's portal nodes their distances from samples_of(its index), which are of the polygon
/// that it lies in. Taking ground away makes no path shorter, so they stay lower bounds.
void inherit_landmark_distances(TileData& data, float unit,
                                const std::function<LandmarkSamples(std::uint32_t)>& samples_of);

/// New ground can make paths shorter. Tiles that were baked on their own take their distances from the tiles
/// round them, by the Bellman-Ford algorithm. Where those then have a shorter way than they knew, the
/// difference is a saving, by which every bound is lowered.
///
/// `tiles` are sorted, and are all such tiles that touch each other. Returns their new data.
std::vector<TileData> repair_landmark_distances(const NavGraph& graph, std::span<const std::uint32_t> tiles);

}  // namespace throng
