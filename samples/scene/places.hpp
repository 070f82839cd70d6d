#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "scene/scene.hpp"
#include "throng/nav_query.hpp"

namespace throng::samples {

/// Chooses where a scene's agents start and where they roam to.
class Places {
 public:
  struct Start {
    Vec3 position, facing;
  };

  /// The world must stay where it is for as long as this lives.
  static Result<Places> create(const Scene& scene, const World& world);

  /// For every agent, in the scene's order. Those given by a count overlap nobody.
  Result<std::vector<Start>> starts(const Scene& scene);

  /// A point that a member of `group` can reach from `from`. It depends on nothing but the arguments
  /// and the ground, so that a resumed run chooses as the unbroken one did.
  std::optional<Vec3> roam_goal(const Group& group, Vec3 from, std::uint64_t key);

 private:
  class Crowd;
  using Dice = std::mt19937_64;

  Result<Vec3> random_point(const Group& group, Dice& dice);
  bool suits(const Group& group, std::size_t member, Vec3 point) const;
  Result<Vec3> free_point(const Group& group, std::size_t member, const Body& body, const Crowd& crowd,
                          Dice& dice);

  std::vector<NavQuery> queries_;  ///< For each profile; empty in open space.
  Bounds open_space_;              ///< For groups that name no region.
};

}  // namespace throng::samples
