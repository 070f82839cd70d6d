#pragma once

#include "agents/planner.hpp"
#include "core/ground_queries.hpp"

namespace throng {

/// What a navmesh answers to leaves. Searches use the planner's work space, which is free in the decide
/// phase.
class MeshGround final : public GroundQueries {
 public:
  MeshGround(Core& core, const DynamicNavMesh& navmesh, const Routes& routes, Planner& planner)
      : core_(core), navmesh_(navmesh), routes_(routes), planner_(planner) {}

  void answer(std::span<const Slot> slots, std::span<NearestQuery> queries) override;
  void answer(std::span<const Slot> slots, std::span<RayQuery> queries) override;
  void answer(std::span<const Slot> slots, std::span<SightQuery> queries) override;
  void answer(std::span<const Slot> slots, std::span<ReachQuery> queries) override;
  std::uint32_t find_path(Slot slot, PathQuery& query, std::uint32_t worker) override;
  std::uint32_t pick_points(std::span<PointRequest> requests, std::uint32_t worker) override;
  Spread spread_points(Slot slot, Vec3 from, const PositionQuery& query, std::span<GroundPoint> out,
                       std::uint32_t worker) override;

 private:
  void test_level_sight(std::span<SightQuery> queries) const;
  /// On the agent's own ground. Its own position needs no look-up.
  NavLocation locate(Slot slot, Vec3 point) const;
  NavLocation wander_start(const PointRequest& request) const;

  Core& core_;
  const DynamicNavMesh& navmesh_;
  const Routes& routes_;
  Planner& planner_;
};

}  // namespace throng
