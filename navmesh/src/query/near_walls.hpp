// The walls that can be touched from a polygon.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "query/nav_graph.hpp"

namespace throng {

/// Lists the walls within kWallReach of one polygon after another.
class WallGatherer {
 public:
  explicit WallGatherer(const Mesh& mesh) : mesh_(mesh) {}

  void gather(PolyId id, const Bounds& box, std::vector<Wall>& out);

 private:
  void set_shape(const Poly& poly, const Bounds& box);
  /// Returns whether the polygons differ enough in height for one to lie over another.
  bool find_polys_near(PolyId id, const Bounds& box);
  bool may_be_near(const Wall& segment) const;
  bool faces_polygon(const Wall& wall) const;
  void add_where_no_ground_is_behind(const Wall& wall, std::vector<Wall>& out);

  const Mesh& mesh_;
  std::vector<PolyId> polys_;
  std::vector<Bounds> boxes_;                     ///< Of their corners.
  std::vector<std::pair<float, float>> covered_;  ///< Shares of a wall's length.
  std::span<const Vec3> corners_;
  Vec2 directions_[kMaxCorners];
  Vec2 low_, high_;
};

}  // namespace throng
