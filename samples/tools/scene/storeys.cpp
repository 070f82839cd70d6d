#include "scene/storeys.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "scene/bounds.hpp"

namespace throng::samples {
namespace {

constexpr int kGridSide = 700;  // Overlaps are found at the points of a grid.

void append_grid_points(const Bounds& whole, std::span<const Vec3> corners,
                        std::vector<std::uint32_t>& points) {
  const float cell =
      std::max({whole.high.x - whole.low.x, whole.high.z - whole.low.z, 1.0F}) / (kGridSide - 1);
  const Bounds box = bounds_of(corners);
  const Vec3 low = (box.low - whole.low) * (1 / cell), high = (box.high - whole.low) * (1 / cell);
  for (int row = static_cast<int>(low.z); row <= static_cast<int>(high.z); ++row) {
    for (int column = static_cast<int>(low.x); column <= static_cast<int>(high.x); ++column) {
      const Vec3 point = whole.low + Vec3{static_cast<float>(column), 0, static_cast<float>(row)} * cell;
      // Neighbours share an edge, and must not both cover a point on it.
      if (distance_outside(corners, point) < -0.02F) points.push_back(row * kGridSide + column);
    }
  }
}

}  // namespace

float distance_outside(std::span<const Vec3> corners, Vec3 point) {
  float distance = -kMaxCoordinate;
  Vec3 a = corners.back();
  for (const Vec3 b : corners) {
    const Vec3 edge = b - a, offset = point - a;
    const float size = std::sqrt(edge.x * edge.x + edge.z * edge.z);
    if (size > 0) distance = std::max(distance, (edge.x * offset.z - edge.z * offset.x) / size);
    a = b;
  }
  return distance;
}

Storeys storeys_of(const NavMesh& mesh, std::uint32_t most) {
  const std::uint32_t count = mesh.polygon_count();
  std::vector<float> heights;
  std::map<std::tuple<float, float, float>, std::vector<std::uint32_t>> at_corner;
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto [low, high] = bounds_of(mesh.polygon(index).corners);
    heights.push_back((low.y + high.y) / 2);
    for (const auto& [x, y, z] : mesh.polygon(index).corners) at_corner[{x, y, z}].push_back(index);
  }
  Storeys storeys{std::vector<std::uint32_t>(count), std::vector<std::uint32_t>(count, most)};
  std::iota(storeys.rising.begin(), storeys.rising.end(), 0);
  std::ranges::stable_sort(storeys.rising, {}, [&](std::uint32_t index) { return heights[index]; });

  std::vector<std::uint32_t> floors_at(std::size_t{kGridSide} * kGridSide);
  for (const std::uint32_t lowest : storeys.rising) {
    if (storeys.of_polygon[lowest] != most) continue;
    // A floor stays in one piece, even where only some of it lies over another.
    std::vector<std::uint32_t> floor{lowest}, points;
    storeys.of_polygon[lowest] = 0;
    for (std::size_t next = 0; next < floor.size(); ++next) {
      const std::span<const Vec3> corners = mesh.polygon(floor[next]).corners;
      append_grid_points(mesh.bounds(), corners, points);
      for (const auto& [x, y, z] : corners) {
        for (const std::uint32_t other : at_corner[{x, y, z}]) {
          if (storeys.of_polygon[other] != most || heights[other] > heights[lowest] + mesh.agent_height() / 2)
            continue;
          storeys.of_polygon[other] = 0;
          floor.push_back(other);
        }
      }
    }
    std::uint32_t storey = 0;
    for (const std::uint32_t point : points) storey = std::max(storey, floors_at[point]);
    storey = std::min(storey, most - 1);
    for (const std::uint32_t point : points) floors_at[point] = storey + 1;
    for (const std::uint32_t index : floor) storeys.of_polygon[index] = storey;
    storeys.count = std::max(storeys.count, storey + 1);
  }
  return storeys;
}

}  // namespace throng::samples
