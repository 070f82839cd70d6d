// The machine runs a group of 64 slots at a time, and says who is where with a bit for each.
#pragma once

#include <bit>
#include <cassert>
#include <cstdint>

#include "base/bits.hpp"

namespace throng {

using Bits = std::uint64_t;
inline constexpr std::uint32_t kGroupSize = 64;

constexpr Bits bit(std::uint32_t lane) {
  assert(lane < kGroupSize);
  return Bits{1} << lane;
}
constexpr Bits bit_if(bool set, std::uint32_t lane) { return Bits{set} << lane; }

/// Those of `who` for whose lane `holds`.
template <typename Holds>
Bits those(Bits who, const Holds& holds) {
  Bits found = 0;
  for (const std::uint32_t lane : SetBits(who)) found |= bit_if(holds(lane), lane);
  return found;
}

/// One past the highest set lane.
inline std::uint32_t extent(Bits who) {
  return kGroupSize - static_cast<std::uint32_t>(std::countl_zero(who));
}

}  // namespace throng
