// Writes out the neighbours that avoidance found, as a list for each agent.
#include "core/neighbor_list.hpp"
#include "crowd/lane_helpers.hpp"

namespace throng::THRONG_LANES {

static_assert(NeighborList::kMost == kMaxNeighbors && kMaxNeighbors % 2 == 0);

void list_neighbors(const CrowdFrame& frame, const std::int32_t* labels, GroupRange groups,
                    NeighborList* lists) {
  const auto position_at = [&](const std::uint32_t* ranks) -> Vectors {
    const auto motion =
        load_records<Motion>([&](std::uint32_t lane) { return &frame.avoidance_agents[ranks[lane]].motion; });
    return {motion.x, motion.z};
  };
  const auto label_at = [&](const std::uint32_t* ranks) {
    return load_lanes([&](std::uint32_t lane) { return labels[frame.slots[ranks[lane]]]; });
  };
  for (std::uint32_t first = groups.begin * kRanksPerGroup; first < groups.end * kRanksPerGroup;
       first += kLanes, lists += kLanes) {
    const std::uint32_t group = first / kRanksPerGroup;
    std::uint32_t ranks[kLanes];
    store(ranks, min(lane_numbers() + static_cast<int>(first), Ints(static_cast<int>(frame.count) - 1)));
    const Vectors own = position_at(ranks);
    const Ints owner = label_at(ranks);

    Floats columns[2 * kMaxNeighbors];
    Floats furthest = 0.0F;  // Rows are in order of rounded distances.
    Ints count = 0;
    Ints least_label = 0;
    NeighborRows found;
    const std::uint32_t rows = frame.avoidance_levels[group] == AvoidanceLevel::full ? kMaxNeighbors : 0;
    found.load_from([&](std::uint32_t lane) { return frame.neighbors + first + lane; }, rows);
    std::uint32_t row = 0;
    for (; row < rows && any(load(found.rows[row]) < Neighbors::kAbsent); ++row) {
      const Ints entry = load(found.rows[row]);
      const Mask present = (entry & Neighbors::kAbsent) == 0;
      store(ranks, select(present, entry & Neighbors::kRankMask, Ints(0)));
      const Vectors offset = position_at(ranks) - own;
      const Ints label = select(present, label_at(ranks), Ints(0));
      furthest = max(furthest, keep(present, dot(offset, offset)));
      columns[2 * row] = as_floats(label);
      columns[2 * row + 1] = furthest;
      count = select(present, count + 1, count);
      least_label = min(least_label, label);
    }
    for (; row < kMaxNeighbors; ++row) columns[2 * row] = columns[2 * row + 1] = 0.0F;

    for (std::uint32_t pair = 0; pair < kMaxNeighbors; pair += 2) {
      const Floats* four = columns + 2 * pair;
      store_quads([&](std::uint32_t lane) { return lists[lane].nearest + pair; },
                  {four[0], four[1], four[2], four[3]});
    }
    store_quads([&](std::uint32_t lane) { return &lists[lane].count; },
                {as_floats(count), as_floats(owner), as_floats(least_label), 0.0F});
  }
}

}  // namespace throng::THRONG_LANES
