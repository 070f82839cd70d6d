#include "tests/navmesh/levels/plain_recast.hpp"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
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

struct Pipeline {
  Owned<rcCompactHeightfield> open{rcAllocCompactHeightfield(), rcFreeCompactHeightfield};
  Owned<rcPolyMesh> mesh{rcAllocPolyMesh(), rcFreePolyMesh};
  Owned<rcPolyMeshDetail> detail{rcAllocPolyMeshDetail(), rcFreePolyMeshDetail};

  /// `border` is the cells of `box` that belong to other tiles.
  bool run(const Geometry& geometry, const BakeDef& def, Bounds box, int border, bool monotone) const {
    const float cell = def.cell, cell_height = cell / 2;
    const auto height = static_cast<int>(std::lround(def.height / cell_height));
    const auto climb = static_cast<int>(std::lround(def.climb / cell_height));
    const float* vertices = &geometry.vertices[0].x;
    const auto vertex_count = static_cast<int>(geometry.vertices.size());
    const std::vector<int> indices(geometry.indices.begin(), geometry.indices.end());
    const auto triangle_count = static_cast<int>(indices.size() / 3);

    int columns = 0, rows = 0;
    rcCalcGridSize(&box.low.x, &box.high.x, cell, &columns, &rows);
    rcContext context(false);
    const Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    std::vector<unsigned char> areas(triangle_count);
    rcMarkWalkableTriangles(&context, def.slope, vertices, vertex_count, indices.data(), triangle_count,
                            areas.data());
    if (!rcCreateHeightfield(&context, *solid, columns, rows, &box.low.x, &box.high.x, cell, cell_height) ||
        !rcRasterizeTriangles(&context, vertices, vertex_count, indices.data(), areas.data(), triangle_count,
                              *solid, climb)) {
      return false;
    }
    rcFilterLowHangingWalkableObstacles(&context, climb, *solid);
    rcFilterLedgeSpans(&context, height, climb, *solid);
    rcFilterWalkableLowHeightSpans(&context, height, *solid);
    // The numbers are RecastDemo's defaults.
    return rcBuildCompactHeightfield(&context, height, climb, *solid, *open) &&
           rcErodeWalkableArea(&context, static_cast<int>(std::lround(def.radius / cell)), *open) &&
           rcBuildDistanceField(&context, *open) &&
           (monotone ? rcBuildRegionsMonotone : rcBuildRegions)(&context, *open, border, 8 * 8, 20 * 20) &&
           rcBuildContours(&context, *open, 1.3F, static_cast<int>(12 / cell), *contours) &&
           rcBuildPolyMesh(&context, *contours, 6, *mesh) &&
           rcBuildPolyMeshDetail(&context, *mesh, *open, 6 * cell, cell_height, *detail);
  }

  void add_tile(const BakeDef& def, int column, int row, dtNavMesh& detour) const {
    std::fill_n(mesh->flags, mesh->npolys, 1);
    dtNavMeshCreateParams params{.verts = mesh->verts,
                                 .vertCount = mesh->nverts,
                                 .polys = mesh->polys,
                                 .polyFlags = mesh->flags,
                                 .polyAreas = mesh->areas,
                                 .polyCount = mesh->npolys,
                                 .nvp = mesh->nvp,
                                 .detailMeshes = detail->meshes,
                                 .detailVerts = detail->verts,
                                 .detailVertsCount = detail->nverts,
                                 .detailTris = detail->tris,
                                 .detailTriCount = detail->ntris,
                                 .tileX = column,
                                 .tileY = row,
                                 .bmin = {mesh->bmin[0], mesh->bmin[1], mesh->bmin[2]},
                                 .bmax = {mesh->bmax[0], mesh->bmax[1], mesh->bmax[2]},
                                 .walkableHeight = def.height,
                                 .walkableRadius = def.radius,
                                 .walkableClimb = def.climb,
                                 .cs = mesh->cs,
                                 .ch = mesh->ch,
                                 .buildBvTree = true};
    unsigned char* data = nullptr;
    int size = 0;
    if (dtCreateNavMeshData(&params, &data, &size)) detour.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr);
  }
};

Bounds box_of(const Geometry& geometry) {
  Bounds box;
  rcCalcBounds(&geometry.vertices[0].x, static_cast<int>(geometry.vertices.size()), &box.low.x, &box.high.x);
  return box;
}

}  // namespace

std::vector<std::vector<Vec3>> parts_of_plain_recast(const Geometry& geometry, const BakeDef& def) {
  BakeDef fine = def;
  fine.cell = def.radius / 3;
  const Pipeline solo;
  if (!solo.run(geometry, fine, box_of(geometry), 0, false)) return {};
  return parts_of(*solo.open, *solo.mesh, *solo.detail);
}

DetourMesh detour_of_plain_recast(const Geometry& geometry, const BakeDef& def, bool monotone) {
  const auto [low, high] = box_of(geometry);
  const float side = std::round(def.tile_size / def.cell) * def.cell;
  const int border = static_cast<int>(std::lround(def.radius / def.cell)) + 3;
  const float margin = static_cast<float>(border) * def.cell;
  DetourMesh detour(dtAllocNavMesh());
  const dtNavMeshParams params{{low.x, low.y, low.z}, side, side, 1 << 10, 1 << 12};
  detour->init(&params);
  for (int row = 0; low.z + static_cast<float>(row) * side < high.z; ++row) {
    for (int column = 0; low.x + static_cast<float>(column) * side < high.x; ++column) {
      const Vec3 corner = low + Vec3{static_cast<float>(column), 0, static_cast<float>(row)} * side;
      const Bounds box{corner - Vec3{margin, 0, margin},
                       {corner.x + side + margin, high.y, corner.z + side + margin}};
      if (const Pipeline tile; tile.run(geometry, def, box, border, monotone))
        tile.add_tile(def, column, row, *detour);
    }
  }
  return detour;
}

}  // namespace throng::test
