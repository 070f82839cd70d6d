// Run-length encoding of the open spans, with a strip of triangles for each run and union-find for islands.
// It stands in for Recast's regions and contours: the triangles cover the cells exactly from the start, so
// holes and ground that lies over itself need no care.
#include "bake/outline.hpp"

#include <algorithm>

#include "bake/tile_stages.hpp"

namespace throng::baking {
namespace {

constexpr int kNone = Triangulation::kNone;

/// Turns each run of like spans along x, or each stack of equal runs, into a strip of triangles.
class Tracer {
 public:
  Tracer(const WalkableField& field, double radius, double height_step)
      : field_(field), radius_(radius), height_step_(height_step), run_of_(field.spans.size(), kNone) {}

  Ground trace() {
    find_runs();
    find_repeats();
    const std::vector<double> sizes = island_sizes();
    for (int run = 0; run < std::ssize(runs_); ++run) {
      if (!runs_[run].stacked && sizes[island_of(run)] >= 4 * radius_ * radius_) add_strip(run);
    }
    ground_.mesh.weld();
    return std::move(ground_);
  }

 private:
  struct Run {
    SpanId first, last;
    int island;            ///< Leads to the island's first run.
    int below;             ///< The run to the south of all its spans, if there is one.
    int repeat = kNone;    ///< The run to the north, if both its ends go straight on from this one's.
    bool repeats = false;  ///< It is some run's `repeat`.
    bool stacked = false;  ///< It is in the strip of the run below.
    int east_edge = kNone;
    int first_north_edge = 0, end_north_edge = 0;  ///< Of `north_edges_`.
  };
  /// What lies across one side of a span: another run, or else an outline and its place.
  struct Side {
    int run;
    float height = 0, free_run = 0;

    bool operator==(const Side&) const = default;
  };
  static constexpr int kTileEdge = -2;
  static constexpr int kWall = -3;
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
    std::vector<int> last_below;  // By run.
    for (SpanId id = 0; id < std::ssize(field_.spans); ++id) {
      const Span& span = field_.spans[id];
      if (span.area == kClosed || !field_.in_tile(span)) continue;
      const auto run_at = [&](SpanId other) { return other != kNoSpan ? run_of_[other] : kNone; };
      int run = run_at(span.beside[west]);
      const int below = run_at(span.beside[south]);
      if (run == kNone || field_.spans[span.beside[west]].area != span.area) {
        const int before = run;
        run = static_cast<int>(runs_.size());
        runs_.push_back({id, id, run, below});
        last_below.push_back(below);
        unite(run, before);
        unite(run, below);
      } else if (below != last_below[run]) {
        last_below[run] = below;
        runs_[run].below = kNone;
        unite(run, below);
      }
      // On a single storey, the rest of the run follows in order.
      const auto follows = [&](SpanId next) {
        return field_.spans[next - 1].beside[east] == next && field_.spans[next].area == span.area &&
               field_.spans[next].x < field_.size && run_at(field_.spans[next].beside[south]) == below;
      };
      for (run_of_[id] = run; follows(id + 1);) run_of_[++id] = run;
      runs_[run].last = id;
    }
  }

  /// The height is of the side's start. Along a tile's edge it is exact, so that both tiles keep the same
  /// vertices.
  Side side_of(SpanId id, int direction) const {
    const int run = run_beside(id, direction);
    if (run != kNone) return {run};
    const float y = field_.corner_height(id, direction == east ? 1 : 0, direction == north ? 1 : 0);
    if (field_.open_beside(id, direction) != kNoSpan) return {kTileEdge, y};
    return {kWall, static_cast<float>(static_cast<int>(y / height_step_)),
            free_run(field_, radius_, id, direction)};
  }

  void find_repeats() {
    const auto goes_on = [&](SpanId from, SpanId to, int direction) {
      if (field_.spans[from].beside[north] != to) return false;
      const Side side = side_of(from, direction);
      return side.run < 0 && side == side_of(to, direction);
    };
    for (int index = 0; index < std::ssize(runs_); ++index) {
      Run& run = runs_[index];
      if (run.below == kNone) continue;
      Run& below = runs_[run.below];
      run.repeats = field_.spans[below.first].area == field_.spans[run.first].area &&
                    goes_on(below.first, run.first, west) && goes_on(below.last, run.last, east);
      if (run.repeats) below.repeat = index;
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

  /// Stops wherever what lies across changes, so that both sides agree. An outline also stops a cell before
  /// and after each change, which marks the ends of its straight stretches.
  void find_stops(const Run& run, int direction, std::vector<Stop>& stops) {
    sides_.clear();
    for (SpanId id = run.first;; id = field_.spans[id].beside[east]) {
      sides_.push_back(side_of(id, direction));
      if (id == run.last) break;
    }
    const int dz = direction == north ? 1 : 0;
    const auto changes = [&](std::size_t k) {
      return k == 0 || k == sides_.size() || sides_[k] != sides_[k - 1];
    };
    stops.clear();
    SpanId id = run.first;
    for (std::size_t k = 0; k < sides_.size(); ++k, id = field_.spans[id].beside[east]) {
      if (changes(k) || (sides_[k].run < 0 && (changes(k - 1) || changes(k + 1)))) {
        stops.push_back({add_corner(id, 0, dz), id});
      }
    }
    stops.push_back({add_corner(run.last, 1, dz), kNoSpan});
  }

  int north_edge_of(SpanId span) const {
    const Run& run = runs_[run_of_[span]];
    const auto edges = north_edges_.begin();
    return std::lower_bound(edges + run.first_north_edge, edges + run.end_north_edge, std::pair(span, 0))
        ->second;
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
      north_edges_.emplace_back(span, edge);
    } else if (direction == east) {
      runs_[run_of_[span]].east_edge = edge;
    } else {
      const int twin = direction == south ? north_edge_of(other) : runs_[run_of_[other]].east_edge;
      const bool alike = field_.spans[span].area == field_.spans[other].area;
      ground_.mesh.join(edge, twin, alike ? kNone : add_seam(SeamKind::area_edge));
    }
  }

  void add_strip(int index) {
    const Run run = runs_[index];
    // The first and last of equal runs keep their own strips, for the same reason.
    int top = index;
    while (run.repeats && runs_[top].repeat != kNone && runs_[runs_[top].repeat].repeat != kNone) {
      top = runs_[top].repeat;
      runs_[top].stacked = true;
    }
    Triangulation& mesh = ground_.mesh;
    find_stops(run, south, low_);
    find_stops(runs_[top], north, high_);
    runs_[top].first_north_edge = static_cast<int>(north_edges_.size());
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
    runs_[top].end_north_edge = static_cast<int>(north_edges_.size());
  }

  const WalkableField& field_;
  double radius_, height_step_;
  std::vector<int> run_of_;                          ///< By span.
  std::vector<std::pair<SpanId, int>> north_edges_;  ///< Spans, and the half-edges that start over them.
  std::vector<Side> sides_;
  std::vector<Run> runs_;
  std::vector<Stop> low_, high_;
  Ground ground_;
};

}  // namespace

Ground trace_ground(const WalkableField& field, double radius, double height_step) {
  return Tracer(field, radius, height_step).trace();
}

}  // namespace throng::baking
