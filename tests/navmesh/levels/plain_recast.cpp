#include "tests/navmesh/levels/plain_recast.hpp"

#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

namespace throng::test {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::vector<Vec3> middles_of(const rcPolyMeshDetail& detail, std::size_t polygon) {
  std::vector<Vec3> points;
  const unsigned* patch = detail.meshes + 4 * polygon;
  for (std::size_t triangle = patch[2]; triangle < patch[2] + patch[3]; ++triangle) {
    const auto corner = [&](std::size_t index) {
      const float* vertex = detail.verts + std::size_t{3} * (patch[0] + detail.tris[4 * triangle + index]);
      return Vec3{vertex[0], vertex[1], vertex[2]};
    };
    points.push_back((corner(0) + corner(1) + corner(2)) * (1.0F / 3));
  }
  return points;
}

/// The detail mesh can cut through a hill or a flight, so heights come from the voxels of the polygon's
/// region. A point that the simplified outline left outside that region is dropped.
void add_on_voxels(const rcCompactHeightfield& open, unsigned region, Vec3 point, std::vector<Vec3>& points) {
  const int column = std::clamp(static_cast<int>((point.x - open.bmin[0]) / open.cs), 0, open.width - 1);
  const int row = std::clamp(static_cast<int>((point.z - open.bmin[2]) / open.cs), 0, open.height - 1);
  const rcCompactCell cell = open.cells[row * open.width + column];
  for (const rcCompactSpan& span : std::span(open.spans + cell.index, cell.count)) {
    // Recast rounds a floor's height up to the top of its voxel.
    const float y = open.bmin[1] + open.ch * (static_cast<float>(span.y) - 0.5F);
    if (span.reg == region) points.push_back({point.x, y, point.z});
  }
}

std::vector<std::vector<Vec3>> parts_of(const rcCompactHeightfield& open, const rcPolyMesh& mesh,
                                        const rcPolyMeshDetail& detail) {
  std::vector<std::vector<Vec3>> parts;
  std::vector<bool> seen(mesh.npolys);
  for (std::size_t first = 0; first < seen.size(); ++first) {
    if (seen[first]) continue;
    seen[first] = true;
    parts.emplace_back();
    for (std::vector<std::size_t> stack{first}; !stack.empty();) {
      const std::size_t polygon = stack.back();
      stack.pop_back();
      for (const Vec3 point : middles_of(detail, polygon))
        add_on_voxels(open, mesh.regs[polygon], point, parts.back());
      for (int edge = 0; edge < mesh.nvp; ++edge) {
        const std::size_t next = mesh.polys[(2 * polygon + 1) * mesh.nvp + edge];
        if (next >= seen.size() || seen[next]) continue;
        seen[next] = true;
        stack.push_back(next);
      }
    }
  }
  return parts;
}

}  // namespace

std::vector<std::vector<Vec3>> parts_of_plain_recast(const Geometry& geometry, const BakeDef& def) {
  constexpr int kRadiusInCells = 3;
  const float cell = def.radius / kRadiusInCells;
  const float cell_height = cell / 2;
  const auto height = static_cast<int>(std::lround(def.height / cell_height));
  const auto climb = static_cast<int>(std::lround(def.climb / cell_height));
  const float* vertices = &geometry.vertices[0].x;
  const auto vertex_count = static_cast<int>(geometry.vertices.size());
  const std::vector<int> indices(geometry.indices.begin(), geometry.indices.end());
  const auto triangle_count = static_cast<int>(indices.size() / 3);

  float low[3], high[3];
  int columns = 0, rows = 0;
  rcCalcBounds(vertices, vertex_count, low, high);
  rcCalcGridSize(low, high, cell, &columns, &rows);
  rcContext context(false);
  const Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
  const Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
  const Owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
  const Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);

  std::vector<unsigned char> areas(triangle_count);
  rcMarkWalkableTriangles(&context, def.slope, vertices, vertex_count, indices.data(), triangle_count,
                          areas.data());
  if (!rcCreateHeightfield(&context, *solid, columns, rows, low, high, cell, cell_height) ||
      !rcRasterizeTriangles(&context, vertices, vertex_count, indices.data(), areas.data(), triangle_count,
                            *solid, climb)) {
    return {};
  }
  rcFilterLowHangingWalkableObstacles(&context, climb, *solid);
  rcFilterLedgeSpans(&context, height, climb, *solid);
  rcFilterWalkableLowHeightSpans(&context, height, *solid);
  // The numbers are RecastDemo's defaults.
  const bool built = rcBuildCompactHeightfield(&context, height, climb, *solid, *open) &&
                     rcErodeWalkableArea(&context, kRadiusInCells, *open) &&
                     rcBuildDistanceField(&context, *open) &&
                     rcBuildRegions(&context, *open, 0, 8 * 8, 20 * 20) &&
                     rcBuildContours(&context, *open, 1.3F, static_cast<int>(12 / cell), *contours) &&
                     rcBuildPolyMesh(&context, *contours, 6, *mesh) &&
                     rcBuildPolyMeshDetail(&context, *mesh, *open, 6 * cell, cell_height, *detail);
  return built ? parts_of(*open, *mesh, *detail) : std::vector<std::vector<Vec3>>{};
}

}  // namespace throng::test
