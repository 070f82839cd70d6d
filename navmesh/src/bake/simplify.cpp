// The contour at the agent's radius is a surface net (Gibson, "Constrained elastic surface nets", 1998),
// thinned as in Visvalingam and Whyatt, "Line generalisation by repeated elimination of points", 1993. Every
// change is made in the triangulation, so none can open or close a passage. Recast simplifies each
// contour alone, by Douglas-Peucker, and leaves its vertices on the grid.

#include <algorithm>
#include <cmath>
#include <optional>
#include <queue>
#include <tuple>

#include "bake/tile_stages.hpp"

namespace throng::baking {
namespace {

Vertex between(const Vertex& a, const Vertex& b, double share) {
  return {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share, a.span};
}

/// 0 abreast of a, and 1 abreast of b.
double share_along(const Vertex& a, const Vertex& b, const Vertex& point) {
  const double dx = b.x - a.x;
  const double dz = b.z - a.z;
  const double squared = dx * dx + dz * dz;
  return squared > 0 ? ((point.x - a.x) * dx + (point.z - a.z) * dz) / squared : 0;
}

Vertex nearest_on(const Vertex& a, const Vertex& b, const Vertex& point) {
  return between(a, b, std::clamp(share_along(a, b, point), 0.0, 1.0));
}

/// Through two points.
using Line = std::pair<Vertex, Vertex>;

std::optional<Vertex> intersection(const Line& first, const Line& second) {
  const double from = turn(second.first, second.second, first.first);
  const double to = turn(second.first, second.second, first.second);
  if (std::abs(from - to) < 1e-9) return {};
  return between(first.first, first.second, from / (from - to));
}

/// A vertex's two seams and their far ends.
struct Bend {
  int before, after;
  int seam_before, seam_after;
};

class Simplifier {
 public:
  Simplifier(const WalkableField& field, double radius, double height_tolerance, Ground& ground)
      : field_(field),
        mesh_(ground.mesh),
        seams_(ground.seams),
        radius_(radius),
        height_tolerance_(height_tolerance),
        outward_(std::clamp(radius / 3, 1e-3, 0.6)),
        stamps_(mesh_.vertices.size()) {}

  void run() {
    find_contour();
    // A vertex can be held in place by a neighbour that goes or moves later.
    for (bool progress = true; progress;) {
      progress = drop_vertices();
      mesh_.make_delaunay();
      for_each_vertex([&](int vertex) { progress |= move(vertex, contour_[vertex]); });
    }
    fit_corners();
    for (bool progress = true; progress;) {
      progress = false;
      for_each_vertex([&](int vertex) { progress |= collapse_edge_after(vertex); });
    }
  }

 private:
  /// Cells by which an edge may stray from the contour into the open.
  static constexpr double kInward = 0.8;

  /// The error, the new edge's length, the vertex and its stamp.
  using Key = std::tuple<double, double, int, int>;

  template <typename Visit>
  void for_each_vertex(Visit visit) {
    for (int vertex = 0; vertex < std::ssize(mesh_.vertices); ++vertex) {
      if (mesh_.has_vertex(vertex)) visit(vertex);
    }
  }

  Vertex on_floor(Vertex point) const {
    point.x = std::clamp(point.x, 0.0, 1.0 * field_.size);
    point.z = std::clamp(point.z, 0.0, 1.0 * field_.size);
    point.span = field_.walk_to(point.span, point.x, point.z);
    point.y = field_.height_at(point.span, point.x, point.z);
    return point;
  }

  /// Goes round a corner of the grid, first along x or first along z, to where the contour is crossed.
  std::optional<Vertex> crossing_near(const Vertex& corner, bool along_x) const {
    SpanId id = corner.span;
    for (int turns = 0; turns < 4; ++turns, along_x = !along_x) {
      const Span& span = field_.spans[id];
      const int direction = along_x ? (corner.x > span.x ? east : west) : (corner.z > span.z ? north : south);
      const SpanId other = field_.open_beside(id, direction);
      if (other == kNoSpan) {
        const double run = free_run(field_, radius_, id, direction);
        return Vertex{span.x + 0.5 + kStepX[direction] * run, 0, span.z + 0.5 + kStepZ[direction] * run, id};
      }
      id = other;
    }
    return {};
  }

  /// Whether both walls at a corner of a span go straight on, as those of a staircase of cells do not.
  bool is_square(const Vertex& corner) const {
    const Span& span = field_.spans[corner.span];
    const int along_x = corner.x > span.x ? east : west;
    const int along_z = corner.z > span.z ? north : south;
    const auto goes_on = [&](int wall, int other_wall) {
      const SpanId next = field_.open_beside(corner.span, opposite(other_wall));
      return next != kNoSpan && field_.open_beside(next, wall) == kNoSpan;
    };
    return goes_on(along_x, along_z) && goes_on(along_z, along_x);
  }

  void find_contour() {
    contour_ = mesh_.vertices;
    // A small radius leaves no closed cell between the two sides of a ledge, which must not come to overlap.
    const double slide = radius_ >= 0.5 ? 0.5 : 0;
    std::vector<std::optional<Line>> tile_edges(contour_.size());
    for (int edge = 0; edge < std::ssize(mesh_.edges); ++edge) {
      const int seam = mesh_.edges[edge].seam;
      if (seam == Triangulation::kNone || seams_[seam].kind != SeamKind::tile_edge) continue;
      for (const int end : {edge, Triangulation::next(edge)}) {
        std::optional<Line>& line = tile_edges[mesh_.edges[end].from];
        line = Line(mesh_.start(edge), mesh_.end(edge));
      }
    }
    for (std::size_t vertex = 0; vertex < contour_.size(); ++vertex) {
      const Vertex corner = contour_[vertex];
      const std::optional<Vertex> first = crossing_near(corner, true);
      const std::optional<Vertex> second = crossing_near(corner, false);
      if (!first || !second) continue;
      Vertex point = between(*first, *second, 0.5);
      if (first->span == second->span && is_square(corner)) point = {first->x, 0, second->z, corner.span};
      if (tile_edges[vertex]) {
        // It slides along the tile's edge, to the same point as in the next tile.
        const bool fixed_x = corner.x == 0 || corner.x == field_.size;
        const bool fixed_z = corner.z == 0 || corner.z == field_.size;
        point = intersection({*first, *second}, *tile_edges[vertex]).value_or(point);
        point.x = fixed_x ? corner.x : std::clamp(point.x, corner.x - slide, corner.x + slide);
        point.z = fixed_z ? corner.z : std::clamp(point.z, corner.z - slide, corner.z + slide);
      }
      contour_[vertex] = on_floor(point);
    }
  }

  bool move(int vertex, const Vertex& to) {
    const Vertex& from = mesh_.vertices[vertex];
    return (from.x != to.x || from.z != to.z) && mesh_.move(vertex, to);
  }

  bool is_inner(int vertex) {
    mesh_.fan_of(vertex, fan_);
    return std::ranges::all_of(fan_,
                               [&](int edge) { return mesh_.edges[edge].seam == Triangulation::kNone; });
  }

  std::optional<Bend> bend_at(int vertex) {
    mesh_.fan_of(vertex, fan_);
    if (fan_.empty()) return {};
    Bend bend{};
    int count = 0;
    const auto note = [&](int far, int seam) {
      if (seam == Triangulation::kNone) return;
      (count == 0 ? bend.after : bend.before) = far;
      (count++ == 0 ? bend.seam_after : bend.seam_before) = seam;
    };
    for (const int edge : fan_) note(mesh_.edges[Triangulation::next(edge)].from, mesh_.edges[edge].seam);
    const Triangulation::Edge& last = mesh_.edges[Triangulation::previous(fan_.back())];
    if (last.twin == Triangulation::kNone) note(last.from, last.seam);
    if (count != 2 || seams_[bend.seam_before].kind != seams_[bend.seam_after].kind) return {};
    return bend;
  }

  std::optional<Bend> wall_bend_at(int vertex) {
    const std::optional<Bend> bend = bend_at(vertex);
    return bend && seams_[bend->seam_after].kind == SeamKind::wall ? bend : std::nullopt;
  }

  /// As a share of the tolerance.
  double error_of(const Vertex& point, const Vertex& a, const Vertex& b, SeamKind kind) const {
    const Vertex nearest = nearest_on(a, b, point);
    double allowed = kind == SeamKind::area_edge ? 1.05 : 1e-3;
    if (kind == SeamKind::wall) allowed = turn(a, b, point) > 0 ? outward_ : kInward;
    return std::max(distance(nearest, point) / allowed, std::abs(nearest.y - point.y) / height_tolerance_);
  }

  void enqueue(int vertex) {
    ++stamps_[vertex];
    const std::optional<Bend> bend = bend_at(vertex);
    if (!bend) return;
    const Vertex& a = contour_[bend->before];
    const Vertex& b = contour_[bend->after];
    const double length = std::abs(b.x - a.x) + std::abs(b.z - a.z);
    if (length == 0) return;
    const SeamKind kind = seams_[bend->seam_after].kind;
    double error = error_of(contour_[vertex], a, b, kind);
    for (const int seam : {bend->seam_before, bend->seam_after}) {
      for (const int dropped : seams_[seam].dropped) {
        if (error <= 1) error = std::max(error, error_of(contour_[dropped], a, b, kind));
      }
    }
    // Errors that are all but equal tie, so that short edges go first and the lists of dropped vertices
    // grow evenly.
    if (error <= 1) queue_.emplace(static_cast<int>(16 * error), length, vertex, stamps_[vertex]);
  }

  bool drop(int vertex, const Bend& bend) {
    if (!mesh_.remove(vertex, bend.seam_before)) return false;
    std::vector<int>& dropped = seams_[bend.seam_before].dropped;
    const std::vector<int> more = std::move(seams_[bend.seam_after].dropped);
    dropped.push_back(vertex);
    dropped.insert(dropped.end(), more.begin(), more.end());
    return true;
  }

  /// Always the one that is missed least.
  bool drop_vertices() {
    bool progress = false;
    for_each_vertex(
        [&](int vertex) { progress |= is_inner(vertex) && mesh_.remove(vertex, Triangulation::kNone); });
    for_each_vertex([&](int vertex) { enqueue(vertex); });
    while (!queue_.empty()) {
      const auto [error, length, vertex, stamp] = queue_.top();
      queue_.pop();
      const std::optional<Bend> bend = stamp == stamps_[vertex] ? bend_at(vertex) : std::nullopt;
      if (!bend || !drop(vertex, *bend)) continue;
      enqueue(bend->before);
      enqueue(bend->after);
      progress = true;
    }
    return progress;
  }

  /// Through the contour a quarter of the way from each end of an edge, where corners no longer bend it.
  Line fitted_line(int from, int to, int seam) const {
    const Vertex& a = contour_[from];
    const Vertex& b = contour_[to];
    const auto contour_at = [&](double share) {
      std::pair<double, const Vertex*> before(0, &a);
      std::pair<double, const Vertex*> after(1, &b);
      for (const int dropped : seams_[seam].dropped) {
        const double own = share_along(a, b, contour_[dropped]);
        if (own <= share && own > before.first) before = {own, &contour_[dropped]};
        if (own > share && own < after.first) after = {own, &contour_[dropped]};
      }
      return between(*before.second, *after.second, (share - before.first) / (after.first - before.first));
    };
    return {contour_at(0.25), contour_at(0.75)};
  }

  /// The width of the passage beside a vertex, if it were at that point.
  double room_at(int vertex, const Vertex& point, const Bend& bend) {
    mesh_.fan_of(vertex, fan_);
    double room = kFarFromWalls;
    for (const int edge : fan_) {
      const int far = Triangulation::next(edge);
      if (mesh_.edges[far].from == bend.after) continue;
      const bool across = mesh_.edges[far].twin == Triangulation::kNone &&
                          mesh_.edges[Triangulation::next(far)].from != bend.before;
      room = std::min(room, distance(point, across ? nearest_on(mesh_.start(far), mesh_.end(far), point)
                                                   : mesh_.start(far)));
    }
    return room;
  }

  /// Whether a vertex may be `away` cells off the contour. Round a wall's corner the contour is an arc, and
  /// one vertex stands for a right angle of it, unless that would narrow a tight passage.
  bool may_stray(int vertex, const Bend& bend, const Vertex& point, double away) {
    const bool round_wall = turn(mesh_.vertices[bend.before], point, mesh_.vertices[bend.after]) < 0;
    if (!round_wall) return away <= std::min(0.75 * radius_, kInward);
    const double room = room_at(vertex, point, bend);
    return away <= 0.42 * radius_ + kInward &&
           (room >= 1.5 || room >= room_at(vertex, mesh_.vertices[vertex], bend));
  }

  /// Puts each corner where the lines of its two edges meet.
  void fit_corners() {
    for_each_vertex([&](int vertex) {
      const std::optional<Bend> bend = wall_bend_at(vertex);
      if (!bend) return;
      const Line first = fitted_line(bend->before, vertex, bend->seam_before);
      const Line second = fitted_line(vertex, bend->after, bend->seam_after);
      const Vertex& home = contour_[vertex];
      const auto abreast = [&](const Line& line) {
        return between(line.first, line.second, share_along(line.first, line.second, home));
      };
      for (std::optional<Vertex> point :
           {intersection(first, second), std::optional(between(abreast(first), abreast(second), 0.5))}) {
        if (!point || !may_stray(vertex, *bend, *point, distance(*point, home))) continue;
        point->span = home.span;
        if (mesh_.move(vertex, on_floor(*point))) break;
      }
    });
  }

  /// Replaces a short edge by the corner where the edges before and after it meet.
  bool collapse_edge_after(int vertex) {
    const std::optional<Bend> bend = wall_bend_at(vertex);
    const std::optional<Bend> next = bend ? wall_bend_at(bend->after) : std::nullopt;
    if (!next) return false;
    const Vertex a = mesh_.vertices[bend->before];
    const Vertex b = mesh_.vertices[vertex];
    const Vertex c = mesh_.vertices[bend->after];
    const Vertex d = mesh_.vertices[next->after];
    std::optional<Vertex> corner = intersection({b, a}, {c, d});
    if (!corner || share_along(a, b, *corner) < 1 || share_along(c, d, *corner) > 0) return false;
    if (distance(b, c) > 2 * radius_ + 2 || std::abs(b.y - c.y) > height_tolerance_ / 2) return false;
    double away = distance(*corner, nearest_on(contour_[vertex], contour_[bend->after], *corner));
    for (const int dropped : seams_[bend->seam_after].dropped)
      away = std::min(away, distance(*corner, contour_[dropped]));
    if (!may_stray(vertex, *bend, *corner, away) || !may_stray(bend->after, *next, *corner, away))
      return false;
    const Vertex to = on_floor(*corner);
    return merge_at(to, vertex, bend->after, *next) || merge_at(to, bend->after, vertex, *bend);
  }

  bool merge_at(const Vertex& to, int kept, int dropped, const Bend& bend_of_dropped) {
    const Vertex from = mesh_.vertices[kept];
    if (!mesh_.move(kept, to)) return false;
    if (drop(dropped, bend_of_dropped)) return true;
    mesh_.move(kept, from);
    return false;
  }

  const WalkableField& field_;
  Triangulation& mesh_;
  std::vector<Seam>& seams_;
  double radius_, height_tolerance_;
  double outward_;               ///< Cells by which an edge may stray from the contour towards a wall.
  std::vector<Vertex> contour_;  ///< By vertex: the point near it that is the radius from the walls.
  std::vector<int> stamps_;      ///< By vertex: only its latest key counts.
  std::priority_queue<Key, std::vector<Key>, std::greater<>> queue_;
  std::vector<int> fan_;
};

}  // namespace

void simplify(const WalkableField& field, double radius, double height_tolerance, Ground& ground) {
  Simplifier(field, radius, height_tolerance, ground).run();
  ground.mesh.make_delaunay();
}

}  // namespace throng::baking
