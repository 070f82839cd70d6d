#include "base/page_pool.hpp"

#include <algorithm>
#include <vector>

#include "base/arena.hpp"
#include "base/random.hpp"
#include "tests/support/checks.hpp"

namespace throng::test {
namespace {

struct Counting final : Allocator {
  void* allocate(std::size_t size, std::size_t alignment) override {
    if (refuses) return nullptr;
    bytes += size;
    return default_allocator().allocate(size, alignment);
  }
  void deallocate(void* block, std::size_t size, std::size_t alignment) override {
    bytes -= size;
    default_allocator().deallocate(block, size, alignment);
  }
  std::size_t bytes = 0;
  bool refuses = false;
};

TEST(PagePool, BlocksOfAnySizeKeepTheirBytesAndAllPagesGoBack) {
  Counting source;
  PagePool pool(source);
  Random random(5);
  std::vector<std::span<std::uint8_t>> blocks;
  std::size_t held = 0;
  const auto free_one = [&] {
    std::swap(blocks[random.below(blocks.size())], blocks.back());
    const std::span<std::uint8_t> block = blocks.back();
    EXPECT_EQ(std::ranges::count(block, block.size() % 251), std::ssize(block));
    pool.deallocate(block.data(), block.size(), 64);
    held -= block.size();
    blocks.pop_back();
  };
  for (int round = 0; round < 200; ++round) {
    // Round each power of two, up to two pages.
    const std::size_t size = (std::size_t{1} << (10 + random.below(13))) + random.below(160) - 80;
    source.refuses = round % 7 == 0;
    auto* block = static_cast<std::uint8_t*>(pool.allocate(size, 64));
    ASSERT_TRUE(block != nullptr || source.refuses);
    if (block == nullptr) continue;
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 64, 0U);
    std::ranges::fill(blocks.emplace_back(block, size), size % 251);
    held += size;
    if (random.below(3) == 0) free_one();
    ASSERT_EQ(source.bytes, held + pool.spare_bytes());
  }
  EXPECT_GT(pool.spare_bytes(), 0U);
  while (!blocks.empty()) free_one();
  EXPECT_EQ(source.bytes, 0U);
}

}  // namespace
}  // namespace throng::test
