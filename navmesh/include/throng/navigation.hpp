// Worlds on a navmesh, and what changes in them at run time: filters, obstacles, links and tiles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "throng/nav_chunk.hpp"
#include "throng/obstacle.hpp"
#include "throng/world.hpp"

namespace throng {

inline constexpr std::uint32_t kMaxMeshes = 8;

/// Work is counted in search nodes expanded, or what takes about as long: some 100 ns each.
struct NavigationDef {
  /// 1 to kMaxMeshes bakes of one level, for different radii and heights. Of those that are at least as
  /// wide and high as itself, an agent walks on the narrowest, and then the lowest. If there is none, it
  /// takes the one that falls least short of its radius, and then of its height.
  std::vector<NavMesh> meshes;

  /// Work for each step. Orders beyond it wait their turn. 0 is 1.5 for each of WorldDef::max_agents, and
  /// at least 15,000, less the share of dormant agents. A step that rebuilds tiles does half as much.
  std::uint32_t search_budget = 0;
  /// The nodes that a search may touch before it needs a slot, and that a wander in a step may touch;
  /// 64 to 1,000,000. Each worker holds up to 45 bytes for each.
  std::uint32_t quick_search_nodes = 8192;
  /// Searches of any length that can run at once, over as many steps as they need; 1 to 64. Each holds
  /// about 300 bytes for each polygon.
  std::uint32_t search_slots = 2;
  /// Room for routes, in polygons for each agent, pooled among 256 agents; 30 to 30,000. A route that
  /// does not fit is kept as a prefix and extended on the way.
  std::uint32_t corridor_polygons = 75;
  /// Tiles of each mesh rebuilt round obstacles in one step; at least 1.
  std::uint32_t tiles_per_step = 2;
  /// Metres, sideways or up and down, that add_agent and teleport look for ground; 0.01 to 1,000.
  float placing_distance = 2;

  std::uint32_t max_filters = 16;      ///< With the standard one; 1 to 256.
  std::uint32_t max_obstacles = 1024;  ///< 0 to 65,536.
  std::uint32_t max_links = 256;       ///< Besides those that a mesh came with; 0 to 65,536.

  /// Casts rays along the ground even if a mesh was baked with BakeDef::level_sight.
  bool ignore_level_sight = false;
  /// Ticks for which the world holds on to a chunk that it no longer uses, so that a rollback can bring it
  /// back. After that, it still can while the game holds the chunk.
  std::uint32_t chunk_history = 120;
};

/// A world whose agents walk on def.meshes. It shares them, so `def` need not outlive the call.
Result<World> create_world(const WorldDef& world, const NavigationDef& def);

/// Where agents may walk, and what it costs them.
struct AreaFilter {
  AreaFilter() { costs.fill(1); }

  std::uint64_t allowed = ~std::uint64_t{0};  ///< A bit for each area.
  std::array<float, 64> costs;                ///< For each area, the cost of a metre; 0.001 to 1,000.
  /// As in Detour, ground and links need one of the first flags and none of the second. Unlike there, 0 asks
  /// for no flag.
  std::uint16_t include_flags = 0, exclude_flags = 0;
};

using ObstacleId = Handle<struct ObstacleTag>;
/// Link events carry its `index` as their `detail`.
using LinkId = Handle<struct LinkTag>;

/// A way between two points that is not over the ground: a jump, a ladder, a lift.
struct LinkDef {
  Vec3 start, end;  ///< Each unloaded, or within NavigationDef::placing_distance of ground.
  bool two_way = true;
  /// False: the agent goes over in a straight line at its own speed. True: from link_entered on, the
  /// host moves it with World::write_position, until it calls Navigation::finish_link.
  bool host_run = false;
  std::uint8_t area = 0;              ///< 0 to 63. Filters allow and price it like ground of this area.
  float extra_cost = 0;               ///< Added to the cost of its length; 0 to 1,000,000.
  std::uint32_t capacity = 0;         ///< Agents on it at once; the rest queue. 0 is any number.
  float max_radius = kMaxCoordinate;  ///< Metres. Meshes baked for a larger radius do not have it.
  std::uint16_t flags = 1;            ///< For filters to include or exclude it by.
};

/// The link that an agent is on, and which way it goes.
struct LinkCrossing {
  LinkId link;
  Vec3 from, to;
};

/// Call it between steps, under the same rules as its world.
class Navigation {
 public:
  /// The baked meshes, by rising radius.
  std::span<const NavMesh> meshes() const;

  Result<AreaFilterId> add_filter(const AreaFilter& filter);
  /// Also for AreaFilterId::standard. Agents that use it plan again.
  Status set_filter(AreaFilterId id, const AreaFilter& filter);
  Status set_agent_filter(AgentId agent, AreaFilterId id);
  /// Closes an area to all filters, or opens it again: a locked door. Agents in it can still leave.
  Status set_area_open(std::uint8_t area, bool open);
  bool is_area_open(std::uint8_t area) const;

  /// These take effect over the next steps, NavigationDef::tiles_per_step at a time. An agent that an
  /// obstacle lands on gets a `displaced` or a `trapped` event.
  Result<ObstacleId> add_obstacle(const ObstacleDef& def);
  Status move_obstacle(ObstacleId obstacle, Vec3 position, float yaw = 0);
  Status remove_obstacle(ObstacleId obstacle);
  std::uint32_t obstacle_count() const;
  /// Tiles that do not yet show the latest obstacles.
  std::uint32_t pending_tiles() const;

  /// The narrowest mesh's own links are there from the start, with indices from 0 and generation 1.
  Result<LinkId> add_link(const LinkDef& def);
  /// Agents on it are put back where they entered, with a link_aborted event.
  Status remove_link(LinkId link);
  /// Fails unless the agent is on a link.
  Result<LinkCrossing> crossing(AgentId agent) const;
  /// Puts an agent that is on a link at its far end, with a link_exited event.
  Status finish_link(AgentId agent);

  /// Puts the chunk's tiles in place of those that are there, at once, in the mesh that it was made for.
  Status add_chunk(const NavChunk& chunk);
  /// Unloads the tiles that the region overlaps, at once, in every mesh. Agents on them go dormant.
  Status remove_tiles(const Bounds& region);
  /// Whether meshes()[mesh] has its tile there, with or without ground in it.
  bool is_loaded(Vec3 point, std::uint32_t mesh = 0) const;
  /// The chunks that a save file needs and this world does not have. Add them, in any order, before
  /// World::load.
  Result<std::vector<ChunkName>> missing_chunks(std::span<const std::byte> save) const;

  /// Fills `out` with the corners ahead of the agent, and returns how many it wrote. The last is the end
  /// of what is planned: the goal, the next link, or the end of a prefix.
  std::size_t corners(AgentId agent, std::span<Vec3> out) const;
  /// The polygons of meshes()[mesh] with the obstacles cut out, for drawing. They last until the world next
  /// steps, loads, is restored or has its tiles changed.
  std::vector<NavPolygon> polygons(std::uint32_t mesh = 0) const;

  Navigation(const Navigation&) = delete;
  Navigation& operator=(const Navigation&) = delete;

 protected:
  Navigation() = default;
  ~Navigation() = default;
};

/// Null for a world of open space. It lives as long as the world, and stays put when that is moved.
Navigation* navigation(World& world);
const Navigation* navigation(const World& world);

}  // namespace throng
