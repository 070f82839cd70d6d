// Where a door lies flush with a wall, that wall has no corner in it, and the door's triangles run on for the
// wall's whole length. So a corner that comes near a wall gets a vertex across from it, as in Kallmann,
// "Shortest paths with arbitrary clearance from navigation meshes", 2010.
#include "bake/necks.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace throng::baking {
namespace {

std::vector<bool> vertices_on_walls(const Ground& ground) {
  const Triangulation& mesh = ground.mesh;
  std::vector<bool> is_on_wall(mesh.vertices.size());
  for (int edge = 0; edge < std::ssize(mesh.edges); ++edge) {
    if (is_wall(ground, edge))
      is_on_wall[mesh.edges[edge].from] = is_on_wall[mesh.edges[Triangulation::next(edge)].from] = true;
  }
  return is_on_wall;
}

/// The point of a wall that is nearest to the third corner of its triangle, if that makes a new neck.
std::optional<Vertex> foot_on(const Ground& ground, const WalkableField& field, int edge, double width) {
  const int before = Triangulation::previous(edge);
  if (is_wall(ground, before) || is_wall(ground, Triangulation::next(edge)))
    return std::nullopt;  // A dead end.
  const Vertex &a = ground.mesh.start(edge), &b = ground.mesh.end(edge), &corner = ground.mesh.start(before);
  const double size = distance(a, b), gap = turn(a, b, corner) / size;
  const double along = ((corner.x - a.x) * (b.x - a.x) + (corner.z - a.z) * (b.z - a.z)) / size;
  if (gap >= width || std::min(along, size - along) < width / 2) return std::nullopt;
  const double share = along / size;
  Vertex foot{a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share, kNoSpan};
  foot.span = field.walk_to(corner.span, foot.x, foot.z);
  return foot;
}

}  // namespace

bool is_wall(const Ground& ground, int edge) {
  const int seam = ground.mesh.edges[edge].seam;
  return ground.mesh.alive(edge / 3) && seam != Triangulation::kNone &&
         ground.seams[seam].kind == SeamKind::wall;
}

std::vector<bool> mark_necks(Ground& ground, const WalkableField& field, double width) {
  Triangulation& mesh = ground.mesh;
  const std::vector<bool> is_corner = vertices_on_walls(ground);
  // Each split shortens a wall by a fixed length or more, so this ends.
  for (bool has_split = true; std::exchange(has_split, false);) {
    for (int edge = 0; edge < std::ssize(mesh.edges); ++edge) {
      if (!is_wall(ground, edge)) continue;
      const int third = mesh.edges[Triangulation::previous(edge)].from;
      if (third >= std::ssize(is_corner) || !is_corner[third]) continue;
      if (const std::optional<Vertex> foot = foot_on(ground, field, edge, width)) {
        mesh.split(edge, *foot);
        has_split = true;
      }
    }
  }
  const std::vector<bool> is_on_wall = vertices_on_walls(ground);
  std::vector<bool> is_neck(mesh.edges.size());
  for (int edge = 0; edge < std::ssize(mesh.edges); ++edge) {
    is_neck[edge] = mesh.alive(edge / 3) && is_on_wall[mesh.edges[edge].from] &&
                    is_on_wall[mesh.edges[Triangulation::next(edge)].from] &&
                    distance(mesh.start(edge), mesh.end(edge)) < width;
  }
  return is_neck;
}

}  // namespace throng::baking
