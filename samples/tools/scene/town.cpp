#include "scene/town.hpp"

namespace throng::samples {

Geometry town_geometry(const TownDef& def) {
  Geometry town;
  const auto add_street = [&](Vec3 low, Vec3 high) {
    const auto first = static_cast<std::uint32_t>(town.vertices.size());
    town.vertices.insert(town.vertices.end(), {low, {low.x, 0, high.z}, high, {high.x, 0, low.z}});
    town.indices.insert(town.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
  };
  for (std::uint32_t street = 0; street <= def.blocks; ++street) {
    const float edge = static_cast<float>(street) * (def.block_size + def.street_width);
    add_street({edge, 0, 0}, {edge + def.street_width, 0, def.size()});
    add_street({0, 0, edge}, {def.size(), 0, edge + def.street_width});
  }
  return town;
}

}  // namespace throng::samples
