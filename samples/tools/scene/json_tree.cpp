#include "scene/json_tree.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

namespace throng::samples {
namespace {

constexpr std::size_t kMaxDepth = 64;

/// Takes nlohmann's events rather than its document, which has no lines and hides repeated keys.
class TreeBuilder {
 public:
  TreeBuilder(const std::string& text, JsonTree& tree) : text_(text), stream_(text), tree_(tree) {}

  Status build() {
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
    return status_;
  }

  bool null() { return add({}); }
  bool boolean(bool value) { return add({.kind = Kind::boolean, .number = value ? 1.0 : 0.0}); }
  bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), {}); }
  bool number_unsigned(std::uint64_t value) {
    return add({.kind = Kind::number, .number = static_cast<double>(value), .whole = value});
  }
  bool number_float(double value, const std::string& /*text*/) {
    return add({.kind = Kind::number, .number = value});
  }
  bool string(std::string& value) { return add({.kind = Kind::text, .text = std::move(value)}); }
  bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::list); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool key(std::string& value) {
    key_ = value;
    return open_.back().keys.insert(value).second || fail("the key \"" + value + "\" is given twice");
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    const std::string_view message = error.what();
    std::size_t cause = message.find(" - ");
    cause = cause != std::string_view::npos ? cause + 3 : message.find("] ") + 2;
    return fail("not valid JSON: " + std::string(message.substr(cause, 200)));
  }

 private:
  using Kind = JsonNode::Kind;
  struct Open {
    JsonNode* node;
    std::set<std::string> keys;
  };

  /// The parser may have read one character ahead, so the last one read does not count.
  std::uint32_t line() {
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    for (; counted_ + 1 < read; ++counted_) line_ += text_[counted_] == '\n';
    return line_;
  }

  bool add(JsonNode node) {
    node.line = line();
    node.key = std::exchange(key_, {});
    last_ = open_.empty() ? &tree_.root : &open_.back().node->children.emplace_back();
    *last_ = std::move(node);
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() == kMaxDepth) return fail("nested more than " + std::to_string(kMaxDepth) + " deep");
    add({.kind = kind});
    open_.push_back({last_, {}});
    return true;
  }

  bool fail(const std::string& cause) {
    status_ = Status::error(StatusCode::bad_data, "%s:%u: %s", tree_.path.c_str(), line(), cause.c_str());
    return false;
  }

  const std::string& text_;
  std::istringstream stream_;
  JsonTree& tree_;
  std::vector<Open> open_;
  JsonNode* last_ = nullptr;
  std::string key_;
  std::streamoff counted_ = 0;
  std::uint32_t line_ = 1;
  Status status_;
};

}  // namespace

Status parse_json(const std::string& text, JsonTree& tree) {
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    return Status::error(StatusCode::bad_data, "%s: the file is empty", tree.path.c_str());
  }
  return TreeBuilder(text, tree).build();
}

}  // namespace throng::samples
