// Who is served when. What serving one agent means is in planner_routes.cpp.
#include "agents/planner.hpp"

#include "agents/delays.hpp"

namespace throng {
namespace {

/// The planner is swamped while it has less work than this in a step for each who waits. After so many steps
/// of that, it gives head starts. They are more work in all, so a short rush does without.
constexpr std::uint32_t kSwampedBelow = 4, kPatience = 48;
/// Those of a block who stand go before those who walk, if there are this many of those.
constexpr std::uint32_t kLongQueue = 8;
/// The work of a quick search that is on the long side.
constexpr std::uint32_t kLongSearch = 2000;
/// Only a part of the work that a step leaves unspent goes to debts, so that the next step has no spike.
constexpr std::int64_t kSpareForEachForgiven = 8;

}  // namespace

Planner::Planner(Core& core, Routes& routes, const DynamicNavMesh& navmesh, const NavigationDef& def)
    : tolls(core.arena, core.agents.max_agents),
      core_(core),
      agents_(core.agents),
      routes_(routes),
      navmesh_(navmesh),
      chosen_budget_(def.search_budget),
      quick_nodes_(def.quick_search_nodes),
      blocks_(core.arena.state<Block>((core.agents.capacity + kBlockSize - 1) / kBlockSize)),
      review_debts_(core.arena.state<std::int32_t>(blocks_.size())),
      slots_(core.arena.state<LongSearch>(def.search_slots)),
      field_(core.arena.state<FlowField>(1)),
      swamped_for_(core.arena.state<std::uint32_t>(1)),
      is_busy_(core.arena.state<std::uint8_t>(1)),
      demands_(core.arena.scratch<Demand>(blocks_.size())),
      spaces_(core.arena.scratch<Space>(core.jobs.max_workers() + def.search_slots)) {
  std::fill(spaces_.begin(), spaces_.end(), Space{});
  std::ranges::fill(field_, FlowField{});
}

std::uint32_t Planner::budget() const {
  if (chosen_budget_ != 0) return chosen_budget_;
  const std::uint64_t whole = std::max(agents_.max_agents * 3 / 2, 15000U);
  // Dormant agents need no routes, and a step without them is short.
  std::uint32_t alive = 1, awake = 1;
  for (Slot first = 0; first < agents_.slot_count(); first += 64) {
    alive += std::popcount(agents_.alive_from(first));
    awake += std::popcount(agents_.awake_from(first));
  }
  return static_cast<std::uint32_t>(std::max(whole * awake / alive, whole / 8));
}

Status Planner::fit_navmesh() {
  const SearchSize whole = navmesh_.search_size();
  const SearchSize quick{std::min(whole.nodes, quick_nodes_), std::min(whole.polys, quick_nodes_ / 4)};
  for (Space& space : spaces_) space.holds = Holds::nothing;
  for (std::uint32_t index = 0; index < spaces_.size(); ++index) {
    THRONG_TRY(spaces_[index].search.resize(core_.arena, index < core_.jobs.max_workers() ? quick : whole));
  }
  for (std::uint32_t mesh = 0; mesh < navmesh_.meshes().size(); ++mesh) {
    if (!navmesh_.graph(mesh).has_unloaded_tiles()) continue;
    for (Space& space : spaces_.first(core_.jobs.max_workers()))
      THRONG_TRY(space.coarse_search.resize(core_.arena, navmesh_.coarse_graph(mesh)));
  }
  return {};
}

void Planner::navmesh_changed(bool was_heavy) {
  for (LongSearch& slot : slots_) slot.request = {};
  drop_field();
  if (was_heavy) is_busy_[0] = 1;
}

void Planner::stagger(SlotRange slots) {
  bool is_waiting = false;
  for_each_set(routes_.needs, slots, [&](Slot) { is_waiting = true; });
  const std::uint32_t block = slots.begin / kBlockSize;
  if (!is_waiting) blocks_[block].debt = fibonacci_hash(block) % kLongSearch;
}

void Planner::step() {
  budget_ = budget();
  collect_tolls(core_, routes_, tolls);
  bool slots_wanted = false;
  const std::span<Demand> demands = list_demands(slots_wanted);
  std::uint64_t total_weight = 0;
  for (const Demand& demand : demands) total_weight += demand.weight;
  swamped_for_[0] = total_weight * kSwampedBelow > budget_ ? std::min(swamped_for_[0] + 1, kPatience) : 0;
  std::uint64_t budget = std::exchange(is_busy_[0], 0) != 0 ? budget_ / 2 : budget_;
  budget -=
      std::min<std::uint64_t>(serve_horde(demands, static_cast<std::int64_t>(budget * 3 / 4 + 1)), budget);
  if (total_weight == 0 && !slots_wanted) return;

  const std::uint64_t quick_budget = slots_wanted ? budget / 2 : budget;
  for (Demand& demand : demands) {
    demand.credit =
        static_cast<std::int64_t>(quick_budget * demand.weight / std::max<std::uint64_t>(total_weight, 1)) +
        1;
  }
  core_.jobs.for_each("plan", demands.size(), [&](std::uint32_t index, std::uint32_t worker) {
    take_orders(demands[index], demands[(index + 1) % demands.size()], worker);
    serve_block(demands[index], worker);
  });

  auto left = static_cast<std::int64_t>(budget - quick_budget);
  std::uint64_t wanted = 0;  // A bit for each slot.
  for (const Demand& demand : demands) {
    left += demand.credit;
    if (demand.needs_slot) wanted |= std::uint64_t{1} << demand.block % slots_.size();
  }
  if (field_[0].end.found()) wanted &= ~std::uint64_t{1};
  forgive_debts(demands, left / kSpareForEachForgiven);
  if (wanted == 0) return;
  std::uint32_t indices[64];
  std::uint32_t count = 0;
  for (const std::uint32_t index : SetBits(wanted)) indices[count++] = index;
  const std::int64_t credit = std::max<std::int64_t>(left, static_cast<std::int64_t>(budget / 4)) / count + 1;
  core_.jobs.for_each("long searches", count, [&](std::uint32_t index, std::uint32_t worker) {
    serve_slot(indices[index], credit, worker);
  });
}

// Shares go by orders, and most orders need no search. Among thousands of pursuers, a block would take
// seconds to pay for one long search while the budget lay idle.
void Planner::forgive_debts(std::span<const Demand> demands, std::int64_t work) {
  const std::int64_t debtors =
      std::ranges::count_if(demands, [&](const Demand& demand) { return blocks_[demand.block].debt > 0; });
  if (debtors == 0 || work <= 0) return;
  const std::int64_t each = work / debtors;
  for (const Demand& demand : demands)
    blocks_[demand.block].debt -= std::min(blocks_[demand.block].debt, each);
}

std::span<Planner::Demand> Planner::list_demands(bool& slots_wanted) {
  std::uint32_t count = 0;
  for (std::uint32_t block = 0; block < agents_.block_count(); ++block) {
    const SlotRange slots = agents_.active(block);
    std::uint64_t requests = 0;
    std::uint64_t needs = 0;
    for (Slot slot = slots.begin; slot < slots.end; slot += 8) {
      requests |= eight_from(agents_.route_request, slot);
      needs |= eight_from(routes_.needs, slot);
    }
    if ((requests | needs) == 0) {
      blocks_[block].debt = 0;
      continue;
    }

    std::uint32_t waiting = 0;
    BlockMask asking{};
    for (Slot slot = slots.begin; slot < slots.end; slot += 8) {
      const std::uint64_t asked = eight_from(agents_.route_request, slot);
      // Those with either kind of request, which are 1 and 2, or a quick search to come, which is 1.
      waiting += count_odd_bytes(asked | asked >> 1 | eight_from(routes_.needs, slot));
      asking.set(slot, odd_bytes(asked | asked >> 1));
    }
    slots_wanted |= (needs & ~in_each_byte(static_cast<std::uint8_t>(SearchNeed::quick_search))) != 0;
    demands_[count++] = {block, waiting, 0, false, asking};
  }
  return demands_.first(count);
}

/// `next` is what the worker is likely to take after it.
void Planner::take_orders(const Demand& demand, const Demand& next, std::uint32_t worker) {
  const SlotList slots(demand.block * kBlockSize, demand.requests),
      later(next.block * kBlockSize, next.requests);
  constexpr std::uint32_t kRush = 64;  // Then few are served at once.
  const auto is_new_order = [&](Slot slot) {
    return demand.weight < kRush && routes_.graph(slot).is_large() && agents_.order[slot] == Order::move &&
           length(agents_.goal(slot) - routes_[slot].goal) > kLongestMend;
  };
  for (const Slot slot : slots) {
    routes_.prefetch_end_polygon(slot);
    if (!is_new_order(slot)) continue;
    routes_.prefetch_graph<&NavGraph::prefetch_polygon>(slot);
    routes_.graph(slot).prefetch_buckets(flat(agents_.goal(slot)));
  }
  for (const Slot slot : slots) {
    if (!is_new_order(slot)) continue;
    routes_.graph(slot).prefetch_outlines(flat(agents_.goal(slot)));
  }
  const auto prefetch = [&](Slot slot) {
    routes_.prefetch(slot);
    prefetch_each(slot, agents_.goal_x, agents_.goal_y, agents_.goal_z, agents_.x, agents_.y, agents_.z,
                  agents_.end_y, agents_.order, agents_.status, agents_.guidance, routes_.link_stages);
  };
  const Slot* ahead = later.begin();
  for (const Slot slot : slots) {
    if (ahead != later.end()) prefetch(*ahead++);
    take_order(slot, worker);
  }
  std::for_each(ahead, later.end(), prefetch);
}

void Planner::serve_block(Demand& demand, std::uint32_t worker) {
  const SlotRange slots = agents_.active(demand.block);
  Block& block = blocks_[demand.block];
  PlanTask task{work_space(worker), worker, demand.credit - block.debt};
  // Those who stand and wait go first, but not always, so that the rest are served too.
  if (core_.clock().tick % 4 != 0) serve_standing(task, slots, block.debt);
  serve_in_turn(task, demand.block, SearchNeed::quick_search, block.quick_turn);

  std::uint32_t pending = 0;
  for_each_set(routes_.needs, slots, [&](Slot slot) {
    ++pending;
    halt_at_end_of_corridor(slot);
    demand.needs_slot |= routes_.needs[slot] != SearchNeed::quick_search;
  });
  core_.count(Counter::routes_pending, pending, worker);
  block.debt = pending > 0 ? std::max<std::int64_t>(-task.credit, 0) : 0;
  demand.credit = task.credit;
}

/// One who has walked all that is planned so far waits for the rest, and is not blocked.
void Planner::halt_at_end_of_corridor(Slot slot) {
  if (agents_.status[slot] != AgentStatus::queueing || routes_[slot].ending != CorridorEnd::cut ||
      routes_[slot].corridor.length > 0)
    return;
  const SearchNeed need = routes_.needs[slot];
  routes_.drop(slot);
  routes_.needs[slot] = need;
  routes_.writes.progress.route[slot] = RouteStatus::pending;
}

void Planner::serve_standing(PlanTask& task, SlotRange slots, std::int64_t debt) {
  const auto stands = [&](Slot slot) {
    return routes_.needs[slot] == SearchNeed::quick_search && !agents_.is_guided(slot);
  };
  const bool gives_head_starts = swamped_for_[0] == kPatience && !field_[0].end.found();
  std::uint32_t walkers = 0;
  for_each_set(routes_.needs, slots, [&](Slot slot) { walkers += stands(slot) ? 0 : 1; });
  if (!gives_head_starts && walkers < kLongQueue) return;
  for_each_set(routes_.needs, slots, [&](Slot slot) {
    if (!stands(slot)) return;
    // Head starts go before the debt of one search, which a block with a small share takes long to pay.
    const std::int64_t advance = gives_head_starts ? std::min<std::int64_t>(debt, kLongSearch) : 0;
    if (task.credit + advance > 0 && !(gives_head_starts && give_head_start(task, slot))) plan(task, slot);
  });
}

void Planner::serve_slot(std::uint32_t index, std::int64_t credit, std::uint32_t worker) {
  Space& space = spaces_[core_.jobs.max_workers() + index];
  LongSearch& slot = slots_[index];
  PlanTask task{space.search, worker, credit, &slot};
  slot.busy = slot.busy && routes_.needs[slot.agent] == SearchNeed::in_slot;
  if (slot.busy) resume(task, space);
  if (slot.busy) return;

  const std::uint32_t blocks = (agents_.block_count() - index + slots_.size() - 1) / slots_.size();
  for (std::uint32_t left = blocks; left > 0 && task.credit > 0; --left) {
    slot.block_turn = (slot.block_turn + 1) % blocks;
    const std::uint32_t block = slot.block_turn * slots_.size() + index;
    serve_in_turn(task, block, SearchNeed::slot, blocks_[block].slot_turn);
  }
  space.holds = slot.busy && slot.work > 0 ? Holds::paused : Holds::nothing;
}

void Planner::serve_in_turn(PlanTask& task, std::uint32_t block, SearchNeed need, std::uint32_t& turn) {
  const SlotRange slots = agents_.block(block);
  Slot waiting[kBlockSize];
  std::uint32_t count = 0;
  for_each_set(routes_.needs, slots, [&](Slot slot) {
    if (routes_.needs[slot] == need) waiting[count++] = slot;
  });
  std::rotate(waiting, std::lower_bound(waiting, waiting + count, slots.begin + turn), waiting + count);

  for (std::uint32_t index = 0; index < count && task.credit > 0; ++index) {
    const Slot slot = waiting[index];
    if (routes_.needs[slot] != need) continue;
    turn = (slot + 1) % kBlockSize;
    if (!plan(task, slot)) continue;
    // Those with the same goal go next, while the search's tree is there for them.
    const Vec3 goal = agents_.goal(slot);
    for (const Slot other : std::span(waiting, count).subspan(index + 1)) {
      if (agents_.goal_x[other] == goal.x && agents_.goal(other) == goal && routes_.needs[other] == need &&
          task.credit > 0) {
        plan(task, other);
      }
    }
  }
}

void Planner::charge(PlanTask& task, std::uint32_t work) {
  task.credit -= work;
  core_.count(Counter::search_work, work, task.worker);
}

void Planner::reset() {
  std::fill(blocks_.begin(), blocks_.end(), Block{});
  std::ranges::fill(review_debts_, 0);
  tolls.clear();
  field_[0] = {};
  swamped_for_[0] = is_busy_[0] = 0;
  std::fill(slots_.begin(), slots_.end(), LongSearch{});
}

void Planner::save(Writer& writer) const {
  for (const Block& block : blocks_.first(agents_.block_count()))
    writer.put(block.debt, block.quick_turn, block.slot_turn);
  writer.put<std::uint32_t>(slots_.size());
  for (const LongSearch& slot : slots_) {
    const bool busy = slot.busy && routes_.needs[slot.agent] == SearchNeed::in_slot;
    writer.put(slot.block_turn, busy);
    if (!busy) continue;
    writer.put(slot.agent, slot.work);
    for (const NavLocation& location : {slot.request.start, slot.request.destination.location})
      writer.put(location.at, location.poly);
    writer.put(slot.request.destination.status, slot.request.goal);
  }
}

void Planner::save_backlog(Writer& writer) const {
  if (is_busy_[0] != 0) writer.section("BUSY");
  if (swamped_for_[0] == 0) return;
  writer.section("WAIT");
  writer.put(swamped_for_[0]);
}

Status Planner::load_backlog(const Container& file) {
  is_busy_[0] = file.has("BUSY") ? 1 : 0;
  if (!file.has("WAIT")) return {};
  Reader reader = file.section("WAIT");
  swamped_for_[0] = std::min(reader.get<std::uint32_t>(), kPatience);
  return reader.status();
}

Status Planner::load(Reader& reader) {
  reset();
  for (Block& block : blocks_.first(agents_.block_count())) {
    block = {reader.get<std::int64_t>(), reader.get<std::uint32_t>(), reader.get<std::uint32_t>()};
    reader.require(block.debt >= 0 && block.debt <= 0xFFFFFFFF && block.quick_turn < kBlockSize &&
                       block.slot_turn < kBlockSize,
                   "the planner's turns are out of range");
  }
  const std::uint32_t count = reader.get_count(1);
  for (std::uint32_t index = 0; index < count && reader.ok(); ++index) {
    LongSearch slot{.block_turn = reader.get<std::uint32_t>()};
    slot.busy = reader.get_flag();
    if (slot.busy) {
      reader.get_each(slot.agent, slot.work);
      auto& [start, destination, goal] = slot.request;
      start = {reader.get<Vec3>(), reader.get<PolyId>()};
      destination = {{reader.get<Vec3>(), reader.get<PolyId>()}, reader.get<RouteStatus>()};
      goal = reader.get<Vec3>();
      if (!reader.require(slot.agent < agents_.slot_count() &&
                              routes_.needs[slot.agent] == SearchNeed::in_slot &&
                              slot.agent / kBlockSize % count == index,
                          "a search has no agent")) {
        break;
      }
      const Mesh& mesh = routes_.graph(slot.agent).mesh();
      const bool answers = is_answer(destination.status);
      reader.require(!start.found() ||
                         (mesh.contains(start.poly) && mesh.contains(destination.location.poly) && answers),
                     "a search is off the mesh");
      reader.require(in_range(start.at) && in_range(destination.location.at) && in_range(goal),
                     "a search is out of range");
    }
    if (count == slots_.size()) slots_[index] = slot;
  }
  // With another number of slots, the searches start again.
  for (Slot slot = 0; slot < agents_.slot_count(); ++slot) {
    const LongSearch& search = slots_[slot / kBlockSize % slots_.size()];
    if (routes_.needs[slot] == SearchNeed::in_slot && !(search.busy && search.agent == slot))
      routes_.needs[slot] = SearchNeed::slot;
  }
  return reader.status();
}

}  // namespace throng
