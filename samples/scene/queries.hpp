#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "throng/status.hpp"
#include "throng/vec3.hpp"

namespace throng::samples {

struct GridQuery {
  Vec3 from, to;           ///< The centres of two cells.
  double optimum = 0;      ///< The shortest length on the 8-way grid.
  std::uint32_t line = 0;  ///< In the file, from 1.
};

/// Reads a Moving AI .scen file. Errors name the file and the line.
Result<std::vector<GridQuery>> read_queries(const std::string& path);

}  // namespace throng::samples
