#include "base/arena.hpp"

#include <algorithm>
#include <cstring>

#include "base/random.hpp"

namespace throng {
namespace {

constexpr std::size_t kLine = 64;

}  // namespace

/// Sits directly before its data.
struct alignas(kLine) Arena::Block {
  Block* older;
  Block* younger;
  void (*destroy)(void*);
  std::uint64_t serial;
  std::size_t size;
  std::uint32_t stagger;
  bool is_state;
  std::uint32_t group_slots = 0;  ///< Zero unless it is divided among the slots.
  std::uint32_t rows = 1;
  std::size_t group_bytes = 0;

  bool is_copied_whole() const { return is_state && group_slots == 0; }
  std::byte* data() { return reinterpret_cast<std::byte*>(this + 1); }
  std::size_t footprint() const { return stagger + sizeof(Block) + size; }

  void unlink(Block*& youngest) {
    if (older != nullptr) older->younger = younger;
    (younger != nullptr ? younger->older : youngest) = older;
  }
  void link(Block*& youngest) {
    older = youngest;
    younger = nullptr;
    if (youngest != nullptr) youngest->younger = this;
    youngest = this;
  }
};

void* Arena::allocate(std::size_t size, bool is_state) {
  // Large blocks tend to start at one offset in a page, so columns read side by side would fight
  // over a single cache set.
  const std::uint32_t stagger = size >= 16384 ? next_serial_ * 5 % 64 * kLine : 0;
  void* memory = failed_ ? nullptr : allocator_.allocate(stagger + sizeof(Block) + size, kLine);
  if (memory == nullptr) {
    failed_ = true;
    return nullptr;
  }
  auto* block = new (static_cast<std::byte*>(memory) + stagger)
      Block{nullptr, nullptr, nullptr, next_serial_++, size, stagger, is_state};
  block->link(youngest_);
  bytes_ += block->footprint();
  return std::memset(block->data(), 0, size);
}

void Arena::adopt(void* data, void (*destroy)(void*)) {
  // Now younger than what its constructor allocated, which its destructor may still use.
  Block* block = static_cast<Block*>(data) - 1;
  block->unlink(youngest_);
  block->link(youngest_);
  block->serial = next_serial_++;
  block->destroy = destroy;
}

void Arena::release(void* data) {
  if (data == nullptr) return;
  Block* block = static_cast<Block*>(data) - 1;
  if (block->destroy != nullptr) block->destroy(data);
  block->unlink(youngest_);
  bytes_ -= block->footprint();
  allocator_.deallocate(reinterpret_cast<std::byte*>(block) - block->stagger, block->footprint(), kLine);
}

void Arena::release_since(std::uint64_t mark) {
  while (youngest_ != nullptr && youngest_->serial >= mark) release(youngest_->data());
}

Status Arena::settle(std::uint64_t mark) {
  if (!failed_) return {};
  release_since(mark);
  failed_ = false;
  return Status::error(StatusCode::out_of_memory, "the allocator returned no memory");
}

std::size_t Arena::state_bytes() const {
  std::size_t total = 0;
  for (Block* block = youngest_; block != nullptr; block = block->older) {
    if (block->is_state) total += block->size;
  }
  return total;
}

std::uint64_t Arena::state_layout() const {
  std::uint64_t hash = 1;
  for (Block* block = youngest_; block != nullptr; block = block->older) {
    if (block->is_state) hash = mix(hash + block->size);
  }
  return hash;
}

std::size_t Arena::offset_in_image(const void* data) const {
  std::size_t offset = 0;
  for (Block* block = youngest_; block->data() != data; block = block->older) {
    if (block->is_copied_whole()) offset += block->size;
  }
  return offset;
}

void Arena::divide(void* data, std::uint32_t group_slots, std::size_t group_bytes, std::uint32_t rows) {
  Block* block = static_cast<Block*>(data) - 1;
  block->group_slots = group_slots;
  block->group_bytes = group_bytes;
  block->rows = rows;
}

template <typename WordAt, typename Visit>
void Arena::for_each_part(const WordAt& word_at, const Visit& visit) const {
  const auto for_each_run = [&](std::uint32_t group_slots, const auto& is_used) {
    const std::size_t groups = in_use_.size() * 64 / group_slots;
    for (std::size_t first = 0, end = 0; first < groups; first = end + 1) {
      end = first;
      while (end < groups && is_used(end)) ++end;
      for (Block* block = youngest_; block != nullptr && end > first; block = block->older) {
        if (block->group_slots != group_slots) continue;
        const std::size_t row_bytes = block->size / block->rows;
        const std::size_t from = std::min(first * block->group_bytes, row_bytes);
        for (std::uint32_t row = 0; row < block->rows; ++row)
          visit(block->data() + row * row_bytes + from, std::min(end * block->group_bytes, row_bytes) - from);
      }
    }
  };
  for_each_run(kSmallGroup,
               [&](std::size_t group) { return (word_at(group / 8) >> group % 8 * 8 & 0xFF) != 0; });
  for_each_run(kLargeGroup, [&](std::size_t group) {
    return (word_at(4 * group) | word_at(4 * group + 1) | word_at(4 * group + 2) | word_at(4 * group + 3)) !=
           0;
  });
}

template <typename Visit>
void Arena::for_each_in_image(const Visit& visit) const {
  for (Block* block = youngest_; block != nullptr; block = block->older) {
    if (block->is_copied_whole()) visit(block->data(), block->size);
  }
  for_each_part([&](std::size_t word) { return in_use_[word]; }, visit);
}

std::size_t Arena::image_bytes() const {
  std::size_t total = 0;
  for_each_in_image([&](std::byte* /*data*/, std::size_t size) { total += size; });
  return total;
}

void Arena::copy_state_to(std::byte* image) const {
  for_each_in_image([&](const std::byte* data, std::size_t size) { image = std::copy_n(data, size, image); });
}

void Arena::copy_state_from(const std::byte* image) {
  const std::byte* used_then = in_use_.empty() ? nullptr : image + offset_in_image(in_use_.data());
  const auto vacated = [&](std::size_t word) {
    std::uint64_t then = 0;
    std::memcpy(&then, used_then + word * sizeof then, sizeof then);
    return in_use_[word] & ~then;
  };
  for_each_part(vacated, [](std::byte* data, std::size_t size) { std::memset(data, 0, size); });
  // The bits come back first, and so say which parts follow.
  for_each_in_image([&](std::byte* data, std::size_t size) {
    std::memcpy(data, image, size);
    image += size;
  });
}

}  // namespace throng
