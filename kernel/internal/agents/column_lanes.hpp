// Lanes of the agents' columns, for kernels that run over slots in order.
#pragma once

#include "agents/agent_table.hpp"
#include "base/prefetch.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

/// A kernel reads more columns side by side than the CPU foresees, so it asks for them this many slots ahead.
inline constexpr std::uint32_t kReadAhead = 64;

/// The first slot of each set of lanes in a selection's groups, for a range-based loop.
class LaneSets {
 public:
  explicit LaneSets(const Selection& who) : groups_(who.groups), base_(who.base) {}
  LaneSets begin() const { return *this; }
  static std::uint32_t end() { return 0; }
  bool operator!=(std::uint32_t end) const { return groups_ != end; }
  Slot operator*() const { return base_ + std::countr_zero(groups_) * kMaxLanes + lane_; }
  void operator++() {
    lane_ = (lane_ + kLanes) % kMaxLanes;
    if (kLanes == kMaxLanes || lane_ == 0) groups_ &= groups_ - 1;
  }

 private:
  std::uint32_t groups_, base_, lane_ = 0;
};

inline Mask lanes_of(const BlockMask& mask, Slot slot) {
  return mask_from_bits(static_cast<std::uint32_t>(mask.from(slot)));
}
inline void mark(BlockMask& mask, Slot slot, Mask lanes) { mask.set(slot, bits(lanes)); }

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
