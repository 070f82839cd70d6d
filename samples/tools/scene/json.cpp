#include "scene/json.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "scene/json_tree.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

using Kind = JsonNode::Kind;

std::string member_place(const std::string& place, std::string_view key) {
  return place + (place.empty() ? "" : ".") + std::string(key);
}

std::string item_place(const std::string& place, std::size_t index) {
  return formatted("%s[%zu]", place.c_str(), index);
}

Status fault(const JsonTree& tree, std::uint32_t line, const std::string& place, const std::string& cause) {
  return Status::error(StatusCode::bad_data, "%s:%u: %.200s%s%s", tree.path.c_str(), line, place.c_str(),
                       place.empty() ? "" : ": ", cause.c_str());
}

std::string describe(const JsonNode& node) {
  switch (node.kind) {
    case Kind::null:
      return "null";
    case Kind::boolean:
      return node.number != 0 ? "true" : "false";
    case Kind::number:
      return formatted("%.10g", node.number);
    case Kind::text:
      return formatted("\"%.60s\"", node.text.c_str());
    case Kind::list:
      return formatted("a list of %zu", node.children.size());
    case Kind::object:
      break;
  }
  return "an object";
}

Status find_unknown_key(const JsonTree& tree, const JsonNode& node, const std::string& place) {
  for (std::size_t index = 0; index < node.children.size(); ++index) {
    const JsonNode& child = node.children[index];
    const std::vector<std::string>& known = node.known_keys;
    if (!known.empty() && std::ranges::find(known, child.key) == known.end()) {
      return fault(tree, child.line, place,
                   formatted("unknown key \"%.60s\"; did you mean \"%s\"?", child.key.c_str(),
                             nearest_word(child.key, known).c_str()));
    }
    if (child.children.empty()) continue;
    THRONG_TRY(find_unknown_key(
        tree, child, node.kind == Kind::list ? item_place(place, index) : member_place(place, child.key)));
  }
  return {};
}

}  // namespace

JsonValue::JsonValue(JsonTree* tree, JsonNode* node, std::string place, std::uint32_t line)
    : tree_(tree), node_(node), place_(std::move(place)), line_(line) {}

JsonValue JsonValue::child(JsonNode* node, std::string place) const {
  return {tree_, node, std::move(place), node != nullptr ? node->line : line_};
}

JsonValue::operator bool() const { return node_ != nullptr && node_->kind != Kind::null; }
bool JsonValue::is_boolean() const { return *this && node_->kind == Kind::boolean; }
bool JsonValue::is_text() const { return *this && node_->kind == Kind::text; }
bool JsonValue::is_list() const { return *this && node_->kind == Kind::list; }

void JsonValue::fail(const std::string& cause) const {
  if (tree_->first_fault.ok()) tree_->first_fault = fault(*tree_, line_, place_, cause);
}

bool JsonValue::expect(bool condition, const std::string& wanted) const {
  if (!condition) fail("must be " + wanted + ", not " + describe(*node_));
  return condition;
}

const JsonValue& JsonValue::required() const {
  if (!*this) fail("is missing");
  return *this;
}

JsonValue JsonValue::operator[](std::string_view key) const {
  JsonNode* found = nullptr;
  if (*this && expect(node_->kind == Kind::object, "an object")) {
    node_->known_keys.emplace_back(key);
    const auto member = std::ranges::find(node_->children, key, &JsonNode::key);
    if (member != node_->children.end()) found = &*member;
  }
  return child(found, member_place(place_, key));
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  std::vector<std::pair<std::string, JsonValue>> members;
  if (!*this || !expect(node_->kind == Kind::object, "an object")) return members;
  for (JsonNode& node : node_->children) {
    node_->known_keys.push_back(node.key);
    members.emplace_back(node.key, child(&node, member_place(place_, node.key)));
  }
  return members;
}

std::vector<JsonValue> JsonValue::items() const {
  std::vector<JsonValue> items;
  if (!*this || !expect(is_list(), "a list")) return items;
  for (JsonNode& node : node_->children) items.push_back(child(&node, item_place(place_, items.size())));
  return items;
}

void JsonValue::read(bool& out) const {
  if (*this && expect(node_->kind == Kind::boolean, "true or false")) out = node_->number != 0;
}

void JsonValue::read(std::string& out) const {
  if (*this && expect(is_text(), "text")) out = node_->text;
}

void JsonValue::read(double& out, double low, double high) const {
  if (!*this) return;
  if (node_->kind == Kind::number && node_->number >= low && node_->number <= high) {
    out = node_->number;
  } else {
    expect(false, formatted("a number from %g to %g", low, high));
  }
}

void JsonValue::read(float& out, float low, float high) const {
  // A limit such as 0.001F lies a little to one side of the 0.001 in the file.
  constexpr double kSlack = 1e-7;
  double value = out;
  read(value, low - std::abs(low) * kSlack, high + std::abs(high) * kSlack);
  out = static_cast<float>(value);
}

void JsonValue::read(Vec3& out) const {
  if (!*this || !expect(is_list() && node_->children.size() == 3, "a point [x, y, z]")) return;
  const std::vector<JsonValue> parts = items();
  parts[0].required().read(out.x, -kMaxCoordinate, kMaxCoordinate);
  parts[1].required().read(out.y, -kMaxCoordinate, kMaxCoordinate);
  parts[2].required().read(out.z, -kMaxCoordinate, kMaxCoordinate);
}

void JsonValue::read(std::vector<Vec3>& out) const {
  if (*this) out.clear();
  for (const JsonValue& item : items()) item.required().read(out.emplace_back());
}

void JsonValue::read_path(std::string& out) const {
  if (!*this || !expect(is_text() && !node_->text.empty(), "a file's name")) return;
  std::string relative = node_->text;
  std::ranges::replace(relative, '\\', '/');
  out = (std::filesystem::path(tree_->path).parent_path() / relative).string();
}

std::uint64_t JsonValue::whole_number(std::uint64_t absent, std::uint64_t low, std::uint64_t high) const {
  if (!*this) return absent;
  std::optional<std::uint64_t> whole = node_->whole;
  const double number = node_->number;
  if (!whole && node_->kind == Kind::number && number >= 0 && number < 0x1p53 &&
      number == std::floor(number)) {
    whole = static_cast<std::uint64_t>(number);  // Written as 200.0 or 1e4.
  }
  if (whole && *whole >= low && *whole <= high) return *whole;
  expect(false, "a whole number from " + std::to_string(low) + " to " + std::to_string(high));
  return absent;
}

std::size_t JsonValue::choice(std::size_t absent, const std::vector<std::string>& names) const {
  if (!*this || !expect(is_text(), "text")) return absent;
  const auto found = std::ranges::find(names, node_->text);
  if (found != names.end()) return found - names.begin();
  const std::string hint =
      names.empty() ? "none is defined" : "did you mean \"" + nearest_word(node_->text, names) + "\"?";
  fail(describe(*node_) + " is unknown; " + hint);
  return absent;
}

std::uint64_t JsonValue::mask(std::uint64_t absent, std::uint32_t bits) const {
  if (!*this) return absent;
  std::uint64_t mask = 0;
  for (const JsonValue& item : items())
    mask |= std::uint64_t{1} << item.required().whole_number(0, 0, bits - 1);
  return mask;
}

Result<JsonFile> JsonFile::read(const std::string& path) {
  const auto text = read_text(path);
  THRONG_TRY(text);
  return parse(*text, path);
}

Result<JsonFile> JsonFile::parse(const std::string& text, const std::string& path) {
  JsonFile file;
  file.tree_ = std::make_shared<JsonTree>();
  file.tree_->path = path;
  THRONG_TRY(parse_json(text, *file.tree_));
  return file;
}

JsonValue JsonFile::root() const { return {tree_.get(), &tree_->root, "", tree_->root.line}; }

Status JsonFile::finish() const {
  // A misspelt key comes first, because it often explains why another one is missing.
  THRONG_TRY(find_unknown_key(*tree_, tree_->root, ""));
  return tree_->first_fault;
}

}  // namespace throng::samples
