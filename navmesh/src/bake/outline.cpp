#include "bake/outline.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <tuple>

namespace throng::baking {
namespace {

constexpr int kNone = Triangulation::kNone;

/// Turns each run of like spans along x into a strip of triangles.
class Tracer {
 public:
  explicit Tracer(const FloorField& field)
      : field_(field), run_of_(field.spans.size(), kNone), north_edge_(field.spans.size(), kNone) {}

  Ground trace(double least_island) {
    find_runs();
    const std::vector<double> sizes = island_sizes();
    for (int run = 0; run < std::ssize(runs_); ++run) {
      if (sizes[island_of(run)] >= least_island) add_strip(run);
    }
    ground_.mesh.weld();
    return std::move(ground_);
  }

 private:
  struct Run {
    SpanId first, last;
    int island;  ///< Leads to the island's first run.
    int east_edge = kNone;
  };
  /// A vertex along a strip's long side, and the span that starts there.
  struct Stop {
    int vertex;
    SpanId span;
  };

  int run_beside(SpanId span, int direction) const {
    const SpanId other = field_.open_beside(span, direction);
    return other != kNoSpan ? run_of_[other] : kNone;
  }

  int island_of(int run) {
    while (runs_[run].island != run) run = runs_[run].island = runs_[runs_[run].island].island;
    return run;
  }

  void unite(int run, int other) {
    if (other == kNone) return;
    const int a = island_of(run);
    const int b = island_of(other);
    runs_[std::max(a, b)].island = std::min(a, b);
  }

  void find_runs() {
    for (SpanId id = 0; id < std::ssize(field_.spans); ++id) {
      const Span& span = field_.spans[id];
      if (span.area == kSteep || !field_.in_tile(span)) continue;
      int run = run_beside(id, west);
      const bool starts = run == kNone || field_.spans[runs_[run].first].area != span.area;
      if (starts) {
        const int before = run;
        run = static_cast<int>(runs_.size());
        runs_.push_back({id, id, run});
        unite(run, before);
      }
      runs_[run].last = id;
      run_of_[id] = run;
      const int below = run_beside(id, south);
      if (starts || below != run_beside(span.beside[west], south)) unite(run, below);
    }
  }

  /// In cells. An island that reaches the tile's edge may go on, and counts as endless.
  std::vector<double> island_sizes() {
    std::vector<double> sizes(runs_.size());
    for (int run = 0; run < std::ssize(runs_); ++run) {
      const Span& first = field_.spans[runs_[run].first];
      const Span& last = field_.spans[runs_[run].last];
      const bool at_edge = std::min(first.x, first.z) == 0 || std::max(last.x, last.z) == field_.size - 1;
      sizes[island_of(run)] += at_edge ? 1e12 : last.x - first.x + 1;
    }
    return sizes;
  }

  int add_corner(SpanId id, int dx, int dz) {
    const Span& span = field_.spans[id];
    return ground_.mesh.add_vertex(
        {1.0 * span.x + dx, 1.0 * field_.corner_height(id, dx, dz), 1.0 * span.z + dz, id});
  }

  /// Stops wherever what lies across changes, so that both sides agree, and along an outline also
  /// wherever the height does.
  void find_stops(const Run& run, int direction, std::vector<Stop>& stops) {
    const int dz = direction == north ? 1 : 0;
    const auto across = [&](SpanId id) {
      const int other = run_beside(id, direction);
      if (other != kNone) return std::pair(other, 0);
      return std::pair(field_.open_beside(id, direction) != kNoSpan ? -2 : -3,
                       field_.corner_height(id, 0, dz));
    };
    stops.clear();
    std::pair before(kNone, 0);
    for (SpanId id = run.first;; id = field_.spans[id].beside[east]) {
      const std::pair here = across(id);
      const bool rises = here.first < 0 && here.second != field_.corner_height(id, 1, dz);
      if (here != before || rises) stops.push_back({add_corner(id, 0, dz), id});
      before = here;
      if (id == run.last) break;
    }
    stops.push_back({add_corner(run.last, 1, dz), kNoSpan});
  }

  int add_seam(SeamKind kind) {
    ground_.seams.push_back({kind, {}});
    return static_cast<int>(ground_.seams.size()) - 1;
  }

  /// Labels the edge on that side of the span, or joins it to the strip before. One that a later strip
  /// will join is left as it is.
  void attach(int edge, SpanId span, int direction) {
    const SpanId other = field_.open_beside(span, direction);
    if (other == kNoSpan || run_of_[other] == kNone) {
      ground_.mesh.join(edge, kNone, add_seam(other == kNoSpan ? SeamKind::wall : SeamKind::tile_edge));
    } else if (direction == north) {
      north_edge_[span] = edge;
    } else if (direction == east) {
      runs_[run_of_[span]].east_edge = edge;
    } else {
      const int twin = direction == south ? north_edge_[other] : runs_[run_of_[other]].east_edge;
      const bool alike = field_.spans[span].area == field_.spans[other].area;
      ground_.mesh.join(edge, twin, alike ? kNone : add_seam(SeamKind::area_edge));
    }
  }

  void add_strip(int index) {
    const Run run = runs_[index];
    Triangulation& mesh = ground_.mesh;
    find_stops(run, south, low_);
    find_stops(run, north, high_);
    const std::uint8_t area = field_.spans[run.first].area;
    int rung = kNone;
    for (std::size_t low = 0, high = 0; low + 1 < low_.size() || high + 1 < high_.size();) {
      const bool along_low =
          high + 1 == high_.size() || (low + 1 < low_.size() && mesh.vertices[low_[low + 1].vertex].x <=
                                                                    mesh.vertices[high_[high + 1].vertex].x);
      const int tip = along_low ? low_[low + 1].vertex : high_[high + 1].vertex;
      const int edge = mesh.add_face(high_[high].vertex, low_[low].vertex, tip, area);
      if (rung == kNone) {
        attach(edge, run.first, west);
      } else {
        mesh.join(edge, rung);
      }
      if (along_low) {
        attach(edge + 1, low_[low++].span, south);
      } else {
        attach(edge + 2, high_[high++].span, north);
      }
      rung = along_low ? edge + 2 : edge + 1;
    }
    attach(rung, run.last, east);
  }

  const FloorField& field_;
  std::vector<int> run_of_;      ///< By span.
  std::vector<int> north_edge_;  ///< By span: the half-edge that starts over it.
  std::vector<Run> runs_;
  std::vector<Stop> low_, high_;
  Ground ground_;
};

/// Drops the outline's vertices one by one, always the one that is missed least.
class Simplifier {
 public:
  Simplifier(Ground& ground, const OutlineTolerance& tolerance)
      : mesh_(ground.mesh), seams_(ground.seams), tolerance_(tolerance), keys_(mesh_.vertices.size()) {}

  void run() {
    // A vertex can be held in place by a neighbour that goes later.
    for (bool progress = true; progress;) {
      progress = false;
      for (int vertex = 0; vertex < std::ssize(mesh_.vertices); ++vertex) {
        if (is_inner(vertex)) progress |= mesh_.remove(vertex, kNone);
      }
      for (int vertex = 0; vertex < std::ssize(mesh_.vertices); ++vertex) enqueue(vertex);
      while (!queue_.empty()) progress |= drop(std::get<2>(queue_.extract(queue_.begin()).value()));
    }
  }

 private:
  /// The error, the new edge's length, and the vertex.
  using Key = std::tuple<double, double, int>;
  /// A vertex's two seams and their far ends.
  struct Bend {
    int before, after;
    int seam_before, seam_after;
  };

  bool is_inner(int vertex) {
    mesh_.fan_of(vertex, fan_);
    return !fan_.empty() &&
           std::all_of(fan_.begin(), fan_.end(), [&](int edge) { return mesh_.edges[edge].seam == kNone; });
  }

  std::optional<Bend> bend_at(int vertex) {
    mesh_.fan_of(vertex, fan_);
    if (fan_.empty()) return {};
    Bend bend{};
    int count = 0;
    const auto note = [&](int far, int seam) {
      if (seam == kNone) return;
      (count == 0 ? bend.after : bend.before) = far;
      (count++ == 0 ? bend.seam_after : bend.seam_before) = seam;
    };
    for (const int edge : fan_) note(mesh_.edges[Triangulation::next(edge)].from, mesh_.edges[edge].seam);
    const Triangulation::Edge& last = mesh_.edges[Triangulation::previous(fan_.back())];
    if (last.twin == kNone) note(last.from, last.seam);
    if (count != 2 || seams_[bend.seam_before].kind != seams_[bend.seam_after].kind) return {};
    return bend;
  }

  /// As a share of the tolerance.
  double error_of(const Vertex& point, const Vertex& a, const Vertex& b, SeamKind kind) const {
    const double dx = b.x - a.x;
    const double dz = b.z - a.z;
    const double t =
        std::clamp(((point.x - a.x) * dx + (point.z - a.z) * dz) / (dx * dx + dz * dz), 0.0, 1.0);
    const double off_x = a.x + t * dx - point.x;
    const double off_z = a.z + t * dz - point.z;
    const double side = turn(a, b, point);
    double allowed = kind == SeamKind::area_edge ? 1.05 : 1e-3;
    if (kind == SeamKind::wall) allowed = side > 0 ? tolerance_.outward : tolerance_.inward;
    const double off = side == 0 && t > 0 && t < 1 ? 0 : std::sqrt(off_x * off_x + off_z * off_z);
    return std::max(off / allowed, std::abs(a.y + t * (b.y - a.y) - point.y) / tolerance_.height);
  }

  void enqueue(int vertex) {
    queue_.erase(keys_[vertex]);
    const std::optional<Bend> bend = bend_at(vertex);
    if (!bend) return;
    const Vertex& a = mesh_.vertices[bend->before];
    const Vertex& b = mesh_.vertices[bend->after];
    const double length = std::abs(b.x - a.x) + std::abs(b.z - a.z);
    if (length == 0) return;
    const SeamKind kind = seams_[bend->seam_after].kind;
    double error = error_of(mesh_.vertices[vertex], a, b, kind);
    for (const int seam : {bend->seam_before, bend->seam_after}) {
      for (const int dropped : seams_[seam].dropped) {
        if (error <= 1) error = std::max(error, error_of(mesh_.vertices[dropped], a, b, kind));
      }
    }
    keys_[vertex] = {error, length, vertex};
    if (error <= 1) queue_.insert(keys_[vertex]);
  }

  bool drop(int vertex) {
    const std::optional<Bend> bend = bend_at(vertex);
    if (!bend || !mesh_.remove(vertex, bend->seam_before)) return false;
    std::vector<int>& dropped = seams_[bend->seam_before].dropped;
    const std::vector<int> more = std::move(seams_[bend->seam_after].dropped);
    dropped.push_back(vertex);
    dropped.insert(dropped.end(), more.begin(), more.end());
    enqueue(bend->before);
    enqueue(bend->after);
    return true;
  }

  Triangulation& mesh_;
  std::vector<Seam>& seams_;
  OutlineTolerance tolerance_;
  std::vector<Key> keys_;  ///< By vertex: its entry in the queue, if it has one.
  std::set<Key> queue_;
  std::vector<int> fan_;
};

}  // namespace

Ground trace_ground(const FloorField& field, double least_island) {
  return Tracer(field).trace(least_island);
}

void simplify(Ground& ground, const OutlineTolerance& tolerance) {
  Simplifier(ground, tolerance).run();
  ground.mesh.make_delaunay();
}

}  // namespace throng::baking
