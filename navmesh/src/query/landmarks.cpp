#include "query/landmarks.hpp"

#include <deque>

namespace throng {
namespace {

constexpr float kNoDistance = 1e30F;
/// In the landmarks' unit: as far as a stored distance goes.
constexpr float kFurthest = 32000;

class LandmarkRepair {
 public:
  LandmarkRepair(const NavGraph& graph, std::span<const std::uint32_t> tiles) : graph_(graph), tiles_(tiles) {
    for (const std::uint32_t tile : tiles) {
      first_nodes_.push_back(nodes_.size());
      for (const PortalNode& portal_node : graph.tile_data(tile).portal_nodes) {
        Node& node = nodes_.emplace_back(Node{portal_node});
        node.distances.fill(kNoDistance);
      }
    }
  }

  std::vector<TileData> run() {
    for_each_way_out([&](PolyId poly, const Node& node, const LandmarkDistances& known) {
      Distances distances;
      std::ranges::copy(known.to, distances.begin());
      enter(poly, node.portal.at, distances);
    });
    for (; !queue_.empty(); queue_.pop_front()) {
      Node& node = nodes_[queue_.front()];
      node.is_queued = false;
      enter(node.portal.to, node.portal.at, node.distances);
    }

    std::vector<TileData> repaired;
    const Node* node = nodes_.data();
    for (const std::uint32_t tile : tiles_) {
      TileData& data = repaired.emplace_back(graph_.tile_data(tile));
      data.landmark_savings = {};
      for (LandmarkDistances& distances : data.landmark_distances) {
        std::ranges::transform(node++->distances, distances.to.begin(), [](float distance) {
          return static_cast<std::int16_t>(distance < kNoDistance ? std::min(distance, kFurthest) : 0);
        });
      }
    }
    auto& savings = repaired[0].landmark_savings.to;
    for_each_way_out([&](PolyId /*poly*/, const Node& out, const LandmarkDistances& known) {
      for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
        const float saved = std::max(known.to[landmark] - out.distances[landmark], 0.0F);
        savings[landmark] = std::max(savings[landmark], static_cast<std::int16_t>(saved));
      }
    });
    return repaired;
  }

 private:
  using Distances = std::array<float, kLandmarks>;
  struct Node {
    PortalNode portal;
    Distances distances;
    bool is_queued;
  };

  bool is_inside(PolyId poly) const { return std::ranges::binary_search(tiles_, tile_of(poly)); }
  std::span<Node> nodes_of(PolyId poly) {
    const std::size_t place = std::ranges::lower_bound(tiles_, tile_of(poly)) - tiles_.begin();
    const PolyInfo& info = graph_.info(poly);
    return std::span(nodes_).subspan(first_nodes_[place] + info.first_portal_node, info.portal_node_count);
  }

  /// Visits the nodes that lead into other tiles, with the distances that those have there.
  template <typename Visit>
  void for_each_way_out(const Visit& visit) {
    for (const std::uint32_t tile : tiles_) {
      for (std::uint32_t index = 0; index < graph_.tile_data(tile).infos.size(); ++index) {
        for (const Node& node : nodes_of(poly_id(tile, index))) {
          if (is_inside(node.portal.to)) continue;
          visit(poly_id(tile, index), node, landmark_distances_at(graph_, {node.portal.at, node.portal.to}));
        }
      }
    }
  }

  void enter(PolyId poly, Vec3 at, const Distances& distances) {
    for (Node& node : nodes_of(poly)) {
      const float step = length(node.portal.at - at) / graph_.landmark_unit();
      int shorter = 0;
      for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
        const float distance = distances[landmark] + step;
        shorter |= distance + 1 < node.distances[landmark] ? 1 : 0;  // Less than a unit is not worth a visit.
        node.distances[landmark] = std::min(node.distances[landmark], distance);
      }
      if (shorter == 0 || node.is_queued || !is_inside(node.portal.to)) continue;
      node.is_queued = true;
      queue_.push_back(&node - nodes_.data());
    }
  }

  const NavGraph& graph_;
  std::span<const std::uint32_t> tiles_;
  std::vector<std::size_t> first_nodes_;
  std::vector<Node> nodes_;
  std::deque<std::size_t> queue_;
};

}  // namespace

LandmarkDistances LandmarkSamples::at(Vec3 point, float unit) const {
  LandmarkDistances result{};
  if (nodes.empty()) return result;
  constexpr std::int16_t kMost = INT16_MAX;
  result.to.fill(kMost);
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const float units = length(nodes[node].at - point) / unit;
    const auto step = static_cast<std::int16_t>(std::min(units, static_cast<float>(kMost)));
    const auto room = static_cast<std::int16_t>(kMost - step);
    for (std::uint32_t landmark = 0; landmark < kLandmarks; ++landmark) {
      const auto by_node = static_cast<std::int16_t>(std::min(distances[node].to[landmark], room) + step);
      result.to[landmark] = std::min(result.to[landmark], by_node);
    }
  }
  return result;
}

void inherit_landmark_distances(TileData& data, float unit,
                                const std::function<LandmarkSamples(std::uint32_t)>& samples_of) {
  data.landmark_distances.reserve(data.portal_nodes.size());
  for (std::uint32_t index = 0; index < data.infos.size(); ++index) {
    const LandmarkSamples known = samples_of(index);
    const PolyInfo& info = data.infos[index];
    for (const PortalNode& node :
         std::span(data.portal_nodes).subspan(info.first_portal_node, info.portal_node_count)) {
      const auto same = std::ranges::find(known.nodes, node.at, &PortalNode::at);
      data.landmark_distances.push_back(
          same != known.nodes.end() ? known.distances[same - known.nodes.begin()] : known.at(node.at, unit));
    }
  }
}

std::vector<TileData> repair_landmark_distances(const NavGraph& graph, std::span<const std::uint32_t> tiles) {
  return LandmarkRepair(graph, tiles).run();
}

}  // namespace throng
