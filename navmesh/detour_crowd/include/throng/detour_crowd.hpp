// A stand-in for Detour's dtCrowd, on the engine's own dtNavMesh. docs/from-dtcrowd.md lists what differs.
#pragma once

#include <DetourCrowd.h>

#include <memory>
#include <optional>

#include "throng/navigation.hpp"

namespace throng {

struct DetourCrowdDef {
  /// For the crowd's World. `max_agents` is room for agents that the game adds to it directly.
  WorldDef world{.max_agents = 0};
  /// The same. Room for the crowd's own filters and links is added to it, and `meshes` is ignored.
  NavigationDef navigation;
  /// Holds every tile that the dtNavMesh will ever have. Without it, a tile far from all the others makes the
  /// crowd start a new World, which has none of what the game added to the old one.
  std::optional<Bounds> extent;
  /// Polygons whose flags and areas are looked at in each update. They take turns; at least 1.
  std::uint32_t polygons_per_update = 16384;
};

/// The methods in camel case are dtCrowd's. Pointers to agents last until the next init().
class DetourCrowd {
 public:
  /// The scheduler, if any, must outlive the crowd.
  explicit DetourCrowd(Scheduler* scheduler = nullptr);
  explicit DetourCrowd(const DetourCrowdDef& def);
  DetourCrowd(const DetourCrowd&) = delete;
  DetourCrowd& operator=(const DetourCrowd&) = delete;
  ~DetourCrowd();

  // NOLINTBEGIN(readability-identifier-naming): the names are Detour's.
  bool init(int maxAgents, float maxAgentRadius, dtNavMesh* nav);
  void update(float dt, dtCrowdAgentDebugInfo* debug);

  int addAgent(const float* pos, const dtCrowdAgentParams* params);
  void updateAgentParameters(int idx, const dtCrowdAgentParams* params);
  void removeAgent(int idx);
  const dtCrowdAgent* getAgent(int idx);
  /// A change to `npos` or `params` takes effect in the next update.
  dtCrowdAgent* getEditableAgent(int idx);
  int getAgentCount() const;
  int getActiveAgents(dtCrowdAgent** agents, int maxAgents);

  bool requestMoveTarget(int idx, dtPolyRef ref, const float* pos);
  bool requestMoveVelocity(int idx, const float* vel);
  bool resetMoveTarget(int idx);

  const dtQueryFilter* getFilter(int i) const;
  dtQueryFilter* getEditableFilter(int i);
  const float* getQueryHalfExtents() const;
  const float* getQueryExtents() const { return getQueryHalfExtents(); }
  const dtNavMeshQuery* getNavMeshQuery() const;

  /// Presets are kept and given back, and have no effect.
  void setObstacleAvoidanceParams(int idx, const dtObstacleAvoidanceParams* params);
  const dtObstacleAvoidanceParams* getObstacleAvoidanceParams(int idx) const;
  /// Throng has none of these.
  int getVelocitySampleCount() const { return 0; }
  const dtProximityGrid* getGrid() const { return nullptr; }
  const dtPathQueue* getPathQueue() const { return nullptr; }
  // NOLINTEND(readability-identifier-naming)

  /// For senses, behaviors, events and counters. Null before init(). update() steps it.
  World* world();
  /// Null for an agent that is not active, or has no ground.
  AgentId agent_id(int idx) const;
  /// Why the last init() failed, or what the last update() could not do.
  const Status& status() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace throng
