#pragma once

#include <cstddef>

#include "throng/host.hpp"
#include "throng/portability.hpp"

namespace throng {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// The address sanitizer guards only blocks that come straight from the heap.
#if defined(THRONG_ADDRESS_SANITIZER)
inline constexpr bool kUseHugePages = false;
#else
inline constexpr bool kUseHugePages = true;
#endif

/// Packs one world's columns into huge pages. A large world is read at random, which on small pages
/// misses the TLB.
class PagePool final : public Allocator {
 public:
  explicit PagePool(Allocator& source) : source_(source) {}
  PagePool(const PagePool&) = delete;
  PagePool& operator=(const PagePool&) = delete;

  /// `alignment` is at most 64.
  void* allocate(std::size_t size, std::size_t alignment) override;
  void deallocate(void* block, std::size_t size, std::size_t alignment) override;
  /// What its pages hold beside the blocks in use.
  std::size_t spare_bytes() const { return spare_bytes_; }

 private:
  struct Page;

  Allocator& source_;
  Page* pages_ = nullptr;
  std::size_t spare_bytes_ = 0;
};

}  // namespace throng
