// What the tests of the level readers share.
#pragma once

#include <algorithm>
#include <random>

#include "mesh/surface.hpp"
#include "tests/navmesh/mesh/mesh_checks.hpp"
#include "throng/import.hpp"

namespace throng::test {

inline Result<Geometry> parse(const std::string& text, const char* name) {
  return parse_geometry(bytes_of(text), name);
}

inline std::vector<Vec3> corners_of(const Geometry& level) {
  std::vector<Vec3> corners;
  corners.reserve(level.indices.size());
  for (const std::uint32_t index : level.indices) corners.push_back(level.vertices.at(index));
  return corners;
}

/// Square metres facing up, and facing down.
inline std::pair<double, double> facing_areas(const Geometry& level) {
  const std::vector<Vec3> corners = corners_of(level);
  std::pair<double, double> areas;
  for (std::size_t at = 0; at < corners.size(); at += 3) {
    const double area = wound_area(corners[at], corners[at + 1], corners[at + 2]) / 2;
    (area > 0 ? areas.first : areas.second) += std::abs(area);
  }
  return areas;
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string as_utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  return wide;
}

/// Changes each byte in turn: the file is refused, or all its indices are good.
inline void expect_any_change_is_safe(const std::string& file, const char* name) {
  std::mt19937 random(1);
  for (std::size_t at = 0; at < file.size(); ++at) {
    for (const char letter : {'9', '-', static_cast<char>(random())}) {
      std::string altered = file;
      altered[at] = letter;
      for (const std::string& text : {altered, altered.substr(0, at)}) {
        const Result<Geometry> level = parse(text, name);
        ASSERT_TRUE(!level || std::ranges::max(level->indices) < level->vertices.size()) << at;
      }
    }
  }
}

}  // namespace throng::test
