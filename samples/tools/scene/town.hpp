// A generated level: square blocks of houses, with streets between them and all round.
#pragma once

#include <cstdint>

#include "throng/geometry.hpp"

namespace throng::samples {

struct TownDef {
  std::uint32_t blocks = 10;                ///< Along each side.
  float block_size = 20, street_width = 8;  ///< Metres.

  float size() const { return static_cast<float>(blocks) * (block_size + street_width) + street_width; }
};

/// The streets alone, flat, from the origin on.
Geometry town_geometry(const TownDef& def);

}  // namespace throng::samples
