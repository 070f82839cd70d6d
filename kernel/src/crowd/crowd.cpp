#include "crowd/crowd.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "core/navigator.hpp"
#include "crowd/mapping.hpp"
#include "crowd/progress.hpp"
#include "crowd/settled.hpp"

namespace throng {

namespace {

Vec2 turning_direction(double time, float period) {
  const double turns = time / period + 0.125;  // Not along an axis at first.
  return direction_of(2 * kPi * static_cast<float>(turns - std::floor(turns)));
}

/// Calls visit(first) for the groups of kSlotsPerGroup slots in a block whose turn it is to use the
/// congestion map.
template <typename Visit>
void for_each_due_group(const Clock& clock, const Selection& who, const Visit& visit) {
  for_each_due(clock, CongestionMap::kPeriod, kBlockSize / kSlotsPerGroup, [&](std::uint32_t group) {
    if (const Slot first = who.base + group * kSlotsPerGroup; who.has_group(first)) visit(first);
  });
}

/// The slots of a block whose turn to dodge fell in the last few steps. Every other turn is the one in which
/// they use the congestion map, which needs to know their company.
BlockMask due_to_dodge(Clock clock, std::uint32_t steps) {
  static_assert(2 * kDodgePeriod == CongestionMap::kPeriod);
  clock.dt *= static_cast<float>(steps);
  BlockMask due{};
  for_each_due(clock, kDodgePeriod, kBlockSize / 2 / kSlotsPerGroup, [&](std::uint32_t group) {
    for (const Slot half : {0U, kBlockSize / 2})
      due.set(half + group * kSlotsPerGroup, (1U << kSlotsPerGroup) - 1);
  });
  return due;
}

}  // namespace

// A counting sort with all its counters in one word, since counters in memory would wait on each other.
RankList sorted_by_neighbors(const RankList& agents) {
  constexpr int kBits = 9;
  static_assert(kRanksPerChunk < 1 << kBits && (kMaxNeighbors + 1) * kBits <= 64);
  const std::uint32_t count = agents.count;
  std::uint64_t counts = 0, starts = 0;
  for (std::uint32_t index = 0; index < count; ++index)
    counts += std::uint64_t{1} << agents.neighbors_at(index) * kBits;
  for (std::uint32_t later = 1; later <= kMaxNeighbors; ++later) starts += counts << later * kBits;
  RankList sorted;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t shift = agents.neighbors_at(index) * kBits;
    sorted.entries[starts >> shift & ((1 << kBits) - 1)] = agents.entries[index];
    starts += std::uint64_t{1} << shift;
  }
  sorted.count = count;
  sorted.pad();
  return sorted;
}

Crowd::Crowd(Core& core, MoveView writes) : core_(core), writes_(writes), grid_(core), group_arrival_(core) {
  Arena& arena = core.arena;
  const std::uint32_t capacity = core.agents.capacity;
  contact_records_ = core.events.lend<ContactRecord>(arena, round_up(capacity, kMaxLanes));
  candidate_counts_ = arena.scratch<std::uint32_t>(capacity / kRanksPerChunk + 1);
  frame_ = {.agents = &core.agents,
            .columns = {arena.slot_state<float>(capacity), arena.slot_state<float>(capacity),
                        arena.slot_state<float>(capacity), arena.slot_state<float>(capacity),
                        arena.slot_state<std::int32_t>(capacity), arena.state<std::int32_t>(capacity),
                        arena.slot_state<Vec2>(capacity)},
            .grid = &grid_.layout(),
            .cell_starts = grid_.cell_starts(),
            .points = grid_.points(),
            .ranks = grid_.ranks().data(),
            .slots = grid_.slots().data(),
            .avoidance_agents = arena.scratch<AvoidanceAgent>(grid_.rank_capacity()).data(),
            .predicted = {core.events.lend<PredictedPosition<float>>(arena, grid_.rank_capacity()).data(),
                          core.events.lend<PredictedPosition<float>>(arena, grid_.rank_capacity()).data()},
            .results = arena.scratch<AvoidanceResult>(grid_.rank_capacity()).data(),
            .neighbors = arena.scratch<KeptNeighbors>(capacity).data()};
}

void Crowd::reset(Slot slot) {
  frame_.columns.pressure[slot] = frame_.columns.opposition[slot] = frame_.columns.stall[slot] =
      frame_.columns.setback[slot] = 0;
  frame_.columns.spread[slot] = 0;
  frame_.columns.dodge[slot] = kNoDodge;
  frame_.columns.host_move[slot] = {};
  distant_.reset(slot);
  body_changed(slot);
}

void Crowd::forget_last_step() {
  grid_.census.all_changed();
  distant_.forget_last_step();
  indexed_slots_ = 0;
}

void Crowd::note_host_move(Slot slot, Vec2 offset) {
  Vec2& move = frame_.columns.host_move[slot];
  if (core_.agents.mover[slot] == Mover::host) {
    move = move + offset;
  } else {
    credit_headway(frame_, slot, offset);
    if (length(offset) > core_.agents.radius[slot]) frame_.columns.dodge[slot] = kNoDodge;
    move = offset;
  }
}

void Crowd::measure_host_velocities(SlotRange slots, float dt) {
  for (Slot slot = slots.begin; slot < slots.end; ++slot) {
    if (core_.agents.mover[slot] != Mover::host) continue;
    const Vec2 move = std::exchange(frame_.columns.host_move[slot], {});
    writes_.motion.velocity_x[slot] = std::clamp(move.x / dt, -kMaxCoordinate, kMaxCoordinate);
    writes_.motion.velocity_z[slot] = std::clamp(move.z / dt, -kMaxCoordinate, kMaxCoordinate);
  }
}

void Crowd::index(float whole_dt) {
  TierTable& tiers = core_.tiers;
  core_.for_each_block("survey", [&](SlotRange slots, std::uint32_t worker) {
    const std::uint32_t block = slots.begin / kBlockSize;
    if (const BlockMask changed = tiers.assign(slots, core_.clock().tick, core_.clock().dt, core_.isa);
        changed.any())
      distant_.change_detail({block, changed & core_.agents.alive_in(block)});
    if (whole_dt > 0) core_.count(Counter::agents_distant, tiers.members(block).distant.count(), worker);
    grid_.survey(tiers.in_crowd(block));
    if (whole_dt > 0 && grid_.census.has_host_moved_agents(block)) measure_host_velocities(slots, whole_dt);
  });
  grid_.sort();
  has_distant_tier_ = distant_.begin_step(grid_.layout());
  frame_.count = grid_.count();
  for (std::uint32_t tier = 0; tier <= tiers.count(); ++tier)
    due_to_dodge_[tier] = due_to_dodge(core_.clock(), tiers[tier].avoid_every);
  frame_.dt = core_.clock().dt;
  frame_.separation_passes =
      static_cast<std::uint32_t>(std::clamp(frame_.dt * kPassesPerSecond, kLeastPasses, kMostPasses));
  if (const GridLayout& layout = grid_.layout(); layout.mean_radius > 0)
    core_.congestion.fit(core_.agents.slot_count(), layout.mean_radius, layout.mean_height);
  frame_.congestion = core_.congestion.grid();
  frame_.queue_way = turning_direction(core_.clock().time, kQueueWayPeriod);
  frame_.traffic_way = turning_direction(core_.clock().time, kTrafficWayPeriod);
  indexed_slots_ = core_.agents.slot_count();
}

// Distant agents take their places one after the other, between follow and move. So that no worker waits for
// that, those of the first half of the blocks do so while the second half follows, and those of the second
// half while the first half moves.
template <typename Body>
void Crowd::for_each_block(const char* name, Phase phase, const Body& body) {
  Jobs& jobs = core_.jobs;
  const std::uint32_t count = core_.agents.block_count(), half = count / 2;
  if (!has_distant_tier_) return jobs.for_each(name, count, body);
  const auto beside_places = [&](std::uint32_t begin, std::uint32_t end, std::uint32_t first,
                                 std::uint32_t last) {
    jobs.for_each(name, 1 + end - begin, [&](std::uint32_t task, std::uint32_t worker) {
      task == 0 ? distant_.take_places(first, last) : body(begin + task - 1, worker);
    });
  };
  if (phase == Phase::follow) {
    jobs.for_each(name, half, body);
    beside_places(half, count, 0, half);
  } else {
    beside_places(0, half, half, count);
    jobs.for_each(name, count - half,
                  [&](std::uint32_t task, std::uint32_t worker) { body(half + task, worker); });
  }
}

AvoidanceTurns Crowd::turns_of(std::uint32_t block) const {
  const TierTable& tiers = core_.tiers;
  if (!tiers.in_use()) return {due_to_dodge_[0], {}};
  AvoidanceTurns turns{};
  for (std::uint32_t tier = 0; tier <= tiers.count(); ++tier) {
    const BlockMask& members = tiers.members(block).of_tier[tier];
    if ((core_.clock().tick + block) % tiers[tier].avoid_every == 0) {
      turns.dodging = turns.dodging | (members & due_to_dodge_[tier]);
    } else {
      turns.coasting = turns.coasting | members;
    }
  }
  return turns;
}

void Crowd::follow() {
  for_each_block("follow", Phase::follow, [&](std::uint32_t block, std::uint32_t worker) {
    grid_.prefetch_after(block);
    if (const Selection& who = grid_.selection(block); !who.empty()) {
      grid_.publish_ranks(block);
      core_.navigator->follow(who, worker);
      const IdleTally idle =
          THRONG_KERNEL(who.fitted(core_.isa), prefer_velocities)(frame_, who, turns_of(block));
      core_.count(Counter::agents_coasting, idle.coasting, worker);
      core_.count(Counter::agents_asleep, idle.asleep, worker);
    }
    if (has_distant_tier_) distant_.follow(block, worker);
  });
}

std::uint32_t Crowd::chunk_count() const { return (frame_.count + kRanksPerChunk - 1) / kRanksPerChunk; }

void Crowd::avoid() {
  assert(indexed_slots_ == core_.agents.slot_count());
  core_.events.clear_published();  // Their memory is on loan from here to the end of separate().
  // The chunks touch neither the map nor the columns that change here, so the serial work is one more task.
  core_.jobs.for_each("avoid", chunk_count() + 1, [&](std::uint32_t task, std::uint32_t worker) {
    if (task > 0) return avoid(task - 1, worker);
    core_.navigator->search_bypass(worker);
    map_congestion();
  });
}

void Crowd::avoid(std::uint32_t chunk, std::uint32_t worker) {
  RankList dodging, holding;
  THRONG_KERNEL(core_.isa, hold_dodges)(frame_, chunk, dodging, holding);
  SearchResults found;
  found.ahead = {(chunk + 1) * kRanksPerChunk, (chunk + 2) * kRanksPerChunk};
  THRONG_KERNEL(core_.isa, find_neighbors)(frame_, holding, Reach::touch, found);
  THRONG_KERNEL(core_.isa, find_neighbors)(frame_, dodging, Reach::lookahead, found);
  core_.count(Counter::neighbors_sampled, found.sampled, worker);
  core_.count(Counter::agents_asleep, found.asleep, worker);
  ContactRecord* records = &contact_records_[chunk * kRanksPerChunk];
  candidate_counts_[chunk] = found.contact_candidates.count;
  prefetch_all(records, found.contact_candidates.count + 1);
  THRONG_KERNEL(core_.isa, choose_dodges)(frame_, sorted_by_neighbors(found.dodging), found);
  THRONG_KERNEL(core_.isa, group_contact_candidates)
  (frame_, sorted_by_neighbors(found.contact_candidates), found, records);
  while (found.ahead.next != found.ahead.end) found.ahead.advance(frame_);
}

void Crowd::separate() {
  const auto counts = candidate_counts_.first(chunk_count());
  if (std::ranges::all_of(counts, [](std::uint32_t count) { return count == 0; })) return;
  for (std::uint32_t pass = 0; pass < frame_.separation_passes; ++pass) {
    core_.jobs.for_each("separate", chunk_count(), [&](std::uint32_t chunk, std::uint32_t) {
      THRONG_KERNEL(core_.isa, separate)
      (frame_, &contact_records_[chunk * kRanksPerChunk], counts[chunk], pass);
    });
  }
}

void Crowd::move() {
  separate();
  for_each_block("move", Phase::move, [&](std::uint32_t block, std::uint32_t worker) {
    grid_.prefetch_after(block);
    if (const Selection& who = grid_.selection(block); !who.empty()) move(who, worker);
    if (has_distant_tier_) distant_.move(block, worker);
  });
  group_arrival_.decide(*this, writes_.orders, frame_.columns);
}

void Crowd::move(const Selection& who, std::uint32_t worker) {
  BlockResults results;
  THRONG_KERNEL(who.fitted(core_.isa), propose_moves)(frame_, writes_.motion, who, results);
  for_each_due_group(core_.clock(), who, [&](Slot first) {
    THRONG_KERNEL(core_.isa, prefetch_bearings)(frame_, first, first + (who.next_base - who.base));
  });
  core_.navigator->constrain(who, results.targets, worker);
  Slot to_review[kBlockSize];
  const std::uint32_t count =
      THRONG_KERNEL(who.fitted(core_.isa), finish_moves)(frame_, writes_, who, results, to_review);
  for (const Slot slot : std::span(to_review, count)) {
    const Vec2 host_move = std::exchange(frame_.columns.host_move[slot], {});
    if (review(core_, writes_, frame_, slot, results.contacts[slot % kBlockSize], host_move) ==
        Review::may_be_crowded_out)
      group_arrival_.nominate(slot);
  }
  for_each_due_group(core_.clock(), who, [&](Slot first) { look_round(who, first, results, worker); });
}

void Crowd::look_round(const Selection& who, Slot first, const BlockResults& results, std::uint32_t worker) {
  const AgentTable& agents = core_.agents;
  for (Slot slot = first; slot < first + kSlotsPerGroup; ++slot) {
    if (!who.mask.has(slot) || agents.is_dormant(slot)) continue;
    const bool stands = agents.order[slot] == Order::none;
    const bool has_company = (results.contacts[slot % kBlockSize] & in_company) != 0;
    writes_.motion.is_mapped[slot] =
        (stands ? MotionColumns::kStands : 0) | (has_company ? MotionColumns::kInCompany : 0);
    if (stands) review_settled(*this, core_, writes_, slot);
    if (agents.is_guided(slot) &&
        ((has_company && core_.congestion.has_standers()) || agents.lane[slot] == Lane::round_goal))
      review_approach(core_, writes_.orders, slot, worker);
  }
  THRONG_KERNEL(core_.isa, choose_bearings)(frame_, writes_.motion, first);
}

void Crowd::map_congestion() {
  const AgentTable& agents = core_.agents;
  CongestionMap& map = core_.congestion;
  for_each_due(core_.clock(), CongestionMap::kPeriod, 1, [&](std::uint32_t) { map.fade(core_.isa); });
  for (std::uint32_t block = 0; block < agents.block_count(); ++block) {
    if (grid_.selection(block).empty()) continue;
    Slot due[kBlockSize];
    std::uint32_t count = 0;
    for_each_due_group(core_.clock(), grid_.selection(block), [&](Slot first) {
      prefetch_for_map(agents, first + kBlockSize);
      for (Slot slot = first; slot < first + kSlotsPerGroup; ++slot) {
        due[count] = slot;
        count += agents.is_mapped[slot] != 0 ? 1 : 0;
      }
    });
    add_to_map(core_.isa, agents, map, {due, count});
  }
}

bool Crowd::chose_dodge(Slot slot) const {
  return slot < indexed_slots_ && grid_.holds(slot) &&
         (frame_.results[frame_.ranks[slot]].contacts & dodged) != 0;
}

void Crowd::recall_neighbors(std::uint32_t first, std::uint32_t count, SearchResults& found) const {
  RankList unknown;
  for (std::uint32_t rank = first; rank < first + count; ++rank) {
    const bool is_known = (frame_.results[rank].contacts & kept_neighbors) != 0;
    if (is_known)
      std::ranges::copy(frame_.neighbors[rank].entries, found.neighbors[rank % kRanksPerChunk].entries);
    unknown.entries[unknown.count] = rank;
    unknown.count += is_known ? 0 : 1;
  }
  if (unknown.count == 0) return;
  unknown.pad();
  THRONG_KERNEL(core_.isa, find_neighbors)(frame_, unknown, Reach::lookahead, found);
}

std::uint32_t Crowd::neighbor_ranks(Slot slot, std::span<std::uint32_t, kMaxNeighbors> out) const {
  if (slot >= indexed_slots_ || !grid_.holds(slot)) return 0;
  SearchResults results;
  recall_neighbors(frame_.ranks[slot], 1, results);
  const Neighbors& found = results.neighbors[frame_.ranks[slot] % kRanksPerChunk];
  std::uint32_t count = 0;
  for (std::uint32_t index = 0; index < kMaxNeighbors; ++index) {
    out[index] = found.entries[index] & Neighbors::kRankMask;
    count += found.entries[index] < Neighbors::kAbsent ? 1 : 0;
  }
  return count;
}

std::uint32_t Crowd::neighbors_of(Slot slot, std::span<Slot, kMaxNeighbors> out) const {
  const std::uint32_t count = neighbor_ranks(slot, out);
  for (Slot& other : out.first(count)) other = grid_.slots()[other];
  return count;
}

std::uint32_t Crowd::nearby_of(Slot slot, std::span<Nearby, kMaxNeighbors> out) const {
  std::uint32_t ranks[kMaxNeighbors];
  const std::uint32_t count = neighbor_ranks(slot, ranks);
  for (std::uint32_t index = 0; index < count; ++index) {
    const AvoidanceAgent &own = frame_.avoidance_agents[frame_.ranks[slot]],
                         &other = frame_.avoidance_agents[ranks[index]];
    out[index] = {other.position() - own.position(), other.radius() + own.radius()};
  }
  return count;
}

std::uint32_t Crowd::list_neighbors(const std::int32_t* labels, std::uint32_t chunk,
                                    std::span<NeighborList, kRanksPerChunk> out) const {
  const std::uint32_t first = chunk * kRanksPerChunk;
  if (indexed_slots_ == 0 || first >= frame_.count) return 0;
  RankList all;
  all.count = std::min(kRanksPerChunk, frame_.count - first);
  std::iota(all.entries, all.entries + all.count, first);
  all.pad();
  SearchResults found;
  recall_neighbors(first, all.count, found);
  THRONG_KERNEL(core_.isa, list_neighbors)(frame_, labels, all, found, out.data());
  return all.count;
}

void Crowd::save(Writer& writer) const {
  writer.section("CRWD");
  const CrowdColumns& own = frame_.columns;
  const std::uint32_t count = core_.agents.slot_count();
  for (const auto column : {own.opposition, own.pressure, own.stall}) writer.put_all(column.first(count));
  for (const auto axis : {&Vec2::x, &Vec2::z}) {
    for (const std::int32_t spread : own.spread.first(count)) writer.put(unpacked_unit(spread).*axis);
  }
  for (const auto axis : {&Vec2::x, &Vec2::z}) {
    for (const Vec2& move : own.host_move.first(count)) writer.put(move.*axis);
  }
  writer.put_all(own.dodge.first(count));
  writer.section("BACK");
  writer.put_all(own.setback.first(count));
  core_.congestion.save(writer);
  distant_.save(writer);
}

Status Crowd::load(const Container& file) {
  Reader reader = file.section("CRWD");
  const auto read = [&](std::span<float> column, float low, float high) {
    std::ranges::fill(column, 0.0F);
    const auto used = column.first(core_.agents.slot_count());
    reader.get_all(used);
    reader.require(std::ranges::all_of(used, [&](float value) { return value >= low && value <= high; }),
                   "the crowd has a value out of range");
  };
  const CrowdColumns& own = frame_.columns;
  for (const auto column : {own.opposition, own.pressure}) read(column, 0, 1);
  read(own.stall, 0, kLongestStall);
  // The file has a column of floats for each half of a spread or a move. They pass through a column that
  // comes later.
  std::ranges::fill(own.spread, 0);
  for (const int shift : {16, 0}) {
    read(own.setback, -1, 1);
    for (Slot slot = 0; slot < core_.agents.slot_count() && reader.ok(); ++slot)
      own.spread[slot] |= (static_cast<std::int32_t>(std::round(own.setback[slot] * kUnitScale)) & 0xFFFF)
                          << shift;
  }
  for (const auto axis : {&Vec2::x, &Vec2::z}) {
    read(own.setback, -4 * kMaxCoordinate, 4 * kMaxCoordinate);
    for (Slot slot = 0; slot < own.host_move.size(); ++slot) own.host_move[slot].*axis = own.setback[slot];
  }
  std::ranges::fill(own.dodge, 0);
  reader.get_all(own.dodge.first(core_.agents.slot_count()));
  THRONG_TRY(reader.status());
  std::ranges::fill(own.setback, 0.0F);
  if (file.has("BACK")) {
    reader = file.section("BACK");
    read(own.setback, 0, kMostSetback);
    THRONG_TRY(reader.status());
  }
  THRONG_TRY(distant_.load(file));
  return core_.congestion.load(file);
}

}  // namespace throng
