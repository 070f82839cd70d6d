// Rays against a level's triangles and a world's obstacles.
#pragma once

#include <cstdint>
#include <span>

#include "core/navigator.hpp"
#include "mesh/mesh.hpp"

namespace throng {

class SightObstacles;

/// Sets clear[i] to whether rays[i] meets nothing between its ends. `obstacles` may be null.
void test_level_rays(const Mesh& mesh, const SightObstacles* obstacles, Isa isa,
                     std::span<const LevelRay> rays, std::span<std::uint8_t> clear);

/// The share of the ray up to the first triangle; above 1 if it meets none. It costs as much as 20 rays.
float share_to_level(const Mesh& mesh, Isa isa, const LevelRay& ray);

}  // namespace throng
