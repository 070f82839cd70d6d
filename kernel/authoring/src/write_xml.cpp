#include <algorithm>
#include <pugixml.hpp>

#include "base/heap_guard.hpp"
#include "text.hpp"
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

// Without memory, pugixml would leave these out and say nothing.

pugi::xml_node add_element(pugi::xml_node parent, const char* name) {
  pugi::xml_node element = parent.append_child(pugi::node_element);
  if (!element.set_name(name)) raise_heap_failure();
  return element;
}

void add_attribute(pugi::xml_node element, const char* name, const char* value) {
  pugi::xml_attribute attribute = element.append_attribute("");
  if (!attribute.set_name(name) || !attribute.set_value(value)) raise_heap_failure();
}

void set_text(pugi::xml_node element, const std::string& text) {
  if (!element.text().set(text.c_str())) raise_heap_failure();
}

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
  const auto is_part = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '.'; };
  return !type.empty() && is_letter(type[0]) && std::all_of(type.begin(), type.end(), is_part) &&
         type != "Action" && type != "Condition" && type != "Control" && type != "Decorator";
}

void write_node(pugi::xml_node parent, const TreeNode& node) {
  const bool direct = can_name_element(node.type);
  const char* general = node.children.empty()       ? "Action"
                        : node.children.size() == 1 ? "Decorator"
                                                    : "Control";
  pugi::xml_node element = add_element(parent, direct ? node.type.c_str() : general);
  if (!direct) add_attribute(element, "ID", node.type.c_str());
  for (const Attribute& attribute : node.attributes) {
    add_attribute(element, attribute.name.c_str(), attribute.value.c_str());
  }
  for (const TreeNode& child : node.children) write_node(element, child);
}

void write_model(pugi::xml_node parent, const NodeModel& model) {
  pugi::xml_node element = add_element(parent, element_for(model));
  add_attribute(element, "ID", model.id.c_str());
  for (const PortModel& port : model.ports) {
    pugi::xml_node line = add_element(element, kPortElements[static_cast<std::size_t>(port.direction)]);
    add_attribute(line, "name", port.name.c_str());
    add_attribute(line, "type", cpp_name_of(port.type));
    if (!port.required) add_attribute(line, "default", port.fallback.c_str());
    if (!port.description.empty()) set_text(line, port.description);
  }
  if (!model.description.empty()) set_text(add_element(element, "description"), model.description);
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
  pugi::xml_node root = add_element(xml, "root");
  add_attribute(root, "BTCPP_format", "4");
  if (!document.main_tree.empty()) add_attribute(root, "main_tree_to_execute", document.main_tree.c_str());
  for (const Tree& tree : document.trees) {
    pugi::xml_node element = add_element(root, "BehaviorTree");
    add_attribute(element, "ID", tree.id.c_str());
    write_node(element, tree.root);
  }
  if (!document.models.empty()) {
    const pugi::xml_node models = add_element(root, "TreeNodesModel");
    for (const NodeModel& model : document.models) write_model(models, model);
  }
  TextWriter writer;
  xml.save(writer, "  ");
  return std::move(writer.text);
}

}  // namespace throng
