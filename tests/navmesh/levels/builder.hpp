#pragma once

#include <string>
#include <vector>

#include "base/math.hpp"
#include "base/random.hpp"
#include "tests/navmesh/levels/generator.hpp"

namespace throng::test {

/// The opening in a wall, in metres.
struct Doorway {
  float width = 0, height = 0;
};

/// Adds shapes to a level in a local frame. Copies share the level and the random stream.
class LevelBuilder {
 public:
  LevelBuilder(GeneratedLevel& level, Random& random) : level_(&level), random_(&random) {}

  /// A frame whose origin is at `origin` of this one, turned about the vertical.
  LevelBuilder at(Vec3 origin, float radians = 0) const;
  /// The same frame, whose landmarks' names start with `name`.
  LevelBuilder named(const std::string& name) const;

  float uniform(float low, float high) const { return random_->uniform(low, high); }
  std::uint32_t below(std::uint32_t count) const { return random_->below(count); }
  bool one_in(std::uint32_t count) const { return below(count) == 0; }
  float any_turn() const { return uniform(0, 2 * kPi); }

  /// One convex face, seen from the side on which its corners run counter-clockwise.
  void face(const std::vector<Vec3>& corners) const;
  /// A closed convex solid between two outlines with matching corners, in either order.
  void solid(std::vector<Vec3> bottom, std::vector<Vec3> top) const;
  void box(Vec3 low, Vec3 high) const;
  /// A box whose faces look inwards.
  void room(Vec3 low, Vec3 high) const;
  void pillar(Vec3 foot, float radius, float height) const;
  /// A wall from the origin to `high`, with an opening through x somewhere along z.
  void wall_with_door(Vec3 high, Doorway door) const;
  /// Four walls round the box, with the opening in the one at low x.
  void enclosure(Vec3 low, Vec3 high, Doorway door) const;
  /// From 0.2 m wider than the default agent, which a third of them are.
  Doorway passable_door() const;

  void connected(const std::string& name, Vec3 point) const;
  /// A landmark in a part of its own.
  void apart(const std::string& name, Vec3 point) const;
  void buried(Vec3 point) const { level_->buried.push_back(to_level(point)); }
  void cliff(float radius) const { level_->cliffs.push_back({origin_, radius}); }

 private:
  Vec3 to_level(Vec3 point) const;
  void hull(const std::vector<Vec3>& bottom, const std::vector<Vec3>& top) const;

  GeneratedLevel* level_;
  Random* random_;
  Vec3 origin_;
  float radians_ = 0;
  std::string prefix_;
};

/// The corners of a level rectangle, counter-clockwise from above.
inline std::vector<Vec3> rectangle(Vec2 low, Vec2 high, float y) {
  return {{low.x, y, low.z}, {low.x, y, high.z}, {high.x, y, high.z}, {high.x, y, low.z}};
}

inline std::vector<Vec3> raised(std::vector<Vec3> corners, float by) {
  for (Vec3& corner : corners) corner.y += by;
  return corners;
}

/// Rise over run.
inline float gradient_of(float degrees) {
  const Vec2 direction = direction_of(degrees * kPi / 180);
  return direction.z / direction.x;
}

}  // namespace throng::test
