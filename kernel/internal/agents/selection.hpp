// Slots in blocks, and sets of them. All of it is always inlined, so that any instruction set may use it.
#pragma once

#include <bit>
#include <cstdint>

#include "agents/columns.hpp"
#include "base/bits.hpp"
#include "simd/dispatch.hpp"

namespace throng {

/// Slots are worked on, and their events buffered, in fixed blocks whatever the thread count.
inline constexpr std::uint32_t kBlockSize = 256;

/// A part of one block. Both ends are multiples of kSlotsPerGroup; some slots may be empty.
struct SlotRange {
  Slot begin;
  Slot end;

  /// The block's first slot.
  THRONG_ALWAYS_INLINE Slot base() const { return begin / kBlockSize * kBlockSize; }
};

/// A bit for each slot of a block.
struct BlockMask {
  static constexpr std::uint32_t kWords = kBlockSize / 64;
  std::uint64_t words[kWords];

  THRONG_ALWAYS_INLINE std::uint64_t& word_of(Slot slot) { return words[slot % kBlockSize / 64]; }
  THRONG_ALWAYS_INLINE std::uint64_t word_of(Slot slot) const { return words[slot % kBlockSize / 64]; }
  /// The bits from that slot's on, as far as its word goes.
  THRONG_ALWAYS_INLINE std::uint64_t from(Slot slot) const { return word_of(slot) >> slot % 64; }
  THRONG_ALWAYS_INLINE bool has(Slot slot) const { return (from(slot) & 1) != 0; }
  /// Sets that slot's bit, or several from there on.
  THRONG_ALWAYS_INLINE void set(Slot slot, std::uint64_t bits = 1) { word_of(slot) |= bits << slot % 64; }
  THRONG_ALWAYS_INLINE void clear(Slot slot) { word_of(slot) &= ~(std::uint64_t{1} << slot % 64); }
  THRONG_ALWAYS_INLINE bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  THRONG_ALWAYS_INLINE std::uint32_t count() const {
    return std::popcount(words[0]) + std::popcount(words[1]) + std::popcount(words[2]) +
           std::popcount(words[3]);
  }

  THRONG_ALWAYS_INLINE BlockMask operator~() const { return {~words[0], ~words[1], ~words[2], ~words[3]}; }
  THRONG_ALWAYS_INLINE BlockMask operator&(const BlockMask& other) const {
    return {words[0] & other.words[0], words[1] & other.words[1], words[2] & other.words[2],
            words[3] & other.words[3]};
  }
  THRONG_ALWAYS_INLINE BlockMask operator|(const BlockMask& other) const { return ~(~*this & ~other); }

  /// Calls visit(slot) for those that are set, in the block that starts at `base`.
  template <typename Visit>
  THRONG_ALWAYS_INLINE void for_each(Slot base, const Visit& visit) const {
    for (const std::uint64_t word : words) {
      for (const std::uint32_t place : SetBits(word)) visit(base + place);
      base += 64;
    }
  }
};

/// The slots of a mask, for several passes. A loop over them has one end to mispredict, and one over the mask
/// four.
class SlotList {
 public:
  THRONG_ALWAYS_INLINE SlotList(Slot base, const BlockMask& mask) {
    std::uint32_t count = 0;
    mask.for_each(base, [&](Slot slot) { slots_[count++] = slot; });
    count_ = count;
  }
  THRONG_ALWAYS_INLINE const Slot* begin() const { return slots_; }
  THRONG_ALWAYS_INLINE const Slot* end() const { return slots_ + count_; }

 private:
  std::uint32_t count_;
  Slot slots_[kBlockSize];
};

/// Some agents of one block. Kernels visit only the groups of kSlotsPerGroup slots that have any of them.
struct Selection {
  Selection() = default;
  THRONG_ALWAYS_INLINE Selection(std::uint32_t block, const BlockMask& members)
      : mask(members), base(block * kBlockSize), next_base(base + kBlockSize) {
    static_assert(kSlotsPerGroup == 8);
    constexpr std::uint64_t kLowBits = 0x7F7F7F7F7F7F7F7F, kGather = 0x0002040810204081;
    for (std::uint32_t index = 0; index < BlockMask::kWords; ++index) {
      // The sum carries into the top bit of each byte that is not zero, and the product lines those up.
      const std::uint64_t word = mask.words[index];
      groups |=
          static_cast<std::uint32_t>(((((word & kLowBits) + kLowBits) | word) & ~kLowBits) * kGather >> 56)
          << 8 * index;
    }
  }

  THRONG_ALWAYS_INLINE bool empty() const { return groups == 0; }
  THRONG_ALWAYS_INLINE std::uint32_t block() const { return base / kBlockSize; }
  THRONG_ALWAYS_INLINE bool has_group(Slot slot) const {
    return (groups >> slot % kBlockSize / kSlotsPerGroup & 1) != 0;
  }
  /// Whether it has all groups, and the next block follows with all of its own.
  THRONG_ALWAYS_INLINE bool runs_on() const {
    return (groups & next_groups) == ~0U && next_base == base + kBlockSize;
  }
  /// The set for its kernels. That is AVX-512 only if its groups are in pairs, so that all sets visit the
  /// same slots.
  THRONG_ALWAYS_INLINE Isa fitted(Isa isa) const {
    return isa == Isa::avx512 && ((groups ^ groups >> 1) & 0x55555555) != 0 ? Isa::avx2 : isa;
  }
  /// From its first group to its last. It must not be empty.
  THRONG_ALWAYS_INLINE SlotRange range() const {
    return {base + std::countr_zero(groups) * kSlotsPerGroup,
            base + kBlockSize - std::countl_zero(groups) * kSlotsPerGroup};
  }
  template <typename Visit>
  THRONG_ALWAYS_INLINE void for_each(const Visit& visit) const {
    mask.for_each(base, visit);
  }

  BlockMask mask{};
  Slot base = 0;
  std::uint32_t groups = 0;  ///< A bit for each.
  /// The selection that the worker is likely to take next, for kernels to prefetch.
  Slot next_base = 0;
  std::uint32_t next_groups = ~0U;
};

}  // namespace throng
