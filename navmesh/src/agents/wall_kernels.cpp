#include "agents/wall_kernels.hpp"

#include <cmath>

#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {
namespace {

/// A Wall.
template <typename Number>
struct Ends {
  Number from_x, from_z, to_x, to_z;
};

struct SeenWalls {
  Vectors along, from_start;  ///< The second leads to the point.
  Vectors offset;             ///< From the point to the nearest of the wall.
};

/// Lanes past the last wall repeat it.
THRONG_ALWAYS_INLINE SeenWalls seen_from(Vec2 point, const Wall* walls, std::uint32_t count) {
  const auto ends = load_some_records<Ends>(walls, count);
  const Vectors at{point.x, point.z}, from{ends.from_x, ends.from_z};
  const Vectors along = Vectors{ends.to_x, ends.to_z} - from;
  const Floats share = clamp(dot(at - from, along) / max(dot(along, along), 1e-20F), 0.0F, 1.0F);
  // Number by number: GCC would copy a whole in halves, which stalls the next load of it.
  return {{along.x, along.z}, at - from, from + along * share - at};
}

}  // namespace

void shortlist_walls(const Wall* walls, std::uint32_t count, std::uint32_t first_index, Vec2 point,
                     WallShortlist& list) {
  constexpr std::int32_t kNoKey = WallShortlist::kNoKey;
  // Each lane keeps a list of its own, with one more for the nearest that is left out.
  constexpr std::uint32_t kKept = WallShortlist::kSize + 1;
  Ints kept[kKept + 1];
  for (std::uint32_t rank = 0; rank <= kKept; ++rank)
    kept[rank] = select(lane_numbers() == 0, Ints(rank < WallShortlist::kSize ? list.keys[rank] : kNoKey),
                        Ints(kNoKey));
  Ints others = list.nearest_other;
  for (std::uint32_t first = 0; first < count; first += kLanes) {
    const SeenWalls seen = seen_from(point, walls + first, count - first);
    const Floats behind = cross(seen.along, seen.from_start);
    const Mask faces = (behind <= 0.0F) | (behind * behind < dot(seen.along, seen.along) * 1e-4F);
    const Ints own = select(lane_numbers() < static_cast<int>(count - first),
                            (as_ints(dot(seen.offset, seen.offset)) & ~WallShortlist::kIndexMask) |
                                (lane_numbers() + static_cast<int>(first_index + first)),
                            Ints(kNoKey));
    others = min(others, select(faces, Ints(kNoKey), own));
    Ints key = select(faces, own, Ints(kNoKey));
    for (std::uint32_t rank = 0; rank < kKept; ++rank) {
      const Ints further = max(key, kept[rank]);
      kept[rank] = min(key, kept[rank]);
      key = further;
    }
  }
  for (std::int32_t& key : list.keys) {
    key = least_lane(kept[0]);
    const Mask is_taken = kept[0] == key;
    for (std::uint32_t rank = 0; rank < kKept; ++rank)
      kept[rank] = select(is_taken, kept[rank + 1], kept[rank]);
  }
  list.nearest_other = least_lane(min(others, kept[0]));
}

float nearest_in_cone(const Wall* walls, std::uint32_t count, Vec2 corner, Vec2 outward, float least_cosine,
                      float least_across) {
  Floats nearest = 1e6F;
  for (std::uint32_t first = 0; first < count; first += kLanes) {
    const Vectors offset = seen_from(corner, walls + first, count - first).offset;
    const Floats distance = dot(offset, offset);
    const Floats across = dot(offset, {outward.x, outward.z});
    const Mask opposite =
        (across > least_across) & (across * across > distance * (least_cosine * least_cosine));
    nearest = select(opposite, min(nearest, distance), nearest);
  }
  return std::sqrt(std::bit_cast<float>(least_lane(as_ints(nearest))));
}

}  // namespace throng::THRONG_LANES
