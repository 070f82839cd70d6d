#pragma once

#include <cstddef>

namespace throng {

/// Any address will do. GCC takes a function that does nothing but __builtin_prefetch for one without
/// effect, and drops its calls; the empty statement keeps them.
[[gnu::always_inline]] inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

/// They may lie beyond their array.
template <typename Record>
[[gnu::always_inline]] inline void prefetch_all(const Record* first, std::size_t count) {
  for (std::size_t offset = 0; offset < count * sizeof(Record); offset += 64)
    prefetch_line(reinterpret_cast<const char*>(first) + offset);
}

/// Asks for one entry of each column.
template <typename... Columns>
[[gnu::always_inline]] inline void prefetch_each(std::size_t index, const Columns&... columns) {
  (prefetch_line(columns.data() + index), ...);
}

}  // namespace throng
