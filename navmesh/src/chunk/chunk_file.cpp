// The stored form of a chunk.
#include "chunk/chunk.hpp"
#include "io/navmesh_file.hpp"

namespace throng {
namespace {

constexpr std::string_view kMagic = "THRNGCHK";
constexpr std::uint32_t kVersion = 1;

void write_landmarks(const TileLandmarks& landmarks, Writer& writer) {
  for (std::uint32_t poly = 0; poly + 1 < landmarks.starts.size(); ++poly) {
    const auto [nodes, distances] = landmarks.of(poly);
    writer.put<std::uint32_t>(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      writer.put(nodes[node].at);
      writer.put_all(std::span<const std::int16_t>(distances[node].to));
    }
  }
}

TileLandmarks read_landmarks(Reader& reader, std::size_t polys) {
  TileLandmarks landmarks;
  for (; polys > 0; --polys) {
    const std::uint32_t count = reader.get_count(sizeof(Vec3) + sizeof(LandmarkDistances));
    reader.require(count <= 2 * kMaxPerPoly, "a polygon has too many landmark distances");
    for (std::uint32_t left = count; left > 0 && reader.ok(); --left) {
      const Vec3 at = landmarks.nodes.emplace_back(PortalNode{reader.get<Vec3>(), kNoPoly}).at;
      auto& distances = landmarks.distances.emplace_back().to;
      reader.get_all(std::span<std::int16_t>(distances));
      reader.require(in_range(at * 0.999F) && std::ranges::min(distances) >= 0,
                     "a landmark distance is out of range");
    }
    landmarks.starts.push_back(landmarks.nodes.size());
  }
  return landmarks;
}

}  // namespace

void write_chunk(const Chunk& chunk, Writer& writer) {
  writer.section("GRID");
  write_grid(chunk.grid, writer);
  writer.section("TILE");
  writer.put(chunk.level, chunk.box.first_column, chunk.box.first_row, chunk.box.last_column,
             chunk.box.last_row);
  std::vector<std::shared_ptr<const Tile>> tiles;
  for (const OpenTile& open : chunk.tiles) {
    write_tile(draft_of(open), writer);
    tiles.push_back(open.tile);
  }
  write_flags(tiles, {}, writer);
  if (chunk.grid.has_sight) write_sight(tiles, writer);
  if (!chunk.landmarks.empty()) writer.section("LAND");
  for (const TileLandmarks& landmarks : chunk.landmarks) write_landmarks(landmarks, writer);
}

std::vector<std::byte> chunk_file(const Chunk& chunk) {
  Writer writer(kMagic, kVersion);
  write_chunk(chunk, writer);
  return writer.finish();
}

Result<NavChunk> read_chunk(std::span<const std::byte> bytes, Jobs& jobs) {
  const Result<Container> file = Container::open(bytes, kMagic, kVersion, "navmesh chunk");
  THRONG_TRY(file);
  ChunkHeader header;
  THRONG_TRY(read_grid(file->section("GRID"), header.grid));

  Reader reader = file->section("TILE");
  TileBox& box = header.box;
  reader.get_each(header.level, box.first_column, box.first_row, box.last_column, box.last_row);
  reader.require(box.first_column <= box.last_column && box.first_row <= box.last_row &&
                     box.last_column < header.grid.columns && box.last_row < header.grid.rows &&
                     std::max(header.grid.columns, header.grid.rows) < TileBox::kLast,
                 "the chunk lies outside its grid");
  std::vector<TileDraft> drafts;
  box.for_each(header.grid, 0, [&](std::uint32_t /*tile*/) {
    if (reader.ok()) read_tile(reader, drafts.emplace_back());
  });
  reader.require(reader.at_end(), "there are more tiles than the chunk holds");
  THRONG_TRY(reader.status());
  THRONG_TRY(read_flags(*file, drafts, {}));
  THRONG_TRY(read_sight(*file, drafts, header.grid));

  if (file->has("LAND")) {
    reader = file->section("LAND");
    for (const TileDraft& draft : drafts)
      header.landmarks.push_back(read_landmarks(reader, draft.tile.polys.size()));
    reader.require(reader.at_end(), "there are landmark distances for more polygons than the chunk holds");
    THRONG_TRY(reader.status());
  }
  return make_chunk(std::move(header), drafts, jobs);
}

}  // namespace throng
