#pragma once

#include "agents/agent_table.hpp"
#include "core/ground_queries.hpp"

namespace throng {

/// The answers of open space, where every point is ground and every line is clear.
class OpenGround final : public GroundQueries {
 public:
  explicit OpenGround(const AgentTable& agents) : agents_(agents) {}

  void answer(std::span<const Slot> slots, std::span<NearestQuery> queries) override;
  void answer(std::span<const Slot> slots, std::span<RayQuery> queries) override;
  void answer(std::span<const Slot> slots, std::span<SightQuery> queries) override;
  void answer(std::span<const Slot> slots, std::span<ReachQuery> queries) override;
  std::uint32_t find_path(Slot slot, PathQuery& query, std::uint32_t worker) override;
  std::uint32_t pick_points(std::span<PointRequest> requests, std::uint32_t worker) override;
  Spread spread_points(Slot slot, Vec3 from, const PositionQuery& query, std::span<GroundPoint> out,
                       std::uint32_t worker) override;

 private:
  const AgentTable& agents_;
};

}  // namespace throng
