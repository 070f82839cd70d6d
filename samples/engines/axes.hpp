// Between an engine's axes and Throng's, which are metres, right-handed, with Y up. Copy it into your game.
// Unity's are in samples/csharp/Throng/UnityAxes.cs.
#pragma once

#include <numbers>
#include <throng/geometry.hpp>

/// Centimetres, left-handed, with Z up. `Vector` is FVector.
namespace throng_unreal {

/// For a bake of Unreal's triangles, with their indices as they are.
inline constexpr throng::Winding kWinding = throng::Winding::counter_clockwise;

/// A point or a velocity. A direction comes out a hundredth as long, which a facing or a cone does not mind.
template <typename Vector>
constexpr throng::Vec3 to_throng(const Vector& vector) {
  return {static_cast<float>(vector.X / 100), static_cast<float>(vector.Z / 100),
          static_cast<float>(vector.Y / 100)};
}

template <typename Vector>
constexpr Vector to_engine(throng::Vec3 vector) {
  return Vector(vector.x * 100.0, vector.z * 100.0, vector.y * 100.0);
}

/// An obstacle's yaw, from FRotator::Yaw. A box's `width` is then along the actor's X, and its `depth` along
/// Y.
constexpr float yaw_to_throng(double degrees) {
  return static_cast<float>(degrees * -std::numbers::pi / 180);
}

}  // namespace throng_unreal

/// Godot's axes, units and rotation.y are Throng's. `Vector` is Vector3.
namespace throng_godot {

/// For a bake of Godot's triangles, with their indices as they are.
inline constexpr throng::Winding kWinding = throng::Winding::clockwise;

template <typename Vector>
constexpr throng::Vec3 to_throng(const Vector& vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

template <typename Vector>
constexpr Vector to_engine(throng::Vec3 vector) {
  return Vector(vector.x, vector.y, vector.z);
}

}  // namespace throng_godot
