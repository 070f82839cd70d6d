#pragma once

#include <array>
#include <memory>

#include "agents/mesh_navigator.hpp"
#include "mesh_mirror.hpp"
#include "throng/detour_crowd.hpp"

namespace throng {

inline Vec3 point_of(const float* floats) { return {floats[0], floats[1], floats[2]}; }
inline void store(Vec3 point, float* floats) {
  floats[0] = point.x;
  floats[1] = point.y;
  floats[2] = point.z;
}

/// Whether an agent can be made of them.
bool are_valid(const dtCrowdAgentParams* params);

struct DetourCrowd::Parts {
  /// What goes with each dtCrowdAgent. A record is ten cache lines, so an update goes by what it last wrote
  /// there, and touches only those that change.
  struct Agent {
    AgentId id;                        ///< Null while it has no ground.
    Vec3 position;                     ///< While it is editable: as last written or read, to tell edits by.
    Vec2 steer_target;                 ///< What its corners were worked out for.
    const Outline* outline = nullptr;  ///< Of its polygon.
    RouteStatus route = RouteStatus::none;
    bool is_stale = true;  ///< The three above do not tell what its record holds.
    bool is_editable = false;
  };
  struct Filter {
    dtQueryFilter theirs;
    std::optional<AreaFilterId> id;  ///< From when an agent first uses it.
    AreaFilter ours;
  };
  /// All that init() makes.
  struct Live {
    explicit Live(dtNavMesh& mesh) : detour(mesh), mirror(mesh) {}
    ~Live() { std::destroy(records.begin(), records.end()); }

    const dtNavMesh& detour;
    MeshMirror mirror;
    dtNavMeshQuery query;
    std::optional<World> world;
    MeshNavigator* navigator = nullptr;
    /// It gives the records huge pages, since each update writes to all of them.
    Arena arena{default_allocator()};
    std::span<dtCrowdAgent> records;
    std::vector<Agent> agents;
    std::vector<dtCrowdAgentParams> params;  ///< As the crowd last took them.
    std::vector<int> index_of_slot;          ///< -1 for an agent that the game added to the world.
    std::vector<int> editable;
    int first_free = 0;
    float max_radius = 0;
  };

  bool has(int index) const { return live && static_cast<std::size_t>(index) < live->records.size(); }
  MeshNavigator& navigator() const { return *live->navigator; }
  /// Keeps the first failure since the last update.
  void note(const Status& outcome) {
    if (status) status = outcome;
  }
  dtCrowdAgent* hand_out(int index);

  // update.cpp: what goes into the world.
  Status make_world();
  void follow_mesh(std::uint32_t most_polys);
  void follow_filters();
  Result<AreaFilterId> filter_id(int index);
  /// Puts an active agent that is not in the world on the ground nearest to its `npos`, if there is any.
  void place(int index);
  void take_out(int index);
  void give_order(int index);
  void set_params(int index, const dtCrowdAgentParams& params);
  void take_edits(int index);

  // agent_records.cpp: what comes out of it.
  void write_records();
  void write_block(SlotRange slots);
  void write_changes(Slot slot, int index);
  void write_route(Slot slot, dtCrowdAgent& record) const;
  void write_neighbors(std::uint32_t chunk);
  void write_corners(Slot slot, dtCrowdAgent& record) const;
  dtPolyRef ref_of(PolyId poly) const;

  DetourCrowdDef def;
  std::array<Filter, DT_CROWD_MAX_QUERY_FILTER_TYPE> filters;
  std::array<dtObstacleAvoidanceParams, DT_CROWD_MAX_OBSTAVOIDANCE_PARAMS> presets{};
  float half_extents[3] = {};
  Status status;
  std::unique_ptr<Live> live;
};

}  // namespace throng
