// One agent in a world of its own, with leaves that follow a script: for trying and testing behaviors.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "throng/compile.hpp"
#include "throng/world.hpp"

namespace throng {

/// Stands in for every childless node whose `name` attribute, or else whose type, is `name`. Those
/// nodes share the letters, and their ports are ignored.
struct ScriptedLeaf {
  std::string name;
  std::string letters;  ///< R, S or F for each time it is ticked; the last one repeats.
};

struct RehearsalDef {
  std::vector<ScriptedLeaf> scripted;
  std::vector<LeafDef> leaves;  ///< The game's own, run for real. The catalog need not have them.
  CompileOptions options;
  float dt = 1.0F / 30;  ///< Seconds a tick, above 0 and up to 0.25.
  std::uint64_t seed = 1;
};

/// What one node did in a tick.
struct RehearsalRow {
  std::uint32_t node = 0;
  std::string_view name;  ///< Of its ScriptedLeaf, or else NodeInfo::name.
  Outcome outcome = Outcome::running;
  bool scripted = false;
};

/// What Rehearsal and testing::Rig share. It is not part of the API.
namespace detail {

struct LeafScript {
  std::string letters;
  std::size_t next = 0;

  /// Gives the `index`th agent of the call the next outcome.
  void play(LeafCall& call, std::size_t index);
};

/// Gives a new world the leaves, the behavior, and one traced agent who runs it.
Result<AgentId> add_traced_agent(World& world, std::span<const LeafDef> leaves, const Behavior& behavior);

}  // namespace detail

class Rehearsal {
 public:
  static Result<Rehearsal> create(TreeDocument document, NodeCatalog catalog, const RehearsalDef& def);

  /// Steps once. The rows are in the order of Minds::trace, so the root's is the last.
  std::vector<RehearsalRow> tick();
  /// Gives a scripted leaf new letters, and starts them from the first.
  Status script(const ScriptedLeaf& leaf);
  /// Whether any node of the behavior is that scripted leaf.
  bool uses(std::string_view scripted_name) const;

  /// For the blackboard, events, states and coverage, which is being counted.
  World& world() { return world_; }
  Minds& minds() { return world_.minds(); }
  AgentId agent() const { return agent_; }
  BehaviorId behavior() const { return behavior_; }

 private:
  struct Scripts;
  Rehearsal(World world, std::shared_ptr<Scripts> scripts, float dt);

  std::shared_ptr<Scripts> scripts_;
  World world_;
  AgentId agent_;
  BehaviorId behavior_ = BehaviorId::none;
  float dt_;
};

}  // namespace throng
