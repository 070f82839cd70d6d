// The C API of ground that comes and goes. See throng/nav_chunk.hpp.
#pragma once

#include "throng/navmesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/// As a region, it stands for all the tiles that it overlaps, seen from above.
typedef struct ThrongBounds {
  ThrongVec3 low, high;
} ThrongBounds;

/// A level whose tiles are all unloaded, on a grid that covers `extent`. `def` may be null.
ThrongStatus throng_navmesh_unloaded(ThrongBounds extent, const ThrongBakeDef* def, ThrongNavMesh** mesh,
                                     ThrongError* error);
/// The level with all its tiles unloaded, and a coarse graph of them.
ThrongStatus throng_navmesh_without_tiles(const ThrongNavMesh* level, ThrongNavMesh** mesh,
                                          ThrongError* error);
/// The outline of all tiles.
ThrongBounds throng_navmesh_grid(const ThrongNavMesh* mesh);
float throng_navmesh_tile_size(const ThrongNavMesh* mesh);

/// It never changes, and worlds keep what they need of it, so destroy it when you like.
typedef struct ThrongChunk ThrongChunk;

/// `def` may be null.
ThrongStatus throng_chunk_bake(const ThrongNavMesh* level, ThrongBounds region,
                               const ThrongGeometry* geometry, const ThrongBakeDef* def, ThrongChunk** chunk,
                               ThrongError* error);
ThrongStatus throng_chunk_cut(const ThrongNavMesh* level, ThrongBounds region, ThrongChunk** chunk,
                              ThrongError* error);
ThrongStatus throng_chunk_load(const char* path, ThrongChunk** chunk, ThrongError* error);
ThrongStatus throng_chunk_from_bytes(const void* bytes, size_t size, ThrongChunk** chunk, ThrongError* error);
ThrongStatus throng_chunk_save(const ThrongChunk* chunk, const char* path, ThrongError* error);
ThrongStatus throng_chunk_to_bytes(const ThrongChunk* chunk, ThrongBuffer** bytes, ThrongError* error);
ThrongBounds throng_chunk_region(const ThrongChunk* chunk);
/// Equal for chunks with equal content. Save files name chunks by it.
uint64_t throng_chunk_hash(const ThrongChunk* chunk);
void throng_chunk_destroy(ThrongChunk* chunk);

/// Both take effect at once.
ThrongStatus throng_world_add_chunk(ThrongWorld* world, const ThrongChunk* chunk, ThrongError* error);
ThrongStatus throng_world_remove_tiles(ThrongWorld* world, ThrongBounds region, ThrongError* error);
/// `mesh` counts the world's meshes by rising radius.
bool throng_world_is_loaded(const ThrongWorld* world, ThrongVec3 point, uint32_t mesh);

typedef struct ThrongChunkName {
  uint64_t hash;
  uint32_t mesh;
  ThrongBounds region;
} ThrongChunkName;

/// The chunks that a save file needs and the world lacks. It writes up to `capacity`, and `count` gets how
/// many there are.
ThrongStatus throng_world_missing_chunks(const ThrongWorld* world, const void* save, size_t size,
                                         ThrongChunkName* out, size_t capacity, size_t* count,
                                         ThrongError* error);

#ifdef __cplusplus
}
#endif
