#pragma once

namespace throng {

/// Any address will do. GCC takes a function that does nothing but __builtin_prefetch for one without
/// effect, and drops its calls; the empty statement keeps them.
[[gnu::always_inline]] inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

}  // namespace throng
