// Runs the bake's stages on one tile, and merges the triangles into convex polygons (Hertel and Mehlhorn,
// "Fast triangulation of simple polygons", 1983). Like Recast it drops the longest edges first; unlike it,
// it merges over the whole tile, with no regions, and only while a polygon stays nearly flat.

#include <algorithm>

#include "bake/detail_mesh.hpp"
#include "bake/necks.hpp"
#include "bake/tile_stages.hpp"

namespace throng::baking {
namespace {

/// The half-edges round a convex polygon.
using Ring = std::vector<int>;

/// How far, in metres, the corners stray from one plane.
double warp_of(std::span<const Vertex> corners) {
  GridPoint normal{};
  const Vertex* a = &corners.back();
  for (const Vertex& b : corners) {
    normal.x += (a->y - b.y) * (a->z + b.z);
    normal.y += (a->z - b.z) * (a->x + b.x);
    normal.z += (a->x - b.x) * (a->y + b.y);
    a = &b;
  }
  const auto offset = [&](const Vertex& v) { return v.y + (normal.x * v.x + normal.z * v.z) / normal.y; };
  const auto [lowest, highest] = std::ranges::minmax(corners, {}, offset);
  return offset(highest) - offset(lowest);
}

std::vector<Vertex> corners_of(const Triangulation& mesh, const Ring& ring) {
  std::vector<Vertex> corners;
  for (const int edge : ring) corners.push_back(mesh.start(edge));
  return corners;
}

/// By a margin, so that rounding leaves no corner straight or dented.
bool is_convex(const std::vector<Vertex>& corners) {
  const std::size_t count = corners.size();
  for (std::size_t k = 0; k < count; ++k) {
    const Vertex& a = corners[k];
    const Vertex& c = corners[(k + 2) % count];
    if (turn(a, corners[(k + 1) % count], c) <= 0.02 * distance(a, c)) return false;
  }
  return true;
}

/// Joins triangles across their longest edges first, which leaves the shortest portals. Necks stay.
std::vector<Ring> merge_faces(const Triangulation& mesh, const std::vector<bool>& is_neck, double max_warp) {
  std::vector<Ring> rings(mesh.faces.size());
  std::vector<int> ring_of(mesh.edges.size());
  std::vector<std::pair<double, int>> candidates;
  for (int edge = 0; edge < std::ssize(mesh.edges); ++edge) {
    if (!mesh.alive(edge / 3)) continue;
    rings[edge / 3].push_back(edge);
    ring_of[edge] = edge / 3;
    if (mesh.edges[edge].seam != Triangulation::kNone || mesh.edges[edge].twin < edge || is_neck[edge])
      continue;
    const double dx = mesh.end(edge).x - mesh.start(edge).x;
    const double dz = mesh.end(edge).z - mesh.start(edge).z;
    candidates.emplace_back(-(dx * dx + dz * dz), edge);
  }
  std::ranges::sort(candidates);
  for (const auto& [length, edge] : candidates) {
    const int twin = mesh.edges[edge].twin;
    if (rings[ring_of[edge]].size() + rings[ring_of[twin]].size() - 2 > kMaxCorners) continue;
    Ring merged;
    for (const int shared : {edge, twin}) {
      const Ring& ring = rings[ring_of[shared]];
      const auto at = std::ranges::find(ring, shared);
      merged.insert(merged.end(), at + 1, ring.end());
      merged.insert(merged.end(), ring.begin(), at);
    }
    const std::vector<Vertex> corners = corners_of(mesh, merged);
    if (!is_convex(corners) || warp_of(corners) > max_warp) continue;
    rings[ring_of[twin]].clear();
    for (const int kept : merged) ring_of[kept] = ring_of[edge];
    rings[ring_of[edge]] = std::move(merged);
  }
  std::erase_if(rings, [](const Ring& ring) { return ring.empty(); });
  return rings;
}

Vec3 in_metres(const BakePlan& plan, std::uint32_t tile, const Vertex& vertex) {
  return {static_cast<float>((plan.tile_x(tile) + vertex.x) * plan.cell), static_cast<float>(vertex.y),
          static_cast<float>((plan.tile_z(tile) + vertex.z) * plan.cell)};
}

}  // namespace

Status bake_tile(const BakePlan& plan, std::uint32_t tile, WalkableField& field, TileDraft& draft) {
  if (!plan.tiles[tile].has_floor) return {};
  THRONG_TRY(build_walkable_field(plan, tile, field));
  if (field.spans.empty()) return {};
  filter_walkable(plan, tile, field);
  // How near the floor a polygon's corners alone must come, and its height detail.
  const double coarse = plan.height / 4.0;
  const double fine = plan.height / 18.0;

  Ground ground = trace_ground(field, plan.radius, fine);
  Triangulation& mesh = ground.mesh;
  simplify(field, plan.radius, 0.75 * coarse, ground);
  const DetailMesh detail_mesh(field);
  detail_mesh.refine(mesh, coarse, mesh.faces.size() + kMaxTilePolys);

  // Two cannot pass in two radii, and streams interlock in a short gap of up to four.
  const std::vector<bool> is_neck = mark_necks(ground, field, 4 * plan.radius);
  for (const Ring& ring : merge_faces(mesh, is_neck, coarse)) {
    const std::vector<Vertex> corners = corners_of(mesh, ring);
    // The mesh is wound the other way round.
    PolyDraft poly{.area = static_cast<std::uint8_t>(mesh.faces[ring[0] / 3].area - 1)};
    for (auto edge = ring.rbegin(); edge != ring.rend(); ++edge)
      poly.add_corner(in_metres(plan, tile, mesh.end(*edge)), !is_wall(ground, *edge));
    const Triangulation detail = detail_mesh.detail(corners, fine);
    if (detail.vertices.size() > corners.size() || warp_of(corners) > plan.slack / 10) {
      for (int edge = 0; edge < std::ssize(detail.edges); edge += 3) {
        poly.triangles.push_back({in_metres(plan, tile, detail.start(edge)),
                                  in_metres(plan, tile, detail.start(edge + 2)),
                                  in_metres(plan, tile, detail.start(edge + 1))});
      }
    }
    draft.add(poly);
  }
  return {};
}

}  // namespace throng::baking
