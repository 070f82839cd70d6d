#include "rules/countryside.hpp"

#include <algorithm>
#include <cmath>

namespace throng::samples {
namespace {

// Metres. The river is one square of the terrain wide.
constexpr float kSquare = 16;
constexpr float kVillageSpacing = 640, kFirstVillage = 400;
constexpr float kHouseSpacing = 24, kHouseWidth = 12, kHouseHeight = 5;
constexpr float kBridgeWidth = 8, kWaterDepth = 4;
/// Houses on each side of a village's middle, along both axes.
constexpr int kHousesOut = 3;

float height_at(float x, float z) {
  return 14 * std::sin(x / 170) * std::cos(z / 210) + 3 * std::sin(x / 41 + z / 57);
}

Vec3 vertex_at(float x, float z) { return {x, height_at(x, z), z}; }

void add_quad(Geometry& geometry, Vec3 a, Vec3 b, Vec3 c, Vec3 d, std::uint8_t area) {
  const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
  geometry.vertices.insert(geometry.vertices.end(), {a, b, c, d});
  geometry.indices.insert(geometry.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
  geometry.areas.insert(geometry.areas.end(), 2, area);
}

void add_house(Geometry& geometry, Vec3 middle) {
  constexpr float kHalf = kHouseWidth / 2;
  const Vec3 round[] = {{-kHalf, 0, -kHalf}, {-kHalf, 0, kHalf}, {kHalf, 0, kHalf}, {kHalf, 0, -kHalf}};
  const Vec3 low = middle - Vec3{0, 3, 0}, high = middle + Vec3{0, kHouseHeight, 0};
  add_quad(geometry, high + round[0], high + round[1], high + round[2], high + round[3], kUnwalkable);
  add_quad(geometry, low + round[3], low + round[2], low + round[1], low + round[0], kUnwalkable);
  for (int side = 0; side < 4; ++side) {
    const Vec3 from = round[side], to = round[(side + 1) % 4];
    add_quad(geometry, low + from, low + to, high + to, high + from, kUnwalkable);
  }
}

}  // namespace

Countryside::Countryside(float size, std::uint32_t bridge_column, std::uint32_t bridge_row)
    : size_(size),
      side_(static_cast<std::uint32_t>(std::max((size - 1.5F * kFirstVillage) / kVillageSpacing, 0.0F)) + 1),
      river_(kFirstVillage + kVillageSpacing * std::min(bridge_column, side_ - 1)),
      bridge_z_(kFirstVillage + kVillageSpacing * std::min(bridge_row, side_ - 1)) {}

Vec3 Countryside::middle_of(std::uint32_t village) const {
  const std::uint32_t row = village / side_;
  return {kFirstVillage + kVillageSpacing * (village % side_), 0, kFirstVillage + kVillageSpacing * row};
}

std::uint32_t Countryside::village_at(Vec3 point) const {
  const auto nearest = [&](float metres) {
    return static_cast<std::uint32_t>(
        std::clamp(std::round((metres - kFirstVillage) / kVillageSpacing), 0.0F, side_ - 1.0F));
  };
  return nearest(point.z) * side_ + nearest(point.x);
}

Vec3 Countryside::on_ground(Vec3 point) const {
  const float x = std::floor(point.x / kSquare) * kSquare, z = std::floor(point.z / kSquare) * kSquare;
  const float along = (point.x - x) / kSquare, across = (point.z - z) / kSquare;
  const float corner = along > across ? height_at(x + kSquare, z) : height_at(x, z + kSquare);
  const auto [less, more] = std::minmax(along, across);
  point.y =
      height_at(x, z) * (1 - more) + corner * (more - less) + height_at(x + kSquare, z + kSquare) * less;
  return point;
}

Vec3 Countryside::place(std::uint32_t village, std::uint32_t number) const {
  // Five streets along x, each with six files of 120 places. The factor has no divisor in common with their
  // number.
  number = number % kPlaces * 1997 % kPlaces;
  const auto along = static_cast<float>(number % 120) - 60;
  const std::uint32_t street = number / 720, file = number / 120 % 6;
  const Vec3 offset{along + (along < 0 ? -1 : kSquare + 2), 0,
                    (street - 2.0F) * kHouseSpacing + (file - 2.5F) * 1.5F};
  return on_ground(middle_of(village) + offset);
}

Geometry Countryside::geometry(const Bounds& region) const {
  Geometry geometry;
  const auto first = [](float metres) { return std::max(static_cast<int>(metres / kSquare) - 1, 0); };
  const auto end = [&](float metres) {
    return static_cast<int>(std::min(metres + 2 * kSquare, size_) / kSquare);
  };
  for (int row = first(region.low.z); row < end(region.high.z); ++row) {
    for (int column = first(region.low.x); column < end(region.high.x); ++column) {
      const float x = column * kSquare, z = row * kSquare;
      const Vec3 down{0, x == river_ ? kWaterDepth : 0, 0};
      add_quad(geometry, vertex_at(x, z) - down, vertex_at(x, z + kSquare) - down,
               vertex_at(x + kSquare, z + kSquare) - down, vertex_at(x + kSquare, z) - down,
               x == river_ ? kUnwalkable : 0);
    }
  }
  for (std::uint32_t village = 0; village < village_count(); ++village) {
    for (int row = -kHousesOut; row < kHousesOut; ++row) {
      for (int column = -kHousesOut; column < kHousesOut; ++column) {
        const Vec3 at =
            middle_of(village) + Vec3{(column + 0.5F) * kHouseSpacing + (column < 0 ? 0 : kSquare), 0,
                                      (row + 0.5F) * kHouseSpacing};
        if (at.x > region.low.x - kSquare && at.x < region.high.x + kSquare &&
            at.z > region.low.z - kSquare && at.z < region.high.z + kSquare) {
          add_house(geometry, on_ground(at));
        }
      }
    }
  }
  return geometry;
}

Bounds Countryside::bridge() const {
  return {{river_, 0, bridge_z_}, {river_ + kSquare, 0, bridge_z_ + kBridgeWidth}};
}

void Countryside::add_bridge(Geometry& geometry) const {
  const auto [low, high] = bridge();
  add_quad(geometry, on_ground(low), on_ground({low.x, 0, high.z}), on_ground(high),
           on_ground({high.x, 0, low.z}), 0);
}

}  // namespace throng::samples
