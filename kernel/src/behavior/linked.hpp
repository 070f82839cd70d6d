// Bytecode tied to one world: its entries to columns, its leaves to functions, and its nodes to places
// in an agent's row of state.
#pragma once

#include "behavior/blackboard.hpp"
#include "behavior/leaf_access.hpp"
#include "behavior/tree_memory.hpp"
#include "bytecode/program.hpp"
#include "throng/minds.hpp"

namespace throng {

/// The game's leaves, in front of the built-in ones.
class LeafRegistry {
 public:
  explicit LeafRegistry(Arena& arena) : arena_(arena) {}
  Status add(const LeafDef& def);
  const LeafDef* find(std::string_view name) const;

 private:
  Arena& arena_;
  ArenaList<const LeafDef*> leaves_;
};

// What nodes keep in a row. These are hashed and saved as bytes, so none has padding.
struct ParallelState {
  std::uint16_t successes, failures, skips;
};
struct LoopState {
  std::int32_t count, limit;
};
struct HostActionState {
  std::uint32_t ticket;
  std::uint32_t start_tick;
  std::uint32_t outcome;  ///< An Outcome.
};
struct MachineState {
  double settles_at;     ///< When the state's least time is over.
  std::int64_t results;  ///< kAfterSuccess and kAfterFailure, for what the state's tree has given.
};

struct LinkedNode {
  const LeafDef* leaf;  ///< Null for a host action, and for nodes that are not leaves.
  LeafAccess::Port* ports;
  std::uint32_t offset;  ///< Of its state in a row.
};

class LinkedProgram {
 public:
  /// Whether the world has what the program needs, or can declare it.
  static Status check(const Program& program, const Blackboard& board, const LeafRegistry& leaves);
  /// Of one that has passed that check.
  static Footprint footprint_of(const Program& program, const LeafRegistry& leaves);

  /// The board has all the program's entries. Check the arena before using it.
  LinkedProgram(Arena& arena, const Behavior& source, const Blackboard& board, const LeafRegistry& leaves);
  LinkedProgram(const LinkedProgram&) = delete;
  LinkedProgram& operator=(const LinkedProgram&) = delete;
  ~LinkedProgram();

  Behavior behavior;
  const Program& program;
  std::span<EntryColumn> entries;
  std::span<LinkedNode> nodes;
  std::span<NodeCoverage> coverage;  ///< For each worker, each node; empty while nobody counts.

  Footprint footprint;
  bool finds_agents = false;  ///< These two are as in LeafDef, for any of its leaves.
  bool finds_positions = false;
  bool has_host_actions = false;
  bool has_initial_values = false;
  bool listens = false;  ///< To posted events.
  /// Equal where an agent's state under one means the same under the other.
  std::uint64_t signature = 0;

 private:
  LeafAccess::Port bind(const Operand& operand) const;
  std::size_t link_ports(Node node, std::size_t first);

  Arena& arena_;
  std::span<LeafAccess::Port> ports_;
  std::span<Value> fallbacks_;  ///< Beside ports_, for ports that a leaf gained after the compiling.
};

}  // namespace throng
