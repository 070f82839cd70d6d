// From editable trees to bytecode, and from bytecode to text.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "throng/behavior.hpp"
#include "throng/leaf.hpp"
#include "throng/tree.hpp"

namespace throng {

/// The nodes, entries and constants that trees may use. It starts with the built-in nodes.
class NodeCatalog {
 public:
  NodeCatalog();

  /// Adds one of the game's leaves. It hides a built-in game leaf of the same name, such as Patrol.
  Status add(const LeafDef& def);
  /// Adds a leaf that an editor's `<TreeNodesModel>` describes, for tools that lack the game's code.
  Status add(const NodeModel& model);
  /// Fixes the type of a top-level entry, which is otherwise inferred from how trees use it.
  Status declare(std::string_view entry, ValueType type);
  /// Names an integer for scripts and ports, as a BehaviorTree.CPP scripting enum does.
  Status define(std::string_view constant, std::int32_t value);

  /// Null if there is no such node.
  const NodeModel* find(std::string_view id) const;
  /// Every node, by ID.
  std::vector<const NodeModel*> models() const;
  /// A file for Groot2's "Import Models": every node that BehaviorTree.CPP does not have itself.
  std::string to_xml() const;

 private:
  friend struct CatalogAccess;
  std::map<std::string, std::shared_ptr<const struct NodeType>, std::less<>> nodes_;
  std::map<std::string, ValueType, std::less<>> entries_;
  std::map<std::string, std::int32_t, std::less<>> constants_;
};

struct CompileOptions {
  std::string main_tree;  ///< The tree to compile; empty takes the document's choice.
  /// Accepts unknown nodes and ignores their ports. With no child one is a host action, with one it
  /// passes on the child's result, and with more it is a Sequence.
  bool stub_unknown = false;
  /// Told of each entry that is read but that nothing writes or declares, as a misspelt one is.
  std::function<void(const std::string& message)> warn;
};

/// Errors name the file, the line and the cause. Any number of threads may share the arguments.
Result<Behavior> compile(const TreeDocument& document, const NodeCatalog& catalog,
                         const CompileOptions& options = {});

/// Compiles an XML file, or loads a file that Behavior::to_bytes wrote.
Result<Behavior> load_behavior(const std::string& path, const NodeCatalog& catalog = {},
                               const CompileOptions& options = {});
/// parse_trees and compile in one.
Result<Behavior> compile_xml(std::string_view xml, const NodeCatalog& catalog = {},
                             const CompileOptions& options = {});

/// Entries and instructions, each with its source line.
std::string disassemble(const Behavior& behavior);
/// A Graphviz graph.
std::string to_dot(const Behavior& behavior);

/// How many letters must be added, dropped or changed to make one word the other, whatever their case.
/// The compiler's "did you mean" goes by it.
std::size_t edit_distance(std::string_view a, std::string_view b);

}  // namespace throng
