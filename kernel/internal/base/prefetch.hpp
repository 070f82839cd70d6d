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

}  // namespace throng
