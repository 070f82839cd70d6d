#include <cstdio>
#include <memory>

#include "command/tree_input.hpp"
#include "scene/text.hpp"
#include "throng/file.hpp"

namespace throng::samples {
namespace {

struct CompileArguments {
  TreeInput tree;
  std::string output, dot, palette;
  bool list = false;
};

Result<Exit> compile_tree(const CompileArguments& given) {
  const Result<NodeCatalog> catalog = given.tree.catalog();
  THRONG_TRY(catalog);
  const Result<Behavior> behavior = load_behavior(given.tree.path, *catalog, given.tree.compile);
  THRONG_TRY(behavior);
  std::vector<std::string> inputs = given.tree.model_files;
  inputs.push_back(given.tree.path);
  for (std::uint32_t node = 0; node < behavior->node_count(); ++node)
    inputs.emplace_back(behavior->node(node).file);
  THRONG_TRY(check_outputs(inputs, {given.output, given.dot, given.palette}));

  const std::vector<std::byte> bytes = behavior->to_bytes();
  if (!given.output.empty()) THRONG_TRY(write_file(given.output.c_str(), bytes));
  if (!given.dot.empty()) THRONG_TRY(write_text(given.dot, to_dot(*behavior)));
  if (!given.palette.empty()) THRONG_TRY(write_text(given.palette, catalog->to_xml()));
  if (given.list) {
    std::fputs(disassemble(*behavior).c_str(), stdout);
  } else {
    std::printf("%s: nodes %u, entries %u, bytecode %zu bytes\n", given.tree.path.c_str(),
                behavior->node_count(), behavior->entry_count(), bytes.size());
  }
  return Exit::done;
}

}  // namespace

void add_compile(CommandLine& line) {
  const auto given = std::make_shared<CompileArguments>();
  line.command("compile", "Check a behavior tree, and write its bytecode or a graph",
               [given] { return compile_tree(*given); });
  given->tree.add_options(line, "BehaviorTree.CPP XML of version 3 or 4, or bytecode");
  line.text("-o,--output", "FILE", given->output, "Write the bytecode");
  line.text("--dot", "FILE", given->dot, "Write a Graphviz graph");
  line.flag("--list", given->list, "Print the disassembly");
  line.text("--groot", "FILE", given->palette, "Write the node models for Groot2");
}

}  // namespace throng::samples
