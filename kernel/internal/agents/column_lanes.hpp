// Lanes of the agents' columns, for kernels that run over slots in order.
#pragma once

#include <cstring>
#include <type_traits>

#include "agents/agent_table.hpp"
#include "base/prefetch.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

/// A kernel reads more columns side by side than the CPU foresees, so it asks for them a block ahead.
/// Its loops are too short for anything nearer to come in time.
inline constexpr std::uint32_t kGroupsAhead = kBlockSize / kSlotsPerGroup;

/// The first slot of a set of lanes, and the slot to prefetch meanwhile.
struct LaneSet {
  LaneSet(Slot first) : slot(first), ahead(first), prefetches(false) {}
  LaneSet(Slot first, Slot later) : slot(first), ahead(later) {}
  operator Slot() const { return slot; }

  /// For columns that the kernel has read already.
  LaneSet again() const { return slot; }

  Slot slot, ahead;
  bool prefetches = true;
};

/// Those of a selection's groups, for a range-based loop.
class LaneSets {
 public:
  explicit LaneSets(const Selection& who)
      : groups_(who.groups),
        base_(who.base),
        next_base_(who.next_base - kBlockSize),
        is_unbroken_(who.runs_on()) {
    assert(kLanes <= kSlotsPerGroup || who.fitted(Isa::avx512) == Isa::avx512);
    if (is_unbroken_) return;
    later_ = std::uint64_t{who.next_groups} << kGroups | who.groups;
    for (std::uint32_t skipped = 0; skipped < kGroupsAhead && static_cast<std::uint32_t>(later_) != 0;
         ++skipped)
      later_ &= later_ - 1;
  }
  LaneSets begin() const { return *this; }
  static std::uint32_t end() { return 0; }
  bool operator!=(std::uint32_t end) const { return groups_ != end; }
  LaneSet operator*() {
    const Slot slot = base_ + std::countr_zero(groups_) * kSlotsPerGroup + lane_;
    if (is_unbroken_) [[likely]]
      return {slot, slot + kGroupsAhead * kSlotsPerGroup};
    if (kLanes < kSlotsPerGroup && lane_ != 0) return {slot, slot};
    const std::uint32_t later = std::countr_zero(later_ | std::uint64_t{1} << 63);
    later_ = without_lowest(later_);
    return {slot, (later < kGroups ? base_ : next_base_) + later * kSlotsPerGroup};
  }
  void operator++() {
    lane_ = (lane_ + kLanes) % kSlotsPerGroup;
    if (kLanes >= kSlotsPerGroup || lane_ == 0) groups_ = without_lowest(groups_);
  }

 private:
  static constexpr std::uint32_t kGroups = kBlockSize / kSlotsPerGroup;

  /// Less the groups of one visit.
  template <typename Groups>
  static Groups without_lowest(Groups groups) {
    if constexpr (kLanes > kSlotsPerGroup) groups &= groups - 1;
    return groups & (groups - 1);
  }

  std::uint32_t groups_;
  std::uint64_t later_ =
      0;  ///< The groups that have yet to be prefetched, with the next selection's above them.
  Slot base_, next_base_;
  std::uint32_t lane_ = 0;
  bool is_unbroken_;
};

// These two go by bytes. Setting the bits of a whole word would wait for the lanes before.
static_assert(std::endian::native == std::endian::little);
using LaneBits = std::conditional_t<(kLanes > 8), std::uint16_t, std::uint8_t>;
inline Mask lanes_of(const BlockMask& mask, Slot slot) {
  LaneBits set = 0;
  std::memcpy(&set, reinterpret_cast<const std::uint8_t*>(mask.words) + slot % kBlockSize / 8, sizeof set);
  return mask_from_bits(set >> (kLanes < 8 ? slot % 8 : 0));
}
inline void mark(BlockMask& mask, Slot slot, Mask lanes) {
  std::uint8_t* bytes = reinterpret_cast<std::uint8_t*>(mask.words) + slot % kBlockSize / 8;
  for (std::uint32_t byte = 0; byte < sizeof(LaneBits); ++byte)
    bytes[byte] |= bits(lanes) >> 8 * byte << (kLanes < 8 ? slot % 8 : 0);
}

/// Of a Column or a span.
template <typename Values>
inline auto load(const Values& column, LaneSet slot) {
  const auto* first = column.data() + slot.slot;
  if (kLanes > 1 && slot.prefetches) prefetch_line(column.data() + slot.ahead);
  if constexpr (sizeof *first == 1) {
    return load_bytes(first);
  } else {
    return load(first);
  }
}

template <typename Values>
inline Vectors load(const Values& x, const Values& z, LaneSet slot) {
  return {load(x, slot), load(z, slot)};
}

inline void store(Column<float>& x, Column<float>& z, Slot slot, Vectors value) {
  store(&x[slot], value.x);
  store(&z[slot], value.z);
}

template <typename Enum>
inline Mask is(const Column<Enum>& column, LaneSet slot, Enum value) {
  return load(column, slot) == static_cast<int>(value);
}

}  // namespace throng::THRONG_LANES
