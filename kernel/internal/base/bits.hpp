// Bit tricks, by name. They are always inlined, so that code for any instruction set may use them.
#pragma once

#include <bit>
#include <cstdint>

#include "throng/portability.hpp"

namespace throng {

/// The places of the set bits in rising order, for a range-based loop.
class SetBits {
 public:
  THRONG_ALWAYS_INLINE explicit SetBits(std::uint64_t bits) : bits_(bits) {}
  THRONG_ALWAYS_INLINE SetBits begin() const { return *this; }
  THRONG_ALWAYS_INLINE static std::uint64_t end() { return 0; }
  THRONG_ALWAYS_INLINE bool operator!=(std::uint64_t end) const { return bits_ != end; }
  THRONG_ALWAYS_INLINE std::uint32_t operator*() const { return std::countr_zero(bits_); }
  THRONG_ALWAYS_INLINE void operator++() { bits_ &= bits_ - 1; }

 private:
  std::uint64_t bits_;
};

/// `take ? fresh : known` for a value of 32 bits, in a form that no compiler turns into a branch.
template <typename T>
THRONG_ALWAYS_INLINE T select_without_branch(bool take, T fresh, T known) {
  const auto old = std::bit_cast<std::uint32_t>(known);
  return std::bit_cast<T>(old ^ ((old ^ std::bit_cast<std::uint32_t>(fresh)) & (0U - take)));
}

/// 24 well-mixed bits (Knuth, The Art of Computer Programming, section 6.4).
constexpr std::uint32_t fibonacci_hash(std::uint32_t key) { return key * 0x9E3779B97F4A7C15ULL >> 40; }

/// Maps random bits evenly to [0, count) with no division (Lemire 2019).
constexpr std::uint32_t scale_to_range(std::uint64_t random, std::uint64_t count) {
  return (random >> 32) * count >> 32;
}

}  // namespace throng
