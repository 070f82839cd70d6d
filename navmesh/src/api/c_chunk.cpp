// Chunks, and the tiles of a live world.
#include "api/nav_objects.hpp"
#include "throng/nav_chunk.h"

struct ThrongChunk {
  throng::NavChunk chunk;
};

using namespace throng;
using namespace throng::c;

static Bounds from_c(const ThrongBounds& bounds) { return std::bit_cast<Bounds>(bounds); }
static ThrongBounds to_c(const Bounds& bounds) { return std::bit_cast<ThrongBounds>(bounds); }

ThrongStatus throng_navmesh_unloaded(ThrongBounds extent, const ThrongBakeDef* def, ThrongNavMesh** mesh,
                                     ThrongError* error) {
  return guarded(error, THRONG_NEEDS(mesh), [&] {
    BakeDraft draft;
    THRONG_TRY(draft.read(def));
    return give_boxed(NavMesh::unloaded(from_c(extent), draft.def), mesh);
  });
}

ThrongStatus throng_navmesh_without_tiles(const ThrongNavMesh* level, ThrongNavMesh** mesh,
                                          ThrongError* error) {
  return guarded(error, THRONG_NEEDS(level, mesh),
                 [&] { return give_boxed(level->mesh.without_tiles(), mesh); });
}

ThrongBounds throng_navmesh_grid(const ThrongNavMesh* mesh) {
  return to_c(mesh != nullptr ? mesh->mesh.grid() : Bounds{});
}

float throng_navmesh_tile_size(const ThrongNavMesh* mesh) {
  return mesh != nullptr ? mesh->mesh.tile_size() : 0;
}

ThrongStatus throng_chunk_bake(const ThrongNavMesh* level, ThrongBounds region,
                               const ThrongGeometry* geometry, const ThrongBakeDef* def, ThrongChunk** chunk,
                               ThrongError* error) {
  return guarded(error, THRONG_NEEDS(level, geometry, chunk), [&] {
    BakeDraft draft;
    THRONG_TRY(draft.read(def));
    const Result<Geometry> ground = read_geometry(geometry);
    THRONG_TRY(ground);
    return give_boxed(NavChunk::bake(level->mesh, from_c(region), *ground, draft.def), chunk);
  });
}

ThrongStatus throng_chunk_cut(const ThrongNavMesh* level, ThrongBounds region, ThrongChunk** chunk,
                              ThrongError* error) {
  return guarded(error, THRONG_NEEDS(level, chunk),
                 [&] { return give_boxed(NavChunk::cut(level->mesh, from_c(region)), chunk); });
}

ThrongStatus throng_chunk_load(const char* path, ThrongChunk** chunk, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(path, chunk), [&] { return give_boxed(NavChunk::load(path), chunk); });
}

ThrongStatus throng_chunk_from_bytes(const void* bytes, size_t size, ThrongChunk** chunk,
                                     ThrongError* error) {
  return guarded(error, THRONG_NEEDS(bytes, chunk),
                 [&] { return give_boxed(NavChunk::from_bytes(bytes_at(bytes, size)), chunk); });
}

ThrongStatus throng_chunk_save(const ThrongChunk* chunk, const char* path, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(chunk, path), [&] { return chunk->chunk.save(path); });
}

ThrongStatus throng_chunk_to_bytes(const ThrongChunk* chunk, ThrongBuffer** bytes, ThrongError* error) {
  return guarded(error, THRONG_NEEDS(chunk, bytes),
                 [&] { return give_boxed(Result(chunk->chunk.to_bytes()), bytes); });
}

ThrongBounds throng_chunk_region(const ThrongChunk* chunk) {
  return to_c(chunk != nullptr ? chunk->chunk.region() : Bounds{});
}

uint64_t throng_chunk_hash(const ThrongChunk* chunk) { return chunk != nullptr ? chunk->chunk.hash() : 0; }
void throng_chunk_destroy(ThrongChunk* chunk) { delete chunk; }

ThrongStatus throng_world_add_chunk(ThrongWorld* world, const ThrongChunk* chunk, ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world, chunk),
                 [&](Navigation& ground) { return ground.add_chunk(chunk->chunk); });
}

ThrongStatus throng_world_remove_tiles(ThrongWorld* world, ThrongBounds region, ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world),
                 [&](Navigation& ground) { return ground.remove_tiles(from_c(region)); });
}

bool throng_world_is_loaded(const ThrongWorld* world, ThrongVec3 point, uint32_t mesh) {
  const Navigation* ground = navigation_of(world);
  return ground != nullptr && ground->is_loaded(c::from_c(point), mesh);
}

ThrongStatus throng_world_missing_chunks(const ThrongWorld* world, const void* save, size_t size,
                                         ThrongChunkName* out, size_t capacity, size_t* count,
                                         ThrongError* error) {
  return on_mesh(world, error, THRONG_NEEDS(world, save, count), [&](const Navigation& ground) -> Status {
    THRONG_TRY(check_array("out", out, capacity));
    const Result<std::vector<ChunkName>> missing = ground.missing_chunks(bytes_at(save, size));
    THRONG_TRY(missing);
    *count = missing->size();
    for (const auto& [hash, mesh, region] : std::span(*missing).first(std::min(capacity, *count)))
      *out++ = {hash, mesh, to_c(region)};
    return {};
  });
}
