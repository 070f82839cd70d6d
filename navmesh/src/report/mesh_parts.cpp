// Connected components by a flood fill over portals.
#include "report/mesh_parts.hpp"

#include <numeric>

#include "mesh/navmesh_data.hpp"
#include "mesh/surface.hpp"

namespace throng::reporting {
namespace {

constexpr std::uint32_t kNoPart = 0xFFFFFFFF;

Vec3 middle_of(const Mesh& mesh, PolyId id) {
  const Poly& poly = mesh.poly(id);
  Vec3 middle = std::accumulate(poly.corners, poly.corners + poly.corner_count, Vec3{}) *
                (1.0F / static_cast<float>(poly.corner_count));
  middle.y = surface_height(mesh.tile(id), poly, flat(middle));
  return middle;
}

}  // namespace

MeshParts::MeshParts(const NavMesh& mesh)
    : mesh_(data_of(mesh).mesh),
      height_error_(std::clamp(mesh_.climb, mesh_.agent_height / 5, mesh_.agent_height / 2)),
      polygon_parts_(mesh.polygon_count(), kNoPart) {
  std::vector<Bounds> boxes;
  for (std::uint32_t tile = 0; tile < mesh_.tiles.size(); ++tile) {
    for (std::uint32_t index = 0; index < mesh_.tiles[tile]->polys.size(); ++index) {
      ids_.push_back(poly_id(tile, index));
      boxes.push_back(polygon_bounds(mesh_, ids_.back()));
    }
  }
  polygons_ = Bvh(boxes);

  std::vector<MeshPart> found;
  std::vector<PolyId> stack;
  const auto reach = [&](PolyId id) {
    std::uint32_t& part = polygon_parts_[data_of(mesh).polys_before[tile_of(id)] + index_of(id)];
    if (part != kNoPart) return;
    part = static_cast<std::uint32_t>(found.size());
    stack.push_back(id);
  };
  for (PolyId largest : ids_) {
    reach(largest);
    if (stack.empty()) continue;
    double area = 0;
    while (!stack.empty()) {
      const PolyId id = stack.back();
      stack.pop_back();
      area += surface_area(mesh_.poly(id));
      if (surface_area(mesh_.poly(id)) > surface_area(mesh_.poly(largest))) largest = id;
      for (const Portal& portal : mesh_.portals(id)) reach(portal.to);
    }
    found.push_back({static_cast<float>(area), middle_of(mesh_, largest)});
  }

  std::vector<std::uint32_t> order(found.size()), rank(found.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t part) { return std::pair(-found[part].area, part); });
  for (const std::uint32_t part : order) {
    rank[part] = static_cast<std::uint32_t>(parts_.size());
    parts_.push_back(found[part]);
  }
  for (std::uint32_t& part : polygon_parts_) part = rank[part];
}

std::optional<std::uint32_t> MeshParts::part_at(Vec3 point) const {
  std::optional<std::uint32_t> part;
  const Vec3 error{0, height_error_, 0};
  polygons_.each_overlapping({point - error, point + error}, [&](std::uint32_t polygon) {
    const Poly& poly = mesh_.poly(ids_[polygon]);
    for (std::uint32_t edge = 0; edge < poly.corner_count; ++edge) {
      if (wound_area(poly.corners[edge], edge_end(poly, edge), point) < 0) return;
    }
    if (std::abs(surface_height(mesh_.tile(ids_[polygon]), poly, flat(point)) - point.y) <= height_error_) {
      part = std::min(part.value_or(kNoPart), polygon_parts_[polygon]);
    }
  });
  return part;
}

}  // namespace throng::reporting
