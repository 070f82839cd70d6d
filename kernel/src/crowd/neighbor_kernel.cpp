// A search for the k nearest neighbours in a uniform grid (see space/agent_grid.hpp), where RVO2 walks a k-d
// tree for each agent. The cells that an agent has to search in one row hold one span of ranks. The search is
// a pipeline of flat lists, so that no branch depends on one agent:
//
// 1. Cut the spans into slices of one candidate a lane.
// 2. Sift each slice by its rough points, which leaves pairs of a searcher and a candidate.
// 3. Make an entry of each pair, from the true positions.
// 4. Insert that in the searcher's list, by minima and maxima.
//
// In a dense crowd the nearest are much nearer than the lookahead. So an agent first searches only as far as
// the density round it suggests, and further if that leaves it short. The result is the same.
#include "crowd/lane_helpers.hpp"
#include "space/storeys.hpp"

namespace throng::THRONG_LANES {
namespace {

// Here distances count from the least that an entry can hold.
constexpr float kAtContact = Neighbors::kAtContact + 1024, kAtLookahead = Neighbors::kAtLookahead + 1024;
constexpr float kRange = kAtLookahead - kAtContact;
Ints entry_at(Floats distance) { return to_ints(distance) << Neighbors::kDistanceShift ^ INT32_MIN; }

/// The first search is expected to hold this many agents, and each later one this many times more.
constexpr float kExpectedInReach = 12, kWidening = 3;
/// These bound the stack, which may be a fibre's.
constexpr std::uint32_t kMaxSearchers = 96, kMaxSlices = 96;
/// In a slice or a pair, the searcher's place in its list lies above a rank.
constexpr int kSearcherShift = 20;

/// What a search heeds besides places in the ground plane: nothing; heights; or those, layers and storeys.
enum class Heed : std::uint8_t { plane, heights, all };

/// A set of lanes of them.
struct Searchers {
  Ints rank;
  Vectors position;
  Floats y, top, radius, lookahead;
  Floats touch_limit, limit;  ///< As in an entry. The search finds all that are below `limit`.
  Mask is_listed, is_settled, is_free, sampled;
};

/// From the square of a distance to that in an entry.
template <typename Number>
struct Gauge {
  Number x, z, scale, bias;
};

template <typename Number>
struct Filter {
  Number y, top, layer_bits, unused;
};

struct Span {
  Ints begin, end;
};

/// Cells along one axis of a level, before wrapping.
struct Stretch {
  Ints first, count;
};

THRONG_ALWAYS_INLINE Stretch stretch_of(Floats offset, Floats reach, float per_metre, std::int32_t last,
                                        std::int32_t most) {
  const auto cell = [&](Floats at) { return to_ints(clamp(at * per_metre, 0.0F, static_cast<float>(last))); };
  const Ints first = cell(offset - reach);
  return {first, min(cell(offset + reach) - first + 1, Ints(most))};
}

/// How much the square of a distance grows from contact to this far beyond.
Floats growth_of_square(Floats contact, Floats beyond) { return beyond * (beyond + contact * 2.0F); }

Floats limit_above(Floats distance) { return to_floats(to_ints(min(distance + 1.0F, kAtLookahead))); }

/// Of two agents' layer_bits.
Mask avoided(Ints by, Ints other) { return ((by >> 16) & other & 0xFFFF) > 0; }

#if defined(THRONG_LANES_AVX512)

// A list is half as wide as the lanes.
THRONG_ALWAYS_INLINE __m256i& list_of(Neighbors& neighbors) {
  return *reinterpret_cast<__m256i*>(&neighbors);
}

THRONG_ALWAYS_INLINE void clear(Neighbors& neighbors) {
  list_of(neighbors) = _mm256_set1_epi32(Neighbors::kAbsent);
}

THRONG_ALWAYS_INLINE bool holds(Neighbors& neighbors, std::int32_t entry) {
  return _mm256_cmpeq_epi32_mask(list_of(neighbors), _mm256_set1_epi32(entry)) != 0;
}

THRONG_ALWAYS_INLINE void insert(Neighbors& neighbors, std::int32_t entry) {
  __m256i& held = list_of(neighbors);
  const __m256i shifted = _mm256_alignr_epi32(held, _mm256_set1_epi32(INT32_MIN), 7);
  held = _mm256_min_epi32(held, _mm256_max_epi32(shifted, _mm256_set1_epi32(entry)));
}

#else

THRONG_ALWAYS_INLINE void clear(Neighbors& neighbors) {
  for (std::uint32_t first = 0; first < std::size(neighbors.entries); first += kLanes)
    store(neighbors.entries + first, Ints(Neighbors::kAbsent));
}

THRONG_ALWAYS_INLINE bool holds(const Neighbors& neighbors, Ints entry) {
  Mask found = mask_from_bits(0);
  for (std::uint32_t first = 0; first < kMaxNeighbors; first += kLanes)
    found = found | (load(neighbors.entries + first) == entry);
  return any(found);
}

THRONG_ALWAYS_INLINE void insert(Neighbors& neighbors, Ints entry) {
  Ints before = INT32_MIN;
  for (std::uint32_t first = 0; first < kMaxNeighbors; first += kLanes) {
    const Ints held = load(neighbors.entries + first);
    store(neighbors.entries + first, min(held, max(shifted_up(before, held), entry)));
    before = held;
  }
}

#endif

template <Heed kHeed>
class Search {
 public:
  Search(const CrowdFrame& frame, const std::uint32_t* ranks, std::uint32_t count, SearchResults& found)
      : frame_(frame), grid_(*frame.grid), ranks_(ranks), count_(count), found_(found) {}

  /// Lists those who have to search further.
  void run(Reach reach, float expected, RankList& left_short) {
    const std::uint32_t count = count_;
    for (std::uint32_t index = 0; index < count; index += kLanes) start(index);
    for (std::uint32_t index = 0; reach == Reach::lookahead && index < count; index += kLanes)
      sets_[index / kLanes].limit = likely_limit(sets_[index / kLanes], expected);
    for (const GridLevel* level = grid_.levels; level < grid_.levels + grid_.level_count; ++level) {
      for (std::uint32_t index = 0; index < count; index += kLanes) prepare(index, *level);
      for (std::uint32_t index = 0; index < count; index += kLanes) slice_level(index, *level);
      take_slices();
    }
    for (std::uint32_t index = 0; index < count; index += kLanes)
      finish(sets_[index / kLanes], reach, left_short);
  }

 private:
  bool is_stacked() const { return kHeed == Heed::all && grid_.stacked; }
  bool heeds_layers() const { return kHeed == Heed::all && grid_.layers_differ; }
  ByRank<const AvoidanceAgent> agents_at(Ints ranks) const { return {frame_.avoidance_agents, ranks}; }

  Ints layer_bits_of(Ints ranks) const {
    const ByRank slot_of(frame_.slots, ranks);
    return load_lanes([&](std::uint32_t lane) { return frame_.agents->layer_bits.data()[*slot_of(lane)]; });
  }

  THRONG_ALWAYS_INLINE void start(std::uint32_t index) {
    found_.ahead.advance(frame_);
    Searchers& who = sets_[index / kLanes];
    const AvoidanceAgent* agents[kLanes];
    for (std::uint32_t lane = 0; lane < kLanes; ++lane)
      agents[lane] = frame_.avoidance_agents + ranks_[index + lane];
    const auto own = [&](std::uint32_t lane) { return agents[lane]; };
    const Place<Floats> place = place_of(own);
    const Intent<Floats> intent = intent_of(own);
    const Floats speed = limits_of(own).speed;
    who.rank = load(ranks_ + index);
    const ByRank neighbors(found_.neighbors, place_in_chunk(who.rank));
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) clear(*neighbors(lane));
    assign(who.position, {place.x, place.z});
    who.radius = intent.radius;
    who.lookahead = throng::lookahead(intent.radius, abs(speed));
    // The largest bodies need the highest limit.
    const Floats contact = intent.radius + grid_.levels[grid_.level_count - 1].max_radius;
    const Floats share = growth_of_square(contact, abs(speed) * (kTouchMargin * frame_.dt)) /
                         (growth_of_square(contact, who.lookahead) + kTiny);
    who.limit = who.touch_limit = limit_above(share * kRange + kAtContact);
    who.is_listed = lane_numbers() < static_cast<int>(count_ - index);
    who.is_settled = has(intent.state, kSettledBit);
    who.is_free = speed > 0.0F;
    who.sampled = mask_from_bits(0);
    store(points_ + index, point_of(grid_, who.position));
    if constexpr (kHeed != Heed::plane) {
      who.y = place.y;
      who.top = place.top;
      store_records<Filter>(
          [&](std::uint32_t lane) { return filters_ + index + lane; },
          {place.y, place.top, as_floats(heeds_layers() ? layer_bits_of(who.rank) : Ints(0)), 0.0F});
    }
  }

  /// The ranks in so many cells of a row.
  THRONG_ALWAYS_INLINE Span span_of(Ints cell, Ints width) const {
    const auto starts_from = [&](Ints first) { return load_quads(ByRank(frame_.cell_starts, first)); };
    const Quad starts = starts_from(cell);
    const Floats end = any(width > 3) ? starts_from(cell + width).a
                                      : select(width > 1, select(width > 2, starts.d, starts.c),
                                               select(width > 0, starts.b, starts.a));
    return {as_ints(starts.a), as_ints(end)};
  }

  THRONG_ALWAYS_INLINE Stretch rows_of(const Searchers& who, const GridLevel& level, Floats reach) const {
    return stretch_of(who.position.z - grid_.origin.z, reach, level.per_cell, level.last_row, level.rows);
  }
  THRONG_ALWAYS_INLINE Stretch columns_of(const Searchers& who, const GridLevel& level, Floats reach) const {
    return stretch_of(who.position.x - grid_.origin.x, reach, level.per_cell, level.last_column,
                      level.columns);
  }

  /// The limit that holds so many agents, going by those of the smallest size in its own row.
  THRONG_ALWAYS_INLINE Floats likely_limit(const Searchers& who, float expected) const {
    const GridLevel& level = grid_.levels[0];
    Ints row = rows_of(who, level, 0.0F).first;
    auto [column, width] = columns_of(who, level, 0.5F / level.per_cell);
    if (is_stacked()) {
      row = row + storey_of(grid_, level, who.y) * level.row_shift;
      column = column + storey_of(grid_, level, who.y) * level.column_shift;
    }
    column = column & level.column_mask;
    width = min(width, Ints(level.columns) - column);
    const Ints cell = (row & level.row_mask) * level.columns + column;
    const auto [begin, end] = span_of(cell, width);
    const Floats agents = to_floats(end - begin) + kTiny;
    const Floats reach_squared =
        to_floats(width) * (expected / (kPi * level.per_cell * level.per_cell)) / agents;
    const Floats contact = who.radius + level.max_radius;
    const Floats share =
        (reach_squared - contact * contact) / (growth_of_square(contact, who.lookahead) + kTiny);
    return limit_above(max(share * kRange + kAtContact, who.touch_limit));
  }

  THRONG_ALWAYS_INLINE void prepare(std::uint32_t index, const GridLevel& level) {
    const Searchers& who = sets_[index / kLanes];
    const Floats contact = who.radius + level.max_radius;
    const Floats growth = growth_of_square(contact, who.lookahead);
    const Floats scale = kRange / (growth + kTiny);
    store_records<Gauge>([&](std::uint32_t lane) { return gauges_ + index + lane; },
                         {who.position.x, who.position.z, scale, kAtContact - contact * contact * scale});
    const Floats reach = sqrt(contact * contact + growth * ((who.limit + (1 - kAtContact)) * (1 / kRange)));
    store(reaches_ + index, reach);
    const Floats in_points = reach * grid_.points_per_metre + kPointError;
    store(point_limits_ + index, to_ints(in_points * in_points));
  }

  THRONG_ALWAYS_INLINE void slice_level(std::uint32_t index, const GridLevel& level) {
    const Searchers& who = sets_[index / kLanes];
    const Floats reach = load(reaches_ + index);
    const Stretch rows = rows_of(who, level, reach), columns = columns_of(who, level, reach);
    if (!is_stacked())
      return slice_storey(index, level, {rows.first, keep(who.is_listed, rows.count)}, columns);
    const Ints highest = storey_of(grid_, level, who.top);
    for (Ints storey = storey_of(grid_, level, who.y - level.max_height); !all(storey > highest);
         storey = storey + 1) {
      slice_storey(
          index, level,
          {rows.first + storey * level.row_shift, keep(who.is_listed & !(storey > highest), rows.count)},
          {columns.first + storey * level.column_shift, columns.count});
    }
  }

  THRONG_ALWAYS_INLINE void slice_storey(std::uint32_t index, const GridLevel& level, const Stretch& rows,
                                         const Stretch& columns) {
    Ints column = columns.first & level.column_mask;
    Ints left = columns.count;
    do {  // Twice where the columns wrap.
      const Ints width = min(left, Ints(level.columns) - column);
      const Ints most = width * static_cast<int>(kMaxCellCandidates);
      for (Ints row = 0; any(row < rows.count); row = row + 1) {
        const Ints cell = ((rows.first + row) & level.row_mask) * level.columns + (column + level.first_cell);
        const auto [begin, end] = span_of(cell, keep(row < rows.count, width));
        slice_span(index, begin, end, most);
      }
      left = left - width;
      column = 0;
    } while (any(left > 0));
  }

  THRONG_ALWAYS_INLINE void slice_span(std::uint32_t index, Ints begin, Ints end, Ints most) {
    Searchers& who = sets_[index / kLanes];
    if (const Mask is_pile = end - begin > most; any(is_pile)) [[unlikely]] {
      who.sampled = who.sampled | is_pile;
      begin = max(begin, min(who.rank - (most >> 1), end - most));
      end = min(end, begin + most);
    }
    const Ints searcher = (lane_numbers() + static_cast<int>(index)) << kSearcherShift;
    const auto bit = [](Ints place, std::int32_t least) {
      return bit_at(min(max(place, Ints(least)), Ints(kLanes)));
    };
    do {
      if (slice_count_ > kMaxSlices - kLanes) [[unlikely]]
        take_slices();
      const Ints lanes = (bit(end - begin, 0) - 1) & (bit(who.rank - begin, -1) ^ -1);
      const std::uint32_t wanted = bits(lanes > 0), count = slice_count_;
      store_where(slice_lanes_ + count, wanted, lanes);
      slice_count_ = count + store_where(slices_ + count, wanted, searcher | begin);
      begin = begin + static_cast<int>(kLanes);
    } while (any(begin < end));
  }

  void take_slices() {
    const std::size_t slice_count = std::exchange(slice_count_, 0);
    const std::int32_t* points = frame_.points;
    for (std::size_t index = 0; index < slice_count; ++index) {
      const std::size_t slice = slices_[index], searcher = slice >> kSearcherShift;
      slice_lanes_[index] &= bits(distance_squared(load(points + (slice & Neighbors::kRankMask)),
                                                   points_[searcher]) < point_limits_[searcher]);
    }
    std::uint32_t pairs[(kMaxSlices + 1) * kLanes];
    std::size_t count = 0;
    for (std::size_t index = 0; index < slice_count; ++index) {
      const std::uint32_t near = slice_lanes_[index];
      store(pairs + count, lanes_in(near) + static_cast<int>(slices_[index]));
      count += count_lanes(near);
    }
    store(pairs + count, Ints(0));

    std::int32_t entries[std::size(pairs)];
    for (std::size_t index = 0; index < count; index += kLanes)
      store(entries + index, entries_of(pairs + index));
    // An insertion waits for the last in the same list, so the pairs are taken from four places in turn.
    const auto insert_pair = [&, all = found_.neighbors,
                              ranks = ranks_](std::size_t index) THRONG_INLINE_LAMBDA {
      Neighbors& neighbors = all[ranks[pairs[index] >> kSearcherShift] % kRanksPerChunk];
      // Storeys share cells, and nobody must be found twice.
      if (!is_stacked() || !holds(neighbors, entries[index])) insert(neighbors, entries[index]);
    };
    const std::size_t quarter = count / 4;
    for (std::size_t index = 0; index < quarter; ++index) {
      THRONG_UNROLL(4)
      for (std::size_t part = 0; part < 4; ++part) insert_pair(index + part * quarter);
    }
    for (std::size_t index = 4 * quarter; index < count; ++index) insert_pair(index);
  }

  THRONG_ALWAYS_INLINE Ints entries_of(const std::uint32_t* pairs) const {
    Ints candidate = load(pairs) & Neighbors::kRankMask;
    const Place<Floats> other = place_of(
        [&](std::uint32_t lane) { return frame_.avoidance_agents + (pairs[lane] & Neighbors::kRankMask); });
    const auto own =
        load_records<Gauge>([&](std::uint32_t lane) { return gauges_ + (pairs[lane] >> kSearcherShift); });
    const Vectors offset{other.x - own.x, other.z - own.z};
    Floats distance = clamp(dot(offset, offset) * own.scale + own.bias, 0.0F, kAtLookahead);
    if constexpr (kHeed != Heed::plane) {
      const auto filter = load_records<Filter>(
          [&](std::uint32_t lane) { return filters_ + (pairs[lane] >> kSearcherShift); });
      Mask counts = (filter.y < other.top) & (other.y < filter.top);
      if (heeds_layers()) {
        const Ints layers = layer_bits_of(candidate);
        counts = counts & avoided(as_ints(filter.layer_bits), layers);
        candidate =
            candidate | keep(!avoided(layers, as_ints(filter.layer_bits)), Ints(Neighbors::kOneSided));
      }
      distance = select(counts, distance, kAtLookahead);
    }
    return entry_at(distance) | candidate;
  }

  Mask are_all_settled(const NeighborRows& found, Ints count, Mask settled) const {
    for (int row = 0; any(settled & (count > row)); ++row) {
      const Floats state = intent_of(agents_at(load(found.rows[row]) & Neighbors::kRankMask)).state;
      settled = settled & (has(state, kSettledBit) | !(count > row));
    }
    return settled;
  }

  THRONG_ALWAYS_INLINE void finish(const Searchers& who, Reach reach, RankList& left_short) {
    found_.ahead.advance(frame_);
    NeighborRows found;
    const ByRank neighbors(found_.neighbors, place_in_chunk(who.rank));
    found.load_from(neighbors, kMaxNeighbors);
    const Ints touching = found.count_below(entry_at(who.touch_limit));
    Ints count = touching;
    Mask is_done = who.is_listed;
    if (reach == Reach::lookahead) {
      count = found.count_below(entry_at(who.limit));
      const Mask is_short = (count < static_cast<int>(kMaxNeighbors)) & (who.limit < kAtLookahead);
      append(left_short, is_done & is_short, who.rank);
      is_done = is_done & !is_short;
    }
    found_.sampled += count_lanes(bits(is_done & who.sampled));
    if (any(who.is_settled)) {
      const Mask asleep = are_all_settled(found, count, who.is_settled & is_done);
      found_.asleep += count_lanes(bits(asleep));
      is_done = is_done & !asleep;
    }
    if (reach == Reach::lookahead)
      append(found_.dodging, is_done, who.rank | count << RankList::kNeighborsShift);
    append(found_.contact_candidates, is_done & who.is_free & (touching > 0),
           who.rank | touching << RankList::kNeighborsShift);
  }

  const CrowdFrame& frame_;
  const GridLayout& grid_;
  const std::uint32_t* ranks_;
  std::uint32_t count_;
  SearchResults& found_;
  std::uint32_t slice_count_ = 0;
  std::uint32_t slices_[kMaxSlices], slice_lanes_[kMaxSlices];  ///< The second has a bit for each candidate.

  // By place in the list.
  Searchers sets_[kMaxSearchers / kLanes];
  std::int32_t points_[kMaxSearchers], point_limits_[kMaxSearchers];
  float reaches_[kMaxSearchers];
  Gauge<float> gauges_[kMaxSearchers];
  Filter<float> filters_[kMaxSearchers];
};

template <Heed kHeed>
void search(const CrowdFrame& frame, const RankList& who, Reach reach, SearchResults& found) {
  RankList left_short[2];
  const RankList* next = &who;
  float expected = kExpectedInReach;
  for (std::uint32_t round = 0; next->count > 0; ++round, expected *= kWidening) {
    RankList& left = left_short[round % 2];
    left.count = 0;
    // In equal parts, so that none is nearly empty.
    const std::uint32_t parts = (next->count + kMaxSearchers - 1) / kMaxSearchers;
    const std::uint32_t size = round_up((next->count + parts - 1) / parts, kLanes);
    for (std::uint32_t first = 0; first < next->count; first += size) {
      const std::uint32_t count = next->count - first < size ? next->count - first : size;
      Search<kHeed>(frame, next->entries + first, count, found).run(reach, expected, left);
    }
    left.pad();
    next = &left;
  }
}

}  // namespace

void find_neighbors(const CrowdFrame& frame, const RankList& who, Reach reach, SearchResults& found) {
  if (frame.grid->stacked || frame.grid->layers_differ) return search<Heed::all>(frame, who, reach, found);
  if (frame.grid->heights_differ) return search<Heed::heights>(frame, who, reach, found);
  search<Heed::plane>(frame, who, reach, found);
}

}  // namespace throng::THRONG_LANES
