#include "chunk/chunk.hpp"

#include <tuple>

#include "jobs/heap_jobs.hpp"
#include "query/baked_graph.hpp"

namespace throng {

namespace {

auto agent_of(const Mesh& mesh) { return std::tuple(mesh.agent_radius, mesh.agent_height, mesh.climb); }
auto grid_of(const Mesh& mesh) {
  return std::tuple(mesh.origin, mesh.tile_size, mesh.columns, mesh.rows, mesh.cell);
}

}  // namespace

bool fits(const Chunk& chunk, const NavMesh& level) {
  const Mesh& mesh = data_of(level).mesh;
  return chunk.level == data_of(level).level() && agent_of(chunk.grid) == agent_of(mesh) &&
         grid_of(chunk.grid) == grid_of(mesh);
}

Status check_fits_any(const Chunk& chunk, std::span<const NavMesh> levels) {
  if (std::ranges::any_of(levels, [&](const NavMesh& level) { return fits(chunk, level); })) return {};
  const Mesh& own = chunk.grid;
  for (const NavMesh& level : levels) {
    const Mesh& mesh = data_of(level).mesh;
    if (agent_of(mesh) != agent_of(own)) continue;
    if (grid_of(mesh) == grid_of(own))
      return Status::error(StatusCode::mismatch,
                           "the chunk is of another level, or of another bake of this one");
    return Status::error(
        StatusCode::mismatch,
        "the chunk is for another grid: it has %u by %u tiles of %g m from (%g, %g) with a cell of "
        "%g m, and the world has %u by %u of %g m from (%g, %g) with %g m",
        own.columns, own.rows, own.tile_size, own.origin.x, own.origin.z, own.cell, mesh.columns, mesh.rows,
        mesh.tile_size, mesh.origin.x, mesh.origin.z, mesh.cell);
  }
  return Status::error(
      StatusCode::mismatch,
      "the chunk is for agents of radius %g m, height %g m and climb %g m, and the world has no mesh "
      "for those",
      own.agent_radius, own.agent_height, own.climb);
}

Result<TileBox> tiles_under(const Mesh& mesh, const Bounds& region) {
  const auto is_ordered = [](float low, float high) {
    return low <= high && std::isfinite(low) && std::isfinite(high);
  };
  if (!is_ordered(region.low.x, region.high.x) || !is_ordered(region.low.z, region.high.z)) {
    return Status::error(
        StatusCode::invalid_argument,
        "the region must be finite, with its low corner at or below its high one in x and z");
  }
  if (std::max(mesh.columns, mesh.rows) >= TileBox::kLast) {
    return Status::error(StatusCode::capacity, "the level is over %u tiles long: raise tile_size",
                         TileBox::kLast - 1);
  }
  // So that a region whose sides are those of tiles has none of the next.
  const Vec2 slack{std::min(mesh.cell, region.high.x - region.low.x) / 2,
                   std::min(mesh.cell, region.high.z - region.low.z) / 2};
  const Vec2 low = flat(region.low) + slack;
  const Vec2 high = flat(region.high) - slack;
  if (std::min(in_tiles(mesh, high).x, in_tiles(mesh, high).z) < 0 || in_tiles(mesh, low).x >= mesh.columns ||
      in_tiles(mesh, low).z >= mesh.rows) {
    return TileBox{};
  }
  TileBox box = TileBox::of(mesh, tile_at(mesh, low));
  box.add(TileBox::of(mesh, tile_at(mesh, high)));
  return box;
}

Bounds region_of(const Mesh& mesh, TileBox box) {
  const auto corner = [&](int column, int row) {
    return Vec3{mesh.origin.x + column * mesh.tile_size, 0, mesh.origin.z + row * mesh.tile_size};
  };
  return {corner(box.first_column, box.first_row), corner(box.last_column + 1, box.last_row + 1)};
}

Result<ChunkHeader> chunk_header(const NavMesh& level, const Bounds& region) {
  const Mesh& mesh = data_of(level).mesh;
  const Result<TileBox> box = tiles_under(mesh, region);
  THRONG_TRY(box);
  if (box->empty()) {
    const auto [low, high] = level.grid();
    return Status::error(StatusCode::invalid_argument,
                         "the region lies outside the level's grid, which runs from (%g, %g) to (%g, %g)",
                         low.x, low.z, high.x, high.z);
  }
  return ChunkHeader{data_of(level).level(),
                     {mesh.origin, mesh.tile_size, mesh.columns, mesh.rows, mesh.agent_radius,
                      mesh.agent_height, mesh.climb, mesh.cell, mesh.has_sight},
                     *box};
}

Result<NavChunk> make_chunk(ChunkHeader header, std::span<const TileDraft> drafts, Jobs& jobs) {
  const auto chunk = std::make_shared<Chunk>(Chunk{std::move(header)});
  std::vector<std::uint32_t> indices;
  chunk->box.for_each(chunk->grid, 0, [&](std::uint32_t tile) { indices.push_back(tile); });
  Mesh alone = chunk->grid;
  const Tile no_ground;
  // A pointer that owns nothing costs nothing to copy.
  alone.tiles.assign(std::size_t{alone.columns} * alone.rows, {std::shared_ptr<void>(), &no_ground});
  for (const std::uint32_t tile : indices) {
    Result<OpenTile> open = link_within(alone, tile, drafts[chunk->tiles.size()]);
    THRONG_TRY(open);
    alone.tiles[tile] = chunk->tiles.emplace_back(*std::move(open)).tile;
  }
  chunk->tile_data.resize(indices.size());
  for_each_on_heap(jobs, "tile data", indices.size(), [&](std::uint32_t place, std::uint32_t /*worker*/) {
    chunk->tile_data[place] = make_tile_data(alone, indices[place]);
  });
  Writer hasher;
  write_chunk(*chunk, hasher);
  chunk->hash = std::max<std::uint64_t>(hasher.hash(), 1);
  return NavChunkAccess::wrap(chunk);
}

Result<NavChunk> cut_chunk(const NavMesh& level, const Bounds& region, Jobs& jobs) {
  if (data_of(level).index)
    return Status::error(StatusCode::invalid_argument, "this mesh has no tiles to cut a chunk from");
  Result<ChunkHeader> header = chunk_header(level, region);
  THRONG_TRY(header);
  const NavGraph& graph = data_of(level).baked->graph;
  std::vector<TileDraft> drafts;
  header->box.for_each(graph.mesh(), 0, [&](std::uint32_t tile) {
    drafts.push_back(draft_of({graph.mesh().tiles[tile]}));
    const TileData& data = graph.tile_data(tile);
    TileLandmarks& landmarks = header->landmarks.emplace_back();
    landmarks.nodes = data.portal_nodes;
    landmarks.distances = data.landmark_distances;
    for (const PolyInfo& info : data.infos)
      landmarks.starts.push_back(info.first_portal_node + info.portal_node_count);
  });
  return make_chunk(*std::move(header), drafts, jobs);
}

}  // namespace throng
