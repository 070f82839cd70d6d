#include "behavior/mind_system.hpp"

#include "base/prefetch.hpp"
#include "base/range.hpp"
#include "behavior/machine.hpp"
#include "jobs/float_mode.hpp"
#include "perception/perception.hpp"

namespace throng {

static_assert(kBlockSize % kGroupSize == 0);

/// For AgentTable::order_owner: the order is neither the game's, which is zero, nor any node's.
constexpr std::uint16_t kFormerLeaf = 0xFFFF;
static_assert(kMaxNodes < kFormerLeaf);

Status MindSystem::check(const AgentDef& def) const { return prepare(def.behavior, core.agents.next_slot()); }

Status MindSystem::prepare(BehaviorId id, Slot slot) const {
  if (id == BehaviorId::none) return {};
  if (const LinkedProgram* linked = find(id)) return store.pages.make_room(linked->footprint, slot);
  return Status::error(StatusCode::invalid_argument, "the world has no behavior %u; see Minds::add",
                       static_cast<unsigned>(id));
}

void MindSystem::add(Slot slot, const AgentDef& def) {
  board.clear(slot);
  store.history.forget(slot);
  if (!store.tickets.empty()) store.tickets[slot] = 0;
  begin(slot, def.behavior);
}

void MindSystem::remove(Slot slot) { end(slot); }

void MindSystem::begin(Slot slot, BehaviorId id) {
  const LinkedProgram* linked = find(id);
  if (linked == nullptr) return;
  store.behavior[slot] = static_cast<std::int32_t>(id);
  for (std::size_t index = 0; linked->has_initial_values && index < linked->entries.size(); ++index) {
    const ProgramEntry& entry = linked->program.entries[index];
    const EntryColumn& column = linked->entries[index];
    if (entry.has_initial) store_value(column.data, column.type, slot, entry.initial);
  }
}

void MindSystem::end(Slot slot) {
  const LinkedProgram* linked = find(id_at(slot));
  if (linked == nullptr) return;
  const FloatMode mode;
  Machine(core, orders, board, store, leaf_world, *linked, slot - slot % kGroupSize, 0)
      .halt_root(bit(slot % kGroupSize));
  store.clear(linked->footprint, slot);
  leaf_world.positions.clear(slot);
  store.behavior[slot] = 0;
  // Orders from leaves that have finished stand, but the next behavior numbers its nodes afresh.
  orders.set_owners(slot, core.agents.order_owner[slot] != 0 ? kFormerLeaf : 0, 0);
}

Result<LinkedProgram*> MindSystem::link(const Behavior& behavior, BehaviorId replaced) {
  const Program& program = BehaviorAccess::program(behavior);
  if (const Status status = LinkedProgram::check(program, board, leaves); !status) {
    const std::string& file = program.texts[program.origins[0].file];
    return status.at(file.empty() ? program.name.c_str() : file.c_str());
  }
  if (replaced != BehaviorId::none) {
    const Footprint footprint = LinkedProgram::footprint_of(program, leaves);
    for (Slot slot = 0; slot < core.agents.slot_count(); ++slot) {
      if (id_at(slot) == replaced) THRONG_TRY(store.pages.make_room(footprint, slot));
    }
  }
  THRONG_TRY(board.make_room(program.entries.size()));
  Arena& arena = core.arena;
  const std::size_t column_count = board.columns().size();
  const std::uint64_t mark = arena.mark();
  for (const ProgramEntry& entry : program.entries) board.require(entry.name, entry.type);
  const auto coverage = counts_coverage ? make_coverage(program) : std::span<NodeCoverage>();
  auto* linked = arena.make<LinkedProgram>(arena, behavior, board, leaves);
  LeafWorld grown = leaf_world;
  if (!arena.failed() && linked->finds_agents && !grown.agents.allocated())
    grown.agents = AgentIndex(arena, core.agents.capacity);
  if (!arena.failed() && linked->finds_positions && !grown.positions.allocated()) {
    const std::uint32_t usual = std::max(core.agents.max_agents / 250, 40U);
    grown.positions = PositionQueries(core, def_.queries_per_step != 0 ? def_.queries_per_step : usual);
  }
  const Status status = arena.failed() ? arena.settle(mark) : store.fit(*linked, mark);
  if (!status) {
    board.truncate(column_count);
    return status;
  }
  linked->coverage = coverage;
  leaf_world = grown;
  return linked;
}

void MindSystem::step() {
  if (behaviors.empty()) return;
  store.trace.count = 0;
  store.trace.early_halts = 0;
  std::fill(store.trace.started.begin(), store.trace.started.end(), 0);
  if (leaf_world.agents.allocated()) leaf_world.agents.build(core);
  core.for_each_block("decide", [&](SlotRange slots, std::uint32_t worker) {
    PrefetchQueue ahead;
    for (Slot base = slots.begin; base < slots.end; base += kGroupSize) {
      const std::uint32_t count = std::min(kGroupSize, slots.end - base);
      prefetch_group(base + kGroupSize, ahead);
      if (core.tiers.in_use()) {
        step_tiers(base, count, ahead, worker);
      } else {
        step_group(base, count, {.due = ~Bits{0}}, ahead, worker);
      }
      ahead.flush();
    }
  });
  leaf_world.agents.expire();
  leaf_world.positions.step();
}

void MindSystem::restore_rollback(std::span<const std::byte> image) {
  store.pages.restore_rollback(image);
  store.history.forget_after(core.clock().time);
}

void MindSystem::step_tiers(Slot base, std::uint32_t count, PrefetchQueue& ahead, std::uint32_t worker) {
  const TierTable& tiers = core.tiers;
  const TierMembers& members = tiers.members(base / kBlockSize);
  // Posted events rouse their agents, so that those of different steps do not share an inbox.
  Bits roused = members.of_tier[0].word_of(base) | tiers.turns(base / kBlockSize).roused.word_of(base) |
                (store.has_inboxes() ? store.posted(base) : 0);
  Bits slow = 0;
  for (std::uint32_t tier = 1; tier <= tiers.count(); ++tier) {
    const Bits own = members.of_tier[tier].word_of(base);
    const std::uint32_t every = tiers[tier].think_every;
    if (every > 1) slow |= own;
    if (own == 0 || !tiers.is_turn_to_think(tier, base, core.clock().tick)) continue;
    step_group(base, count, {own, every, slow}, ahead, worker);
    roused &= ~own;
  }
  if (roused != 0) step_group(base, count, {roused, 1, slow}, ahead, worker);
}

Bits MindSystem::likely_thinkers(Slot base) const {
  if (base >= core.agents.slot_count()) return 0;
  const TierTable& tiers = core.tiers;
  if (!tiers.in_use()) return core.agents.awake_from(base);
  const TierMembers& members = tiers.members(base / kBlockSize);
  Bits who = members.of_tier[0].word_of(base);
  for (std::uint32_t tier = 1; tier <= tiers.count(); ++tier) {
    const Bits own = members.of_tier[tier].word_of(base);
    if (own != 0 && tiers.is_turn_to_think(tier, base, core.clock().tick)) who |= own;
  }
  return who & core.agents.awake_from(base);
}

// Leaves and halts read these for a few agents here and there, which the CPU does not foresee.
void MindSystem::prefetch_group(Slot base, PrefetchQueue& queue) const {
  const Bits who = likely_thinkers(base);
  if (who == 0) return;
  const AgentTable& agents = core.agents;
  const KnowledgeTable& known = Perception::of(core).known();
  store.prefetch_marks(base, queue);
  queue.add_each(base, kGroupSize, agents.order, agents.status, agents.mover);
  const auto add_slots = [&](Slot first, std::uint32_t count) THRONG_INLINE_LAMBDA {
    if (known.allocated()) known.prefetch_first(first, count, queue);
    queue.add_each(first, count, store.behavior, agents.x, agents.y, agents.z, agents.height,
                   agents.order_owner, agents.look_owner);
    store.prefetch_rows(first, count, queue);
  };
  constexpr int kFew = 8;
  if (std::popcount(who) < kFew) {
    for (const std::uint32_t lane : SetBits(who)) add_slots(base + lane, 1);
    return;
  }
  add_slots(base, kGroupSize);
  // Of so many, some will get a new order.
  queue.add_each(base, kGroupSize, agents.goal_x, agents.goal_y, agents.goal_z, agents.speed_share,
                 agents.arrive_within, agents.still_for, agents.radius, agents.bearing, agents.hold,
                 agents.report, agents.accept_nearest, agents.lane, agents.route, agents.route_request);
}

void MindSystem::step_group(Slot base, std::uint32_t count, Turn turn, PrefetchQueue& ahead,
                            std::uint32_t worker) {
  const std::int32_t* ids = &store.behavior[base];
  const auto compare = THRONG_KERNEL(core.isa, compare_ints);
  Bits left = turn.due & core.agents.awake_from(base) & compare(ids, Relation::unequal, {nullptr, 0}, count);
  core.count(Counter::agents_thought, std::popcount(left), worker);
  while (left != 0) {
    const std::int32_t id = ids[*SetBits(left)];
    const Bits who = left & compare(ids, Relation::equal, {nullptr, id}, count);
    Machine(core, orders, board, store, leaf_world, *behaviors[id - 1], base, worker)
        .tick_root(who, turn.steps, turn.slow, ahead);
    left &= ~who;
  }
}

std::uint64_t MindSystem::fingerprint() const {
  std::uint64_t hash = board.fingerprint();
  for (const LinkedProgram* linked : behaviors) hash = mix(hash + linked->signature);
  return hash;
}

Result<Subsystem*> make_minds(Core& core, Orders orders, const MindsDef& def) {
  if (def.posted_events < 1 || def.posted_events > 64) {
    return Status::error(StatusCode::invalid_argument, "MindsDef::posted_events must be from 1 to 64");
  }
  THRONG_TRY(check_range(def.queries_per_step, 0, 100000, "MindsDef::queries_per_step"));
  return core.arena.make<MindSystem>(core, orders, def);
}

Minds& World::minds() { return *static_cast<MindSystem*>(WorldAccess::core(*this).minds); }
const Minds& World::minds() const { return *static_cast<const MindSystem*>(WorldAccess::core(*this).minds); }

}  // namespace throng
