#include "agents/corridors.hpp"

#include <algorithm>
#include <cassert>

namespace throng {
namespace {

constexpr std::uint32_t chunks_for(std::uint32_t polygons) {
  return (polygons + CorridorPool::kChunkSize - 1) / CorridorPool::kChunkSize;
}

}  // namespace

CorridorPool::CorridorPool(Arena& arena, std::uint32_t max_agents, std::uint32_t polygons_each,
                           std::uint32_t mesh_polygons)
    : max_agents_(max_agents),
      chunks_each_(chunks_for(polygons_each)),
      sure_each_(std::max(chunks_each_ * 3 / 5, 2U)),
      least_spare_(std::min(chunks_for(2 * mesh_polygons), 256U)),
      stride_(kBlockSize * sure_each_ + spare_in(0)),
      pools_(arena.block_state<Pool>((max_agents + kBlockSize - 1) / kBlockSize, 1)) {
  const std::uint32_t last = (max_agents - 1) / kBlockSize;
  chunks_ = arena.block_state<Chunk>(
      std::size_t{last} * stride_ + (max_agents - last * kBlockSize) * sure_each_ + spare_in(last), stride_);
}

std::uint32_t CorridorPool::spare_in(std::uint32_t block) const {
  return std::max(std::min(max_agents_ - block * kBlockSize, kBlockSize) * (chunks_each_ - sure_each_),
                  least_spare_);
}

std::uint32_t CorridorPool::read(const Corridor& corridor, std::span<PolyId> out) const {
  const auto wanted = static_cast<std::uint32_t>(std::min<std::size_t>(corridor.length, out.size()));
  std::uint32_t chunk = corridor.top, held = (corridor.length - 1) % kChunkSize + 1;
  for (std::uint32_t count = 0; count < wanted; held = kChunkSize) {
    const PolyId* end = chunks_[chunk].polys + held;
    const std::uint32_t taken = std::min(held, wanted - count);
    std::reverse_copy(end - taken, end, out.begin() + count);
    count += taken;
    chunk = chunks_[chunk].below;
  }
  prefetch_line(chunks_.data() + chunk);  // Whoever reads often comes back for more.
  return wanted;
}

std::uint32_t CorridorPool::room(Slot slot, const Corridor& corridor) const {
  const std::uint32_t block = slot / kBlockSize;
  return (std::max(chunks_for(corridor.length), sure_each_) + spare_in(block) - pools_[block].spare_used) *
         kChunkSize;
}

void CorridorPool::push(Slot slot, Corridor& corridor, std::span<const PolyId> polys) {
  assert(corridor.length + polys.size() <= room(slot, corridor));
  Pool& pool = pools_[slot / kBlockSize];
  for (auto poly = polys.rbegin(); poly != polys.rend(); ++poly) {
    if (corridor.length % kChunkSize == 0) {
      const std::uint32_t chunk =
          pool.free != 0 ? pool.free - 1 : slot / kBlockSize * stride_ + pool.touched++;
      if (pool.free != 0) pool.free = chunks_[chunk].below;
      if (corridor.length >= sure_each_ * kChunkSize) ++pool.spare_used;
      chunks_[chunk].below = corridor.top;
      corridor.top = chunk;
    }
    chunks_[corridor.top].polys[corridor.length++ % kChunkSize] = *poly;
  }
}

void CorridorPool::pop(Slot slot, Corridor& corridor, std::uint32_t count) {
  assert(count <= corridor.length);
  const std::uint32_t held = chunks_for(corridor.length);
  corridor.length -= count;
  for (std::uint32_t left = held; left > chunks_for(corridor.length); --left) {
    Pool& pool = pools_[slot / kBlockSize];
    const std::uint32_t chunk = corridor.top;
    corridor.top = chunks_[chunk].below;
    chunks_[chunk].below = pool.free;
    pool.free = chunk + 1;
    if (left > sure_each_) --pool.spare_used;
  }
}

void CorridorPool::reset() { std::fill(pools_.begin(), pools_.end(), Pool{}); }

}  // namespace throng
