#pragma once

#include "dynamic/dynamic_navmesh.hpp"

namespace throng {

/// If obstacles seal the goal in, the point outside them that `from` can get to soonest. Adds its work to
/// `work`.
NavLocation find_siege_point(const DynamicNavMesh& navmesh, std::uint32_t mesh, const FilteredView& view,
                             const NavLocation& from, Vec3 goal, std::uint32_t& work);

}  // namespace throng
