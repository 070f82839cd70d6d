// Small levels, and plain references for what a mesh must be.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mesh/navmesh_data.hpp"
#include "tests/support/checks.hpp"

namespace throng::test {

void add_quad(Geometry& level, Vec3 a, Vec3 b, Vec3 c, Vec3 d);
void add_floor(Geometry& level, Vec2 low, Vec2 high, float y = 0);
/// Its top and four sides.
void add_box(Geometry& level, Vec3 low, Vec3 high);
Geometry floor_level(float width, float depth);
/// Rolling ground from (0, 0), with a vertex each metre.
Geometry hills(int side);

Vec3 placed(Vec3 point, double angle, Vec3 shift = {});
Geometry placed(Geometry level, double angle, Vec3 shift = {});

std::vector<PolyId> all_polys(const Mesh& mesh);
double area_of(const Mesh& mesh);
Vec3 middle_of(const Poly& poly);

/// By testing every polygon: the one over or under the point whose floor is nearest, within `reach`.
std::optional<PolyId> poly_at(const Mesh& mesh, Vec3 point, float reach = 0.5F);
/// Whether both points are on the mesh and portals lead from one to the other.
bool connected(const Mesh& mesh, Vec3 from, Vec3 to);

/// Every promise of mesh.hpp: convex polygons, portals that come back, and outlines fully covered.
::testing::AssertionResult is_sound(const Mesh& mesh);
/// The greatest difference in height between the two sides of a portal.
float highest_step(const Mesh& mesh);
/// What a mesh from a damaged file must still be: its links and heights are usable, and it can be carved
/// and queried.
::testing::AssertionResult is_safe(const NavMesh& mesh);
/// Hashes polygons, portals and walls.
std::uint64_t fingerprint(const Mesh& mesh);

std::vector<std::byte> bytes_of(const std::string& text);

}  // namespace throng::test
