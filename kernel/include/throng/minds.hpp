#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "throng/behavior.hpp"
#include "throng/handle.hpp"
#include "throng/leaf.hpp"
#include "throng/status.hpp"
#include "throng/value.hpp"

namespace throng {

struct ScoredPoint;  // In throng/position_query.hpp.

struct MindsDef {
  std::uint32_t posted_events = 4;  ///< How many can wait for one agent's state machine; 1 to 64.
  /// The most position queries answered in a step, up to 100,000; who has waited longest goes first. 0 takes
  /// 1 for each 250 of WorldDef::max_agents, and at least 40. Each holds 5 KB of work space.
  std::uint32_t queries_per_step = 0;
};

/// How often a node had each outcome, over all agents. A transition that is taken succeeds.
struct NodeCoverage {
  std::array<std::uint64_t, 5> counts{};

  std::uint64_t operator[](Outcome outcome) const { return counts[static_cast<std::size_t>(outcome)]; }
  bool ever_ran() const {
    return (*this)[Outcome::running] + (*this)[Outcome::success] + (*this)[Outcome::failure] +
               (*this)[Outcome::halted] !=
           0;
  }
};

struct TraceRow {
  std::uint32_t node = 0;
  Outcome outcome = Outcome::running;

  friend constexpr bool operator==(TraceRow, TraceRow) = default;
};

/// An agent's entry into a state, in any of its state machines.
struct StateChange {
  double time = 0;  ///< As World::time.
  Name from, to;    ///< `from` is null if the machine has just started.
  /// The node that was taken, or 0 if the machine has just started. Behavior::node gives its name and line.
  std::uint32_t transition = 0;
  BehaviorId behavior = BehaviorId::none;
};

/// A world's behaviors and blackboard. Leaves, entries, point lists and behaviors are set-up: save
/// files and rollback images expect a world that has the same.
class Minds {
 public:
  Minds(const Minds&) = delete;
  Minds& operator=(const Minds&) = delete;

  /// Register a leaf before the behaviors that use it. It hides a built-in leaf of the same name.
  Status add_leaf(const LeafDef& def);

  /// Entries that the behavior uses and the world lacks are declared. Agents take the result in
  /// AgentDef::behavior or assign().
  Result<BehaviorId> add(const Behavior& behavior);
  /// Halts its agents and starts them on the new one in the next step; their blackboards stay. If the
  /// two act alike (Behavior::hash), the agents carry on undisturbed.
  Status replace(BehaviorId id, const Behavior& behavior);
  /// Ids run from 1 to behavior_count(). Null for any other.
  const Behavior* behavior(BehaviorId id) const;
  std::uint32_t behavior_count() const;

  /// Halts what the agent was doing. `id` may be none, or its present behavior to start that again.
  Status assign(AgentId agent, BehaviorId id);
  BehaviorId behavior_of(AgentId agent) const;

  /// Gives every agent an entry, which starts at zero. All behaviors that use the name share it.
  Status declare(std::string_view name, ValueType type);
  std::uint32_t entry_count() const;
  EntryInfo entry(std::uint32_t index) const;

  /// A number is converted to the entry's type if that loses nothing but a float's last digits.
  Status set(AgentId agent, Name entry, const Value& value);
  Result<Value> get(AgentId agent, Name entry) const;
  /// An entry of all agents, indexed by AgentId::index, to read or write between steps. It has
  /// WorldDef::max_agents values and stays put for the world's life. Empty unless T is its type.
  template <typename T>
  std::span<T> column(Name entry) {
    const RawColumn raw = raw_column(entry, type_of<T>());
    return {static_cast<T*>(raw.data), raw.size};
  }
  template <typename T>
  std::span<const T> column(Name entry) const {
    const RawColumn raw = raw_column(entry, type_of<T>());
    return {static_cast<const T*>(raw.data), raw.size};
  }

  /// Names a list of points, such as a patrol route, for ports of type `points`; or replaces it.
  Status set_points(Name name, std::span<const Vec3> points);

  /// Ends a host action; `ticket` is the `detail` of its action_started event. The tree sees the
  /// result in the next step. Gives stale_handle if the action was halted or has ended.
  Status finish_action(AgentId agent, std::uint32_t ticket, bool success);
  Result<Value> action_input(AgentId agent, std::uint32_t ticket, Name port) const;
  Status set_action_output(AgentId agent, std::uint32_t ticket, Name port, const Value& value);

  /// Offers `event` to the transitions of the agent's state machine in the next step.
  Status post(AgentId agent, Name event);
  /// The state of its outermost running state machine; null if there is none.
  Name state(AgentId agent) const;
  /// Fills `out` with its running nodes, parents first, and returns how many it wrote.
  std::size_t active_nodes(AgentId agent, std::span<std::uint32_t> out) const;
  /// The text of a name that an entry or a behavior uses; empty for any other.
  std::string_view text_of(Name name) const;

  /// Starts counting outcomes from zero, or stops. Neither this nor tracing changes the simulation.
  Status set_coverage(bool enabled);
  NodeCoverage coverage(BehaviorId id, std::uint32_t node) const;

  /// Records what each node does for one agent; null stops it.
  Status set_traced(AgentId agent);
  /// The last tick's record: halts of nodes that were running before it, then the rest as they ended.
  std::span<const TraceRow> trace() const;

  /// Starts keeping every agent's last `count` state changes, up to 64; 0 stops it. It does not change the
  /// simulation. A rollback forgets the changes that it undoes, and a load forgets all.
  Status keep_state_changes(std::uint32_t count);
  /// The latest first. They last until the next step.
  std::span<const StateChange> state_changes(AgentId agent) const;

  /// Works the agent's last position query out again, from where it stood then, and fills `out` with the
  /// points, best first. Returns how many it wrote. It uses the world's work space, so call it from one
  /// thread.
  std::size_t scored_points(AgentId agent, std::span<ScoredPoint> out) const;
  /// The point that a position query has reserved for the agent, if it still holds one.
  std::optional<Vec3> reserved_position(AgentId agent) const;

 protected:
  Minds() = default;
  ~Minds() = default;

 private:
  struct RawColumn {
    void* data;
    std::size_t size;
  };
  RawColumn raw_column(Name entry, ValueType type) const;
};

}  // namespace throng
