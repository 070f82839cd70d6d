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

  /// State of which each slot has `each` values. An image leaves out groups of 8 slots that have no agent,
  /// and restoring it makes them zeros.
  template <typename T>
  std::span<T> slot_state(std::size_t slots, std::size_t each = 1) {
    return divided(state<T>(slots * each), kSmallGroup, kSmallGroup * each);
  }
  /// The same for `rows` columns, one after the other.
  template <typename T>
  std::span<T> slot_rows(std::size_t slots, std::uint32_t rows) {
    return divided(state<T>(slots * rows), kSmallGroup, kSmallGroup, rows);
  }
  /// The same for state of which each group of 256 slots has `each` values. The last may have fewer.
  template <typename T>
  std::span<T> block_state(std::size_t count, std::size_t each) {
    return divided(state<T>(count), kLargeGroup, each);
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

  /// A bit for each slot that has an agent, in whole groups of 256. It must be state itself.
  void set_slots_in_use(std::span<std::uint64_t> bits) { in_use_ = bits; }

  /// The most that an image can take, and what one takes now.
  std::size_t state_bytes() const;
  std::size_t image_bytes() const;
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
  static constexpr std::uint32_t kSmallGroup = 8, kLargeGroup = 256;

  template <typename T>
  std::span<T> divided(std::span<T> block, std::uint32_t group_slots, std::size_t group_values,
                       std::uint32_t rows = 1) {
    if (!block.empty()) divide(block.data(), group_slots, group_values * sizeof(T), rows);
    return block;
  }
  static void divide(void* data, std::uint32_t group_slots, std::size_t group_bytes, std::uint32_t rows);
  /// Visits the bytes of divided blocks whose group has a bit set in word_at(index).
  template <typename WordAt, typename Visit>
  void for_each_part(const WordAt& word_at, const Visit& visit) const;
  /// Visits all that an image holds, in its order.
  template <typename Visit>
  void for_each_in_image(const Visit& visit) const;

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
  std::span<std::uint64_t> in_use_;
  Block* youngest_ = nullptr;
  std::uint64_t next_serial_ = 0;
  std::size_t bytes_ = 0;
  bool failed_ = false;
};

}  // namespace throng
