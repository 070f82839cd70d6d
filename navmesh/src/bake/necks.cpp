#include "bake/necks.hpp"

#include <optional>

namespace throng::baking {
namespace {

/// From a corner to the nearest point of an edge, which lies `share` of the way along.
struct Cut {
  std::size_t corner, edge;
  double share;
};

std::optional<Cut> find_cut(const Polygon& face, double width) {
  const std::size_t count = face.corners.size();
  for (std::size_t corner = 0; corner < count; ++corner) {
    const bool wall_follows = face.is_wall[corner];
    if (wall_follows == face.is_wall[(corner + count - 1) % count]) continue;
    const Vertex& at = face.corners[corner];
    const Vertex& wall_end = face.corners[(corner + (wall_follows ? 1 : count - 1)) % count];
    for (std::size_t step = 1; step + 1 < count; ++step) {
      const std::size_t edge = (corner + step) % count;
      const Vertex &a = face.corners[edge], &b = face.corners[(edge + 1) % count];
      const double size = distance(a, b), gap = turn(a, b, at) / size;
      const double along = ((at.x - a.x) * (b.x - a.x) + (at.z - a.z) * (b.z - a.z)) / size;
      const double beyond = wall_follows ? size - along : along, before = size - beyond;
      // Not where the two walls close in to a dead end.
      const bool is_neck = gap < width && turn(a, b, wall_end) / size > gap / 2 && gap > 0.1;
      if (face.is_wall[edge] && is_neck && beyond > 2 * width && before > 0.5)
        return Cut{corner, edge, along / size};
    }
  }
  return std::nullopt;
}

/// Adds the corners from `first` to `last`, going round.
void add_corners(const Polygon& face, std::size_t first, std::size_t last, Polygon& part) {
  for (std::size_t corner = first;; corner = (corner + 1) % face.corners.size()) {
    part.corners.push_back(face.corners[corner]);
    part.is_wall.push_back(face.is_wall[corner]);
    if (corner == last) return;
  }
}

}  // namespace

std::vector<Polygon> cut_at_necks(Polygon face, const WalkableField& field, double width) {
  std::vector<Polygon> faces{std::move(face)};
  for (std::size_t index = 0; index < faces.size();) {
    const Polygon& whole = faces[index];
    const std::optional<Cut> cut = find_cut(whole, width);
    if (!cut) {
      ++index;
      continue;
    }
    const std::size_t next = (cut->edge + 1) % whole.corners.size();
    const Vertex &a = whole.corners[cut->edge], &b = whole.corners[next];
    Vertex foot{a.x + (b.x - a.x) * cut->share, 0, a.z + (b.z - a.z) * cut->share, kNoSpan};
    foot.span = field.walk_to(whole.corners[cut->corner].span, foot.x, foot.z);
    foot.y = field.level ? a.y : field.height_at(foot.span, foot.x, foot.z);

    Polygon first{{foot}, {false}}, second{{foot}, {true}};
    add_corners(whole, cut->corner, cut->edge, first);
    add_corners(whole, next, cut->corner, second);
    second.is_wall.back() = false;
    faces[index] = std::move(first);
    faces.push_back(std::move(second));
  }
  return faces;
}

}  // namespace throng::baking
