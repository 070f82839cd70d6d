// Moving AI grid maps (Sturtevant 2012), whose runs of ground are merged greedily into rectangles.
// Cell (x, y) is the square metre from (x, 0, y).
#include <charconv>

#include "base/heap_guard.hpp"
#include "formats.hpp"
#include "text_lines.hpp"
#include "throng/import.hpp"

namespace throng {
namespace {

constexpr int kMaxSide = 16384;
constexpr float kWallHeight = 100;

Status read_header(TextLines& lines, int& width, int& height) {
  for (std::string_view line; lines.next(line);) {
    const std::string key = lower_case(take_word(line));
    if (key == "map") {
      return width > 0 && height > 0 ? Status{} : lines.fault("\"map\" must come after a height and a width");
    }
    if (key.empty() || key == "type" || key[0] == '#') continue;
    if (key != "width" && key != "height") {
      return lines.fault(quote_word(key) +
                         " is not type, height, width or map, so this is not a Moving AI map");
    }
    int& side = key == "width" ? width : height;
    const std::string_view word = take_word(line);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), side);
    if (error != std::errc{} || end != word.data() + word.size() || side < 1 || side > kMaxSide) {
      return lines.fault("the " + key + " " + quote_word(word) + " is not from 1 to " +
                         std::to_string(kMaxSide));
    }
  }
  return Status::error(StatusCode::bad_data, "it has no \"map\" line, so it is not a Moving AI map");
}

/// Adds a rectangle for each stretch of ground, or lengthens the one that ends at it.
/// `rectangles` gives, for each x, the first vertex of the last one that started there, plus 1.
void add_row(std::string_view cells, float z, std::vector<std::uint32_t>& rectangles, Geometry& geometry) {
  constexpr std::string_view kGround = ".GS";
  for (std::size_t start = cells.find_first_of(kGround); start != std::string_view::npos;) {
    const std::size_t end = std::min(cells.find_first_not_of(kGround, start), cells.size());
    const auto left = static_cast<float>(start);
    const auto right = static_cast<float>(end);
    if (const std::uint32_t last = rectangles[start];
        last != 0 && geometry.vertices[last + 1] == Vec3{right, 0, z}) {
      geometry.vertices[last].z = geometry.vertices[last + 1].z = z + 1;
    } else {
      const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
      rectangles[start] = first + 1;
      geometry.vertices.insert(geometry.vertices.end(),
                               {{left, 0, z}, {left, 0, z + 1}, {right, 0, z + 1}, {right, 0, z}});
      geometry.indices.insert(geometry.indices.end(),
                              {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    start = cells.find_first_of(kGround, end);
  }
}

/// Puts occluders between walls and the cells that can be seen across: ground and water.
class WallBuilder {
 public:
  WallBuilder(int width, Geometry& geometry) : geometry_(geometry), last_wall_(width) {}

  void add_row(std::string_view cells, float z) {
    std::size_t last_across = 0;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const auto x = static_cast<float>(column);
      if (column > 0 && is_wall(cells[column]) != is_wall(cells[column - 1]))
        add({x, 0, z}, {x, 0, z + 1}, last_wall_[column]);
      if (!above_.empty() && is_wall(cells[column]) != is_wall(above_[column]))
        add({x, 0, z}, {x + 1, 0, z}, last_across);
    }
    above_ = cells;
  }

 private:
  static bool is_wall(char cell) { return cell != '.' && cell != 'G' && cell != 'S' && cell != 'W'; }

  /// Or lengthens the wall whose corners end at `last`, if it stops where this one starts.
  void add(Vec3 from, Vec3 to, std::size_t& last) {
    constexpr Vec3 kUp = {0, kWallHeight, 0};
    std::vector<Vec3>& corners = geometry_.occluders;
    if (last != 0 && corners[last - 1] == from) {
      from = corners[last - 6];
    } else {
      corners.resize(last = corners.size() + 6);
    }
    std::ranges::copy(std::initializer_list<Vec3>{from, from + kUp, to + kUp, from, to + kUp, to},
                      &corners[last - 6]);
  }

  Geometry& geometry_;
  std::string_view above_;
  std::vector<std::size_t> last_wall_;  ///< On the left of each column.
};

}  // namespace

Status parse_map_size(std::string_view text, int& width, int& height) {
  TextLines lines(text);
  width = height = 0;
  return guard_heap([&] { return read_header(lines, width, height); });
}

Status read_grid_map(std::string_view text, Geometry& geometry) {
  TextLines lines(text);
  int width = 0;
  int height = 0;
  THRONG_TRY(read_header(lines, width, height));
  std::vector<std::uint32_t> rectangles(width);
  WallBuilder walls(width, geometry);
  int row = 0;
  for (std::string_view line; lines.next(line);) {
    const std::string_view cells = take_word(line);
    if (cells.empty()) continue;
    if (row == height) return lines.fault("there are more rows than the height of " + std::to_string(height));
    if (std::ssize(cells) != width || !take_word(line).empty()) {
      return lines.fault("the row is not " + std::to_string(width) +
                         " cells with no spaces, as the width says");
    }
    walls.add_row(cells, static_cast<float>(row));
    add_row(cells, static_cast<float>(row++), rectangles, geometry);
    if (geometry.indices.size() > 3 * kMaxTriangles) return too_many_triangles();
  }
  if (row < height)
    return lines.fault("the map ends after " + std::to_string(row) + " of its " + std::to_string(height) +
                       " rows");
  if (geometry.indices.empty())
    return Status::error(StatusCode::bad_data, "no cell is ground ('.', 'G' or 'S')");
  return {};
}

}  // namespace throng
