// The records of a Detour tile, version 7, as they lie in memory and in files. They are declared here so that
// reading a file needs no Detour; detour/adopt_detour.cpp holds their sizes to Detour's own.
#pragma once

#include <cstdint>

#include "throng/vec3.hpp"

namespace throng::detour {

inline constexpr std::int32_t kMagic = 0x444E4156;  // "DNAV"
inline constexpr std::int32_t kVersion = 7;
inline constexpr std::uint32_t kBvNodeSize = 16;

struct MeshParams {
  Vec3 origin;
  float tile_width, tile_depth;
  std::int32_t max_tiles, max_polys;
};

struct TileHeader {
  std::int32_t magic, version;
  std::int32_t column, row, layer;
  std::uint32_t user_id;
  std::int32_t polys, vertices, links, details, detail_vertices, detail_triangles, bv_nodes, connections;
  std::int32_t first_connection_poly;
  float agent_height, agent_radius, climb;
  Vec3 low, high;
  float cells_per_metre;
};

struct Poly {
  /// In a neighbour: it is in another tile. Otherwise that is 0 for none, or an index from 1.
  static constexpr std::uint16_t kExternal = 0x8000;

  std::uint8_t area() const { return area_and_type & 63; }
  bool is_connection() const { return area_and_type >> 6 == 1; }

  std::uint32_t first_link;
  std::uint16_t corners[6], neighbors[6];
  std::uint16_t flags;
  std::uint8_t corner_count, area_and_type;
};

struct PolyDetail {
  std::uint32_t first_vertex, first_triangle;
  std::uint8_t vertex_count, triangle_count;
};

struct Connection {
  bool is_two_way() const { return (flags & 1) != 0; }

  Vec3 start, end;
  float radius;
  std::uint16_t poly;
  std::uint8_t flags, side;
  std::uint32_t user_id;
};

}  // namespace throng::detour
