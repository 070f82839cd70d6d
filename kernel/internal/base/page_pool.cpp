#include "base/page_pool.hpp"

#include <cstdint>
#include <new>

namespace throng {
namespace {

constexpr std::size_t kAlignment = 64;
/// Smaller blocks come and go, and a page is reused only once it is empty.
constexpr std::size_t kSmallestPooled = 16384;

bool is_pooled(std::size_t size) { return size >= kSmallestPooled && size <= kHugePage - kAlignment; }

}  // namespace

/// Sits at the start of its page.
struct alignas(kAlignment) PagePool::Page {
  Page* next;
  std::size_t used;
  std::size_t blocks;
};

void* PagePool::allocate(std::size_t size, std::size_t alignment) {
  if (!is_pooled(size)) return source_.allocate(size, alignment);
  Page* page = pages_;
  while (page != nullptr && page->used + size > kHugePage) page = page->next;
  if (page == nullptr) {
    void* memory = source_.allocate(kHugePage, kHugePage);
    if (memory == nullptr) return nullptr;
    page = pages_ = new (memory) Page{pages_, sizeof(Page), 0};
    spare_bytes_ += kHugePage;
  }
  void* block = reinterpret_cast<std::byte*>(page) + page->used;
  page->used += (size + kAlignment - 1) / kAlignment * kAlignment;
  ++page->blocks;
  spare_bytes_ -= size;
  return block;
}

void PagePool::deallocate(void* block, std::size_t size, std::size_t alignment) {
  if (!is_pooled(size)) return source_.deallocate(block, size, alignment);
  const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  Page** link = &pages_;
  while (address(block) - address(*link) >= kHugePage) link = &(*link)->next;
  Page* page = *link;
  spare_bytes_ += size;
  if (--page->blocks > 0) return;
  *link = page->next;
  spare_bytes_ -= kHugePage;
  source_.deallocate(page, kHugePage, kHugePage);
}

}  // namespace throng
