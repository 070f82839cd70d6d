// What a NavChunk holds: tiles that are linked within themselves, with all that does not depend on their
// neighbours worked out, so that adding one to a world only joins its borders.
#pragma once

#include "base/stream.hpp"
#include "mesh/navmesh_data.hpp"
#include "mesh/tile_draft.hpp"
#include "query/landmarks.hpp"
#include "throng/nav_chunk.hpp"

namespace throng {

/// The landmark distances that a tile had in its whole level.
struct TileLandmarks {
  std::vector<std::uint32_t> starts{0};  ///< For each polygon, and then the total.
  std::vector<PortalNode> nodes;         ///< Only their places count.
  std::vector<LandmarkDistances> distances;

  LandmarkSamples of(std::uint32_t poly) const {
    return {{nodes.data() + starts[poly], starts[poly + 1] - starts[poly]}, distances.data() + starts[poly]};
  }
};

struct ChunkHeader {
  std::uint64_t level = 0;
  Mesh grid;  ///< The level's, with no tiles.
  TileBox box;
  std::vector<TileLandmarks> landmarks;  ///< For each tile; none if the chunk was baked on its own.

  /// Where the tile is among the chunk's.
  std::uint32_t place_of(std::uint32_t tile) const {
    return (tile / grid.columns - box.first_row) * (box.last_column - box.first_column + 1) +
           tile % grid.columns - box.first_column;
  }
};

struct NavChunk::Data : ChunkHeader {
  std::vector<OpenTile> tiles;
  std::vector<TileData> tile_data;  ///< As if each had no neighbours.
  std::uint64_t hash = 0;           ///< Never 0.
};

/// The way into a NavChunk for the library's own code.
struct NavChunkAccess {
  using Data = NavChunk::Data;
  static NavChunk wrap(std::shared_ptr<const Data> data) { return NavChunk(std::move(data)); }
  static const std::shared_ptr<const Data>& data(const NavChunk& chunk) { return chunk.data_; }
};
using Chunk = NavChunkAccess::Data;

/// The tiles that a region overlaps by more than rounding. Fails for a region that is not one; the box is
/// empty if it misses the grid.
Result<TileBox> tiles_under(const Mesh& mesh, const Bounds& region);
Bounds region_of(const Mesh& mesh, TileBox box);

bool fits(const Chunk& chunk, const NavMesh& level);
/// Says how it differs from the likeliest of them.
Status check_fits_any(const Chunk& chunk, std::span<const NavMesh> levels);

/// With no landmarks. Fails if the region has no tiles.
Result<ChunkHeader> chunk_header(const NavMesh& level, const Bounds& region);
/// Checks and links the drafts, which are the box's tiles in rising order.
Result<NavChunk> make_chunk(ChunkHeader header, std::span<const TileDraft> drafts, Jobs& jobs);
Result<NavChunk> cut_chunk(const NavMesh& level, const Bounds& region, Jobs& jobs);

/// Writes the sections of a .navchunk file, or hashes them.
void write_chunk(const Chunk& chunk, Writer& writer);
std::vector<std::byte> chunk_file(const Chunk& chunk);
Result<NavChunk> read_chunk(std::span<const std::byte> bytes, Jobs& jobs);

}  // namespace throng
