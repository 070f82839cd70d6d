#pragma once

#include <map>

#include "chunk/chunk.hpp"

namespace throng {

/// The chunks that a world can still find by their hashes, for rollback images and save files: those that it
/// uses, those that it used a few steps ago, and those that the game holds.
class ChunkLibrary {
 public:
  explicit ChunkLibrary(std::uint32_t history) : history_(history) {}

  /// Returns the one with that content which it knows already, or else this.
  std::shared_ptr<const Chunk> add(const std::shared_ptr<const Chunk>& chunk);
  /// Null if it is gone.
  std::shared_ptr<const Chunk> find(std::uint64_t hash) const;

  /// For a chunk that has lost a tile.
  void hold(const std::shared_ptr<const Chunk>& chunk, std::uint64_t tick);
  void release_old(std::uint64_t tick);

 private:
  struct Held {
    std::shared_ptr<const Chunk> chunk;
    std::uint64_t since;
  };

  std::uint32_t history_;
  std::map<std::uint64_t, std::weak_ptr<const Chunk>> known_;
  std::size_t swept_size_ = 0;
  std::vector<Held> held_;
};

}  // namespace throng
