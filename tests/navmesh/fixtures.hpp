// Levels made of flat slabs, and worlds on them.
#pragma once

#include <vector>

#include "tests/support/worlds.hpp"
#include "throng/nav_query.hpp"

namespace throng::test {

struct Slab {
  float low_x, low_z, high_x, high_z;
  float y = 0;
  std::uint8_t area = 0;
  float rise = 0;  ///< From low_x to high_x.
};

Geometry geometry_of(const std::vector<Slab>& slabs, Vec3 shift = {});
NavMesh bake_slabs(const std::vector<Slab>& slabs, const BakeDef& def = {.cell = 0.2F}, Vec3 shift = {});

/// 120 m square: streets 8 m wide round 16 blocks, in 10 m tiles.
const NavMesh& town();
/// 60 m square and empty, in 6 m tiles.
const NavMesh& plain();
/// One winding way of over 1,000 polygons.
const NavMesh& maze();
inline constexpr Vec3 kMazeStart{1, 0, 1};
inline constexpr Vec3 kMazeEnd{99, 0, 97};
/// Two rooms, x up to -1 and from 1, joined by a door of area 5 at z = 0 and a plain one at z = 18.
const NavMesh& two_doors();
inline constexpr std::uint8_t kDoorArea = 5;
/// 5 by 5 rooms, 11 m across, with a door of 1 m in each wall. Some doors lie flush with the next wall, some
/// in line with each other, and some a step from another.
const NavMesh& rooms();
/// Ramps, a raised floor over another, and pillars at odd angles.
NavMesh rough_level(Vec3 shift = {});

World world_on(const NavMesh& mesh, std::uint32_t max_agents = 64, NavigationDef def = {},
               WorldDef world = {});
std::vector<Vec3> random_points(const NavMesh& mesh, std::size_t count, std::uint64_t seed = 1);
/// Each walks from one random point to another.
std::vector<AgentId> add_roamers(World& world, std::uint32_t count, std::uint64_t seed = 1);

inline Vec3 in_rows(Vec3 first, int index, int per_row, float spacing) {
  const int row = index / per_row;
  return first + Vec3{static_cast<float>(row), 0, static_cast<float>(index % per_row)} * spacing;
}

struct Trip {
  float seconds = 0;
  float metres = 0;
  std::vector<Vec3> track;
};
/// Steps until the agent's order ends, for at most `most_seconds`.
Trip walk_out(World& world, AgentId agent, float most_seconds, float dt = kTick);

inline RouteStatus route_of(const World& world, AgentId agent) { return must(world.agent(agent)).route; }
void rebuild_all_tiles(World& world);

}  // namespace throng::test
