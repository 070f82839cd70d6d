// The scenario files of the Moving AI pathfinding benchmarks (Sturtevant 2012).
#include "scene/scen_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "scene/text.hpp"
#include "throng/import.hpp"

namespace throng::samples {
namespace {

constexpr std::size_t kColumns = 9;

std::vector<std::string> words_of(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Counts from the end, because the map's name may hold spaces.
Result<GridQuery> parse_query(std::vector<std::string>& words) {
  constexpr std::array kNames{"start x", "start y", "goal x", "goal y", "length"};
  if (words.size() < kColumns) {
    return Status::error(StatusCode::bad_data,
                         "a query has 9 columns (bucket, map, width, height, start x and y, goal x and y, "
                         "length), not %zu",
                         words.size());
  }
  std::ranges::replace(words.back(), ',', '.');
  std::array<double, kNames.size()> numbers{};
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const std::string& word = words[words.size() - numbers.size() + index];
    char* end = nullptr;
    const double number = numbers[index] = std::strtod(word.c_str(), &end);
    const bool is_cell = index + 1 < numbers.size();
    if (*end != '\0' || !(number >= 0) ||
        (is_cell && (number >= kMaxCoordinate || number != std::floor(number)))) {
      return Status::error(StatusCode::bad_data, "the %s must be %s, not \"%.40s\"", kNames[index],
                           is_cell ? "a whole number from 0 to 31999" : "a number", word.c_str());
    }
  }
  const auto centre = [](double x, double y) {
    return Vec3{static_cast<float>(x + 0.5), 0, static_cast<float>(y + 0.5)};
  };
  const auto size = words.end() - numbers.size() - 2;
  return GridQuery{.from = centre(numbers[0], numbers[1]),
                   .to = centre(numbers[2], numbers[3]),
                   .optimum = numbers[4],
                   .map_width = std::strtol(size[0].c_str(), nullptr, 10),
                   .map_height = std::strtol(size[1].c_str(), nullptr, 10)};
}

}  // namespace

Result<std::vector<GridQuery>> read_queries(const std::string& path) {
  auto text = read_text(path);
  THRONG_TRY(text);
  if (text->find('\n') == std::string::npos) std::ranges::replace(*text, '\r', '\n');
  std::istringstream stream(*text);
  std::vector<GridQuery> queries;
  std::uint32_t number = 0;
  for (std::string line; std::getline(stream, line);) {
    ++number;
    std::erase(line, '\x1A');  // DOS ends a text file with it.
    std::vector<std::string> words = words_of(line);
    if (words.empty() || words[0][0] == '#' || words[0] == "version" || words[0] == "Version") continue;
    Result<GridQuery> query = parse_query(words);
    if (!query) return query.status().at(formatted("%s:%u", path.c_str(), number).c_str());
    query->line = number;
    queries.push_back(*query);
  }
  if (queries.empty())
    return Status::error(StatusCode::bad_data, "%s: the file holds no queries", path.c_str());
  return queries;
}

Status check_map_size(std::span<const GridQuery> queries, const std::string& path, const std::string& map) {
  const auto text = read_text(map);
  THRONG_TRY(text);
  int width = 0, height = 0;
  THRONG_TRY(parse_map_size(*text, width, height).at(map.c_str()));
  for (const GridQuery& query : queries) {
    const bool says = query.map_width != 0 || query.map_height != 0;
    if (!says || (query.map_width == width && query.map_height == height)) continue;
    return Status::error(
        StatusCode::mismatch, "%s:%u: the query is for a map of %ld by %ld cells, but %s is %d by %d",
        path.c_str(), query.line, query.map_width, query.map_height, map.c_str(), width, height);
  }
  return {};
}

}  // namespace throng::samples
