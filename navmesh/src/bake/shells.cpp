// Finds closed surfaces in a triangle soup. Corners are welded, the faces round each edge are paired in
// radial order (as in Weiler's radial edge structure, 1988), and cracks at T-junctions are zipped shut.
// Holes are never filled: a roof or a bridge deck cannot be told from a box with no bottom.
// Recast has no such stage, and leaves floor inside solids.
#include "bake/shells.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "base/lists.hpp"

namespace throng::baking {
namespace {

/// Corner k of triangle t is 3t + k, and stands also for the edge that leaves it. A vertex is named by one
/// of its corners.
using Corner = std::uint32_t;

/// Bounds each search among neighbours, and the rounds of zipping. What lies beyond it stays open.
constexpr std::size_t kMostTries = 32;

Corner next(Corner corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
double dot(GridPoint a, GridPoint b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
GridPoint cross(GridPoint a, GridPoint b) { return normal_of({}, a, b); }

/// Grows with the angle of (x, y), from 0 to 4 in a full turn.
double pseudo_angle(double x, double y) {
  const double share = x != 0 ? x / (std::abs(x) + std::abs(y)) : 0;
  return y >= 0 ? 1 - share : 3 + share;
}

struct HalfEdge {
  Corner from, to;  ///< Vertices.
  Corner corner;

  bool forward() const { return from < to; }
  std::pair<Corner, Corner> ends() const { return std::minmax(from, to); }
};

/// Union-find. A set is named by its least member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  std::uint32_t find(std::uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }
  void join(const HalfEdge& a, const HalfEdge& b) {
    const auto [first, second] = std::minmax({find(a.corner / 3), find(b.corner / 3)});
    parent_[second] = first;
  }

 private:
  std::vector<std::uint32_t> parent_;
};

/// The signed volume of a surface, as a sum of tetrahedra.
struct Volume {
  double sum = 0, unsigned_sum = 0;

  void add(double part) {
    sum += part;
    unsigned_sum += std::abs(part);
  }
  /// As that of a two-sided surface does.
  bool cancels() const { return std::abs(sum) <= 1e-6 * unsigned_sum; }
};

class ShellFinder {
 public:
  ShellFinder(std::vector<GridTriangle>& triangles, double tolerance)
      : triangles_(triangles),
        tolerance_(tolerance),
        shells_(triangles.size()),
        clusters_(triangles.size()) {}

  std::vector<Shell> find() {
    weld();
    pair_edges();
    zip_cracks();
    return measure();
  }

 private:
  GridPoint point(Corner corner) const { return triangles_[corner / 3].corners[corner % 3]; }
  GridPoint welded(Corner corner) const { return point(vertex_of_[corner]); }

  /// By place, since exporters split a vertex wherever its normal changes. It sweeps along a unit vector
  /// that few walls are square to.
  void weld() {
    std::vector<std::pair<double, Corner>> order, vertices;
    order.reserve(3 * triangles_.size());
    for (Corner corner = 0; corner < 3 * triangles_.size(); ++corner) {
      order.emplace_back(dot(point(corner), {0.8147, 0.3371, 0.4718}), corner);
    }
    std::ranges::sort(order);
    vertex_of_.resize(order.size());
    for (const auto& [place, corner] : order) {
      vertex_of_[corner] = corner;
      for (std::size_t back = 1; back <= std::min(vertices.size(), kMostTries); ++back) {
        const auto [earlier, vertex] = vertices[vertices.size() - back];
        if (place - earlier > tolerance_) break;
        const GridPoint apart = point(corner) - point(vertex);
        if (dot(apart, apart) <= tolerance_ * tolerance_) vertex_of_[corner] = vertex;
      }
      if (vertex_of_[corner] == corner) vertices.emplace_back(place, corner);
    }
  }

  void pair_edges() {
    std::vector<HalfEdge> edges;
    edges.reserve(vertex_of_.size());
    for (Corner corner = 0; corner < vertex_of_.size(); ++corner) {
      const HalfEdge edge{vertex_of_[corner], vertex_of_[next(corner)], corner};
      if (edge.from != edge.to) edges.push_back(edge);
    }
    std::ranges::sort(edges, {}, [](const HalfEdge& e) { return std::pair(e.ends(), e.corner); });
    std::vector<HalfEdge> waiting;
    for (auto first = edges.begin(), end = first; first != edges.end(); first = end) {
      for (; end != edges.end() && end->ends() == first->ends(); ++end) clusters_.join(*first, *end);
      if (end - first > 2) sort_radially({first, end});
      // Like brackets round a circle: a forward face opens a wedge of solid, and a backward one closes it.
      const auto opened = static_cast<std::ptrdiff_t>(rim_.size());
      for (const HalfEdge& half : std::span(first, end)) {
        if (half.forward() || std::ssize(rim_) == opened) {
          (half.forward() ? rim_ : waiting).push_back(half);
        } else {
          close_wedge(half);
        }
      }
      auto left = waiting.begin();
      for (; left != waiting.end() && std::ssize(rim_) > opened; ++left) close_wedge(*left);
      rim_.insert(rim_.end(), left, waiting.end());
      waiting.clear();
    }
  }

  void close_wedge(const HalfEdge& half) {
    shells_.join(rim_.back(), half);
    rim_.pop_back();
  }

  /// Turns the way that leads behind a forward face. Of faces that lie on each other, the backward ones come
  /// first, so that a crate's bottom goes with its sides and not with the tile under it.
  void sort_radially(std::span<HalfEdge> halves) const {
    constexpr double kCoplanar = 0.005;
    const GridPoint start = point(halves[0].ends().first);
    const GridPoint axis = point(halves[0].ends().second) - start;
    const GridPoint across =
        cross(axis, std::abs(axis.x) > std::abs(axis.y) ? GridPoint{0, 1, 0} : GridPoint{1, 0, 0});
    const GridPoint onward = cross(across, axis);
    const double length = std::sqrt(dot(axis, axis));
    std::ranges::sort(halves, {}, [&](const HalfEdge& half) {
      const GridPoint out = welded(next(next(half.corner))) - start;
      const double angle = pseudo_angle(dot(out, across) * length, dot(out, onward));
      // Of a face that is there twice, the same copy must be the inner one at all its edges.
      const double sign = half.forward() ? 1 : -1;
      return std::pair(std::fmod(4 + angle + sign * kCoplanar, 4), -sign * half.corner);
    });
  }

  /// Whether `second`, which starts at the end of `first`, runs back along it.
  bool doubles_back(const HalfEdge& first, const HalfEdge& second) const {
    const GridPoint a = point(first.from) - point(first.to);
    const GridPoint b = point(second.to) - point(first.to);
    const GridPoint area = cross(a, b);
    return dot(a, b) > 0 && dot(area, area) <= tolerance_ * tolerance_ * std::max(dot(a, a), dot(b, b));
  }

  /// Replaces two edges of the rim that double back by one, until a crack with no width has none left.
  void zip_cracks() {
    std::ranges::sort(rim_, {}, [](const HalfEdge& e) { return std::pair(e.from, e.corner); });
    for (std::size_t round = 0; round < kMostTries; ++round) {
      for (HalfEdge& edge : rim_) {
        while (edge.from != edge.to) {
          auto onward = equal_span(rim_, edge.to, &HalfEdge::from);
          onward = onward.first(std::min(onward.size(), kMostTries));
          const auto back =
              std::ranges::find_if(onward, [&](const HalfEdge& e) { return doubles_back(edge, e); });
          if (back == onward.end()) break;
          shells_.join(edge, *back);
          clusters_.join(edge, *back);
          edge.to = std::exchange(back->to, back->from);
        }
      }
      if (std::erase_if(rim_, [](const HalfEdge& e) { return e.from == e.to; }) == 0) break;
    }
  }

  std::vector<Shell> measure() {
    struct Measures {
      std::uint32_t first;  ///< Triangle.
      GridPoint low, high;
      Volume volume;
      Volume cluster;  ///< In the first shell of a cluster: of all the closed ones in it.
      bool open = false;
    };
    std::vector<Measures> measures;
    for (std::uint32_t index = 0; index < triangles_.size(); ++index) {
      const std::uint32_t first = shells_.find(index);
      const GridPoint apex = welded(3 * first);
      triangles_[index].shell =
          first == index ? static_cast<std::uint32_t>(measures.size()) : triangles_[first].shell;
      if (first == index) measures.push_back({first, apex, apex});
      Measures& shell = measures[triangles_[index].shell];
      const GridPoint a = welded(3 * index);
      shell.volume.add(dot(a - apex, normal_of(a, welded(3 * index + 1), welded(3 * index + 2))));
      for (const GridPoint& p : triangles_[index].corners) {
        shell.low = {std::min(shell.low.x, p.x), 0, std::min(shell.low.z, p.z)};
        shell.high = {std::max(shell.high.x, p.x), 0, std::max(shell.high.z, p.z)};
      }
    }
    for (const HalfEdge& edge : rim_) measures[triangles_[edge.corner / 3].shell].open = true;
    // Each room of a two-sided building looks like a solid; only all of them together tell.
    const auto cluster_of = [&](const Measures& shell) -> Volume& {
      return measures[triangles_[clusters_.find(shell.first)].shell].cluster;
    };
    for (const Measures& shell : measures) cluster_of(shell).add(shell.open ? 0 : shell.volume.sum);
    std::vector<Shell> shells;
    shells.reserve(measures.size());
    for (const Measures& shell : measures) {
      const bool encloses = !shell.open && !shell.volume.cancels() && !cluster_of(shell).cancels();
      const int facing = shell.volume.sum > 0 ? 1 : -1;
      const GridPoint size = shell.high - shell.low;
      shells.push_back({static_cast<float>(size.x * size.z), encloses ? facing : 0});
    }
    return shells;
  }

  std::vector<GridTriangle>& triangles_;
  double tolerance_;
  DisjointSets shells_;            ///< Of triangles whose edges are paired.
  DisjointSets clusters_;          ///< Of triangles that share an edge at all.
  std::vector<Corner> vertex_of_;  ///< By corner.
  std::vector<HalfEdge> rim_;      ///< The half-edges that have no pair.
};

}  // namespace

std::vector<Shell> find_shells(std::vector<GridTriangle>& triangles, double tolerance) {
  return ShellFinder(triangles, tolerance).find();
}

}  // namespace throng::baking
