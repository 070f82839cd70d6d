#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "mesh/coarse_graph.hpp"
#include "throng/navmesh.hpp"

namespace throng {

/// What the planner works out once for a mesh.
struct BakedGraph;

/// What a mesh with no tiles knows of its level.
struct LevelIndex {
  std::uint64_t level = 0;  ///< What its chunks must name.
  Bounds bounds;
  float landmark_unit = 0;  ///< Zero if the level was never baked whole, and so has no landmarks.
  CoarseGraph coarse;
};

/// What a bake or a file gives. The tiles are linked, and have at least one polygon; or else all are
/// unloaded, and there is an index.
struct MeshSource {
  Mesh mesh;
  std::vector<MeshLink> links;
  std::optional<LevelIndex> index;
};

struct NavMesh::Data : MeshSource {
  std::shared_ptr<const BakedGraph> baked;
  /// For each of `links`: the same with its ends on the ground, or nothing if an end has none in reach.
  std::vector<std::optional<MeshLink>> attached_links;

  std::vector<std::uint32_t> polys_before;  ///< For each tile, and then the total.
  Bounds bounds;
  float walkable_area = 0;
  std::uint64_t hash = 0;

  std::uint64_t level() const { return index ? index->level : hash; }
};

/// The way into a NavMesh for the library's own code.
struct NavMeshAccess {
  using Data = NavMesh::Data;
  static NavMesh wrap(std::shared_ptr<const Data> data) { return NavMesh(std::move(data)); }
  static const Data& data(const NavMesh& mesh) { return *mesh.data_; }
};

inline const NavMeshAccess::Data& data_of(const NavMesh& mesh) { return NavMeshAccess::data(mesh); }

inline bool is_valid(const MeshLink& link) {
  return in_range(link.start) && in_range(link.end) && link.radius >= 0 && link.radius <= kMaxCoordinate &&
         link.area < kAreaCount;
}

}  // namespace throng
