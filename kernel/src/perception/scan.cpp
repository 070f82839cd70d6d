// Range and nearest-neighbour searches in a wrapping uniform grid (see target_index.hpp). The test of a view
// cone compares signed squares of cosines, so it needs no root and no trigonometry.
#include "perception/scan.hpp"

#include "agents/column_lanes.hpp"
#include "perception/nearest_hits.hpp"

namespace throng::THRONG_LANES {
namespace {

// A run of cells with more targets than this holds a pile, which no grid can spread out.
constexpr std::uint32_t kPileBase = 256;
constexpr std::uint32_t kPilePerCell = 32;

Ints signed_lanes(std::uint32_t value) { return static_cast<std::int32_t>(value); }

Mask in_factions(Ints faction, std::uint32_t factions) {
  return !((bit_at(faction) & signed_lanes(factions)) == 0);
}

/// Calls visit(begin, end, cell count) for runs of targets that include all those within `radius`.
/// Returns whether that was every target of the layer.
template <typename Visit>
THRONG_ALWAYS_INLINE bool for_each_run(const Layer& layer, Vec3 position, float radius, const Visit& visit) {
  const std::uint32_t side = layer.side;
  if (side == 1) {
    visit(0, layer.count, layer.count);
    return true;
  }
  const float padded = radius * 1.0001F + 0.01F;  // More than rounding can take away.
  const std::uint32_t left = layer.cell_of(position.x - padded);
  const std::uint32_t top = layer.cell_of(position.z - padded);
  const std::uint32_t wide = layer.cell_of(position.x + padded) - left + 1;
  const std::uint32_t tall = layer.cell_of(position.z + padded) - top + 1;
  const std::uint32_t columns = wide < side ? wide : side;
  const std::uint32_t rows = tall < side ? tall : side;
  const std::uint32_t first = columns == side ? 0 : left & (side - 1);
  const std::uint32_t wrapped = first + columns > side ? first + columns - side : 0;
  for (std::uint32_t row = top; row < top + rows; ++row) {
    const std::uint32_t* start = layer.cell_start + (row & (side - 1)) * side;
    visit(start[first], start[first + columns - wrapped], columns);
    if (wrapped != 0) visit(start[0], start[wrapped], columns);
  }
  return columns == side && rows == side;
}

/// Probe::covers and the rest of a probe's tests, for kLanes targets at once.
class LaneTest {
 public:
  LaneTest(const Layer& layer, const Probe& probe) : layer_(layer), probe_(probe) {}

  struct Result {
    Floats distance_squared;
    Ints tag;
    Mask passes;
  };

  THRONG_ALWAYS_INLINE Result operator()(std::uint32_t place, std::uint32_t end, float near_squared,
                                         float far_squared) const {
    const Vectors offset = {load(layer_.x + place) - probe_.position.x,
                            load(layer_.z + place) - probe_.position.z};
    const Floats rise = load(layer_.y + place) - probe_.position.y;
    const Floats flat_squared = dot(offset, offset);
    const Floats squared = flat_squared + rise * rise;
    const Floats ahead = dot(offset, {probe_.facing.x, probe_.facing.z});
    const Ints tag = load(layer_.tag + place);
    Mask passes = (squared <= far_squared) & (squared > near_squared) &
                  (ahead * abs(ahead) >= flat_squared * probe_.cone) &
                  (abs(rise) <= probe_.max_height_difference) & !(tag == signed_lanes(probe_.except)) &
                  (lane_numbers() < signed_lanes(end - place));
    if (probe_.factions != kAllFactions) {
      passes = passes & in_factions(tag & signed_lanes(kFactionCount - 1), probe_.factions);
    }
    return {squared, tag, passes};
  }

 private:
  const Layer& layer_;
  const Probe& probe_;
};

/// Calls visit(place) for each place in the range whose lane of test(first place) is set. Gathering 64
/// places first leaves one hard-to-predict branch for them all.
template <typename Test, typename Visit>
THRONG_ALWAYS_INLINE void for_each_set(std::uint32_t begin, std::uint32_t end, const Test& test,
                                       const Visit& visit) {
  for (std::uint32_t base = begin; base < end; base += 64) {
    const std::uint32_t size = end - base < 64 ? end - base : 64;
    std::uint64_t set = 0;
    for (std::uint32_t lane = 0; lane < size; lane += kLanes) {
      set |= std::uint64_t{bits(test(base + lane))} << lane;
    }
    for (const std::uint32_t place : SetBits(set)) visit(base + place);
  }
}

/// Calls visit(tag). It takes copies, which the visitor's writes cannot alias.
template <typename Visit>
THRONG_ALWAYS_INLINE void for_each_match(const Layer layer, const Probe probe, const Visit& visit) {
  const LaneTest test(layer, probe);
  const float far_squared = probe.range * probe.range;
  const auto scan = [&](std::uint32_t begin, std::uint32_t end, std::uint32_t /*cells*/) {
    for_each_set(
        begin, end,
        [&](std::uint32_t place) { return test(place, end, probe.beyond_squared, far_squared).passes; },
        [&](std::uint32_t place) { visit(layer.tag[place]); });
  };
  for_each_run(layer, probe.position, probe.range, scan);
}

// It searches ever wider rings, so that its cost follows the number wanted and not the number in range.
template <typename Hits>
THRONG_FLATTEN std::uint32_t search_rings(const Layer& layer, const Probe& probe, NearestSearch& search) {
  const LaneTest test(layer, probe);
  Hits hits(search);
  float near_squared = probe.beyond_squared;
  float radius = layer.side > 1 && layer.cell_size < probe.range ? layer.cell_size : probe.range;
  while (true) {
    const float far_squared = radius * radius;
    // Lanes that pass are gathered first, which leaves one hard-to-predict branch for them all.
    constexpr std::uint32_t kRoom = 64;
    float squared[kRoom];
    Tag tags[kRoom];
    std::uint64_t passed = 0;
    std::uint32_t filled = 0;
    float bound = far_squared;
    const auto insert_passed = [&] {
      for (const std::uint32_t lane : SetBits(passed)) hits.insert({squared[lane], tags[lane]});
      passed = filled = 0;
      bound = hits.bound(bound);
    };
    const auto scan = [&](std::uint32_t begin, std::uint32_t end, std::uint32_t cells) {
      const std::uint32_t pile = kPileBase + kPilePerCell * cells;
      if (end - begin > pile && search.may_sample) {
        end = begin + pile;
        search.sampled = true;
      }
      // Runs past an empty run too, since that costs less than a branch which goes either way.
      do {
        const LaneTest::Result lanes = test(begin, end, near_squared, bound);
        store(squared + filled, lanes.distance_squared);
        store(tags + filled, lanes.tag);
        passed |= std::uint64_t{bits(lanes.passes)} << filled;
        filled += any(lanes.passes) ? kLanes : 0;
        if (filled == kRoom) insert_passed();
        begin += kLanes;
      } while (begin < end);
    };
    bool covered_all = false;
    if (far_squared > near_squared) {
      covered_all = for_each_run(layer, probe.position, radius, scan);
      insert_passed();
      near_squared = far_squared;
    }
    if (radius >= probe.range || hits.is_full()) return hits.finish();
    radius = covered_all || 2 * radius > probe.range ? probe.range : 2 * radius;
  }
}

}  // namespace

std::uint32_t find_nearest(const Layer& layer, const Probe& probe, NearestSearch& search) {
  return search.filter == nullptr && search.hits.size() <= FewHits::kMost
             ? search_rings<FewHits>(layer, probe, search)
             : search_rings<ManyHits>(layer, probe, search);
}

std::uint32_t find_all(const Layer& layer, const Probe& probe, const AgentId* ids, std::span<AgentId> found) {
  std::uint32_t count = 0;
  for_each_match(layer, probe, [&](Tag tag) {
    if (count < found.size()) found[count] = ids[index_in_tag(tag)];
    ++count;
  });
  return count;
}

std::uint32_t find_tags(const Layer& layer, const Probe& probe, Tag* found) {
  std::uint32_t count = 0;
  for_each_match(layer, probe, [&](Tag tag) { found[count++] = tag; });
  return count;
}

std::uint32_t list_agents(const AgentTable& agents, std::uint32_t factions, Tag* tags) {
  std::uint32_t count = 0;
  const std::uint8_t* faction = agents.faction.data();
  for (Slot first = 0; first < agents.slot_count(); first += 64) {
    const std::uint64_t awake = agents.awake_from(first);
    std::uint64_t set = 0;
    for (std::uint32_t lane = 0; lane < 64 && awake >> lane != 0; lane += kLanes)
      set |= std::uint64_t{bits(in_factions(load_bytes(faction + first + lane), factions))} << lane;
    for (const std::uint32_t lane : SetBits(set & awake))
      tags[count++] = make_tag(first + lane, faction[first + lane]);
  }
  return count;
}

BlockMask find_due(const Millis* next_turn, const Selection& who, Millis now) {
  BlockMask due{};
  for (const LaneSet slot : LaneSets(who)) {
    prefetch_line(next_turn + slot.ahead);
    const Ints next = load(next_turn + slot.slot);
    mark(due, slot, !((next - signed_lanes(now) > 0) | (next == 0)));
  }
  return due & who.mask;
}

std::int32_t longest_wait(std::span<const Millis> next_turn, const std::uint32_t* last_turn,
                          std::uint32_t tick) {
  Ints longest = 0;
  for (std::size_t slot = 0; slot < next_turn.size(); slot += kLanes) {
    longest =
        max(longest, select(load(&next_turn[slot]) == 0, 0, signed_lanes(tick) - load(last_turn + slot)));
  }
  std::int32_t lanes[kLanes];
  store(lanes, longest);
  std::int32_t result = 0;
  for (const std::int32_t wait : lanes) result = wait > result ? wait : result;
  return result;
}

}  // namespace throng::THRONG_LANES
