#include "tile_cache_level.hpp"

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace {

constexpr float kCell = 0.2F, kCellHeight = 0.1F;
constexpr float kRadius = 0.3F, kHeight = 1.8F, kClimb = 0.4F;
// In cells.
constexpr int kTileCells = 40, kRadiusCells = 2, kHeightCells = 18, kClimbCells = 4;
constexpr int kBorder = kRadiusCells + 3;
constexpr int kMostTiles = 256;

int tile_at(float metres) { return static_cast<int>(std::floor(metres / TileCacheLevel::kTileSize)); }

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

}  // namespace

TileCacheLevel::TileCacheLevel(std::vector<Floor> floors, const std::vector<Connection>& connections)
    : floors_(std::move(floors)) {
  for (const auto& [start, end, two_way, flags] : connections) {
    ends_.insert(ends_.end(), {start[0], start[1], start[2], end[0], end[1], end[2]});
    radii_.push_back(2 * kRadius);
    flags_.push_back(flags);
    areas_.push_back(DT_TILECACHE_WALKABLE_AREA);
    directions_.push_back(two_way ? DT_OFFMESH_CON_BIDIR : 0);
  }
  const dtNavMeshParams mesh_params{{0, 0, 0}, kTileSize, kTileSize, kMostTiles, 1024};
  mesh.init(&mesh_params);
  const dtTileCacheParams cache_params{{0, 0, 0}, kCell,  kCellHeight, kTileCells, kTileCells, kHeight,
                                       kRadius,   kClimb, 1.3F,        kMostTiles, 64};
  cache.init(&cache_params, &allocator_, this, this);
  for (const Floor& floor : floors_) {
    for (int row = tile_at(floor.low_z); row <= tile_at(floor.high_z); ++row) {
      for (int column = tile_at(floor.low_x); column <= tile_at(floor.high_x); ++column) {
        if (cache.getTileAt(column, row, 0) != nullptr) continue;
        add_layers(column, row);
        cache.buildNavMeshTilesAt(column, row, &mesh);
      }
    }
  }
}

void TileCacheLevel::add_layers(int column, int row) {
  constexpr int kSide = kTileCells + 2 * kBorder;
  const Point low{static_cast<float>(column) * kTileSize - kBorder * kCell, -1,
                  static_cast<float>(row) * kTileSize - kBorder * kCell};
  const Point high{low[0] + kSide * kCell, 4, low[2] + kSide * kCell};
  rcContext context(false);
  const Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
  const Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  const Owned<rcHeightfieldLayerSet> layers(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
  rcCreateHeightfield(&context, *solid, kSide, kSide, low.data(), high.data(), kCell, kCellHeight);
  for (const auto& [low_x, low_z, high_x, high_z, area] : floors_) {
    const Point corners[] = {{low_x, 0, low_z}, {low_x, 0, high_z}, {high_x, 0, high_z}, {high_x, 0, low_z}};
    for (const int second : {1, 2})
      rcRasterizeTriangle(&context, corners[0].data(), corners[second].data(), corners[second + 1].data(),
                          area, *solid, kClimbCells);
  }
  if (!rcBuildCompactHeightfield(&context, kHeightCells, kClimbCells, *solid, *open) ||
      !rcErodeWalkableArea(&context, kRadiusCells, *open) ||
      !rcBuildHeightfieldLayers(&context, *open, kBorder, kHeightCells, *layers)) {
    return;
  }
  for (int index = 0; index < layers->nlayers; ++index) {
    const rcHeightfieldLayer& layer = layers->layers[index];
    const auto byte = [](int value) { return static_cast<unsigned char>(value); };
    dtTileCacheLayerHeader header{DT_TILECACHE_MAGIC,
                                  DT_TILECACHE_VERSION,
                                  column,
                                  row,
                                  index,
                                  {layer.bmin[0], layer.bmin[1], layer.bmin[2]},
                                  {layer.bmax[0], layer.bmax[1], layer.bmax[2]},
                                  static_cast<unsigned short>(layer.hmin),
                                  static_cast<unsigned short>(layer.hmax),
                                  byte(layer.width),
                                  byte(layer.height),
                                  byte(layer.minx),
                                  byte(layer.maxx),
                                  byte(layer.miny),
                                  byte(layer.maxy)};
    unsigned char* data = nullptr;
    int size = 0;
    if (dtStatusSucceed(
            dtBuildTileCacheLayer(this, &header, layer.heights, layer.areas, layer.cons, &data, &size)))
      cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr);
  }
}

void TileCacheLevel::update() {
  for (bool is_done = false; !is_done;) cache.update(0, &mesh, &is_done);
}

void TileCacheLevel::unload(float x, float z) {
  mesh.removeTile(mesh.getTileRefAt(tile_at(x), tile_at(z), 0), nullptr, nullptr);
}

void TileCacheLevel::load(float x, float z) { cache.buildNavMeshTilesAt(tile_at(x), tile_at(z), &mesh); }

void TileCacheLevel::process(dtNavMeshCreateParams* params, unsigned char* areas, unsigned short* flags) {
  for (int poly = 0; poly < params->polyCount; ++poly) flags[poly] = areas[poly] < 16 ? 1 << areas[poly] : 1;
  params->offMeshConVerts = ends_.data();
  params->offMeshConRad = radii_.data();
  params->offMeshConFlags = flags_.data();
  params->offMeshConAreas = areas_.data();
  params->offMeshConDir = directions_.data();
  params->offMeshConCount = static_cast<int>(radii_.size());
}

dtStatus TileCacheLevel::compress(const unsigned char* in, int size, unsigned char* out, int room,
                                  int* written) {
  if (size > room) return DT_FAILURE | DT_BUFFER_TOO_SMALL;
  std::copy_n(in, size, out);
  *written = size;
  return DT_SUCCESS;
}
