#pragma once

#include "unit.hpp"

namespace throng {

/// The first pass: writes an instruction for each node, with subtrees written out in place.
class Compiler : public Unit {
 public:
  Compiler(const TreeDocument& document, const NodeCatalog& nodes, const CompileOptions& options);
  Result<Behavior> run();

 private:
  /// A node on its way to being an instruction.
  struct Visit {
    const TreeNode& source;
    const NodeType* type;  ///< Null for a stub.
    Scope& scope;
    Location site;
    Node node;
    std::uint32_t depth;
  };

  // compiler.cpp
  const Tree* find_tree(std::string_view id, Location site);
  const Tree* main_tree();
  bool add_node(const TreeNode& source, Scope& scope, std::string_view file, std::uint32_t depth);
  bool find_type(const TreeNode& source, Location site, const NodeType*& type);
  bool check_limits(const Visit& visit);
  bool check_children(const Visit& visit);
  bool check_place(const Visit& visit);
  bool check_ports(const Visit& visit);
  bool add_subtree(const Visit& visit);
  bool remap(const Visit& visit, Scope& inner, std::string_view key, std::string_view value);
  bool link_states(const Visit& visit);

  // node_ports.cpp
  bool add_hooks(const Visit& visit);
  bool add_ports(const Visit& visit);
  bool add_leaf(const Visit& visit);
  bool add_switch(const Visit& visit);
  bool add_weights(const Visit& visit);
  bool add_set_blackboard(const Visit& visit);
  bool add_precondition(const Visit& visit);
  bool add_state(const Visit& visit);
  bool add_transition(const Visit& visit);
  bool add_script(const Visit& visit, std::string_view code, std::optional<Hook> hook, bool is_test);
  bool add_port(const Visit& visit, const PortModel& port);
  void add_operand(const Visit& visit, std::optional<Value> literal);
  ExprId attribute_value(const Visit& visit, std::string_view port, std::string_view text);

  const TreeDocument& document_;
  const CompileOptions& options_;
  std::map<std::string_view, const Tree*> trees_;
  std::map<std::string_view, const NodeModel*> subtree_models_;
  /// By name, and by how many ports are compiled; -1 for a stub.
  std::map<std::pair<std::string_view, std::ptrdiff_t>, std::uint16_t> leaves_;
  std::vector<const Tree*> open_trees_;
  std::vector<Op> open_ops_;
  std::size_t text_read_ = 0;
};

/// An attribute's value without the space round it; empty if it is not there.
std::string_view attribute(const TreeNode& node, std::string_view name);

}  // namespace throng
