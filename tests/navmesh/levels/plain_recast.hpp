#pragma once

#include <vector>

#include "throng/geometry.hpp"

namespace throng::test {

/// Runs upstream's pipeline, as RecastDemo's solo mesh does, with a cell of a third of the radius. For each
/// connected part of the result it gives points on it: the middles of its detail triangles.
std::vector<std::vector<Vec3>> parts_of_plain_recast(const Geometry& geometry, const BakeDef& def = {});

}  // namespace throng::test
