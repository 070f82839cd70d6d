#include "tests/hard_use/failing_heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

using Alignment = std::align_val_t;
using NoThrow = const std::nothrow_t&;

constexpr Alignment kPlain{alignof(std::max_align_t)};
constexpr std::size_t kNoSize = SIZE_MAX;

throng::test::HeapFailure planned;
std::size_t least_counted = kNoSize;
std::atomic<std::int64_t> calls, blocks;

void* take(std::size_t size, Alignment alignment) {
  if (size >= least_counted) {
    const std::int64_t call = calls++;
    if (planned.first >= 0 && (planned.lasting ? call >= planned.first : call == planned.first))
      return nullptr;
  }
  void* block = nullptr;
  if (posix_memalign(&block, static_cast<std::size_t>(std::max(alignment, kPlain)), size) != 0)
    return nullptr;
  ++blocks;
  return block;
}

void* take_or_throw(std::size_t size, Alignment alignment) {
  void* block = take(size, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void give_back(void* block) {
  if (block != nullptr) --blocks;
  std::free(block);
}

}  // namespace

void* operator new(std::size_t size) { return take_or_throw(size, kPlain); }
void* operator new(std::size_t size, Alignment alignment) { return take_or_throw(size, alignment); }
void* operator new(std::size_t size, NoThrow) noexcept { return take(size, kPlain); }
void* operator new(std::size_t size, Alignment alignment, NoThrow) noexcept { return take(size, alignment); }
void* operator new[](std::size_t size) { return take_or_throw(size, kPlain); }
void* operator new[](std::size_t size, Alignment alignment) { return take_or_throw(size, alignment); }
void* operator new[](std::size_t size, NoThrow) noexcept { return take(size, kPlain); }
void* operator new[](std::size_t size, Alignment alignment, NoThrow) noexcept {
  return take(size, alignment);
}
void operator delete(void* block) noexcept { give_back(block); }
void operator delete(void* block, std::size_t) noexcept { give_back(block); }
void operator delete(void* block, Alignment) noexcept { give_back(block); }
void operator delete(void* block, std::size_t, Alignment) noexcept { give_back(block); }
void operator delete[](void* block) noexcept { give_back(block); }
void operator delete[](void* block, std::size_t) noexcept { give_back(block); }
void operator delete[](void* block, Alignment) noexcept { give_back(block); }
void operator delete[](void* block, std::size_t, Alignment) noexcept { give_back(block); }

namespace throng::test {

FailingHeap::FailingHeap(HeapFailure failure, std::size_t least_size) {
  planned = failure;
  least_counted = least_size;
  calls = 0;
}

FailingHeap::~FailingHeap() { least_counted = kNoSize; }

std::int64_t heap_calls() { return calls; }
std::int64_t heap_blocks() { return blocks; }

}  // namespace throng::test
