#include "bake/shells.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>

namespace throng::baking {
namespace {

/// Corner k of triangle t is 3t + k, and stands also for the edge that leaves it.
using Corner = std::uint32_t;

Corner next(Corner corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
double dot(GridPoint a, GridPoint b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

struct HalfEdge {
  std::uint32_t low, high;  ///< Its two vertices.
  Corner corner;
};

/// What is summed over a shell's triangles.
struct Measures {
  GridPoint low, high;
  GridPoint apex;  ///< Any corner.
  double volume = 0, unsigned_volume = 0;
  bool open = false;
};

class ShellFinder {
 public:
  explicit ShellFinder(std::vector<GridTriangle>& triangles) : triangles_(triangles) {}

  std::vector<Shell> find() {
    weld();
    sort_edges();
    join_triangles();
    for (const Corner edge : find_rim()) measures_[triangles_[edge / 3].shell].open = true;
    return measure();
  }

 private:
  GridPoint point(Corner corner) const { return triangles_[corner / 3].corners[corner % 3]; }
  int direction(const HalfEdge& edge) const { return vertex_of_[edge.corner] == edge.low ? 1 : -1; }

  /// By place, since exporters split a vertex wherever its normal changes.
  void weld() {
    std::vector<std::tuple<float, float, float, Corner>> order;
    order.reserve(3 * triangles_.size());
    for (Corner corner = 0; corner < 3 * triangles_.size(); ++corner) {
      const GridPoint p = point(corner);
      order.emplace_back(p.x, p.y, p.z, corner);
    }
    std::ranges::sort(order);
    vertex_of_.resize(order.size());
    Corner first = std::get<Corner>(order[0]);
    for (const auto& [x, y, z, corner] : order) {
      const GridPoint p = point(first);
      if (x != p.x || y != p.y || z != p.z) first = corner;
      vertex_of_[corner] = first;
    }
  }

  void sort_edges() {
    edges_.reserve(vertex_of_.size());
    for (Corner corner = 0; corner < vertex_of_.size(); ++corner) {
      const auto [low, high] = std::minmax(vertex_of_[corner], vertex_of_[next(corner)]);
      edges_.push_back({low, high, corner});
    }
    std::ranges::sort(edges_, {}, [](const HalfEdge& e) { return std::tuple(e.low, e.high, e.corner); });
  }

  /// Visits the half-edges between each two vertices, and says whether as many run each way.
  template <typename Visit>
  void for_each_edge(Visit visit) {
    for (auto first = edges_.begin(), end = first; first != edges_.end(); first = end) {
      int balance = 0;
      for (; end != edges_.end() && end->low == first->low && end->high == first->high; ++end) {
        balance += direction(*end);
      }
      visit(std::span(first, end), balance == 0);
    }
  }

  void join_triangles() {
    std::vector<std::uint32_t> parent(triangles_.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](std::uint32_t triangle) {
      while (parent[triangle] != triangle) triangle = parent[triangle] = parent[parent[triangle]];
      return triangle;
    };
    for_each_edge([&](std::span<HalfEdge> halves, bool balanced) {
      if (!balanced) return;
      for (const HalfEdge& half : halves) {
        const std::uint32_t a = root(halves[0].corner / 3);
        const std::uint32_t b = root(half.corner / 3);
        parent[std::max(a, b)] = std::min(a, b);
      }
    });
    for (std::uint32_t index = 0; index < triangles_.size(); ++index) {
      const std::uint32_t first = root(index);
      const GridPoint corner = point(3 * index);
      triangles_[index].shell =
          first == index ? static_cast<std::uint32_t>(measures_.size()) : triangles_[first].shell;
      if (first == index) measures_.push_back({corner, corner, corner});
    }
  }

  /// The half-edges that have no twin in their own shell.
  std::vector<Corner> find_rim() {
    std::vector<Corner> rim;
    const auto shell_of = [&](const HalfEdge& half) { return triangles_[half.corner / 3].shell; };
    for_each_edge([&](std::span<HalfEdge> halves, bool balanced) {
      if (balanced) return;
      std::ranges::sort(halves, {}, [&](const HalfEdge& e) { return std::pair(shell_of(e), e.corner); });
      for (auto first = halves.begin(), end = first; first != halves.end(); first = end) {
        int balance = 0;
        for (; end != halves.end() && shell_of(*end) == shell_of(*first); ++end) balance += direction(*end);
        for (; first != end; ++first) {
          if (direction(*first) * balance <= 0) continue;
          rim.push_back(first->corner);
          balance -= direction(*first);
        }
      }
    });
    return rim;
  }

  std::vector<Shell> measure() {
    for (const GridTriangle& triangle : triangles_) {
      Measures& shell = measures_[triangle.shell];
      const auto& [a, b, c] = triangle.corners;
      const double volume = dot(a - shell.apex, normal_of(a, b, c));
      shell.volume += volume;
      shell.unsigned_volume += std::abs(volume);
      for (const GridPoint& p : triangle.corners) {
        shell.low = {std::min(shell.low.x, p.x), 0, std::min(shell.low.z, p.z)};
        shell.high = {std::max(shell.high.x, p.x), 0, std::max(shell.high.z, p.z)};
      }
    }
    std::vector<Shell> shells;
    shells.reserve(measures_.size());
    for (const Measures& shell : measures_) {
      // The volumes of a two-sided surface cancel.
      const bool encloses = !shell.open && std::abs(shell.volume) > 1e-6 * shell.unsigned_volume;
      const int facing = shell.volume > 0 ? 1 : -1;
      const GridPoint size = shell.high - shell.low;
      shells.push_back({static_cast<float>(size.x * size.z), encloses ? facing : 0});
    }
    return shells;
  }

  std::vector<GridTriangle>& triangles_;
  std::vector<std::uint32_t> vertex_of_;  ///< By corner.
  std::vector<HalfEdge> edges_;
  std::vector<Measures> measures_;  ///< By shell.
};

}  // namespace

std::vector<Shell> find_shells(std::vector<GridTriangle>& triangles) { return ShellFinder(triangles).find(); }

}  // namespace throng::baking
