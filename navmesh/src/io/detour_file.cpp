// The files that RecastDemo saves. Detour trusts what it is given, so it never sees them.
#include <cstring>

#include "io/from_detour.hpp"
#include "io/navmesh_file.hpp"

namespace throng {
namespace {

constexpr std::size_t kSetHeaderSize = 12 + sizeof(detour::MeshParams);

/// What the size of a polygon reference changes. Nothing in a file says which it has.
struct Layout {
  std::size_t record_size, size_offset, link_size;
};
constexpr Layout kLayout32{8, 4, 12};
constexpr Layout kLayout64{16, 8, 16};

bool has_text(std::span<const std::byte> bytes, std::size_t offset, const char (&text)[5]) {
  return bytes.size() >= offset + 4 && std::memcmp(bytes.data() + offset, text, 4) == 0;
}

/// recast4j numbers its own versions, of sets and of tiles, from 0x8800. It writes either byte order.
bool is_from_recast4j(std::span<const std::byte> bytes) {
  const auto version = Reader(bytes.subspan(4)).get<std::uint32_t>();
  return (version & 0xFFFFFF00) == 0x8800 || (version & 0x00FFFFFF) == 0x880000;
}

Status read_tiles(std::span<const std::byte> rest, std::uint32_t count, std::vector<DetourTile>& tiles) {
  const bool wide =
      !has_text(rest, kLayout32.record_size, "VAND") && has_text(rest, kLayout64.record_size, "VAND");
  const Layout layout = wide ? kLayout64 : kLayout32;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::size_t size =
        rest.size() < layout.record_size ? 0 : Reader(rest.subspan(layout.size_offset)).get<std::uint32_t>();
    if (layout.record_size + size > rest.size()) {
      return Status::error(StatusCode::bad_data, "the MSET file is truncated: it ends in tile %u of %u",
                           index + 1, count);
    }
    THRONG_TRY(
        read_detour_tile(rest.subspan(layout.record_size, size), layout.link_size, tiles.emplace_back()));
    rest = rest.subspan(layout.record_size + size);
  }
  if (!rest.empty())
    return Status::error(StatusCode::bad_data, "the MSET file goes on after its %u tiles", count);
  return {};
}

Result<MeshSource> read_set(std::span<const std::byte> bytes, Jobs& jobs) {
  if (bytes.size() < kSetHeaderSize) return Status::error(StatusCode::bad_data, "the MSET file is truncated");
  Reader header(bytes.subspan(4));
  const auto version = header.get<std::uint32_t>();
  const auto count = header.get<std::uint32_t>();
  detour::MeshParams params;
  header.get_bytes(std::as_writable_bytes(std::span(&params, 1)));
  if (version != 1) {
    return Status::error(StatusCode::unsupported, "the MSET file has version %u; this build reads 1",
                         version);
  }
  std::vector<DetourTile> tiles;
  THRONG_TRY(read_tiles(bytes.subspan(kSetHeaderSize), count, tiles));
  return convert_detour(params, tiles, jobs);
}

/// One tile alone, as dtCreateNavMeshData gives it.
Result<MeshSource> read_solo(std::span<const std::byte> bytes, Jobs& jobs) {
  std::vector<DetourTile> tiles(1);
  if (!read_detour_tile(bytes, kLayout64.link_size, tiles[0])) {
    THRONG_TRY(read_detour_tile(bytes, kLayout32.link_size, tiles[0]));
  }
  const detour::TileHeader& header = tiles[0].header;
  const detour::MeshParams params{.origin = header.low,
                                  .tile_width = header.high.x - header.low.x,
                                  .tile_depth = header.high.z - header.low.z};
  return convert_detour(params, tiles, jobs);
}

}  // namespace

// The magic numbers are integers, so a little-endian file spells them backwards.
bool is_detour_file(std::span<const std::byte> bytes) {
  return has_text(bytes, 0, "TESM") || has_text(bytes, 0, "TEST") || has_text(bytes, 0, "VAND") ||
         has_text(bytes, 0, "MSET") || has_text(bytes, 0, "TSET") || has_text(bytes, 0, "DNAV");
}

Result<MeshSource> read_detour_file(std::span<const std::byte> bytes, Jobs& jobs) {
  if (has_text(bytes, 0, "TEST") || has_text(bytes, 0, "TSET")) {
    return Status::error(
        StatusCode::unsupported,
        "this is a RecastDemo tile cache (TSET), which holds compressed voxels and no polygons: "
        "save the level as a tile mesh (MSET), or bake it from its geometry");
  }
  if (is_from_recast4j(bytes)) {
    return Status::error(StatusCode::unsupported,
                         "this is recast4j's own format: write it with cCompatibility set to true and "
                         "ByteOrder.LITTLE_ENDIAN");
  }
  if (has_text(bytes, 0, "TESM")) return read_set(bytes, jobs);
  if (has_text(bytes, 0, "VAND")) return read_solo(bytes, jobs);
  return Status::error(StatusCode::unsupported, "this Detour file is big-endian: save it little-endian");
}

}  // namespace throng
