#include "tests/navmesh/levels/generator.hpp"

#include <algorithm>
#include <sstream>

#include "tests/navmesh/levels/props.hpp"
#include "tests/navmesh/levels/structures.hpp"

namespace throng::test {
namespace {

enum class Plot : std::uint8_t { building, bridge, mezzanine, props, terrain };

bool is_behind(const Geometry& geometry, std::size_t triangle, Vec3 point) {
  const auto corner = [&](std::size_t index) {
    return geometry.vertices[geometry.indices[3 * triangle + index]];
  };
  const Vec3 u = corner(1) - corner(0), v = corner(2) - corner(0);
  return dot(point - corner(0), {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x}) <= 0;
}

}  // namespace

bool GeneratedLevel::is_inside_solid(Vec3 point) const {
  return std::ranges::any_of(solids, [&](const ConvexSolid& solid) {
    for (std::size_t index = 0; index < solid.triangle_count; ++index) {
      if (!is_behind(geometry, solid.first_triangle + index, point)) return false;
    }
    return true;
  });
}

std::string GeneratedLevel::to_obj() const {
  std::ostringstream text;
  text.precision(9);
  for (const auto& [name, at, part] : landmarks) {
    text << "# " << at.x << ',' << at.y << ',' << at.z << " part " << part << ", " << name << '\n';
  }
  for (const Vec3 vertex : geometry.vertices)
    text << "v " << vertex.x << ' ' << vertex.y << ' ' << vertex.z << '\n';
  for (std::size_t index = 0; index < geometry.indices.size(); ++index) {
    text << (index % 3 == 0 ? "f " : " ") << geometry.indices[index] + 1 << (index % 3 == 2 ? "\n" : "");
  }
  return text.str();
}

GeneratedLevel generate_level(std::uint64_t seed) {
  GeneratedLevel level{.seed = seed};
  Random random(seed);
  constexpr float kReaches[] = {0, 100, 1000, 10000};
  const float reach = kReaches[random.below(std::size(kReaches))];
  const Vec3 offset = Vec3{random.uniform(-1, 1), random.uniform(-0.1F, 0.1F), random.uniform(-1, 1)} * reach;
  // Walls that lie along the voxel grid are a case of their own.
  const bool aligned = random.below(6) == 0;
  const LevelBuilder origin(level, random);
  const LevelBuilder whole = origin.at(offset, aligned ? 0 : origin.any_turn());

  Plot plots[] = {Plot::building, Plot::building, Plot::bridge, Plot::mezzanine, Plot::props, Plot::terrain};
  for (std::uint32_t left = std::size(plots); left > 1; --left)
    std::swap(plots[left - 1], plots[random.below(left)]);

  constexpr Vec2 kCorner{kPlotSide / 2, kPlotSide / 2};
  whole.connected("the ground", {-kCorner.x, 0, -kCorner.z + 1});
  std::uint32_t flights = random.below(kFlightKinds);
  const auto next_flight = [&] { return static_cast<FlightKind>(flights++ % kFlightKinds); };
  for (int index = 0; index < std::ssize(plots); ++index) {
    const int column = index % 3 - 1, row = index / 3;
    const LevelBuilder plot =
        whole.at(Vec3{static_cast<float>(column), 0, static_cast<float>(row)} * kPlotSide);
    if (plots[index] != Plot::terrain) plot.face(rectangle(kCorner * -1, kCorner, 0));
    const LevelBuilder turned = plot.at({}, aligned ? 0 : plot.any_turn());
    if (plots[index] == Plot::building) add_building(turned, next_flight());
    if (plots[index] == Plot::bridge) add_bridge(turned, next_flight());
    if (plots[index] == Plot::mezzanine) add_mezzanine(turned, next_flight());
    if (plots[index] == Plot::props) add_props(plot);
    if (plots[index] == Plot::terrain) add_terrain(plot);
  }
  return level;
}

}  // namespace throng::test
