// Lanes of the agents' columns, for kernels that run over slots in order.
#pragma once

#include "agents/agent_table.hpp"
#include "base/prefetch.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

/// A kernel reads more columns side by side than the CPU foresees, so it asks for them this many slots ahead.
inline constexpr std::uint32_t kReadAhead = 64;

/// Of a Column or a span.
template <typename Values>
inline auto load(const Values& column, Slot slot) {
  const auto* first = column.data() + slot;
  if constexpr (kLanes > 1) prefetch_line(first + kReadAhead);
  if constexpr (sizeof *first == 1) {
    return load_bytes(first);
  } else {
    return load(first);
  }
}

template <typename Values>
inline Vectors load(const Values& x, const Values& z, Slot slot) {
  return {load(x, slot), load(z, slot)};
}

inline void store(Column<float>& x, Column<float>& z, Slot slot, Vectors value) {
  store(&x[slot], value.x);
  store(&z[slot], value.z);
}

template <typename Enum>
inline Mask is(const Column<Enum>& column, Slot slot, Enum value) {
  return load(column, slot) == static_cast<int>(value);
}

}  // namespace throng::THRONG_LANES
