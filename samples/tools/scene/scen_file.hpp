#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "throng/status.hpp"
#include "throng/vec3.hpp"

namespace throng::samples {

struct GridQuery {
  Vec3 from, to;                       ///< The centres of two cells.
  double optimum = 0;                  ///< The shortest length on the 8-way grid.
  std::uint32_t line = 0;              ///< In the file, from 1.
  long map_width = 0, map_height = 0;  ///< Of the map that it was made for; 0 where it does not say.
};

/// Reads a Moving AI .scen file. Errors name the file and the line.
Result<std::vector<GridQuery>> read_queries(const std::string& path);

/// Fails if a query of the file `path` was made for a map of another size than `map`, a Moving AI one.
Status check_map_size(std::span<const GridQuery> queries, const std::string& path, const std::string& map);

}  // namespace throng::samples
