// Writes out the neighbours that avoidance found, as a list for each agent.
#include "core/neighbor_list.hpp"
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

static_assert(NeighborList::kMost == kMaxNeighbors && kMaxNeighbors % 2 == 0);
constexpr std::uint32_t kAhead = 512;  // Ranks: more than a row of most crowds.

struct Listed {
  Vectors position;
  Ints label;
};

template <typename RankOf>
THRONG_ALWAYS_INLINE Listed listed(const CrowdFrame& frame, const std::int32_t* labels,
                                   const RankOf& rank_of) {
  const auto motion =
      load_records<Motion>([&](std::uint32_t lane) { return &frame.avoidance_agents[rank_of(lane)].motion; });
  return {{motion.x, motion.z},
          load_lanes([&](std::uint32_t lane) { return labels[frame.slots[rank_of(lane)]]; })};
}

}  // namespace

void list_neighbors(const CrowdFrame& frame, const std::int32_t* labels, GroupRange groups,
                    NeighborList* lists) {
  for (std::size_t first = groups.begin * kRanksPerGroup; first < groups.end * kRanksPerGroup;
       first += kLanes, lists += kLanes) {
    prefetch_all(frame.avoidance_agents + first + kAhead, kLanes);
    prefetch_all(frame.neighbors + first + kAhead, kLanes);
    const Listed own = listed(frame, labels, [&](std::uint32_t lane) { return first + lane; });
    const Neighbors* found = frame.neighbors + first;
    const bool looked = frame.avoidance_levels[first / kRanksPerGroup] == AvoidanceLevel::full;
    const Ints count = looked ? counts_of(found) : Ints(0);

    Floats furthest = 0.0F;  // Entries are in order of rounded distances.
    Ints least_label = 0;
    const auto next = [&](std::uint32_t row, Floats& label, Floats& distance_squared) THRONG_INLINE_LAMBDA {
      const Listed other = listed(
          frame, labels, [&](std::uint32_t lane) { return found[lane].entries[row] & Neighbors::kRankMask; });
      const Vectors offset = other.position - own.position;
      distance_squared = furthest = max(furthest, dot(offset, offset));
      label = as_floats(other.label);
      least_label = min(least_label, other.label);
    };
    for (std::uint32_t row = 0; any(count > static_cast<int>(row)); row += 2) {
      Quad two;
      next(row, two.a, two.b);
      next(row + 1, two.c, two.d);
      store_quads([&](std::uint32_t lane) { return lists[lane].nearest + row; }, two);
    }
    store_quads([&](std::uint32_t lane) { return &lists[lane].count; },
                {as_floats(count), as_floats(own.label), as_floats(least_label), 0.0F});
  }
}

}  // namespace throng::THRONG_LANES
