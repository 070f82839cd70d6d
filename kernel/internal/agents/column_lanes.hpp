// Lanes of the agents' columns, for kernels that run over slots in order.
#pragma once

#include <span>

#include "agents/agent_table.hpp"
#include "base/prefetch.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

/// A kernel reads more columns side by side than the CPU foresees, so it asks for them this many slots ahead.
inline constexpr std::uint32_t kReadAhead = 64;

template <typename T>
inline auto load(std::span<T> column, Slot slot) {
  const T* first = column.data() + slot;
  if constexpr (kLanes > 1) prefetch_line(first + kReadAhead);
  if constexpr (sizeof(T) == 1) {
    return load_bytes(first);
  } else {
    return load(first);
  }
}

inline Vectors load(std::span<float> x, std::span<float> z, Slot slot) {
  return {load(x, slot), load(z, slot)};
}

inline void store(std::span<float> x, std::span<float> z, Slot slot, Vectors value) {
  store(x.data() + slot, value.x);
  store(z.data() + slot, value.z);
}

template <typename Enum>
inline Mask is(std::span<Enum> column, Slot slot, Enum value) {
  return load(column, slot) == static_cast<int>(value);
}

}  // namespace throng::THRONG_LANES
