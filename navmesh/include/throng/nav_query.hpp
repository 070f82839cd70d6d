// Questions about the ground: nearest points, paths, rays, reachability and random points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "throng/navigation.hpp"
#include "throng/wander.hpp"

namespace throng {

struct Path {
  /// Complete, partial (as near to an unreachable goal as possible), unloaded (to the edge of the loaded
  /// ground) or unreachable (no corners).
  RouteStatus status = RouteStatus::unreachable;
  /// From the start to the end, both included. They last until the query's next path or wander.
  std::span<const Vec3> corners;
  /// For each link taken, the index of the corner that enters it; the next corner leaves it.
  std::span<const std::uint32_t> links;
  float length = 0;  ///< Metres, in straight lines from corner to corner.
  float cost = 0;    ///< With the filter's costs and those of the links.
};

struct RayHit {
  bool blocked = false;
  Vec3 point;   ///< On the ground: where the ray met a wall, or else its end.
  Vec3 normal;  ///< Of that wall, pointing back into the ground; zero if none.
};

/// Holds the work space of searches, so make one for each thread and keep it. Any number can run at once,
/// as long as their world is not being stepped or changed.
///
/// A `from` is first moved onto the nearest ground, and fails with off_ground if there is none within
/// 2 m (in a world: NavigationDef::placing_distance).
class NavQuery {
 public:
  /// Asks a bare mesh, with the links that it came with.
  static Result<NavQuery> create(const NavMesh& mesh, const AreaFilter& filter = {});
  /// Asks the mesh that an agent of this radius walks on, as it is at each call: with the world's
  /// obstacles, links and closed areas. The world must outlive the query.
  static Result<NavQuery> create(const World& world, float radius = 0,
                                 AreaFilterId filter = AreaFilterId::standard);
  /// The same for the mesh that this body walks on, where a world's meshes differ in height too.
  static Result<NavQuery> create_for(const World& world, const Body& body,
                                     AreaFilterId filter = AreaFilterId::standard);

  NavQuery(NavQuery&& other) noexcept;
  NavQuery& operator=(NavQuery&& other) noexcept;
  ~NavQuery();

  /// The nearest point of allowed ground, at most `within` metres away sideways and up or down.
  Result<Vec3> nearest(Vec3 point, float within = 2) const;
  /// Follows the ground in a straight line. The height of `to` is ignored.
  Result<RayHit> ray(Vec3 from, Vec3 to) const;
  /// Whether path() would be complete. It needs no search.
  Result<bool> reachable(Vec3 from, Vec3 to) const;
  /// A goal counts as reached from ground within the mesh's radius and two cells of it, sideways.
  Result<Path> path(Vec3 from, Vec3 to, bool accept_nearest = false);
  /// Has path() weigh the world's jams against distance, as an agent with this weight does: 0 to 10. It
  /// starts as 0, which ignores them. Path::cost leaves them out either way.
  Status set_congestion_weight(float weight);

  /// Random numbers go on from call to call. The seed starts as 1.
  void seed(std::uint64_t seed);
  /// Anywhere on allowed ground, islands too, evenly by area.
  Result<Vec3> random_point();
  /// Evenly by area in the largest part that is connected over the ground.
  Result<Vec3> random_point_in_largest_part();

  /// Fills `out` with points that can be reached from `from`, and returns how many. That is fewer only
  /// where such points are too rare or absent. `accept`, if given, can refuse points; it must not call
  /// this query's path or wander.
  Result<std::size_t> wander(Vec3 from, const WanderDef& def, std::span<Vec3> out,
                             const std::function<bool(Vec3)>& accept = {});
  /// WanderMethod::random_path, whatever def.method says, with the path that leads to the point.
  Result<Path> wander_path(Vec3 from, const WanderDef& def);

 private:
  struct Parts;
  explicit NavQuery(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace throng
