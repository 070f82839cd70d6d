#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/heap_guard.hpp"
#include "jobs/float_mode.hpp"
#include "mesh/navmesh_data.hpp"
#include "mesh/surface.hpp"
#include "throng/detour.hpp"

namespace throng {
namespace {

constexpr unsigned short kNoIndex = 0xFFFF;
constexpr unsigned kReferenceBits = sizeof(dtPolyRef) == 4 ? 22 : 48;

/// The arrays that dtNavMeshCreateParams points at.
struct TileArrays {
  std::vector<Vec3> vertices;
  std::vector<unsigned short> polys;
  std::vector<unsigned char> areas;
  std::vector<unsigned> details;
  std::vector<Vec3> detail_vertices;
  std::vector<unsigned char> detail_triangles;
};

struct LinkArrays {
  std::vector<Vec3> ends;
  std::vector<float> radii;
  std::vector<unsigned short> flags;
  std::vector<unsigned char> areas, directions;
  std::vector<unsigned> ids;

  explicit LinkArrays(std::span<const MeshLink> links) {
    for (const MeshLink& link : links) {
      ends.insert(ends.end(), {link.start, link.end});
      flags.push_back(link.flags);
      radii.push_back(link.radius);
      areas.push_back(link.area);
      directions.push_back(link.two_way ? DT_OFFMESH_CON_BIDIR : 0);
      ids.push_back(link.user_id);
    }
  }
};

/// In Recast's code: a polygon of the tile, or 0x8000 and the direction of the next tile.
Status set_neighbours(const Mesh& mesh, PolyId id, unsigned short* neighbours) {
  const Poly& poly = mesh.poly(id);
  const std::uint32_t tile = tile_of(id);
  for (const Portal& portal : mesh.portals(id)) {
    const std::uint32_t other = tile_of(portal.to);
    if (other / mesh.columns != tile / mesh.columns) {
      neighbours[portal.edge] = other > tile ? 0x8001 : 0x8003;
    } else if (other != tile) {
      neighbours[portal.edge] = other > tile ? 0x8002 : 0x8000;
    } else if (portal.a == poly.corners[portal.edge] && portal.b == edge_end(poly, portal.edge)) {
      neighbours[portal.edge] = static_cast<unsigned short>(index_of(portal.to));
    } else {
      return Status::error(StatusCode::unsupported,
                           "polygons of one tile share only part of an edge, which Detour cannot express");
    }
  }
  return {};
}

Status add_detail(const Poly& poly, std::span<const Triangle> given, TileArrays& arrays) {
  std::vector<Triangle> triangles(given.begin(), given.end());
  for (std::uint32_t k = 2; k < poly.corner_count && given.empty(); ++k) {
    triangles.push_back({poly.corners[0], poly.corners[k - 1], poly.corners[k]});
  }
  std::vector<Vec3> vertices(poly.corners, poly.corners + poly.corner_count);
  const auto first_triangle = static_cast<unsigned>(arrays.detail_triangles.size() / 4);
  for (const Triangle& triangle : triangles) {
    const Vec3 corners[4] = {triangle.a, triangle.b, triangle.c, triangle.a};
    unsigned char outline_flags = 0;
    for (int k = 0; k < 3; ++k) {
      const auto index = std::ranges::find(vertices, corners[k]) - vertices.begin();
      if (index == std::ssize(vertices)) vertices.push_back(corners[k]);
      arrays.detail_triangles.push_back(static_cast<unsigned char>(index));
      const auto is_twin = [&](Vec3 a, Vec3 b) { return a == corners[k + 1] && b == corners[k]; };
      const bool inner = std::ranges::any_of(triangles, [&](const Triangle& t) {
        return is_twin(t.a, t.b) || is_twin(t.b, t.c) || is_twin(t.c, t.a);
      });
      if (!inner) outline_flags |= DT_DETAIL_EDGE_BOUNDARY << (2 * k);
    }
    arrays.detail_triangles.push_back(outline_flags);
  }
  if (vertices.size() > 255)
    return Status::error(StatusCode::capacity, "a polygon has too much height detail for Detour");
  arrays.details.insert(arrays.details.end(), {static_cast<unsigned>(arrays.detail_vertices.size()),
                                               static_cast<unsigned>(vertices.size()), first_triangle,
                                               static_cast<unsigned>(triangles.size())});
  arrays.detail_vertices.insert(arrays.detail_vertices.end(), vertices.begin(), vertices.end());
  return {};
}

Status fill_arrays(const Mesh& mesh, std::uint32_t tile, TileArrays& arrays) {
  for (std::uint32_t index = 0; index < mesh.tiles[tile]->polys.size(); ++index) {
    const PolyId id = poly_id(tile, index);
    const Poly& poly = mesh.poly(id);
    arrays.polys.resize(arrays.polys.size() + 2 * kMaxCorners, kNoIndex);
    unsigned short* record = &arrays.polys[2 * kMaxCorners * index];
    for (std::uint32_t k = 0; k < poly.corner_count; ++k) {
      const auto place = std::ranges::find(arrays.vertices, poly.corners[k]) - arrays.vertices.begin();
      if (place == std::ssize(arrays.vertices)) arrays.vertices.push_back(poly.corners[k]);
      record[k] = static_cast<unsigned short>(place);
    }
    THRONG_TRY(set_neighbours(mesh, id, record + kMaxCorners));
    THRONG_TRY(add_detail(poly, mesh.triangles(id), arrays));
    arrays.areas.push_back(poly.area);
  }
  return {};
}

void set_tile_params(const Mesh& mesh, std::uint32_t tile, const TileArrays& arrays,
                     dtNavMeshCreateParams& params) {
  params.vertCount = static_cast<int>(arrays.vertices.size());
  params.polys = arrays.polys.data();
  params.polyAreas = arrays.areas.data();
  params.polyCount = static_cast<int>(arrays.areas.size());
  params.nvp = kMaxCorners;
  params.detailMeshes = arrays.details.data();
  params.detailVerts = &arrays.detail_vertices[0].x;
  params.detailVertsCount = static_cast<int>(arrays.detail_vertices.size());
  params.detailTris = arrays.detail_triangles.data();
  params.detailTriCount = static_cast<int>(arrays.detail_triangles.size() / 4);
  params.tileX = static_cast<int>(tile % mesh.columns);
  params.tileY = static_cast<int>(tile / mesh.columns);
  const auto [lowest, highest] = std::ranges::minmax(arrays.detail_vertices, {}, &Vec3::y);
  const Vec2 low = mesh.origin + Vec2{1.0F * params.tileX, 1.0F * params.tileY} * mesh.tile_size;
  std::ranges::copy(std::initializer_list<float>{low.x, lowest.y, low.z}, params.bmin);
  std::ranges::copy(std::initializer_list<float>{low.x + mesh.tile_size, highest.y, low.z + mesh.tile_size},
                    params.bmax);
  params.walkableHeight = mesh.agent_height;
  params.walkableRadius = mesh.agent_radius;
  // Detour links tiles by their corners' heights alone, which may be this far from the floor.
  params.walkableClimb = std::max(mesh.climb, mesh.agent_height / 5);
  params.cs = params.ch = mesh.cell;
  params.buildBvTree = true;
}

void set_link_params(const LinkArrays& links, dtNavMeshCreateParams& params) {
  if (links.ids.empty()) return;
  params.offMeshConVerts = &links.ends[0].x;
  params.offMeshConRad = links.radii.data();
  params.offMeshConFlags = links.flags.data();
  params.offMeshConAreas = links.areas.data();
  params.offMeshConDir = links.directions.data();
  params.offMeshConUserID = links.ids.data();
  params.offMeshConCount = static_cast<int>(links.ids.size());
}

Status add_tile(const Mesh& mesh, std::uint32_t tile, const LinkArrays& links, dtNavMesh& detour) {
  TileArrays arrays;
  THRONG_TRY(fill_arrays(mesh, tile, arrays));
  dtNavMeshCreateParams params{};
  set_tile_params(mesh, tile, arrays, params);
  set_link_params(links, params);
  std::vector<unsigned short> flags;
  for (const Poly& poly : mesh.tiles[tile]->polys) flags.push_back(poly.flags);
  params.polyFlags = flags.data();
  // The builder takes only vertices on a voxel grid, so the real ones are written over its result.
  const std::vector<unsigned short> placeholders(3 * arrays.vertices.size());
  params.verts = placeholders.data();

  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&params, &data, &size)) {
    return Status::error(StatusCode::out_of_memory, "Detour could not build a tile");
  }
  std::memcpy(data + sizeof(dtMeshHeader), arrays.vertices.data(), arrays.vertices.size() * sizeof(Vec3));
  if (dtStatusSucceed(detour.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr))) return {};
  dtFree(data);
  return Status::error(StatusCode::capacity, "Detour refused a tile");
}

}  // namespace

void DetourMeshDeleter::operator()(dtNavMesh* mesh) const { dtFreeNavMesh(mesh); }

Result<DetourMesh> to_detour(const NavMesh& source) {
  const FloatMode mode;
  const Mesh& mesh = data_of(source).mesh;
  std::uint32_t used = 0;
  std::size_t most = 0;
  for (const auto& tile : mesh.tiles) {
    used += tile->polys.empty() ? 0 : 1;
    most = std::max(most, tile->polys.size() + source.links().size());
  }

  const std::uint32_t tile_slots = std::bit_ceil(std::max(used, 2U));
  const std::uint32_t poly_slots = std::bit_ceil(std::max(static_cast<std::uint32_t>(most), 2U));
  if (std::countr_zero(tile_slots) + std::countr_zero(poly_slots) > static_cast<int>(kReferenceBits)) {
    return Status::error(StatusCode::capacity, "%u tiles of up to %zu polygons do not fit Detour's %u bits",
                         used, most, kReferenceBits);
  }
  const dtNavMeshParams params{.orig = {mesh.origin.x, source.bounds().low.y, mesh.origin.z},
                               .tileWidth = mesh.tile_size,
                               .tileHeight = mesh.tile_size,
                               .maxTiles = static_cast<int>(tile_slots),
                               .maxPolys = static_cast<int>(poly_slots)};
  DetourMesh detour(dtAllocNavMesh());
  if (detour == nullptr || dtStatusFailed(detour->init(&params))) {
    return Status::error(StatusCode::out_of_memory, "Detour ran out of memory");
  }
  return guard_heap([&]() -> Result<DetourMesh> {
    const LinkArrays links(source.links());
    for (std::uint32_t tile = 0; tile < mesh.tiles.size(); ++tile) {
      if (!mesh.tiles[tile]->polys.empty()) THRONG_TRY(add_tile(mesh, tile, links, *detour));
    }
    return std::move(detour);
  });
}

}  // namespace throng
