#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "scene/scene.hpp"
#include "throng/nav_query.hpp"

namespace throng::samples {

/// A key for PointSampler that differs with each seed, tick and item.
std::uint64_t sample_key(const Scene& scene, const World& world, std::uint64_t item);

/// Chooses where a scene's agents start and where they roam to.
class PointSampler {
 public:
  struct Start {
    Vec3 position, facing;
  };

  /// The world must stay where it is for as long as this lives.
  static Result<PointSampler> create(const Scene& scene, const World& world);

  /// For every agent, in the scene's order. Those given by a count overlap nobody.
  Result<std::vector<Start>> starts(const Scene& scene);

  // The answers of these three depend on nothing but the arguments and the ground, so that a resumed
  // run chooses as the unbroken one did.

  /// For a group that joins the world's agents, and overlaps none of them.
  Result<std::vector<Start>> late_starts(const Scene& scene, const Group& group, const AgentColumns& present,
                                         std::uint64_t key);
  /// As many points as the group has members, on its ground, whoever stands there.
  Result<std::vector<Start>> scatter(const Group& group, std::uint64_t key);
  /// A point that a member of `group` can reach from `from`.
  std::optional<Vec3> roam_goal(const Group& group, Vec3 from, std::uint64_t key);

 private:
  class Crowd;
  using Rng = std::mt19937_64;

  Rng seeded(std::uint64_t key);
  Result<Vec3> random_point(const Group& group, Rng& rng);
  Result<Vec3> ground_in(const Group& group, Rng& rng) const;
  std::optional<Vec3> onto_lattice(const Group& group, Vec3 point, float radius, float spacing,
                                   Rng& rng) const;
  bool suits(const Group& group, std::size_t member, Vec3 point) const;
  Result<Vec3> free_point(const Group& group, std::size_t member, const Body& body, const Crowd& crowd,
                          float spacing, Rng& rng);
  Status place(const Group& group, const Body& body, Crowd& crowd, float spacing, Rng& rng,
               std::vector<Start>& starts);

  std::vector<NavQuery> queries_;  ///< For each profile; empty in open space.
  Bounds open_space_;              ///< For groups that name no region.
};

}  // namespace throng::samples
