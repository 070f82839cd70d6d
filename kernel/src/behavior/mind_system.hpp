#pragma once

#include "behavior/mind_store.hpp"
#include "core/subsystem.hpp"

namespace throng {

/// The decide phase, and all that lies behind Minds.
class MindSystem final : public Subsystem, public Minds {
 public:
  MindSystem(Core& world, Orders view, const MindsDef& def)
      : core(world), orders(view), board(world), leaves(world.arena), store(world, def) {}

  Status check(const AgentDef& def) const override { return check(def.behavior); }
  void add(Slot slot, const AgentDef& def) override;
  void remove(Slot slot) override;
  void step() override;
  void save(Writer& writer) const override;
  Status load(const Container& file, LoadReport& report) override;
  std::uint64_t fingerprint() const override;

  /// Fails unless it is none or one of the world's.
  Status check(BehaviorId id) const;
  /// Null for none and for an unknown id.
  LinkedProgram* find(BehaviorId id) const {
    const std::size_t index = static_cast<std::size_t>(id) - 1;
    return index < behaviors.size() ? behaviors[index] : nullptr;
  }
  BehaviorId id_at(Slot slot) const {
    return store.behavior.empty() ? BehaviorId::none : static_cast<BehaviorId>(store.behavior[slot]);
  }

  /// Declares its entries and makes room for it, or fails and changes nothing.
  Result<LinkedProgram*> link(const Behavior& behavior);
  std::span<NodeCoverage> make_coverage(const Program& program) {
    return core.arena.scratch<NodeCoverage>(core.jobs.max_workers() * program.code.size());
  }
  /// Halts the agent's behavior and leaves it with none.
  void end(Slot slot);
  /// For an agent with no behavior.
  void begin(Slot slot, BehaviorId id);

  Core& core;
  Orders orders;
  Blackboard board;
  LeafRegistry leaves;
  MindStore store;
  ArenaList<LinkedProgram*> behaviors;
  bool counts_coverage = false;

 private:
  struct Saved;
  void step_tiers(Slot base, std::uint32_t count, std::uint32_t worker);
  /// See Machine::tick_root.
  struct Turn {
    Bits due;
    std::uint32_t steps = 1;
    Bits slow = 0;
  };
  void step_group(Slot base, std::uint32_t count, Turn turn, std::uint32_t worker);
  BehaviorId successor_of(const Saved& saved, std::size_t index) const;
  void load_agent(Reader& reader, Slot slot, std::span<const Saved> saved, LoadReport& report);
};

/// As make_perception().
Result<Subsystem*> make_minds(Core& core, Orders orders, const MindsDef& def);

}  // namespace throng
