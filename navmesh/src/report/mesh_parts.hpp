#pragma once

#include <optional>
#include <vector>

#include "mesh/mesh.hpp"
#include "report/bvh.hpp"
#include "throng/bake_report.hpp"

namespace throng::reporting {

/// The connected components of a mesh, numbered from the largest. The mesh must outlive it.
class MeshParts {
 public:
  explicit MeshParts(const NavMesh& mesh);

  const Mesh& mesh() const { return mesh_; }
  const std::vector<MeshPart>& parts() const { return parts_; }
  const std::vector<std::uint32_t>& polygon_parts() const { return polygon_parts_; }
  /// Of the polygon with this index in the NavMesh.
  PolyId id_of(std::uint32_t polygon) const { return ids_[polygon]; }

  /// Metres that the mesh may lie over or under the level's floor, as it does on stairs.
  float height_error() const { return height_error_; }
  /// The part that covers a point on the level's floor.
  std::optional<std::uint32_t> part_at(Vec3 point) const;

 private:
  const Mesh& mesh_;
  float height_error_;
  std::vector<PolyId> ids_;
  std::vector<MeshPart> parts_;
  std::vector<std::uint32_t> polygon_parts_;
  Bvh polygons_;
};

}  // namespace throng::reporting
