// Wavefront OBJ: only `v` and `f` matter. tinyobjloader is not used, because it reads a malformed number
// as 0 and does not say on which line an index is out of range.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "ear_clipping.hpp"
#include "formats.hpp"
#include "text_lines.hpp"

namespace throng {
namespace {

constexpr std::size_t kMaxFaceCorners = 4096;

template <typename Number>
std::optional<Number> parse(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return {};
  return value;
}

std::optional<float> parse_coordinate(std::string_view word) {
  std::optional<double> value = parse<double>(word);
  if (const std::size_t comma = word.find(','); !value && comma != std::string_view::npos) {
    // An exporter that ran under a decimal-comma locale.
    std::string mended(word);
    mended[comma] = '.';
    value = parse<double>(mended);
  }
  if (!value || !(std::abs(*value) < 1e30)) return {};
  return static_cast<float>(*value);
}

bool is_vertex_or_face(std::string_view line) { return take_word(line).find_first_of("vVfF") == 0; }

class ObjReader {
 public:
  ObjReader(std::string_view text, Geometry& geometry) : lines_(text), geometry_(geometry) {}

  Status read() {
    for (std::string_view line; next_statement(line);) {
      const std::string_view keyword = take_word(line);
      if (keyword == "v" || keyword == "V") THRONG_TRY(read_vertex(line));
      if (keyword == "f" || keyword == "F") THRONG_TRY(read_face(line));
      if (keyword == "usemtl") see_through_ = names_see_through(line);
    }
    if (faces_.empty())
      return Status::error(StatusCode::bad_data, "it has no faces (OBJ lines that start with f)");
    // A face may name a vertex that comes after it.
    std::span<const std::uint32_t> rest = corners_;
    for (const Face& face : faces_) {
      const std::uint32_t highest = std::ranges::max(rest.first(face.corner_count));
      if (highest >= geometry_.vertices.size()) return no_such_vertex(face.line, highest + 1LL);
      triangulate(rest.first(face.corner_count), geometry_);
      geometry_.see_through.resize(geometry_.indices.size() / 3, face.see_through ? 1 : 0);
      rest = rest.subspan(face.corner_count);
    }
    if (std::ranges::none_of(faces_, &Face::see_through)) geometry_.see_through = {};
    return {};
  }

 private:
  struct Face {
    std::size_t line, corner_count;
    bool see_through;
  };

  /// Drops comments, and joins a vertex or face that ends in a backslash to the next line.
  bool next_statement(std::string_view& statement) {
    joined_.clear();
    for (std::string_view line; lines_.next(line);) {
      // Old Windows exporters print 1.#INF, which must not pass as "1." and a comment.
      if (const std::size_t mark = line.find('#');
          mark == 0 || (mark < line.size() && line[mark - 1] != '.')) {
        line = line.substr(0, mark);
      }
      line = line.substr(0, line.find_last_not_of(" \t") + 1);
      // A name, as in "o C:\levels\", may end in a backslash of its own.
      const bool goes_on = line.ends_with('\\') && (!joined_.empty() || is_vertex_or_face(line));
      joined_.append(line.substr(0, line.size() - (goes_on ? 1 : 0))) += ' ';
      if (!goes_on) break;
    }
    statement = joined_;
    return !joined_.empty();
  }

  Status read_vertex(std::string_view line) {
    Vec3& vertex = geometry_.vertices.emplace_back();
    for (float* coordinate : {&vertex.x, &vertex.y, &vertex.z}) {
      const std::string_view word = take_word(line);
      if (word.empty()) return lines_.fault("a vertex needs three coordinates");
      const std::optional<float> value = parse_coordinate(word);
      if (!value) return lines_.fault("the coordinate " + quote_word(word) + " is not a finite number");
      *coordinate = *value;
    }
    return {};
  }

  Status read_face(std::string_view line) {
    Face face{lines_.number(), 0, see_through_};
    for (std::string_view word = take_word(line); !word.empty();
         word = take_word(line), ++face.corner_count) {
      const std::optional<int> index = parse<int>(word.substr(0, word.find('/')));
      if (!index) return lines_.fault(quote_word(word) + " is not a vertex index");
      if (*index == 0) return lines_.fault("a face uses vertex 0, but OBJ counts from 1");
      const long long place = *index > 0 ? *index - 1 : std::ssize(geometry_.vertices) + *index;
      if (place < 0) return no_such_vertex(face.line, *index);
      corners_.push_back(static_cast<std::uint32_t>(place));
    }
    if (face.corner_count < 3 || face.corner_count > kMaxFaceCorners) {
      return lines_.fault("a face has " + std::to_string(face.corner_count) + " corners; it needs 3 to " +
                          std::to_string(kMaxFaceCorners));
    }
    faces_.push_back(face);
    return corners_.size() - 2 * faces_.size() > kMaxTriangles ? too_many_triangles() : Status{};
  }

  Status no_such_vertex(std::size_t line, long long index) const {
    return TextLines::fault_at(line, "a face uses vertex " + std::to_string(index) + ", but there are only " +
                                         std::to_string(geometry_.vertices.size()));
  }

  TextLines lines_;
  Geometry& geometry_;
  std::string joined_;
  bool see_through_ = false;
  std::vector<Face> faces_;
  std::vector<std::uint32_t> corners_;
};

}  // namespace

Status read_obj(std::string_view text, Geometry& geometry) { return ObjReader(text, geometry).read(); }

}  // namespace throng
