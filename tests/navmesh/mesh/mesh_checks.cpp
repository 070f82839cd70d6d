#include "tests/navmesh/mesh/mesh_checks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/stream.hpp"
#include "carve/carved_mesh.hpp"
#include "mesh/surface.hpp"
#include "query/surface.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {
namespace {

/// The edge that passes nearest to the wall's middle.
std::uint32_t edge_of(const Poly& poly, const Wall& wall) {
  const Vec2 middle = (wall.from + wall.to) * 0.5F;
  std::vector<float> distances;
  for (std::uint32_t edge = 0; edge < poly.corner_count; ++edge) {
    const Vec2 nearest = closest_on_segment(flat(poly.corners[edge]), flat(edge_end(poly, edge)), middle);
    distances.push_back(length(nearest - middle));
  }
  return std::ranges::min_element(distances) - distances.begin();
}

const char* fault_of_edge(const Mesh& mesh, PolyId id, std::uint8_t edge) {
  const Poly& poly = mesh.poly(id);
  const Vec3 a = poly.corners[edge];
  const Vec3 b = edge_end(poly, edge);
  const double size = length(flat(b - a));
  const double slack = 0.004 + 4 * rounding_at(a);
  if (size == 0) return "an edge has no length";
  for (const Vec3 corner : std::span(poly.corners, poly.corner_count)) {
    if (wound_area(a, b, corner) < -slack * size) return "it is not convex";
  }
  double covered = 0;
  bool on_edge = true;
  const auto cover = [&](Vec3 from, Vec3 to) {
    covered += (along_edge(a, b, to) - along_edge(a, b, from)) / size;
    on_edge = on_edge &&
              std::max(std::abs(wound_area(a, b, from)), std::abs(wound_area(a, b, to))) <= 3 * slack * size;
  };
  double reached = -slack;
  for (const Portal& portal : mesh.portals(id)) {
    if (portal.edge != edge) continue;
    if (along_edge(a, b, portal.a) / size < reached - slack) return "portals overlap or are out of order";
    reached = along_edge(a, b, portal.b) / size;
    cover(portal.a, portal.b);
  }
  for (const Wall& wall : mesh.walls(id)) {
    if (edge_of(poly, wall) == edge) cover(on_surface(mesh, id, wall.from), on_surface(mesh, id, wall.to));
  }
  if (!on_edge) return "a portal or wall is off its edge";
  return std::abs(covered - size) > slack ? "portals and walls do not cover an edge" : nullptr;
}

const char* fault_of_links(const Mesh& mesh, PolyId id) {
  const Poly& poly = mesh.poly(id);
  if (poly.corner_count < 3 || !(surface_area(poly) > 0)) return "it has no area";
  for (const Portal& portal : mesh.portals(id)) {
    if (!mesh.contains(portal.to) || portal.to == id) return "a portal leads nowhere";
    const auto leads_back = [&](const Portal& back) {
      return back.to == id && back.a == portal.b && back.b == portal.a;
    };
    if (std::ranges::count_if(mesh.portals(portal.to), leads_back) != 1) return "a portal has no twin";
  }
  if (!std::ranges::is_sorted(mesh.portals(id), {}, &Portal::edge)) return "portals are not sorted by edge";
  return std::isfinite(surface_height(mesh.tile(id), poly, flat(middle_of(poly)))) ? nullptr
                                                                                   : "it has no height";
}

const char* fault_of(const Mesh& mesh, PolyId id) {
  if (const char* fault = fault_of_links(mesh, id)) return fault;
  for (std::uint8_t edge = 0; edge < mesh.poly(id).corner_count; ++edge) {
    if (const char* fault = fault_of_edge(mesh, id, edge)) return fault;
  }
  return nullptr;
}

}  // namespace

void add_quad(Geometry& level, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  level.vertices.insert(level.vertices.end(), {a, b, c, d});
  level.indices.insert(level.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
}

void add_floor(Geometry& level, Vec2 low, Vec2 high, float y) {
  add_quad(level, {low.x, y, low.z}, {low.x, y, high.z}, {high.x, y, high.z}, {high.x, y, low.z});
}

void add_box(Geometry& level, Vec3 low, Vec3 high) {
  add_floor(level, flat(low), flat(high), high.y);
  const Vec2 ring[] = {flat(low), {low.x, high.z}, flat(high), {high.x, low.z}, flat(low)};
  for (int k = 0; k < 4; ++k) {
    const Vec2 a = ring[k];
    const Vec2 b = ring[k + 1];
    add_quad(level, {a.x, low.y, a.z}, {b.x, low.y, b.z}, {b.x, high.y, b.z}, {a.x, high.y, a.z});
  }
}

Geometry floor_level(float width, float depth) {
  Geometry level;
  add_floor(level, {0, 0}, {width, depth});
  return level;
}

Geometry hills(int side) {
  const auto at = [](int column, int row) {
    const auto x = static_cast<float>(column);
    const auto z = static_cast<float>(row);
    return Vec3{x, 1.5F * std::sin(x / 4) * std::cos(z / 5), z};
  };
  Geometry level;
  for (int z = 0; z < side; ++z) {
    for (int x = 0; x < side; ++x) add_quad(level, at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z));
  }
  return level;
}

Vec3 placed(Vec3 point, double angle, Vec3 shift) {
  return {static_cast<float>(point.x * std::cos(angle) - point.z * std::sin(angle) + shift.x),
          point.y + shift.y,
          static_cast<float>(point.x * std::sin(angle) + point.z * std::cos(angle) + shift.z)};
}

Geometry placed(Geometry level, double angle, Vec3 shift) {
  for (Vec3& vertex : level.vertices) vertex = placed(vertex, angle, shift);
  return level;
}

std::vector<PolyId> all_polys(const Mesh& mesh) {
  std::vector<PolyId> ids;
  for (std::uint32_t tile = 0; tile < mesh.tiles.size(); ++tile) {
    for (std::uint32_t index = 0; index < mesh.tiles[tile]->polys.size(); ++index)
      ids.push_back(poly_id(tile, index));
  }
  return ids;
}

double area_of(const Mesh& mesh) {
  double area = 0;
  for (const PolyId id : all_polys(mesh)) area += surface_area(mesh.poly(id));
  return area;
}

Vec3 middle_of(const Poly& poly) {
  Vec3 sum;
  for (const Vec3 corner : std::span(poly.corners, poly.corner_count)) sum = sum + (corner - poly.corners[0]);
  return poly.corners[0] + sum * (1.0F / poly.corner_count);
}

std::optional<PolyId> poly_at(const Mesh& mesh, Vec3 point, float reach) {
  std::optional<PolyId> best;
  for (const PolyId id : all_polys(mesh)) {
    const Poly& poly = mesh.poly(id);
    bool inside = true;
    for (std::uint32_t k = 0; inside && k < poly.corner_count; ++k) {
      inside = wound_area(poly.corners[k], edge_end(poly, k), point) >= 0;
    }
    if (!inside) continue;
    const float rise = std::abs(surface_height(mesh.tile(id), poly, flat(point)) - point.y);
    if (rise > reach) continue;
    reach = rise;
    best = id;
  }
  return best;
}

bool connected(const Mesh& mesh, Vec3 from, Vec3 to) {
  const std::optional<PolyId> start = poly_at(mesh, from);
  const std::optional<PolyId> goal = poly_at(mesh, to);
  if (!start || !goal) return false;
  std::set<PolyId> seen{*start};
  for (std::vector<PolyId> waiting{*start}; !waiting.empty();) {
    const PolyId id = waiting.back();
    waiting.pop_back();
    for (const Portal& portal : mesh.portals(id)) {
      if (seen.insert(portal.to).second) waiting.push_back(portal.to);
    }
  }
  return seen.contains(*goal);
}

::testing::AssertionResult is_sound(const Mesh& mesh) {
  for (const PolyId id : all_polys(mesh)) {
    if (const char* fault = fault_of(mesh, id)) {
      const Vec3 near = mesh.poly(id).corners[0];
      return ::testing::AssertionFailure()
             << "polygon " << id << " at " << near.x << ", " << near.z << ": " << fault;
    }
  }
  return ::testing::AssertionSuccess();
}

float highest_step(const Mesh& mesh) {
  float highest = 0;
  for (const PolyId id : all_polys(mesh)) {
    for (const Portal& portal : mesh.portals(id)) {
      for (const float share : {0.1F, 0.5F, 0.9F}) {
        const Vec2 point = flat(portal.a + (portal.b - portal.a) * share);
        const auto height = [&](PolyId side) {
          return surface_height(mesh.tile(side), mesh.poly(side), point);
        };
        highest = std::max(highest, std::abs(height(id) - height(portal.to)));
      }
    }
  }
  return highest;
}

::testing::AssertionResult is_safe(const NavMesh& mesh) {
  CarvedMesh carved(data_of(mesh).mesh, 1);
  Jobs jobs(nullptr);
  carved.set_obstacle(0, {.position = mesh.polygon(0).corners[0], .radius = 2});
  carved.rebuild(jobs, 100);
  for (const Mesh* form : {&carved.baked(), &carved.mesh()}) {
    for (const PolyId id : all_polys(*form)) {
      if (const char* fault = fault_of_links(*form, id)) return ::testing::AssertionFailure() << fault;
    }
  }
  NavQuery query = must(NavQuery::create(mesh));
  for (int round = 0; round < 4; ++round) {
    const Result<Vec3> from = query.random_point();
    const Result<Vec3> to = query.random_point();
    if (!from || !to) continue;
    const Result<Path> path = query.path(*from, *to, true);
    const Result<RayHit> hit = query.ray(*from, *to);
    if ((path && !std::isfinite(path->length)) || (hit && !std::isfinite(length(hit->point)))) {
      return ::testing::AssertionFailure() << "a query's answer is not finite";
    }
  }
  return ::testing::AssertionSuccess();
}

std::uint64_t fingerprint(const Mesh& mesh) {
  Writer hasher;
  for (const PolyId id : all_polys(mesh)) {
    hasher.put(id);
    hasher.put_all(std::span(mesh.poly(id).corners, mesh.poly(id).corner_count));
    for (const Portal& portal : mesh.portals(id)) {
      hasher.put(portal.a);
      hasher.put(portal.to);
    }
    for (const Wall& wall : mesh.walls(id)) hasher.put(on_surface(mesh, id, wall.from));
    for (const Triangle& triangle : mesh.triangles(id)) hasher.put(triangle.a);
  }
  return hasher.hash();
}

std::vector<std::byte> bytes_of(const std::string& text) {
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

}  // namespace throng::test
