#include "scene/level.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "scene/bounds.hpp"
#include "throng/import.hpp"

namespace throng::samples {
namespace {

bool is_baked(const Scene& scene) {
  const std::string extension = extension_of(scene.level);
  return !scene.geometry && (extension == ".navmesh" || extension == ".bin");
}

void face_upwards(Geometry& geometry, Winding winding) {
  for (std::size_t at = 0; at + 2 < geometry.indices.size(); at += 3) {
    std::uint32_t* face = &geometry.indices[at];
    if (std::max({face[0], face[1], face[2]}) >= geometry.vertices.size()) continue;  // The bake refuses it.
    const Vec3 u = geometry.vertices[face[1]] - geometry.vertices[face[0]];
    const Vec3 v = geometry.vertices[face[2]] - geometry.vertices[face[0]];
    if (winding == Winding::clockwise || (winding == Winding::either && u.z * v.x < u.x * v.z)) {
      std::swap(face[1], face[2]);
    }
  }
}

/// A radius and a height.
using Size = std::pair<float, float>;

/// The sizes to bake. Of too many, the most alike share a mesh that fits both.
std::set<Size> size_classes(const Scene& scene) {
  std::set<Size> classes;
  for (const Profile& profile : scene.profiles) {
    if (profile.body.mover != Mover::host) classes.emplace(profile.body.radius, profile.body.height);
  }
  if (classes.empty()) classes.emplace(scene.bake.radius, scene.bake.height);
  const auto unlikeness = [](Size narrow, Size wide) {
    return wide.first / narrow.first * std::max(wide.second / narrow.second, narrow.second / wide.second);
  };
  while (classes.size() > kMaxMeshes) {
    Size narrow = *classes.begin();
    Size wide = *classes.rbegin();
    for (auto one = classes.begin(); one != classes.end(); ++one) {
      for (auto other = std::next(one); other != classes.end(); ++other) {
        if (unlikeness(*one, *other) < unlikeness(narrow, wide))
          std::tie(narrow, wide) = std::pair(*one, *other);
      }
    }
    classes.erase(narrow);
    classes.erase(wide);
    classes.emplace(wide.first, std::max(narrow.second, wide.second));
  }
  return classes;
}

}  // namespace

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

Result<Geometry> geometry_of(const Scene& scene) {
  auto geometry = scene.geometry ? Result<Geometry>(*scene.geometry) : load_geometry(scene.level.c_str());
  THRONG_TRY(geometry);
  for (std::vector<Vec3>* points : {&geometry->vertices, &geometry->occluders}) {
    for (Vec3& point : *points)
      point = (scene.bake.up == UpAxis::z ? Vec3{point.x, point.z, -point.y} : point) * scene.bake.scale;
  }
  face_upwards(*geometry, scene.bake.winding);
  return geometry;
}

BakeDef for_upright_geometry(BakeDef def) {
  def.up = UpAxis::y;
  def.scale = 1;
  def.winding = Winding::counter_clockwise;
  return def;
}

Geometry geometry_of(std::span<const NavPolygon> polygons) {
  Geometry geometry;
  for (const NavPolygon& polygon : polygons) {
    const std::span<const Vec3> corners = polygon.corners;
    const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
    geometry.vertices.insert(geometry.vertices.end(), corners.begin(), corners.end());
    for (std::uint32_t corner = 2; corner < corners.size(); ++corner) {
      geometry.indices.insert(geometry.indices.end(), {first, first + corner - 1, first + corner});
    }
  }
  return geometry;
}

Level level_of(const NavMesh& mesh) {
  std::vector<NavPolygon> polygons(mesh.polygon_count());
  for (std::uint32_t index = 0; index < polygons.size(); ++index) polygons[index] = mesh.polygon(index);
  return {.geometry = geometry_of(polygons), .meshes = {mesh}, .came_baked = true};
}

Result<Level> load_level(const Scene& scene) {
  if (!scene.has_level()) return Level{};
  if (is_baked(scene)) {
    const auto mesh = NavMesh::load(scene.level.c_str(), scene.world.scheduler);
    THRONG_TRY(mesh);
    if (mesh->polygon_count() == 0) {
      return Status::error(StatusCode::invalid_argument,
                           "%s: it was baked as chunks, and has no tiles of its own", scene.level.c_str());
    }
    return level_of(*mesh);
  }
  auto geometry = geometry_of(scene);
  THRONG_TRY(geometry);
  Level level{.geometry = *std::move(geometry)};
  BakeDef def = for_upright_geometry(scene.bake);
  def.scheduler = scene.world.scheduler;
  for (const auto& [radius, height] : size_classes(scene)) {
    def.radius = radius;
    def.height = height;
    const auto mesh = scene.streamed_geometry ? NavMesh::unloaded(bounds_of(level.geometry.vertices), def)
                                              : NavMesh::bake(level.geometry, def);
    if (!mesh) return mesh.status().at(scene.level.empty() ? "the level" : scene.level.c_str());
    level.meshes.push_back(*mesh);
    def.level_sight = false;  // One mesh's triangles serve all.
  }
  return level;
}

}  // namespace throng::samples
