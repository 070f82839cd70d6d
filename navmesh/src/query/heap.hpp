#pragma once

#include <bit>
#include <cassert>
#include <cstdint>

namespace throng {

/// A cost of 0 or more and an item, as one number that sorts by both. No two are equal, so the order in
/// which they leave a heap is the same everywhere.
using HeapKey = std::uint64_t;

inline HeapKey heap_key(float cost, std::uint32_t item) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(cost)} << 32 | item;
}
inline float cost_of(HeapKey key) { return std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32)); }
inline std::uint32_t item_of(HeapKey key) { return static_cast<std::uint32_t>(key); }

/// Adds to a least-first binary heap of `size` keys, with room for one more.
inline void heap_push(HeapKey* heap, std::uint32_t size, HeapKey key) {
  for (; size > 0 && key < heap[(size - 1) / 2]; size = (size - 1) / 2) heap[size] = heap[(size - 1) / 2];
  heap[size] = key;
}

/// Takes the least of `size` keys. The hole sinks all the way, which needs no unpredictable branch.
inline HeapKey heap_pop(HeapKey* heap, std::uint32_t size) {
  assert(size > 0);
  const HeapKey least = heap[0];
  const HeapKey last = heap[--size];
  std::uint32_t hole = 0;
  for (std::uint32_t child = 1; child < size; child = 2 * hole + 1) {
    child += heap[child + 1] < heap[child] ? 1 : 0;
    if (child == size) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap_push(heap, hole, last);
  return least;
}

}  // namespace throng
