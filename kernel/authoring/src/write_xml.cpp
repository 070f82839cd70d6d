#include <algorithm>
#include <pugixml.hpp>

#include "xml.hpp"

namespace throng {
namespace {

class TextWriter final : public pugi::xml_writer {
 public:
  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }
  std::string text;
};

const char* element_for(const NodeModel& model) {
  switch (model.kind) {
    case NodeKind::action:
      return "Action";
    case NodeKind::condition:
    case NodeKind::transition:
      return "Condition";
    case NodeKind::control:
    case NodeKind::state:
      return "Control";
    case NodeKind::decorator:
      return "Decorator";
    default:
      return "SubTree";
  }
}

bool can_name_element(std::string_view type) {
  const auto is_letter = [](unsigned char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c >= 0x80;
  };
  const auto is_part = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '.'; };
  return !type.empty() && is_letter(type[0]) && std::all_of(type.begin(), type.end(), is_part) &&
         type != "Action" && type != "Condition" && type != "Control" && type != "Decorator";
}

void write_node(pugi::xml_node parent, const TreeNode& node) {
  const bool direct = can_name_element(node.type);
  const char* general = node.children.empty()       ? "Action"
                        : node.children.size() == 1 ? "Decorator"
                                                    : "Control";
  pugi::xml_node element = parent.append_child(direct ? node.type.c_str() : general);
  if (!direct) element.append_attribute("ID") = node.type.c_str();
  for (const Attribute& attribute : node.attributes) {
    element.append_attribute(attribute.name.c_str()) = attribute.value.c_str();
  }
  for (const TreeNode& child : node.children) write_node(element, child);
}

void write_model(pugi::xml_node parent, const NodeModel& model) {
  pugi::xml_node element = parent.append_child(element_for(model));
  element.append_attribute("ID") = model.id.c_str();
  for (const PortModel& port : model.ports) {
    pugi::xml_node line = element.append_child(kPortElements[static_cast<std::size_t>(port.direction)]);
    line.append_attribute("name") = port.name.c_str();
    line.append_attribute("type") = cpp_name_of(port.type);
    if (!port.required) line.append_attribute("default") = port.fallback.c_str();
    if (!port.description.empty()) line.text() = port.description.c_str();
  }
  if (!model.description.empty()) element.append_child("description").text() = model.description.c_str();
}

}  // namespace

const char* cpp_name_of(ValueType type) {
  static constexpr const char* kNames[] = {"bool",    "int",         "float", "Vec3",
                                           "AgentId", "std::string", "Points"};
  return kNames[static_cast<std::size_t>(type)];
}

const std::string* TreeNode::find(std::string_view name) const {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return &attribute.value;
  }
  return nullptr;
}

void TreeNode::set(std::string_view name, std::string_view value) {
  for (Attribute& attribute : attributes) {
    if (attribute.name != name) continue;
    attribute.value = value;
    return;
  }
  attributes.push_back({std::string(name), std::string(value)});
}

bool operator==(const TreeNode& a, const TreeNode& b) {
  return a.type == b.type && a.attributes == b.attributes && a.children == b.children;
}

std::string to_xml(const TreeDocument& document) {
  pugi::xml_document xml;
  pugi::xml_node root = xml.append_child("root");
  root.append_attribute("BTCPP_format") = "4";
  if (!document.main.empty()) root.append_attribute("main_tree_to_execute") = document.main.c_str();
  for (const Tree& tree : document.trees) {
    pugi::xml_node element = root.append_child("BehaviorTree");
    element.append_attribute("ID") = tree.id.c_str();
    write_node(element, tree.root);
  }
  if (!document.models.empty()) {
    const pugi::xml_node models = root.append_child("TreeNodesModel");
    for (const NodeModel& model : document.models) write_model(models, model);
  }
  TextWriter writer;
  xml.save(writer, "  ");
  return std::move(writer.text);
}

}  // namespace throng
