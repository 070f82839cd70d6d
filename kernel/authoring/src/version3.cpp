#include <algorithm>

#include "bytecode/literals.hpp"
#include "bytecode/program.hpp"
#include "xml.hpp"

namespace throng {
namespace {

struct Renaming {
  std::string_view from, to;
};

constexpr Renaming kNodes[] = {{"SequenceStar", "SequenceWithMemory"},
                               {"RetryUntilSuccesful", "RetryUntilSuccessful"},
                               {"SubTreePlus", "SubTree"}};
constexpr Renaming kParallelPorts[] = {{"success_threshold", "success_count"},
                                       {"threshold", "success_count"},
                                       {"failure_threshold", "failure_count"}};
constexpr Renaming kSubtreePorts[] = {{"__shared_blackboard", "_autoremap"}, {"__autoremap", "_autoremap"}};

void rename(std::string& name, std::span<const Renaming> renamings) {
  for (const Renaming& renaming : renamings) {
    if (name == renaming.from) name = renaming.to;
  }
}

bool is_port(const Attribute& attribute) {
  return attribute.name != "ID" && attribute.name != "name" && !attribute.name.starts_with('_');
}

bool needs_version_4(const TreeNode& node) {
  if (node.type == "Script" || node.type == "ScriptCondition" || node.type == "Precondition") return true;
  for (const Attribute& attribute : node.attributes) {
    const bool is_hook =
        std::find(std::begin(kHookNames), std::end(kHookNames), attribute.name) != std::end(kHookNames);
    if (is_hook || attribute.name == "_autoremap") return true;
    if (node.type == "SubTree" && is_port(attribute) && key_in(attribute.value)) return true;
  }
  return std::any_of(node.children.begin(), node.children.end(), needs_version_4);
}

bool could_be_key(const std::string& value) {
  std::vector<Vec3> points;
  return !value.empty() && !key_in(value) && !parse_value(value, ValueType::real) &&
         !parse_value(value, ValueType::boolean) && !parse_points(value, points);
}

void upgrade(TreeNode& node, bool is_version_3) {
  for (Attribute& attribute : node.attributes) {
    if (is_version_3 && node.type == "SubTree" && is_port(attribute) && could_be_key(attribute.value)) {
      attribute.value = '{' + attribute.value + '}';
    }
    if (is_version_3 && node.type == "SetBlackboard" && attribute.name == "output_key") {
      attribute.value = std::string(key_in(attribute.value).value_or(attribute.value));
    }
    if (node.type == "Parallel") rename(attribute.name, kParallelPorts);
    if (node.type.starts_with("SubTree")) rename(attribute.name, kSubtreePorts);
  }
  rename(node.type, kNodes);
  for (TreeNode& child : node.children) upgrade(child, is_version_3);
}

}  // namespace

std::optional<std::string_view> key_in(std::string_view value) {
  value = trimmed(value);
  if (value.size() < 3 || value.front() != '{' || value.back() != '}') return {};
  return trimmed(value.substr(1, value.size() - 2));
}

void upgrade(std::span<Tree> trees, bool declares_4) {
  const bool is_version_3 = !declares_4 && std::none_of(trees.begin(), trees.end(), [](const Tree& tree) {
    return needs_version_4(tree.root);
  });
  for (Tree& tree : trees) upgrade(tree.root, is_version_3);
}

}  // namespace throng
