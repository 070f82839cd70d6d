#pragma once

#include <vector>

#include "throng/detour.hpp"
#include "throng/geometry.hpp"

namespace throng::test {

/// Runs upstream's pipeline, as RecastDemo's solo mesh does, with a cell of a third of the radius. For each
/// connected part of the result it gives points on it: the middles of its detail triangles.
std::vector<std::vector<Vec3>> parts_of_plain_recast(const Geometry& geometry, const BakeDef& def = {});

/// The same as RecastDemo's tile mesh does, with the cell and the tile size of `def`. `monotone` chooses that
/// way of making regions over the watershed.
DetourMesh detour_of_plain_recast(const Geometry& geometry, const BakeDef& def, bool monotone);

}  // namespace throng::test
