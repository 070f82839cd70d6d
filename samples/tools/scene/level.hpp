#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"
#include "throng/navmesh.hpp"

namespace throng::samples {

/// A scene's ground. Any number of simulations can share one. It is empty for open space.
struct Level {
  /// In metres, with Y up and floors counter-clockwise. For a baked level, its polygons.
  Geometry geometry;
  std::vector<NavMesh> meshes;  ///< One for each size of agent, the narrowest and lowest first.
  bool came_baked = false;
};

/// Reads and bakes the scene's level, on the scheduler of Scene::world.
Result<Level> load_level(const Scene& scene);

/// A level that is already baked.
Level level_of(const NavMesh& mesh);

/// The triangles of a level that is not baked, as Level::geometry holds them.
Result<Geometry> geometry_of(const Scene& scene);
Geometry geometry_of(std::span<const NavPolygon> polygons);
/// The same settings for geometry that geometry_of() has turned and scaled.
BakeDef for_upright_geometry(BakeDef def);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

}  // namespace throng::samples
