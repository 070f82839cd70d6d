#include "base/arena.hpp"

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
  std::size_t stagger;
  bool is_state;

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
  const std::size_t stagger = size >= 16384 ? next_serial_ * 5 % 64 * kLine : 0;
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
    if (block->is_state) offset += block->size;
  }
  return offset;
}

void Arena::copy_state_to(std::byte* image) const {
  for (Block* block = youngest_; block != nullptr; block = block->older) {
    if (!block->is_state) continue;
    std::memcpy(image, block->data(), block->size);
    image += block->size;
  }
}

void Arena::copy_state_from(const std::byte* image) {
  for (Block* block = youngest_; block != nullptr; block = block->older) {
    if (!block->is_state) continue;
    std::memcpy(block->data(), image, block->size);
    image += block->size;
  }
}

}  // namespace throng
