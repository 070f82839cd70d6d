#include "behavior/compare.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {
namespace {

template <typename Test>
std::uint64_t gather_bits(std::uint32_t count, const Test& test) {
  std::uint64_t found = 0;
  for (std::uint32_t first = 0; first < count; first += kLanes) {
    found |= std::uint64_t{bits(test(first))} << first;
  }
  return found;
}

Mask equal(Floats a, Floats b) {
  const Floats size = max(max(abs(a), abs(b)), Floats(1.0F));
  return abs(a - b) <= min(size * Floats(kEqualShare), Floats(kMostEqualGap));
}
Mask equal(Ints a, Ints b) { return a == b; }
Mask at_most(Floats a, Floats b) { return a <= b; }
Mask at_most(Ints a, Ints b) { return !(a > b); }

template <typename T, typename Right>
std::uint64_t relate(const T* left, Relation relation, const Right& right, std::uint32_t count) {
  switch (relation) {
    case Relation::equal:
      return gather_bits(count, [&](std::uint32_t at) { return equal(load(left + at), right(at)); });
    case Relation::unequal:
      return gather_bits(count, [&](std::uint32_t at) { return !equal(load(left + at), right(at)); });
    case Relation::less:
      return gather_bits(count, [&](std::uint32_t at) { return load(left + at) < right(at); });
    case Relation::less_equal:
      return gather_bits(count, [&](std::uint32_t at) { return at_most(load(left + at), right(at)); });
    case Relation::greater:
      return gather_bits(count, [&](std::uint32_t at) { return load(left + at) > right(at); });
    default:
      return gather_bits(count, [&](std::uint32_t at) { return at_most(right(at), load(left + at)); });
  }
}

template <typename Wide, typename T>
std::uint64_t compare(const T* left, Relation relation, Comparand<T> right, std::uint32_t count) {
  const auto column = [&](std::uint32_t at) { return load(right.column + at); };
  const auto constant = [&](std::uint32_t /*at*/) { return Wide(right.constant); };
  return right.column != nullptr ? relate(left, relation, column, count)
                                 : relate(left, relation, constant, count);
}

/// For each set of kLanes bits: their places, and how many there are.
struct Places {
  std::uint8_t of[1 << kLanes][kLanes];
  std::uint8_t count[1 << kLanes];
};
constexpr Places kPlaces = [] {
  Places places{};
  for (std::uint32_t set = 0; set < 1 << kLanes; ++set) {
    for (std::uint8_t lane = 0; lane < kLanes; ++lane) {
      if ((set >> lane & 1) != 0) places.of[set][places.count[set]++] = lane;
    }
  }
  return places;
}();

}  // namespace

// By table, because a loop over the set bits ends in a mispredicted branch.
std::uint32_t list_slots(std::uint64_t who, std::uint32_t base, std::uint32_t* slots) {
  std::uint32_t count = 0;
  for (std::uint32_t first = 0; first < 64; first += kLanes) {
    const std::uint64_t set = (who >> first) % (1 << kLanes);
    store(slots + count, load_bytes(kPlaces.of[set]) + Ints(static_cast<std::int32_t>(base + first)));
    count += kPlaces.count[set];
  }
  return count;
}

std::uint64_t compare_floats(const float* left, Relation relation, Comparand<float> right,
                             std::uint32_t count) {
  return compare<Floats>(left, relation, right, count);
}

std::uint64_t compare_ints(const std::int32_t* left, Relation relation, Comparand<std::int32_t> right,
                           std::uint32_t count) {
  return compare<Ints>(left, relation, right, count);
}

std::uint64_t find_true(const bool* flags, std::uint32_t count) {
  return gather_bits(count, [&](std::uint32_t at) { return load_bytes(flags + at) > Ints(0); });
}

}  // namespace throng::THRONG_LANES
