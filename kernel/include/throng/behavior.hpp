#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "throng/status.hpp"
#include "throng/value.hpp"

namespace throng {

/// Limits on one behavior, with its subtrees written out.
inline constexpr std::uint32_t kMaxNodes = 50000;
inline constexpr std::uint32_t kMaxNesting = 256;
inline constexpr std::uint32_t kMaxEntries = 4096;

enum class NodeKind : std::uint8_t { action, condition, control, decorator, subtree, state, transition };

/// A node of a compiled behavior. Nodes are numbered from the root, each before its children: the
/// first child of node n is n + 1, and each child's `end` is the next.
struct NodeInfo {
  std::string_view type;  ///< Such as "Sequence"; for a subtree, its ID.
  std::string_view name;  ///< The `name` attribute, or else the type.
  std::string_view file;
  std::uint32_t line = 0;  ///< From 1; 0 for a node that came from no file.
  NodeKind kind = NodeKind::action;
  std::uint32_t parent = 0;  ///< The root is its own parent.
  std::uint32_t end = 0;     ///< One past its last descendant.
  std::uint32_t target = 0;  ///< Of a transition: the state that it leads to.
};

struct EntryInfo {
  std::string_view name;  ///< An entry that is local to a subtree is "Subtree/key".
  ValueType type = ValueType::real;
};

struct Program;

/// A tree or state machine as bytecode; see compile() in throng/compile.hpp. It never changes, copies
/// share it, and any number of worlds and threads can use it at once.
class Behavior {
 public:
  /// Checks the whole of `bytes`, so that no file can make the machine misbehave.
  static Result<Behavior> from_bytes(std::span<const std::byte> bytes);
  std::vector<std::byte> to_bytes() const;

  /// The ID of its main tree.
  std::string_view name() const;
  /// Equal for behaviors that act alike, whatever their files, lines and comments.
  std::uint64_t hash() const;

  std::uint32_t node_count() const;
  NodeInfo node(std::uint32_t index) const;
  std::uint32_t entry_count() const;
  EntryInfo entry(std::uint32_t index) const;
  /// The text of a name that it uses; empty for any other.
  std::string_view text_of(Name name) const;

 private:
  friend struct BehaviorAccess;
  explicit Behavior(std::shared_ptr<const Program> program) : program_(std::move(program)) {}
  std::shared_ptr<const Program> program_;
};

}  // namespace throng
