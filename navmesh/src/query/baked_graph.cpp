// Landmarks (ALT; Goldberg and Harrelson, "Computing the shortest path: A* search meets graph theory", 2005):
// by the triangle inequality, two points are at least as far apart as their distances to any third differ. We
// place them by the paper's "farthest" rule, but in each region apart, and keep the distances in 16 bits.
#include "query/baked_graph.hpp"

#include <algorithm>

#include "jobs/float_mode.hpp"
#include "jobs/heap_jobs.hpp"
#include "query/coarse_search.hpp"
#include "query/heap.hpp"

namespace throng {
namespace {

constexpr float kNoWay = 1e30F;

/// Gives each region its own landmarks, each as far as can be from those before it.
class LandmarkPlacer {
 public:
  LandmarkPlacer(const NavGraph& graph, const Regions& regions) {
    std::vector<std::uint32_t> polys_before{0};
    for (std::uint32_t tile = 0; tile < graph.tile_count(); ++tile)
      polys_before.push_back(polys_before.back() + graph.tile_data(tile).infos.size());
    graph.for_each_poly([&](PolyId poly) {
      first_node_.push_back(nodes_.size());
      for (const auto& [at, to] : graph.portal_nodes(poly))
        nodes_.push_back({at, polys_before[tile_of(to)] + index_of(to)});
      region_of_.resize(nodes_.size(), regions.of(poly));
      region_count_ = std::max(region_count_, regions.of(poly) + 1);
    });
    first_node_.push_back(nodes_.size());
  }

  /// Returns the landmark distances' unit.
  float choose(std::span<const std::shared_ptr<TileData>> data) {
    std::vector<float> to_nearest = distances_from_furthest(std::vector<float>(nodes_.size()));
    float furthest = 1;
    for (const float distance : to_nearest)
      furthest = distance < kNoWay ? std::max(furthest, distance) : furthest;
    const float unit = 2 * furthest / 32000;  // No two points are further apart than by way of the first.

    for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
      const std::vector<float> distances = distances_from_furthest(to_nearest);
      std::size_t portal_node = 0;
      for (const auto& tile_data : data) {
        tile_data->landmark_distances.resize(tile_data->portal_nodes.size());
        for (LandmarkDistances& landmark_distances : tile_data->landmark_distances) {
          landmark_distances.to[landmark] =
              static_cast<std::int16_t>(std::min(distances[portal_node] / unit, 32000.0F));
          to_nearest[portal_node] = landmark == 0 ? distances[portal_node]
                                                  : std::min(to_nearest[portal_node], distances[portal_node]);
          ++portal_node;
        }
      }
    }
    return unit;
  }

 private:
  /// Dijkstra from the portal node of each region that has the highest score.
  std::vector<float> distances_from_furthest(const std::vector<float>& score) const {
    const auto none = static_cast<std::uint32_t>(nodes_.size());
    std::vector<std::uint32_t> sources(region_count_, none);
    for (std::uint32_t portal_node = 0; portal_node < nodes_.size(); ++portal_node) {
      std::uint32_t& source = sources[region_of_[portal_node]];
      if (source == none || score[portal_node] > score[source]) source = portal_node;
    }
    std::vector<float> distances(nodes_.size(), kNoWay);
    std::vector<HeapKey> heap;
    const auto reach = [&](std::uint32_t portal_node, float distance) {
      if (distance >= distances[portal_node]) return;
      distances[portal_node] = distance;
      heap.emplace_back();
      heap_push(heap.data(), heap.size() - 1, heap_key(distance, portal_node));
    };
    for (const std::uint32_t source : sources) {
      if (source != none) reach(source, 0);
    }
    while (!heap.empty()) {
      const HeapKey key = heap_pop(heap.data(), heap.size());
      heap.pop_back();
      if (cost_of(key) > distances[item_of(key)]) continue;
      const PortalNode& from = nodes_[item_of(key)];
      for (std::uint32_t portal_node = first_node_[from.to]; portal_node < first_node_[from.to + 1];
           ++portal_node) {
        if (distances[portal_node] > cost_of(key))
          reach(portal_node, cost_of(key) + length(nodes_[portal_node].at - from.at));
      }
    }
    return distances;
  }

  std::uint32_t region_count_ = 0;
  std::vector<PortalNode> nodes_;  ///< Of all polygons, which are counted from 0 across all tiles.
  std::vector<std::uint32_t> first_node_;
  std::vector<std::uint32_t> region_of_;
};

}  // namespace

std::shared_ptr<const BakedGraph> build_baked_graph(const NavMeshAccess::Data& source, Jobs& jobs) {
  const FloatMode mode;
  const Mesh& mesh = source.mesh;
  if (const std::optional<LevelIndex>& index = source.index) {
    const bool has_landmarks = index->landmark_unit > 0;
    const std::shared_ptr<const TileData> empty = std::make_shared<TileData>(make_tile_data(mesh, 0));
    NavGraph graph(mesh, {mesh.tiles.size(), empty}, has_landmarks ? index->landmark_unit : 1, source.bounds);
    auto regions = std::make_shared<const Regions>(graph, AreaMask{});
    return std::make_shared<BakedGraph>(
        BakedGraph{std::move(graph), std::move(regions), index->coarse, has_landmarks});
  }
  std::vector<std::shared_ptr<TileData>> data(mesh.tiles.size());
  for_each_on_heap(jobs, "tile data", data.size(), [&](std::uint32_t tile, std::uint32_t /*worker*/) {
    data[tile] = std::make_shared<TileData>(make_tile_data(mesh, tile));
  });
  const NavGraph without_landmarks(mesh, {data.begin(), data.end()}, 1, source.bounds);
  auto regions = std::make_shared<const Regions>(without_landmarks, AreaMask{});
  const float unit = LandmarkPlacer(without_landmarks, *regions).choose(data);
  return std::make_shared<BakedGraph>(BakedGraph{{mesh, {data.begin(), data.end()}, unit, source.bounds},
                                                 std::move(regions),
                                                 build_coarse_graph(without_landmarks),
                                                 true});
}

}  // namespace throng
