// Scans columns of bytes eight at a time, as one word (SWAR). Nearly all of their entries are zero.
#pragma once

#include <bit>
#include <cstring>

#include "agents/agent_table.hpp"

namespace throng {

/// Eight entries, from a slot that is a multiple of eight.
template <typename Bytes>
std::uint64_t eight_from(const Bytes& column, Slot slot) {
  static_assert(sizeof column[slot] == 1);
  assert(slot % 8 == 0);
  std::uint64_t word = 0;
  std::memcpy(&word, column.data() + slot, sizeof word);
  return word;
}

constexpr std::uint64_t in_each_byte(std::uint8_t value) { return 0x0101010101010101U * value; }

/// How many bytes have their lowest bit set. The product adds all eight up in its top byte.
constexpr std::uint32_t count_odd_bytes(std::uint64_t word) {
  return (word & in_each_byte(1)) * in_each_byte(1) >> 56;
}

/// A bit for each of those.
constexpr std::uint64_t odd_bytes(std::uint64_t word) {
  return (word & in_each_byte(1)) * 0x0102040810204080U >> 56;
}

/// Calls visit(slot) for each entry of the range that has any of those bits. It may change that entry.
template <typename Bytes, typename Visit>
void for_each_with(const Bytes& column, SlotRange slots, std::uint8_t bits, const Visit& visit) {
  for (Slot first = slots.begin; first < slots.end; first += 8) {
    for (std::uint64_t word = eight_from(column, first) & in_each_byte(bits); word != 0;) {
      const int byte = std::countr_zero(word) / 8;
      word &= ~(std::uint64_t{0xFF} << 8 * byte);
      visit(first + byte);
    }
  }
}

/// The same for each that is not zero.
template <typename Bytes, typename Visit>
void for_each_set(const Bytes& column, SlotRange slots, const Visit& visit) {
  for_each_with(column, slots, 0xFF, visit);
}

}  // namespace throng
