#pragma once

#include "behavior/leaf_world.hpp"
#include "behavior/mind_store.hpp"
#include "core/subsystem.hpp"

namespace throng {

/// The decide phase, and all that lies behind Minds.
class MindSystem final : public Subsystem, public Minds {
 public:
  MindSystem(Core& world, Orders view, const MindsDef& def)
      : core(world),
        orders(view),
        board(world),
        leaves(world.arena),
        store(world, def),
        leaf_world(world.agents),
        def_(def) {}

  Status check(const AgentDef& def) const override;
  void add(Slot slot, const AgentDef& def) override;
  void remove(Slot slot) override;
  void step() override;
  void save(Writer& writer) const override;
  Status load(const Container& file, LoadReport& report) override;
  std::uint64_t fingerprint() const override;
  std::size_t rollback_size() const override { return store.pages.rollback_size(); }
  void take_rollback(std::span<std::byte> image) const override { store.pages.take_rollback(image); }
  Status make_room_for(std::span<const std::byte> image) override {
    return store.pages.prepare_rollback(image);
  }
  void restore_rollback(std::span<const std::byte> image) override;

  /// Fails unless it is none or one of the world's, and there is memory for it in that slot.
  Status prepare(BehaviorId id, Slot slot) const;
  /// Null for none and for an unknown id.
  LinkedProgram* find(BehaviorId id) const {
    const std::size_t index = static_cast<std::size_t>(id) - 1;
    return index < behaviors.size() ? behaviors[index] : nullptr;
  }
  BehaviorId id_at(Slot slot) const {
    return store.behavior.empty() ? BehaviorId::none : static_cast<BehaviorId>(store.behavior[slot]);
  }

  /// Declares its entries and makes room for it, also for the agents of `replaced`; or fails and changes
  /// nothing.
  Result<LinkedProgram*> link(const Behavior& behavior, BehaviorId replaced = BehaviorId::none);
  std::span<NodeCoverage> make_coverage(const Program& program) {
    return core.arena.scratch<NodeCoverage>(core.jobs.max_workers() * program.code.size());
  }
  /// Halts the agent's behavior and leaves it with none.
  void end(Slot slot);
  /// For an agent with no behavior, after prepare().
  void begin(Slot slot, BehaviorId id);

  Core& core;
  Orders orders;
  Blackboard board;
  LeafRegistry leaves;
  /// Const calls may add pages to the one, and use the work space of the other.
  mutable MindStore store;
  mutable LeafWorld leaf_world;
  ArenaList<LinkedProgram*> behaviors;
  bool counts_coverage = false;

 private:
  struct Saved;
  void step_tiers(Slot base, std::uint32_t count, PrefetchQueue& ahead, std::uint32_t worker);
  /// See Machine::tick_root.
  struct Turn {
    Bits due;
    std::uint32_t steps = 1;
    Bits slow = 0;
  };
  Bits likely_thinkers(Slot base) const;
  void prefetch_group(Slot base, PrefetchQueue& queue) const;
  void step_group(Slot base, std::uint32_t count, Turn turn, PrefetchQueue& ahead, std::uint32_t worker);
  BehaviorId successor_of(const Saved& saved, std::size_t index) const;
  Status load_agent(Reader& reader, Slot slot, std::span<const Saved> saved, LoadReport& report);

  MindsDef def_;
};

/// As make_perception().
Result<Subsystem*> make_minds(Core& core, Orders orders, const MindsDef& def);

}  // namespace throng
