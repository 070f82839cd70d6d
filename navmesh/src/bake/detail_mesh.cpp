// Greedy insertion (Garland and Heckbert, "Fast polygonal approximation of terrains and height fields",
// 1995), with Douglas-Peucker simplification of the heights along edges. Recast's detail mesh does the same
// on a coarser grid of samples; ours tries every cell's corner, and follows links to keep to one storey.
#include "bake/detail_mesh.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <tuple>

#include "mesh/tile_draft.hpp"

namespace throng::baking {
namespace {

constexpr std::size_t kMaxDetailFaces = 200;
static_assert(kMaxDetailFaces < kMaxPolyTriangles);
constexpr std::size_t kMaxBendsPerEdge = 16;

/// The least and greatest x at which a face takes a new vertex on a line of the grid.
std::pair<double, double> row_of(const Triangulation& mesh, int face, int z) {
  double left = -kFarFromWalls;
  double right = kFarFromWalls;
  for (int edge = 3 * face; edge < 3 * face + 3; ++edge) {
    const Vertex& a = mesh.start(edge);
    const Vertex& b = mesh.end(edge);
    // Seams have their heights already, and a vertex very near one would leave a sliver.
    const double margin = mesh.edges[edge].seam != Triangulation::kNone ? 0.2 * distance(a, b) : 0;
    const double spare = (b.x - a.x) * (z - a.z) - margin;
    if (b.z > a.z) right = std::min(right, a.x + spare / (b.z - a.z));
    if (b.z < a.z) left = std::max(left, a.x + spare / (b.z - a.z));
    if (b.z == a.z && spare < 0) return {1, 0};
  }
  return {left, right};
}

/// Splits the outline's edge that leaves `from`.
int split_outline(Triangulation& mesh, int from, const Vertex& at) {
  std::vector<int> fan;
  mesh.fan_of(from, fan);
  return mesh.split(fan.front(), at);
}

}  // namespace

DetailMesh::Sample DetailMesh::worst_in(const Triangulation& mesh, int face) const {
  const Vertex corners[3] = {mesh.start(3 * face), mesh.start(3 * face + 1), mesh.start(3 * face + 2)};
  const auto& [a, b, c] = corners;
  const double whole = turn(a, b, c);
  const double y_by_x = ((b.y - a.y) * (c.z - a.z) - (c.y - a.y) * (b.z - a.z)) / whole;
  const double y_by_z = ((c.y - a.y) * (b.x - a.x) - (b.y - a.y) * (c.x - a.x)) / whole;
  const Vertex& front = *std::ranges::min_element(corners, {}, &Vertex::z);
  const double back = std::max({a.z, b.z, c.z});

  Sample worst{0, {}};
  // Walking from a corner keeps to the face's storey.
  SpanId row_start = front.span;
  for (int z = static_cast<int>(std::ceil(front.z)); z <= back; ++z) {
    const auto [left, right] = row_of(mesh, face, z);
    if (left > right) continue;
    int x = static_cast<int>(std::ceil(left));
    row_start = field_.walk_to(row_start, x + 0.5, z + 0.5);
    if (field_.spans[row_start].x != x || field_.spans[row_start].z != z) continue;
    const double row_y = a.y - a.x * y_by_x + (z - a.z) * y_by_z;
    for (SpanId id = row_start; id != kNoSpan && x <= right; ++x, id = field_.spans[id].beside[east]) {
      const Vertex point{1.0 * x, field_.corner_height(id, 0, 0), 1.0 * z, id};
      const double error = std::abs(row_y + x * y_by_x - point.y);
      if (error <= worst.error) continue;
      const auto crowds = [&](const Vertex& corner) { return distance(corner, point) < 0.5; };
      if (std::ranges::none_of(corners, crowds)) worst = {error, point};
    }
  }
  return worst;
}

void DetailMesh::refine(Triangulation& mesh, double tolerance, std::size_t max_faces) const {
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
std::vector<Vertex> DetailMesh::profile(const Vertex& a, const Vertex& b) const {
  const int count = static_cast<int>(std::ceil(distance(a, b)));
  std::vector<Vertex> points{a};
  for (int index = 1; index < count; ++index) {
    Vertex point{a.x + (b.x - a.x) * index / count, 0, a.z + (b.z - a.z) * index / count, kNoSpan};
    point.span = field_.walk_to(points.back().span, point.x, point.z);
    point.y = field_.height_at(point.span, point.x, point.z);
    points.push_back(point);
  }
  points.push_back(b);
  return points;
}

/// The few points between a and b that keep the line within the tolerance of the floor.
std::vector<Vertex> DetailMesh::bends_between(const Vertex& a, const Vertex& b, double tolerance) const {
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

Triangulation DetailMesh::detail(std::span<const Vertex> corners, double tolerance) const {
  assert(corners.size() >= 3);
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
