// Wavefront OBJ: only `v` and `f` matter. tinyobjloader is not used, because it reads a malformed number
// as 0 and does not say on which line an index is out of range.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/math.hpp"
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

/// Triangulates a face that may be concave, by ear clipping (Meisters 1975; Eberly, "Triangulation by Ear
/// Clipping"). Ours works in the face's own plane, and lists the reflex corners only once.
class EarClipper {
 public:
  EarClipper(Geometry& geometry, std::span<const std::uint32_t> face)
      : geometry_(geometry), left_(face.begin(), face.end()) {
    for (std::size_t k = 2; k < face.size(); ++k)
      normal_ = normal_ + normal_of(face[0], face[k - 1], face[k]);
  }

  void cut() {
    std::vector<std::uint32_t> reflex;
    for (std::size_t k = 0; k < left_.size(); ++k) {
      if (turn(corner(k), corner(k + 1), corner(k + 2)) < 0) reflex.push_back(corner(k + 1));
    }
    // Only a reflex corner can lie in an ear. A face that crosses itself has no ears, and ends as a fan.
    std::size_t tries = reflex.empty() ? 0 : 64 * left_.size();
    for (std::size_t at = 0; left_.size() > 3 && tries > 0; at = (at + 1) % left_.size(), --tries) {
      if (!is_ear(at, reflex)) continue;
      emit(corner(at), corner(at + 1), corner(at + 2));
      left_.erase(left_.begin() + static_cast<int>((at + 1) % left_.size()));
      at += left_.size() - 2;  // The corner before may have become an ear.
    }
    for (std::size_t k = 2; k < left_.size(); ++k) emit(left_[0], left_[k - 1], left_[k]);
  }

 private:
  std::uint32_t corner(std::size_t k) const { return left_[k % left_.size()]; }

  Vec3 normal_of(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    const Vec3 u = geometry_.vertices[b] - geometry_.vertices[a];
    const Vec3 v = geometry_.vertices[c] - geometry_.vertices[a];
    return {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
  }
  float turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return dot(normal_of(a, b, c), normal_);
  }

  bool is_ear(std::size_t at, const std::vector<std::uint32_t>& reflex) const {
    const std::uint32_t a = corner(at);
    const std::uint32_t b = corner(at + 1);
    const std::uint32_t c = corner(at + 2);
    const std::vector<Vec3>& points = geometry_.vertices;
    return turn(a, b, c) >= 0 && std::ranges::none_of(reflex, [&](std::uint32_t p) {
             return points[p] != points[a] && points[p] != points[b] && points[p] != points[c] &&
                    turn(a, b, c) > 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
           });
  }

  void emit(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    geometry_.indices.insert(geometry_.indices.end(), {a, b, c});
  }

  Geometry& geometry_;
  std::vector<std::uint32_t> left_;
  Vec3 normal_;
};

class ObjReader {
 public:
  ObjReader(std::string_view text, Geometry& geometry) : lines_(text), geometry_(geometry) {}

  Status read() {
    for (std::string_view line; next_statement(line);) {
      const std::string_view keyword = take_word(line);
      if (keyword == "v" || keyword == "V") THRONG_TRY(read_vertex(line));
      if (keyword == "f" || keyword == "F") THRONG_TRY(read_face(line));
    }
    if (faces_.empty())
      return Status::error(StatusCode::bad_data, "it has no faces (OBJ lines that start with f)");
    // A face may name a vertex that comes after it.
    std::span<const std::uint32_t> rest = corners_;
    for (const Face& face : faces_) {
      const std::uint32_t highest = std::ranges::max(rest.first(face.corner_count));
      if (highest >= geometry_.vertices.size()) return no_such_vertex(face.line, highest + 1LL);
      EarClipper(geometry_, rest.first(face.corner_count)).cut();
      rest = rest.subspan(face.corner_count);
    }
    return {};
  }

 private:
  struct Face {
    std::size_t line, corner_count;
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
      const bool goes_on = line.ends_with('\\') && (!joined_.empty() || line[0] == 'v' || line[0] == 'f');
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
    Face face{lines_.number(), 0};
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
  std::vector<Face> faces_;
  std::vector<std::uint32_t> corners_;
};

}  // namespace

Status read_obj(std::string_view text, Geometry& geometry) { return ObjReader(text, geometry).read(); }

}  // namespace throng
