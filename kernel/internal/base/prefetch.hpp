#pragma once

#include <cstddef>

#include "throng/portability.hpp"

namespace throng {

/// Any address will do.
THRONG_ALWAYS_INLINE void prefetch_line(const void* address) { cpu::prefetch(address); }

/// They may lie beyond their array.
template <typename Record>
THRONG_ALWAYS_INLINE void prefetch_all(const Record* first, std::size_t count) {
  for (std::size_t offset = 0; offset < count * sizeof(Record); offset += 64)
    prefetch_line(reinterpret_cast<const char*>(first) + offset);
}

/// Asks for one entry of each column.
template <typename... Columns>
THRONG_ALWAYS_INLINE void prefetch_each(std::size_t index, const Columns&... columns) {
  (prefetch_line(columns.data() + index), ...);
}

/// Cache lines to ask for a few at a time, between other work. A CPU has room for some twenty misses, and
/// stalls on a longer run of prefetches.
class PrefetchQueue {
 public:
  /// It leaves out what it has no room for.
  template <typename Record>
  THRONG_ALWAYS_INLINE void add(const Record* first, std::size_t count) {
    const std::size_t bytes = count * sizeof(Record);
    if (count_ + (bytes + 63) / 64 > kRoom) return;
    for (std::size_t offset = 0; offset < bytes; offset += 64)
      lines_[count_++] = reinterpret_cast<const char*>(first) + offset;
  }
  /// So many entries of each column.
  template <typename... Columns>
  THRONG_ALWAYS_INLINE void add_each(std::size_t index, std::size_t count, const Columns&... columns) {
    (add(columns.data() + index, count), ...);
  }

  THRONG_ALWAYS_INLINE void advance() {
    if (count_ - next_ < kAtOnce) return;
    for (std::size_t index = 0; index < kAtOnce; ++index) prefetch_line(lines_[next_ + index]);
    next_ += kAtOnce;
  }
  THRONG_ALWAYS_INLINE void flush() {
    for (std::size_t index = next_; index < count_; ++index) prefetch_line(lines_[index]);
    next_ = count_ = 0;
  }

 private:
  static constexpr std::size_t kRoom = 160, kAtOnce = 16;

  std::size_t next_ = 0, count_ = 0;
  const void* lines_[kRoom];
};

}  // namespace throng
