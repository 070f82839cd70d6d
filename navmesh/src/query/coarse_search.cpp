#include "query/coarse_search.hpp"

#include <optional>
#include <utility>

#include "base/bits.hpp"

namespace throng {
namespace {

/// Ways from entrance to entrance zigzag, so the straight line underrates them by about this much.
constexpr float kZigzag = 1.25F;
constexpr std::uint32_t kWorkPerLookUp = 3;

Vec2 middle_of_cell(const Mesh& mesh, std::uint32_t tile, std::uint32_t cell) {
  const std::uint32_t row = cell / CoarseGraph::kSide;
  return corner_of(mesh, tile) +
         Vec2{cell % CoarseGraph::kSide + 0.5F, row + 0.5F} * (mesh.tile_size / CoarseGraph::kSide);
}

std::optional<std::uint32_t> node_at(const CoarseGraph& graph, const Mesh& mesh, Vec3 point) {
  const std::uint32_t tile = tile_at(mesh, flat(point));
  std::optional<std::uint32_t> best;
  float least = 1e30F;
  for (const CoarseGraph::Node& node : equal_span(graph.nodes, tile, &CoarseGraph::Node::tile)) {
    for (const std::uint32_t cell : SetBits(node.cells)) {
      const float distance =
          length(middle_of_cell(mesh, tile, cell) - flat(point)) + gap(point.y, node.bottom, node.top);
      if (distance >= least) continue;
      least = distance;
      best = &node - graph.nodes.data();
    }
  }
  return best;
}

/// The point of an entrance that is nearest to the straight line between two others.
Vec3 crossing_of(const CoarseGraph::Edge& edge, Vec3 from, Vec3 to) {
  const Vec2 heading = flat(to - from);
  const float across = cross(flat(edge.b - edge.a), heading);
  const float share = across != 0 ? cross(flat(from - edge.a), heading) / across : 0.5F;
  return edge.a + (edge.b - edge.a) * std::clamp(share, 0.05F, 0.95F);
}

void mark_cells(const NavGraph& graph, PolyId poly, CoarseGraph::Node& node) {
  const Mesh& mesh = graph.mesh();
  const auto place_of = [&](Vec2 point) {
    return (point - corner_of(mesh, node.tile)) * (1 / mesh.tile_size);
  };
  const auto& [low, high] = graph.box(poly);
  const Outline& outline = graph.outline(poly);
  const auto mark = [&](std::uint32_t cell) { node.cells |= std::uint64_t{1} << cell; };
  for_each_bucket(CoarseGraph::kSide, place_of(outline.centre), place_of(outline.centre), mark);
  for_each_bucket(CoarseGraph::kSide, place_of(flat(low)), place_of(flat(high)), [&](std::uint32_t cell) {
    if (outline.contains(middle_of_cell(mesh, node.tile, cell))) mark(cell);
  });
  node.bottom = std::min(node.bottom, low.y);
  node.top = std::max(node.top, high.y);
}

}  // namespace

CoarseGraph build_coarse_graph(const NavGraph& graph) {
  CoarseGraph coarse;
  std::vector<std::vector<std::uint32_t>> numbers(graph.tile_count());
  for (std::uint32_t tile = 0; tile < graph.tile_count(); ++tile) {
    for (const Component& component : graph.tile_data(tile).components->components) {
      numbers[tile].push_back(component.neighbor_count > 0 ? coarse.nodes.size() : kNoPoly);
      if (component.neighbor_count > 0)
        coarse.nodes.push_back({tile, 0, 0, kMaxCoordinate, -kMaxCoordinate, 0});
    }
  }
  const auto node_of = [&](PolyId poly) {
    return numbers[tile_of(poly)][graph.tile_data(tile_of(poly)).components->of_poly[index_of(poly)]];
  };
  std::vector<std::vector<CoarseGraph::Edge>> edges(coarse.nodes.size());
  graph.for_each_poly([&](PolyId poly) {
    if (node_of(poly) == kNoPoly) return;
    mark_cells(graph, poly, coarse.nodes[node_of(poly)]);
    std::vector<CoarseGraph::Edge>& own = edges[node_of(poly)];
    for (const Portal& portal : graph.portals(poly)) {
      if (tile_of(portal.to) == tile_of(poly)) continue;
      const CoarseGraph::Edge edge{node_of(portal.to), portal.a, portal.b};
      const auto known = std::ranges::find(own, edge.to, &CoarseGraph::Edge::to);
      if (known == own.end()) {
        own.push_back(edge);
      } else if (length(edge.b - edge.a) > length(known->b - known->a)) {
        *known = edge;
      }
    }
  });
  for (std::size_t node = 0; node < edges.size(); ++node) {
    coarse.nodes[node].first_edge = coarse.edges.size();
    coarse.nodes[node].edge_count = edges[node].size();
    coarse.edges.insert(coarse.edges.end(), edges[node].begin(), edges[node].end());
  }
  return coarse;
}

Status CoarseSearch::resize(Arena& arena, const CoarseGraph& graph) {
  if (graph.nodes.size() <= visits_.size() && graph.edges.size() < heap_.size()) return {};
  const std::uint64_t mark = arena.mark();
  const auto visits = arena.scratch<Visit>(std::max(graph.nodes.size(), visits_.size()));
  const auto heap = arena.scratch<HeapKey>(std::max(graph.edges.size() + 2, heap_.size()));
  THRONG_TRY(arena.settle(mark));
  arena.release(std::exchange(visits_, visits).data());
  arena.release(std::exchange(heap_, heap).data());
  return {};
}

void CoarseSearch::reach(std::uint32_t node, Vec3 entry, float cost, Vec3 target) {
  Visit& visit = visits_[node];
  const float total = cost + kZigzag * length(target - entry);
  if (visit.search == search_ &&
      (visit.is_closed || total >= visit.cost + kZigzag * length(target - visit.entry))) {
    return;
  }
  visit = {search_, entry, cost, false};
  heap_push(heap_.data(), heap_size_++, heap_key(total, node));
}

NavLocation CoarseSearch::find_exit(const CoarseGraph& graph, const FilteredView& view,
                                    const NavLocation& from, Vec3 goal) {
  const Mesh& mesh = view.graph().mesh();
  ++search_;
  heap_size_ = work_ = 0;
  if (const std::optional<std::uint32_t> first = node_at(graph, mesh, goal)) reach(*first, goal, 0, from.at);
  const auto reachable = [&, start = view.region(from.poly)](PolyId poly) {
    return view.leads_to(start, poly);
  };
  const auto is_loaded = [&](std::uint32_t node) { return !mesh.tiles[graph.nodes[node].tile]->is_unloaded; };

  NavLocation best;
  float least = 1e30F;
  while (heap_size_ > 0 && cost_of(heap_[0]) < least) {
    const std::uint32_t node = item_of(heap_pop(heap_.data(), heap_size_--));
    Visit& visit = visits_[node];
    if (std::exchange(visit.is_closed, true)) continue;
    ++work_;
    for (const CoarseGraph::Edge& edge : graph.edges_of(graph.nodes[node])) {
      const Vec3 at = crossing_of(edge, visit.entry, from.at);
      const float cost = visit.cost + length(at - visit.entry);
      NavLocation exit;
      if (is_loaded(edge.to)) {
        exit = nearest_location(view.graph(), at, goal_extent(mesh, 0), reachable);
        work_ += kWorkPerLookUp;
      }
      // Between two loaded tiles, the ground has shown that the graph is out of date.
      const float total = cost + kZigzag * length(from.at - at);
      if (!exit.found()) {
        reach(edge.to, at, cost, from.at);
      } else if (!is_loaded(node) && total < least) {
        least = total;
        best = exit;
      }
    }
  }
  return best;
}

}  // namespace throng
