#include "base/arena.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace throng {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::align_val_t alignment_for(std::size_t size, std::size_t least) {
  return std::align_val_t{size >= kHugePage ? kHugePage : least};
}

class HeapAllocator final : public Allocator {
 public:
  void* allocate(std::size_t size, std::size_t alignment) override {
    void* block = ::operator new(size, alignment_for(size, alignment), std::nothrow);
#if defined(__linux__)
    // A large world's tables are read at random, which misses the TLB on small pages. It is only a hint.
    if (block != nullptr && size >= kHugePage) madvise(block, size / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
    return block;
  }
  void deallocate(void* block, std::size_t size, std::size_t alignment) override {
    ::operator delete(block, alignment_for(size, alignment));
  }
};

}  // namespace

Allocator& default_allocator() {
  static constinit HeapAllocator heap;  // It has no state.
  return heap;
}

}  // namespace throng
