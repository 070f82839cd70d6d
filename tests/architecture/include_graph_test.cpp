// Holds the #include lines of the library and the samples to the table of folders in docs/architecture.md.
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "tests/support/checks.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;
using Graph = std::map<std::string, Names>;

std::string text_of(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// From rows of the form "| `folder` | `folder`, `folder` | ...", under the heading "Folders".
Graph allowed_arrows() {
  Graph allowed;
  bool in_section = false;
  for (const std::string& line : split(text_of(source_path("docs/architecture.md")), '\n')) {
    if (line.starts_with("## ")) in_section = line.starts_with("## Folders");
    if (!in_section || !line.starts_with("| `")) continue;
    const std::vector<std::string> cells = split(line, '|');
    Names& arrows = allowed[split(cells.at(1), '`').at(1)];
    const std::vector<std::string> parts = split(cells.at(2), '`');
    for (std::size_t index = 1; index < parts.size(); index += 2) arrows.insert(parts[index]);
  }
  return allowed;
}

/// From each source to the names that it includes.
Graph read_includes() {
  Graph includes;
  for (const char* top : {"kernel", "navmesh", "samples"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path(top))) {
      if (!Names{".c", ".cpp", ".h", ".hpp"}.contains(entry.path().extension().string())) continue;
      Names& names = includes[fs::relative(entry.path(), THRONG_SOURCE_DIR).generic_string()];
      for (const std::string& line : split(text_of(entry.path()), '\n')) {
        const std::size_t open = line.find_first_of("\"<");
        if (line.starts_with("#include") && open != std::string::npos)
          names.insert(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
      }
    }
  }
  return includes;
}

/// The file beside the source if there is one. Otherwise all that any include path could lead to.
Names files_named(const std::string& name, const std::string& source, const Graph& includes) {
  const std::string beside = (fs::path(source).parent_path() / name).lexically_normal().generic_string();
  if (includes.contains(beside)) return {beside};
  Names files;
  for (const auto& [file, unused] : includes) {
    if (name.find('/') != std::string::npos && ("/" + file).ends_with("/" + name)) files.insert(file);
  }
  return files;
}

/// The deepest listed folder that holds the file; empty if there is none.
std::string folder_of(const std::string& file, const Graph& allowed) {
  fs::path folder = file;
  while (!folder.empty() && !allowed.contains(folder.generic_string())) folder = folder.parent_path();
  return folder.generic_string();
}

Names reachable(const Graph& graph, const std::string& start) {
  Names seen;
  for (std::vector<std::string> open{start}; !open.empty();) {
    const auto arrows = graph.find(open.back());
    open.pop_back();
    if (arrows == graph.end()) continue;
    for (const std::string& next : arrows->second) {
      if (seen.insert(next).second) open.push_back(next);
    }
  }
  return seen;
}

Names faults_of(const Graph& includes, const Graph& allowed) {
  Names faults;
  Graph arrows = allowed;
  Names used;
  for (const auto& [source, names] : includes) {
    const std::string from = *used.insert(folder_of(source, allowed)).first;
    if (from.empty()) faults.insert(source + " is in no listed folder");
    const Names permitted = reachable(allowed, from);
    for (const std::string& name : names) {
      for (const std::string& file : files_named(name, source, includes)) {
        const std::string to = folder_of(file, allowed);
        if (to == from) continue;
        arrows[from].insert(to);
        if (!permitted.contains(to)) faults.insert((source + " may not include ").append(file));
      }
    }
  }
  for (const auto& [folder, unused] : arrows) {
    if (reachable(arrows, folder).contains(folder)) faults.insert(folder + " is in a circle");
    if (!used.contains(folder)) faults.insert(folder + " holds no source");
  }
  return faults;
}

class IncludeGraph : public testing::Test {
 protected:
  Graph includes_ = read_includes();
  Graph allowed_ = allowed_arrows();
};

TEST_F(IncludeGraph, FollowsTheArchitecturePage) {
  for (const std::string& fault : faults_of(includes_, allowed_)) ADD_FAILURE() << fault;
}

TEST_F(IncludeGraph, APlantedCircleIsFoundEvenIfThePageAllowsIt) {
  includes_.at("navmesh/src/query/funnel.cpp").insert("agents/routes.hpp");
  EXPECT_TRUE(faults_of(includes_, allowed_).contains("navmesh/src/query is in a circle"));
  allowed_.at("navmesh/src/query").insert("navmesh/src/agents");
  EXPECT_TRUE(faults_of(includes_, allowed_).contains("navmesh/src/query is in a circle"));
}

TEST_F(IncludeGraph, AnArrowThatThePageLacksIsFoundHoweverItIsSpelled) {
  for (const char* name :
       {"crowd/crowd.hpp", "kernel/src/crowd/crowd.hpp", "../../../kernel/src/crowd/crowd.hpp"}) {
    Graph planted = includes_;
    planted.at("navmesh/src/agents/routes.cpp").insert(name);
    EXPECT_EQ(faults_of(planted, allowed_),
              Names{"navmesh/src/agents/routes.cpp may not include kernel/src/crowd/crowd.hpp"});
  }
}

TEST_F(IncludeGraph, AFolderThatThePageLacksIsFound) {
  includes_["kernel/src/misc/util.hpp"];
  EXPECT_EQ(faults_of(includes_, allowed_), Names{"kernel/src/misc/util.hpp is in no listed folder"});
}

}  // namespace
}  // namespace throng::test
