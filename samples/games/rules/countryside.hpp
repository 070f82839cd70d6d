// A generated landscape: rolling hills, villages on a grid, and a river through one column of them.
#pragma once

#include <cstdint>

#include "throng/navmesh.hpp"

namespace throng::samples {

class Countryside {
 public:
  /// `size` is in metres. The river runs through the village that the other two name, counting from 0.
  Countryside(float size, std::uint32_t bridge_column, std::uint32_t bridge_row);

  Bounds extent() const { return {{}, {size_, 0, size_}}; }
  /// All that comes near the region, without the bridge.
  Geometry geometry(const Bounds& region) const;
  void add_bridge(Geometry& geometry) const;
  Bounds bridge() const;
  /// The point of the ground, or of the bridge, over or under this one.
  Vec3 on_ground(Vec3 point) const;

  std::uint32_t village_count() const { return side_ * side_; }
  std::uint32_t village_at(Vec3 point) const;
  std::uint32_t village_with_bridge() const { return village_at(bridge().low); }
  bool is_west_of_river(Vec3 point) const { return point.x < river_; }
  /// Places in a village's streets, a metre or more apart. Neighbouring numbers are far from each other.
  static constexpr std::uint32_t kPlaces = 3600;
  Vec3 place(std::uint32_t village, std::uint32_t number) const;

 private:
  Vec3 middle_of(std::uint32_t village) const;

  float size_;
  std::uint32_t side_;      ///< Villages in a row.
  float river_, bridge_z_;  ///< The west bank, and the bridge's northern edge.
};

}  // namespace throng::samples
