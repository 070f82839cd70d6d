// How the cells of an AgentGrid lie in space.
#pragma once

#include <algorithm>
#include <cstdint>

#include "throng/vec3.hpp"

namespace throng {

inline constexpr float kLongestLookahead = 30;  // Radii.

/// How far beyond contact an agent looks for others: far enough for two at its speed, head-on, to
/// see each other most of a second ahead. Written for floats and for lanes alike.
template <typename Number>
Number lookahead(Number radius, Number speed) {
  using std::max, std::min;
  return min(max(speed * 1.2F, radius * 4.0F), radius * kLongestLookahead);
}

/// The cells for agents of about one size. Each size has its own, so that one giant does not make
/// everyone search far. Where the agents' bounds need more cells than their number is worth, rows and
/// columns wrap round and distant agents share a cell, so cost never depends on the world's extent.
///
/// Where many floors lie over each other, space is also cut into storeys. They all wrap onto the same rows
/// and columns, each shifted from the one below, so a storey with few agents takes few cells.
struct GridLevel {
  float radius_limit;  ///< It takes radii up to this, and above the previous level's limit.
  float max_radius, max_height;
  std::uint32_t agents;
  float per_cell;                      ///< Rows or columns per metre.
  std::int32_t last_row, last_column;  ///< Before wrapping.
  std::int32_t row_mask, column_mask;  ///< All ones, or a power of two less one where it wraps.
  std::int32_t rows, columns;          ///< After wrapping.
  std::int32_t first_cell;
  float per_storey;  ///< Storeys per metre. This and the rest are zero unless GridLayout::stacked.
  std::int32_t last_storey;
  std::int32_t row_shift, column_shift;  ///< From one storey to the next.
};

struct GridLayout {
  static constexpr std::uint32_t kMaxLevels = 6;
  Vec3 origin;
  float points_per_metre;  ///< See point_of.
  std::uint32_t level_count;
  GridLevel levels[kMaxLevels];
  std::int32_t cell_count;
  float least_height;
  float mean_radius, mean_height;  ///< Of those that the crowd moves; zero if there are none.
  bool heights_differ;             ///< Whether any two agents might ignore each other for their heights.
  bool layers_differ;              ///< Whether any might for their layers.
  bool stacked;                    ///< Whether it has storeys.
};

}  // namespace throng
