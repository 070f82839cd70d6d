// The options of every command that takes a tree.
#pragma once

#include <string>
#include <vector>

#include "command/command.hpp"
#include "throng/compile.hpp"

namespace throng::samples {

struct TreeInput {
  /// They write to this object, which must stay put.
  void add_options(CommandLine& line, const char* help);
  /// The built-in nodes, those of --models and the tree's own models, and the entries of --entry.
  Result<NodeCatalog> catalog() const;

  std::string path;
  CompileOptions compile;
  std::vector<std::string> model_files;
  std::vector<std::string> entries;
};

struct Assignment {
  std::string key, value;
};

/// Splits KEY=VALUE at its first "=". `form` is how the help writes the option, for the message.
Result<Assignment> split_assignment(const std::string& text, const char* form);

}  // namespace throng::samples
