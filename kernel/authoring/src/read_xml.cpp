#include <algorithm>
#include <filesystem>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "base/heap_guard.hpp"
#include "base/paths.hpp"
#include "bytecode/literals.hpp"
#include "text.hpp"
#include "throng/compile.hpp"
#include "throng/file.hpp"
#include "xml.hpp"

namespace throng {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxIncludeDepth = 32;
constexpr std::size_t kMaxFiles = 1024;
constexpr std::size_t kMaxAttributes = 256;
constexpr std::size_t kMaxElements = 500000;

std::string_view as_text(const std::vector<std::byte>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::optional<NodeKind> kind_of(std::string_view element) {
  if (element == "Action") return NodeKind::action;
  if (element == "Condition") return NodeKind::condition;
  if (element == "Control") return NodeKind::control;
  if (element == "Decorator") return NodeKind::decorator;
  if (element == "SubTree" || element == "SubTreePlus") return NodeKind::subtree;
  return {};
}

/// Any type that is not ours is carried as a name.
ValueType type_named(std::string_view name) {
  if (name == "double") return ValueType::real;
  if (name.starts_with("unsigned") || name == "long" || name == "short") return ValueType::integer;
  for (auto type = ValueType::boolean; type <= ValueType::points; type = ValueType(int(type) + 1)) {
    if (name == cpp_name_of(type) || name == name_of(type)) return type;
  }
  return ValueType::name;
}

/// The lines of one file's elements.
class Source {
 public:
  /// pugixml's offsets count bytes of the text as UTF-8, which it does not hand out. But with every '<'
  /// hidden the file is one text node, of the same offsets.
  pugi::xml_parse_result find_lines(std::string bytes, pugi::xml_encoding encoding) {
    std::replace(bytes.begin(), bytes.end(), '<', '=');
    pugi::xml_document plain;
    const auto parsed =
        plain.load_buffer(bytes.data(), bytes.size(), pugi::parse_fragment | pugi::parse_ws_pcdata, encoding);
    const char* text = plain.first_child().value();
    const std::size_t start = plain.first_child().offset_debug();
    for (std::size_t at = 0; text[at] != '\0'; ++at) {
      if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) line_ends_.push_back(start + at);
    }
    is_blank = trimmed(text).empty();
    return parsed;
  }
  Location at(std::ptrdiff_t offset) const {
    const auto after = std::lower_bound(line_ends_.begin(), line_ends_.end(), std::size_t(offset));
    return {path, static_cast<std::uint32_t>(after - line_ends_.begin() + 1)};
  }
  Location at(pugi::xml_node element) const { return at(element.offset_debug()); }

  std::string path;
  bool is_blank = false;

 private:
  std::vector<std::size_t> line_ends_;
};

class DocumentReader {
 public:
  Result<TreeDocument> read(std::string_view bytes, const std::string& path) {
    if (!read_file_text(bytes, path)) return error_.status();
    return std::move(document_);
  }

 private:
  static std::string identity_of(const std::string& path) {
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(native_path(path), error);
    return error ? path : utf8_of(canonical);
  }

  bool read_file_text(std::string_view bytes, const std::string& path) {
    if ((bytes_ += bytes.size()) > kMaxTreeFileSize) {
      return error_.fail({path}, "the trees and their includes are over the limit of 16 MiB",
                         StatusCode::capacity);
    }
    // pugixml takes a raw < or & in an attribute as it stands, which is how people write scripts.
    pugi::xml_document xml;
    const pugi::xml_parse_result parsed = xml.load_buffer(bytes.data(), bytes.size());
    Source source;
    source.path = path;
    if (parsed.status == pugi::status_out_of_memory ||
        source.find_lines(std::string(bytes), parsed.encoding).status == pugi::status_out_of_memory)
      return error_.fail({path}, "pugixml ran out of memory", StatusCode::out_of_memory);
    if (source.is_blank) return error_.fail({path}, "the file is empty");
    if (!parsed)
      return error_.fail(source.at(parsed.offset), std::string("malformed XML: ") + parsed.description());

    const pugi::xml_node root = xml.document_element();
    if (std::string_view(root.name()) != "root") {
      return error_.fail(source.at(root),
                         "the outermost element must be <root>, not " + in_quotes(root.name()));
    }
    if (const pugi::xml_node second = root.next_sibling("root")) {
      return error_.fail(source.at(second), "a file has only one <root>");
    }
    open_files_.push_back(path);
    const bool ok = read_root(source, root);
    open_files_.pop_back();
    return ok;
  }

  bool read_root(const Source& source, pugi::xml_node root) {
    const std::string_view format = trimmed(root.attribute("BTCPP_format").value());
    if (!format.empty() && format[0] != '3' && format[0] != '4') {
      return error_.fail(source.at(root), "BTCPP_format must be 3 or 4", StatusCode::unsupported);
    }
    if (open_files_.size() == 1) document_.main_tree = root.attribute("main_tree_to_execute").value();

    std::vector<Tree> trees;
    for (const pugi::xml_node child : root.children()) {
      const std::string_view element = child.name();
      if (element == "BehaviorTree") {
        if (!read_tree(source, child, trees.emplace_back())) return false;
      } else if (element == "include") {
        if (!include(source, child)) return false;
      } else if (element == "TreeNodesModel") {
        read_models(child);
      } else if (child.type() == pugi::node_element && !root.child("BehaviorTree")) {
        return error_.fail(source.at(child), in_quotes(element) + " must be within a <BehaviorTree>");
      }
    }
    upgrade(trees, format.starts_with('4'));
    std::move(trees.begin(), trees.end(), std::back_inserter(document_.trees));
    return true;
  }

  bool include(const Source& source, pugi::xml_node element) {
    const Location site = source.at(element);
    if (element.attribute("ros_pkg")) {
      return error_.fail(site, "ros_pkg is not supported; give a relative path", StatusCode::unsupported);
    }
    std::string given = element.attribute("path").value();
    if (given.empty()) return error_.fail(site, "<include> needs a path");
    std::replace(given.begin(), given.end(), '\\', '/');
    const std::string path = utf8_of(native_path(source.path).parent_path() / native_path(given));
    const std::string identity = identity_of(path);
    for (const std::string& open : open_files_) {
      if (identity_of(open) == identity)
        return error_.fail(site, "include cycle: " + in_quotes(given) + " includes itself");
    }
    if (!included_.insert(identity).second) return true;
    if (open_files_.size() >= kMaxIncludeDepth || included_.size() > kMaxFiles) {
      return error_.fail(site, "too many includes: the limits are 32 deep and 1024 files",
                         StatusCode::capacity);
    }
    std::error_code error;
    if (fs::is_other(native_path(path), error))
      return error_.fail(site, in_quotes(given) + " is not a file", StatusCode::io);
    const auto bytes = read_file(path.c_str(), kMaxTreeFileSize);
    if (!bytes) return error_.fail(site, bytes.status().message(), bytes.status().code());
    return read_file_text(as_text(*bytes), path);
  }

  bool read_tree(const Source& source, pugi::xml_node element, Tree& tree) {
    const Location site = source.at(element);
    tree.id = element.attribute("ID").value();
    if (tree.id.empty()) tree.id = "BehaviorTree_" + std::to_string(tree_sites_.size());
    tree.file = source.path;
    if (const auto [first, is_new] = tree_sites_.emplace(tree.id, site.text()); !is_new) {
      return error_.fail(site, "tree " + in_quotes(tree.id) + " is already defined at " + first->second);
    }
    std::vector<TreeNode> roots;
    if (!read_children(source, element, roots, 1)) return false;
    if (roots.size() != 1) {
      return error_.fail(
          site, "tree " + in_quotes(tree.id) + " must have one child, not " + std::to_string(roots.size()));
    }
    tree.root = std::move(roots[0]);
    return true;
  }

  bool read_children(const Source& source, pugi::xml_node parent, std::vector<TreeNode>& nodes,
                     std::uint32_t depth) {
    for (const pugi::xml_node element : parent.children()) {
      if (element.type() != pugi::node_element) continue;
      if (depth > kMaxNesting || ++elements_ > kMaxElements) {
        return error_.fail(source.at(element),
                           depth > kMaxNesting ? "nodes are nested too deeply: the limit is 256"
                                               : "too many nodes: the limit is 500000 in all files",
                           StatusCode::capacity);
      }
      TreeNode& node = nodes.emplace_back();
      if (!read_node(source, element, node) || !read_children(source, element, node.children, depth + 1))
        return false;
    }
    return true;
  }

  bool read_node(const Source& source, pugi::xml_node element, TreeNode& node) {
    const Location site = source.at(element);
    const bool named_by_id = kind_of(element.name()).value_or(NodeKind::subtree) != NodeKind::subtree;
    node.type = named_by_id ? element.attribute("ID").value() : element.name();
    node.line = site.line;
    if (node.type.empty()) return error_.fail(site, std::string("<") + element.name() + "> needs an ID");
    for (const pugi::xml_attribute attribute : element.attributes()) {
      const std::string_view name = attribute.name();
      if (named_by_id && name == "ID") continue;
      if (node.find(name) != nullptr)
        return error_.fail(site, "attribute " + in_quotes(name) + " is given twice");
      if (node.attributes.size() == kMaxAttributes) {
        return error_.fail(site, "too many attributes: the limit is 256", StatusCode::capacity);
      }
      node.attributes.push_back({std::string(name), attribute.value()});
    }
    return true;
  }

  void read_models(pugi::xml_node models) {
    for (const pugi::xml_node element : models.children()) {
      const std::optional<NodeKind> kind = kind_of(element.name());
      if (!kind) continue;
      NodeModel& model = document_.models.emplace_back();
      model.id = element.attribute("ID").value();
      model.kind = *kind;
      model.description = element.child_value("description");
      for (const pugi::xml_node port : element.children()) {
        const auto* found =
            std::find(std::begin(kPortElements), std::end(kPortElements), std::string_view(port.name()));
        if (found == std::end(kPortElements)) continue;
        const pugi::xml_attribute fallback = port.attribute("default");
        model.ports.push_back({port.attribute("name").value(), type_named(port.attribute("type").value()),
                               static_cast<PortDirection>(found - kPortElements), fallback.empty(),
                               fallback.value(), port.child_value()});
      }
    }
  }

  TreeDocument document_;
  FirstError error_;
  std::vector<std::string> open_files_;
  std::set<std::string> included_;
  std::map<std::string, std::string> tree_sites_;
  std::size_t bytes_ = 0;
  std::size_t elements_ = 0;
};

}  // namespace

Result<TreeDocument> parse_trees(std::string_view xml, const std::string& path) {
  return guard_heap([&] { return DocumentReader().read(xml, path); });
}

Result<TreeDocument> load_trees(const std::string& path) {
  const auto bytes = read_file(path.c_str(), kMaxTreeFileSize);
  THRONG_TRY(bytes);
  return parse_trees(as_text(*bytes), path);
}

Result<Behavior> compile_xml(std::string_view xml, const NodeCatalog& catalog,
                             const CompileOptions& options) {
  const Result<TreeDocument> document = parse_trees(xml);
  THRONG_TRY(document);
  return compile(*document, catalog, options);
}

Result<Behavior> load_behavior(const std::string& path, const NodeCatalog& catalog,
                               const CompileOptions& options) {
  const auto bytes = read_file(path.c_str(), 4 * kMaxTreeFileSize);
  THRONG_TRY(bytes);
  if (as_text(*bytes).starts_with("THRONG")) {
    Result<Behavior> loaded = Behavior::from_bytes(*bytes);
    THRONG_TRY(loaded.status().at(path.c_str()));
    return loaded;
  }
  Result<TreeDocument> document = parse_trees(as_text(*bytes), path);
  THRONG_TRY(document);
  if (document->trees.empty())
    return Status::error(StatusCode::bad_data, "%s: it has no <BehaviorTree>", path.c_str());
  return compile(*document, catalog, options);
}

}  // namespace throng
