// Reads the congestion map, at a point for each lane.
#pragma once

#include "base/prefetch.hpp"
#include "congestion/congestion_map.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

// The terms of the cost of a metre. A thin crowd costs nothing.
inline constexpr float kDensityCost = 10;
inline constexpr float kFrictionCost = 4;
inline constexpr float kFreeDelay = 0.5F;

/// A CongestionBucket.
template <typename Number>
struct CellPair {
  Number first_head, first_flow, second_head, second_flow;
};

/// The cell of a pair that has an address's tag; zeros if neither has.
struct FoundCell {
  Mask is_first, is_second;
  Ints head, flow;
};

THRONG_ALWAYS_INLINE FoundCell find_cell(const CellPair<Floats>& pair, const CellAddress<Ints>& address) {
  const auto has_tag = [&](Floats head) { return ((as_ints(head) ^ address.tag) >> 16) == 0; };
  const Mask first = has_tag(pair.first_head), second = has_tag(pair.second_head);
  return {first, second, as_ints(select(first, pair.first_head, keep(second, pair.second_head))),
          as_ints(select(first, pair.first_flow, keep(second, pair.second_flow)))};
}

/// The cell that holds a coordinate, which is in cells.
inline Ints cell_of(Floats cells) {
  const Ints whole = to_ints(cells);
  return select(cells < to_floats(whole), whole - 1, whole);
}

inline Ints storey_of(const CongestionGrid& grid, Floats y) {
  return cell_of(y * grid.per_storey + 0.5F) + grid.layer;
}

/// The crowd at a point, as one with some heading meets it.
struct Congestion {
  Floats density;
  Floats flow;  ///< Along the heading.

  /// What it adds to the cost of a metre.
  THRONG_ALWAYS_INLINE Floats delay() const {
    return max(density * density * kDensityCost + (density - flow) * kFrictionCost - kFreeDelay, 0.0F);
  }
};

/// Lanes that are not `wanted` all read one bucket, so that they miss no cache, and their results mean
/// nothing.
THRONG_ALWAYS_INLINE Congestion congestion_at(const CongestionGrid& grid, Vectors point, Ints storey,
                                              Vectors heading, Mask wanted = mask_from_bits(~0U)) {
  const CellAddress<Ints> address =
      address_of(grid, cell_of(point.x * grid.per_cell), cell_of(point.z * grid.per_cell), storey);
  std::int32_t buckets[kLanes];
  store(buckets, select(wanted, address.bucket, Ints(0)));
  const auto pair = load_records<CellPair>([&](std::uint32_t lane) { return grid.buckets + buckets[lane]; });
  const auto [is_first, is_second, head, flow] = find_cell(pair, address);
  constexpr float kUnit = 1 / CongestionCell::kWhole;
  return {to_floats(head & 0x7FFF) * kUnit,
          dot({to_floats(flow >> 16), to_floats((flow << 16) >> 16)}, heading) * kUnit};
}

THRONG_ALWAYS_INLINE void prefetch_congestion(const CongestionGrid& grid, Vectors point, Ints storey,
                                              Mask wanted = mask_from_bits(~0U)) {
  const Ints bucket =
      address_of(grid, cell_of(point.x * grid.per_cell), cell_of(point.z * grid.per_cell), storey).bucket;
  std::uint32_t buckets[kLanes];
  store(buckets, select(wanted, bucket, Ints(0)));
  for (const std::uint32_t each : buckets) prefetch_line(grid.buckets + each);
}

}  // namespace throng::THRONG_LANES
