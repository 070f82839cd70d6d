// Writes out the neighbours that a search found, as a list for each agent.
#include "core/neighbor_list.hpp"
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {
namespace {

static_assert(NeighborList::kMost == kMaxNeighbors && kMaxNeighbors % 2 == 0);

struct Listed {
  Vectors position;
  Ints label;
};

template <typename RankOf>
THRONG_ALWAYS_INLINE Listed listed(const CrowdFrame& frame, const std::int32_t* labels,
                                   const RankOf& rank_of) {
  const auto motion = motion_of([&](std::uint32_t lane) { return frame.avoidance_agents + rank_of(lane); });
  return {{motion.x, motion.z},
          load_lanes([&](std::uint32_t lane) { return labels[frame.slots[rank_of(lane)]]; })};
}

}  // namespace

void list_neighbors(const CrowdFrame& frame, const std::int32_t* labels, const RankList& who,
                    const SearchResults& results, NeighborList* lists) {
  for (std::uint32_t index = 0; index < who.count; index += kLanes, lists += kLanes) {
    const Listed own = listed(frame, labels, [&](std::uint32_t lane) { return who.entries[index + lane]; });
    NeighborRows found;
    found.load_from(ByRank(results.neighbors, place_in_chunk(ranks_at(who, index))), kMaxNeighbors);
    const Ints count = found.count_below(Neighbors::kAbsent);

    Floats furthest = 0.0F;  // Entries are in order of rounded distances.
    Ints least_label = 0;
    const auto next = [&](std::uint32_t row, Floats& label, Floats& distance_squared) THRONG_INLINE_LAMBDA {
      const Listed other = listed(
          frame, labels, [&](std::uint32_t lane) { return found.rows[row][lane] & Neighbors::kRankMask; });
      const Vectors offset = other.position - own.position;
      distance_squared = furthest = max(furthest, dot(offset, offset));
      label = as_floats(other.label);
      least_label = min(least_label, keep(count > static_cast<int>(row), other.label));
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
