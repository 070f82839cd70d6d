#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "throng/host.hpp"
#include "throng/status.hpp"

namespace throng {

Allocator& default_allocator();

/// Owns all of one world's memory. Blocks are zeroed and start on a cache line.
///
/// A failed request gives an empty span or null and sets failed(), so a constructor can ask for all
/// that it needs and check once before it writes to any of it.
class Arena {
 public:
  explicit Arena(Allocator& allocator) : allocator_(allocator) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { release_since(0); }

  /// Memory that carries the simulation from one step to the next. A rollback image is a copy of all
  /// of it, possibly in another process, so it must hold no pointers.
  template <typename T>
  std::span<T> state(std::size_t count) {
    return array<T>(count, true);
  }

  /// Memory that a rollback leaves alone: work space within a step, and set-up.
  template <typename T>
  std::span<T> scratch(std::size_t count) {
    return array<T>(count, false);
  }

  /// An object that lives until the arena ends or releases it; the youngest is destroyed first.
  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    void* memory = allocate(sizeof(T), false);
    if (memory == nullptr) return nullptr;
    T* object = new (memory) T(std::forward<Arguments>(arguments)...);
    adopt(memory, [](void* made) { static_cast<T*>(made)->~T(); });
    return object;
  }

  /// Frees one block, given the address that state(), scratch() or make() returned. Null is ignored.
  void release(void* data);

  bool failed() const { return failed_; }
  /// To undo a call that may fail half way: take a mark, allocate, then settle(mark), which on
  /// failure frees all since the mark, clears failed() and returns out_of_memory.
  std::uint64_t mark() const { return next_serial_; }
  Status settle(std::uint64_t mark);
  void release_since(std::uint64_t mark);

  std::size_t bytes() const { return bytes_; }

  std::size_t state_bytes() const;
  /// Equal for arenas whose state blocks have the same sizes in the same order.
  std::uint64_t state_layout() const;
  void copy_state_to(std::byte* image) const;
  void copy_state_from(const std::byte* image);
  /// Fills `out` with what the image holds for a block that state() gave. `out` may be that block.
  template <typename T>
  void read_from_image(const std::byte* image, std::span<T> block, std::span<T> out) const {
    assert(out.size() >= block.size());
    if (!block.empty()) std::memcpy(out.data(), image + offset_in_image(block.data()), block.size_bytes());
  }

 private:
  struct Block;

  template <typename T>
  std::span<T> array(std::size_t count, bool is_state) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 64);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    void* memory = count == 0 ? nullptr : allocate(count * sizeof(T), is_state);
    return {static_cast<T*>(memory), memory != nullptr ? count : 0};
  }
  void* allocate(std::size_t size, bool is_state);
  std::size_t offset_in_image(const void* data) const;
  void adopt(void* data, void (*destroy)(void*));

  Allocator& allocator_;
  Block* youngest_ = nullptr;
  std::uint64_t next_serial_ = 0;
  std::size_t bytes_ = 0;
  bool failed_ = false;
};

}  // namespace throng
