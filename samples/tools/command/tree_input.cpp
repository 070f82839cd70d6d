#include "command/tree_input.hpp"

#include <algorithm>

namespace throng::samples {
namespace {

bool uses(const TreeNode& node, const std::string& type) {
  return node.type == type ||
         std::ranges::any_of(node.children, [&](const TreeNode& child) { return uses(child, type); });
}

/// An editor's palette lists the built-in nodes too. One with a port that they lack is the game's own.
bool is_known(const NodeCatalog& catalog, const NodeModel& model) {
  const NodeModel* known = catalog.find(model.id);
  return known != nullptr && std::ranges::all_of(model.ports, [&](const PortModel& port) {
           return std::ranges::count(known->ports, port.name, &PortModel::name) > 0;
         });
}

Status add_models(NodeCatalog& catalog, std::span<const NodeModel> models, const std::string& path) {
  for (const NodeModel& model : models) {
    const bool is_leaf = model.kind == NodeKind::action || model.kind == NodeKind::condition;
    if (!is_leaf || is_known(catalog, model)) continue;
    // Where the name is one that no leaf may hide, the node that has it stays.
    const bool is_new = catalog.find(model.id) == nullptr;
    if (const Status added = catalog.add(model); !added && is_new) return added.at(path.c_str());
  }
  return {};
}

Status add_own_models(NodeCatalog& catalog, const std::string& path) {
  Result<TreeDocument> document = load_trees(path);
  if (!document) return {};  // It is bytecode, or has a fault that compiling it will name.
  // An editor writes out its whole palette, and a leaf that no tree uses should not cost the file.
  std::erase_if(document->models, [&](const NodeModel& model) {
    return std::ranges::none_of(document->trees, [&](const Tree& tree) { return uses(tree.root, model.id); });
  });
  return add_models(catalog, document->models, path);
}

Status declare(NodeCatalog& catalog, const std::string& text) {
  const Result<Assignment> entry = split_assignment(text, "--entry KEY=TYPE");
  THRONG_TRY(entry);
  for (const ValueType type : {ValueType::boolean, ValueType::integer, ValueType::real, ValueType::vector,
                               ValueType::agent, ValueType::name}) {
    if (entry->value == name_of(type)) return catalog.declare(entry->key, type);
  }
  return Status::error(StatusCode::invalid_argument,
                       "--entry %s: the type must be bool, int, float, vector, agent or name", text.c_str());
}

}  // namespace

Result<Assignment> split_assignment(const std::string& text, const char* form) {
  const std::size_t mark = text.find('=');
  if (mark != std::string::npos && mark != 0) return Assignment{text.substr(0, mark), text.substr(mark + 1)};
  return Status::error(StatusCode::invalid_argument, "expected %s, not \"%s\"", form, text.c_str());
}

void TreeInput::add_options(CommandLine& line, const char* help) {
  compile.warn = print_warning;
  line.text("TREE", "FILE", path, help).required();
  line.text("--main", "ID", compile.main_tree, "The tree to use (the file's main_tree_to_execute)");
  line.flag("--stub-unknown", compile.stub_unknown,
            "Declare unknown nodes by their child count: an action, a decorator or a sequence");
  line.list("--models", "FILE", model_files, "A <TreeNodesModel> that describes the game's own leaves");
  line.list("--entry", "KEY=TYPE", entries, "Declare an entry: bool, int, float, vector, agent or name");
}

Result<NodeCatalog> TreeInput::catalog() const {
  NodeCatalog nodes;
  for (const std::string& file : model_files) {
    const Result<TreeDocument> document = load_trees(file);
    THRONG_TRY(document);
    THRONG_TRY(add_models(nodes, document->models, file));
  }
  if (!compile.stub_unknown) THRONG_TRY(add_own_models(nodes, path));
  for (const std::string& entry : entries) THRONG_TRY(declare(nodes, entry));
  return nodes;
}

}  // namespace throng::samples
