// Behaviors as people and tools edit them: plain data that mirrors BehaviorTree.CPP's XML.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "throng/behavior.hpp"
#include "throng/leaf.hpp"
#include "throng/status.hpp"

namespace throng {

struct Attribute {
  std::string name;
  std::string value;

  friend bool operator==(const Attribute&, const Attribute&) = default;
};

struct TreeNode {
  std::string type;                   ///< "Sequence", a leaf's name, or "SubTree" with an `ID` attribute.
  std::vector<Attribute> attributes;  ///< `name`, ports, and pre- and post-conditions.
  std::vector<TreeNode> children;
  std::uint32_t line = 0;  ///< From 1; 0 if it came from no file.

  /// Null if it has no such attribute.
  const std::string* find(std::string_view name) const;
  void set(std::string_view name, std::string_view value);

  /// Lines do not count.
  friend bool operator==(const TreeNode& a, const TreeNode& b);
};

struct Tree {
  std::string id;
  TreeNode root;
  std::string file;  ///< For messages.
};

struct PortModel {
  std::string name;
  ValueType type = ValueType::name;
  PortDirection direction = PortDirection::in;
  bool required = false;
  std::string fallback;  ///< The literal that stands in when it is left out; may be empty.
  std::string description;
};

/// A type of node, as an editor's palette shows it.
struct NodeModel {
  std::string id;
  NodeKind kind = NodeKind::action;
  std::vector<PortModel> ports;
  std::string description;
};

/// What a file and its includes hold.
struct TreeDocument {
  std::vector<Tree> trees;
  std::string main_tree;          ///< The ID of the tree to run; may be empty if there is only one.
  std::vector<NodeModel> models;  ///< `<TreeNodesModel>`. Those of subtrees give their ports' defaults.
};

inline constexpr std::size_t kMaxTreeFileSize = std::size_t{16} << 20;

/// Reads BehaviorTree.CPP XML of version 3 or 4, with its includes. Version 3 is converted.
Result<TreeDocument> load_trees(const std::string& path);
/// `path` names the text in messages, and its folder is where includes are looked for.
Result<TreeDocument> parse_trees(std::string_view xml, const std::string& path = "tree");

/// One version 4 file that gives the same document again.
std::string to_xml(const TreeDocument& document);

}  // namespace throng
