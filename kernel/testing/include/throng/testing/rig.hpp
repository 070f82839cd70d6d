// Unit tests of a node, a tree or a state machine. See docs/testing.md.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "throng/rehearsal.hpp"
#include "throng/testing/verdict.hpp"

namespace throng::testing {

/// A row of a transition table: in state `from`, given these, the machine goes to `to`.
struct TransitionCase {
  std::string from;
  std::string to;                                            ///< The same as `from` where it must stay.
  std::vector<std::pair<std::string, Value>> entries;        ///< Any others are zero.
  std::vector<std::pair<std::string, std::string>> scripts;  ///< Instead of those of Rig::script.
  std::string event;                                         ///< Posted at the start, if not empty.
  std::uint32_t ticks = 1;                                   ///< How long it has to leave, or must stay.
};

/// One agent with one behavior, alone in open space and ticked at 30 Hz.
class Rig {
 public:
  Rig() = default;
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  /// Makes `leaf` give these outcomes in turn and then repeat the last: R(unning), S(uccess), F(ailure).
  /// Name it before loading; it then stands in for any leaf of that name, and its ports are ignored.
  /// After loading, this gives it new outcomes.
  Status script(const std::string& leaf, std::string_view outcomes);
  /// One of the game's real leaves, before loading. What `def` points to must outlive the rig.
  Status add_leaf(const LeafDef& def);
  /// For declaring entries and constants before loading.
  NodeCatalog& catalog() { return catalog_; }

  /// Each starts afresh. `xml` is a whole file, or just one node such as `<Sequence>...</Sequence>`.
  Status load_xml(std::string_view xml);
  Status load_file(const std::string& path);

  Status set(Name entry, const Value& value);
  Result<Value> get(Name entry) const;
  Status post(Name event);

  /// Gives the root's outcome in the last of them.
  Result<Outcome> tick(std::uint32_t ticks = 1);
  /// Of the outermost state machine; empty before the first tick.
  std::string state() const;
  /// Of a scripted leaf, since loading.
  std::uint32_t ticks_of(const std::string& leaf) const;
  std::uint32_t halts_of(const std::string& leaf) const;

  /// Tries each row on a fresh agent of the outermost state machine, and then starts afresh.
  Verdict check_transitions(std::span<const TransitionCase> table);
  /// Fails for each node that has not run, and each transition not taken, since loading.
  Verdict check_coverage() const;

  /// For all else, once a behavior is loaded. Starting afresh replaces both.
  World& world() { return *world_; }
  AgentId agent() const { return agent_; }

 private:
  struct Script {
    detail::LeafScript outcomes;
    std::uint32_t ticks = 0, halts = 0;
  };

  Status load(Result<TreeDocument> document);
  Status start(const TreeDocument& document);
  Result<std::string> next_state(const TransitionCase& row);
  void strip_scripted_ports(TreeNode& node) const;

  NodeCatalog catalog_;
  std::vector<LeafDef> leaves_;
  std::map<std::string, Script> scripts_;
  TreeDocument document_;
  std::unique_ptr<World> world_;
  AgentId agent_;
  std::vector<bool> covered_;  ///< For each node.
};

}  // namespace throng::testing
