#include "dynamic/chunk_library.hpp"

namespace throng {

std::shared_ptr<const Chunk> ChunkLibrary::add(const std::shared_ptr<const Chunk>& chunk) {
  if (std::shared_ptr<const Chunk> same = find(chunk->hash)) return same;
  if (known_.size() > 2 * swept_size_) {
    std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    swept_size_ = known_.size();
  }
  known_[chunk->hash] = chunk;
  return chunk;
}

std::shared_ptr<const Chunk> ChunkLibrary::find(std::uint64_t hash) const {
  const auto found = known_.find(hash);
  return found != known_.end() ? found->second.lock() : nullptr;
}

void ChunkLibrary::hold(const std::shared_ptr<const Chunk>& chunk, std::uint64_t tick) {
  if (held_.empty() || held_.back().chunk != chunk || held_.back().since != tick)
    held_.push_back({chunk, tick});
}

void ChunkLibrary::release_old(std::uint64_t tick) {
  // A rollback or a load can turn the clock back.
  std::erase_if(held_, [&](const Held& held) {
    return std::max(tick, held.since) - std::min(tick, held.since) > history_;
  });
}

}  // namespace throng
