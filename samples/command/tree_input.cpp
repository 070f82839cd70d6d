#include "command/tree_input.hpp"

#include "scene/try.hpp"

namespace throng::samples {
namespace {

Status add_models(NodeCatalog& catalog, const std::string& path) {
  const Result<TreeDocument> document = load_trees(path);
  RETURN_IF_FAILED(document);
  for (const NodeModel& model : document->models) {
    const bool is_leaf = model.kind == NodeKind::action || model.kind == NodeKind::condition;
    // An editor's palette lists the built-in nodes too.
    if (is_leaf && catalog.find(model.id) == nullptr) RETURN_IF_FAILED(catalog.add(model).at(path.c_str()));
  }
  return {};
}

Status declare(NodeCatalog& catalog, const std::string& text) {
  const Result<Assignment> entry = split_assignment(text, "--entry KEY=TYPE");
  RETURN_IF_FAILED(entry);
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

void TreeInput::add_options(std::vector<Option>& options, const std::string& help) {
  options.insert(
      options.end(),
      {text_option("TREE", "FILE", path, help).required(),
       text_option("--main", "ID", compile.main, "The tree to use (the file's main_tree_to_execute)"),
       flag_option("--stub-unknown", compile.stub_unknown,
                   "Declare unknown nodes by their child count: an action, a decorator or a sequence"),
       list_option("--models", "FILE", model_files,
                   "A <TreeNodesModel> that describes the game's own leaves"),
       list_option("--entry", "KEY=TYPE", entries,
                   "Declare an entry: bool, int, float, vector, agent or name")});
}

Result<NodeCatalog> TreeInput::catalog() const {
  NodeCatalog nodes;
  for (const std::string& file : model_files) RETURN_IF_FAILED(add_models(nodes, file));
  for (const std::string& entry : entries) RETURN_IF_FAILED(declare(nodes, entry));
  return nodes;
}

}  // namespace throng::samples
