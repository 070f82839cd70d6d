// A navmesh as an engine makes it with plain Recast: layers in a dtTileCache. Nothing here is Throng's.
#pragma once

#include <DetourNavMesh.h>
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>

#include <array>
#include <vector>

using Point = std::array<float, 3>;

/// A level rectangle of floor.
struct Floor {
  float low_x, low_z, high_x, high_z;
  unsigned char area = DT_TILECACHE_WALKABLE_AREA;
};

struct Connection {
  Point start, end;
  bool two_way = true;
  unsigned short flags = 1;
};

/// It starts at the origin, and is for agents of radius 0.3 m. A polygon's flags are 1, or for an area below
/// 16 the bit of that number.
class TileCacheLevel final : dtTileCacheMeshProcess, dtTileCacheCompressor {
 public:
  static constexpr float kTileSize = 8;

  explicit TileCacheLevel(std::vector<Floor> floors, const std::vector<Connection>& connections = {});

  /// Rebuilds the tiles that obstacles have changed.
  void update();
  /// Takes the tile there out of the mesh, and builds it again.
  void unload(float x, float z);
  void load(float x, float z);

  dtNavMesh mesh;
  dtTileCache cache;

 private:
  void add_layers(int column, int row);

  void process(dtNavMeshCreateParams* params, unsigned char* areas, unsigned short* flags) override;
  // The layers are small, so they are stored as they are.
  int maxCompressedSize(int size) override { return size; }
  dtStatus compress(const unsigned char* in, int size, unsigned char* out, int room, int* written) override;
  dtStatus decompress(const unsigned char* in, int size, unsigned char* out, int room,
                      int* written) override {
    return compress(in, size, out, room, written);
  }

  std::vector<Floor> floors_;
  dtTileCacheAlloc allocator_;
  // The connections, as Detour takes them.
  std::vector<float> ends_, radii_;
  std::vector<unsigned short> flags_;
  std::vector<unsigned char> areas_, directions_;
};
