#include "bake/relief.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "mesh/tile_draft.hpp"

namespace throng::baking {
namespace {

constexpr std::size_t kMaxDetailFaces = 200;
static_assert(kMaxDetailFaces < kMaxPolyTriangles);
constexpr std::size_t kMaxBendsPerEdge = 16;

/// Splits the outline's edge that leaves `from`.
int split_outline(Triangulation& mesh, int from, const Vertex& at) {
  std::vector<int> fan;
  mesh.fan_of(from, fan);
  return mesh.split(fan.front(), at);
}

}  // namespace

Relief::Relief(const FloorField& field) : field_(field) {
  const int side = field.size + 2 * field.border;
  if (!field.level) visits_.resize(side * side);
}

/// Finds the spans in and just round a convex outline or a segment, on the storey of its first vertex.
void Relief::gather(std::span<const Vertex> outline) {
  const double left = std::ranges::min(outline, {}, &Vertex::x).x - 1.5;
  const double right = std::ranges::max(outline, {}, &Vertex::x).x + 1.5;
  const double front = std::ranges::min(outline, {}, &Vertex::z).z - 1.5;
  const double back = std::ranges::max(outline, {}, &Vertex::z).z + 1.5;
  double margins[3];
  const auto after = [&](std::size_t k) -> const Vertex& {
    return outline[k + 1 == outline.size() ? 0 : k + 1];
  };
  for (std::size_t k = 0; k < outline.size(); ++k) margins[k] = -1.5 * distance(outline[k], after(k));

  ++visit_;
  found_.clear();
  const auto take = [&](SpanId id) {
    if (id == kNoSpan) return;
    const Span& span = field_.spans[id];
    std::uint32_t& visit =
        visits_[(span.z + field_.border) * (field_.size + 2 * field_.border) + span.x + field_.border];
    if (visit == visit_) return;
    visit = visit_;
    const Vertex middle{span.x + 0.5, 0, span.z + 0.5, id};
    if (middle.x < left || middle.x > right || middle.z < front || middle.z > back) return;
    for (std::size_t k = 0; k < outline.size(); ++k) {
      if (turn(outline[k], after(k), middle) < margins[k]) return;
    }
    found_.push_back(id);
  };
  take(outline[0].span);
  for (std::size_t done = 0; done < found_.size();) {
    for (const SpanId other : field_.spans[found_[done++]].beside) take(other);
  }
}

Relief::Sample Relief::worst_in(const Triangulation& mesh, int face) {
  const Vertex corners[3] = {mesh.start(3 * face), mesh.start(3 * face + 1), mesh.start(3 * face + 2)};
  const auto& [a, b, c] = corners;
  gather(corners);
  const double whole = turn(a, b, c);
  // Seams have their heights already, and a point very near one would leave a sliver.
  double margins[3];
  for (int k = 0; k < 3; ++k) {
    const int edge = 3 * face + (k + 1) % 3;
    margins[k] =
        mesh.edges[edge].seam != Triangulation::kNone ? 0.2 * distance(mesh.start(edge), mesh.end(edge)) : 0;
  }
  Sample worst{0, {}};
  for (const SpanId id : found_) {
    Vertex point{1.0 * field_.spans[id].x, 0, 1.0 * field_.spans[id].z, id};
    const double weights[3] = {turn(b, c, point), turn(c, a, point), turn(a, b, point)};
    if (weights[0] < margins[0] || weights[1] < margins[1] || weights[2] < margins[2]) continue;
    point.y = field_.corner_height(id, 0, 0);
    const double error = std::abs((weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / whole - point.y);
    const auto crowds = [&](const Vertex& corner) { return distance(corner, point) < 0.5; };
    if (error > worst.error && std::ranges::none_of(corners, crowds)) worst = {error, point};
  }
  return worst;
}

void Relief::refine(Triangulation& mesh, double tolerance, std::size_t max_faces) {
  std::vector<Sample> samples;
  while (!field_.level && mesh.faces.size() < max_faces) {
    samples.resize(mesh.faces.size());
    for (int face = 0; face < std::ssize(mesh.faces); ++face) {
      if (!mesh.faces[face].changed) continue;
      samples[face] = mesh.alive(face) ? worst_in(mesh, face) : Sample{};
      mesh.faces[face].changed = false;
    }
    const auto worst = std::ranges::max_element(samples, {}, &Sample::error);
    if (worst == samples.end() || worst->error <= tolerance) return;
    mesh.insert(static_cast<int>(worst - samples.begin()), worst->vertex);
  }
}

/// The floor along a segment, about once a cell, with both ends.
std::vector<Vertex> Relief::profile(const Vertex& a, const Vertex& b) {
  const Vertex ends[2] = {a, b};
  gather(ends);
  const double length = distance(a, b);
  std::vector<std::pair<double, Vertex>> samples;
  for (const SpanId id : found_) {
    const Span& span = field_.spans[id];
    const double along = ((span.x + 0.5 - a.x) * (b.x - a.x) + (span.z + 0.5 - a.z) * (b.z - a.z)) / length;
    Vertex point{a.x + (b.x - a.x) * along / length, 0, a.z + (b.z - a.z) * along / length, id};
    const double u = point.x - span.x;
    const double v = point.z - span.z;
    if (along < 0.4 || along > length - 0.4 || u < 0 || u >= 1 || v < 0 || v >= 1) continue;
    point.y = field_.height_at(id, point.x, point.z);
    samples.emplace_back(along, point);
  }
  std::ranges::stable_sort(samples, {}, &std::pair<double, Vertex>::first);
  std::vector<Vertex> points{a};
  for (const auto& [along, point] : samples) {
    if (distance(points.back(), point) > 0.3) points.push_back(point);
  }
  points.push_back(b);
  return points;
}

/// The few points between a and b that keep the line within the tolerance of the floor.
std::vector<Vertex> Relief::bends_between(const Vertex& a, const Vertex& b, double tolerance) {
  const bool reversed = std::tie(b.x, b.z) < std::tie(a.x, a.z);
  const std::vector<Vertex> points = reversed ? profile(b, a) : profile(a, b);
  std::vector<std::size_t> kept{0, points.size() - 1};
  while (kept.size() < kMaxBendsPerEdge + 2) {
    double worst = tolerance;
    std::size_t choice = 0;
    for (std::size_t stretch = 1; stretch < kept.size(); ++stretch) {
      const Vertex& from = points[kept[stretch - 1]];
      const Vertex& to = points[kept[stretch]];
      for (std::size_t index = kept[stretch - 1] + 1; index < kept[stretch]; ++index) {
        const double share = distance(from, points[index]) / distance(from, to);
        const double error = std::abs(from.y + (to.y - from.y) * share - points[index].y);
        if (error > worst) std::tie(worst, choice) = std::pair(error, index);
      }
    }
    if (choice == 0) break;
    kept.insert(std::ranges::lower_bound(kept, choice), choice);
  }
  std::vector<Vertex> bends;
  for (std::size_t index = 1; index + 1 < kept.size(); ++index) bends.push_back(points[kept[index]]);
  if (reversed) std::ranges::reverse(bends);
  return bends;
}

Triangulation Relief::detail(std::span<const Vertex> corners, double tolerance) {
  constexpr int kOutline = 0;
  const int count = static_cast<int>(corners.size());
  Triangulation mesh;
  for (const Vertex& corner : corners) mesh.add_vertex(corner);
  for (int k = 2; k < count; ++k) {
    const int edge = mesh.add_face(0, k - 1, k, 0);
    for (int side = edge; side < edge + 3; ++side) mesh.join(side, Triangulation::kNone, kOutline);
    if (k > 2) mesh.join(edge, edge - 1);
  }
  if (field_.level) return mesh;
  mesh.make_delaunay();
  for (int k = 0; k < count; ++k) {
    int from = k;
    for (const Vertex& bend : bends_between(corners[k], corners[(k + 1) % count], 0.75 * tolerance)) {
      from = split_outline(mesh, from, bend);
    }
  }
  refine(mesh, tolerance, kMaxDetailFaces);
  return mesh;
}

}  // namespace throng::baking
