#include "bake/bake.hpp"
#include "base/heap_guard.hpp"
#include "chunk/chunk.hpp"
#include "jobs/float_mode.hpp"
#include "throng/file.hpp"

namespace throng {
namespace {

/// `make(jobs)` gives a Result<NavChunk>.
template <typename Make>
Result<NavChunk> chunk_from(Scheduler* scheduler, const Make& make) {
  const FloatMode mode;
  Jobs jobs(scheduler);
  return guard_heap([&] { return make(jobs); });
}

}  // namespace

Result<NavChunk> NavChunk::bake(const NavMesh& level, const Bounds& region, const Geometry& geometry,
                                const BakeDef& def) {
  return chunk_from(def.scheduler, [&](Jobs& jobs) -> Result<NavChunk> {
    Result<ChunkHeader> header = chunk_header(level, region);
    THRONG_TRY(header);
    const Result<std::vector<TileDraft>> drafts = bake_region(geometry, def, header->grid, header->box, jobs);
    THRONG_TRY(drafts);
    return make_chunk(*std::move(header), *drafts, jobs);
  });
}

Result<NavChunk> NavChunk::cut(const NavMesh& level, const Bounds& region) {
  return chunk_from(nullptr, [&](Jobs& jobs) { return cut_chunk(level, region, jobs); });
}

Result<NavChunk> NavChunk::from_bytes(std::span<const std::byte> bytes) {
  return chunk_from(nullptr, [&](Jobs& jobs) { return read_chunk(bytes, jobs); });
}

Result<NavChunk> NavChunk::load(const char* path) {
  const Result<std::vector<std::byte>> bytes = read_file(path);
  THRONG_TRY(bytes);
  Result<NavChunk> chunk = from_bytes(*bytes);
  if (!chunk) return chunk.status().at(path);
  return chunk;
}

std::vector<std::byte> NavChunk::to_bytes() const { return chunk_file(*data_); }

Status NavChunk::save(const char* path) const {
  return guard_heap([&] { return write_file(path, to_bytes()); });
}

Bounds NavChunk::region() const { return region_of(data_->grid, data_->box); }
std::uint64_t NavChunk::hash() const { return data_->hash; }

std::uint32_t NavChunk::polygon_count() const {
  std::uint32_t count = 0;
  for (const OpenTile& open : data_->tiles) count += open.tile->polys.size();
  return count;
}

}  // namespace throng
