#include "base/arena.hpp"
#include "base/page_pool.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace throng {
namespace {

#if defined(__linux__)

bool is_mapped(std::size_t size) { return kUseHugePages && size >= kHugePage; }
std::size_t in_whole_pages(std::size_t size) { return (size + kHugePage - 1) / kHugePage * kHugePage; }

/// Not from the heap, since memory that it has used before keeps its small pages.
void* map_huge_pages(std::size_t size) {
  const std::size_t kept = in_whole_pages(size);
  void* mapped = mmap(nullptr, kept + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  std::byte* block = static_cast<std::byte*>(mapped) + lead;
  if (lead != 0) munmap(mapped, lead);
  munmap(block + kept, kHugePage - lead);
  // Only a hint. A huge page for the block's last part would be mostly waste.
  madvise(block, size / kHugePage * kHugePage, MADV_HUGEPAGE);
  return block;
}

#endif

class HeapAllocator final : public Allocator {
 public:
  void* allocate(std::size_t size, std::size_t alignment) override {
#if defined(__linux__)
    if (is_mapped(size)) return map_huge_pages(size);
#endif
    return ::operator new (size, std::align_val_t{alignment}, std::nothrow);
  }
  void deallocate(void* block, [[maybe_unused]] std::size_t size, std::size_t alignment) override {
#if defined(__linux__)
    if (is_mapped(size)) return static_cast<void>(munmap(block, in_whole_pages(size)));
#endif
    ::operator delete (block, std::align_val_t{alignment});
  }
};

}  // namespace

Allocator& default_allocator() {
  static constinit HeapAllocator heap;  // It has no state.
  return heap;
}

}  // namespace throng
